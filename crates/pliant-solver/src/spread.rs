//! How a kernel spreads over the caller's threads without knowing them.
//!
//! Audit: it hands out disjoint mutable access across threads.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;

use pliant_simd::Simd;

/// A parallel-for, supplied by whoever owns the threads.
///
/// # Safety
/// `for_each` must call `task` exactly once for each index below `count` (or unwind), and no call may still be running
/// when it returns or unwinds. Kernels rely on that to give each task its own rows.
pub unsafe trait Spread: Sync {
    /// Calls `task(0)` to `task(count - 1)`, in any order and on any threads.
    fn for_each(&self, count: usize, task: &(dyn Fn(usize) + Sync));
}

/// Runs every task on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

// SAFETY: a plain loop calls each index once, and is over when it returns.
unsafe impl Spread for Serial {
    fn for_each(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(task);
    }
}

/// The instructions and threads that kernels run on. Neither changes a result.
#[derive(Clone, Copy)]
pub struct Cpu<'a> {
    /// The instruction set.
    pub simd: Simd,
    /// The threads.
    pub spread: &'a dyn Spread,
}

impl<'a> Cpu<'a> {
    /// These instructions on these threads.
    pub fn new(simd: Simd, spread: &'a dyn Spread) -> Self {
        Self { simd, spread }
    }

    /// These instructions on the calling thread.
    pub fn serial(simd: Simd) -> Self {
        Self { simd, spread: &Serial }
    }

    /// Calls `task` for each index below `count`.
    pub fn for_each(self, count: usize, task: impl Fn(usize) + Sync) {
        match count {
            0 => {}
            1 => task(0),
            _ => self.spread.for_each(count, &task),
        }
    }

    /// Cuts `items` into chunks of `size`, and calls `task` with each chunk and the index of its first item.
    pub fn for_each_chunk<T: Send>(self, items: &mut [T], size: usize, task: impl Fn(usize, &mut [T]) + Sync) {
        // Zero-sized, so this allocates nothing.
        let nothing = &mut vec![(); items.len()];
        self.for_each_chunk_pair(items, nothing, size, |first, chunk, _| task(first, chunk));
    }

    /// As [`for_each_chunk`](Self::for_each_chunk), over two slices of one length.
    pub fn for_each_chunk_pair<A: Send, B: Send>(
        self,
        a: &mut [A],
        b: &mut [B],
        size: usize,
        task: impl Fn(usize, &mut [A], &mut [B]) + Sync,
    ) {
        assert_eq!(a.len(), b.len(), "the slices differ in length");
        let (len, a, b) = (a.len(), Shared::new(a), Shared::new(b));
        self.for_each(len.div_ceil(size), |chunk| {
            let (first, count) = (chunk * size, size.min(len - chunk * size));
            // SAFETY: the chunks are in bounds and do not overlap, and `Spread` runs each once.
            let (a, b) = unsafe { (a.chunk(first, count), b.chunk(first, count)) };
            task(first, a, b);
        });
    }

    /// As [`for_each_chunk`](Self::for_each_chunk), and lends each chunk its own one of `beside`.
    pub fn for_each_chunk_beside<T: Send, U: Send>(
        self,
        items: &mut [T],
        size: usize,
        beside: &mut [U],
        task: impl Fn(usize, &mut [T], &mut U) + Sync,
    ) {
        assert_eq!(items.len().div_ceil(size), beside.len(), "there is not one item beside each chunk");
        let beside = Shared::new(beside);
        self.for_each_chunk(items, size, |first, chunk| {
            // SAFETY: each chunk runs once, and has its own index in `beside`, which is in bounds.
            task(first, chunk, unsafe { &mut beside.chunk(first / size, 1)[0] })
        });
    }

    /// Calls `task` with each of `tasks`, its index, and all of `items` as cells.
    ///
    /// This serves coloured constraints, whose tasks reach scattered items. Keep what makes them disjoint next to the
    /// call, in a module that is audited with it.
    ///
    /// # Safety
    /// No item that one task writes may be read or written by another, even to store the value that it already has.
    pub unsafe fn for_each_disjoint<T: Send, U: Send>(
        self,
        items: &mut [T],
        tasks: &mut [U],
        task: impl Fn(usize, &mut U, &[Cell<T>]) + Sync,
    ) {
        let items = Shared::new(items);
        // SAFETY: the caller promises that tasks do not race on any cell.
        self.for_each_chunk(tasks, 1, |index, own| task(index, &mut own[0], unsafe { items.cells() }));
    }

    /// As [`for_each_disjoint`](Self::for_each_disjoint), with `size` of `tasks` in each call.
    ///
    /// # Safety
    /// The same.
    pub(crate) unsafe fn for_each_disjoint_chunk<T: Send, U: Send>(
        self,
        items: &mut [T],
        tasks: &mut [U],
        size: usize,
        task: impl Fn(&mut [U], &[Cell<T>]) + Sync,
    ) {
        let items = Shared::new(items);
        // SAFETY: the caller promises that tasks do not race on any cell.
        self.for_each_chunk(tasks, size, |_, own| task(own, unsafe { items.cells() }));
    }
}

/// A mutable slice that several threads reach at once.
pub(crate) struct Shared<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: items are reached only through the unsafe methods, whose callers keep each item to one thread at a time.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// # Safety
    /// The chunk must be in bounds, and nothing else may use its items while it lives.
    pub unsafe fn chunk(&self, first: usize, count: usize) -> &'a mut [T] {
        // SAFETY: as the caller promises.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(first), count) }
    }

    /// # Safety
    /// No cell that one thread writes may be used by another.
    unsafe fn cells(&self) -> &'a [Cell<T>] {
        // SAFETY: `Cell<T>` has the layout of `T`, the slice is borrowed mutably, and the caller rules out races.
        unsafe { std::slice::from_raw_parts(self.start.cast(), self.len) }
    }
}
