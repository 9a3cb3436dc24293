//! Arithmetic on one vector per particle. The fourth number of a row is carried along and means nothing.

use glam::Vec3;
use pliant_simd::{Block, LANES, Row};

#[inline(always)]
pub(crate) fn xyz([x, y, z, _]: Row) -> Vec3 {
    Vec3::new(x, y, z)
}

#[inline(always)]
pub(super) fn row(vector: Vec3) -> Row {
    [vector.x, vector.y, vector.z, 0.0]
}

/// One number per particle, out of blocks.
pub(super) fn flat(blocks: &[Block]) -> &[f32] {
    bytemuck::cast_slice(blocks)
}

/// `sum = a + factor b`
pub(super) fn combine(sum: &mut [Row], a: &[Row], factor: f32, b: &[Row]) {
    for ((sum, a), b) in sum.as_flattened_mut().iter_mut().zip(a.as_flattened()).zip(b.as_flattened()) {
        *sum = a + factor * b;
    }
}

/// `sum += factor b`
pub(super) fn add(sum: &mut [Row], factor: f32, b: &[Row]) {
    for (sum, b) in sum.as_flattened_mut().iter_mut().zip(b.as_flattened()) {
        *sum += factor * b;
    }
}

/// The dot product of two padded fields, one of which has zeros in its fourth places.
pub(super) fn dot(a: &[Row], b: &[Row]) -> f32 {
    let mut sums = Block::ZERO;
    for (a, b) in a.as_flattened().as_chunks::<LANES>().0.iter().zip(b.as_flattened().as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.sum()
}

/// The greatest magnitude of any coordinate.
pub(super) fn greatest(field: &[Row]) -> f32 {
    let larger = |a: f32, b: f32| if b.abs() > a { b.abs() } else { a };
    let [x, y, z, _] = field.iter().fold([0.0; 4], |most: Row, row| std::array::from_fn(|k| larger(most[k], row[k])));
    larger(larger(x, y), z)
}
