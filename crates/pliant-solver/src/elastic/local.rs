//! The explicit substep: `v += h f(x + τ v) / m`.
//!
//! Looking ahead by `τ` is Rayleigh's stiffness damping at no cost: a vibration of frequency `ω` gets the damping ratio
//! `τ ω / 2`, which calms single elements and hardly touches the body's wobble. The step is stable while
//! `(h ω)² (1 + 2 τ / h) < 4` for the fastest vibration.

use pliant_simd::{LANES, Lanes, Rows, kernel};

use super::{Model, Outcome, Purpose, Substep, field};
use crate::{ParticlesMut, Row};

/// `τ / h`, before the material adds its own. It gives the fastest vibration a damping ratio near 0.2, and costs a fifth of the stable step.
const LOOK_AHEAD: f32 = 0.25;

/// The greatest `h ω` to take. The bound is 1.63, and `ω` is only an estimate.
const STABLE_STEP: f32 = 1.58;

#[derive(Clone, Debug)]
pub(super) struct Local {
    points: Vec<Row>,
    forces: Vec<Row>,
}

impl Local {
    pub fn new(rows: usize) -> Self {
        Self { points: vec![[0.0; 4]; rows], forces: vec![[0.0; 4]; rows] }
    }

    pub fn solve(&mut self, substep: &mut Substep, particles: &mut ParticlesMut) -> Outcome {
        let Substep { cpu, h, .. } = *substep;
        field::combine(
            &mut self.points,
            particles.positions,
            LOOK_AHEAD * h + substep.model.elastic_damping(),
            substep.previous,
        );
        self.forces.fill([0.0; 4]);
        let purpose = Purpose::Local { headroom: headroom(substep.model, h) };
        let stiffening = substep.model.add_forces(cpu, &self.points, purpose, &mut self.forces);

        // The forces have no torque about the points ahead, so they have a little about the true ones.
        substep.inertia.fit(cpu.simd, particles.positions);
        substep.inertia.balance(cpu.simd, &mut self.forces);

        accelerate(cpu.simd, particles.positions, &self.forces, h, particles.velocities);
        Outcome { stiffening, iterations: 0, refactorised: false, converged: true }
    }
}

kernel!(fn accelerate = accelerate_lanes(positions: &[Row], forces: &[Row], h: f32, velocities: &mut [Row]));

#[inline(always)]
fn accelerate_lanes<L: Lanes>(positions: &[Row], forces: &[Row], h: f32, velocities: &mut [Row]) {
    let inputs = positions.as_chunks::<LANES>().0.iter().zip(forces.as_chunks::<LANES>().0);
    for ((positions, forces), velocities) in inputs.zip(velocities.as_chunks_mut().0) {
        for part in L::parts() {
            let gain = Rows::<L>::load(positions, part).spread_fourth() * h;
            (Rows::load(velocities, part) + gain * Rows::load(forces, part)).store(velocities, part);
        }
    }
}

/// How many times stiffer `model` could be and still be stable in substeps of `h`.
pub(super) fn headroom(model: &dyn Model, h: f32) -> f32 {
    let longest = STABLE_STEP / model.frequency();
    longest * longest / (h * (h + burden(model)))
}

/// The substeps a second at which `model` could be `headroom` times stiffer.
pub(super) fn rate(model: &dyn Model, headroom: f32) -> f32 {
    let undamped = model.frequency() * headroom.sqrt() / STABLE_STEP;
    let half = 0.5 * burden(model) * undamped;
    undamped * (half + (half * half + 1.0).sqrt())
}

/// The material's own damping, as the seconds that it adds to one of the two `h` in the bound.
fn burden(model: &dyn Model) -> f32 {
    2.0 * model.elastic_damping() / (1.0 + 2.0 * LOOK_AHEAD)
}
