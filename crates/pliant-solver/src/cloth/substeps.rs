//! How many substeps a cloth needs.
//!
//! What a solve leaves uncorrected grows with the load and with the square of the substep. The load cannot be known
//! ahead: it comes from wind, impacts and whatever hangs on the cloth. So a [`StrainGauge`] reads how far inextensible
//! edges have stretched after each frame, and a [`Governor`] raises the rate at once when they are too long, and lowers
//! it slowly when they are not.

use pliant_simd::{Block, Indices, LANES, Lanes, Row, Rows, Simd, kernel};

use super::link::{Link, Stiffness};

/// Edges that the gauge reads: enough to see the worst hundredth, and a small part of even a small cloth's frame.
const GAUGED_EDGES: usize = 512;

/// The mean stretch that the governor allows. A hundredth begins to show.
const MEAN_STRETCH: f32 = 0.007;

/// The fourth-power mean that it allows, which follows the few worst edges.
const PEAK_STRETCH: f32 = 0.015;

/// Stretch past this counts as this, so that one snagged edge does not set the pace of the whole cloth.
const GREATEST_STRETCH: f32 = 0.05;

/// Edges shorter than this share of the mean are measured against that length. Their own stretch cannot be seen.
const SHORT_EDGE: f32 = 0.5;

/// Substeps per second of a cloth under no load. Slower than this, swinging loses visible energy.
const LEAST_RATE: f32 = 180.0;

/// Substeps per second at most.
const GREATEST_RATE: f32 = 3840.0;

/// Stretch that outlasts this many seconds at the greatest rate is of a kind that no rate mends: a waistband wedged on
/// the hips, or pins pulled too far apart. It is excused for as long as it lasts.
const PATIENCE: f32 = 0.2;

/// The rate may grow by this factor in one frame.
const FASTEST_GROWTH: f32 = 1.5;

/// The rate falls only while stretch is below this share of what is allowed, so that it settles and does not hunt.
const CALM: f32 = 0.85;

/// The share of the rate given up per calm second.
const RELAXATION: f32 = 1.5;

/// Radians that the stiffest spring may swing in one substep. Beyond that a spring acts softer than it is.
const RADIANS_PER_SUBSTEP: f32 = 3.5;

/// Substeps per second at most for springs. Stiffer ones are as good as inextensible.
const GREATEST_SPRING_RATE: f32 = 1920.0;

/// A sample of a cloth's edges.
#[derive(Debug)]
pub(super) struct StrainGauge {
    batches: Vec<([Indices; 2], Block)>,
    shortest: f32,
}

impl StrainGauge {
    pub fn new(edges: &[Link], spacing: f32) -> Self {
        let count = edges.len().min(GAUGED_EDGES).next_multiple_of(LANES);
        // Steps of the golden ratio never fall in with the rows of a grid.
        let sample = |index: usize| {
            let fraction = u64::from((index as u32).wrapping_mul(0x9e37_79b9));
            &edges[((fraction * edges.len() as u64) >> 32) as usize]
        };
        let batches = (0..count).step_by(LANES).map(|first| {
            let lanes: [&Link; LANES] = std::array::from_fn(|lane| sample(first + lane));
            ([0, 1].map(|side| Indices::new(lanes.map(|link| link.ends[side]))), Block(lanes.map(Link::code)))
        });
        Self { batches: batches.collect(), shortest: SHORT_EDGE * spacing }
    }

    /// The mean and the peak stretch of inextensible edges, each as a multiple of what is allowed.
    pub fn read(&self, simd: Simd, positions: &[Row], stiffness: &Stiffness) -> [f32; 2] {
        let [sum, fourth_powers] = sum_stretch(simd, self, positions, stiffness);
        let count = (self.batches.len() * LANES).max(1) as f32;
        [sum.sum() / count / MEAN_STRETCH, (fourth_powers.sum() / count).sqrt().sqrt() / PEAK_STRETCH]
    }
}

kernel!(fn sum_stretch = sum_stretch_lanes(gauge: &StrainGauge, positions: &[Row], stiffness: &Stiffness) -> [Block; 2]);

