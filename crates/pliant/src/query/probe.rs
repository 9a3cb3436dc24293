//! What a cast sends out.

use glam::{DVec3, Vec3};
use pliant_collision::{Hit, Placed, cast_ray, cast_shape};

use crate::{Pose, Shape, WorldAabb};

#[derive(Clone, Copy)]
pub(super) enum Probe<'a> {
    Ray(DVec3),
    Shape(&'a Shape, Pose),
}

impl Probe<'_> {
    /// As it starts.
    pub fn bounds(&self) -> WorldAabb {
        match *self {
            Self::Ray(origin) => WorldAabb::new(origin, origin),
            Self::Shape(shape, pose) => shape.bounds(&pose),
        }
    }

    /// Where it first meets `target`, along a unit `direction` and within `limit` metres.
    pub fn cast(&self, direction: Vec3, limit: f32, target: Placed) -> Option<Hit> {
        match *self {
            Self::Ray(origin) => cast_ray(target, origin, direction, limit),
            Self::Shape(shape, pose) => cast_shape(Placed::new(shape, pose), direction, limit, target),
        }
    }
}
