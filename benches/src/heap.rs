//! Counts what this program allocates.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The bytes that are allocated now, spare capacity included.
pub fn bytes() -> f64 {
    let stats = HEAP.stats();
    stats.bytes_allocated.wrapping_sub(stats.bytes_deallocated) as f64
}

/// Whether `work` allocates or grows anything.
pub fn is_used_by(work: impl FnOnce()) -> bool {
    let calls = || HEAP.stats().allocations + HEAP.stats().reallocations;
    let before = calls();
    work();
    calls() != before
}
