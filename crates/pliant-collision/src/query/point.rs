//! The distance from a point to a shape.

use glam::{DVec3, Vec3};
use pliant_geometry::{ConvexHull, Pose, Shape, ShapeKind, TriangleMesh, math};

use crate::convex::{Gap, Piece};
use crate::placed::{Parts, Placed};

/// The part of a shape's surface that is nearest to a point, in the shape's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// How far the point is outside, in metres; negative inside.
    pub distance: f32,
    /// The unit direction in which the distance grows.
    pub normal: Vec3,
    /// The nearest point of the surface, in metres.
    pub point: Vec3,
}

/// The surface nearest to `point`, which is in the shape's frame, unless it is over `max_distance` metres outside.
///
/// A mesh has no inside, so its distances are never negative and its normal points to the side that `point` is on.
#[inline]
pub fn signed_distance(shape: &Shape, point: Vec3, max_distance: f32) -> Option<SurfacePoint> {
    let (distance, normal) = match shape.kind() {
        ShapeKind::Sphere { radius } => off_ball(point, *radius),
        ShapeKind::Capsule { radius, half_length } => {
            off_ball(point.with_y(point.y - math::clamp(point.y, -half_length, *half_length)), *radius)
        }
        ShapeKind::Cuboid { half_extents } => off_box(point, *half_extents),
        ShapeKind::Plane => (point.y, Vec3::Y),
        ShapeKind::ConvexHull(hull) => off_hull(point, shape, hull, max_distance)?,
        ShapeKind::TriangleMesh(mesh) => off_mesh(point, mesh, max_distance)?,
        _ => unreachable!("the crates of one release know the same shapes"),
    };
    (distance <= max_distance).then(|| SurfacePoint { distance, normal, point: point - normal * distance })
}

#[inline]
fn off_ball(offset: Vec3, radius: f32) -> (f32, Vec3) {
    // At the centre this gives x, which is across a capsule too.
    let (normal, length) = offset.normalize_and_length();
    (length - radius, normal)
}

#[inline]
fn off_box(point: Vec3, half_extents: Vec3) -> (f32, Vec3) {
    let heights = point.abs() - half_extents;
    let outside = heights.max(Vec3::ZERO);
    let (distance, normal) = if outside.length_squared() > f32::MIN_POSITIVE {
        off_ball(outside, 0.0)
    } else {
        (heights.max_element(), Vec3::AXES[heights.max_position()])
    };
    (distance, Vec3::select(point.cmplt(Vec3::ZERO), -normal, normal))
}

fn off_hull(point: Vec3, shape: &Shape, hull: &ConvexHull, max_distance: f32) -> Option<(f32, Vec3)> {
    let mut highest = (f32::NEG_INFINITY, Vec3::Y);
    for plane in hull.planes() {
        match plane.height(point) {
            height if height > max_distance => return None,
            height if height > highest.0 => highest = (height, plane.normal),
            _ => {}
        }
    }
    match Placed::new(shape, Pose::IDENTITY).parts(DVec3::ZERO) {
        Parts::One(piece) if highest.0 > 0.0 => {
            Gap::between(&piece, &Piece::point(point.as_dvec3()), max_distance.into())
                .map(|gap| (gap.distance as f32, gap.normal.as_vec3()))
        }
        _ => Some(highest),
    }
}

fn off_mesh(point: Vec3, mesh: &TriangleMesh, max_distance: f32) -> Option<(f32, Vec3)> {
    let to_triangle = |triangle| mesh.triangle(triangle).closest_point(point).0.distance_squared(point);
    let triangle = mesh.triangle(mesh.bvh().nearest(point, max_distance, to_triangle)?.0);
    let corners = triangle.0.map(|corner| corner.as_dvec3() - point.as_dvec3());
    let [u, v, w] = pliant_geometry::Triangle::weights_nearest_origin(corners);
    let (away, normal) = (-(corners[0] * u + corners[1] * v + corners[2] * w).as_vec3(), triangle.normal());
    // So near that the way from the surface is mostly rounding, the face's own normal is the better answer.
    let is_on_it = away.length_squared() <= f32::EPSILON * f32::EPSILON * triangle.bounds().size().length_squared();
    Some(if is_on_it {
        (away.length(), if away.dot(normal) < 0.0 { -normal } else { normal })
    } else {
        off_ball(away, 0.0)
    })
}
