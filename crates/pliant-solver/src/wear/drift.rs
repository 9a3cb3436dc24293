//! The changes of velocity that spare particles a share of their wearer's acceleration.

use glam::{Mat3 as Matrix, Vec3 as Vector};
use pliant_geometry::math;
use pliant_simd::{Lanes, Mat3, Row, Rows, Simd, Vec3, kernel};

use crate::ParticlesMut;

/// A change of every free particle's velocity: `v += A v + B x + c`.
#[derive(Clone, Copy, Debug)]
pub struct Drift {
    by_velocity: Matrix,
    by_position: Matrix,
    constant: Vector,
}

fn cross_matrix(v: Vector) -> Matrix {
    Matrix::from_cols(v.cross(Vector::X), v.cross(Vector::Y), v.cross(Vector::Z))
}

impl Drift {
    /// Adds a velocity in m/s, and a spin about `pivot` in rad/s.
    pub fn kick(pivot: Vector, velocity: Vector, spin: Vector) -> Self {
        Self { by_velocity: Matrix::ZERO, by_position: cross_matrix(spin), constant: velocity - spin.cross(pivot) }
    }

    /// Cancels a `share` of the Coriolis and centrifugal forces for `h` seconds, in a frame that spins about a `pivot`
    /// which moves at `velocity`.
    ///
    /// The Coriolis part is an exact rotation. Taken to first order, it would feed energy in.
    pub fn turn(pivot: Vector, velocity: Vector, spin: Vector, share: f32, h: f32) -> Self {
        let by_velocity = math::to_matrix(math::from_scaled_axis(spin * (2.0 * share * h))) - Matrix::IDENTITY;
        let by_position = cross_matrix(spin) * cross_matrix(spin) * (-share * h);
        Self { by_velocity, by_position, constant: -(by_velocity * velocity + by_position * pivot) }
    }

    /// Changes the velocities.
    pub fn apply(&self, simd: Simd, particles: &mut ParticlesMut) {
        apply(simd, self, particles.positions, particles.velocities);
    }
}

kernel!(fn apply = apply_lanes(drift: &Drift, positions: &[Row], velocities: &mut [Row]));

#[inline(always)]
fn apply_lanes<L: Lanes>(drift: &Drift, positions: &[Row], velocities: &mut [Row]) {
    let by_velocity = Mat3::<L>::splat(drift.by_velocity.to_cols_array_2d());
    let by_position = Mat3::<L>::splat(drift.by_position.to_cols_array_2d());
    for (positions, velocities) in positions.as_chunks().0.iter().zip(velocities.as_chunks_mut().0) {
        for part in L::parts() {
            let ((position, inverse_mass), velocity) =
                (Rows::load(positions, part).columns(), Rows::load(velocities, part));
            let change = by_velocity * velocity.xyz() + by_position * position + Vec3::splat(drift.constant);
            (velocity + Rows::from_columns(change.keep(inverse_mass.gt(L::zero())), L::zero())).store(velocities, part);
        }
    }
}
