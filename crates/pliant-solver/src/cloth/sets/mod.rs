//! Links that belong to no thread, solved sixteen at a time.
//!
//! They are cut into patches. A patch copies its particles into a buffer that fits the first-level cache, corrects all
//! its links there, and adds what changed to the velocities. The buffer holds offsets from the patch's own middle, so
//! its precision follows the size of the elements and not that of the cloth.

mod buffer;
mod pack;
mod solve;

use glam::Vec3;

use self::pack::Patch;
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
pub(super) struct Sets(Stages<Patch>);

impl Sets {
    pub fn new(links: [Vec<Link>; KINDS], points: &[Vec3]) -> Self {
        Self(pack::stages(links, points))
    }

    pub fn solve(&self, cpu: Cpu, particles: &mut ParticlesMut, laws: [Law; KINDS], h: f32) {
        let input = solve::Input { positions: particles.positions, laws, h };
        self.0.run(cpu, particles.velocities, |patch, velocities| solve::solve(cpu.simd, patch, &input, velocities));
    }
}
