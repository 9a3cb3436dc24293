//! Actors that start deep inside others.

use glam::DVec3;
use pliant_collision::{Extent, closest_points, signed_distance};

use super::{Concern, Warning};
use crate::actor::Actor;
use crate::collider::{Collider, ColliderId, Solid};
use crate::deformable::Deformable;
use crate::{ActorId, ActorKind, World};

/// An overlap of more than this share of a dynamic shape's half thickness is no accident of rounding.
const DEEP: f32 = 0.5;

/// A deformable is deep if a point of it is inside by this share of its own size. So many of its vertices are tried.
const DEEP_VERTEX: f32 = 0.05;
const PROBES: usize = 64;

/// Whether a new actor is deep in another, or another in it. Actors from the serial number `first_new` on are new.
pub(super) fn find(world: &World, actor: ActorId, first_new: u64) -> Option<Warning> {
    let (actors, serial) = (&world.actors, world.actors.activity.serial(actor));
    actors.get::<Actor>(actor).ok()?.colliders.iter().find_map(|&own| {
        let extent = match &actors.colliders[own].solid {
            Some(solid) => Extent::of(solid.placed()),
            None => actors.deformable_ref(actor).ok()?.bounds().into(),
        };
        let mut found = None;
        actors.colliders.broad.overlapping(&extent, |user| {
            let other = ColliderId::from_user(user);
            let has_had_its_turn =
                (first_new..=serial).contains(&actors.activity.serial(actors.colliders[other].actor));
            if found.is_none() && !has_had_its_turn {
                found = deep_in(world, [other, own]).or_else(|| deep_in(world, [own, other]));
            }
        });
        found
    })
}

fn deep_in(world: &World, ids: [ColliderId; 2]) -> Option<Warning> {
    let [inner, outer] = ids.map(|id| &world.actors.colliders[id]);
    if inner.filter.attributes.trigger || outer.filter.attributes.trigger {
        return None;
    }
    let depth = match (&inner.solid, &outer.solid) {
        _ if !inner.filter.attributes.kind.is_simulated() => None,
        (Some(inner), Some(outer)) => solid_in_solid(inner, outer),
        (Some(solid), None) => depth_of(world, outer, solid.pose.translation, DEEP * solid.shape.inner_radius()),
        (None, _) => deformable_in(world, &*world.actors.deformable_ref(inner.actor).ok()?, outer),
    }?;
    // An element filter says that the overlap is known, as where a body is attached to the inside of another.
    let collide = world.pairs.element_filters.between(inner.actor, outer.actor).is_none()
        && world.pairs.decision(&world.actors.colliders, &world.joints, ids).collides();
    collide.then(|| Concern::DeepStart { other: outer.actor, depth }.about(inner.actor))
}

fn solid_in_solid(inner: &Solid, outer: &Solid) -> Option<f32> {
    let deep = DEEP * inner.shape.inner_radius();
    // Neighbours in a stack end here.
    let is_near = inner.placed().bounds().expanded(-f64::from(deep)).overlaps(&outer.placed().bounds());
    let depth = -is_near.then(|| closest_points(inner.placed(), outer.placed(), 0.0))??.distance;
    (depth > deep).then_some(depth)
}

fn deformable_in(world: &World, own: &Deformable, outer: &Collider) -> Option<f32> {
    let deep = DEEP_VERTEX * own.bounds().size().max_element() as f32;
    let particles = (0..own.particles.count() as u32).step_by(own.particles.count().div_ceil(PROBES).max(1));
    let is_free = |particle: &u32| {
        own.masses[*particle as usize] > 0.0 && own.pins.binary_search_by_key(particle, |pin| pin.particle).is_err()
    };
    // Of two like soft bodies at one spot, neither has a vertex deep in the other.
    let middle = Some(own.bounds().center()).into_iter().filter(|&middle| own.encloses(middle));
    let mut probes = particles.filter(is_free).map(|particle| own.position(particle)).chain(middle);
    probes.find_map(|point| depth_of(world, outer, point, deep))
}

/// How far a point is inside a shape or a soft body, if that is at least `deep` metres.
fn depth_of(world: &World, outer: &Collider, point: DVec3, deep: f32) -> Option<f32> {
    if let Some(solid) = &outer.solid {
        let depth = -signed_distance(&solid.shape, solid.pose.inverse_transform_point(point), 0.0)?.distance;
        return (depth > deep).then_some(depth);
    }
    let body =
        world.actors.deformable_ref(outer.actor).ok().filter(|body| body.interior.kind() == ActorKind::Volume)?;
    let mut around = DVec3::AXES.into_iter().flat_map(|axis| [-axis, axis]).map(|way| point + f64::from(deep) * way);
    let is_inside =
        body.bounds().expanded(-f64::from(deep)).contains_point(point) && around.all(|at| body.encloses(at));
    is_inside.then_some(deep)
}
