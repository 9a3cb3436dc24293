//! Tasks grouped into stages, within which no two touch the same particle.
//!
//! Audited together with `spread.rs`: the grouping here is what makes sharing the velocities between threads sound.

#![allow(unsafe_code)]

use std::cell::Cell;

use pliant_simd::Row;

use crate::Cpu;

/// Work on a known list of particles.
pub(super) trait Task: Sync {
    /// Every particle whose velocity the task's kernel reads or writes.
    fn reach(&self) -> impl Iterator<Item = u32>;
}

/// Stages run in order; the tasks of one run at once.
#[derive(Debug)]
pub(super) struct Stages<T>(Vec<Vec<T>>);

impl<T: Task> Stages<T> {
    /// Puts each task in the first stage that it does not conflict with.
    pub fn new(tasks: impl IntoIterator<Item = T>, particles: usize) -> Self {
        let (mut waiting, mut stages) = (tasks.into_iter().collect::<Vec<_>>(), Vec::new());
        let mut stage_of = vec![usize::MAX; particles];
        while !waiting.is_empty() {
            let this = stages.len();
            let fits = |task: &mut T| {
                let rows = || task.reach().map(|row| row as usize);
                let free = rows().all(|row| stage_of[row] != this);
                if free {
                    rows().for_each(|row| stage_of[row] = this);
                }
                free
            };
            stages.push(waiting.extract_if(.., fits).collect());
        }
        Self(stages)
    }

    /// Runs every task. `kernel` must reach `velocities` only through its task's [`Task::reach`].
    pub fn run(&self, cpu: Cpu, velocities: &mut [Row], kernel: impl Fn(&T, &[Cell<Row>]) + Sync) {
        for stage in &self.0 {
            let nothing = &mut vec![(); stage.len()];
            // SAFETY: `new` put tasks with a row in common in different stages, and this module's two users, the
            // kernels of threads and sets, use only the rows that `reach` lists.
            unsafe { cpu.for_each_disjoint(velocities, nothing, |task, (), cells| kernel(&stage[task], cells)) };
        }
    }
}
