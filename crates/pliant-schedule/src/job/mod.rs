//! Jobs: what they do, what they touch, and where they go.

mod access;
mod context;
mod repeat;

use std::any::Any;
use std::fmt;
use std::sync::{Mutex, PoisonError};

pub(crate) use access::{Access, Loan};
pub use context::Context;
pub(crate) use repeat::{Phase, Stage};
pub use repeat::{Repeat, Round};

use crate::Workers;
use crate::stopwatch::{Slack, Stopwatch};

/// A value that is lent to a graph for one run. Jobs name it by its type.
pub type Resource = dyn Any + Send + Sync;

type Body = dyn FnMut(&Context<'_>) + Send;

/// A named piece of work, and the resources that it reads and writes.
///
/// Two jobs *conflict* when one writes a resource that the other reads or writes. Such jobs never run at once.
#[must_use = "a job does nothing until it is added to a graph"]
pub struct Job {
    pub(crate) name: String,
    pub(crate) accesses: Vec<Access>,
    pub(crate) after: Vec<String>,
    pub(crate) before: Vec<String>,
    /// The inner jobs, if this is a repeated subgraph.
    pub(crate) stages: Vec<Stage>,
    pub(crate) stopwatch: Stopwatch,
    pub(crate) slack: Slack,
    /// Never contended: the lock only lets whichever thread runs the job mutate it.
    body: Mutex<Box<Body>>,
}

impl Job {
    /// A job that calls `body` once in every run.
    pub fn new(name: impl Into<String>, body: impl FnMut(&Context<'_>) + Send + 'static) -> Self {
        Self {
            name: name.into(),
            accesses: Vec::new(),
            after: Vec::new(),
            before: Vec::new(),
            stages: Vec::new(),
            stopwatch: Stopwatch::default(),
            slack: Slack::default(),
            body: Mutex::new(Box::new(body)),
        }
    }

    /// A parallel-for job: it writes the resource `R`, and calls `body` for each of the `items` in it.
    pub fn for_each<R: Any + Send + Sync, T: Send>(
        name: impl Into<String>,
        items: impl Fn(&mut R) -> &mut [T] + Send + 'static,
        body: impl Fn(&mut T, &Context<'_>) + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, move |context| context.for_each_item(items(context.write()), &body)).writes::<R>()
    }

    /// Declares that the job calls [`Context::read`] for `T`.
    pub fn reads<T: Any + Send + Sync>(self) -> Self {
        self.declare(Access::new::<T>(false))
    }

    /// Declares that the job calls [`Context::write`] for `T`.
    pub fn writes<T: Any + Send + Sync>(self) -> Self {
        self.declare(Access::new::<T>(true))
    }

    /// Makes the job start only when the named one has ended.
    pub fn after(mut self, job: impl Into<String>) -> Self {
        self.after.push(job.into());
        self
    }

    /// Makes the named job start only when this one has ended.
    pub fn before(mut self, job: impl Into<String>) -> Self {
        self.before.push(job.into());
        self
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn declare(mut self, access: Access) -> Self {
        match self.accesses.iter_mut().find(|known| known.id == access.id) {
            Some(known) => known.writes |= access.writes,
            None => self.accesses.push(access),
        }
        self
    }

    /// A resource over which this job and `other` conflict.
    pub(crate) fn conflict_with(&self, other: &Self) -> Option<&Access> {
        let clash = |own: &Access, theirs: &Access| own.id == theirs.id && (own.writes || theirs.writes);
        self.accesses.iter().find(|own| other.accesses.iter().any(|theirs| clash(own, theirs)))
    }

    /// # Safety
    ///
    /// Every access must hold a [`Loan`] that outlasts the call, and no conflicting job may be running.
    #[allow(unsafe_code)]
    pub(crate) unsafe fn run(&self, workers: Workers<'_>, timed: bool) {
        let mut body = self.body.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the caller's promise is the one that a context needs.
        let context = unsafe { Context::new(self, workers, timed) };
        self.stopwatch.time(timed, || body(&context));
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("name", &self.name).finish_non_exhaustive()
    }
}
