//! The implicit substep, for bodies too stiff to take their forces directly.
//!
//! Backward Euler asks for the velocities `v` at which `M (v - v*) = h f(x + h v)`, where `v*` is what gravity and the
//! last substep's coupling impulses have left. [`search`] finds them, with the help of `M + h² K` factorised once at
//! rest and turned to follow the body ([`inverse`]). A material's own damping takes the forces that much further ahead.
//!
//! Backward Euler alone would also brake a spin. So a free body's momentum is put into the first guess, and the search
//! moves only in directions that carry none.

mod factor;
mod inverse;
mod response;
mod search;

use inverse::Inverse;
use pliant_simd::{Row, Simd};
pub(super) use response::Dents;
pub use response::Response;
use search::{Problem, Search};

use super::inertia::Inertia;
use super::{Model, Outcome, Substep, field};
use crate::{Particles, ParticlesMut};

#[derive(Clone, Debug)]
pub(super) struct Global {
    pub response: Response,
    inverse: Inverse,
    search: Search,
    /// The positions without their dents.
    start: Vec<Row>,
    /// The velocities of those.
    velocities: Vec<Row>,
    scratch: Vec<Row>,
    element_size: f32,
    h: f32,
    converged: bool,
}

impl Global {
    pub fn new(model: &dyn Model) -> Self {
        let zeros = vec![[0.0; 4]; Particles::padded(model.rest().len())];
        Self {
            response: Response::new(zeros.len()),
            inverse: Inverse::new(model),
            search: Search::new(zeros.len()),
            start: zeros.clone(),
            velocities: zeros.clone(),
            scratch: zeros,
            element_size: model.element_size(),
            h: 0.0,
            converged: true,
        }
    }

    /// Notes that the material, the masses or the pins have changed.
    pub fn invalidate(&mut self) {
        self.inverse.invalidate();
    }

    /// Factorises in `shape`, or else at rest.
    pub fn prepare(&mut self, simd: Simd, model: &dyn Model, inertia: &Inertia, h: f32, shape: Option<&[Row]>) {
        self.h = h;
        self.inverse.prepare(simd, model, inertia, h, shape);
    }

    pub fn solve(&mut self, substep: &mut Substep, dents: &Dents, particles: &mut ParticlesMut) -> Outcome {
        let simd = substep.cpu.simd;
        dents.smooth_out(particles.positions, &mut self.start);
        substep.inertia.fit(simd, &self.start);
        self.guess(substep, particles.velocities);

        field::combine(&mut self.scratch, &self.start, self.h + substep.model.elastic_damping(), &self.velocities);
        self.inverse.follow(simd, &self.scratch);
        let problem = Problem { start: &self.start, predicted: particles.velocities };
        let outcome = self.search.run(substep, &mut self.inverse, problem, &mut self.velocities);

        self.converged = outcome.converged;
        particles.velocities.copy_from_slice(&self.velocities);
        dents.recover(self.h, substep.inertia.motion(simd, &self.velocities).angular, particles.velocities);
        self.response.open(substep.inertia, &self.inverse, dents, particles.as_ref());
        outcome
    }

    /// Guesses that the body goes on deforming as it did, with its new momentum and its pins' new velocities.
    fn guess(&mut self, substep: &Substep, predicted: &[Row]) {
        let (simd, inertia) = (substep.cpu.simd, &*substep.inertia);
        // A free body's vibrations die within a substep if they are all much faster than that.
        let lasting = if inertia.is_free() { self.inverse.softest_share() } else { 1.0 };
        for (particle, (velocity, &mass)) in self.velocities.iter_mut().zip(inertia.masses()).enumerate() {
            *velocity = if mass > 0.0 { substep.previous[particle].map(|v| v * lasting) } else { predicted[particle] };
        }
        field::combine(&mut self.scratch, predicted, -1.0, &self.velocities);
        let missing = inertia.halt(simd, &mut self.scratch);
        inertia.impart(simd, missing, &mut self.velocities);
    }

    /// Gives the body its exact answer to the rows' impulses. Whatever more the rows expected becomes a dent.
    /// Says whether rows hold the body.
    pub fn finish(&mut self, simd: Simd, inertia: &Inertia, dents: &mut Dents, particles: &mut ParticlesMut) -> bool {
        let answer = &mut self.scratch;
        let is_pushed = self.response.close(inertia, particles.velocities, answer);
        if is_pushed {
            let motion = inertia.balance(simd, answer);
            self.inverse.apply(simd, inertia, answer);
            dents.learn(&self.response, &self.inverse, answer);
            field::add(&mut self.velocities, self.response.expected_share(answer), answer);
            inertia.impart(simd, motion, &mut self.velocities);
        }
        dents.absorb(self.h, self.element_size, &self.velocities, particles);
        if !self.converged {
            self.settle(simd, inertia, particles);
        }
        is_pushed
    }

    /// Lets a failed solve move the body but leaves it no speed from that, since its errors would otherwise add up.
    fn settle(&mut self, simd: Simd, inertia: &Inertia, particles: &mut ParticlesMut) {
        for ((deformation, &velocity), &mass) in
            self.scratch.iter_mut().zip(&*particles.velocities).zip(inertia.masses())
        {
            *deformation = if mass > 0.0 { velocity } else { [0.0; 4] };
        }
        inertia.halt(simd, &mut self.scratch);
        field::add(particles.positions, self.h, &self.scratch);
        field::add(particles.velocities, -1.0, &self.scratch);
    }
}
