//! The figures of one run.

use std::time::Duration;

/// Frame times, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub mean: f64,
    /// The 99th percentile.
    pub high: f64,
}

impl Timing {
    pub fn of(mut frames: Vec<Duration>) -> Self {
        frames.sort_unstable();
        let milliseconds = |time: Duration| 1e3 * time.as_secs_f64();
        Self {
            mean: milliseconds(frames.iter().sum()) / frames.len() as f64,
            high: milliseconds(frames[(frames.len() * 99).div_ceil(100) - 1]),
        }
    }

    /// Other work on the machine can only add time, so the faster of two runs is the truer.
    pub fn better(self, other: Self) -> Self {
        if self.mean <= other.mean { self } else { other }
    }
}
