//! Patches: the contact points of two solids, with the forces that they carry from step to step.

use glam::{DVec3, Vec3};
use pliant_collision::Manifold;
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::rigid::{self, Bodies, BodyIndex, ContactOutcome, Grip, Softness, Spring};

use super::narrow::PAIRS_PER_TASK;
use super::{ContactPoint, Pair, Pairs};
use crate::hash::Digest;
use crate::island::{ALLOWED_SAG, Islands};
use crate::{Frame, PairFlags};

/// Shapes touch across a gap of less than this share of the smaller one's size.
const TOUCH_GAP: f32 = 0.002;
/// Static friction holds while surfaces slide slower than this, in m/s...
const STICKING_SPEED: f32 = 0.02;
/// ...and, for small shapes, than this many times their size a second.
const STICKING_SIZES: f32 = 0.2;
/// The cosine of the greatest angle between the normals of an old patch and of the one that continues it.
const SAME_NORMAL: f32 = 0.9;

/// Up to four points with one normal. Directions are along the world's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patch {
    /// From the first shape to the second.
    normal: Vec3,
    /// What the points' offsets start from: in the world, and from each body's pivot.
    origin: DVec3,
    arms: [Vec3; 2],
    points: [Point; 4],
    count: usize,
    grip: Grip,
    /// How fast the surfaces slid as the last step ended, if they pressed on each other.
    slip: Option<f32>,
    /// The greatest force over mass as the last step ended.
    load: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    id: u64,
    offset: Vec3,
    separation: f32,
    /// The normal force as the last step ended.
    force: f32,
    /// The mean normal force over that step.
    mean_force: f32,
}

impl Patch {
    /// `manifold` was found with the second body `lead` ahead of its pivot; by then, the first will have been `carried`.
    pub(super) fn new(manifold: &Manifold, [a, b]: [DVec3; 2], lead: Vec3, carried: Vec3) -> Self {
        let (normal, found) = (manifold.normal, manifold.points());
        let origin = found[0].position;
        let mut points = [Point::default(); 4];
        for (point, found) in points.iter_mut().zip(found) {
            (point.id, point.offset) = (found.id, (found.position - origin).as_vec3());
            point.separation = found.separation - normal.dot(lead);
        }
        // Each arm is taken half the gap to its own side when the patch is solved, and the lead is part of that gap.
        let across = normal * (0.5 * normal.dot(lead));
        let arms = [(origin - a).as_vec3() - across, (origin - b).as_vec3() - lead + across];
        Self { normal, origin: origin + carried.as_dvec3(), arms, points, count: found.len(), ..Self::default() }
    }

    fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    fn gap(&self) -> f32 {
        self.points().iter().map(|point| point.separation).fold(f32::MAX, math::min)
    }

    pub(super) fn touches(&self, size: f32) -> bool {
        self.points().iter().any(|point| point.touches(size))
    }

    /// The points that touch, as users see them.
    pub(super) fn report(&self, size: f32) -> impl Iterator<Item = ContactPoint> {
        self.points().iter().filter(move |point| point.touches(size)).map(|point| ContactPoint {
            position: self.origin + point.offset.as_dvec3(),
            normal: -self.normal,
            separation: point.separation,
            normal_force: point.mean_force,
            elements: [None; 2],
        })
    }

    /// The patch as the solver takes it.
    #[inline]
    pub fn contact(&self, pair: &Pair, bodies: &Bodies, ends: [BodyIndex; 2]) -> rigid::Contact {
        let (size, material) = (pair.rigid.size, &pair.material);
        let (center, gap) = self.center(size);
        let across = self.normal * (0.5 * gap);
        let arms = [self.arms[0] + center - across, self.arms[1] + center + across];
        let slip = || {
            let velocity = bodies.velocity_at(ends[1], arms[1]) - bodies.velocity_at(ends[0], arms[0]);
            velocity.reject_from_normalized(self.normal).length()
        };
        let slides = material.static_friction > material.dynamic_friction
            && self.slip.unwrap_or_else(slip) > math::min(STICKING_SPEED, STICKING_SIZES * size);
        rigid::Contact {
            normal: self.normal,
            arms,
            points: self.points.map(|Point { offset, separation, force, .. }| rigid::ContactPoint {
                offset: offset - center,
                separation,
                force,
            }),
            count: self.count,
            friction: if slides { material.dynamic_friction } else { material.static_friction },
            restitution: math::max(material.restitution, 0.0),
            spring: material.stiffness().map(|stiffness| Spring {
                stiffness,
                damping: material.damping,
                per_mass: material.acceleration_spring,
            }),
            grip: self.grip,
            unmoved: [pair.has(PairFlags::A_UNMOVED), pair.has(PairFlags::B_UNMOVED)],
        }
    }

