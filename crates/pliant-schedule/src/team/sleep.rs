//! Waiting: spin a little, yield a little, then park.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

pub(super) use super::sync::Bed;
use super::sync::{AtomicU64, fence};

/// Polls with only a pause between them: about 10 µs, which covers the usual gap between two stages.
const SPINS: u32 = if cfg!(loom) { 0 } else { 400 };

/// Further polls that offer the core to another thread: about 50 µs, which is what parking and waking would cost. If
/// threads outnumber cores, this is when the one that holds the work gets to finish it.
const YIELDS: u32 = if cfg!(loom) { 0 } else { 100 };

/// Polls `ready` for a short while. Returns whether it came true.
pub(super) fn spin_until(ready: impl Fn() -> bool) -> bool {
    for poll in 0..SPINS + YIELDS {
        if ready() {
            return true;
        }
        if poll < SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
    }
    false
}

/// The positions of a word's set bits, lowest first.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// The set of threads that must be woken to hear news.
///
/// A sleeper joins the set, fences, and looks for news once more. A waker publishes its news, fences, and reads the set.
/// One of the two must see the other, so no wake is lost.
pub(super) struct Sleepers(AtomicU64);

impl Sleepers {
    pub fn new(members: u64) -> Self {
        Self(AtomicU64::new(members))
    }

    /// Parks unless there is `news`. It may return early.
    pub fn sleep(&self, member: usize, bed: &Bed, news: impl Fn() -> bool) {
        self.insert(member);
        fence(SeqCst);
        if !news() {
            bed.park();
        }
        self.remove(member);
    }

    pub fn insert(&self, member: usize) {
        self.0.fetch_or(1 << member, Relaxed);
    }

    /// Returns whether `member` was in the set, in which case waking it falls to the caller.
    pub fn remove(&self, member: usize) -> bool {
        let bit = 1 << member;
        self.0.load(Relaxed) & bit != 0 && self.0.fetch_and(!bit, Relaxed) & bit != 0
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        ones(self.0.load(Relaxed))
    }
}
