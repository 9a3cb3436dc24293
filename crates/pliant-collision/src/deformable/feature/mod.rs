//! One vertex against one face, or one edge against another, over a substep.
//!
//! Between two sheets there is always some room, so [`distance`] follows the closest points. A solid has an outside
//! but no room to spare, so [`signed`] measures heights over planes.

pub(super) mod distance;
pub(super) mod signed;

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Aabb, math};

/// A point's straight way through a substep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub now: Vec3,
    pub next: Vec3,
}

impl Path {
    /// Where it is after the share `time` of the substep.
    #[inline]
    pub fn at(&self, time: f32) -> Vec3 {
        self.now + (self.next - self.now) * time
    }

    /// Its way as seen from `other`.
    #[inline]
    pub fn less(self, other: Self) -> Self {
        Self { now: self.now - other.now, next: self.next - other.next }
    }

    /// The box around some paths.
    #[inline]
    pub fn bounds(paths: &[Self]) -> Aabb {
        paths.iter().fold(Aabb::EMPTY, |bounds, path| bounds.including(path.now).including(path.next))
    }

    /// The path of a weighted sum of points.
    #[inline]
    pub fn blend(paths: &[Self], weights: &[f32]) -> Self {
        let zero = Self { now: Vec3::ZERO, next: Vec3::ZERO };
        paths.iter().zip(weights).fold(zero, |sum, (path, &weight)| Self {
            now: sum.now + path.now * weight,
            next: sum.next + path.next * weight,
        })
    }
}

/// A cone around the directions in which a vertex or an edge of a solid faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outward {
    pub axis: Vec3,
    /// The cosine of the half angle, at least 0.
    pub cosine: f32,
}

impl Outward {
    /// The cone around the unit normals of the faces that meet there, each with its weight.
    #[inline]
    pub fn among(faces: impl Iterator<Item = (Vec3, f32)> + Clone) -> Self {
        let axis = faces.clone().fold(Vec3::ZERO, |sum, (normal, weight)| sum + normal * weight).normalize_or_zero();
        Self { axis, cosine: math::max(faces.map(|(normal, _)| normal.dot(axis)).fold(1.0, math::min), 0.0) }
    }

    /// The same for two faces of equal weight.
    #[inline]
    pub fn between(a: Vec3, b: Vec3) -> Self {
        let length = (a + b).length();
        Self { axis: if length > 0.0 { (a + b) * (1.0 / length) } else { Vec3::ZERO }, cosine: 0.5 * length }
    }
}

/// The distances, in metres, that decide what counts as contact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    /// How far apart the two features rest.
    pub thickness: f32,
    /// How much further apart they are still reported, since other contacts may yet push them together.
    pub slack: f32,
    /// Differences below this do not matter.
    pub tolerance: f32,
    /// How far one may be behind a solid's surface and still be pushed back.
    pub depth: f32,
}

impl Clearance {
    /// Slack, as a share of the thickness.
    const THICKNESS_SLACK: f32 = 0.5;
    /// More slack, as a share of the depth: all that solids have.
    const DEPTH_SLACK: f32 = 0.6;
    /// The tolerance that solids have, as a share of the depth.
    const DEPTH_TOLERANCE: f32 = 0.1;

    pub fn new(thickness: f32, depth: f32) -> Self {
        let least = Self::THICKNESS_SLACK * thickness;
        let (slack, tolerance) = (least + Self::DEPTH_SLACK * depth, least + Self::DEPTH_TOLERANCE * depth);
        Self { thickness, slack, tolerance, depth }
    }

    /// Features further apart than this make no contact.
    pub fn reach(&self) -> f32 {
        math::max(self.thickness + self.slack, self.depth)
    }

    /// How far the skins may overlap: most of the way to the mid-surface, or half as deep as can be undone.
    pub fn give(&self) -> f32 {
        0.75 * self.thickness + 0.5 * self.depth
    }
}

/// Where and how two features meet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    /// The weights of the first feature's points, then the second's.
    pub weights: [f32; 4],
    /// The unit direction from the second feature to the first.
    pub normal: Vec3,
    /// The distance less the thickness, now.
    pub gap: f32,
    /// The same along the normal at the end of the substep.
    pub next_gap: f32,
}
