//! One posted loop, and how threads claim its indices.
//!
//! The indices are dealt into one contiguous *share* per thread. A thread eats its own share from the front, then the
//! others from the back. While threads keep pace, index `i` thus stays on one core from loop to loop, with its data.
//!
//! The task is a borrowed closure on the owner's stack. A claim is what keeps it alive: the owner does not leave until
//! `remaining` is zero, and a thread subtracts what it claimed only after its last call. A thread reads the task only
//! while it holds a claim, so it does not matter that a post is reused, or which loop a slow thread meant to join.

#![allow(unsafe_code)]

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError};

use crossbeam::utils::CachePadded;

use super::sync::{AtomicBool, AtomicU32, AtomicU64, Cell};

/// The most shares of a loop. Opening it writes a cache line for each, so further threads double up.
const MAX_SHARES: usize = 16;

/// A claim takes this fraction of what is left of a share, or one index: few claims for a long loop, and an even end.
const CLAIMS_PER_SHARE: u32 = 16;

pub(crate) type Task<'a> = dyn Fn(Range<usize>, Place) + Sync + 'a;

/// Where a task is running. It steers which work a thread prefers; no correctness rests on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// The thread's number in its team.
    pub seat: usize,
    /// How many loops it is inside.
    pub depth: u32,
}

impl Place {
    pub const CALLER: Self = Self { seat: 0, depth: 0 };
}

#[repr(align(128))]
pub(super) struct Post {
    task: Cell<Option<&'static Task<'static>>>,
    /// Indices that have not been run and reported.
    remaining: AtomicU32,
    depth: AtomicU32,
    failed: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    shares: Box<[CachePadded<Share>]>,
}

// SAFETY: `task` is the only field that is not `Sync`. It is written while no claim can succeed, and read under one.
unsafe impl Sync for Post {}

impl Post {
    pub fn new(threads: usize) -> Self {
        Self {
            task: Cell::new(None),
            remaining: AtomicU32::new(0),
            depth: AtomicU32::new(0),
            failed: AtomicBool::new(false),
            panic: Mutex::new(None),
            shares: (0..threads.min(MAX_SHARES)).map(|_| CachePadded::default()).collect(),
        }
    }

    /// Offers `0..count` to every thread.
    ///
    /// # Safety
    ///
    /// The caller must be the post's only owner, and keep `task` alive until it has seen [`Self::is_finished`].
    pub unsafe fn open(&self, task: &Task<'_>, count: u32, depth: u32) {
        // SAFETY: only lifetimes change, and the caller outlasts every use.
        self.task.set(Some(unsafe { std::mem::transmute::<&Task<'_>, &'static Task<'static>>(task) }));
        self.remaining.store(count, Relaxed);
        self.depth.store(depth, Relaxed);
        let boundary = |share: usize| (u64::from(count) * share as u64).div_ceil(self.shares.len() as u64) as u32;
        for (index, share) in self.shares.iter().enumerate() {
            share.0.store(pack(boundary(index)..boundary(index + 1)), Release);
        }
    }

    /// Runs indices until none is left to claim. Returns whether that finished the loop.
    pub fn work(&self, seat: usize) -> bool {
        let home = seat % self.shares.len();
        let mut done = 0;
        for index in (home..self.shares.len()).chain(0..home) {
            while let Some(claim) = self.shares[index].claim(index == home) {
                done += claim.end - claim.start;
                if let Some(task) = self.task.get().filter(|_| !self.failed.load(Relaxed)) {
                    let place = Place { seat, depth: self.depth() + 1 };
                    self.catching(|| task(claim.start as usize..claim.end as usize, place));
                }
            }
        }
        done > 0 && self.remaining.fetch_sub(done, Release) == done
    }

    /// Runs `work`. If it panics, the rest of the loop is skipped, and the first panic is kept for the owner.
    pub fn catching(&self, work: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
            if self.failed.swap(true, Relaxed) {
                // Dropping a payload runs the user's code, which could unwind past the wait.
                std::mem::forget(payload);
            } else {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
            }
        }
    }

    pub fn take_panic(&self) -> Option<Box<dyn Any + Send>> {
        if !self.failed.load(Relaxed) {
            return None;
        }
        self.failed.store(false, Relaxed);
        self.panic.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub fn is_finished(&self) -> bool {
        self.remaining.load(Acquire) == 0
    }

    pub fn has_unclaimed(&self) -> bool {
        self.shares.iter().any(|share| !unpack(share.0.load(Relaxed)).is_empty())
    }

    pub fn depth(&self) -> u32 {
        self.depth.load(Relaxed)
    }
}

/// A range of unclaimed indices, in one word so that either end can be taken atomically.
#[derive(Default)]
struct Share(AtomicU64);

impl Share {
    fn claim(&self, from_front: bool) -> Option<Range<u32>> {
        let split = |word: u64| {
            let Range { start, end } = unpack(word);
            let size = (end - start).div_ceil(CLAIMS_PER_SHARE);
            if from_front { (start..start + size, start + size..end) } else { (end - size..end, start..end - size) }
        };
        let shrink = |word: u64| (!unpack(word).is_empty()).then(|| pack(split(word).1));
        self.0.fetch_update(Acquire, Relaxed, shrink).ok().map(|word| split(word).0)
    }
}

fn pack(range: Range<u32>) -> u64 {
    u64::from(range.start) << 32 | u64::from(range.end)
}

fn unpack(word: u64) -> Range<u32> {
    (word >> 32) as u32..word as u32
}
