//! The threads that a graph runs on.

use std::fmt;
use std::num::NonZero;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crate::team::{MAX_THREADS, Source, Team};
use crate::{Helper, Workers};

/// A helper's stack in bytes: what a main thread usually has, so that a job needs no more care on one than the other.
const STACK_SIZE: usize = 8 << 20;

/// The threads that run a [`Graph`](crate::Graph). The default is [`serial`](Self::serial).
///
/// Clones share the threads, and several graphs may run on them at once. Thread counts include the calling thread, and
/// are cut to 64.
#[derive(Clone, Default)]
pub struct Executor {
    pool: Option<Arc<Pool>>,
    eager: bool,
}

struct Pool {
    team: Arc<Team>,
    threads: Vec<JoinHandle<()>>,
}

impl Executor {
    /// Runs everything on the calling thread.
    pub const fn serial() -> Self {
        Self { pool: None, eager: false }
    }

    /// Runs on up to `threads` threads, and on no more than the machine can run at once: pass `usize::MAX` for all.
    ///
    /// The threads park when idle, and end with the last clone. A graph whose runs are too short to repay waking them
    /// stays on the calling thread.
    pub fn with_threads(threads: usize) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        Self { eager: false, ..Self::eager(threads.min(cores)) }
    }

    /// Runs on `threads` threads however few the cores and however short the graph. Slower than
    /// [`with_threads`](Self::with_threads): it is for tests that must really run in parallel.
    #[doc(hidden)]
    pub fn eager(threads: usize) -> Self {
        let pool = team_size(threads).map(|threads| {
            let team = Arc::new(Team::new(threads, Source::own(threads)));
            let start = |seat| {
                let team = team.clone();
                let builder = thread::Builder::new().name(format!("pliant-{seat}")).stack_size(STACK_SIZE);
                // If the system refuses a thread, the others take its share.
                builder.spawn(move || team.serve(seat)).ok()
            };
            let threads = (1..threads).map_while(start).collect();
            Arc::new(Pool { team, threads })
        });
        Self { pool, eager: true }
    }

    /// Borrows up to `threads - 1` threads from your own job system.
    ///
    /// Whenever another thread would be of use, `spawn` gets a [`Helper`]. It should queue a call of [`Helper::run`] and
    /// return. Nothing waits for a helper to start, and a helper gives its thread back as soon as work runs out.
    pub fn on_host(threads: usize, spawn: impl Fn(Helper) + Send + Sync + 'static) -> Self {
        let pool = team_size(threads).map(|threads| {
            let spawn = Box::new(spawn);
            let team = Arc::new_cyclic(|team| Team::new(threads, Source::Host { team: team.clone(), spawn }));
            Arc::new(Pool { team, threads: Vec::new() })
        });
        Self { pool, eager: false }
    }

    /// Borrows threads from a rayon pool. Graphs may be run from inside the pool or outside it, and jobs may use it.
    ///
    /// Posting a helper to rayon allocates; nothing else does.
    #[cfg(feature = "rayon")]
    pub fn on_rayon(pool: Arc<rayon::ThreadPool>) -> Self {
        Self::on_host(pool.current_num_threads(), move |helper| pool.spawn(|| helper.run()))
    }

    /// Like [`on_rayon`](Self::on_rayon), for rayon's global pool.
    #[cfg(feature = "rayon")]
    pub fn on_global_rayon() -> Self {
        Self::on_host(rayon::current_num_threads(), |helper| rayon::spawn(|| helper.run()))
    }

    /// The most threads that may work at once.
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.team.threads())
    }

    /// Runs parallel loops without a graph.
    ///
    /// ```
    /// let mut squares = [0; 100];
    /// let executor = pliant_schedule::Executor::with_threads(2);
    /// executor.scope(|workers| workers.for_each_mut(&mut squares, |index, square| *square = index * index));
    /// assert_eq!(squares[9], 81);
    /// ```
    pub fn scope<R>(&self, work: impl FnOnce(Workers<'_>) -> R) -> R {
        match &self.pool {
            Some(pool) => pool.team.attend(|| work(Workers::of(&pool.team))),
            None => work(Workers::SERIAL),
        }
    }

    pub(crate) fn is_eager(&self) -> bool {
        self.eager
    }
}

/// The size of the team for a request, or `None` if the caller is on its own.
fn team_size(threads: usize) -> Option<usize> {
    (threads > 1).then_some(threads.min(MAX_THREADS))
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.team.dismiss();
        for thread in self.threads.drain(..) {
            // Panics are caught where they happen, so there is none to pass on.
            let _ = thread.join();
        }
    }
}

impl fmt::Debug for Executor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Executor").field("threads", &self.threads()).finish_non_exhaustive()
    }
}
