//! A deformable that is struck goes where its own velocities did not foretell, and must meet what is there.

use glam::Vec3;
use pliant_schedule::Context;

use crate::deformable::Home;
use crate::pair::{self, Pairs};
use crate::settings::Settings;
use crate::{ActorId, Actors, Frame, PairFlags, WorldAabb};

/// Sweeps the bounds of each deformable along with whatever fast thing it is paired with, and finds the new pairs.
pub(crate) fn widen_bounds(context: &Context) {
    let (actors, pairs, dt) = (context.write::<Actors>(), context.write::<Pairs>(), context.read::<Frame>().dt);
    let Actors { ecs, colliders, .. } = actors;
    if ecs.query_mut::<&Home>().into_iter().next().is_none() {
        return;
    }
    let mut widened = false;
    for pair in pairs.active.iter().filter(|pair| pair.has(PairFlags::SOLVE_CONTACTS)) {
        for (side, other) in [(0, 1), (1, 0)] {
            if colliders[pair.colliders[side]].solid.is_some() {
                continue;
            }
            let travel = match &colliders[pair.colliders[other]].solid {
                Some(solid) => solid.travel,
                None => mean_velocity(ecs, pair.actors[other]) * dt,
            };
            let Ok(Home(Some(own))) = ecs.query_one_mut::<&mut Home>(pair.actors[side].0) else { continue };
            let (spacing, own_travel) = (own.interior.spacing(), own.spans.velocities.center() * dt);
            if travel.length() > spacing && travel.distance(own_travel) > spacing {
                own.boundary.shove = own.boundary.shove.including(travel);
                let (reach, shove) = (own.reach(context.read::<Settings>(), dt), own.boundary.shove);
                let extent = WorldAabb::new(reach.min + shove.min.as_dvec3(), reach.max + shove.max.as_dvec3());
                colliders.set_extent(own.collider, extent);
                widened = true;
            }
        }
    }
    if widened {
        pair::find_among(actors, pairs, context.read(), context.read());
    }
}

fn mean_velocity(ecs: &mut hecs::World, actor: ActorId) -> Vec3 {
    let deformable = ecs.query_one_mut::<&Home>(actor.0).ok().and_then(Home::get);
    deformable.map_or(Vec3::ZERO, |own| own.spans.velocities.center())
}
