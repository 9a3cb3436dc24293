//! Links that belong to no thread, solved sixteen at a time.

mod pack;
mod solve;

use glam::Vec3;

use self::pack::Patch;
use super::link::{Compliance, Link};
use super::stages::Stages;
use crate::{Cpu, ParticlesMut};

/// Links of one kind, ready to solve.
#[derive(Debug)]
pub(super) struct Sets {
    stages: Stages<Patch>,
    slack: f32,
}

impl Sets {
    /// Each link may shorten freely by the share `slack` of its length.
    pub fn new(links: Vec<Link>, points: &[Vec3], slack: f32) -> Self {
        Self { stages: pack::stages(links, points), slack }
    }

    pub fn solve(&self, cpu: Cpu, particles: &mut ParticlesMut, compliance: Compliance, h: f32) {
        if compliance.is_off() {
            return;
        }
        let input = solve::Input { positions: particles.positions, compliance, shortest: 1.0 - self.slack, h };
        self.stages
            .run(cpu, particles.velocities, |patch, velocities| solve::solve(cpu.simd, patch, &input, velocities));
    }
}
