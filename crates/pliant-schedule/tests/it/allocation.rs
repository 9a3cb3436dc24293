#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Barrier;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use pliant_schedule::{Executor, Graph, Job, Repeat};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Other tests run beside this one, so only its own threads count.
    static WATCHED: Cell<bool> = const { Cell::new(false) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(WATCHED.get().into(), Relaxed);
        // SAFETY: the caller's promises are the ones needed.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_run_allocates_nothing_on_any_thread() {
    let rounds = Repeat::new("rounds", |rows: &mut Vec<[u32; 64]>| rows, |_| 5)
        .each("count", |row, round| round.workers().for_each_mut(row, |_, value| *value += 1));
    let graph = Graph::builder().then(Job::new("start", |_| {}).writes::<Vec<[u32; 64]>>().writes::<u8>());
    let mut graph = graph.then(rounds).then(Job::new("beside", |_| {}).reads::<u8>()).build().unwrap();
    graph.set_timed(true);
    for executor in [Executor::serial(), Executor::eager(3)] {
        let mut rows = vec![[0u32; 64]; 4];
        graph.run(&executor, [&mut rows, &mut 0u8]).unwrap();
        let everyone = Barrier::new(executor.threads());
        executor.scope(|workers| {
            workers.for_each(executor.threads(), |_| {
                WATCHED.set(true);
                everyone.wait();
            });
        });
        let before = ALLOCATIONS.load(Relaxed);
        (1..100).for_each(|_| graph.run(&executor, [&mut rows, &mut 0u8]).unwrap());
        assert_eq!(ALLOCATIONS.load(Relaxed), before);
        assert_eq!(rows, [[500; 64]; 4]);
    }
}
