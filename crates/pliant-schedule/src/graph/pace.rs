//! Whether a graph is worth waking threads for. This looks at the clock, but only ever decides who does the work.

use std::time::Duration;

/// A run shorter than this gains nothing from threads: waking one costs 5 µs, and it arrives some 50 µs later.
const SHORT_RUN: Duration = Duration::from_micros(100);

/// Short runs in a row before the threads are left asleep. A run may be short only thanks to them; finding that out
/// costs one serial run, so it must be rare.
const PATIENCE: u32 = 16;

#[derive(Default)]
pub(super) struct Pace {
    short_runs: u32,
}

impl Pace {
    pub fn wants_threads(&self) -> bool {
        self.short_runs < PATIENCE
    }

    pub fn record(&mut self, run: Duration) {
        self.short_runs = if run < SHORT_RUN { self.short_runs.saturating_add(1) } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_rest_after_many_short_runs_and_return_after_one_long_one() {
        let mut pace = Pace::default();
        for _ in 0..PATIENCE {
            assert!(pace.wants_threads());
            pace.record(SHORT_RUN / 2);
        }
        assert!(!pace.wants_threads());
        pace.record(SHORT_RUN);
        assert!(pace.wants_threads());
    }
}
