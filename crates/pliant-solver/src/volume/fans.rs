//! Tetrahedra at rest, grouped into fans and packed into lanes.
//!
//! A *fan* is a run of tetrahedra round one edge, its *axis*. Each shares a face with the one before, and so brings only
//! one new vertex to read and to push, where one on its own brings four.

use std::cmp::Reverse;
use std::ops::Range;

use glam::{DMat3, Vec3};
use pliant_simd::{Block, Indices, LANES};

use super::mesh::{edges, volume};

/// The most tetrahedra in a fan. Few edges have more round them.
pub(super) const LONGEST: usize = 6;

/// The distinct entries of a symmetric matrix: 00, 11, 22, 12, 20, 01.
pub(super) type Symmetric<T> = [T; 6];

/// One tetrahedron of each of 16 fans. The columns of its `D₀` are the axis and two spokes. Idle lanes are all zero.
#[derive(Clone, Debug, Default)]
pub(super) struct Blade {
    /// `B = D₀⁻¹ D₀⁻ᵀ`, and its cofactors.
    pub metric: Symmetric<Block>,
    pub cofactors: Symmetric<Block>,
    /// `det D₀⁻¹`
    pub inverse_determinant: Block,
    pub volume: Block,
}

/// Up to 16 fans.
#[derive(Clone, Debug)]
pub(super) struct FanBatch {
    /// The two ends of the axis, and then the end of each spoke.
    pub vertices: Vec<Indices>,
    pub blades: Range<usize>,
    /// The lanes in use.
    pub count: usize,
}

/// All tetrahedra of a mesh.
#[derive(Debug, Default)]
pub(super) struct Fans {
    pub batches: Vec<FanBatch>,
    pub blades: Vec<Blade>,
    /// `D₀⁻¹` of each blade, which only a crushed one needs.
    pub inverse_rests: Vec<[[Block; 3]; 3]>,
}

impl Fans {
    /// None of the `tetrahedra` may be flat.
    pub fn new(rest: &[Vec3], tetrahedra: &[[u32; 4]]) -> Self {
        let mut fans: Vec<(usize, Vec<u32>)> = find(tetrahedra).into_iter().enumerate().collect();
        // Neighbours go to different batches, so that one sum seldom waits for the one before.
        fans.sort_by_key(|(place, fan)| (Reverse(fan.len()), place / (LANES * LANES), place % LANES));
        let mut all = Self::default();
        fans.chunks(LANES).for_each(|fans| all.pack(rest, fans));
        all
    }

    /// The longest of the `fans` is the first.
    fn pack(&mut self, rest: &[Vec3], fans: &[(usize, Vec<u32>)]) {
        let (first, length) = (self.blades.len(), fans[0].1.len());
        let vertex = |slot: usize, lane: usize| {
            let (_, fan) = &fans[lane % fans.len()];
            fan[slot.min(fan.len() - 1)]
        };
        let vertices = (0..length).map(|slot| Indices::new(std::array::from_fn(|lane| vertex(slot, lane)))).collect();
        self.blades.resize(first + length - 3, Blade::default());
        self.inverse_rests.resize(self.blades.len(), Default::default());
        for (lane, (_, fan)) in fans.iter().enumerate() {
            for (place, spokes) in (first..).zip(fan[2..].windows(2)) {
                let edges = edges(rest, [fan[0], fan[1], spokes[0], spokes[1]]);
                let (inverse, blade) = (edges.inverse(), &mut self.blades[place]);
                let set = |blocks: &mut [Block], entries: &[f64]| {
                    blocks.iter_mut().zip(entries).for_each(|(block, &entry)| block[lane] = entry as f32);
                };
                let determinant = inverse.determinant();
                set(&mut blade.metric, &distinct(inverse * inverse.transpose()));
                set(&mut blade.cofactors, &distinct(edges.transpose() * edges * (determinant * determinant)));
                set(self.inverse_rests[place].as_flattened_mut(), &inverse.to_cols_array());
                (blade.inverse_determinant[lane], blade.volume[lane]) = (determinant as f32, volume(edges) as f32);
            }
        }
        self.batches.push(FanBatch { vertices, blades: first..self.blades.len(), count: fans.len() });
    }
}

fn distinct(DMat3 { x_axis: x, y_axis: y, z_axis: z }: DMat3) -> Symmetric<f64> {
    [x.x, y.y, z.z, y.z, z.x, x.y]
}

/// A tetrahedron as one of its edges sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Wedge {
    axis: [u32; 2],
    number: usize,
    spokes: [u32; 2],
}

/// Puts each tetrahedron in one fan, longest first. Gives the vertices of each.
fn find(tetrahedra: &[[u32; 4]]) -> Vec<Vec<u32>> {
    let wedges =
        |(number, &[a, b, c, d]): (usize, &[u32; 4])| {
            [[a, b, c, d], [a, c, b, d], [a, d, b, c], [b, c, a, d], [b, d, a, c], [c, d, a, b]]
                .map(|[a, b, c, d]| Wedge { axis: [a.min(b), a.max(b)], number, spokes: [c, d] })
        };
    let mut wedges: Vec<Wedge> = tetrahedra.iter().enumerate().flat_map(wedges).collect();
    wedges.sort_unstable();
    let (mut taken, mut fans) = (vec![false; tetrahedra.len()], Vec::new());
    let (mut spokes, mut members) = (Vec::new(), Vec::new());
    for least in (1..=LONGEST).rev() {
        for around in wedges.chunk_by(|a, b| a.axis == b.axis) {
            for seed in around {
                if taken[seed.number] || around.len() < least {
                    continue;
                }
                grow(seed, around, &mut taken, &mut spokes, &mut members);
                if members.len() >= least {
                    fans.push([&seed.axis[..], &spokes].concat());
                } else {
                    members.iter().for_each(|&member| taken[member] = false);
                }
            }
        }
    }
    fans
}

/// Takes `seed`, and then its free neighbours `around` its axis, one way round and then the other.
fn grow(seed: &Wedge, around: &[Wedge], taken: &mut [bool], spokes: &mut Vec<u32>, members: &mut Vec<usize>) {
    spokes.clear();
    spokes.extend(seed.spokes);
    members.clear();
    members.push(seed.number);
    taken[seed.number] = true;
    for _ in 0..2 {
        while members.len() < LONGEST {
            let last = spokes[spokes.len() - 1];
            let Some(next) = around.iter().find(|next| !taken[next.number] && next.spokes.contains(&last)) else {
                break;
            };
            spokes.push(next.spokes[usize::from(next.spokes[0] == last)]);
            members.push(next.number);
            taken[next.number] = true;
        }
        spokes.reverse();
    }
}
