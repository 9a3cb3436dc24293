//! Reads how far a cloth's inextensible edges have stretched, and how fast they are turning.

use pliant_simd::{Block, Indices, LANES, Lanes, Rows, Simd, kernel};

use super::link::{Link, Stiffness};
use crate::ParticlesRef;

/// Edges that the gauge reads of an irregular and of a woven mesh. Either is a small part of the frame, and enough to see
/// the worst hundredth, which on an irregular mesh lie scattered.
const GAUGED_EDGES: [usize; 2] = [4096, 512];

/// The mean stretch that is allowed. A hundredth begins to show.
const MEAN_STRETCH: f32 = 0.007;

/// The fourth-power mean that is allowed, which follows the few worst edges.
const PEAK_STRETCH: f32 = 0.015;

/// Stretch past this counts as this, so that one snagged edge does not set the pace of the whole cloth.
const GREATEST_STRETCH: f32 = 0.05;

/// Edges shorter than this share of the mean are measured against that length. Their own stretch cannot be seen.
const SHORT_EDGE: f32 = 0.5;

/// What the gauge shows after a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// The mean and the peak stretch, each as a multiple of what is allowed.
    pub strains: [f32; 2],
    /// How fast edges turn on average, in rad/s.
    pub agitation: f32,
}

/// A sample of a cloth's edges.
#[derive(Debug)]
pub(super) struct StrainGauge {
    batches: Vec<([Indices; 2], Block)>,
    shortest: f32,
}

impl StrainGauge {
    pub fn new(edges: &[Link], spacing: f32, woven: bool) -> Self {
        let count = edges.len().min(GAUGED_EDGES[usize::from(woven)]).next_multiple_of(LANES);
        // Steps of the golden ratio never fall in with the rows of a grid.
        let sample = |index: usize| {
            let fraction = u64::from((index as u32).wrapping_mul(0x9e37_79b9));
            let place = ((fraction * edges.len() as u64) >> 32) as usize;
            &edges[if count >= edges.len() && index < edges.len() { index } else { place }]
        };
        let batches = (0..count).step_by(LANES).map(|first| {
            let lanes: [&Link; LANES] = std::array::from_fn(|lane| sample(first + lane));
            ([0, 1].map(|side| Indices::new(lanes.map(|link| link.ends[side]))), Block(lanes.map(Link::code)))
        });
        Self { batches: batches.collect(), shortest: SHORT_EDGE * spacing }
    }

    pub fn read(&self, simd: Simd, particles: ParticlesRef, stiffness: &Stiffness) -> Reading {
        let [sum, fourth_powers, turning] = sum_stretch(simd, self, particles, stiffness);
        let count = (self.batches.len() * LANES).max(1) as f32;
        Reading {
            strains: [sum.sum() / count / MEAN_STRETCH, (fourth_powers.sum() / count).sqrt().sqrt() / PEAK_STRETCH],
            agitation: turning.sum() / count,
        }
    }
}

kernel!(fn sum_stretch = sum_stretch_lanes(gauge: &StrainGauge, particles: ParticlesRef<'_>, stiffness: &Stiffness) -> [Block; 3]);

#[inline(always)]
fn sum_stretch_lanes<L: Lanes>(gauge: &StrainGauge, particles: ParticlesRef, stiffness: &Stiffness) -> [Block; 3] {
    let (ParticlesRef { positions, velocities }, mut sums) = (particles, [Block::ZERO; 3]);
    for part in L::parts() {
        let [mut sum, mut fourth_powers, mut turning] = [L::zero(); 3];
        for ([a, b], codes) in &gauge.batches {
            let code = L::load(codes, part);
            let stiffness = L::select(code.lt(L::zero()), L::splat(stiffness.horizontal), L::splat(stiffness.vertical));
            let per_length = L::splat(1.0) / code.abs().max(L::splat(gauge.shortest));
            turning +=
                (Rows::gather(velocities, b, part) - Rows::gather(velocities, a, part)).xyz().length() * per_length;
            let (a, b) = (Rows::gather(positions, a, part), Rows::gather(positions, b, part));
            let (vector, either_moves) = (b - a * Rows::splat([1.0, 1.0, 1.0, -1.0])).columns();
            let stretch = (vector.length() - code.abs()) * per_length;
            let counts = stiffness.ge(L::splat(f32::INFINITY)) & either_moves.gt(L::zero());
            let stretch = stretch.clamp(L::zero(), L::splat(GREATEST_STRETCH)).flush(1e-6).keep(counts);
            sum += stretch;
            fourth_powers += (stretch * stretch) * (stretch * stretch);
        }
        sum.store(&mut sums[0], part);
        fourth_powers.store(&mut sums[1], part);
        turning.store(&mut sums[2], part);
    }
    sums
}
