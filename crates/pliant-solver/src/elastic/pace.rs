//! Chooses the integrator and the substep count, from the state alone.

use pliant_geometry::math::{max, min};
use pliant_state::{require, state};

use super::local::{self, headroom};
use super::{Model, Outcome, field};
use crate::ParticlesRef;

/// The headroom to ask for, which lets elements stiffen during the frame.
const WISHED_HEADROOM: f32 = 1.085;

/// Global substeps per second for a calm body. Backward Euler then takes a third of a 4 Hz swing in each period.
const GLOBAL_RATE: f32 = 240.0;

/// The same for a body that hangs still, and so has no swing to lose.
const RESTING_RATE: f32 = 60.0;

/// It is still while no row pushes it and no particle is faster than this, in m/s...
const STILL_SPEED: f32 = 0.01;

/// ...nor, in a fine mesh, than this many elements a second...
const STILL_ELEMENTS: f32 = 0.4;

/// ...and resting after this many seconds of that. One that may sleep does so first, and need not factorise for it.
const REST_DELAY: f32 = 0.55;

/// The greatest share of an element's width to travel in a global substep, since an impact dents the body by as much.
const GREATEST_TRAVEL: f32 = 0.5;

/// How often speed may double the global rate. Doubling, unlike a smooth rise, seldom needs a new factorisation.
const DOUBLINGS_FOR_SPEED: u32 = 2;

/// How often failures to converge may double it.
const DOUBLINGS_FOR_EFFORT: u32 = 3;

/// Local substeps that cost about as much as one global substep.
const LOCAL_PER_GLOBAL: f32 = 8.0;

/// The same for a thin body, which has to factorise again and again as it folds.
const THIN_LOCAL_PER_GLOBAL: f32 = 48.0;

/// The most local substeps per second to ask for, since the whole island has to take them.
const GREATEST_LOCAL_RATE: f32 = 256.0 * 60.0;

/// A solve of at most this many iterations would still converge in a substep twice as long.
const EASY_ITERATIONS: u32 = 6;

/// Seconds of easy solves after which a cheaper way is tried again.
const PATIENCE: f32 = 1.0;

#[derive(Clone, Debug)]
pub(super) struct Pace {
    /// The greatest stiffening in the last frame.
    stiffening: f32,
    /// Doublings of the global rate.
    effort: u32,
    /// Seconds since the last hard solve or change of effort.
    calm: f32,
    /// Seconds for which each frame still starts with a new factorisation.
    folding: f32,
    /// Seconds for which it has been still, up to [`REST_DELAY`].
    still: f32,
    converged: bool,
    h: f32,
}

state!(Pace {
    memory: [stiffening, effort, calm, folding, still, converged, h],
    check: |pace| require(pace.effort <= DOUBLINGS_FOR_EFFORT, "the effort is out of range"),
});

impl Default for Pace {
    fn default() -> Self {
        Self { stiffening: 1.0, effort: 0, calm: 0.0, folding: 0.0, still: 0.0, converged: true, h: 0.0 }
    }
}

impl Pace {
    pub fn substeps(&self, model: &dyn Model, particles: ParticlesRef, dt: f32) -> u32 {
        let (local, price) = (local::rate(model, WISHED_HEADROOM), price(model));
        let mut global = GLOBAL_RATE * (1 << self.effort) as f32;
        if local > price * global {
            let needed = field::greatest(particles.velocities) / (GREATEST_TRAVEL * model.element_size());
            while global < min(needed, GLOBAL_RATE * (1 << DOUBLINGS_FOR_SPEED) as f32) {
                global *= 2.0;
            }
            if self.still == REST_DELAY && self.effort == 0 && is_still(model, particles) {
                return count(RESTING_RATE, dt);
            }
        }
        let rate = if local <= min(price * global, GREATEST_LOCAL_RATE) {
            max(min(local::rate(model, WISHED_HEADROOM * self.stiffening), GREATEST_LOCAL_RATE), GLOBAL_RATE)
        } else {
            global
        };
        count(rate, dt)
    }

    /// Whether a calm body of this `model` asks for the global method.
    pub fn prefers_global(model: &dyn Model) -> bool {
        local::rate(model, WISHED_HEADROOM) > price(model) * GLOBAL_RATE
    }

    /// Starts a frame, and says whether it needs the global method.
    pub fn begin(&mut self, model: &dyn Model, particles: ParticlesRef, h: f32) -> bool {
        let stiff = headroom(model, h) < self.stiffening;
        if !(stiff && is_still(model, particles)) {
            self.stir();
        }
        if self.calm > PATIENCE {
            (self.effort, self.calm) = (self.effort.saturating_sub(1), 0.0);
        }
        (self.stiffening, self.converged, self.h) = (1.0, true, h);
        stiff
    }

    /// Notes that it is not still.
    pub fn stir(&mut self) {
        self.still = 0.0;
    }

    pub fn record(&mut self, outcome: Outcome) {
        self.still = min(self.still + self.h, REST_DELAY);
        self.stiffening = max(outcome.stiffening, self.stiffening);
        self.calm = if self.effort == 0 || outcome.iterations > EASY_ITERATIONS { 0.0 } else { self.calm + self.h };
        self.folding = if outcome.refactorised { PATIENCE } else { max(self.folding - self.h, 0.0) };
        if self.converged && !outcome.converged {
            (self.effort, self.converged) = (DOUBLINGS_FOR_EFFORT.min(self.effort + 1), false);
        }
    }

    /// Whether the body has lately been too far from its rest shape for a factorisation of that.
    pub fn is_folding(&self) -> bool {
        self.folding > 0.0
    }

    pub fn converged(&self) -> bool {
        self.converged
    }

    pub fn state(&self) -> [f32; 5] {
        [self.stiffening, self.effort as f32, self.calm, self.folding, self.still]
    }
}

fn is_still(model: &dyn Model, particles: ParticlesRef) -> bool {
    field::greatest(particles.velocities) <= min(STILL_SPEED, STILL_ELEMENTS * model.element_size())
}

/// The substeps in `dt` seconds. A product that is whole but for rounding must not gain one.
fn count(rate: f32, dt: f32) -> u32 {
    ((rate * dt * 0.9999).ceil() as u32).max(1)
}

/// What a global substep costs, in local ones.
fn price(model: &dyn Model) -> f32 {
    if model.is_thin() { THIN_LOCAL_PER_GLOBAL } else { LOCAL_PER_GLOBAL }
}
