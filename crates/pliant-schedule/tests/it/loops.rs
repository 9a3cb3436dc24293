use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use pliant_schedule::{Executor, Helper, Workers};

use crate::executors;

fn squares(executor: &Executor, count: usize) -> usize {
    let sum = AtomicUsize::new(0);
    executor.scope(|workers| workers.for_each(count, |index| _ = sum.fetch_add(index * index, Relaxed)));
    sum.into_inner()
}

#[test]
fn chunks_cover_a_slice_once() {
    for executor in executors() {
        for (count, length) in [(0, 3), (1, 1), (7, 7), (7, usize::MAX), (1000, 1), (1001, 16)] {
            let mut items = vec![0; count];
            let number = |start: usize, chunk: &mut [usize]| {
                assert_eq!((start % length, chunk.len()), (0, length.min(count - start)));
                chunk.iter_mut().zip(start..).for_each(|(item, index)| *item += index + 1);
            };
            executor.scope(|workers| workers.for_each_chunk_mut(&mut items, length, number));
            assert!(items.into_iter().eq(1..=count));
        }
    }
}

#[test]
fn each_stage_sees_all_of_the_one_before() {
    for executor in executors() {
        let (mut old, mut new) = ([0; 32], [0; 32]);
        executor.scope(|workers| {
            for _ in 0..2000 {
                workers.for_each_mut(&mut new, |index, value| *value = old[31 - index] + 1);
                std::mem::swap(&mut old, &mut new);
            }
        });
        assert_eq!(old, [2000; 32]);
    }
}

#[test]
fn loops_nest_deeper_than_there_are_posts() {
    fn descend(workers: Workers, depth: usize, leaves: &AtomicUsize) {
        workers.for_each(2, |branch| match branch == 0 && depth > 0 {
            true => descend(workers, depth - 1, leaves),
            false => _ = leaves.fetch_add(1, Relaxed),
        });
    }
    for executor in executors() {
        let leaves = AtomicUsize::new(0);
        executor.scope(|workers| descend(workers, 100, &leaves));
        assert_eq!(leaves.into_inner(), 102);
    }
}

#[test]
fn the_caller_finishes_alone_when_no_helper_starts() {
    let queue = Arc::new(Mutex::new(Vec::new()));
    let stalled = queue.clone();
    let executor = Executor::on_host(4, move |helper| stalled.lock().unwrap().push(helper));
    for _ in 0..10 {
        assert_eq!(squares(&executor, 10), 285);
    }
    let late = std::mem::take(&mut *queue.lock().unwrap());
    assert_eq!(late.len(), 3, "requests for helpers must not pile up");
    late.into_iter().for_each(Helper::run);
    squares(&executor, 10);
    assert!(!queue.lock().unwrap().is_empty(), "a helper that has left must be asked for again");
}

#[cfg(feature = "rayon")]
#[test]
fn a_loop_may_run_inside_the_hosts_pool_and_use_it() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let executor = Executor::on_rayon(pool.clone());
    let fill = || {
        let mut pairs = [(0, 0); 50];
        executor.scope(|workers| workers.for_each_mut(&mut pairs, |_, pair| *pair = pool.join(|| 1, || 2)));
        pairs
    };
    assert_eq!([fill(), pool.install(fill)], [[(1, 2); 50]; 2]);
}
