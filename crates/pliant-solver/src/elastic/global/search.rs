//! Finds the velocities of a backward Euler step, as the least of `½ |v - v*|²_M + E(x + h v)`.
//!
//! The method is L-BFGS with the turned factorisation as its first inverse Hessian (Liu, Bouaziz and Kavan 2017). At
//! small strains that is nearly Newton's method; the remembered steps learn what the rest shape does not know. Only
//! gradients are used, because in `f32` a stiff body's energy is mostly rounding.

use pliant_geometry::math::{clamp, max, min};
use pliant_simd::Row;

use super::inverse::Inverse;
use crate::elastic::field;
use crate::elastic::{Outcome, Purpose, Substep};

/// Steps that are remembered.
const MEMORY: usize = 8;

/// Iterations after which a solve gives up, so that a frame's cost stays bounded.
const MOST_ITERATIONS: u32 = 42;

/// A solve ends when its next step is this share of its first. That step is still taken, and no error lasts: the next
/// substep starts from it.
const TOLERANCE: f32 = 0.03;

/// It also ends when the step would move the body by less than this share of its coordinates, which is rounding.
const RESOLUTION: f32 = 8.0 * f32::EPSILON;

/// It has not converged while the step would move the body by more than this share of an element.
const VISIBLE: f32 = 1e-3;

/// A step is too long if the slope at its end climbs by more than this share of the fall at its start.
const OVERSHOOT: f32 = 0.8;

/// How often one step may be shortened.
const MOST_SHORTENINGS: usize = 8;

/// Iterations after which a thin body is factorised again, in the shape that it has reached.
const STALE_AFTER: u32 = 7;

#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    /// `x`
    pub start: &'a [Row],
    /// `v*`
    pub predicted: &'a [Row],
}

/// A step and the change of gradient that it caused.
#[derive(Clone, Debug)]
struct Secant {
    step: Vec<Row>,
    change: Vec<Row>,
    /// Their dot product.
    curvature: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Search {
    /// The newest first.
    secants: [Secant; MEMORY],
    remembered: usize,
    gradient: Vec<Row>,
    last_gradient: Vec<Row>,
    /// The opposite of the next step.
    ascent: Vec<Row>,
    points: Vec<Row>,
}

impl Search {
    pub fn new(rows: usize) -> Self {
        let zeros = || vec![[0.0; 4]; rows];
        let secants = std::array::from_fn(|_| Secant { step: zeros(), change: zeros(), curvature: 0.0 });
        Self { secants, remembered: 0, gradient: zeros(), last_gradient: zeros(), ascent: zeros(), points: zeros() }
    }

    /// Improves the guess in `velocities`.
    pub fn run(
        &mut self,
        substep: &mut Substep,
        inverse: &mut Inverse,
        problem: Problem,
        velocities: &mut [Row],
    ) -> Outcome {
        self.remembered = 0;
        let stiffening = self.evaluate(substep, problem, velocities);
        let mut outcome = Outcome { stiffening, iterations: 0, refactorised: false, converged: true };
        let visible = VISIBLE * substep.model.element_size() / substep.h;
        // Padding rows stay behind as the body travels, and are no part of its state.
        let extent = field::greatest(&problem.start[..substep.model.rest().len()]);
        let mut tolerance = RESOLUTION * extent / substep.h;
        loop {
            let speed = self.aim(substep, inverse);
            outcome.iterations += 1;
            if speed <= tolerance {
                field::add(velocities, -1.0, &self.ascent);
                return outcome;
            }
            if outcome.iterations == MOST_ITERATIONS || !speed.is_finite() {
                return Outcome { converged: speed < visible, ..outcome };
            }
            if outcome.iterations == 1 {
                tolerance = max(min(TOLERANCE * speed, visible), tolerance);
            }
            outcome.stiffening = self.advance(substep, problem, velocities);
            if substep.model.is_thin() && outcome.iterations.is_multiple_of(STALE_AFTER) {
                inverse.prepare(substep.cpu.simd, substep.model, substep.inertia, substep.h, Some(&self.points));
                (self.remembered, outcome.refactorised) = (0, true);
            }
        }
    }

    /// Sets the gradient `M (v - v*) - h f(x + h v)`, and returns the stiffening.
    fn evaluate(&mut self, substep: &mut Substep, problem: Problem, velocities: &[Row]) -> f32 {
        let Substep { cpu, h, .. } = *substep;
        field::combine(&mut self.points, problem.start, h + substep.model.elastic_damping(), velocities);
        self.gradient.fill([0.0; 4]);
        let stiffening = substep.model.add_forces(cpu, &self.points, Purpose::Global, &mut self.gradient);
        let particles = velocities.iter().zip(problem.predicted).zip(substep.inertia.masses());
        for (gradient, ((velocity, predicted), &mass)) in self.gradient.iter_mut().zip(particles) {
            let duration = if mass > 0.0 { h } else { 0.0 };
            *gradient = std::array::from_fn(|k| mass * (velocity[k] - predicted[k]) - duration * gradient[k]);
        }
        substep.inertia.balance(cpu.simd, &mut self.gradient);
        stiffening
    }

    /// Chooses the next step, and returns its root mean square by mass, in m/s.
    fn aim(&mut self, substep: &Substep, inverse: &mut Inverse) -> f32 {
        let (secants, ascent) = (&self.secants[..self.remembered], &mut self.ascent);
        ascent.copy_from_slice(&self.gradient);
        let mut shares = [0.0; MEMORY];
        for (secant, share) in secants.iter().zip(&mut shares) {
            *share = field::dot(&secant.step, ascent) / secant.curvature;
            field::add(ascent, -*share, &secant.change);
        }
        inverse.apply(substep.cpu.simd, substep.inertia, ascent);
        for (secant, share) in secants.iter().zip(&shares).rev() {
            let excess = field::dot(&secant.change, ascent) / secant.curvature;
            field::add(ascent, share - excess, &secant.step);
        }
        substep.inertia.typical_speed(ascent)
    }

    /// Takes the step, or as much of it as goes downhill, and remembers what it showed. Returns the stiffening.
    fn advance(&mut self, substep: &mut Substep, problem: Problem, velocities: &mut [Row]) -> f32 {
        std::mem::swap(&mut self.gradient, &mut self.last_gradient);
        let fall = field::dot(&self.last_gradient, &self.ascent);
        let mut length = 1.0;
        field::add(velocities, -length, &self.ascent);
        let mut stiffening = self.evaluate(substep, problem, velocities);
        for _ in 0..MOST_SHORTENINGS {
            let climb = -field::dot(&self.gradient, &self.ascent);
            if climb <= OVERSHOOT * fall {
                break;
            }
            let shorter = length * clamp(fall / (fall + climb), 0.15, 0.8);
            field::add(velocities, length - shorter, &self.ascent);
            length = shorter;
            stiffening = self.evaluate(substep, problem, velocities);
        }

        let curvature = length * (fall - field::dot(&self.gradient, &self.ascent));
        // Where the body buckles the curvature is negative, and such a secant would aim uphill.
        if curvature > 1e-3 * length * fall.abs() {
            self.secants.rotate_right(1);
            self.remembered = MEMORY.min(self.remembered + 1);
            let newest = &mut self.secants[0];
            newest.step.fill([0.0; 4]);
            field::add(&mut newest.step, -length, &self.ascent);
            field::combine(&mut newest.change, &self.gradient, -1.0, &self.last_gradient);
            newest.curvature = curvature;
        }
        stiffening
    }
}
