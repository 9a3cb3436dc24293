//! When two moving, turning shapes meet, by conservative advancement (Mirtich, 1996).
//!
//! Along the normal `n` of their gap, two pieces close no faster than
//!
//! ```text
//! (v₀ - v₁)·n + |n × ω₀| r₀ + |n × ω₁| r₁
//! ```
//!
//! where `v` is the velocity of each pivot, `ω` the turn about it, and `r` the reach from it. Time can safely move
//! on by the gap over that speed. Repeat until the gap is gone or the time is up.

use glam::{DVec3, Vec3};
use pliant_geometry::{Aabb, Pose, Shape, math};

use crate::convex::{Core, Frame, Gap, Piece};
use crate::placed::{Placed, entry_time};

/// The gap is gone within this share of the thinner piece's size.
const TOLERANCE: f64 = 1e-2;
/// A thin shape that spins close to another takes many steps. After this many, the time reached counts as the
/// impact: early, but never too late.
const MAX_STEPS: usize = 128;

/// A shape's motion over one step: its pivot goes in a straight line, and it turns evenly, the short way round.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    shape: &'a Shape,
    start: Pose,
    end: Pose,
    pivot: Vec3,
}

/// When and where two sweeps meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The share of the step that has passed, from 0 to 1.
    pub fraction: f32,
    /// The unit direction from the first shape to the second.
    pub normal: Vec3,
    /// In the world, midway between the two surfaces.
    pub point: DVec3,
}

impl<'a> Sweep<'a> {
    /// The motion from one pose to another, about the shape's origin.
    pub fn new(shape: &'a Shape, start: Pose, end: Pose) -> Self {
        Self { shape, start, end, pivot: Vec3::ZERO }
    }

    /// Turns about `pivot` instead, in metres in the shape's frame. A free body turns about its centre of mass.
    #[must_use]
    pub fn about(self, pivot: Vec3) -> Self {
        Self { pivot, ..self }
    }

    /// The pose after a share `fraction` of the step.
    pub fn pose_at(&self, fraction: f32) -> Pose {
        Motion::new(self, DVec3::ZERO).pose_at(fraction.into())
    }
}

/// The first time at which two shapes have sunk `depth` metres into each other, beyond any overlap at the start.
///
/// A depth of 0 finds the first touch. To keep a body from passing through things without stopping it at what it
/// rests or slides on, give about a quarter of its [`inner_radius`](Shape::inner_radius). The time found is never
/// late, and is early by at most a hundredth of that radius unless a thin shape spins fast.
pub fn time_of_impact(a: &Sweep<'_>, b: &Sweep<'_>, depth: f32) -> Option<Impact> {
    let origin = a.start.translation;
    let mut parts = [a, b].map(|sweep| Placed::new(sweep.shape, sweep.start).parts(origin));
    let mut motions = [a, b].map(|sweep| Motion::new(sweep, origin));
    let swapped = parts[0].belongs_after(&parts[1]);
    if swapped {
        parts.reverse();
        motions.reverse();
    }
    let (fraction, gap, _) = parts[0].least_with(
        &parts[1],
        1.0,
        |piece, _| path_in_mesh(piece, &motions),
        |a, b, limit| advance([*a, *b], &motions, depth.into(), limit.into()),
    )?;
    let normal = if swapped { -gap.normal } else { gap.normal }.as_vec3();
    Some(Impact { fraction, normal, point: origin + gap.point + gap.normal * (0.5 * gap.distance) })
}

/// A sweep in a pair's shared space.
struct Motion {
    /// At the pivot, turned as the shape starts.
    start: Pose,
    local_pivot: DVec3,
    travel: DVec3,
    turn: Vec3,
}