    /// The offset and the gap of the place where friction acts: the centre of pressure, or else of the nearest points.
    #[inline]
    fn center(&self, size: f32) -> (Vec3, f32) {
        let (pressed, gap) = (self.points().iter().any(|point| point.force > 0.0), self.gap());
        let (mut total, mut center, mut center_gap) = (0.0, Vec3::ZERO, 0.0);
        for point in self.points() {
            let weight = if pressed { point.force } else { 1.0 / (TOUCH_GAP * size + (point.separation - gap)) };
            (total, center, center_gap) =
                (total + weight, center + point.offset * weight, center_gap + point.separation * weight);
        }
        (center / total, center_gap / total)
    }

    /// Takes what the solver found over `dt` seconds. Returns the mean force on the second body, and the lasting load.
    #[inline]
    fn absorb(&mut self, outcome: &ContactOutcome, dt: f32) -> (Vec3, f32) {
        let mut pressure = 0.0;
        for (index, point) in self.points.iter_mut().enumerate().take(self.count) {
            (point.separation, point.force) = (outcome.separations[index], outcome.forces[index]);
            point.mean_force = outcome.impulses[index] * (1.0 / dt);
            pressure += point.mean_force;
        }
        (self.grip, self.slip) = (outcome.grip, (outcome.load > 0.0).then_some(outcome.slip));
        // An impact is over within a step; only what is there in two is a load.
        let load = math::min(std::mem::replace(&mut self.load, outcome.load), outcome.load);
        (self.normal * pressure + outcome.friction_impulse * (1.0 / dt), load)
    }

    /// Continues `old`. The force of points that are gone is shared among those that are new and about as close.
    fn continue_from(&mut self, old: &Self) {
        (self.grip, self.slip, self.load) = (old.grip, old.slip, old.load);
        let (mut orphaned, mut widest) = (0.0, f32::MIN);
        for gone in old.points().iter().filter(|point| point.force > 0.0 && self.find(point.id).is_none()) {
            (orphaned, widest) = (orphaned + gone.force, math::max(widest, gone.separation));
        }
        let is_heir = |point: &Point| old.find(point.id).is_none() && point.separation <= math::max(widest, 0.0);
        let heirs = self.points().iter().filter(|point| is_heir(point)).count() as f32;
        for point in &mut self.points[..self.count] {
            let inherited = if is_heir(point) { orphaned / heirs } else { 0.0 };
            point.force = old.find(point.id).map_or(inherited, |same| same.force);
        }
    }

    fn find(&self, id: u64) -> Option<&Point> {
        self.points().iter().find(|point| point.id == id)
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        let Grip { force, torque, creep, twist } = self.grip;
        digest.vectors(&[self.normal, force, creep]).numbers(&[torque, twist, self.slip.unwrap_or(-1.0), self.load]);
        for point in self.points() {
            digest.numbers(&[point.id]).numbers(&[point.separation, point.force]);
        }
    }
}

impl Point {
    fn touches(&self, size: f32) -> bool {
        self.mean_force > 0.0 || self.separation <= TOUCH_GAP * size
    }
}

/// Lets each new patch continue the old one that shares a point with it, or else lies most nearly the same way.
pub(super) fn inherit(patches: &mut [Patch], old: &mut Vec<Patch>) {
    for patch in patches {
        let likeness = |old: &Patch| {
            let (cosine, shared) =
                (old.normal.dot(patch.normal), old.points().iter().any(|point| patch.find(point.id).is_some()));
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
    context.workers().for_each_chunk_mut(&mut context.write::<Pairs>().active, PAIRS_PER_TASK, |_, pairs| {
        for pair in pairs.iter_mut().filter(|pair| pair.rigid.size > 0.0 && pair.has(PairFlags::SOLVE_CONTACTS)) {
            let (rigid, mut force, mut load) = (&mut pair.rigid, Vec3::ZERO, 0.0);
            if let Some((island, first)) = rigid.solving.take() {
                let contacts = &islands.as_slice()[island as usize].contacts;
                for (patch, number) in rigid.patches.iter_mut().zip(first as usize..) {
                    let (on_second, lasting) = patch.absorb(&contacts.outcome(number), frame.dt);
                    (force, load) = (force - on_second, math::max(load, lasting));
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
