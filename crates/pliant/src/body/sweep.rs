//! The last guard against tunnelling.
//!
//! Contacts are found along each body's expected way, so they stop it at any speed. A body that was deflected in
//! mid-step, or that spins fast, has gone a way that nobody searched. That way is swept here against static shapes.

use glam::{Quat, Vec3};
use pliant_collision::time_of_impact;
use pliant_geometry::math;

use crate::actor::{Activity, Actor};
use crate::collider::{ColliderId, Colliders};
use crate::joint::Joints;
use crate::material::Materials;
use crate::pair::Pairs;
use crate::{ActorKind, PairFlags, WorldAabb};

/// How far a shape may stray from its expected way unswept, and how deep the sweep lets it sink, as a share of its
/// inner radius. From that depth, contacts push it back the way it came.
const SAFE_DEPTH: f32 = 0.25;

pub(super) struct Guard<'a> {
    pub pairs: &'a Pairs,
    pub materials: &'a Materials,
    pub joints: &'a Joints,
    pub activity: &'a Activity,
}

impl Guard<'_> {
    /// The share of its motion that a dynamic body can make before it sinks into a static shape, if not all.
    #[inline]
    pub fn free_share(&self, colliders: &Colliders, actor: &Actor, shift: Vec3, turned: Quat) -> Option<f32> {
        let strays = |&&id: &&ColliderId| {
            let solid = colliders.solid(id);
            let astray = math::min(shift.distance(solid.travel), shift.length());
            astray + solid.swing(turned.xyz() * 2.0, f32::INFINITY) > SAFE_DEPTH * solid.size
        };
        actor
            .colliders
            .iter()
            .filter(strays)
            .filter_map(|&id| self.sweep(colliders, id, shift, turned))
            .reduce(math::min)
    }

    fn sweep(&self, colliders: &Colliders, id: ColliderId, shift: Vec3, turned: Quat) -> Option<f32> {
        let solid = colliders.solid(id);
        let sweep = solid.sweep(shift, math::to_scaled_axis(turned));
        let bounds = WorldAabb::around(solid.pivot, Vec3::splat(solid.reach).as_dvec3()).swept(shift.as_dvec3());
        let mut first = None;
        colliders.overlapping(bounds, |other| {
            let Some(obstacle) = colliders[other].solid.as_ref().filter(|_| self.stops(colliders, id, other)) else {
                return;
            };
            if let Some(impact) =
                time_of_impact(&sweep, &obstacle.sweep(Vec3::ZERO, Vec3::ZERO), SAFE_DEPTH * solid.size)
            {
                first = Some(math::min(impact.fraction, first.unwrap_or(1.0)));
            }
        });
        first
    }

    /// Whether `other` stands still and is hard for `id`.
    fn stops(&self, colliders: &Colliders, id: ColliderId, other: ColliderId) -> bool {
        let (own, obstacle) = (&colliders[id], &colliders[other]);
        let kind = obstacle.filter.attributes.kind;
        if kind.is_simulated() || (kind == ActorKind::Kinematic && self.activity.is_awake(obstacle.actor)) {
            return false;
        }
        let flags = self.pairs.decision(colliders, self.joints, [id, other]).verdict.flags();
        flags.contains(PairFlags::SOLVE_CONTACTS)
            && !flags.contains(PairFlags::A_UNMOVED)
            && self.materials.combine(own, obstacle).stiffness().is_none()
    }
}
