//! Steps finite elements, so that a modulus in pascals means the same at any size, frame rate and substep count.
//!
//! Nothing here projects constraints, whose stiffness would depend on an iteration count. Elements only say what forces
//! a shape causes, and one of two integrators turns them into velocities:
//!
//! - While a substep is short against the mesh's fastest vibration, the forces are simply applied (`local`). That is one
//!   pass over the elements, and coupling rows see plain particles.
//! - Otherwise each substep is a backward Euler step, solved for the whole body at once (`global`). Rows then go
//!   through a [`Response`], since a push on one particle moves all of them.
//!
//! Both come to rest where the forces balance, and both keep a free body's linear and angular momentum.

mod elements;
mod field;
mod global;
mod inertia;
mod local;
mod pace;
pub(crate) mod polar;
pub(crate) mod scatter;
pub(crate) mod stiffness;

pub use elements::Elements;
pub(crate) use elements::{Model, Purpose};

pub use global::Response;
use global::{Dents, Global};
use inertia::Inertia;
use local::Local;
use pace::Pace;
use pliant_state::{require, state};

use crate::{Cpu, Particles, ParticlesMut, ParticlesRef, Row};

/// The interior of one soft body or finite-element shell.
///
/// Call [`begin`](Self::begin) once a frame. Then each substep is: predict, apply the last substep's coupling impulses,
/// [`solve`](Self::solve), coupling rows, [`finish`](Self::finish), integrate. Last comes [`end`](Self::end).
///
/// Pins are read from the particles' inverse masses, and may change between frames. Rows after the padding of the mesh's
/// own vertices are left alone.
#[derive(Clone, Debug)]
pub struct Elastic {
    elements: Elements,
    pace: Pace,
    dents: Dents,
    /// Whether the last whole frame used the global method.
    was_stiff: bool,
    // The rest is rebuilt by `begin`, and is no part of the state.
    inertia: Inertia,
    /// The velocities before this substep's forces and impulses.
    previous: Vec<Row>,
    local: Local,
    global: Option<Box<Global>>,
    h: f32,
    stiff: bool,
}

// Its elements are its owner's to store.
state!(Elastic {
    memory: [pace, dents, was_stiff],
    cache: [elements, inertia, previous, local, global, h, stiff],
    check: |elastic| require(elastic.dents.suits(elastic.previous.len()), "the dents are those of another mesh"),
});

impl Elastic {
    /// Steps a [`Volume`](crate::volume::Volume) or a [`Shell`](crate::shell::Shell).
    pub fn new(elements: impl Into<Elements>) -> Self {
        let elements = elements.into();
        let rows = Particles::padded(elements.masses().len());
        Self {
            elements,
            pace: Pace::default(),
            dents: Dents::default(),
            was_stiff: false,
            inertia: Inertia::new(rows),
            previous: vec![[0.0; 4]; rows],
            local: Local::new(rows),
            global: None,
            h: 0.0,
            stiff: false,
        }
    }

    /// The mesh and its material.
    pub fn elements(&self) -> &Elements {
        &self.elements
    }

    /// The mesh and its material, to change. A stiff body factorises again in its next frame.
    pub fn elements_mut(&mut self) -> &mut Elements {
        if let Some(global) = &mut self.global {
            global.invalidate();
        }
        &mut self.elements
    }

    /// How many substeps the body would like in a frame of `dt` seconds. Any other count gives the same material.
    pub fn substeps(&self, particles: ParticlesRef, dt: f32) -> u32 {
        self.pace.substeps(self.elements.model(), particles.first(self.previous.len()), dt)
    }

