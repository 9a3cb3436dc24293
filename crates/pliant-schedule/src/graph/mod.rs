//! The graph: building it, running it, and looking at it.

mod dot;
mod error;
mod pace;
mod plan;
mod run;
mod timing;

pub use error::{BuildError, LendError};
use pace::Pace;
use plan::{Placement, Plan};
pub use timing::Timing;

use crate::Job;
use crate::job::Loan;

/// Collects the jobs of a [`Graph`].
#[derive(Debug, Default)]
#[must_use = "call `build` to get the graph"]
pub struct GraphBuilder {
    jobs: Vec<(Job, Placement)>,
}

impl GraphBuilder {
    /// Adds a job to the graph's own sequence. It runs after the earlier jobs of that sequence that it conflicts with,
    /// and may run beside the others.
    pub fn then(mut self, job: impl Into<Job>) -> Self {
        self.jobs.push((job.into(), Placement::InSequence));
        self
    }

    /// Adds a job that is placed only by [`Job::after`] and [`Job::before`].
    pub fn insert(mut self, job: impl Into<Job>) -> Self {
        self.jobs.push((job.into(), Placement::ByName));
        self
    }

    /// Works out the order.
    ///
    /// # Errors
    ///
    /// A repeated or unknown name, a cycle, a conflict that is left unordered, or more than 1,024 jobs.
    pub fn build(self) -> Result<Graph, BuildError> {
        let plan = Plan::new(&self.jobs)?;
        Ok(Graph { jobs: self.jobs, plan, loans: Vec::new(), pace: Pace::default(), timed: false })
    }
}

/// Jobs in a checked order, ready to run any number of times.
pub struct Graph {
    jobs: Vec<(Job, Placement)>,
    plan: Plan,
    /// Kept between runs only for its capacity.
    loans: Vec<Loan>,
    pace: Pace,
    timed: bool,
}

impl Graph {
    /// Starts an empty graph.
    pub fn builder() -> GraphBuilder {
        GraphBuilder::default()
    }

    /// Adds a job that is placed only by [`Job::after`] and [`Job::before`].
    ///
    /// # Errors
    ///
    /// As for [`GraphBuilder::build`]. The graph then stays as it was.
    pub fn insert(&mut self, job: impl Into<Job>) -> Result<(), BuildError> {
        self.jobs.push((job.into(), Placement::ByName));
        self.plan = Plan::new(&self.jobs).inspect_err(|_| drop(self.jobs.pop()))?;
        Ok(())
    }

    /// Takes a job out, and hands it back.
    ///
    /// # Errors
    ///
    /// If there is no such job, or another job's place depends on it. The graph then stays as it was.
    pub fn remove(&mut self, name: &str) -> Result<Job, BuildError> {
        let index = plan::find(&self.jobs, name)?;
        let removed = self.jobs.remove(index);
        match Plan::new(&self.jobs) {
            Ok(plan) => {
                self.plan = plan;
                Ok(removed.0)
            }
            Err(error) => {
                self.jobs.insert(index, removed);
                Err(error)
            }
        }
    }

    /// The jobs' names, in the order of a serial run.
    pub fn jobs(&self) -> impl Iterator<Item = &str> {
        self.in_order().map(Job::name)
    }

    /// The pairs of jobs of which the second waits for the first, less those that other pairs imply.
    pub fn edges(&self) -> impl Iterator<Item = (&str, &str)> {
        self.plan.edges().map(|(from, to)| (self.job(from).name(), self.job(to).name()))
    }

    fn job(&self, index: usize) -> &Job {
        &self.jobs[index].0
    }

    fn in_order(&self) -> impl Iterator<Item = &Job> {
        self.plan.order.iter().map(|&index| self.job(index))
    }
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.jobs()).finish()
    }
}
