//! Keeps a pair's manifolds from step to step while the shapes hardly move against each other.

use glam::{DVec3, Vec3};
use pliant_geometry::{Pose, math};

use super::{Manifold, Sink};
use crate::Placed;

/// Manifolds are found anew once the shapes have shifted by this share of the thinner one's inner radius:
/// 1 mm on a 1 m cube. Until then the error in a separation is of second order in the shift.
const MAX_DRIFT: f32 = 0.002;

/// The contact between two particular shapes, over time.
///
/// Most pairs in a game are at rest. For those, an update only moves the last points along, at a fraction of the
/// cost of [`collide`](crate::collide). So its result depends on the past, and it is part of a simulation's state.
#[derive(Clone, Debug, Default)]
pub struct ContactPair {
    manifolds: Manifolds,
    /// Where the shapes were at the last update.
    poses: [Pose; 2],
    /// The shift that is still allowed, in metres; 0 before the first update.
    drift_left: f32,
    /// The distance up to which no point is missing, in metres.
    margin: f32,
    /// The outer radius of the smaller shape, in metres.
    reach: f32,
    smaller_is_second: bool,
}

/// Only meshes need more than one manifold, so only they allocate.
#[derive(Clone, Debug, Default)]
struct Manifolds {
    only: Option<Manifold>,
    several: Vec<Manifold>,
}

impl Sink for Manifolds {
    fn one(&mut self, manifold: Manifold) {
        self.only = Some(manifold);
    }

    fn several(&mut self) -> &mut Vec<Manifold> {
        &mut self.several
    }
}

impl ContactPair {
    /// Brings the manifolds up to date. They hold the points up to `margin` metres apart, and maybe some just beyond.
    ///
    /// The shapes must be the same, and in the same order, as at every update since the last [`reset`](Self::reset).
    #[inline]
    pub fn update(&mut self, a: Placed<'_>, b: Placed<'_>, margin: f32) {
        let poses = [a.pose, b.pose];
        let shifts = [0, 1].map(|k| Shift::between(&self.poses[k], &poses[k]));
        let middle = poses[usize::from(self.smaller_is_second)].translation;
        let turns = shifts[0].turn.abs() + shifts[1].turn.abs();
        let drift = (shifts[1].at(middle) - shifts[0].at(middle)).length() + turns.length() * self.reach;
        (self.poses, self.drift_left, self.margin) = (poses, self.drift_left - drift, self.margin - drift);
        if self.drift_left > 0.0 && self.margin >= margin {
            self.follow(&shifts);
        } else {
            self.find(a, b, margin);
        }
    }

    /// The manifolds as of the last update: at most one, unless a shape is a triangle mesh.
    #[inline]
    pub fn manifolds(&self) -> &[Manifold] {
        self.manifolds.only.as_ref().map_or(&self.manifolds.several, std::slice::from_ref)
    }

    /// Forgets the contact but keeps its memory, for another pair of shapes.
    pub fn reset(&mut self) {
        self.manifolds.only = None;
        self.manifolds.several.clear();
        self.drift_left = 0.0;
    }

    #[inline]
    fn follow(&mut self, [first, second]: &[Shift; 2]) {
        for manifold in self.manifolds.only.iter_mut().chain(&mut self.manifolds.several) {
            for point in &mut manifold.points[..manifold.count as usize] {
                let (on_first, on_second) = (first.at(point.position), second.at(point.position));
                point.separation += (on_second - on_first).dot(manifold.normal);
                point.position += ((on_first + on_second) * 0.5).as_dvec3();
            }
        }
    }

    fn find(&mut self, a: Placed<'_>, b: Placed<'_>, margin: f32) {
        self.reset();
        let ([inner_a, outer_a], [inner_b, outer_b]) = (a.radii(), b.radii());
        (self.smaller_is_second, self.reach) = (outer_b < outer_a, math::min(outer_a, outer_b));
        self.drift_left = MAX_DRIFT * math::min(inner_a, inner_b);
        // Twice over, as the margin that is asked for may grow a little too.
        self.margin = margin + 2.0 * self.drift_left;
        super::collide_into(a, b, self.margin, &mut self.manifolds);
    }
}

/// A small rigid motion, to first order.
struct Shift {
    center: DVec3,
    travel: Vec3,
    turn: Vec3,
}

impl Shift {
    #[inline]
    fn between(from: &Pose, to: &Pose) -> Self {
        let change = math::mul(to.rotation, from.rotation.conjugate());
        let turn = change.xyz() * if change.w < 0.0 { -2.0 } else { 2.0 };
        let turn = if from.rotation == to.rotation { Vec3::ZERO } else { turn };
        Self { center: from.translation, travel: (to.translation - from.translation).as_vec3(), turn }
    }

    #[inline]
    fn at(&self, point: DVec3) -> Vec3 {
        self.travel + self.turn.cross((point - self.center).as_vec3())
    }
}
