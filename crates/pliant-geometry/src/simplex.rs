//! Nearest points and rays on segments and triangles.
//!
//! These work in `f64` inside. Their determinants cancel badly in `f32` when a small thing meets a long or thin one.

use glam::{DVec3, Vec3};

use crate::Aabb;

/// The squared sine of the angle below which two segments count as parallel.
const PARALLEL: f64 = 1e-12;

/// A straight line between two ends, which may coincide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment(pub [Vec3; 2]);

impl Segment {
    /// The point a share `t` of the way from the first end to the second.
    #[inline]
    pub fn at(&self, t: f32) -> Vec3 {
        self.0[0] + (self.0[1] - self.0[0]) * t
    }

    /// Where the segment is nearest to `point`, from 0 to 1.
    #[inline]
    pub fn closest_parameter(&self, point: Vec3) -> f32 {
        let [a, b] = self.0.map(Vec3::as_dvec3);
        share_along(point.as_dvec3() - a, b - a) as f32
    }

    /// Where this segment and `other` are nearest to each other, each from 0 to 1.
    pub fn closest_parameters(&self, other: &Self) -> (f32, f32) {
        let ([a, b], [c, d]) = (self.0.map(Vec3::as_dvec3), other.0.map(Vec3::as_dvec3));
        let (u, v, gap) = (b - a, d - c, c - a);
        let across = u.cross(v);
        let skew = across.length_squared() > PARALLEL * u.length_squared() * v.length_squared();
        let s = if skew { (gap.cross(v).dot(across) / across.length_squared()).clamp(0.0, 1.0) } else { 0.5 };
        // The distance is convex in (s, t), so after clamping one, answering each with the other settles both.
        let t = share_along(u * s - gap, v);
        (share_along(gap + v * t, u) as f32, t as f32)
    }
}

/// Three corners, which may lie on one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    /// The triangle whose corners are these three of `positions`.
    #[inline]
    pub fn of(positions: &[[f32; 3]], corners: [u32; 3]) -> Self {
        Self(corners.map(|vertex| positions[vertex as usize].into()))
    }

    /// The box around the corners.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.0)
    }

    /// The unit normal on the side from which the corners run anticlockwise, or zero if there is no area.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.0.map(Vec3::as_dvec3);
        (b - a).cross(c - a).normalize_or_zero().as_vec3()
    }

    /// The point of the triangle nearest to `point`, and its barycentric weights.
    /// On an edge or a corner, the other weights are exactly 0.
    pub fn closest_point(&self, point: Vec3) -> (Vec3, [f32; 3]) {
        let corners = self.0.map(|corner| corner.as_dvec3() - point.as_dvec3());
        let weights = Self::weights_nearest_origin(corners);
        let offset = corners[0] * weights[0] + corners[1] * weights[1] + corners[2] * weights[2];
        ((point.as_dvec3() + offset).as_vec3(), weights.map(|weight| weight as f32))
    }

    /// The barycentric weights of the point between three corners that is nearest to the origin.
    #[doc(hidden)]
    pub fn weights_nearest_origin(corners: [DVec3; 3]) -> [f64; 3] {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let areas = [b.cross(c - b), c.cross(a - c), a.cross(b - a)].map(|area| area.dot(normal));
        let total = areas[0] + areas[1] + areas[2];
        if areas.iter().all(|&area| area > 0.0) {
            return areas.map(|area| area / total);
        }
        let (mut least, mut weights) = (f64::INFINITY, [1.0, 0.0, 0.0]);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let edge = corners[to] - corners[from];
            let t = share_along(-corners[from], edge);
            let distance_squared = (corners[from] + edge * t).length_squared();
            if distance_squared < least {
                (least, weights) = (distance_squared, [0.0; 3]);
                (weights[from], weights[to]) = (1.0 - t, t);
            }
        }
        weights
    }

    /// The `t` in `0..=limit` at which `origin + t * direction` meets either side, and the barycentric weights there.
    ///
    /// No ray slips between two triangles that share an edge: both compute the same volume for it, with opposite signs.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<(f32, [f32; 3])> {
        let [a, b, c] = self.0.map(|corner| corner.as_dvec3() - origin.as_dvec3());
        let direction = direction.as_dvec3();
        let volumes = DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(direction)));
        let weights = volumes / volumes.element_sum();
        if !(weights.cmpge(DVec3::ZERO).all() && weights.is_finite()) {
            return None;
        }
        let normal = (b - a).cross(c - a);
        let t = (normal.dot(a) / normal.dot(direction)) as f32;
        (t >= 0.0 && t <= limit && t.is_finite()).then(|| (t.abs(), weights.as_vec3().abs().to_array()))
    }
}

/// The share of `edge`, from 0 to 1, that comes nearest to `offset`.
#[inline]
fn share_along(offset: DVec3, edge: DVec3) -> f64 {
    let (along, whole) = (offset.dot(edge), edge.length_squared());
    if along <= 0.0 {
        0.0
    } else if along >= whole {
        1.0
    } else {
        along / whole
    }
}
