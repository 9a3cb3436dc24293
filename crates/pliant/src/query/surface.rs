//! Queries against a deformable's surface.
//!
//! Its triangles move in every step, and refitting a tree costs more than the few scans that a frame usually asks for. So
//! a query that meets the deformable's bounds scans the triangles' boxes, and tests exactly only those in its way.

use glam::{DVec3, Vec3};
use pliant_collision::{Placed, overlaps};
use pliant_geometry::{Aabb, Triangle};

use super::{Hit, Probe};
use crate::ElementPoint;
use crate::deformable::Deformable;
use crate::{ActorKind, Pose, Shape, ShapeKind};

/// What bounds are grown by, as a share of the deformable's size, to cover rounding to `f32`.
const ROUNDING: f32 = 1e-5;

impl Deformable {
    /// Where `probe` first meets it, along a unit `direction` and within `limit` metres.
    pub(super) fn first_hit(&self, probe: Probe, direction: Vec3, limit: f32) -> Option<Hit> {
        let (number, hit) = self.first_triangle(probe, direction, limit)?;
        let (_, weights) = self.face(number).closest_point((hit.point - self.origin).as_vec3());
        let (index, weights) = self.interior.element_point(number, weights);
        let pliant_collision::Hit { distance, point, normal, .. } = hit;
        let element = Some(ElementPoint { element: index, weights });
        Some(Hit { actor: self.actor, shape: 0, distance, point, normal, triangle: None, element })
    }

    pub(super) fn shares_a_point(&self, shape: &Shape, pose: Pose) -> bool {
        let placed = Placed::new(shape, pose);
        let bounds = placed.bounds().offset_from(self.origin).expanded(self.skin);
        let meets = |face: Triangle| {
            bounds.overlaps(&face.bounds()) && overlaps(Placed::triangle(face, self.skin, self.origin), placed)
        };
        self.faces().any(|(_, face)| meets(face)) || self.encloses(pose.transform_point(point_of(shape)))
    }

    /// Whether it is a soft body, and a ray from `point` leaves it before it enters.
    pub(crate) fn encloses(&self, point: DVec3) -> bool {
        // Along no axis or diagonal, so that it is unlikely to graze a box's face.
        let direction = Vec3::new(0.36, 0.48, 0.8);
        self.interior.kind() == ActorKind::Volume
            && self
                .first_triangle(Probe::Ray(point), direction, f32::MAX)
                .is_some_and(|(number, _)| self.face(number).normal().dot(direction) > 0.0)
    }

    fn first_triangle(&self, probe: Probe, direction: Vec3, limit: f32) -> Option<(u32, pliant_collision::Hit)> {
        let skin = if let Probe::Ray(_) = probe { 0.0 } else { self.skin };
        let slack = ROUNDING * self.spans.positions.size().max_element();
        // The probe skips ahead to the deformable's bounds in `f64`, so that `f32` is precise from there on.
        let (start, near) = (probe.bounds(), self.bounds().expanded(slack.into()));
        let reachable = crate::WorldAabb::new(near.min - start.max, near.max - start.min);
        let skipped = reachable.ray_entry(DVec3::ZERO, direction.as_dvec3().recip(), limit.into())?;
        let lead = direction.as_dvec3() * skipped;
        let (start, inverse) =
            (start.translated(lead).offset_from(self.origin).expanded(skin + slack), direction.recip());
        let probe = match probe {
            Probe::Ray(origin) => Probe::Ray(origin + lead),
            Probe::Shape(shape, pose) => Probe::Shape(shape, Pose::new(pose.translation + lead, pose.rotation)),
        };

        let (mut first, mut rest) = (None, (f64::from(limit) - skipped) as f32);
        for (number, face) in self.faces() {
            let bounds = face.bounds();
            if Aabb::new(bounds.min - start.max, bounds.max - start.min).ray_entry(Vec3::ZERO, inverse, rest).is_some()
                && let Some(hit) = probe.cast(direction, rest, Placed::triangle(face, skin, self.origin))
                && (first.is_none() || hit.distance < rest)
            {
                (first, rest) = (Some((number, hit)), hit.distance);
            }
        }
        first.map(|(number, mut hit)| {
            hit.distance = (skipped + f64::from(hit.distance)) as f32;
            (number, hit)
        })
    }

    /// The triangles of its surface with their numbers, as offsets from its origin.
    fn faces(&self) -> impl Iterator<Item = (u32, Triangle)> {
        (0..).zip(self.interior.triangles().iter().map(|&corners| self.between(corners)))
    }

    fn face(&self, number: u32) -> Triangle {
        self.between(self.interior.triangles()[number as usize])
    }

    #[inline]
    fn between(&self, particles: [u32; 3]) -> Triangle {
        Triangle(particles.map(|particle| Vec3::from_slice(&self.particles.positions()[particle as usize])))
    }
}

/// Some point of a shape, in its own frame.
fn point_of(shape: &Shape) -> Vec3 {
    match shape.kind() {
        ShapeKind::ConvexHull(hull) => hull.vertices()[0],
        ShapeKind::TriangleMesh(mesh) => mesh.triangle(0).0[0],
        _ => Vec3::ZERO,
    }
}