#[inline(always)]
fn sum_stretch_lanes<L: Lanes>(gauge: &StrainGauge, positions: &[Row], stiffness: &Stiffness) -> [Block; 2] {
    let mut sums = [Block::ZERO; 2];
    for part in L::parts() {
        let (mut sum, mut fourth_powers) = (L::zero(), L::zero());
        for ([a, b], codes) in &gauge.batches {
            let code = L::load(codes, part);
            let stiffness = L::select(code.lt(L::zero()), L::splat(stiffness.horizontal), L::splat(stiffness.vertical));
            let (a, b) = (Rows::gather(positions, a, part), Rows::gather(positions, b, part));
            let (vector, either_moves) = (b - a * Rows::splat([1.0, 1.0, 1.0, -1.0])).columns();
            let stretch = (vector.length() - code.abs()) / code.abs().max(L::splat(gauge.shortest));
            let counts = stiffness.ge(L::splat(f32::INFINITY)) & either_moves.gt(L::zero());
            let stretch = stretch.clamp(L::zero(), L::splat(GREATEST_STRETCH)).flush(1e-6).keep(counts);
            sum += stretch;
            fourth_powers += (stretch * stretch) * (stretch * stretch);
        }
        sum.store(&mut sums[0], part);
        fourth_powers.store(&mut sums[1], part);
    }
    sums
}

/// Follows the gauge with a number of substeps per second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Governor {
    pub rate: f32,
    /// The part of each reading that more substeps did not mend.
    excused: [f32; 2],
    /// For how many seconds the greatest rate has not been enough.
    strained: f32,
}

impl Governor {
    pub fn new() -> Self {
        Self { rate: LEAST_RATE, excused: [0.0; 2], strained: 0.0 }
    }

    pub fn state(&self) -> [f32; 4] {
        [self.rate, self.excused[0], self.excused[1], self.strained]
    }

    /// Takes in a frame of `dt` seconds in substeps of `h`, after which the gauge gave `readings`.
    pub fn observe(&mut self, readings: [f32; 2], dt: f32, h: f32) {
        self.strained = if self.rate == GREATEST_RATE { self.strained + dt } else { 0.0 };
        let gives_up = self.strained > PATIENCE;
        self.excused = [0, 1].map(|i| if gives_up { readings[i] } else { self.excused[i].min(readings[i]) });
        let strain = (readings[0] - self.excused[0]).max(readings[1] - self.excused[1]);
        if strain > 1.0 {
            self.rate = self.rate.max(strain.sqrt().min(FASTEST_GROWTH) / h).min(GREATEST_RATE);
        } else if strain < CALM {
            self.rate = (self.rate * (1.0 - RELAXATION * dt)).max(LEAST_RATE);
        }
    }
}

/// Substeps per second for springs between particles of a typical `inverse_mass`.
pub(super) fn spring_rate(stiffness: &Stiffness, inverse_mass: f32) -> f32 {
    // The governor looks after inextensible edges, which hold the diagonals too. Nothing measures bending.
    let springs = [stiffness.vertical, stiffness.horizontal, stiffness.shear].into_iter().filter(|k| k.is_finite());
    let stiffest = springs.fold(stiffness.bend.min(f32::MAX), f32::max);
    ((2.0 * inverse_mass * stiffest).sqrt() / RADIANS_PER_SUBSTEP).min(GREATEST_SPRING_RATE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rate after five seconds in which the gauge reads `strain(rate)`.
    fn settle(governor: &mut Governor, strain: impl Fn(f32) -> f32) -> f32 {
        (0..300).for_each(|_| governor.observe([strain(governor.rate); 2], 1.0 / 60.0, 1.0 / governor.rate));
        governor.rate
    }

    #[test]
    fn the_rate_settles_just_above_what_the_load_needs() {
        let mut governor = Governor::new();
        for needed in [1000.0, 400.0] {
            let rate = settle(&mut governor, |rate| (needed / rate).powi(2));
            assert!((0.99 * needed..1.15 * needed).contains(&rate), "{rate}");
        }
    }

    #[test]
    fn stretch_that_no_rate_mends_costs_nothing_and_is_not_excused_for_ever() {
        let mut governor = Governor::new();
        assert_eq!(settle(&mut governor, |_| 3.0), LEAST_RATE);
        settle(&mut governor, |_| 0.0);
        assert!(settle(&mut governor, |rate| (1000.0 / rate).powi(2)) > 990.0);
    }
}
