//! What the narrow phase hands to a solver.

use glam::{DVec3, Vec3};

/// Up to four points at which two shapes touch, or soon may, along one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold {
    /// The unit direction from the first shape to the second, in world axes.
    pub normal: Vec3,
    pub(super) count: u32,
    pub(super) points: [ContactPoint; Self::MAX_POINTS],
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// In the world, midway between the two surfaces, in metres.
    pub position: DVec3,
    /// The distance between the surfaces along the normal, in metres; negative when they overlap.
    pub separation: f32,
    /// Names the vertices or edges that make the point. It stays the same while they do, and no other point of the
    /// pair has it, so an impulse can be carried from one step to the next under it.
    pub id: u64,
}

impl Manifold {
    /// Four points are enough to hold a face still on another.
    pub const MAX_POINTS: usize = 4;

    /// The points: at least one, and at most [`MAX_POINTS`](Self::MAX_POINTS).
    #[inline]
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.count as usize]
    }
}
