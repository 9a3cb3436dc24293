//! Rotation maths that gives the same bits on every machine.
//!
//! glam's [`Quat`] is backed by SIMD registers whose products fuse or reorder on some targets, and the standard
//! library's trigonometry differs between platforms. Whatever affects a simulation goes through these functions
//! instead. Angles are in radians, and rotations are unit quaternions unless a function says otherwise.

use glam::{DVec3, Mat3, Quat, Vec3};

/// Sine of the half angle below which an arc and its chord agree to `f32` precision.
const SMALL_HALF_ANGLE: f32 = 1e-4;

/// The smaller of two numbers by compare and select, so `b` if they are equal or unordered.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger of two numbers by compare and select, so `b` if they are equal or unordered.
#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `x` limited to `low..=high`. It never panics, and NaN gives `low`.
#[inline]
pub fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

/// The rotation that applies `b`, then `a`.
#[inline]
pub fn mul(a: Quat, b: Quat) -> Quat {
    let (u, v) = (a.xyz(), b.xyz());
    from_parts(v * a.w + u * b.w + u.cross(v), a.w * b.w - u.dot(v))
}

/// The four-dimensional dot product: the cosine of half the angle between two rotations.
#[inline]
pub fn dot(a: Quat, b: Quat) -> f32 {
    a.xyz().dot(b.xyz()) + a.w * b.w
}

/// `q` at unit length, or the identity if it has no direction.
#[inline]
pub fn normalize(q: Quat) -> Quat {
    let length = dot(q, q).sqrt();
    if length > 0.0 && length.is_finite() { from_parts(q.xyz() / length, q.w / length) } else { Quat::IDENTITY }
}

/// `v` turned by `q`.
#[inline]
pub fn rotate(q: Quat, v: Vec3) -> Vec3 {
    let twice = q.xyz().cross(v) * 2.0;
    v + twice * q.w + q.xyz().cross(twice)
}

/// `v` turned by the inverse of `q`.
#[inline]
pub fn unrotate(q: Quat, v: Vec3) -> Vec3 {
    rotate(q.conjugate(), v)
}

/// `v` turned by `q` in double precision, for arms too long for `f32`. Rounding in `q`'s length is divided out.
#[inline]
pub fn rotate_f64(q: Quat, v: DVec3) -> DVec3 {
    let (u, w) = (q.xyz().as_dvec3(), f64::from(q.w));
    let twice = u.cross(v) * (2.0 / (u.dot(u) + w * w));
    v + twice * w + u.cross(twice)
}

/// The matrix whose columns are the rotated x, y and z axes.
#[inline]
pub fn to_matrix(q: Quat) -> Mat3 {
    let [x, y, z, w] = q.to_array();
    let (x2, y2, z2) = (x + x, y + y, z + z);
    Mat3::from_cols(
        Vec3::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
        Vec3::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
        Vec3::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
    )
}

/// The rotation by `angle` about a unit `axis`.
pub fn from_axis_angle(axis: Vec3, angle: f32) -> Quat {
    let (sin, cos) = libm::sincosf(0.5 * angle);
    from_parts(axis * sin, cos)
}

/// The rotation about the fixed x, then y, then z axis by the three `angles`.
pub fn from_angles(angles: impl Into<[f32; 3]>) -> Quat {
    let [x, y, z] = angles.into();
    normalize(mul(from_axis_angle(Vec3::Z, z), mul(from_axis_angle(Vec3::Y, y), from_axis_angle(Vec3::X, x))))
}

/// The rotation about `v` by its length.
pub fn from_scaled_axis(v: Vec3) -> Quat {
    let angle = v.length();
    if 0.5 * angle < SMALL_HALF_ANGLE { from_parts(v * 0.5, 1.0) } else { from_axis_angle(v / angle, angle) }
}

/// The axis of `q` times its angle, the short way round.
pub fn to_scaled_axis(q: Quat) -> Vec3 {
    let (axis, cos) = if q.w < 0.0 { (-q.xyz(), -q.w) } else { (q.xyz(), q.w) };
    let sin = axis.length();
    if sin < SMALL_HALF_ANGLE { axis * 2.0 } else { axis * (2.0 * libm::atan2f(sin, cos) / sin) }
}

/// `q` after a small world-space `turn` (angular velocity times time), to first order and renormalised.
#[inline]
pub fn integrate(q: Quat, turn: Vec3) -> Quat {
    normalize(mul(from_parts(turn * 0.5, 1.0), q))
}

/// The rotation a share `t` of the way from `a` to `b`, at constant angular speed, the short way round.
pub fn slerp(a: Quat, b: Quat, t: f32) -> Quat {
    normalize(mul(from_scaled_axis(to_scaled_axis(mul(b, a.conjugate())) * t), a))
}

/// Like [`slerp`] along the same arc but without trigonometry, so its speed is even only over small angles.
#[inline]
pub fn nlerp(a: Quat, b: Quat, t: f32) -> Quat {
    let (s, t) = (1.0 - t, if dot(a, b) < 0.0 { -t } else { t });
    normalize(from_parts(a.xyz() * s + b.xyz() * t, a.w * s + b.w * t))
}

/// Two unit vectors that make a right-handed frame `(first, second, normal)` with a unit `normal`.
///
/// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
#[inline]
pub fn tangents(normal: Vec3) -> (Vec3, Vec3) {
    let Vec3 { x, y, z } = normal;
    let sign = if z < 0.0 { -1.0 } else { 1.0 };
    let a = -1.0 / (sign + z);
    let b = x * y * a;
    (Vec3::new(1.0 + sign * x * x * a, sign * b, -sign * x), Vec3::new(b, sign + y * y * a, -y))
}

#[inline]
fn from_parts(vector: Vec3, w: f32) -> Quat {
    Quat::from_xyzw(vector.x, vector.y, vector.z, w)
}
