//! The rotation nearest to a matrix, with no decomposition and no memory of the last one.
//!
//! `X ← (√3 / 2) (X / |X| + cof X / |cof X|)`
//!
//! This is Newton's iteration for the polar factor in Frobenius scaling (Higham 1986), with the cofactors in place of
//! the inverse. Each step changes only the singular values, and keeps the sum of any two positive when the least carries
//! the determinant's sign. So a flat or inverted matrix also ends at a rotation: the one that turns its thinnest axis
//! back out.

use pliant_simd::{Lanes, Mask, Mat3};

/// A step is the last if the singular values' variance was under half of this. It leaves an error of about 1e-6.
const TOLERANCE: f32 = 4e-6;

/// Strains of 5% take two steps and a flat matrix five. Only a near mirror image, which has no best rotation, takes all.
const MOST_STEPS: usize = 12;

/// A matrix whose second singular value is under about this share of its first is a line, with no rotation of its own.
const THINNEST: f32 = 1e-5;

/// What a line or a point gets added to choose one: a rotation that shares no symmetry with any grid.
const NUDGE: [[f32; 3]; 3] = [[0.36, -0.8, 0.48], [0.48, 0.6, 0.64], [-0.8, 0.0, 0.6]];

/// The nearest rotation to `matrix`, whose entries should be of order one.
#[inline(always)]
pub(crate) fn nearest_rotation<L: Lanes>(matrix: Mat3<L>) -> Mat3<L> {
    let (mut rotation, mut done) = step(matrix);
    for _ in 1..MOST_STEPS {
        if done.all() {
            break;
        }
        let (next, last) = step(rotation);
        rotation = if done.any() { select(done, rotation, next) } else { next };
        done = done | last;
    }
    rotation
}

#[inline(always)]
fn step<L: Lanes>(mut x: Mat3<L>) -> (Mat3<L>, L::Mask) {
    let mut cofactors = x.cofactors();
    let (mut size, mut cofactor_size) = (inner(x, x), inner(cofactors, cofactors));
    let least = (size + THINNEST) * THINNEST;
    let degenerate = cofactor_size.lt(least * least);
    if degenerate.any() {
        x = select(degenerate, x + Mat3::splat(NUDGE) * (size.sqrt() * 1e-2 + 1e-3), x);
        cofactors = x.cofactors();
        (size, cofactor_size) = (inner(x, x), inner(cofactors, cofactors));
    }
    let (a, b) = ((L::splat(0.75) / size).sqrt(), (L::splat(0.75) / cofactor_size).sqrt());
    let roundness = a * b * x.x.dot(cofactors.x);
    (x * a + cofactors * b, roundness.gt(L::splat(0.25 * (1.0 - TOLERANCE))))
}

/// The sum of the products of matching entries.
#[inline(always)]
pub(crate) fn inner<L: Lanes>(a: Mat3<L>, b: Mat3<L>) -> L {
    a.x.dot(b.x) + a.y.dot(b.y) + a.z.dot(b.z)
}

#[inline(always)]
pub(crate) fn select<L: Lanes>(mask: L::Mask, yes: Mat3<L>, no: Mat3<L>) -> Mat3<L> {
    use pliant_simd::Vec3;
    Mat3::new(Vec3::select(mask, yes.x, no.x), Vec3::select(mask, yes.y, no.y), Vec3::select(mask, yes.z, no.z))
}
