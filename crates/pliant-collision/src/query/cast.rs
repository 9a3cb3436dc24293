//! Moves a shape along a line until it meets another.
//!
//! The gap between two convex pieces is a convex function of how far one has moved, and its slope is the motion
//! along the normal. So Newton's method never oversteps, and on flat faces it lands in one step.

use glam::{DVec3, Vec3};

use crate::convex::{Frame, Gap, Piece};
use crate::placed::{Placed, entry_time};

/// Pieces have met within this share of the thinner one's size.
const TOLERANCE: f64 = 1e-5;
/// Approach at under this angle, in radians, is sliding: it is what rounding leaves of a parallel direction.
const SLIDING: f64 = 1e-6;
/// A graze halves its distance with each step, so this many cover any ratio of lengths.
const MAX_STEPS: usize = 64;

/// Where a cast first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far the cast went, in metres; 0 if it started inside.
    pub distance: f32,
    /// The point on the target, in the world.
    pub point: DVec3,
    /// The target's unit normal there, which faces the cast.
    pub normal: Vec3,
    /// If the target is a mesh, the triangle's number in the user's numbering.
    pub triangle: Option<u32>,
}

/// Moves a shape along a unit `direction` for up to `limit` metres, and says where it first touches `target`.
///
/// If they overlap at the start, the distance is 0 and the normal is the way out. If they only touch, and the shape
/// moves along or away from the target, that is no hit.
pub fn cast_shape(moving: Placed<'_>, direction: Vec3, limit: f32, target: Placed<'_>) -> Option<Hit> {
    let (origin, direction) = (moving.pose.translation, direction.as_dvec3());
    let (a, b) = (moving.parts(origin), target.parts(origin));
    let swapped = a.belongs_after(&b);
    let (a, b, way) = if swapped { (b, a, -direction) } else { (a, b, direction) };
    let bound = |piece: &Piece, frame: &Frame| entry_time(piece.bounds_in(frame), frame.local_vector(way).as_vec3());
    let (distance, gap, triangle) = a.least_with(&b, limit, bound, |a, b, limit| advance(a, way, limit, b))?;
    Some(if swapped {
        let point = origin + gap.point + direction * f64::from(distance);
        Hit { distance, point, normal: gap.normal.as_vec3(), triangle: None }
    } else {
        Hit { distance, point: origin + gap.far_point(), normal: -gap.normal.as_vec3(), triangle }
    })
}

/// How far `moving` goes until it touches `target`, and the gap there.
pub(super) fn advance(moving: &Piece, direction: DVec3, limit: f32, target: &Piece) -> Option<(f32, Gap)> {
    let tolerance = TOLERANCE * moving.girth_with(target).min(f64::from(pliant_geometry::Shape::MAX_SIZE));
    let (mut moved, mut travel) = (*moving, 0.0);
    for _ in 0..MAX_STEPS {
        let gap = Gap::between(&moved, target, f64::from(limit) - travel + tolerance)?;
        let approach = gap.normal.dot(direction);
        if gap.distance < -tolerance {
            return Some((travel as f32, gap));
        } else if approach <= SLIDING {
            return None;
        } else if gap.distance <= tolerance {
            let rest = if gap.distance > 0.0 { gap.distance / approach } else { 0.0 };
            return Some(((travel + rest) as f32, gap));
        }
        // Stopping a little short leaves a gap to take the normal from.
        travel += (gap.distance - 0.5 * tolerance) / approach;
        moved.frame.position = moving.frame.position + direction * travel;
    }
    None
}
