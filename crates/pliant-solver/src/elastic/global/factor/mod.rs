//! A Cholesky factorisation in a band of 16 x 16 tiles.
//!
//! Once the vertices are ordered so that neighbours lie close ([`order`]), all of the factor lies in a band. A band has
//! no indices to chase, so a solve is two straight runs through memory in full registers. The factor is computed in
//! `f64`, because steel's stiffness hides its mass in the eighth digit, and kept in `f32`, which is enough to aim with.

mod order;
mod sweep;
mod tile;

use std::ops::Range;

use glam::{DMat3, Vec3};
use pliant_simd::{Block, LANES, Lanes, Row, Simd, kernel};
use tile::Tile;

/// The most tiles in a band: 400 MB, reached by a cube of about 9,000 vertices. A larger body keeps only the tiles on
/// the diagonal, and needs many more iterations.
const MOST_TILES: usize = 1 << 17;

#[derive(Clone, Debug)]
pub(super) struct Factor {
    /// Each vertex's place in the order. Its three unknowns start at three times that.
    places: Vec<u32>,
    /// The tiles of each column of tiles, from the diagonal down.
    columns: Vec<Range<usize>>,
    /// The matrix while it is factorised.
    work: Vec<Tile>,
    /// For `A = L Lᵀ`: on the diagonal `L_qq⁻¹`, and below it `-L_pq L_qq⁻¹`.
    tiles: Vec<[Block; LANES]>,
    /// One over the root of each vertex's diagonal. Scaled by these, the matrix has no units.
    scales: Vec<f32>,
    diagonal: Vec<f64>,
    unknowns: Vec<Block>,
}

impl Factor {
    pub fn new(rest: &[Vec3], neighbours: &[Vec<u32>]) -> Self {
        let candidates = [order::by_levels(neighbours), order::along_longest_side(rest)].map(|order| {
            let mut places = vec![0; order.len()];
            (0..).zip(order).for_each(|(place, vertex)| places[vertex as usize] = place);
            (heights(&places, neighbours), places)
        });
        let size = |heights: &[usize]| heights.iter().sum::<usize>();
        let [first, second] = candidates;
        let (mut heights, places) = if size(&first.0) <= size(&second.0) { first } else { second };
        if size(&heights) > MOST_TILES {
            heights.fill(1);
        }
        let mut end = 0;
        let stack = |height: &usize| {
            end += height;
            end - height..end
        };
        Self {
            places,
            columns: heights.iter().map(stack).collect(),
            work: vec![tile::ZERO; end],
            tiles: vec![[Block::ZERO; LANES]; end],
            scales: vec![0.0; rest.len()],
            diagonal: vec![0.0; heights.len() * LANES],
            unknowns: vec![Block::ZERO; heights.len()],
        }
    }

    /// Factorises the sum of the blocks that `terms` passes to its argument. A vertex with none stays at zero in solves.
    pub fn compute(&mut self, simd: Simd, terms: impl FnOnce(&mut dyn FnMut(u32, u32, DMat3))) {
        self.work.fill(tile::ZERO);
        terms(&mut |i, j, block| self.add(self.places[i as usize] as usize, self.places[j as usize] as usize, block));
        self.scale();
        factorise(simd, &self.columns, &mut self.work, &mut self.tiles);
    }

    fn add(&mut self, row_place: usize, column_place: usize, block: DMat3) {
        if row_place < column_place {
            return;
        }
        for (column, entries) in (3 * column_place..).zip(block.to_cols_array_2d()) {
            let tiles = &mut self.work[self.columns[column / LANES].clone()];
            for (row, entry) in (3 * row_place..).zip(entries).filter(|&(row, _)| row >= column) {
                if let Some(tile) = tiles.get_mut(row / LANES - column / LANES) {
                    tile[column % LANES][row % LANES] += entry;
                }
            }
        }
    }

