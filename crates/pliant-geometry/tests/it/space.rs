//! Random points and rotations.

use pliant_geometry::glam::{Quat, Vec3};
use pliant_geometry::math;
use proptest::prelude::*;

pub fn point() -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(-1.0f32..1.0).prop_map(Vec3::from)
}

pub fn rotation() -> impl Strategy<Value = Quat> {
    point().prop_map(|v| math::from_scaled_axis(v * 3.0))
}
