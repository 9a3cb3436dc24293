//! Parallel loops.

use std::fmt;

use crate::stopwatch::Slack;
use crate::team::{Place, Team};

/// Spreads loops over the threads that are idle.
///
/// The calling thread works on a loop too, and a call returns when every index has been run. Loops may nest, and none
/// allocates. Which thread runs an index is not defined, so for results that repeat to the bit let each index write
/// only what is its own. Aim for 2 µs of work or more in a loop; a loop of one index costs nothing extra.
///
/// If the closure panics, indices that have not started are skipped, and the panic goes on in the calling thread.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    team: Option<&'a Team>,
    place: Place,
    /// Set in a timed run on one thread.
    slack: Option<&'a Slack>,
}

impl<'a> Workers<'a> {
    /// Runs every loop on the calling thread, in order.
    pub const SERIAL: Self = Self { team: None, place: Place::CALLER, slack: None };

    pub(crate) fn of(team: &'a Team) -> Self {
        Self { team: Some(team), ..Self::SERIAL }
    }

    pub(crate) fn measuring(slack: Option<&'a Slack>) -> Self {
        Self { slack, ..Self::SERIAL }
    }

    /// The most threads that may work on a loop, the calling one included.
    pub fn threads(&self) -> usize {
        self.team.map_or(1, Team::threads)
    }

    /// Calls `work` with each index below `count`.
    #[inline]
    pub fn for_each(&self, count: usize, work: impl Fn(usize) + Sync) {
        self.fork(count, |index, _| work(index));
    }

    /// Calls `work` with each item and its index.
    #[inline]
    pub fn for_each_mut<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        self.fork_chunks(items, 1, |index, item, _| work(index, &mut item[0]));
    }

    /// Calls `work` with each run of `length` items, and the index of its first. The last run may be shorter.
    ///
    /// # Panics
    ///
    /// If `length` is zero.
    #[inline]
    pub fn for_each_chunk_mut<T: Send>(&self, items: &mut [T], length: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        self.fork_chunks(items, length, |start, chunk, _| work(start, chunk));
    }

    /// Like `for_each`, and gives each call the workers that suit a loop nested in it.
    #[inline]
    pub(crate) fn fork(&self, count: usize, work: impl Fn(usize, Self) + Sync) {
        match (self.team, self.slack) {
            (Some(team), _) if count > 1 => team.share(self.place, count, &|range, place| {
                range.for_each(|index| work(index, Self { place, ..*self }));
            }),
            (_, Some(slack)) if count > 1 => slack.run_loop(count, &|index| work(index, *self)),
            _ => (0..count).for_each(|index| work(index, *self)),
        }
    }

    #[inline]
    #[allow(unsafe_code)]
    pub(crate) fn fork_chunks<T: Send>(
        &self,
        items: &mut [T],
        length: usize,
        work: impl Fn(usize, &mut [T], Self) + Sync,
    ) {
        struct Base<T>(*mut T);
        // SAFETY: each item is reached by one thread only, which is as good as sending it there.
        unsafe impl<T: Send> Sync for Base<T> {}

        assert!(length > 0, "a chunk must hold at least one item");
        let (base, total) = (&Base(items.as_mut_ptr()), items.len());
        self.fork(total.div_ceil(length), move |chunk, workers| {
            let (Base(first), start) = (base, chunk * length);
            // SAFETY: the range lies in `items`, which stays borrowed until `fork` returns, and `fork` gives out each
            // chunk number once, so no two ranges overlap.
            let chunk = unsafe { std::slice::from_raw_parts_mut(first.add(start), length.min(total - start)) };
            work(start, chunk, workers);
        });
    }
}

impl fmt::Debug for Workers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workers").field("threads", &self.threads()).finish()
    }
}
