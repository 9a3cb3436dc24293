//! Dense arithmetic on the tiles of a matrix whose diagonal is about one.

use pliant_simd::{Block, LANES};

/// By columns.
pub(super) type Tile = [[f64; LANES]; LANES];

pub(super) const ZERO: Tile = [[0.0; LANES]; LANES];

/// Entries below this become zero. The factor decays away from its diagonal, and must not reach the denormals.
const NEGLIGIBLE: f64 = 1e-14;

/// A pivot below this is an empty row or rounding, and is taken as one.
const LEAST_PIVOT: f64 = 1e-13;

/// `target -= a bᵀ`
#[inline(always)]
pub(super) fn subtract_product(target: &mut Tile, a: &Tile, b: &Tile) {
    for (j, column) in target.iter_mut().enumerate() {
        let mut sum = *column;
        for (a, b) in a.iter().zip(b) {
            for i in 0..LANES {
                sum[i] -= a[i] * b[j];
            }
        }
        *column = sum;
    }
}

/// `-a bᵀ`
#[inline(always)]
pub(super) fn negated_product(a: &Tile, b: &Tile) -> Tile {
    let mut product = ZERO;
    subtract_product(&mut product, a, b);
    product.as_flattened_mut().iter_mut().for_each(|entry| *entry = flushed(*entry));
    product
}

/// `L⁻¹`, where `L Lᵀ` is the symmetric matrix whose lower half is in `tile`.
#[inline(always)]
pub(super) fn inverse_root(tile: &Tile) -> Tile {
    let mut root = *tile;
    for j in 0..LANES {
        let pivot = if root[j][j] > LEAST_PIVOT { root[j][j] } else { 1.0 }.sqrt();
        let column = root[j].map(|entry| entry / pivot);
        root[j] = column;
        root[j][j] = pivot;
        for k in j + 1..LANES {
            (k..LANES).for_each(|i| root[k][i] -= column[i] * column[k]);
        }
    }
    let mut inverse = ZERO;
    for (j, column) in inverse.iter_mut().enumerate() {
        column[j] = 1.0;
        for k in j..LANES {
            column[k] = flushed(column[k] / root[k][k]);
            (k + 1..LANES).for_each(|i| column[i] -= root[k][i] * column[k]);
        }
    }
    inverse
}

pub(super) fn negated_transposed(tile: &Tile) -> Tile {
    std::array::from_fn(|j| std::array::from_fn(|i| -tile[i][j]))
}

pub(super) fn narrowed(tile: &Tile) -> [Block; LANES] {
    tile.map(|column| Block(column.map(|entry| entry as f32)))
}

#[inline(always)]
fn flushed(entry: f64) -> f64 {
    if entry.abs() < NEGLIGIBLE { 0.0 } else { entry }
}
