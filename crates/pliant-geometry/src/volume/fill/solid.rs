//! What a surface encloses, sampled on a fine grid.
//!
//! A line through a closed surface leaves it as often as it enters, and is inside wherever it has entered more often
//! than left, or the reverse. That holds where parts overlap, too. A line through a gap does not add up, and
//! abstains. Lines along x, y and z vote on each sample.

use glam::{DVec2, DVec3, UVec3};

use super::Skin;
use crate::MeshError;
use crate::surface::widen;

/// The fewest samples along the grid, and along one cell.
const MIN_SAMPLES: u32 = 96;
const MIN_PER_CELL: u32 = 4;
/// Where a line lies in its column of samples: just off the middle, where regular meshes have their edges.
const LINE: DVec2 = DVec2::new(0.500_141_421, 0.500_317_320);
/// A surface is open if more than this share of the lines that meet it pass through a gap. A bowl has 0.5.
const MAX_ABSTAINING: f64 = 0.4;

pub(super) struct Solid {
    /// The lattice's cells, which span the skin's box.
    pub cells: UVec3,
    pub cell_size: DVec3,
    /// Samples along each side of a cell.
    pub per_cell: u32,
    pub volume: f64,
    /// For each sample, the votes for inside less those for outside.
    votes: Vec<i8>,
}

/// What the lines met.
#[derive(Default)]
struct Tally {
    lines: usize,
    abstaining: usize,
    /// The least and the greatest winding number.
    windings: [i32; 2],
}

impl Solid {
    pub fn new(skin: &Skin, cells: UVec3) -> Result<Self, MeshError> {
        let per_cell = MIN_SAMPLES.div_ceil(cells.max_element()).max(MIN_PER_CELL);
        let votes = vec![0; (cells * per_cell).element_product() as usize];
        let mut solid = Self { cells, cell_size: skin.size / cells.as_dvec3(), per_cell, volume: 0.0, votes };
        let mut tally = Tally::default();
        (0..3).for_each(|axis| solid.vote(skin, axis, &mut tally));

        let inside = solid.votes.iter().filter(|&&votes| votes > 0).count();
        if inside == 0 || tally.abstaining as f64 > MAX_ABSTAINING * tally.lines as f64 {
            return Err(MeshError::NoVolume);
        }
        solid.volume = if skin.watertight && tally.windings[1] - tally.windings[0] == 1 {
            let cone = |[a, b, c]: [DVec3; 3]| a.cross(b).dot(c) / 6.0;
            skin.triangles.iter().map(|t| cone(t.map(|v| widen(skin.positions[v as usize])))).sum::<f64>().abs()
        } else {
            skin.size.element_product() * inside as f64 / solid.votes.len() as f64
        };
        Ok(solid)
    }

    pub fn contains(&self, sample: UVec3) -> bool {
        self.votes[sample.dot(self.strides()) as usize] > 0
    }

    fn strides(&self) -> UVec3 {
        let samples = self.cells * self.per_cell;
        UVec3::new(1, samples.x, samples.x * samples.y)
    }

    fn vote(&mut self, skin: &Skin, axis: usize, tally: &mut Tally) {
        let (samples, strides) = (self.cells * self.per_cell, self.strides());
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let mut crossings = vec![Vec::new(); (samples[u] * samples[v]) as usize];
        for triangle in &skin.triangles {
            let corners = triangle.map(|k| (widen(skin.positions[k as usize]) / skin.size + 0.5) * samples.as_dvec3());
            let [a, b, c] = corners.map(|p| DVec2::new(p[u], p[v]) - LINE);
            let (low, high) = (a.min(b).min(c).ceil().as_uvec2(), (a.max(b).max(c) + 1.0).as_uvec2());
            for j in low.y..high.y.min(samples[v]) {
                for i in low.x..high.x.min(samples[u]) {
                    let [a, b, c] = [a, b, c].map(|p| p - DVec2::new(i.into(), j.into()));
                    let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                    let sign = i32::from(weights.min_element() > 0.0) - i32::from(weights.max_element() < 0.0);
                    if sign != 0 {
                        let depth = weights.dot(corners.map(|p| p[axis]).into()) / weights.element_sum();
                        crossings[(j * samples[u] + i) as usize].push((depth, sign));
                    }
                }
            }
        }

        for (line, crossings) in (0..).zip(&mut crossings) {
            tally.lines += usize::from(!crossings.is_empty());
            if crossings.iter().map(|(_, sign)| sign).sum::<i32>() != 0 {
                tally.abstaining += 1;
                continue;
            }
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (mut ahead, mut winding) = (crossings.iter().peekable(), 0);
            let start = line % samples[u] * strides[u] + line / samples[u] * strides[v];
            for k in 0..samples[axis] {
                while let Some((_, sign)) = ahead.next_if(|(depth, _)| *depth < f64::from(k) + 0.5) {
                    winding += sign;
                }
                tally.windings = [tally.windings[0].min(winding), tally.windings[1].max(winding)];
                self.votes[(start + k * strides[axis]) as usize] += if winding == 0 { -1 } else { 1 };
            }
        }
    }
}
