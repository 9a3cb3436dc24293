//! The team under loom, which tries the interleavings and reports a data race or a thread that never wakes.
//!
//! Run with `RUSTFLAGS="--cfg loom" cargo test -p pliant-schedule --lib`.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use loom::cell::Cell;
use loom::thread;

use super::{Place, Source, Team};

/// Plain memory, so that loom objects to any two accesses that the team leaves unordered.
struct Tally(Vec<Cell<u32>>);

// SAFETY: loom runs one thread at a time, and fails the test on an access that would race.
unsafe impl Sync for Tally {}

impl Tally {
    fn new(count: usize) -> Self {
        Self((0..count).map(|_| Cell::new(0)).collect())
    }

    fn mark(&self, index: usize) {
        self.0[index].set(self.0[index].get() + 1);
    }

    fn mark_all(&self, team: &Team) {
        team.share(Place::CALLER, self.0.len(), &|range, _| range.for_each(|index| self.mark(index)));
    }

    fn counts(&self) -> Vec<u32> {
        self.0.iter().map(Cell::get).collect()
    }
}

fn model(threads: usize, preemptions: usize, caller: fn(&Team)) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = builder.preemption_bound.or(Some(preemptions));
    // The two largest models take many minutes in full. `LOOM_MAX_PERMUTATIONS` raises this.
    builder.max_permutations = builder.max_permutations.or(Some(100_000));
    builder.check(move || {
        let team = Arc::new(Team::new(threads, Source::own(threads)));
        let serve = |seat| {
            let team = team.clone();
            thread::spawn(move || team.serve(seat))
        };
        let helpers: Vec<_> = (1..threads).map(serve).collect();
        caller(&team);
        team.dismiss();
        helpers.into_iter().for_each(|helper| helper.join().unwrap());
    });
}

#[test]
fn a_reused_post_runs_each_index_once_and_orders_its_loops() {
    model(2, 2, |team| {
        let tally = Tally::new(2);
        tally.mark_all(team);
        team.share(Place::CALLER, 2, &|range, _| range.for_each(|index| tally.mark(1 - index)));
        assert_eq!(tally.counts(), [2, 2]);
    });
}

#[test]
fn two_helpers_share_a_loop() {
    model(3, 1, |team| {
        let tally = Tally::new(3);
        tally.mark_all(team);
        assert_eq!(tally.counts(), [1; 3]);
    });
}

#[test]
fn nested_loops_finish_even_without_a_free_post() {
    model(2, 2, |team| {
        let tally = Tally::new(4);
        team.share(Place::CALLER, 2, &|outer, place| {
            outer.for_each(|row| team.share(place, 2, &|inner, _| inner.for_each(|at| tally.mark(2 * row + at))));
        });
        assert_eq!(tally.counts(), [1; 4]);
    });
}

#[test]
fn a_posted_loop_always_wakes_a_helper() {
    model(2, 2, |team| {
        // Index 0 blocks until index 1 has run, so a lost wake would be a deadlock.
        let bed = super::Bed::default();
        team.share(Place::CALLER, 2, &|range, _| if range.start == 0 { bed.park() } else { bed.wake() });
    });
}

#[test]
fn a_panic_reaches_the_owner_and_leaves_the_post_clean() {
    model(2, 2, |team| {
        let fail = || team.share(Place::CALLER, 2, &|range, _| resume_unwind(Box::new(range.start)));
        assert!(catch_unwind(AssertUnwindSafe(fail)).unwrap_err().is::<usize>());
        let tally = Tally::new(2);
        tally.mark_all(team);
        assert_eq!(tally.counts(), [1, 1]);
    });
}
