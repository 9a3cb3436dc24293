//! How long each job took.

use std::time::Duration;

use super::Graph;
use crate::stopwatch::{Slack, Stopwatch};

/// One job's part in the last timed run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing<'a> {
    /// The job's name.
    pub name: &'a str,
    /// For an inner job, the name of its repeated subgraph.
    pub parent: Option<&'a str>,
    /// Wall time from start to end, summed over the calls. Items run side by side, so inner jobs can add up to more
    /// than their parent. Zero where there is no clock.
    pub time: Duration,
    /// The part of `time` that no number of threads would shorten: each parallel loop counts as its longest index.
    /// It is measured in runs on one thread, and not for inner jobs; otherwise it equals `time`.
    pub span: Duration,
    /// How often it ran: once, or for an inner job, once for each item and round.
    pub calls: u64,
}

impl<'a> Timing<'a> {
    fn new(name: &'a str, parent: Option<&'a str>, stopwatch: &Stopwatch) -> Self {
        Self { name, parent, time: stopwatch.elapsed(), span: stopwatch.elapsed(), calls: stopwatch.calls() }
    }
}

impl Graph {
    /// Turns timing on or off. It starts off, because it reads the clock twice for every call of every job, and
    /// on one thread once for every index of a parallel loop.
    pub fn set_timed(&mut self, timed: bool) {
        self.timed = timed;
    }

    /// The jobs of the last timed run, in the order of a serial run, with inner jobs after their parent.
    pub fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        self.in_order().flat_map(|job| {
            let inner = job.stages.iter().map(|stage| Timing::new(&stage.name, Some(&job.name), &stage.stopwatch));
            let whole = Timing::new(&job.name, None, &job.stopwatch);
            std::iter::once(Timing { span: whole.time.saturating_sub(job.slack.total()), ..whole }).chain(inner)
        })
    }

    pub(super) fn reset_timings(&mut self) {
        for (job, _) in &mut self.jobs {
            (job.stopwatch, job.slack) = (Stopwatch::default(), Slack::default());
            job.stages.iter_mut().for_each(|stage| stage.stopwatch = Stopwatch::default());
        }
    }
}
