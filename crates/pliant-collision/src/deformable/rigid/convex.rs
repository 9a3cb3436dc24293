//! A surface's vertices against a convex shape's signed distance.

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Aabb, Shape, ShapeKind, math};

use super::Encounter;
use crate::deformable::contact::{Feature, SurfaceContact};
use crate::deformable::feature::distance::{Probe, Sweep};
use crate::deformable::feature::{Clearance, Path, Touch};
use crate::signed_distance;

/// A point's way through a convex shape's frame.
struct PointSweep<'a> {
    shape: &'a Shape,
    path: Path,
}

impl Sweep for PointSweep<'_> {
    #[inline]
    fn probe(&self, time: f32) -> Probe {
        let nearest = signed_distance(self.shape, self.path.at(time), f32::INFINITY);
        let (distance, normal) = nearest.map_or((f32::MAX, Vec3::Y), |nearest| (nearest.distance, nearest.normal));
        Probe { time, distance, normal, weights: [1.0, 0.0, 0.0, 0.0] }
    }

    #[inline]
    fn least_room(&self, probe: &Probe) -> f32 {
        probe.distance + probe.normal.dot(self.path.next - self.path.now) * (1.0 - probe.time)
    }
}

impl Encounter<'_> {
    pub(super) fn vertices_on_convex(&self, contacts: &mut Vec<SurfaceContact>) {
        let (shape, local_bounds) = (self.rigid.shape, self.local_bounds());
        let shape_bounds = shape.local_bounds();
        let near = |bounds: &Aabb| match (local_bounds(bounds), shape.kind()) {
            (bounds, ShapeKind::Plane) => bounds.min.y <= 0.0,
            (bounds, ShapeKind::Sphere { radius }) => bounds.distance_squared(Vec3::ZERO) <= radius * radius,
            (bounds, _) => bounds.overlaps(&shape_bounds),
        };
        for patch in self.moving.tree.matching(near) {
            for batch in &self.moving.surface.patches[patch as usize].vertices {
                contacts.extend(batch.numbers().iter().filter_map(|&vertex| self.vertex_on_convex(vertex)));
            }
        }
    }

    #[inline]
    fn vertex_on_convex(&self, vertex: u32) -> Option<SurfaceContact> {
        let (rigid, world) = (&self.rigid, self.moving.path(vertex));
        let (now, next) =
            (rigid.now.inverse_transform_point(world.now), rigid.next.inverse_transform_point(world.next));
        let sweep = PointSweep { shape: rigid.shape, path: Path { now, next } };
        let Clearance { thickness, slack, tolerance, .. } = self.clearance;
        let start = sweep.probe(0.0);
        if math::min(start.distance, sweep.least_room(&start)) > thickness + slack {
            return None;
        }
        let probe = if now.distance_squared(next) < tolerance * tolerance {
            start
        } else {
            sweep.first_hit(start, math::min(start.distance, thickness), tolerance).unwrap_or_else(|| sweep.probe(1.0))
        };
        let (gap, next_gap) = (start.distance - thickness, sweep.least_room(&probe) - thickness);
        if math::min(gap, next_gap) > slack || !self.collides(Feature::Vertex(vertex)) {
            return None;
        }
        let mut normal = rigid.now.transform_vector(probe.normal);
        if probe.time > 0.0 && rigid.now.rotation != rigid.next.rotation {
            normal = (normal + (rigid.next.transform_vector(probe.normal) - normal) * probe.time).try_normalize()?;
        }
        let point = rigid.now.transform_point(sweep.path.at(probe.time) - probe.normal * probe.distance);
        let touch = Touch { weights: probe.weights, normal, gap, next_gap };
        // A signed distance never loses its side, so cloth can give to its mid-surface and a solid without end.
        let give = if self.moving.surface.is_solid() { f32::INFINITY } else { thickness };
        Some(SurfaceContact { give, ..self.vertex_contact(vertex, 0, point, &touch) })
    }
}
