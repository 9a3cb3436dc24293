//! Keeps the solve from turning a cloth that hangs by a single pin.
//!
//! Links pull along where they will be, not where they are, which leaves a torque of the order of the substep. Two pins
//! bear it, but about one it would spin a folded cloth for ever. So the angular momentum that a solve has added about the
//! pin is taken out again, as the rigid turn `ω = I⁻¹ ΔL`.

use glam::{Mat3, Vec3};
use pliant_simd::{Block, Lanes, Row, Rows, Simd, kernel};

use crate::{ParticlesMut, ParticlesRef};

/// Each moment of inertia is raised by this share of their sum, so that a rope, which has none about itself, is left alone.
const LEAST_MOMENT: f32 = 1e-5;

/// Runs `solve`, and keeps the angular momentum about the particle `pin`.
pub(super) fn without_torque(
    simd: Simd,
    pin: u32,
    particles: &mut ParticlesMut,
    solve: impl FnOnce(&mut ParticlesMut),
) {
    let pivot = particles.positions[pin as usize];
    let (before, inertia) = measure(simd, pivot, particles.as_ref());
    solve(particles);
    let (after, _) = measure(simd, pivot, particles.as_ref());
    let trace = inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z;
    // Scaled, since the determinant of a light cloth's inertia is too small for `f32`.
    let spin = (inertia / trace + Mat3::IDENTITY * LEAST_MOMENT).inverse() * ((before - after) / trace);
    if spin.is_finite() {
        turn(simd, pivot, spin, particles.positions, particles.velocities);
    }
}

/// The angular momentum and the inertia.
fn measure(simd: Simd, pivot: Row, particles: ParticlesRef) -> (Vec3, Mat3) {
    let [lx, ly, lz, xx, yy, zz, xy, yz, zx] = sum_moments(simd, pivot, particles).map(|sum| sum.sum());
    (Vec3::new(lx, ly, lz), Mat3::from_cols_array(&[yy + zz, -xy, -zx, -xy, zz + xx, -yz, -zx, -yz, xx + yy]))
}

kernel!(fn sum_moments = sum_moments_lanes(pivot: Row, particles: ParticlesRef<'_>) -> [Block; 9]);

#[inline(always)]
fn sum_moments_lanes<L: Lanes>([x, y, z, _]: Row, particles: ParticlesRef) -> [Block; 9] {
    let mut blocks = [Block::ZERO; 9];
    for part in L::parts() {
        let mut sums = [L::zero(); 9];
        for (positions, velocities) in particles.positions.as_chunks().0.iter().zip(particles.velocities.as_chunks().0)
        {
            let (arm, inverse_mass) = (Rows::<L>::load(positions, part) - Rows::splat([x, y, z, 0.0])).columns();
            let lever = arm * (L::splat(1.0) / inverse_mass).keep(inverse_mass.gt(L::zero()));
            let spin = lever.cross(Rows::load(velocities, part).xyz());
            let (squares, products) = (
                [lever.x * arm.x, lever.y * arm.y, lever.z * arm.z],
                [lever.x * arm.y, lever.y * arm.z, lever.z * arm.x],
            );
            for axis in 0..3 {
                sums[axis] += [spin.x, spin.y, spin.z][axis];
                sums[3 + axis] += squares[axis];
                sums[6 + axis] += products[axis];
            }
        }
        for (sum, block) in sums.into_iter().zip(&mut blocks) {
            sum.store(block, part);
        }
    }
    blocks
}

kernel!(fn turn = turn_lanes(pivot: Row, spin: Vec3, positions: &[Row], velocities: &mut [Row]));

#[inline(always)]
fn turn_lanes<L: Lanes>([x, y, z, _]: Row, spin: Vec3, positions: &[Row], velocities: &mut [Row]) {
    let spin = pliant_simd::Vec3::<L>::splat(spin);
    for (positions, velocities) in positions.as_chunks().0.iter().zip(velocities.as_chunks_mut().0) {
        for part in L::parts() {
            let (arm, inverse_mass) = (Rows::<L>::load(positions, part) - Rows::splat([x, y, z, 0.0])).columns();
            let change = spin.cross(arm) * L::splat(1.0).keep(inverse_mass.gt(L::zero()));
            (Rows::load(velocities, part) + Rows::from_columns(change, L::zero())).store(velocities, part);
        }
    }
}
