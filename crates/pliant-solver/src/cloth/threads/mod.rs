//! Nearly straight paths of links, each solved exactly.
//!
//! [`trace`] finds the threads, [`pack`] lays those that share no particle side by side in lanes, and [`solve`] runs them.

mod pack;
mod solve;
mod trace;

use glam::Vec3;

use self::pack::Bundles;
use super::link::{Compliance, Link};
use super::stages::Stages;
use crate::{Cpu, ParticlesMut};

/// The most particles in one thread, which bounds the solver's stack. Longer paths are cut.
const LONGEST: usize = 256;

/// Threads of one kind of link, ready to solve.
#[derive(Debug)]
pub(super) struct Threads(Stages<Bundles>);

impl Threads {
    /// Chains `links` into threads, and takes from `bends` all that lie along those.
    pub fn new(links: &[Link], bends: &mut Vec<Link>, points: &[Vec3]) -> Self {
        let mut threads = trace::threads(links, points);
        trace::take_bends(&mut threads, bends, points.len());
        Self(pack::stages(threads, points.len()))
    }

    pub fn solve(&self, cpu: Cpu, particles: &mut ParticlesMut, links: Compliance, bends: Compliance, h: f32) {
        if links.is_off() && bends.is_off() {
            return;
        }
        let input = solve::Input { positions: particles.positions, links, bends, h };
        self.0
            .run(cpu, particles.velocities, |bundles, velocities| solve::solve(cpu.simd, bundles, &input, velocities));
    }
}
