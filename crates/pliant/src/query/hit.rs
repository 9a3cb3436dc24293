//! What queries find.

use glam::{DVec3, Vec3};

use crate::collider::Collider;
use crate::{ActorId, ElementPoint, Spot};

/// Where a ray or a moving shape first meets a shape or a deformable.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub actor: ActorId,
    /// The number of the body's shape; 0 for a deformable.
    pub shape: usize,
    /// How far the cast went, in metres.
    pub distance: f32,
    /// On what was hit, in the world, in metres.
    pub point: DVec3,
    /// The unit normal there, which faces the cast.
    pub normal: Vec3,
    /// On a body's triangle mesh, the triangle, in your numbering.
    pub triangle: Option<u32>,
    /// On a cloth or a soft body, the point of your triangle, whose fourth weight is 0, or of your collision mesh's
    /// tetrahedron. It converts into a [`Spot`].
    pub element: Option<ElementPoint<4>>,
}

/// A shape or a deformable that a query's shape overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// Whose it is.
    pub actor: ActorId,
    /// The number of the body's shape; 0 for a deformable.
    pub shape: usize,
}

impl Hit {
    pub(super) fn on_solid(collider: &Collider, hit: pliant_collision::Hit) -> Self {
        let pliant_collision::Hit { distance, point, normal, triangle, .. } = hit;
        Self { actor: collider.actor, shape: collider.part, distance, point, normal, triangle, element: None }
    }
}

impl Overlap {
    pub(super) fn of(collider: &Collider) -> Self {
        Self { actor: collider.actor, shape: collider.part }
    }
}

impl From<ElementPoint<4>> for Spot {
    fn from(ElementPoint { element, weights }: ElementPoint<4>) -> Self {
        Self::Element { element, weights }
    }
}
