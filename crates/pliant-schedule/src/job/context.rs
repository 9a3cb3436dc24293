//! What a running job can reach.
//!
//! Resources come out as plain references, with no lock or counter, because the graph's order already keeps conflicting
//! jobs apart. What is left to check here is that a job stays within its declaration and does not alias with itself.

#![allow(unsafe_code)]

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use super::{Access, Job};
use crate::Workers;

/// A running job's way to its resources and to the other threads.
pub struct Context<'a> {
    pub(super) job: &'a Job,
    pub(super) timed: bool,
    workers: Workers<'a>,
}

impl<'a> Context<'a> {
    /// # Safety
    ///
    /// For all of `'a`, each of the job's accesses must be bound to a live loan, and no conflicting job may run.
    pub(super) unsafe fn new(job: &'a Job, workers: Workers<'a>, timed: bool) -> Self {
        Self { job, timed, workers }
    }

    /// The resource of type `T`.
    ///
    /// # Panics
    ///
    /// Unless the job declared [`reads`](Job::reads) for `T`, and not [`writes`](Job::writes).
    #[track_caller]
    pub fn read<T: Any>(&self) -> &'a T {
        let access = self.access::<T>(false);
        // SAFETY: the loan is live and has this type. This job only reads it, and so does any other that is running.
        unsafe { &*access.address.load(Relaxed).cast() }
    }

    /// The resource of type `T`, to change. Ask once, and keep the reference.
    ///
    /// # Panics
    ///
    /// Unless the job declared [`writes`](Job::writes) for `T`, or if it has already asked in this run.
    #[track_caller]
    pub fn write<T: Any>(&self) -> &'a mut T {
        let access = self.access::<T>(true);
        let taken = access.taken.swap(true, Relaxed);
        assert!(!taken, "job `{}` asked twice to write {}: keep the first reference", self.job.name, type_name::<T>());
        // SAFETY: the loan is live and has this type. No other running job uses it, `read` refuses it, and `taken` lets
        // this line run once.
        unsafe { &mut *access.address.load(Relaxed).cast() }
    }

    /// The threads over which the job can spread its loops.
    pub fn workers(&self) -> Workers<'a> {
        self.workers
    }

    pub(super) fn for_each_item<T: Send>(&self, items: &mut [T], body: impl Fn(&mut T, &Context<'_>) + Sync) {
        self.workers.fork_chunks(items, 1, |_, item, workers| body(&mut item[0], &Context { workers, ..*self }));
    }

    #[track_caller]
    fn access<T: Any>(&self, writes: bool) -> &'a Access {
        let (job, resource) = (&self.job.name, type_name::<T>());
        match self.job.accesses.iter().find(|access| access.id == TypeId::of::<T>()) {
            Some(access) if access.writes == writes => access,
            _ if writes => panic!("job `{job}` did not declare that it writes {resource}"),
            Some(_) => panic!("job `{job}` writes {resource}, so it must read it through `write`"),
            None => panic!("job `{job}` did not declare that it reads {resource}"),
        }
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("job", &self.job.name).finish_non_exhaustive()
    }
}