impl Motion {
    fn new(sweep: &Sweep, origin: DVec3) -> Self {
        let [from, to] = [sweep.start, sweep.end].map(|pose| pose.transform_point(sweep.pivot));
        let turn = math::to_scaled_axis(math::mul(sweep.end.rotation, sweep.start.rotation.conjugate()));
        let turn = if sweep.start.rotation == sweep.end.rotation { Vec3::ZERO } else { turn };
        let start = Pose::new(from - origin, sweep.start.rotation);
        Self { start, local_pivot: sweep.pivot.as_dvec3(), travel: to - from, turn }
    }

    fn pivot_at(&self, time: f64) -> DVec3 {
        self.start.translation + self.travel * time
    }

    fn pose_at(&self, time: f64) -> Pose {
        let rotation = math::mul(math::from_scaled_axis(self.turn * time as f32), self.start.rotation);
        Pose::new(self.pivot_at(time) - math::rotate_f64(rotation, self.local_pivot), rotation)
    }

    fn frame_at(&self, time: f64) -> Frame {
        Frame::new(&self.pose_at(time), DVec3::ZERO)
    }

    /// The farthest apart that the two pivots get, plus how far they move against each other.
    fn lever_to(&self, other: &Self) -> f64 {
        self.start.translation.distance(other.start.translation) + 2.0 * self.travel.distance(other.travel)
    }
}

/// The earliest time at which the first motion's piece can reach a box in the frame of the second.
fn path_in_mesh(piece: &Piece, [own, mesh]: &[Motion; 2]) -> impl Fn(&Aabb) -> Option<f32> + use<> {
    let frames = [0.0, 1.0].map(|time| mesh.frame_at(time));
    let [from, to] = [0, 1].map(|end| frames[end].local_point(own.pivot_at(end as f64)));
    let (own_turn, mesh_turn) = (f64::from(own.turn.length()), f64::from(mesh.turn.length()));
    // Seen from a turning mesh the pivot's path bends, by at most an eighth of its acceleration.
    let bend = mesh_turn * (mesh_turn + 2.0) * own.lever_to(mesh) / 8.0;
    let swing = if own_turn + mesh_turn > 0.0 {
        (own_turn + mesh_turn).min(2.0) * piece.reach_from(own.pivot_at(0.0))
    } else {
        0.0
    };
    entry_time(piece.bounds_in(&frames[0]).expanded((bend + swing) as f32), (to - from).as_vec3())
}

fn advance(mut pieces: [Piece; 2], motions: &[Motion; 2], depth: f64, limit: f64) -> Option<(f32, Gap)> {
    if pieces.iter().all(|piece| matches!(piece.core, Core::HalfSpace)) {
        return None;
    }
    let tolerance = TOLERANCE * pieces[0].girth_with(&pieces[1]);
    let mut reach = [0, 1].map(|k| pieces[k].reach_from(motions[k].pivot_at(0.0)));
    if let Some(plane) = reach.iter().position(|reach| reach.is_infinite()) {
        // Only the part of a plane that is under the other piece matters.
        reach[plane] = reach[1 - plane] + motions[0].lever_to(&motions[1]);
    }
    let mut gap = Gap::between(&pieces[0], &pieces[1], f64::INFINITY)?;
    let (goal, mut time) = (if gap.distance < 0.0 { gap.distance - depth } else { -depth }, 0.0);
    for _ in 0..MAX_STEPS {
        let swing = |k: usize| gap.normal.cross(motions[k].turn.as_dvec3()).length() * reach[k];
        let speed = (motions[0].travel - motions[1].travel).dot(gap.normal) + swing(0) + swing(1);
        let room = gap.distance - goal;
        if speed <= 0.0 || speed * (limit - time) < room {
            return None;
        } else if room <= tolerance {
            break;
        }
        time += (room - 0.5 * tolerance) / speed;
        (0..2).for_each(|k| pieces[k].frame = motions[k].frame_at(time));
        gap = Gap::between(&pieces[0], &pieces[1], f64::INFINITY)?;
    }
    Some((time as f32, gap))
}
