//! A subgraph that runs for each item of a resource, as often as the item says.

use std::any::Any;
use std::fmt;

use super::{Access, Context, Job};
use crate::Workers;
use crate::stopwatch::Stopwatch;

type StageBody<T> = dyn Fn(&mut T, &Round<'_>) + Send + Sync;

/// When an inner job runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    First,
    Each,
    Last,
}

/// What a graph knows of an inner job.
pub(crate) struct Stage {
    pub name: String,
    pub phase: Phase,
    pub stopwatch: Stopwatch,
}

/// A chain of inner jobs that is repeated for each item of the resource `R`, with the item's own count.
///
/// Items are independent, and are spread over the threads. One thread takes an item through all its rounds, so a small
/// item stays in that core's cache; a large one spreads its stages over the idle threads with [`Round::workers`].
///
/// It goes into a graph like a [`Job`], which it converts into.
#[must_use = "a subgraph does nothing until it is added to a graph"]
pub struct Repeat<R, T> {
    name: String,
    items: fn(&mut R) -> &mut [T],
    count: fn(&T) -> u32,
    reads: Vec<Access>,
    stages: Vec<(Stage, Box<StageBody<T>>)>,
}

impl<R: Any + Send + Sync, T: Send + 'static> Repeat<R, T> {
    /// A subgraph that writes `R`, and runs `count` rounds for each of the `items` in it.
    pub fn new(name: impl Into<String>, items: fn(&mut R) -> &mut [T], count: fn(&T) -> u32) -> Self {
        Self { name: name.into(), items, count, reads: Vec::new(), stages: Vec::new() }
    }

    /// Declares that inner jobs call [`Round::read`] for `S`.
    pub fn reads<S: Any + Send + Sync>(mut self) -> Self {
        self.reads.push(Access::new::<S>(false));
        self
    }

    /// Adds an inner job that runs once for an item, before its rounds. It may still change the item's count.
    pub fn first(self, name: impl Into<String>, body: impl Fn(&mut T, &Round<'_>) + Send + Sync + 'static) -> Self {
        self.stage(Phase::First, name.into(), Box::new(body))
    }

    /// Adds an inner job to the end of every round.
    pub fn each(self, name: impl Into<String>, body: impl Fn(&mut T, &Round<'_>) + Send + Sync + 'static) -> Self {
        self.stage(Phase::Each, name.into(), Box::new(body))
    }

    /// Adds an inner job that runs once for an item, after its rounds.
    pub fn last(self, name: impl Into<String>, body: impl Fn(&mut T, &Round<'_>) + Send + Sync + 'static) -> Self {
        self.stage(Phase::Last, name.into(), Box::new(body))
    }

    /// See [`Job::after`].
    pub fn after(self, job: impl Into<String>) -> Job {
        Job::from(self).after(job)
    }

    /// See [`Job::before`].
    pub fn before(self, job: impl Into<String>) -> Job {
        Job::from(self).before(job)
    }

    fn stage(mut self, phase: Phase, name: String, body: Box<StageBody<T>>) -> Self {
        let position = self.stages.partition_point(|(stage, _)| stage.phase <= phase);
        self.stages.insert(position, (Stage { name, phase, stopwatch: Stopwatch::default() }, body));
        self
    }
}

impl<R: Any + Send + Sync, T: Send + 'static> From<Repeat<R, T>> for Job {
    fn from(Repeat { name, items, count, reads, stages }: Repeat<R, T>) -> Self {
        let (stages, bodies): (Vec<_>, Vec<_>) = stages.into_iter().unzip();
        let job = Self::for_each(name, items, move |item, context| {
            let run = |item: &mut T, phase, index, count| {
                let round = Round { context, index, count };
                for (stage, body) in context.job.stages.iter().zip(&bodies).filter(|(stage, _)| stage.phase == phase) {
                    stage.stopwatch.time(context.timed, || body(item, &round));
                }
            };
            let proposed = count(item);
            run(item, Phase::First, 0, proposed);
            let rounds = count(item);
            (0..rounds).for_each(|index| run(item, Phase::Each, index, rounds));
            run(item, Phase::Last, rounds, rounds);
        });
        reads.into_iter().fold(Self { stages, ..job }, Self::declare)
    }
}

impl<R, T> fmt::Debug for Repeat<R, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repeat").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What an inner job of a [`Repeat`] can reach, besides its item.
#[derive(Debug)]
pub struct Round<'a> {
    context: &'a Context<'a>,
    index: u32,
    count: u32,
}

impl<'a> Round<'a> {
    /// How many rounds this item has completed.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// How many rounds this item has in all.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The shared resource of type `S`.
    ///
    /// # Panics
    ///
    /// Unless the subgraph declared [`reads`](Repeat::reads) for `S`.
    #[track_caller]
    pub fn read<S: Any>(&self) -> &'a S {
        self.context.read()
    }

    /// The threads over which a large item can spread this stage.
    pub fn workers(&self) -> Workers<'a> {
        self.context.workers()
    }
}
