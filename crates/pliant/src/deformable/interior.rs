//! What holds a deformable together. This is the one place that tells the kinds apart.

use pliant_solver::{Cpu, ParticlesMut, ParticlesRef, Substep};

use crate::ActorKind;
use crate::cloth::Textile;
use crate::hash::Digest;
use crate::settings::Settings;

#[derive(Clone, Debug)]
pub(crate) enum Interior {
    Cloth(Textile),
}

impl Interior {
    pub fn kind(&self) -> ActorKind {
        match self {
            Self::Cloth(_) => ActorKind::Surface,
        }
    }

    /// How many vertices the user's mesh has.
    pub fn vertex_count(&self) -> usize {
        match self {
            Self::Cloth(textile) => textile.fabric.particle_of().len(),
        }
    }

    /// The particle of one of the user's vertices, which must exist.
    #[inline]
    pub fn particle_of(&self, vertex: u32) -> u32 {
        match self {
            Self::Cloth(textile) => textile.fabric.particle_of()[vertex as usize],
        }
    }

    /// Visits the particles that carry a point of one of the user's colliding elements, with their weights.
    /// `None` if there is no such element.
    pub fn carriers(&self, element: u32, weights: [f32; 4], mut visit: impl FnMut(u32, f32)) -> Option<()> {
        match self {
            Self::Cloth(textile) => {
                let corners = textile.fabric.triangle_particles(element)?;
                corners.into_iter().zip(weights).for_each(|(particle, weight)| visit(particle, weight));
            }
        }
        Some(())
    }

    /// One of the user's colliding elements that holds a particle, if any does.
    pub fn element_at(&self, particle: u32) -> Option<u32> {
        match self {
            Self::Cloth(textile) => textile.fabric.triangle_at(particle),
        }
    }

    /// The triangles of its surface, by particle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        match self {
            Self::Cloth(textile) => textile.fabric.triangles(),
        }
    }

    /// The typical length of an edge, in metres.
    pub fn spacing(&self) -> f32 {
        match self {
            Self::Cloth(textile) => textile.layout.spacing(),
        }
    }

    /// Whether its particles meet static and kinematic primitives as obstacles, one by one.
    pub fn takes_obstacles(&self) -> bool {
        match self {
            Self::Cloth(_) => true,
        }
    }

    /// The speed, in m/s, towards which something other than gravity and contact may drive it within a frame.
    pub fn drift(&self, settings: &Settings) -> glam::Vec3 {
        match self {
            Self::Cloth(textile) => textile.felt_wind(settings),
        }
    }

    /// Takes note of new masses.
    pub fn weigh(&mut self, masses: &[f32]) {
        match self {
            Self::Cloth(textile) => textile.weigh(masses),
        }
    }

    /// Forgets what it has learnt from its last shape.
    pub fn forget(&mut self) {
        match self {
            Self::Cloth(textile) => textile.solver.forget(),
        }
    }

    /// The substeps a second that it wants in a frame of `dt` seconds.
    pub fn substep_rate(&mut self, _particles: ParticlesRef, _dt: f32) -> f32 {
        match self {
            Self::Cloth(textile) => textile.solver.substep_rate(textile.typical_inverse_mass),
        }
    }

    /// Before the first substep of `h` seconds.
    pub fn begin_frame(&mut self, _cpu: Cpu, _particles: &mut ParticlesMut, h: f32) {
        match self {
            Self::Cloth(textile) => textile.solver.begin_frame(h),
        }
    }

    /// Forces from outside that only this kind feels.
    pub fn predict(&mut self, cpu: Cpu, particles: &mut ParticlesMut, settings: &Settings, substep: Substep) {
        match self {
            Self::Cloth(textile) => textile.blow(cpu, particles, settings, substep),
        }
    }

    pub fn solve(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        match self {
            Self::Cloth(textile) => textile.solver.solve(cpu, particles),
        }
    }

    /// After the rows, and before positions move.
    pub fn finish_substep(&mut self, _cpu: Cpu, _particles: &mut ParticlesMut) {}

    /// After the last substep of a frame of `dt` seconds.
    pub fn end_frame(&mut self, cpu: Cpu, particles: ParticlesRef, settings: &Settings, dt: f32) {
        match self {
            Self::Cloth(textile) if settings.substeps.is_none() => textile.solver.end_frame(cpu, particles, dt),
            Self::Cloth(_) => {}
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        match self {
            Self::Cloth(textile) => textile.digest(digest),
        }
    }
}
