//! The distance between two shapes.

use glam::{DVec3, Vec3};
use pliant_geometry::Aabb;

use crate::Placed;
use crate::convex::{Frame, Gap, Piece};

/// How two shapes lie to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// In metres. When negative, it is how far they must part along the normal to stop overlapping.
    pub distance: f32,
    /// The unit direction from the first shape to the second.
    pub normal: Vec3,
    /// The nearest or deepest point of each, in the world.
    pub points: [DVec3; 2],
}

/// Where two shapes are nearest, or overlap most, unless they are over `max_distance` metres apart.
///
/// For a mesh, the answer is that of its nearest or deepest triangle.
pub fn closest_points(a: Placed<'_>, b: Placed<'_>, max_distance: f32) -> Option<Separation> {
    let origin = a.pose.translation;
    let (a, b) = (a.parts(origin), b.parts(origin));
    let swapped = a.belongs_after(&b);
    let (a, b) = if swapped { (b, a) } else { (a, b) };
    let bound = |piece: &Piece, frame: &Frame| {
        let bounds = piece.bounds_in(frame);
        move |node: &Aabb| {
            let apart = (node.min - bounds.max).max(bounds.min - node.max).max(Vec3::ZERO).length();
            Some(if apart > 0.0 { apart } else { f32::NEG_INFINITY })
        }
    };
    let measure =
        |a: &Piece, b: &Piece, limit: f32| Gap::between(a, b, limit.into()).map(|gap| (gap.distance as f32, gap));
    let (distance, gap, _) = a.least_with(&b, max_distance, bound, measure)?;
    let gap = if swapped { gap.flipped() } else { gap };
    Some(Separation { distance, normal: gap.normal.as_vec3(), points: [origin + gap.point, origin + gap.far_point()] })
}

/// Whether two shapes share a point. A mesh is only its surface: a shape wholly inside one does not overlap it.
pub fn overlaps(a: Placed<'_>, b: Placed<'_>) -> bool {
    closest_points(a, b, 0.0).is_some()
}
