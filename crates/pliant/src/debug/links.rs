//! The layers of what acts between two actors.

use glam::DVec3;

use super::Sketch;
use crate::{ActorId, ActorKind, BodyId, Side, World};

pub(super) fn contacts(world: &World, sketch: &mut Sketch) {
    for contact in world.contacts() {
        let [a, b] = contact.actors();
        let (actor, sign) = if is_simulated(world, a) { (a, 1.0) } else { (b, -1.0) };
        let (mut pen, mut points) = (sketch.pen(actor), contact.points().peekable());
        if points.peek().is_none() {
            pen.force(center(world, actor), sign * contact.force());
        }
        let pressed = points.filter(|point| point.normal_force > 0.0);
        pressed.for_each(|point| pen.force(point.position, sign * point.normal_force * point.normal));
    }
}

pub(super) fn joints(world: &World, sketch: &mut Sketch) {
    for joint in world.joints().into_iter().filter_map(|id| world.joint(id).ok()) {
        let actor = joint.bodies().0.into();
        let (mut pen, anchors) = (sketch.pen(actor), joint.anchors());
        for (anchor, body) in anchors.into_iter().zip([Some(actor), joint.bodies().1.map(Into::into)]) {
            pen.mark(anchor, None);
            if let Some(body) = body.filter(|&body| is_simulated(world, body)) {
                pen.line([anchor, center(world, body)], None);
            }
        }
        pen.line(anchors, None);
        pen.force(anchors[0], joint.force());
    }
}

pub(super) fn attachments(world: &World, sketch: &mut Sketch) {
    let of_actor = |actor| world.attachments_of(actor).unwrap_or_default();
    let mut ids: Vec<_> = world.actors().into_iter().flat_map(of_actor).collect();
    ids.sort_unstable();
    ids.dedup();
    for attachment in ids.into_iter().filter_map(|id| world.attachment(id).ok()) {
        let Some(actor) = attachment.actor(Side::A).or(attachment.actor(Side::B)) else { continue };
        let (mut pen, mut forces) = (sketch.pen(actor), attachment.forces().iter());
        for (a, b) in attachment.positions(Side::A).zip(attachment.positions(Side::B)) {
            pen.mark(a, None);
            pen.line([a, b], None);
            pen.force(a, forces.next().copied().unwrap_or_default());
        }
    }
}

fn is_simulated(world: &World, actor: ActorId) -> bool {
    !matches!(world.kind(actor), Ok(ActorKind::Static | ActorKind::Kinematic))
}

fn center(world: &World, actor: ActorId) -> DVec3 {
    let of_body = world.body(BodyId(actor)).map(|body| body.center_of_mass());
    of_body.or_else(|_| world.deformable(actor).map(|deformable| deformable.center_of_mass())).unwrap_or_default()
}
