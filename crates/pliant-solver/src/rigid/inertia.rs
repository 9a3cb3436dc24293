//! Inertia in its principal frame, and the tumbling that unequal moments cause.
//!
//! With angular momentum L and moments I₁ ≤ I₂ ≤ I₃, the energy of a free body splits as
//!
//! ```text
//! E = |L|² / 2I₂  +  L₁² (1/I₁ - 1/I₂) / 2  +  L₃² (1/I₃ - 1/I₂) / 2
//! ```
//!
//! and each term alone turns the body steadily about one axis. Taking those turns in sequence keeps L exactly, keeps
//! the energy from drifting, and is exact for a rod or a disc (McLachlan, "Explicit Lie-Poisson integration and the
//! Euler equations", 1993).

use glam::{BVec3, DMat3, DVec3, Mat3, Quat, Vec3};
use pliant_geometry::{MassProperties, math};

/// Moments closer than this share of the greatest count as equal, which spares balls and cubes the tumbling.
const EQUAL_MOMENTS: f32 = 1e-5;
/// The least moment as a share of the greatest. Below it, `f32` inverse inertia is all rounding.
const LEAST_MOMENT: f32 = 1e-6;
/// The squared angle, in rad², up to which a short series stands in for trigonometry.
const SERIES_ANGLE_SQUARED: f32 = 0.04;

/// The inertia of a body about its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inertia {
    /// Rising, in kg·m².
    moments: Vec3,
    /// Turns the principal frame into the one that the inertia is given in.
    axes: Quat,
}

impl Inertia {
    /// The inertia of a body with some mass, in the frame that `mass` is given in.
    pub fn new(mass: &MassProperties) -> Self {
        let (moments, axes) = mass.principal();
        let mut principal = [0, 1, 2].map(|axis| (moments[axis], math::rotate(axes, Vec3::AXES[axis])));
        principal.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(least, x), (middle, y), (greatest, _)] = principal;
        Self {
            moments: Vec3::new(least, middle, greatest).map(|moment| math::max(moment, greatest * LEAST_MOMENT)),
            axes: math::normalize(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))),
        }
    }

    /// The principal moments in rising order, in kg·m².
    pub fn moments(&self) -> Vec3 {
        self.moments
    }

    /// The same inertia after the body has turned by `rotation`.
    #[inline]
    pub fn rotated(&self, rotation: Quat) -> Self {
        Self { moments: self.moments, axes: math::mul(rotation, self.axes) }
    }

    /// The tensor, in kg·m².
    pub fn tensor(&self) -> Mat3 {
        self.with_diagonal(self.moments)
    }

    /// The inverse tensor of a body that cannot turn about the `locked` axes, in 1/(kg·m²).
    #[inline]
    pub fn inverse(&self, locked: BVec3) -> Mat3 {
        if !locked.any() {
            return self.with_diagonal(self.moments.recip());
        }
        // A lock supplies whatever torque it takes, so only the free block of the tensor is inverted.
        let free = DMat3::from_diagonal(DVec3::select(locked, DVec3::ZERO, DVec3::ONE));
        let block = free * self.tensor().as_dmat3() * free + (DMat3::IDENTITY - free);
        (free * block.inverse() * free).as_mat3()
    }

    /// Whether the body resists turning equally about every axis.
    #[inline]
    pub fn is_round(&self) -> bool {
        self.moments.z - self.moments.x <= EQUAL_MOMENTS * self.moments.z
    }

    /// How a free body turns in `h` seconds, and the angular velocity that it then has.
    pub(super) fn tumble(&self, angular_velocity: Vec3, h: f32) -> (Quat, Vec3) {
        let ratios = self.moments / self.moments.y;
        let mut momentum = math::unrotate(self.axes, angular_velocity) * ratios;
        let mut turn = small_rotation(momentum * h);
        for (axis, time) in [(Vec3::X, 0.5 * h), (Vec3::Z, h), (Vec3::X, 0.5 * h)] {
            let part = small_rotation(axis * (momentum.dot(axis) * (1.0 / ratios.dot(axis) - 1.0) * time));
            momentum = math::unrotate(part, momentum);
            turn = math::mul(turn, part);
        }
        let [x, y, z] = math::rotate(self.axes, turn.xyz()).to_array();
        (Quat::from_xyzw(x, y, z, turn.w), math::rotate(self.axes, math::rotate(turn, momentum / ratios)))
    }

    #[inline]
    fn with_diagonal(&self, diagonal: Vec3) -> Mat3 {
        if self.is_round() {
            return Mat3::from_diagonal(Vec3::splat(diagonal.y));
        }
        let axes = math::to_matrix(self.axes);
        Mat3::from_cols(axes.x_axis * diagonal.x, axes.y_axis * diagonal.y, axes.z_axis * diagonal.z) * axes.transpose()
    }
}

/// The rotation about `turn` by its length; quick for the angles of a substep.
#[inline]
pub(super) fn small_rotation(turn: Vec3) -> Quat {
    let squared = turn.length_squared();
    if squared > SERIES_ANGLE_SQUARED {
        return math::from_scaled_axis(turn);
    }
    let [x, y, z] = (turn * (0.5 - squared * (1.0 / 48.0 - squared * (1.0 / 3840.0)))).to_array();
    Quat::from_xyzw(x, y, z, 1.0 - squared * (1.0 / 8.0 - squared * (1.0 / 384.0)))
}
