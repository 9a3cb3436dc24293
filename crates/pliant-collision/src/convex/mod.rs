//! The signed distance between two convex pieces, which contacts and queries are built on.
//!
//! Two cores are apart by the distance from the origin to their *difference*, the convex set of all `b - a`. `gjk`
//! finds that distance; when the origin is inside, `epa` finds the shortest way out. Radii are taken off afterwards.
//!
//! All of it is in `f64`, as offsets from one of the shapes. Scalar `f64` costs no more than `f32`, and it leaves a
//! good normal even for a 2 cm box that just touches a 100 m one, so shapes need no skin or rounded corners.

mod epa;
mod frame;
mod gjk;
mod piece;

use glam::DVec3;

pub(crate) use self::frame::Frame;
use self::gjk::Outcome;
pub(crate) use self::piece::{Core, Face, Piece};

/// The sine of the angle up to which two planes count as parallel: what a rotation in `f32` resolves.
const PARALLEL: f64 = 1e-6;

/// How two pieces lie to each other.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// In metres; negative when they overlap.
    pub distance: f64,
    /// The unit direction from the first to the second.
    pub normal: DVec3,
    /// The nearest or deepest point of the first. The second's is `distance` further along the normal.
    pub point: DVec3,
}

impl Gap {
    /// The gap between `a` and `b`, unless it is over `limit`.
    pub fn between(a: &Piece, b: &Piece, limit: f64) -> Option<Self> {
        let radii = a.radius + b.radius;
        let cores = match (&a.core, &b.core) {
            (Core::HalfSpace, _) => Self::above_plane(&a.frame, b),
            (_, Core::HalfSpace) => Self::above_plane(&b.frame, a).flipped(),
            (&Core::Cuboid(half_extents), Core::Point) => Self::off_box(&a.frame, half_extents, b.frame.position),
            (Core::Point, &Core::Cuboid(half_extents)) => {
                Self::off_box(&b.frame, half_extents, a.frame.position).flipped()
            }
            (Core::Point, Core::Point) => Self::from_to(a.frame.position, b.frame.position),
            _ => match gjk::search(a, b, limit + radii) {
                Outcome::Beyond => return None,
                Outcome::Apart(gap) => gap,
                Outcome::Touching(simplex) => epa::way_out(a, b, simplex),
            },
        };
        let gap = Self { distance: cores.distance - radii, point: cores.point + cores.normal * a.radius, ..cores };
        (gap.distance <= limit).then_some(gap)
    }

    /// The same gap seen from the second piece.
    pub fn flipped(self) -> Self {
        Self { distance: self.distance, normal: -self.normal, point: self.far_point() }
    }

    /// The nearest or deepest point of the second piece.
    pub fn far_point(&self) -> DVec3 {
        self.point + self.normal * self.distance
    }

    fn from_to(point: DVec3, other: DVec3) -> Self {
        let (normal, distance) = (other - point).normalize_and_length();
        Self { distance, normal: if distance > 0.0 { normal } else { DVec3::Y }, point }
    }

    fn above_plane(plane: &Frame, other: &Piece) -> Self {
        let normal = plane.axes.y_axis;
        if matches!(other.core, Core::HalfSpace) && (normal + other.frame.axes.y_axis).length() > PARALLEL {
            // Unless they face each other, two half spaces overlap without end.
            return Self { distance: f64::from(f32::MIN), normal, point: plane.position };
        }
        let lowest = other.extreme(-normal);
        let distance = normal.dot(lowest - plane.position);
        Self { distance, normal, point: lowest - normal * distance }
    }

    fn off_box(frame: &Frame, half_extents: DVec3, point: DVec3) -> Self {
        let local = frame.local_point(point);
        let outside = local - local.min(half_extents).max(-half_extents);
        let (normal, distance) = if outside.length_squared() > 0.0 {
            outside.normalize_and_length()
        } else {
            let heights = local.abs() - half_extents;
            let axis = heights.max_position();
            (DVec3::AXES[axis] * if local[axis] < 0.0 { -1.0 } else { 1.0 }, heights[axis])
        };
        let normal = frame.vector(normal);
        Self { distance, normal, point: point - normal * distance }
    }
}
