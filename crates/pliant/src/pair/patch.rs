//! Patches: the contact points of two solids, with the forces that they carry from step to step.

use std::ops::Range;

use glam::{DVec3, Vec3};
use pliant_collision::Manifold;
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::rigid::{self, Bodies, BodyIndex, ContactMemory, ContactOutcome, Footprint, Grip, Softness, Spring};
use pliant_state::record;

use super::PAIRS_PER_TASK;
use super::{ContactPoint, Pair, Pairs};
use crate::hash::Digest;
use crate::island::{ALLOWED_SAG, Islands};
use crate::{Frame, PairFlags};

/// Shapes touch across a gap of less than this share of the smaller one's size.
const TOUCH_GAP: f32 = 0.002;
/// Static friction holds while surfaces slide slower than this, in m/s. It is above what a body gains while its contact settles.
const STICKING_SPEED: f32 = 0.02;
/// The cosine of the greatest angle between the normals of an old patch and of the one that continues it.
const SAME_NORMAL: f32 = 0.9;

/// Up to four points with one normal, from the first shape to the second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patch {
    footprint: Footprint,
    /// Each point's mean normal force over the last step.
    mean_forces: [f32; 4],
    /// How fast the surfaces slid as the last step ended, if they pressed on each other.
    slip: Option<f32>,
    /// The greatest force over mass as the last step ended.
    load: f32,
    /// What the points' offsets start from, in the world.
    origin: DVec3,
    /// The features that make each point.
    ids: [u64; 4],
}

record!(Patch { footprint, mean_forces, slip, load, origin, ids });

impl Patch {
    /// `manifold` was found with the second body `lead` ahead of its pivot; by then, the first will have been `carried`.
    pub(super) fn new(manifold: &Manifold, [a, b]: [DVec3; 2], lead: Vec3, carried: Vec3) -> Self {
        let (normal, found) = (manifold.normal, manifold.points());
        let origin = found[0].position;
        // Each arm is taken half the gap to its own side when the patch is solved, and the lead is part of that gap.
        let across = normal * (0.5 * normal.dot(lead));
        let arms = [(origin - a).as_vec3() - across, (origin - b).as_vec3() - lead + across];
        let (mut footprint, mut ids) = (Footprint { normal, arms, count: found.len(), ..Footprint::default() }, [0; 4]);
        for (k, point) in found.iter().enumerate() {
            (ids[k], footprint.offsets[k]) = (point.id, (point.position - origin).as_vec3());
            footprint.memory.separations[k] = point.separation - normal.dot(lead);
        }
        Self { footprint, ids, origin: origin + carried.as_dvec3(), ..Self::default() }
    }

    /// The numbers of its points.
    #[inline]
    fn points(&self) -> Range<usize> {
        0..self.footprint.count.min(4)
    }

    #[inline]
    fn touching(&self, size: f32) -> impl Iterator<Item = usize> {
        self.points()
            .filter(move |&k| self.mean_forces[k] > 0.0 || self.footprint.memory.separations[k] <= TOUCH_GAP * size)
    }

    #[inline]
    pub(super) fn touches(&self, size: f32) -> bool {
        self.touching(size).next().is_some()
    }

    /// The points that touch, as users see them.
    pub(super) fn report(&self, size: f32) -> impl Iterator<Item = ContactPoint> {
        self.touching(size).map(|k| ContactPoint {
            position: self.origin + self.footprint.offsets[k].as_dvec3(),
            normal: -self.footprint.normal,
            separation: self.footprint.memory.separations[k],
            normal_force: self.mean_forces[k],
            elements: [None; 2],
        })
    }

    /// The acceleration with which one side's surface veers towards its axis, if it turns about the normal at `spin`.
    pub fn veer(&self, side: usize, spin: Vec3) -> Vec3 {
        let normal = self.footprint.normal;
        self.middle(side).reject_from_normalized(normal) * -(spin.dot(normal) * spin.dot(normal))
    }

    /// The mean of its points, from one side's pivot.
    fn middle(&self, side: usize) -> Vec3 {
        self.footprint.arms[side] + self.footprint.offsets.iter().sum::<Vec3>() / self.footprint.count as f32
    }