    /// Starts a frame whose substeps last `h` seconds.
    ///
    /// This allocates only in the first frame that needs the global method.
    pub fn begin(&mut self, cpu: Cpu, particles: ParticlesRef, h: f32) {
        let (model, particles) = (self.elements.model(), particles.first(self.previous.len()));
        self.h = h;
        self.stiff = self.pace.begin(model, particles, h);
        self.previous.copy_from_slice(particles.velocities);
        if self.inertia.weigh(particles.positions, model.masses())
            && let Some(global) = &mut self.global
        {
            global.invalidate();
        }
        if self.stiff {
            let global = self.global.get_or_insert_with(|| Box::new(Global::new(model)));
            global.prepare(cpu.simd, model, &self.inertia, h, self.pace.is_folding().then_some(particles.positions));
        } else {
            self.dents.clear();
        }
    }

    /// Whether this frame uses the global method, so that rows should go through [`response_mut`](Self::response_mut).
    pub fn is_stiff(&self) -> bool {
        self.stiff
    }

    /// Whether a frame is likely to use the global method. The answer holds from one [`end`](Self::end) to the next.
    pub fn expects_stiff(&self) -> bool {
        self.was_stiff || Pace::prefers_global(self.elements.model())
    }

    /// Adds one substep's elastic forces to the velocities.
    pub fn solve(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        let particles = &mut particles.first(self.previous.len());
        let (model, inertia) = (self.elements.model_mut(), &mut self.inertia);
        let mut substep = Substep { cpu, model, inertia, previous: &self.previous, h: self.h };
        let outcome = match &mut self.global {
            Some(global) if self.stiff => global.solve(&mut substep, &self.dents, particles),
            _ => self.local.solve(&mut substep, particles),
        };
        self.pace.record(outcome);
    }

    /// How a stiff body answers impulses between [`solve`](Self::solve) and [`finish`](Self::finish).
    pub fn response(&self) -> Option<&Response> {
        self.global.as_ref().filter(|_| self.stiff).map(|global| &global.response)
    }

    /// As [`response`](Self::response), to apply impulses.
    pub fn response_mut(&mut self) -> Option<&mut Response> {
        self.global.as_mut().filter(|_| self.stiff).map(|global| &mut global.response)
    }

    /// Passes what the rows did on to the whole body. Call it just before integrating.
    pub fn finish(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        let particles = &mut particles.first(self.previous.len());
        if let Some(global) = self.global.as_mut().filter(|_| self.stiff)
            && global.finish(cpu.simd, &self.inertia, &mut self.dents, particles)
        {
            self.pace.stir();
        }
        self.previous.copy_from_slice(particles.velocities);
    }

    /// Ends a frame.
    pub fn end(&mut self) {
        self.was_stiff = self.stiff;
    }

    /// Sets `shape` to what the elements feel of `positions`, which on a stiff body leaves out the dents of its rows.
    pub fn strained_shape(&self, positions: &[Row], shape: &mut Vec<Row>) {
        let count = self.elements.masses().len();
        shape.resize(count, [0.0; 4]);
        self.dents.smooth_out(&positions[..count], shape);
    }

    /// Whether every solve of the last frame met its tolerance. If not, the body lagged behind its forces.
    pub fn converged(&self) -> bool {
        self.pace.converged()
    }

    /// Forgets what it carries between frames. Call it when the particles have been moved by hand.
    pub fn reset(&mut self) {
        self.pace = Pace::default();
        self.dents.clear();
    }

    /// Feeds `write` all that it carries between frames, for a hash.
    pub fn write_state(&self, write: &mut dyn FnMut(&[f32])) {
        write(&self.pace.state());
        write(&[self.was_stiff.into()]);
        self.dents.write_state(write);
    }
}

/// What either integrator works with.
struct Substep<'a> {
    cpu: Cpu<'a>,
    model: &'a mut dyn Model,
    inertia: &'a mut Inertia,
    previous: &'a [Row],
    h: f32,
}

/// How a substep went.
#[derive(Clone, Copy, Debug)]
struct Outcome {
    /// How many times stiffer than at rest the stiffest element was.
    stiffening: f32,
    /// Iterations of the global method.
    iterations: u32,
    /// Whether it had to factorise again, in the shape that the body has now.
    refactorised: bool,
    converged: bool,
}
