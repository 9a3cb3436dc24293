//! One cloth's interior solve.

use std::sync::Arc;

use pliant_simd::Row;
use pliant_state::state;

use super::harness::Harness;
use super::layout::ClothLayout;
use super::link::{Compliance, Stiffness};
use super::pivot;
use super::sets::Law;
use super::substeps::{self, Governor};
use crate::{Cpu, ParticlesMut, ParticlesRef};

/// The share by which an irregular mesh's links shorten freely. Triangles that keep every edge exactly can fold only
/// along straight lines of edges, and the cloth would lock like cardboard; real cloth buckles between the particles.
const IRREGULAR_SLACK: f32 = 0.1;

/// The share of its last correction with which an irregular mesh begins a solve. From a half up, that is unstable.
const CARRIED: f32 = 0.35;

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
    /// Its tethers to attachments, which act when the others do.
    pub harness: Harness,
    governor: Governor,
    /// In 1/kg.
    usual_inverse_mass: f32,
    /// In kg.
    heaviest: f32,
    /// The substep, in seconds.
    h: f32,
    /// Each particle's last velocity correction. Empty if all links are in threads.
    corrections: Vec<Row>,
    anchors: Vec<Row>,
}

state!(ClothSolver {
    kept: [stiffness, tethers],
    memory: [governor, h, corrections],
    derived: [usual_inverse_mass, heaviest],
    cache: [layout, harness, anchors],
});

impl ClothSolver {
    /// Cotton, with its tethers on.
    pub fn new(layout: Arc<ClothLayout>) -> Self {
        let (corrections, anchors) = Default::default();
        Self {
            layout,
            stiffness: Stiffness::COTTON,
            tethers: true,
            harness: Harness::default(),
            governor: Governor::new(),
            usual_inverse_mass: 0.0,
            heaviest: 0.0,
            h: 0.0,
            corrections,
            anchors,
        }
    }

    /// Goes on with another layout of the same particles, as when pins or rest lengths change.
    pub fn set_layout(&mut self, layout: Arc<ClothLayout>) {
        self.layout = layout;
        self.harness = Harness::default();
    }

    /// Forgets the load that the cloth was under, as when it is put somewhere else.
    pub fn forget(&mut self) {
        self.corrections.clear();
    }

    /// The numbers that later frames depend on, besides the particles and the settings.
    pub fn state(&self) -> impl Iterator<Item = f32> {
        self.governor.state().into_iter().chain([self.h]).chain(self.corrections.as_flattened().iter().copied())
    }

    /// Substeps per second that the cloth needs now. Call [`weigh`](Self::weigh) first.
    pub fn substep_rate(&self) -> f32 {
        let for_load = substeps::load_rate(self.heaviest * self.usual_inverse_mass);
        self.governor
            .rate(self.layout.is_pinned)
            .max(for_load)
            .max(substeps::spring_rate(&self.stiffness, self.usual_inverse_mass))
    }

    /// Takes note of the particles' masses, in kg, which decide how many substeps springs and loads need.
    pub fn weigh(&mut self, masses: &[f32]) {
        // The geometric mean, so that neither a load on the hem nor a sliver decides.
        let massive = masses.iter().filter(|&&mass| mass > 0.0);
        let logarithms: f64 = massive.clone().map(|&mass| f64::from(libm::logf(mass))).sum();
        self.usual_inverse_mass = libm::exp(-logarithms / massive.count().max(1) as f64) as f32;
        self.heaviest = masses.iter().copied().fold(0.0, f32::max);
    }

    /// Begins a frame whose substeps last `h` seconds.
    pub fn begin_frame(&mut self, h: f32) {
        if h != self.h {
            let scale = h / self.h;
            self.corrections.as_flattened_mut().iter_mut().for_each(|correction| *correction *= scale);
            self.h = h;
        }
    }

    /// The tethers alone, if they are on, for a cloth that something else holds together.
    pub fn solve_tethers(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        if self.tethers {
            let to_pins =
                |particles: &mut ParticlesMut| self.layout.tethers.solve(cpu, particles, &mut self.anchors, self.h);
            self.harness.solve(particles, self.h, to_pins);
        }
    }

    /// Changes velocities so that the constraints hold at the end of the substep.
    pub fn solve(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        self.solve_tethers(cpu, particles);
        match self.layout.pivot.filter(|_| self.harness.is_idle()) {
            Some(pin) => pivot::without_torque(cpu.simd, pin, particles, |particles| self.solve_links(cpu, particles)),
            None => self.solve_links(cpu, particles),
        }
    }

    fn solve_links(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        let (layout, stiffness, h) = (&*self.layout, &self.stiffness, self.h);

        // Carrying multiplies every steady force, so springs are weakened to come out at their real stiffness.
        let carried = if layout.threads.is_none() && stiffness.is_inextensible() { CARRIED } else { 0.0 };
        let spring = |stiffness: f32| Compliance::uniform(stiffness * (1.0 - carried), h);
        let (bend, shear) = (spring(stiffness.bend), spring(stiffness.shear));
        let stretch = Compliance::new(stiffness.vertical, stiffness.horizontal, h);
        // From soft to hard, since the last to be solved is kept best.
        let laws = [(bend, 0.0), (shear, IRREGULAR_SLACK), (stretch, IRREGULAR_SLACK)];
        let laws = laws.map(|(compliance, slack)| Law { compliance, slack });
        layout.sets.solve(cpu, particles, laws, (&mut self.corrections, carried), h);
        for (threads, compliance) in layout.threads.iter().flatten().zip([shear, stretch]) {
            threads.solve(cpu, particles, compliance, bend, h);
        }
    }

    /// Ends a frame of `dt` seconds, and learns from it how many substeps the next needs.
    ///
    /// It can be left out where the number of substeps is fixed.
    pub fn end_frame(&mut self, cpu: Cpu, particles: ParticlesRef, dt: f32) {
        let reading = self.layout.gauge.read(cpu.simd, particles, &self.stiffness);
        self.governor.observe(reading, dt, self.h);
    }
}
