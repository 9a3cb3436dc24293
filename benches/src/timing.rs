//! The figures of one run.

use std::time::{Duration, Instant};

use pliant_scenes::Engine;

/// The length of a run that compares Pliant with itself. In these two seconds, everything that falls has landed.
pub const SHORT_RUN: u32 = 120;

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
        Self {
            mean: milliseconds(frames.iter().sum()) / frames.len() as f64,
            high: milliseconds(frames[(frames.len() * 99).div_ceil(100) - 1]),
        }
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    1e3 * time.as_secs_f64()
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The mean of the next frames, in milliseconds. No limit is checked.
pub fn mean_frame(engine: &mut impl Engine, frames: u32) -> f64 {
    milliseconds(time(|| (0..frames).for_each(|_| engine.step()))) / f64::from(frames)
}

#[test]
fn the_percentile_leaves_out_the_slowest_hundredth() {
    let timing = Timing::of((1..=300).rev().map(Duration::from_secs).collect());
    assert_eq!((timing.mean, timing.high), (150_500.0, 297_000.0));
}
