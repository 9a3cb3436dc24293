//! Threads that share loops.
//!
//! All parallel work is one thing: a loop that its *owner* thread posts, works on, and waits for. Jobs that may run side
//! by side are a loop, the items of a repeated subgraph are a loop inside it, and the stages of a large item are loops
//! inside that. Nothing is queued and nothing is handed to a particular thread: *helpers* that happen to be idle claim
//! indices from whatever is posted. So the owner only ever waits for indices that are being run right now, and a helper
//! that is asleep, descheduled or never started costs speed, not progress.
//!
//! A waiting owner helps too, but only with loops nested deeper than its own. The caller thus joins in on the stages of
//! the last large item, while the owner of a 20 µs stage never wanders off into a whole other item. This cannot
//! deadlock: a task waits only for tasks that began after it did.

mod helpers;
#[cfg(all(test, loom))]
mod models;
mod post;
mod sleep;
mod sync;

use std::panic::resume_unwind;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use crossbeam::utils::CachePadded;

pub use helpers::Helper;
pub(crate) use helpers::Source;
use post::Post;
pub(crate) use post::{Place, Task};
use sleep::{Bed, Sleepers, ones, spin_until};
use sync::{AtomicBool, AtomicU64, AtomicUsize, fence};

/// The most threads in a team: sets of them are the bits of one word.
pub(crate) const MAX_THREADS: usize = u64::BITS as usize;

/// Loops that can be open at once, per thread: room for the three levels of nesting, and for forks of the graph. A loop
/// that finds no free post runs on its owner alone.
const POSTS_PER_THREAD: usize = if cfg!(loom) { 1 } else { 8 };

/// Helpers woken at a time. A wake costs the waker about 5 µs, so it wakes a few, and they wake the rest.
const WAKE_FAN_OUT: usize = 2;

pub(crate) struct Team {
    threads: usize,
    posts: Box<[Post]>,
    /// A bit for each post that has an owner.
    taken: CachePadded<AtomicU64>,
    /// Counts the loops posted so far. It is all that an idle thread watches.
    epoch: CachePadded<AtomicUsize>,
    /// Helpers that are not looking for work, by seat. Seat 0 is the caller's.
    absent_helpers: Sleepers,
    /// Owners that have parked, by post.
    parked_owners: Sleepers,
    owner_beds: Box<[Bed]>,
    source: Source,
    /// Callers that are using the team now.
    callers: AtomicUsize,
    dismissed: AtomicBool,
}

impl Team {
    /// A team of `threads`, the caller included. It starts none itself.
    pub fn new(threads: usize, source: Source) -> Self {
        let posts = (POSTS_PER_THREAD * threads).min(MAX_THREADS);
        Self {
            threads,
            posts: (0..posts).map(|_| Post::new(threads)).collect(),
            taken: CachePadded::default(),
            epoch: CachePadded::default(),
            absent_helpers: Sleepers::new(source.absent_at_first(threads)),
            parked_owners: Sleepers::new(0),
            owner_beds: (0..posts).map(|_| Bed::default()).collect(),
            source,
            callers: AtomicUsize::new(0),
            dismissed: AtomicBool::new(false),
        }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `task` on ranges that cover `0..count` once, and returns when all have ended.
    pub fn share(&self, place: Place, count: usize, task: &Task<'_>) {
        let Some((narrow_count, index)) = u32::try_from(count).ok().and_then(|count| Some((count, self.take_post()?)))
        else {
            return task(0..count, place);
        };
        let post = &self.posts[index];
        #[allow(unsafe_code)]
        // SAFETY: `take_post` made this thread the post's only owner. Nothing below unwinds, as tasks and the host's
        // spawner run under `Post::catching`, and nothing returns before `wait_for` has seen the post finished.
        unsafe {
            post.open(task, narrow_count, place.depth);
        }
        post.catching(|| self.announce(count - 1, place.depth));
        post.work(place.seat);
        self.wait_for(index, place);
        let panic = post.take_panic();
        self.taken.fetch_and(!(1 << index), Release);
        if let Some(payload) = panic {
            resume_unwind(payload);
        }
    }

    fn take_post(&self) -> Option<usize> {
        let first_free = |taken: u64| taken.trailing_ones() as usize;
        let take = |taken: u64| (first_free(taken) < self.posts.len()).then(|| taken | 1 << first_free(taken));
        self.taken.fetch_update(Acquire, Relaxed, take).ok().map(first_free)
    }

    /// Tells the other threads of a loop that has work for `spare` of them.
    fn announce(&self, spare: usize, depth: u32) {
        self.epoch.fetch_add(1, Release);
        fence(SeqCst);
        self.call_helpers(spare.min(WAKE_FAN_OUT));
        for index in self.parked_owners.iter().filter(|&index| self.posts[index].depth() < depth) {
            self.wake_owner(index);
        }
    }

    fn wait_for(&self, index: usize, place: Place) {
        let post = &self.posts[index];
        while !post.is_finished() {
            let seen = self.epoch.load(Acquire);
            self.help(place.seat, place.depth + 1);
            let news = || post.is_finished() || self.epoch.load(Relaxed) != seen;
            if !spin_until(news) {
                self.parked_owners.sleep(index, &self.owner_beds[index], news);
            }
        }
    }

    /// Works on every open loop of at least this depth.
    fn help(&self, seat: usize, least_depth: u32) {
        for index in ones(self.taken.load(Relaxed)) {
            let post = &self.posts[index];
            if post.depth() >= least_depth && post.work(seat) {
                fence(SeqCst);
                self.wake_owner(index);
            }
        }
    }

    fn wake_owner(&self, index: usize) {
        if self.parked_owners.remove(index) {
            self.owner_beds[index].wake();
        }
    }
}
