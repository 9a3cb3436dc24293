use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Reading the clock panics on wasm32 without an operating system.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Adds up the time of calls, from any thread.
#[derive(Default)]
pub(crate) struct Stopwatch {
    nanoseconds: AtomicU64,
    calls: AtomicU64,
}

impl Stopwatch {
    /// Runs `work`, and counts it if `on`.
    #[inline]
    pub fn time(&self, on: bool, work: impl FnOnce()) {
        let start = (on && HAS_CLOCK).then(Instant::now);
        work();
        if let Some(start) = start {
            self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
        if on {
            self.calls.fetch_add(1, Relaxed);
        }
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }

    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }
}
