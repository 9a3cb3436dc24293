//! A character's way through the step: its new pose, and its colliders as obstacles to the deformables near it.

use glam::Vec3;
use pliant_geometry::{Aabb, math};
use pliant_schedule::Context;
use pliant_solver::obstacle::{Course, Form, Obstacle};
use pliant_state::{State, record};

use super::{Figure, Place};
use crate::deformable::{Deformable, Home};
use crate::joint::Joints;
use crate::material::Materials;
use crate::pair::Pairs;
use crate::settings::Settings;
use crate::{ActorId, Actors, Frame, Pose, WorldAabb};

/// The most substeps a second that a collider's speed may ask for. Nothing tunnels beyond it.
const GREATEST_PASSING_RATE: f32 = 960.0;

/// The characters of a world, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// Whether some deformable may still hold obstacles from them.
    was_felt: bool,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    actor: ActorId,
    /// Around all that its colliders sweep in this run.
    bounds: WorldAabb,
    /// Whether it has moved, changed or gone.
    stirs: bool,
    is_gone: bool,
}

record!(Crowd { members, was_felt });
record!(Member { actor, bounds, stirs, is_gone });

impl Crowd {
    pub fn join(&mut self, actor: ActorId) {
        self.members.push(Member { actor, bounds: WorldAabb::EMPTY, stirs: true, is_gone: false });
    }
}

/// The characters' colliders that one deformable may meet in this run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nearby {
    pub obstacles: Vec<Obstacle>,
    /// The substeps a second that they call for.
    pub rate: f32,
}

/// Takes each character to where this run ends.
pub(crate) fn pose_all(context: &Context) {
    let (frame, Actors { ecs, activity, crowd, .. }) = (context.read::<Frame>(), context.write());
    crowd.members.retain(|member| !member.is_gone);
    for member in &mut crowd.members {
        let Ok(figure) = ecs.query_one_mut::<&mut Figure>(member.actor.0) else {
            (member.stirs, member.is_gone) = (true, true);
            continue;
        };
        member.stirs = activity.is_awake(member.actor);
        if member.stirs {
            member.bounds = figure.advance(frame.share());
            activity.note_stillness(member.actor, figure.before == figure.now, frame.dt);
        }
    }
}

/// Gives each deformable the colliders near it, and wakes those that a moving character comes near.
pub(crate) fn find_obstacles(context: &Context) {
    let (dt, settings, pairs) = (context.read::<Frame>().dt, context.read::<Settings>(), context.read::<Pairs>());
    let Actors { ecs, colliders, activity, crowd, .. } = context.write();
    if !std::mem::replace(&mut crowd.was_felt, !crowd.members.is_empty()) && crowd.members.is_empty() {
        return;
    }
    for home in &mut ecs.query::<&mut Home>() {
        let Some(own) = home.0.as_deref_mut().filter(|own| !own.is_switched_off()) else { continue };
        let reach = own.reach(settings, dt);
        own.nearby.obstacles.clear();
        own.nearby.rate = 0.0;
        for member in crowd.members.iter().filter(|member| member.bounds.overlaps(&reach)) {
            let Ok(figure) = ecs.get::<&Figure>(member.actor.0) else {
                activity.disturb(own.actor);
                continue;
            };
            let ids = [figure.collider, own.collider];
            if !pairs.decision(colliders, context.read::<Joints>(), ids).collides() {
                continue;
            }
            let material = context.read::<Materials>().combine(&colliders[ids[0]], &colliders[ids[1]]);
            let filters = pairs.element_filters.between(own.actor, member.actor);
            let (exempt, count) =
                (filters.map(|filters| filters.particles()).unwrap_or_default(), own.nearby.obstacles.len());
            figure.approach(own, reach, dt, |form, course, skin| {
                form.obstacle(course, material, skin).ignoring(exempt.clone())
            });
            if member.stirs && own.nearby.obstacles.len() > count {
                activity.wake(own.actor);
            }
        }
    }
}

impl Figure {
    /// Goes a share of the way to its target, and gives the bounds of what its colliders sweep.
    fn advance(&mut self, share: f32) -> WorldAabb {
        let Self { before, now, target, .. } = self;
        before.copy_from(now);
        now.pose = if share == 1.0 { target.pose } else { now.pose.interpolate(&target.pose, share) };
        now.joints.iter_mut().zip(&target.joints).for_each(|(joint, target)| *joint = joint.lerp(target, share));
        let mut bounds = Aabb::EMPTY;
        for (piece, places) in self.pieces.iter().zip(&mut self.places) {
            *places = [places[1], piece.place(&now.joints)];
            bounds = bounds.union(&places[0].bounds.union(&places[1].bounds).expanded(piece.greatest_clearance()));
        }
        if bounds.is_empty() { WorldAabb::EMPTY } else { bounds.at(&before.pose).union(&bounds.at(&now.pose)) }
    }

    /// Adds the pieces within `reach` to a deformable's obstacles.
    fn approach(&self, own: &mut Deformable, reach: WorldAabb, dt: f32, make: impl Fn(&Form, Course, f32) -> Obstacle) {
        let (poses, reach) = ([&self.before.pose, &self.now.pose], reach.offset_from(own.origin));
        let frames = poses.map(|pose| pose.offset_from(own.origin));
        let (usual, spacing) = (own.spans.velocities.center(), own.interior.spacing());
        let span = if own.is_sheet() { spacing } else { 0.0 };
        for (piece, [from, to]) in self.pieces.iter().zip(&self.places) {
            let reach = reach.expanded(piece.clearance(span));
            if from.bounds.transformed(&frames[0]).union(&to.bounds.transformed(&frames[1])).overlaps(&reach) {
                let turned = |pose: &Pose, place: &Place| math::mul(pose.rotation, place.rotation);
                let (position, end) = (frames[0].transform_point(from.center), frames[1].transform_point(to.center));
                let (rotation, end_rotation) = (turned(poses[0], from), turned(poses[1], to));
                let turn = math::mul(end_rotation, rotation.conjugate());
                let angular_velocity =
                    if rotation == end_rotation { Vec3::ZERO } else { math::to_scaled_axis(turn) / dt };
                let course =
                    Course { position, rotation, pivot: position, velocity: (end - position) / dt, angular_velocity };
                own.nearby.obstacles.push(make(&piece.form, course, own.skin + piece.clearance(span)));
                let rate = course.velocity.distance(usual) / math::max(piece.size, spacing);
                own.nearby.rate = math::max(own.nearby.rate, math::min(rate, GREATEST_PASSING_RATE));
            }
        }
    }
}
