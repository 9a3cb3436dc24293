//! Rays against shapes.

use glam::{DVec3, Vec3};
use pliant_geometry::Aabb;

use super::cast::{Hit, advance};
use crate::convex::{Core, Frame, Piece};
use crate::placed::{Placed, entry_time};

/// What a ray's start is grown by in a mesh's tree, as a share of its distance, to cover rounding to `f32`.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Where a ray from `origin` along a unit `direction` first meets a shape, within `limit` metres.
///
/// A ray that starts inside a solid hits it at distance 0, with the normal against the ray. Meshes are hit from
/// both sides.
pub fn cast_ray(shape: Placed<'_>, origin: DVec3, direction: Vec3, limit: f32) -> Option<Hit> {
    let direction = direction.as_dvec3();
    let bound = |frame: &Frame| {
        let start = frame.local_point(DVec3::ZERO).as_vec3();
        let start = Aabb::around(start, Vec3::splat(ROUNDING * start.abs().max_element()));
        entry_time(start, frame.local_vector(direction).as_vec3())
    };
    let cast = |piece: &Piece, limit| enter(piece, direction, limit).map(|entry| (entry.0 as f32, entry));
    let (distance, ((exact, normal), triangle)) = shape.parts(origin).least(limit, bound, cast)?;
    Some(Hit { distance, point: origin + direction * exact, normal: normal.as_vec3(), triangle })
}

/// The distance and normal at which a ray from the origin enters a piece.
fn enter(piece: &Piece, direction: DVec3, limit: f32) -> Option<(f64, DVec3)> {
    let ray = Ray { start: piece.frame.local_point(DVec3::ZERO), direction: piece.frame.local_vector(direction) };
    let (distance, normal) = match piece.core {
        Core::Point => ray.enter_ball(piece.radius)?,
        Core::HalfSpace => ray.enter_planes([(DVec3::Y, 0.0)].into_iter())?,
        Core::Cuboid(half_extents) => {
            ray.enter_planes((0..3).flat_map(|k| [1.0, -1.0].map(|sign| (DVec3::AXES[k] * sign, half_extents[k]))))?
        }
        Core::Hull(hull) => {
            ray.enter_planes(hull.planes().iter().map(|plane| (plane.normal.as_dvec3(), plane.offset.into())))?
        }
        Core::Triangle(triangle, _) if piece.radius == 0.0 => {
            let (distance, _) = triangle.cast_ray(ray.start.as_vec3(), ray.direction.as_vec3(), limit)?;
            return Some((distance.into(), piece.face(-direction).normal));
        }
        Core::Triangle(..) | Core::Segment(_) => {
            let (distance, gap) = advance(&Piece::point(DVec3::ZERO), direction, limit, piece)?;
            return Some((distance.into(), if distance > 0.0 { -gap.normal } else { -direction }));
        }
    };
    Some((distance, piece.frame.vector(normal)))
}

struct Ray {
    start: DVec3,
    direction: DVec3,
}

impl Ray {
    fn enter_ball(&self, radius: f64) -> Option<(f64, DVec3)> {
        if self.start.length_squared() < radius * radius {
            return Some((0.0, -self.direction));
        }
        // Going by way of the ray's nearest point to the centre avoids a difference of large squares.
        let nearest = -self.start.dot(self.direction) / self.direction.length_squared();
        let half_chord_squared = radius * radius - (self.start + self.direction * nearest).length_squared();
        (nearest > 0.0 && half_chord_squared >= 0.0).then(|| {
            let distance = (nearest - half_chord_squared.sqrt()).abs();
            (distance, (self.start + self.direction * distance).normalize())
        })
    }

    /// The solid is all that lies behind every plane, each given as a normal and an offset.
    fn enter_planes(&self, planes: impl Iterator<Item = (DVec3, f64)>) -> Option<(f64, DVec3)> {
        let (mut entry, mut exit) = ((0.0, -self.direction), f64::INFINITY);
        for (normal, offset) in planes {
            let (height, descent) = (normal.dot(self.start) - offset, -normal.dot(self.direction));
            if descent <= 0.0 && height >= 0.0 {
                return None;
            }
            let crossing = height / descent;
            if descent > 0.0 && crossing >= entry.0 {
                entry = (crossing, normal);
            } else if descent < 0.0 && crossing < exit {
                exit = crossing;
            }
        }
        (entry.0 <= exit).then_some(entry)
    }
}
