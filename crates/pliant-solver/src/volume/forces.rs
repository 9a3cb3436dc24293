//! The kernels over tetrahedra.

use pliant_simd::{Block, Indices, Lanes, Mat3, Part, Row, Rows, Simd, kernel};

use super::law::{Law, Stress};
use super::mesh::Batch;
use crate::elastic::polar::Polar;
use crate::elastic::scatter::{Corners, edge};

/// The least share of its volume that an element counts as having when its true stress is read, which keeps that finite.
const LEAST_VOLUME: f32 = 1e-3;

/// Batches that go through each stage of a corotational stress together.
const ABREAST: usize = 4;

/// Fills in `corners` for as many of the batches.
pub(super) fn corner_forces(
    simd: Simd,
    batches: &[Batch],
    vertices: &[[Indices; 4]],
    points: &[Row],
    stress: Stress,
    corners: &mut [Corners<4>],
) {
    let kernel = match stress.law {
        Law::Corotational => corotational,
        Law::NeoHookean => neo_hookean,
    };
    kernel(simd, &batches[..corners.len()], vertices, points, stress, corners);
}

kernel!(fn corotational = corotational_lanes(
    batches: &[Batch],
    vertices: &[[Indices; 4]],
    points: &[Row],
    stress: Stress,
    corners: &mut [Corners<4>],
));

#[inline(always)]
fn corotational_lanes<L: Lanes>(
    batches: &[Batch],
    vertices: &[[Indices; 4]],
    points: &[Row],
    stress: Stress,
    corners: &mut [Corners<4>],
) {
    let mut polars = [Polar::new(Mat3::<L>::splat([[0.0; 3]; 3])); ABREAST];
    for ((batches, vertices), corners) in
        batches.chunks(ABREAST).zip(vertices.chunks(ABREAST)).zip(corners.chunks_mut(ABREAST))
    {
        for part in L::parts() {
            for ((batch, vertices), polar) in batches.iter().zip(vertices).zip(&mut polars) {
                *polar = Polar::new(deformation(batch, vertices, points, part));
            }
            for polar in &mut polars {
                polar.solve();
            }
            for ((batch, polar), corners) in batches.iter().zip(&polars).zip(&mut *corners) {
                share_out(stress.corotational(polar, -L::load(&batch.volume, part)), batch, corners, part);
            }
        }
    }
}

kernel!(fn neo_hookean = neo_hookean_lanes(
    batches: &[Batch],
    vertices: &[[Indices; 4]],
    points: &[Row],
    stress: Stress,
    corners: &mut [Corners<4>],
));

#[inline(always)]
fn neo_hookean_lanes<L: Lanes>(
    batches: &[Batch],
    vertices: &[[Indices; 4]],
    points: &[Row],
    stress: Stress,
    corners: &mut [Corners<4>],
) {
    for ((batch, vertices), corners) in batches.iter().zip(vertices).zip(corners) {
        for part in L::parts() {
            let f = deformation::<L>(batch, vertices, points, part);
            share_out(stress.neo_hookean(f, -L::load(&batch.volume, part)), batch, corners, part);
        }
    }
}

/// Stores the corner forces of the stress `-V P`, and the stiffening.
#[inline(always)]
fn share_out<L: Lanes>((weighted, stiffening): (Mat3<L>, L), batch: &Batch, corners: &mut Corners<4>, part: Part<L>) {
    let forces = weighted * Mat3::load(&batch.inverse_rest, part).transpose();
    corners.store(&[forces.x, forces.y, forces.z], part);
    stiffening.store(&mut corners.stiffening, part);
}

kernel!(pub(super) fn true_stress = true_stress_lanes(
    batch: &Batch,
    vertices: &[Indices; 4],
    points: &[Row],
    stress: Stress,
) -> [Block; 6]);

/// `P Fᵀ / J`, as xx, yy, zz, xy, yz, zx.
#[inline(always)]
fn true_stress_lanes<L: Lanes>(batch: &Batch, vertices: &[Indices; 4], points: &[Row], stress: Stress) -> [Block; 6] {
    let mut blocks = [Block::ZERO; 6];
    for part in L::parts() {
        let f = deformation(batch, vertices, points, part);
        let volume = f.determinant().abs().max(L::splat(LEAST_VOLUME));
        let Mat3 { x, y, z } = stress.at(f, L::splat(1.0) / volume).0 * f.transpose();
        for (entry, block) in [x.x, y.y, z.z, x.y, y.z, z.x].into_iter().zip(&mut blocks) {
            entry.store(block, part);
        }
    }
    blocks
}

#[inline(always)]
fn deformation<L: Lanes>(batch: &Batch, [a, b, c, d]: &[Indices; 4], points: &[Row], part: Part<L>) -> Mat3<L> {
    let first = Rows::gather(points, a, part);
    let edges = Mat3::new(edge(points, first, b, part), edge(points, first, c, part), edge(points, first, d, part));
    edges * Mat3::load(&batch.inverse_rest, part)
}
