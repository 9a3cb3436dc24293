//! The affine map of one bone.

use std::ops::Mul;

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::{Isometry, math};

/// An affine map, which takes `point` to `linear * point + translation`.
///
/// It converts from a `Mat4`, and from the sixteen numbers of one, column after column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointMatrix {
    /// Rotation, scale and shear.
    pub linear: Mat3,
    /// In metres.
    pub translation: Vec3,
}

impl JointMatrix {
    /// The map that moves nothing.
    pub const IDENTITY: Self = Self { linear: Mat3::IDENTITY, translation: Vec3::ZERO };

    /// Where it takes a point.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.linear * point + self.translation
    }

    /// The map that takes every point a share `t` of the way to where `end` takes it. It is exact at both ends.
    #[inline]
    pub fn lerp(&self, end: &Self, t: f32) -> Self {
        if t == 1.0 {
            return *end;
        }
        Self {
            linear: self.linear + (end.linear - self.linear) * t,
            translation: self.translation + (end.translation - self.translation) * t,
        }
    }

    /// Its rotation, without scale or shear. The y axis keeps its direction.
    pub fn rotation(&self) -> Quat {
        let y = self.linear.y_axis.normalize_or(Vec3::Y);
        let z = self.linear.x_axis.cross(y).try_normalize().unwrap_or_else(|| math::tangents(y).0);
        math::normalize(Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)))
    }

    /// Whether every number is finite.
    pub fn is_finite(&self) -> bool {
        self.linear.is_finite() && self.translation.is_finite()
    }
}

impl Mul for JointMatrix {
    type Output = Self;

    /// The map that applies `first`, then this one.
    #[inline]
    fn mul(self, first: Self) -> Self {
        Self { linear: self.linear * first.linear, translation: self.transform_point(first.translation) }
    }
}

impl From<[f32; 16]> for JointMatrix {
    fn from(numbers: [f32; 16]) -> Self {
        let [x, y, z, translation] = [0, 4, 8, 12].map(|first| Vec3::from_slice(&numbers[first..]));
        Self { linear: Mat3::from_cols(x, y, z), translation }
    }
}

impl From<Mat4> for JointMatrix {
    fn from(matrix: Mat4) -> Self {
        matrix.to_cols_array().into()
    }
}

impl From<Isometry> for JointMatrix {
    #[inline]
    fn from(map: Isometry) -> Self {
        Self { linear: map.rotation, translation: map.translation }
    }
}
