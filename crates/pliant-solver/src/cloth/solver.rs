//! One cloth's interior solve.

use std::sync::Arc;

use pliant_simd::Row;

use super::layout::{ClothLayout, Group};
use super::link::{Compliance, Stiffness};
use super::substeps::{self, Governor};
use crate::particles::PARTICLES_PER_TASK;
use crate::{Cpu, ParticlesMut, ParticlesRef};

/// The share of its last correction with which an irregular mesh's particle begins the next. It stands in for the
/// tension that a link-by-link solve forgets; twice this is unstable.
const CARRIED_CORRECTION: f32 = 0.3;

/// The fabric model of one cloth: its stiffness, and what it remembers between substeps.
///
/// A frame is [`begin_frame`](Self::begin_frame), the substeps, and [`end_frame`](Self::end_frame). A substep is
/// [`predict`](ParticlesMut::predict), [`blow`](super::Airflow::blow), [`solve`](Self::solve) and
/// [`integrate`](ParticlesMut::integrate).
#[derive(Clone, Debug)]
pub struct ClothSolver {
    layout: Arc<ClothLayout>,
    /// How stiff each kind of constraint is.
    pub stiffness: Stiffness,
    /// Whether the fabric's tethers act.
    pub tethers: bool,
    governor: Governor,
    /// The substep, in seconds.
    h: f32,
    /// Each particle's last velocity correction. Empty on a woven mesh.
    corrections: Vec<Row>,
    anchors: Vec<Row>,
}

impl ClothSolver {
    /// Cotton, with its tethers on.
    pub fn new(layout: Arc<ClothLayout>) -> Self {
        let (corrections, anchors) = Default::default();
        Self {
            layout,
            stiffness: Stiffness::COTTON,
            tethers: true,
            governor: Governor::new(),
            h: 0.0,
            corrections,
            anchors,
        }
    }

    /// Goes on with another layout of the same particles, as when pins or rest lengths change.
    pub fn set_layout(&mut self, layout: Arc<ClothLayout>) {
        self.layout = layout;
    }

    /// Forgets the load that the cloth was under, as when it is put somewhere else.
    pub fn forget(&mut self) {
        self.corrections.clear();
    }

    /// The numbers that later frames depend on, besides the particles and the settings.
    pub fn state(&self) -> impl Iterator<Item = f32> {
        [self.governor.rate, self.h].into_iter().chain(self.corrections.as_flattened().iter().copied())
    }

    /// Substeps per second that the cloth needs now, if its particles typically have `inverse_mass`, in 1/kg.
    pub fn substep_rate(&self, inverse_mass: f32) -> f32 {
        self.governor.rate.max(substeps::spring_rate(&self.stiffness, inverse_mass))
    }

    /// Begins a frame whose substeps last `h` seconds.
    pub fn begin_frame(&mut self, h: f32) {
        if h != self.h {
            let scale = h / self.h;
            self.corrections.as_flattened_mut().iter_mut().for_each(|correction| *correction *= scale);
            self.h = h;
        }
    }

    /// Changes velocities so that the constraints hold at the end of the substep.
    pub fn solve(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        let (layout, stiffness, h) = (&*self.layout, &self.stiffness, self.h);
        let stretch = Compliance::new(stiffness.vertical, stiffness.horizontal, h);
        let (shear, bend) = (Compliance::uniform(stiffness.shear, h), Compliance::uniform(stiffness.bend, h));
        let solve = |group: &Group, particles: &mut ParticlesMut, compliance| {
            group.sets.solve(cpu, particles, compliance, h);
            if let Some(threads) = &group.threads {
                threads.solve(cpu, particles, compliance, bend, h);
            }
        };

        // From soft to hard, since the last to be solved is kept best.
        if self.tethers {
            layout.tethers.solve(cpu, particles, &mut self.anchors, h);
        }
        layout.bend.solve(cpu, particles, bend, h);
        solve(&layout.shear, particles, shear);
        // A carried correction would stiffen a spring.
        if layout.woven || !stiffness.is_inextensible() {
            self.corrections.clear();
            solve(&layout.stretch, particles, stretch);
        } else {
            self.corrections.resize(particles.velocities.len(), [0.0; 4]);
            carry(cpu, particles, &mut self.corrections);
            solve(&layout.stretch, particles, stretch);
            remember(cpu, particles, &mut self.corrections);
        }
    }

    /// Ends a frame of `dt` seconds, and learns from it how many substeps the next needs.
    ///
    /// It can be left out where the number of substeps is fixed.
    pub fn end_frame(&mut self, cpu: Cpu, particles: ParticlesRef, dt: f32) {
        let strain = self.layout.gauge.read(cpu.simd, particles.positions, &self.stiffness);
        self.governor.observe(strain, dt, self.h);
    }
}

/// Adds a share of each last correction to the velocities, and leaves the velocities from before in its place.
fn carry(cpu: Cpu, particles: &mut ParticlesMut, corrections: &mut [Row]) {
    cpu.for_each_chunk_pair(particles.velocities, corrections, PARTICLES_PER_TASK, |_, velocities, corrections| {
        for (velocity, correction) in velocities.as_flattened_mut().iter_mut().zip(corrections.as_flattened_mut()) {
            (*velocity, *correction) = (*velocity + CARRIED_CORRECTION * *correction, *velocity);
        }
    });
}

/// Turns the velocities that [`carry`] left into the corrections made since.
fn remember(cpu: Cpu, particles: &mut ParticlesMut, corrections: &mut [Row]) {
    cpu.for_each_chunk_pair(particles.velocities, corrections, PARTICLES_PER_TASK, |_, velocities, before| {
        for (velocity, before) in velocities.as_flattened().iter().zip(before.as_flattened_mut()) {
            let correction = velocity - *before;
            *before = if correction.abs() < crate::particles::LEAST_SPEED { 0.0 } else { correction };
        }
    });
}
