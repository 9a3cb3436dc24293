//! The kernels over tetrahedra.

use pliant_simd::{Block, Indices, Lanes, Mat3, Part, Row, Rows, kernel};

use super::law::Stress;
use super::mesh::Batch;
use crate::elastic::scatter::{Corners, edge};

/// The least share of its volume that an element counts as having when its true stress is read, which keeps that finite.
const LEAST_VOLUME: f32 = 1e-3;

kernel!(pub(super) fn corner_forces = corner_forces_lanes(
    batches: &[Batch],
    vertices: &[[Indices; 4]],
    points: &[Row],
    stress: Stress,
    corners: &mut [Corners<4>],
));

#[inline(always)]
fn corner_forces_lanes<L: Lanes>(
    batches: &[Batch],
    vertices: &[[Indices; 4]],
    points: &[Row],
    stress: Stress,
    corners: &mut [Corners<4>],
) {
    for ((batch, vertices), corners) in batches.iter().zip(vertices).zip(corners) {
        for part in L::parts() {
            let f = deformation(batch, vertices, points, part);
            let (weighted, stiffening) = stress.at(f, -L::load(&batch.volume, part));
            let forces = weighted * Mat3::load(&batch.inverse_rest, part).transpose();
            corners.store(&[forces.x, forces.y, forces.z], part);
            stiffening.store(&mut corners.stiffening, part);
        }
    }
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
