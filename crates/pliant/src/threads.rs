//! Hands the job graph's threads to the solver, which knows them only as a parallel-for.

#![allow(unsafe_code)]

use pliant_schedule::Workers;
use pliant_solver::{Cpu, Simd, Spread};

use crate::deformable::Deformable;

/// Deformables with fewer particles than this between them stay on one thread, where a stage takes microseconds.
const LEAST_PARTICLES_TO_SPREAD: usize = 512;

/// Does `work` on each of an island's deformables, side by side.
#[inline]
pub(crate) fn each(cpu: Cpu, deformables: &mut [Box<Deformable>], work: impl Fn(&mut Deformable) + Sync) {
    let mut so_far = 0;
    let is_worth_it = deformables.iter().any(|own| {
        so_far += own.masses.len();
        so_far >= LEAST_PARTICLES_TO_SPREAD
    });
    let cpu = if is_worth_it { cpu } else { Cpu::serial(cpu.simd) };
    cpu.for_each_chunk(deformables, 1, |_, own| work(&mut own[0]));
}

pub(crate) struct Threads<'a>(pub Workers<'a>);

impl Threads<'_> {
    pub fn cpu(&self, simd: Simd) -> Cpu<'_> {
        Cpu::new(simd, self)
    }
}

// SAFETY: `Workers::for_each` calls its task once for each index, and all calls have ended when it returns or unwinds.
unsafe impl Spread for Threads<'_> {
    fn for_each(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        self.0.for_each(count, task);
    }
}
