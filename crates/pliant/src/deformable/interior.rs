//! What holds a deformable together. This is the one place that tells the kinds apart.

use pliant_solver::attachment::Make;
use pliant_solver::elastic::{Elastic, Response};
use pliant_solver::{Cpu, ParticlesMut, ParticlesRef, Substep};

use crate::ActorKind;
use crate::cloth::Textile;
use crate::hash::Digest;
use crate::settings::Settings;
use crate::soft::Tissue;

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "it lives in a boxed deformable")]
pub(crate) enum Interior {
    Cloth(Textile),
    Volume(Tissue),
}

impl Interior {
    pub fn kind(&self) -> ActorKind {
        match self {
            Self::Cloth(_) => ActorKind::Surface,
            Self::Volume(_) => ActorKind::Volume,
        }
    }

    /// How many vertices the user's mesh has.
    pub fn vertex_count(&self) -> usize {
        match self {
            Self::Cloth(textile) => textile.fabric.particle_of().len(),
            Self::Volume(tissue) => tissue.mesh.simulation_mesh().positions().len(),
        }
    }

    /// Where each particle is in its mesh.
    pub fn rest_positions(&self) -> &[[f32; 3]] {
        match self {
            Self::Cloth(textile) => textile.fabric.rest_positions(),
            Self::Volume(tissue) => &tissue.mesh.hull.rest_positions,
        }
    }

    /// The particle of one of the user's vertices, which must exist.
    #[inline]
    pub fn particle_of(&self, vertex: u32) -> u32 {
        match self {
            Self::Cloth(textile) => textile.fabric.particle_of()[vertex as usize],
            Self::Volume(_) => vertex,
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
            Self::Volume(tissue) => {
                let corners = tissue.mesh.collision_mesh().tetrahedra().get(element as usize)?;
                for (&vertex, weight) in corners.iter().zip(weights) {
                    let terms =
                        tissue.mesh.hull.vertex_ride(vertex).terms().into_iter().filter(|&(_, share)| share != 0.0);
                    terms.for_each(|(particle, share)| visit(particle, weight * share));
                }
            }
        }
        Some(())
    }

    /// How many colliding elements the user's mesh has.
    pub fn element_count(&self) -> u32 {
        match self {
            Self::Cloth(textile) => textile.fabric.mesh().triangles().len() as u32,
            Self::Volume(tissue) => tissue.mesh.collision_mesh().tetrahedra().len() as u32,
        }
    }

    /// The particles that collide at the corners of one of those elements. One that was dropped has none.
    pub fn element_particles(&self, element: u32) -> [Option<u32>; 4] {
        match self {
            Self::Cloth(textile) => textile.element_particles(element),
            Self::Volume(tissue) => tissue.mesh.collision_mesh().tetrahedra()[element as usize]
                .map(|vertex| tissue.mesh.hull.particle_of(vertex)),
        }
    }

    /// One of the user's colliding elements that holds a particle, if any does.
    pub fn element_at(&self, particle: u32) -> Option<u32> {
        match self {
            Self::Cloth(textile) => textile.fabric.triangle_at(particle),
            Self::Volume(tissue) => tissue.mesh.hull.tetrahedron_at(particle),
        }
    }

