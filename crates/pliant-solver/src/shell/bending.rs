//! The kernels over hinges: first every angle, then the forces `-moment ∇θ`.
//!
//! A tip's gradient is its triangle's normal over its height. The ends of the edge take the opposite, shared by the
//! lever rule (Bridson, Marino and Fedkiw 2003).

use pliant_simd::{Block, Indices, Lanes, Part, Row, Rows, Vec3, kernel};

use super::hinges::{Couplings, Hinges};
use crate::elastic::scatter::{Corners, edge};

/// Batches of angles in one task: about ten microseconds of work.
pub(super) const BATCHES_PER_TASK: usize = 256;

/// A hinge fades once a triangle is crushed below this share of its height, where its forces would grow without bound.
const FULL_HEIGHT: f32 = 0.7;

/// Keeps divisors above zero. It is far below the fourth power of any length in use, in metres.
const TINY: f32 = 1e-30;

/// One part of a batch of hinges where they are now.
#[derive(Clone, Copy)]
struct Wings<L> {
    edge: Vec3<L>,
    tips: [Vec3<L>; 2],
    /// Each triangle's normal times twice its area.
    across: [Vec3<L>; 2],
}

impl<L: Lanes> Wings<L> {
    #[inline(always)]
    fn gather(points: &[Row], [a, b, c, d]: &[Indices; 4], part: Part<L>) -> Self {
        let start = Rows::gather(points, a, part);
        let (tips, edge) = ([edge(points, start, c, part), edge(points, start, d, part)], edge(points, start, b, part));
        Self { edge, tips, across: [edge.cross(tips[0]), tips[1].cross(edge)] }
    }
}

kernel!(pub(super) fn angles = angles_lanes(hinges: &Hinges, first: usize, points: &[Row], angles: &mut [Block]));

#[inline(always)]
fn angles_lanes<L: Lanes>(hinges: &Hinges, first: usize, points: &[Row], angles: &mut [Block]) {
    for ((batch, vertices), angles) in hinges.batches[first..].iter().zip(&hinges.vertices[first..]).zip(angles) {
        for part in L::parts() {
            let Wings { edge, tips, across } = Wings::<L>::gather(points, vertices, part);
            // Both are scaled to about one, so that their squares stay in range on the finest mesh.
            let scale = L::load(&batch.inverse_heights[0], part) * L::load(&batch.inverse_heights[1], part);
            let (cosine, sine) = (across[0].dot(across[1]) * scale, -across[0].dot(tips[1]) * edge.length() * scale);
            let (rest_cosine, rest_sine) = (L::load(&batch.cosine, part), L::load(&batch.sine, part));
            angle_of(cosine * rest_cosine + sine * rest_sine, sine * rest_cosine - cosine * rest_sine)
                .store(angles, part);
        }
    }
}

/// The angle of the point `(x, y)`, to 1e-5. It is halved three times, and then the arctangent's series is short.
#[inline(always)]
fn angle_of<L: Lanes>(mut x: L, y: L) -> L {
    for _ in 0..3 {
        x += (x * x + y * y).sqrt();
    }
    let tangent = y / (x + TINY);
    let square = tangent * tangent;
    let mut series = L::splat(-1.0 / 11.0);
    for coefficient in [1.0 / 9.0, -1.0 / 7.0, 1.0 / 5.0, -1.0 / 3.0, 1.0] {
        series = series * square + coefficient;
    }
    series * tangent * 8.0
}

/// Hinges with their angles from rest.
#[derive(Clone, Copy)]
pub(super) struct Bent<'a> {
    pub hinges: &'a Hinges,
    pub couplings: &'a Couplings,
    pub angles: &'a [f32],
    pub modulus: f32,
}

kernel!(pub(super) fn corner_forces = corner_forces_lanes(bent: Bent<'_>, first: usize, points: &[Row], corners: &mut [Corners<4>]));

#[inline(always)]
fn corner_forces_lanes<L: Lanes>(bent: Bent, first: usize, points: &[Row], corners: &mut [Corners<4>]) {
    for (index, corners) in (first..).zip(corners) {
        let (batch, coupling) = (&bent.hinges.batches[index], &bent.couplings[index]);
        let mut others = [Block::ZERO; 4];
        for (angles, slots) in others.iter_mut().zip(&coupling.others) {
            for (angle, &slot) in angles.iter_mut().zip(slots) {
                *angle = bent.angles[slot as usize];
            }
        }
        for part in L::parts() {
            let mut moment = L::load(&coupling.own, part) * L::load(&bent.angles.as_chunks().0[index], part);
            for (weights, angles) in coupling.weights.iter().zip(&others) {
                moment += L::load(weights, part) * L::load(angles, part);
            }

            let Wings { edge, tips, across } = Wings::<L>::gather(points, &bent.hinges.vertices[index], part);
            let length_squared = edge.length_squared();
            let inverse_length_squared = L::splat(1.0) / (length_squared + TINY);
            let areas = [across[0].length_squared(), across[1].length_squared()];
            let lower = (areas[0] * L::load(&batch.inverse_heights[0], part))
                .min(areas[1] * L::load(&batch.inverse_heights[1], part));
            let fade = (lower * inverse_length_squared * (1.0 / (FULL_HEIGHT * FULL_HEIGHT))).min(L::splat(1.0));

            let torque = moment * bent.modulus * fade * length_squared.sqrt();
            let (c, d) = (across[0] * (torque / (areas[0] + TINY)), across[1] * (torque / (areas[1] + TINY)));
            let b = -(c * tips[0].dot(edge) + d * tips[1].dot(edge)) * inverse_length_squared;
            corners.store(&[b, c, d], part);
        }
    }
}
