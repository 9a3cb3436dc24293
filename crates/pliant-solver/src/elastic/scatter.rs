//! Packs elements into lanes, and sums their corners' forces in an order that no lane width or thread count changes.

use pliant_geometry::math::max;
use pliant_simd::{Block, Indices, LANES, Lanes, Part, Row, Rows, Vec3};

use crate::Cpu;

/// Batches in one task: about ten microseconds of work.
const BATCHES_PER_TASK: usize = 64;

/// A mesh of fewer batches than this stays on one thread, where its corner forces never leave the first cache.
const LEAST_TO_SPREAD: usize = 4 * BATCHES_PER_TASK;

/// Batches between two sums on one thread.
const BATCHES_IN_CACHE: usize = 4;

/// Deals `count` elements out to batches, and gives each lane's element or `None` for an idle one.
///
/// Each lane takes a run of its own. Neighbours in a mesh then meet in different batches, so that one sum seldom waits
/// for the one before.
pub(crate) fn deal(count: usize) -> impl Iterator<Item = [Option<usize>; LANES]> {
    let batches = count.div_ceil(LANES);
    (0..batches).map(move |batch| std::array::from_fn(|lane| Some(lane * batches + batch).filter(|&at| at < count)))
}

/// The forces on the `N` corners of one batch of elements.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corners<const N: usize> {
    forces: [[Row; LANES]; N],
    /// How many times stiffer than at rest each element is.
    pub stiffening: Block,
}

impl<const N: usize> Corners<N> {
    const ZERO: Self = Self { forces: [[[0.0; 4]; LANES]; N], stiffening: Block::ZERO };

    /// Stores the forces on all corners but the first, which gets the reaction.
    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, others: &[Vec3<L>], part: Part<L>) {
        let mut reaction = Rows::splat([0.0; 4]);
        for (&force, rows) in others.iter().zip(&mut self.forces[1..]) {
            let force = Rows::from_columns(force, L::zero());
            force.store(rows, part);
            reaction = reaction - force;
        }
        reaction.store(&mut self.forces[0], part);
    }
}

/// Room for the corner forces of a mesh.
#[derive(Clone, Debug)]
pub(crate) struct Scatter<const N: usize>(Vec<Corners<N>>);

impl<const N: usize> Scatter<N> {
    pub fn new(batches: usize) -> Self {
        Self(vec![Corners::ZERO; if batches < LEAST_TO_SPREAD { 0 } else { batches }])
    }

    /// Has `compute` fill in the corners of the batches from a given one on, and adds them to `forces` at `vertices`.
    /// Returns the greatest stiffening.
    pub fn add(
        &mut self,
        cpu: Cpu,
        vertices: &[[Indices; N]],
        forces: &mut [Row],
        compute: impl Fn(usize, &mut [Corners<N>]) + Sync,
    ) -> f32 {
        let mut stiffening = Block::splat(1.0);
        if self.0.is_empty() {
            let mut corners = [Corners::ZERO; BATCHES_IN_CACHE];
            for (chunk, vertices) in vertices.chunks(BATCHES_IN_CACHE).enumerate() {
                compute(chunk * BATCHES_IN_CACHE, &mut corners[..vertices.len()]);
                sum(vertices, &corners, forces, &mut stiffening);
            }
        } else {
            cpu.for_each_chunk(&mut self.0, BATCHES_PER_TASK, compute);
            sum(vertices, &self.0, forces, &mut stiffening);
        }
        stiffening.greatest()
    }
}

fn sum<const N: usize>(vertices: &[[Indices; N]], corners: &[Corners<N>], forces: &mut [Row], stiffening: &mut Block) {
    for (vertices, corners) in vertices.iter().zip(corners) {
        for (vertices, terms) in vertices.iter().zip(&corners.forces) {
            for (&vertex, term) in vertices.lanes().iter().zip(terms) {
                let force = &mut forces[vertex as usize];
                *force = std::array::from_fn(|k| force[k] + term[k]);
            }
        }
        stiffening.0 = std::array::from_fn(|lane| max(corners.stiffening[lane], stiffening[lane]));
    }
}

/// The edges from each element's first corner to its corner number `corner`.
#[inline(always)]
pub(crate) fn edge<L: Lanes>(points: &[Row], first: Rows<L>, corner: &Indices, part: Part<L>) -> Vec3<L> {
    (Rows::gather(points, corner, part) - first).xyz()
}
