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

/// Adds up what a job's parallel loops would save if each index had a thread of its own. They must run on one thread.
#[derive(Default)]
pub(crate) struct Slack {
    nanoseconds: AtomicU64,
}

impl Slack {
    /// Runs a loop in order. All but its longest index is slack, where an index's length leaves out its own slack.
    pub fn run_loop(&self, count: usize, work: &dyn Fn(usize)) {
        let (mut sum, mut longest) = (Duration::ZERO, Duration::ZERO);
        let mut start = HAS_CLOCK.then(Instant::now);
        for index in 0..count {
            let before = self.total();
            work(index);
            let end = HAS_CLOCK.then(Instant::now);
            let time = end.zip(start).map_or(Duration::ZERO, |(end, start)| end - start);
            let span = time.saturating_sub(self.total() - before);
            (sum, longest, start) = (sum + span, longest.max(span), end);
        }
        self.nanoseconds.fetch_add((sum - longest).as_nanos() as u64, Relaxed);
    }

    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }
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