    /// The patch as the solver takes it.
    #[inline]
    pub fn contact(&self, pair: &Pair, bodies: &Bodies, ends: [BodyIndex; 2]) -> rigid::Contact<'_> {
        let (footprint, material) = (&self.footprint, &pair.material);
        let slip = || {
            let [a, b] = [0, 1].map(|side| bodies.velocity_at(ends[side], self.middle(side)));
            (b - a).reject_from_normalized(footprint.normal).length()
        };
        let slides =
            material.static_friction > material.dynamic_friction && self.slip.unwrap_or_else(slip) > STICKING_SPEED;
        rigid::Contact {
            footprint,
            slop: TOUCH_GAP * pair.rigid.size,
            friction: if slides { material.dynamic_friction } else { material.static_friction },
            restitution: math::max(material.restitution, 0.0),
            spring: material.stiffness().map(|stiffness| Spring {
                stiffness,
                damping: material.damping,
                per_mass: material.acceleration_spring,
            }),
            unmoved: [pair.has(PairFlags::A_UNMOVED), pair.has(PairFlags::B_UNMOVED)],
        }
    }

    /// Takes what the solver found at `rate` frames a second, and returns the lasting load.
    #[inline]
    fn absorb(&mut self, outcome: &ContactOutcome, rate: f32) -> f32 {
        (self.footprint.memory, self.mean_forces) = (outcome.memory, outcome.impulses.map(|impulse| impulse * rate));
        self.slip = (outcome.load > 0.0).then_some(outcome.slip);
        // An impact is over within a step; only what is there in two is a load.
        math::min(std::mem::replace(&mut self.load, outcome.load), outcome.load)
    }

    /// Continues `old`. The force of points that are gone is shared among those that are new and about as close.
    fn continue_from(&mut self, old: &Self) {
        let before = &old.footprint.memory;
        let (mut orphaned, mut widest) = (0.0, 0.0);
        for gone in old.points().filter(|&k| before.forces[k] > 0.0 && self.find(old.ids[k]).is_none()) {
            (orphaned, widest) = (orphaned + before.forces[gone], math::max(widest, before.separations[gone]));
        }
        let (same, gaps) = (self.ids.map(|id| old.find(id)), self.footprint.memory.separations);
        let is_heir = |k: usize| same[k].is_none() && gaps[k] <= widest;
        let heirs = self.points().filter(|&k| is_heir(k)).count() as f32;
        for k in self.points() {
            let inherited = if is_heir(k) { orphaned / heirs } else { 0.0 };
            self.footprint.memory.forces[k] = same[k].map_or(inherited, |same| before.forces[same]);
        }
        (self.footprint.memory.grip, self.slip, self.load) = (before.grip, old.slip, old.load);
    }

    fn find(&self, id: u64) -> Option<usize> {
        self.points().find(|&k| self.ids[k] == id)
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        let ContactMemory { separations, forces, grip: Grip { force, torque, creep, twist } } = self.footprint.memory;
        digest.vectors(&[self.footprint.normal, force, creep]).numbers(&[
            torque,
            twist,
            self.slip.unwrap_or(-1.0),
            self.load,
        ]);
        digest.numbers(&self.ids[self.points()]).numbers(&separations[self.points()]).numbers(&forces[self.points()]);
    }
}

impl Pair {
    /// The mean force on a solid `side` over the last frame, and its torque about that side's pivot.
    pub fn reaction(&self, side: usize) -> [Vec3; 2] {
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let (mut friction, mut torque, mut center, mut pressure) = (self.force, Vec3::ZERO, Vec3::ZERO, 0.0);
        for patch @ Patch { footprint, .. } in &self.rigid.patches {
            for k in patch.points() {
                let (arm, size) = (footprint.arms[side] + footprint.offsets[k], patch.mean_forces[k]);
                (friction, torque) = (friction + footprint.normal * size, torque - arm.cross(footprint.normal * size));
                (center, pressure) = (center + arm * size, pressure + size);
            }
            torque -= footprint.normal * footprint.memory.grip.torque;
        }
        // Friction is known for the pair as a whole, and acts where the pressure is.
        if pressure > 0.0 {
            torque += (center / pressure).cross(friction);
        }
        [sign * self.force, sign * torque + self.torque]
    }
}

/// Lets each new patch continue the old one that shares a point with it, or else lies most nearly the same way.
pub(super) fn inherit(patches: &mut [Patch], old: &mut Vec<Patch>) {
    for patch in patches {
        let likeness = |old: &Patch| {
            let cosine = old.footprint.normal.dot(patch.footprint.normal);
            let shared = old.points().any(|k| patch.find(old.ids[k]).is_some());
            if shared && cosine > SAME_NORMAL { cosine + 1.0 } else { cosine }
        };
        let best = old.iter().map(likeness).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, _)) = best.filter(|&(_, likeness)| likeness > SAME_NORMAL) {
            patch.continue_from(&old.swap_remove(index));
        }
    }
}

/// Gives the pairs of solids what their islands found.
pub(crate) fn write_back(context: &Context) {
    let (frame, islands) = (context.read::<Frame>(), context.read::<Islands>());
    let rate = 1.0 / frame.dt;
    context.workers().for_each_chunk_mut(&mut context.write::<Pairs>().active, PAIRS_PER_TASK, |start, pairs| {
        for (index, pair) in
            (start..).zip(pairs).filter(|(_, pair)| pair.rigid.size > 0.0 && pair.has(PairFlags::SOLVE_CONTACTS))
        {
            let (rigid, mut force, mut load) = (&mut pair.rigid, Vec3::ZERO, 0.0);
            if let Some((contacts, first)) = islands.contacts_of(index) {
                for (patch, number) in rigid.patches.iter_mut().zip(first..) {
                    let outcome = contacts.outcome(number);
                    (force, load) = (force - outcome.impulse * rate, math::max(load, patch.absorb(outcome, rate)));
                }
            }
            // A spring is meant to give.
            let load = if pair.material.stiffness().is_some() { 0.0 } else { load };
            rigid.needed_rate = Softness::contact_rate_for(load, ALLOWED_SAG * rigid.size);
            pair.touching = rigid.patches.iter().any(|patch| patch.touches(rigid.size));
            pair.force = frame.mean(pair.force, force);
            if !force.is_finite() {
                pair.rigid.patches.clear();
                (pair.force, pair.rigid.expiry, pair.rigid.needed_rate) = (Vec3::ZERO, 0.0, 0.0);
            }
        }
    });
}
