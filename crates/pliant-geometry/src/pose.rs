//! Rigid placements: [`Pose`] in the world, and [`Isometry`] between things that are near each other.

use std::ops::Mul;

use glam::{DVec3, Mat3, Quat, Vec3};

use crate::math;

/// How far a rotation's squared length may be from 1. It admits quaternions typed with three decimals.
const UNIT_TOLERANCE: f32 = 4e-3;

/// A rotation followed by a translation. The translation is `f64`, so a pose is as exact far away as at the origin.
///
/// `a * b` applies `b` first: a body's pose times a shape's pose in the body is the shape's pose in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// Where the local origin lies, in metres.
    pub translation: DVec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: Quat::IDENTITY };

    /// A pose from a translation in metres and a unit quaternion x, y, z, w.
    #[inline]
    pub fn new(translation: impl Into<[f64; 3]>, rotation: impl Into<[f32; 4]>) -> Self {
        Self { translation: DVec3::from(translation.into()), rotation: Quat::from_array(rotation.into()) }
    }

    /// A translation alone, in metres.
    pub fn from_translation(translation: impl Into<[f64; 3]>) -> Self {
        Self::new(translation, Quat::IDENTITY)
    }

    /// A rotation alone, as a unit quaternion x, y, z, w.
    pub fn from_rotation(rotation: impl Into<[f32; 4]>) -> Self {
        Self::new(DVec3::ZERO, rotation)
    }

    /// Whether every number is finite and the rotation has unit length, give or take rounding.
    pub fn is_rigid(&self) -> bool {
        self.translation.is_finite() && (math::dot(self.rotation, self.rotation) - 1.0).abs() <= UNIT_TOLERANCE
    }

    /// The same pose with its rotation at exactly unit length.
    pub fn normalized(&self) -> Self {
        Self::new(self.translation, math::normalize(self.rotation))
    }

    /// The pose that undoes this one.
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(-math::rotate_f64(rotation, self.translation), rotation)
    }

    /// The world position of a local point.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> DVec3 {
        self.place(point.as_dvec3())
    }

    /// The local position of a world point.
    #[inline]
    pub fn inverse_transform_point(&self, point: DVec3) -> Vec3 {
        math::rotate_f64(self.rotation.conjugate(), point - self.translation).as_vec3()
    }

    /// The world direction of a local one.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        math::rotate(self.rotation, vector)
    }

    /// The local direction of a world one.
    #[inline]
    pub fn inverse_transform_vector(&self, vector: Vec3) -> Vec3 {
        math::unrotate(self.rotation, vector)
    }

    /// The pose a share `t` of the way to `end`, at constant linear and angular speed.
    pub fn interpolate(&self, end: &Self, t: f32) -> Self {
        let translation = self.translation + (end.translation - self.translation) * f64::from(t);
        Self::new(translation, math::slerp(self.rotation, end.rotation, t))
    }

    /// This pose as seen from `frame`: the map from this pose's local space to `frame`'s.
    #[inline]
    pub fn relative_to(&self, frame: &Self) -> Isometry {
        let rotation = math::mul(frame.rotation.conjugate(), self.rotation);
        Isometry::new(frame.inverse_transform_point(self.translation), rotation)
    }

    /// The map from this pose's local space to offsets from `origin` along the world axes.
    #[inline]
    pub fn offset_from(&self, origin: DVec3) -> Isometry {
        Isometry::new((self.translation - origin).as_vec3(), self.rotation)
    }

    #[inline]
    fn place(&self, point: DVec3) -> DVec3 {
        self.translation + math::rotate_f64(self.rotation, point)
    }
}

impl Mul for Pose {
    type Output = Self;

    #[inline]
    fn mul(self, local: Self) -> Self {
        Self::new(self.place(local.translation), math::mul(self.rotation, local.rotation))
    }
}

/// A rigid map in `f32` with its rotation as a matrix: the cheap form of a [`Pose`] for moving many points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Isometry {
    /// The images of the x, y and z axes, as columns.
    pub rotation: Mat3,
    /// The image of the origin, in metres.
    pub translation: Vec3,
}

impl Isometry {
    /// The map that moves nothing.
    pub const IDENTITY: Self = Self { rotation: Mat3::IDENTITY, translation: Vec3::ZERO };

    /// A map from a translation in metres and a unit quaternion.
    #[inline]
    pub fn new(translation: Vec3, rotation: Quat) -> Self {
        Self { rotation: math::to_matrix(rotation), translation }
    }

    /// The map that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        Self { rotation: self.rotation.transpose(), translation: -self.inverse_transform_vector(self.translation) }
    }

    /// The image of a point.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.transform_vector(point) + self.translation
    }

    /// The point whose image is `point`.
    #[inline]
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.inverse_transform_vector(point - self.translation)
    }

    /// The image of a direction.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.rotation.x_axis * vector.x + self.rotation.y_axis * vector.y + self.rotation.z_axis * vector.z
    }

    /// The direction whose image is `vector`.
    #[inline]
    pub fn inverse_transform_vector(&self, vector: Vec3) -> Vec3 {
        let Mat3 { x_axis, y_axis, z_axis } = self.rotation;
        Vec3::new(x_axis.dot(vector), y_axis.dot(vector), z_axis.dot(vector))
    }
}
