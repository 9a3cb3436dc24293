//! Hands the job graph's threads to the solver, which knows them only as a parallel-for.

#![allow(unsafe_code)]

use pliant_schedule::Workers;
use pliant_solver::{Cpu, Simd, Spread};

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
