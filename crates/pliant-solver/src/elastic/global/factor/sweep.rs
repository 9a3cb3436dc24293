//! Solves `L Lᵀ x = b` with one run down the band and one back up.
//!
//! With the diagonal tiles' inverses folded in, both runs are plain products of a column of tiles `T` and a vector:
//! going down, `b_p += T_p b_q` for each tile, and going up, `x_q = Σ T_pᵀ x_p`.

use std::ops::Range;

use pliant_simd::{Block, LANES, Lanes, Row, Rows, kernel};

/// Unknowns below this become zero, so that the far tail of a local push never reaches the denormals.
const NEGLIGIBLE: f32 = 1e-22;

type Tile = [Block; LANES];

kernel!(pub(super) fn solve = solve_lanes(columns: &[Range<usize>], tiles: &[Tile], unknowns: &mut [Block]));

#[inline(always)]
fn solve_lanes<L: Lanes>(columns: &[Range<usize>], tiles: &[Tile], unknowns: &mut [Block]) {
    for (first, column) in columns.iter().enumerate() {
        down::<L>(&tiles[column.clone()], &mut unknowns[first..]);
    }
    for (first, column) in columns.iter().enumerate().rev() {
        up::<L>(&tiles[column.clone()], &mut unknowns[first..]);
    }
}

#[inline(always)]
fn down<L: Lanes>(tiles: &[Tile], unknowns: &mut [Block]) {
    let known = std::mem::take(&mut unknowns[0]);
    for (tile, unknown) in tiles.iter().zip(unknowns) {
        for part in L::parts() {
            // Four sums, so that no addition waits for the last.
            let mut sums = [L::load(unknown, part), L::zero(), L::zero(), L::zero()];
            for (column, entries) in tile.iter().enumerate() {
                sums[column % 4] += L::load(entries, part) * known[column];
            }
            ((sums[0] + sums[1]) + (sums[2] + sums[3])).flush(NEGLIGIBLE).store(unknown, part);
        }
    }
}

#[inline(always)]
fn up<L: Lanes>(tiles: &[Tile], unknowns: &mut [Block]) {
    const AT_ONCE: usize = 8;
    let mut products = [Block::ZERO; LANES];
    for (group, products) in products.as_chunks_mut::<AT_ONCE>().0.iter_mut().enumerate() {
        for part in L::parts() {
            let mut sums = [L::zero(); AT_ONCE];
            for (tile, unknown) in tiles.iter().zip(&*unknowns) {
                let unknown = L::load(unknown, part);
                for (sum, entries) in sums.iter_mut().zip(&tile.as_chunks::<AT_ONCE>().0[group]) {
                    *sum += L::load(entries, part) * unknown;
                }
            }
            for (sum, product) in sums.iter().zip(&mut *products) {
                sum.store(product, part);
            }
        }
    }
    // Each block is summed to a row, and a transpose then sums all the rows at once.
    let mut rows: [Row; LANES] = [[0.0; 4]; LANES];
    for (row, product) in rows.iter_mut().zip(&products) {
        for k in 0..4 {
            row[k] = (product[k] + product[k + 8]) + (product[k + 4] + product[k + 12]);
        }
    }
    for part in L::parts() {
        let (first, fourth) = Rows::<L>::load(&rows, part).columns();
        ((first.x + first.y) + (first.z + fourth)).flush(NEGLIGIBLE).store(&mut unknowns[0], part);
    }
}