    fn scale(&mut self) {
        let (columns, work) = (&self.columns, &mut self.work);
        for (scale, &place) in self.scales.iter_mut().zip(&self.places) {
            let unknowns = 3 * place as usize..3 * place as usize + 3;
            let trace: f64 = unknowns.clone().map(|k| work[columns[k / LANES].start][k % LANES][k % LANES]).sum();
            *scale = if trace > 0.0 { (3.0 / trace).sqrt() as f32 } else { 0.0 };
            self.diagonal[unknowns].fill(f64::from(*scale));
        }
        let scales = self.diagonal.as_chunks::<LANES>().0;
        for (first, tiles) in columns.iter().enumerate() {
            for (tile, row_scales) in work[tiles.clone()].iter_mut().zip(&scales[first..]) {
                for (column, column_scale) in tile.iter_mut().zip(&scales[first]) {
                    column.iter_mut().zip(row_scales).for_each(|(entry, row_scale)| *entry *= row_scale * column_scale);
                }
            }
        }
    }

    /// One over the mean of a vertex's three diagonal entries, or zero if it has none.
    pub fn inverse_diagonal(&self, vertex: usize) -> f32 {
        self.scales.get(vertex).map_or(0.0, |scale| scale * scale)
    }

    /// Replaces `field` with the inverse of the matrix times it.
    pub fn solve(&mut self, simd: Simd, field: &mut [Row]) {
        self.unknowns.fill(Block::ZERO);
        let unknowns = bytemuck::cast_slice_mut::<_, f32>(&mut self.unknowns).as_chunks_mut::<3>().0;
        for ((&[x, y, z, _], &place), scale) in field.iter().zip(&self.places).zip(&self.scales) {
            unknowns[place as usize] = [x * scale, y * scale, z * scale];
        }
        sweep::solve(simd, &self.columns, &self.tiles, &mut self.unknowns);
        let unknowns = bytemuck::cast_slice::<_, f32>(&self.unknowns).as_chunks::<3>().0;
        for ((vector, &place), scale) in field.iter_mut().zip(&self.places).zip(&self.scales) {
            let [x, y, z] = unknowns[place as usize];
            *vector = [x * scale, y * scale, z * scale, 0.0];
        }
        field[self.places.len()..].fill([0.0; 4]);
    }
}

/// How many tiles each column of the factor needs.
fn heights(places: &[u32], neighbours: &[Vec<u32>]) -> Vec<usize> {
    let mut ends = vec![0; (3 * places.len()).div_ceil(LANES)];
    for (&place, neighbours) in places.iter().zip(neighbours) {
        let last = neighbours.iter().map(|&neighbour| places[neighbour as usize]).fold(place, u32::max) as usize;
        for column in [3 * place as usize, 3 * place as usize + 2] {
            ends[column / LANES] = ends[column / LANES].max((3 * last + 2) / LANES + 1);
        }
    }
    // Elimination fills each column down to where any before it ended.
    let mut end = 0;
    let height = |(column, own): (usize, usize)| {
        end = own.max(end);
        end - column
    };
    ends.into_iter().enumerate().map(height).collect()
}

kernel!(fn factorise = factorise_lanes(columns: &[Range<usize>], work: &mut [Tile], tiles: &mut [[Block; LANES]]));

/// Plain `f64` arithmetic in a fixed order. It is a kernel only so that it is compiled for the widest registers.
#[inline(always)]
#[expect(clippy::extra_unused_type_parameters)]
fn factorise_lanes<L: Lanes>(columns: &[Range<usize>], work: &mut [Tile], tiles: &mut [[Block; LANES]]) {
    for (column, range) in columns.iter().enumerate() {
        let (done, later) = work.split_at_mut(range.end);
        let inverse = tile::inverse_root(&done[range.start]);
        let negated_transposed = tile::negated_transposed(&inverse);
        tiles[range.start] = tile::narrowed(&inverse);

        let below = &mut done[range.start + 1..];
        for (lower, kept) in below.iter_mut().zip(&mut tiles[range.start + 1..]) {
            // This is `-L_pq`. Its sign cancels in the products below.
            *lower = tile::negated_product(lower, &inverse);
            *kept = tile::narrowed(&tile::negated_product(lower, &negated_transposed));
        }
        for (offset, right) in below.iter().enumerate() {
            let targets = &mut later[columns[column + 1 + offset].start - range.end..];
            for (target, left) in targets.iter_mut().zip(&below[offset..]) {
                tile::subtract_product(target, left, right);
            }
        }
    }
}
