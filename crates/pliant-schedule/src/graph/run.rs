//! One run of a graph.

#![allow(unsafe_code)]

use std::sync::PoisonError;
use std::sync::atomic::Ordering::AcqRel;

use super::{Graph, LendError};
use crate::job::Loan;
use crate::stopwatch::Stopwatch;
use crate::{Executor, Resource, Workers};

impl Graph {
    /// Runs every job once, on resources that are lent until it returns. Any that no job declares are ignored.
    ///
    /// After the first run, this allocates nothing.
    ///
    /// # Errors
    ///
    /// If a declared resource is missing, or two have one type. No job has run then.
    ///
    /// # Panics
    ///
    /// If a job does, once the others that had started have ended. Jobs that come after it are not run.
    pub fn run<const N: usize>(&mut self, executor: &Executor, resources: [&mut Resource; N]) -> Result<(), LendError> {
        self.run_from(executor, resources)
    }

    /// Like [`run`](Self::run), for resources whose number is not fixed.
    ///
    /// # Errors
    ///
    /// As for `run`.
    pub fn run_from<'a>(
        &mut self,
        executor: &Executor,
        resources: impl IntoIterator<Item = &'a mut Resource>,
    ) -> Result<(), LendError> {
        self.bind(resources)?;
        if self.timed {
            self.reset_timings();
        }
        let paced = executor.threads() > 1 && !executor.is_eager();
        let parallel = if paced { self.pace.wants_threads() } else { executor.threads() > 1 };
        let stopwatch = Stopwatch::default();
        stopwatch.time(paced, || {
            if parallel {
                self.plan.nodes.iter_mut().for_each(|node| *node.waiting_for.get_mut() = node.predecessors);
                // SAFETY: the resources are bound and borrowed for `'a`, and a root waits for nothing.
                executor.scope(|workers| unsafe { self.run_ready(&self.plan.roots, workers) });
            } else {
                for job in self.in_order() {
                    // SAFETY: the resources are bound and borrowed for `'a`, and one job runs at a time.
                    unsafe { job.run(Workers::measuring(self.timed.then_some(&job.slack)), self.timed) };
                }
            }
        });
        if paced {
            self.pace.record(stopwatch.elapsed());
        }
        Ok(())
    }

    fn bind<'a>(&mut self, resources: impl IntoIterator<Item = &'a mut Resource>) -> Result<(), LendError> {
        self.loans.clear();
        for loan in resources.into_iter().map(Loan::new) {
            if let Some(first) = self.loans.iter().position(|known| known.id == loan.id) {
                return Err(LendError::Duplicate { first, second: self.loans.len() });
            }
            self.loans.push(loan);
        }
        for (job, _) in &mut self.jobs {
            for access in &mut job.accesses {
                if !access.bind(&self.loans) {
                    return Err(LendError::Missing { job: job.name.clone(), resource: access.resource_name() });
                }
            }
        }
        Ok(())
    }

    /// Runs these jobs side by side. The thread that ends a job's last predecessor goes on to run that job.
    ///
    /// # Safety
    ///
    /// The resources must be bound and live, and the predecessors of every job in `ready` must have ended.
    unsafe fn run_ready(&self, ready: &[usize], workers: Workers<'_>) {
        workers.fork(ready.len(), |position, workers| {
            let mut index = ready[position];
            loop {
                // SAFETY: the plan puts every conflicting job before this one, so it has ended, or after, so it waits.
                unsafe { self.job(index).run(workers, self.timed) };
                let node = &self.plan.nodes[index];
                let is_released = |&&next: &&usize| self.plan.nodes[next].waiting_for.fetch_sub(1, AcqRel) == 1;
                let mut released = node.released.lock().unwrap_or_else(PoisonError::into_inner);
                released.clear();
                released.extend(node.successors.iter().filter(is_released));
                match released[..] {
                    [only] => index = only,
                    // SAFETY: each has just lost its last predecessor.
                    _ => return unsafe { self.run_ready(&released, workers) },
                }
            }
        });
    }
}
