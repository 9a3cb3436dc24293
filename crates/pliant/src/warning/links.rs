//! Joints, attachments and element filters.

use super::{Concern, Subject, Warning};
use crate::{ActorId, AttachmentRef, BodyId, Side, World};

/// Points that start farther apart than this share of their deformable's size are taken for a slip.
const FAR: f64 = 0.25;

/// Past this, holding the heavier actor up takes many times the usual substeps, and one mass is probably a slip.
const MASS_RATIO: f32 = 1e4;

/// Any of `links` may have been removed again.
pub(super) fn inspect(world: &World, links: &[Subject], raise: &mut impl FnMut(Warning)) {
    for &link in links {
        let concern = match link {
            Subject::Attachment(id) => world.attachment(id).ok().and_then(|attachment| far_points(world, &attachment)),
            Subject::ElementFilter(id) => world
                .element_filter(id)
                .is_ok_and(|filter| Side::BOTH.iter().all(|&side| filter.groups(side).counts().is_empty()))
                .then_some(Concern::EmptyFilter),
            _ => None,
        };
        concern.into_iter().for_each(|concern| raise(concern.about(link)));
    }
    // A heavy body is often held in many places, so only the worst is named.
    let worst = links.iter().filter_map(|&link| mass_ratio(world, link)).max_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((ratio, [light, heavy])) = worst.filter(|worst| worst.0 > MASS_RATIO) {
        raise(Concern::MassRatio { heavy, ratio }.about(light));
    }
}

/// A spring may start stretched, and an actor that is tied to itself is meant to be folded.
fn far_points(world: &World, attachment: &AttachmentRef) -> Option<Concern> {
    let actors = Side::BOTH.map(|side| attachment.actor(side));
    if attachment.stiffness().is_finite() || actors[0] == actors[1] {
        return None;
    }
    let sizes = actors.into_iter().filter_map(|actor| Some(world.deformable(actor?).ok()?.bounds().size()));
    let far = FAR * sizes.map(|size| size.max_element()).fold(0.0, f64::max);
    let gaps = attachment.positions(Side::A).zip(attachment.positions(Side::B)).map(|(a, b)| a.distance(b));
    gaps.enumerate().find(|&(_, gap)| gap > far).map(|(pair, gap)| Concern::FarPoints { pair, gap: gap as f32 })
}

/// With the lighter actor first, if forces move both.
fn mass_ratio(world: &World, link: Subject) -> Option<(f32, [ActorId; 2])> {
    let [a, b] = match link {
        Subject::Joint(id) => world.joint(id).ok().and_then(|it| Some([it.bodies().0.0, it.bodies().1?.0]))?,
        Subject::Attachment(id) => {
            world.attachment(id).ok().and_then(|it| Some([it.actor(Side::A)?, it.actor(Side::B)?]))?
        }
        _ => return None,
    };
    let ratio = mass(world, b)? / mass(world, a)?;
    Some(if ratio > 1.0 { (ratio, [a, b]) } else { (ratio.recip(), [b, a]) })
}

fn mass(world: &World, actor: ActorId) -> Option<f32> {
    let mass =
        world.body(BodyId(actor)).map(|body| body.mass()).or_else(|_| world.deformable(actor).map(|it| it.mass()));
    mass.ok().filter(|mass| mass.is_normal())
}
