//! Checks of the numbers that users pass. Each gives the value back, or an error that names it.

use glam::{DVec3, Vec3};

use crate::error::Result;
use crate::{Error, Pose};

/// The farthest that anything may be put from the origin, in metres. `f64` still resolves a tenth of a micrometre there.
pub(crate) const MAX_POSITION: f64 = 1e9;
/// The greatest speed, in m/s or rad/s, and the greatest acceleration, in m/s². Squares of it times a mass fit in `f32`.
pub(crate) const MAX_SPEED: f32 = 1e6;
/// The greatest factor on gravity.
const MAX_GRAVITY_SCALE: f32 = 1e3;
/// The greatest Young's modulus, in Pa: ten times diamond's.
const MAX_MODULUS: f32 = 1e13;

/// `value`, if it is `valid`. `expected` completes "must be".
pub(crate) fn that(name: &'static str, value: f32, valid: bool, expected: &'static str) -> Result<f32> {
    if valid { Ok(value) } else { Err(Error::InvalidValue { name, value, expected }) }
}

pub(crate) fn finite(name: &'static str, value: f32) -> Result<f32> {
    that(name, value, value.is_finite(), "finite")
}

pub(crate) fn positive(name: &'static str, value: f32) -> Result<f32> {
    that(name, value, value.is_finite() && value > 0.0, "a finite number above 0")
}

pub(crate) fn not_negative(name: &'static str, value: f32) -> Result<f32> {
    that(name, value, value.is_finite() && value >= 0.0, "a finite number, 0 or more")
}

/// A finite number whose magnitude is at most `limit`.
pub(crate) fn within(name: &'static str, value: impl Into<f64>, limit: impl Into<f64>) -> Result<()> {
    let (value, limit) = (value.into(), limit.into());
    that(name, value as f32, value.is_finite(), "finite")?;
    if value.abs() <= limit { Ok(()) } else { Err(Error::OverLimit { name, value, limit }) }
}

pub(crate) fn gravity_scale(scale: f32) -> Result<f32> {
    within("gravity scale", scale, MAX_GRAVITY_SCALE).map(|()| scale)
}

pub(crate) fn youngs_modulus(modulus: f32) -> Result<f32> {
    within("Young's modulus", positive("Young's modulus", modulus)?, MAX_MODULUS).map(|()| modulus)
}

pub(crate) fn poisson_ratio(ratio: f32) -> Result<f32> {
    that("Poisson ratio", ratio, (0.0..0.5).contains(&ratio), "at least 0 and below 0.5")
}

pub(crate) fn elastic_damping(seconds: f32) -> Result<f32> {
    that("elastic damping", seconds, (0.0..=1.0).contains(&seconds), "from 0 to 1 second")
}

pub(crate) fn vector(name: &'static str, vector: impl Into<[f32; 3]>) -> Result<Vec3> {
    let [x, y, z] = vector.into().map(|component| finite(name, component));
    Ok(Vec3::new(x?, y?, z?))
}

/// The unit vector along one of any length but 0.
pub(crate) fn direction(name: &'static str, along: impl Into<[f32; 3]>) -> Result<Vec3> {
    let unit = vector(name, along)?.as_dvec3().try_normalize().map(|unit| unit.as_vec3());
    unit.ok_or(Error::InvalidValue { name, value: 0.0, expected: "a vector of some length" })
}

/// A velocity, an angular velocity or an acceleration.
pub(crate) fn speed(name: &'static str, vector: impl Into<[f32; 3]>) -> Result<Vec3> {
    let vector = vector.into();
    vector.iter().try_for_each(|&component| within(name, component, MAX_SPEED))?;
    Ok(vector.into())
}

pub(crate) fn position(name: &'static str, point: impl Into<[f64; 3]>) -> Result<DVec3> {
    let point = point.into();
    point.iter().try_for_each(|&component| within(name, component, MAX_POSITION))?;
    Ok(point.into())
}

/// The pose with its rotation at exactly unit length.
pub(crate) fn pose(pose: Pose) -> Result<Pose> {
    position("position", pose.translation)?;
    if pose.is_rigid() { Ok(pose.normalized()) } else { Err(Error::InvalidRotation(pose.rotation.to_array())) }
}
