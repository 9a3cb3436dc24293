//! Links that belong to no thread, solved sixteen at a time.
//!
//! They are cut into patches. A patch copies its particles' predicted positions into a buffer that fits the first-level
//! cache, corrects all its links there, and copies them back.

mod buffer;
mod pack;
mod predict;
mod solve;

use glam::Vec3;
use pliant_geometry::Aabb;
use pliant_simd::Row;

use self::pack::Patch;
use self::predict::Prediction;
use super::link::{Compliance, Link};
use super::stages::Stages;
use crate::{Cpu, ParticlesMut};

/// The kinds of link, in the order in which a patch solves them.
const KINDS: usize = 3;

/// How one kind of link behaves.
#[derive(Clone, Copy)]
pub(super) struct Law {
    pub compliance: Compliance,
    /// The share of its length by which a link shortens freely.
    pub slack: f32,
}

/// Links of three kinds, ready to solve.
#[derive(Debug)]
pub(super) struct Sets {
    patches: Stages<Patch>,
    /// The particle nearest the middle, if there are any links.
    middle: Option<usize>,
}

impl Sets {
    pub fn new(links: [Vec<Link>; KINDS], points: &[Vec3], inverse_masses: &[f32]) -> Self {
        let center = Aabb::from_points(points.iter().copied()).center();
        let distance = |&particle: &usize| points[particle].distance_squared(center);
        let middle = (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let middle = middle.filter(|_| links.iter().any(|links| !links.is_empty()));
        Self { patches: pack::stages(links, points, inverse_masses), middle }
    }

    /// Begins from the share `carried` of `corrections`, and leaves there how it changed each velocity.
    pub fn solve(
        &self,
        cpu: Cpu,
        particles: &mut ParticlesMut,
        laws: [Law; KINDS],
        (corrections, carried): (&mut Vec<Row>, f32),
        h: f32,
    ) {
        let Some(middle) = self.middle else { return };
        let [x, y, z, _] = particles.positions[middle];
        let prediction = Prediction { middle: [x, y, z, 0.0], carried, h };
        corrections.resize(particles.velocities.len(), [0.0; 4]);
        prediction.begin(cpu, particles, corrections);
        self.patches.run(cpu, corrections, |patch, predicted| solve::solve(cpu.simd, patch, laws, predicted));
        prediction.end(cpu, particles, corrections);
    }
}