    /// The triangles of its surface, by particle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        match self {
            Self::Cloth(textile) => textile.fabric.triangles(),
            Self::Volume(tissue) => &tissue.mesh.hull.triangles,
        }
    }

    /// The user's colliding element at a point of one of the [`triangles`](Self::triangles), and the point's weights in it.
    #[inline]
    pub fn element_point(&self, triangle: u32, weights @ [a, b, c]: [f32; 3]) -> (u32, [f32; 4]) {
        match self {
            Self::Cloth(Textile { fabric, .. }) => {
                let element = fabric.source_triangles()[triangle as usize];
                // A mirroring scale has swapped the last two corners.
                let as_given = fabric.triangle_particles(element) == Some(fabric.triangles()[triangle as usize]);
                (element, if as_given { [a, b, c, 0.0] } else { [a, c, b, 0.0] })
            }
            Self::Volume(tissue) => tissue.mesh.hull.locate(triangle, weights),
        }
    }

    /// The user's colliding element of one of the [`triangles`](Self::triangles).
    #[inline]
    pub fn element_of(&self, triangle: u32) -> u32 {
        self.element_point(triangle, [0.0; 3]).0
    }

    /// The particles that take a push on a weighted sum of any three, with their shares. Riders pass theirs on.
    #[inline]
    pub fn support(&self, particles @ [a, b, c]: [u32; 3], weights: [f32; 3]) -> [(u32, f32); 4] {
        match self {
            Self::Cloth(_) => [(a, weights[0]), (b, weights[1]), (c, weights[2]), (a, 0.0)],
            Self::Volume(tissue) => tissue.mesh.hull.support(particles, weights),
        }
    }

    /// Brings the particles that ride on others, as a finer collision mesh's do, in line with those.
    pub fn carry_riders(&self, particles: &mut ParticlesMut) {
        if let Self::Volume(tissue) = self {
            tissue.mesh.hull.carry(particles);
        }
    }

    /// How it answers impulses from [`solve`](Self::solve) to [`finish_substep`](Self::finish_substep), if it is stiff.
    pub fn response_mut(&mut self) -> Option<&mut Response> {
        self.elastic_mut()?.response_mut()
    }

    /// Whether it is cloth of the fabric model, and not made of finite elements.
    pub fn is_fabric(&self) -> bool {
        self.elastic().is_none()
    }

    /// Whether it is fabric whose threads are not meant to stretch.
    pub fn is_inextensible(&self) -> bool {
        self.is_fabric() && self.textile().is_some_and(|textile| textile.solver.stiffness.is_inextensible())
    }

    /// How it is expected to be solved in this frame.
    pub fn make(&self) -> Make {
        match (self.elastic().map(Elastic::expects_stiff), self) {
            (None, _) => Make::Fabric,
            (Some(false), _) => Make::Supple,
            (Some(true), Self::Cloth(_)) => Make::StiffShell,
            (Some(true), Self::Volume(_)) => Make::StiffVolume,
        }
    }

    /// Its finite elements, if it has any.
    fn elastic(&self) -> Option<&Elastic> {
        match self {
            Self::Cloth(textile) => textile.plate.as_ref().map(|plate| &plate.elastic),
            Self::Volume(tissue) => Some(&tissue.elastic),
        }
    }

    fn elastic_mut(&mut self) -> Option<&mut Elastic> {
        match self {
            Self::Cloth(textile) => textile.plate.as_mut().map(|plate| &mut plate.elastic),
            Self::Volume(tissue) => Some(&mut tissue.elastic),
        }
    }

    /// The typical length of an edge, in metres.
    pub fn spacing(&self) -> f32 {
        match self {
            Self::Cloth(textile) => textile.layout.spacing(),
            Self::Volume(tissue) => tissue.mesh.hull.spacing,
        }
    }

    /// Whether its particles meet static and kinematic primitives as obstacles, one by one. Those of a stiff body
    /// cannot, since none moves alone, and nor can riders.
    pub fn takes_obstacles(&self) -> bool {
        self.tissue().is_none_or(|tissue| tissue.mesh.hull.is_simulated())
            && !self.elastic().is_some_and(Elastic::expects_stiff)
    }

    /// The speed, in m/s, towards which something other than gravity and contact may drive it within a frame.
    pub fn drift(&self, settings: &Settings) -> glam::Vec3 {
        match self {
            Self::Cloth(textile) => textile.felt_wind(settings),
            Self::Volume(_) => glam::Vec3::ZERO,
        }
    }

    /// Takes note of new masses.
    pub fn weigh(&mut self, masses: &[f32]) {
        match self {
            Self::Cloth(textile) => textile.weigh(masses),
            Self::Volume(_) => {}
        }
    }

    /// Forgets what it has learnt from its last shape.
    pub fn forget(&mut self) {
        self.textile_mut().into_iter().for_each(|textile| textile.solver.forget());
        self.elastic_mut().into_iter().for_each(Elastic::reset);
    }

    /// The substeps a second that it wants in a frame of `dt` seconds.
    pub fn substep_rate(&mut self, particles: ParticlesRef, dt: f32) -> f32 {
        match (self.elastic(), self.textile()) {
            (Some(elastic), _) => elastic.substeps(particles, dt) as f32 / dt,
            (None, textile) => textile.map_or(0.0, |textile| textile.solver.substep_rate()),
        }
    }

    /// Before the first substep of `h` seconds.
    pub fn begin_frame(&mut self, cpu: Cpu, particles: &mut ParticlesMut, h: f32) {
        self.textile_mut().into_iter().for_each(|textile| textile.solver.begin_frame(h));
        self.elastic_mut().into_iter().for_each(|elastic| elastic.begin(cpu, particles.as_ref(), h));
    }

    /// Forces from outside that only this kind feels, after a `kick` in m/s from those that all feel.
    pub fn predict(
        &mut self,
        cpu: Cpu,
        particles: &mut ParticlesMut,
        settings: &Settings,
        kick: glam::Vec3,
        substep: Substep,
    ) {
        match self {
            Self::Cloth(textile) => textile.blow(cpu, particles, settings, kick, substep),
            Self::Volume(_) => {}
        }
    }

    pub fn solve(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        match self {
            Self::Cloth(Textile { solver, plate: None, .. }) => solver.solve(cpu, particles),
            Self::Cloth(Textile { solver, plate: Some(plate), .. }) => {
                solver.solve_tethers(cpu, particles);
                plate.elastic.solve(cpu, particles);
            }
            Self::Volume(tissue) => tissue.elastic.solve(cpu, particles),
        }
        self.carry_riders(particles);
    }

    /// After the rows, and before positions move.
    pub fn finish_substep(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        self.elastic_mut().into_iter().for_each(|elastic| elastic.finish(cpu, particles));
        self.carry_riders(particles);
    }

    /// After the last substep of a frame of `dt` seconds.
    pub fn end_frame(&mut self, cpu: Cpu, particles: ParticlesRef, settings: &Settings, dt: f32) {
        match self {
            Self::Cloth(Textile { solver, plate: None, .. }) if settings.substeps.is_none() => {
                solver.end_frame(cpu, particles, dt)
            }
            _ => self.elastic_mut().into_iter().for_each(Elastic::end),
        }
    }

    /// Whether every solve since [`begin_frame`](Self::begin_frame) met its tolerance.
    pub fn converged(&self) -> bool {
        self.elastic().is_none_or(Elastic::converged)
    }

    pub fn digest(&self, digest: &mut Digest) {
        match self {
            Self::Cloth(textile) => textile.digest(digest),
            Self::Volume(tissue) => tissue.digest(digest),
        }
        if let Some(elastic) = self.elastic() {
            elastic.write_state(&mut |numbers| _ = digest.numbers(numbers));
        }
    }
}
