//! How many substeps a cloth needs.
//!
//! What a solve leaves uncorrected grows with the load and with the square of the substep. The load cannot be known
//! ahead: it comes from wind, impacts and whatever hangs on the cloth. So a gauge reads how far inextensible
//! edges have stretched after each frame, and a [`Governor`] raises the rate at once when they are too long, and lowers
//! it slowly when they are not.

use pliant_state::record;

use super::gauge::Reading;
use super::link::Stiffness;

/// Substeps per second of a cloth that hangs quietly from pins.
const LEAST_RATE: f32 = 60.0;

/// Substeps per second of a cloth that flutters or has no pins. Slower than this, a swing loses visible energy and a fall
/// gains it.
const MOVING_RATE: f32 = 180.0;

/// Between those two, radians that the mean edge may turn in one substep.
const TURN_PER_SUBSTEP: f32 = 0.025;

/// Substeps per second at most.
const GREATEST_RATE: f32 = 3840.0;

/// Stretch that outlasts this many seconds at the greatest rate is of a kind that no rate mends: a waistband wedged on
/// the hips, or pins pulled too far apart. It is excused for as long as it lasts.
const PATIENCE: f32 = 0.2;

/// Between these rates the worst edges come to be allowed [`LENIENCY`] more. What stretches them by then is a load on a few
/// slivers, which falls only as one over the rate.
const COSTLY_RATES: [f32; 2] = [420.0, 840.0];
const LENIENCY: f32 = 0.3;

/// The rate may grow by this factor in one frame.
const FASTEST_GROWTH: f32 = 1.5;

/// Faster than this, in rad/s, cloth is thrashing, and its stretch is never excused.
const THRASHING: f32 = 15.0;

/// The rate falls only while stretch is below this share of what is allowed: the first in still cloth, the second in
/// lively cloth. Each change of rate stirs a cloth, so a still one must not hunt for the cheapest.
const CALM: [f32; 2] = [0.35, 0.85];

/// Nor does a still cloth's rate fall unless one substep fewer would leave stretch below this share.
const ROOM_TO_FALL: f32 = 0.5;

/// Cloth whose edges turn this fast, in rad/s, is lively.
const LIVELY: f32 = 4.0;

/// The share of the rate given up per calm second.
const RELAXATION: f32 = 1.5;

/// Radians that a stretch, a shear and a bending spring may swing in one substep. Beyond that, springs act softer than
/// they are, which shows less the less they bear.
const RADIANS_PER_SUBSTEP: [f32; 3] = [3.5, 5.0, 11.0];

/// Substeps per second at most for springs. Stiffer ones are as good as inextensible.
const GREATEST_SPRING_RATE: f32 = 1920.0;

/// A particle this many times as heavy as the usual one asks for [`MOVING_RATE`].
const HEAVY_LOAD: f32 = 128.0;

/// Masses that differ by less than this are the mesh's own unevenness, and no load.
const LIGHT_LOAD: f32 = 16.0;

/// Follows the gauge with a number of substeps per second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Governor {
    /// What the stretch calls for.
    rate: f32,
    /// How fast edges turn, in rad/s.
    agitation: f32,
    /// The part of each reading that more substeps did not mend.
    excused: [f32; 2],
    /// For how many seconds the greatest rate has not been enough.
    strained: f32,
}

record!(Governor { rate, agitation, excused, strained });

impl Governor {
    pub fn new() -> Self {
        Self { rate: LEAST_RATE, agitation: 0.0, excused: [0.0; 2], strained: 0.0 }
    }

    pub fn state(&self) -> [f32; 5] {
        [self.rate, self.agitation, self.excused[0], self.excused[1], self.strained]
    }

    /// Substeps per second, for a cloth with or without pins.
    pub fn rate(&self, pinned: bool) -> f32 {
        self.rate.max(if pinned { (self.agitation / TURN_PER_SUBSTEP).min(MOVING_RATE) } else { MOVING_RATE })
    }

    /// Takes in a frame of `dt` seconds in substeps of `h`, after which the gauge gave `reading`.
    pub fn observe(&mut self, Reading { strains, agitation }: Reading, dt: f32, h: f32) {
        self.strained = if self.rate == GREATEST_RATE && agitation < THRASHING { self.strained + dt } else { 0.0 };
        self.agitation = agitation;
        let cost = ((self.rate - COSTLY_RATES[0]) / (COSTLY_RATES[1] - COSTLY_RATES[0])).clamp(0.0, 1.0);
        let strains = [strains[0], strains[1] / (1.0 + LENIENCY * cost)];
        let gives_up = self.strained > PATIENCE;
        self.excused = [0, 1].map(|i| if gives_up { strains[i] } else { self.excused[i].min(strains[i]) });
        let strain = (strains[0] - self.excused[0]).max(strains[1] - self.excused[1]);
        // From few substeps, one fewer is a long way down.
        let still = CALM[0].min(ROOM_TO_FALL * (1.0 - h / dt) * (1.0 - h / dt));
        if strain > 1.0 {
            self.rate = self.rate.max(strain.sqrt().min(FASTEST_GROWTH) / h).min(GREATEST_RATE);
        } else if strain < still + (CALM[1] - still) * (agitation / LIVELY).min(1.0) {
            self.rate = (self.rate * (1.0 - RELAXATION * dt)).max(LEAST_RATE);
        }
    }
}

/// Substeps per second for a cloth whose heaviest particle has `ratio` times the usual mass.
///
/// Threads feel only their own tension, so a great load makes crossing ones overshoot before any gauge has read it. The
/// fourth root is fitted to swinging loads on one vertex, with a margin of about a half.
pub(super) fn load_rate(ratio: f32) -> f32 {
    if ratio < LIGHT_LOAD {
        return 0.0;
    }
    (MOVING_RATE * (ratio / HEAVY_LOAD).sqrt().sqrt()).min(GREATEST_RATE)
}

/// Substeps per second for springs between particles of a typical `inverse_mass`.
pub(super) fn spring_rate(stiffness: &Stiffness, inverse_mass: f32) -> f32 {
    // The governor looks after inextensible edges, which hold the diagonals too. Nothing measures bending.
    let spring = |stiffness: f32| if stiffness.is_finite() { stiffness } else { 0.0 };
    let stretch = spring(stiffness.vertical).max(spring(stiffness.horizontal));
    let kinds = [stretch, spring(stiffness.shear), stiffness.bend.min(f32::MAX)].into_iter().zip(RADIANS_PER_SUBSTEP);
    let rates = kinds.map(|(stiffness, radians)| (2.0 * inverse_mass * stiffness).sqrt() / radians);
    rates.fold(0.0, f32::max).min(GREATEST_SPRING_RATE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rate after five seconds in which the gauge reads `strain(rate)`.
    fn settle(governor: &mut Governor, strain: impl Fn(f32) -> f32) -> f32 {
        for _ in 0..300 {
            let reading = Reading { strains: [strain(governor.rate); 2], agitation: LIVELY };
            governor.observe(reading, 1.0 / 60.0, 1.0 / governor.rate);
        }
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
