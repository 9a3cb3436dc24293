//! A scene with its limits, and one run of it.

use std::time::{Duration, Instant};

use crate::limits::at_most;
use crate::{Engine, Miss, Sample, Setup};

/// The length of every run.
pub const FRAMES: u32 = 300;

/// A scene, and the quality that an engine must keep on it for its time to count.
#[derive(Clone, Debug)]
pub struct Benchmark {
    /// Its name.
    pub name: &'static str,
    /// The scene.
    pub setup: Setup,
    /// The limits see frame 0, the last, and every frame whose number is a multiple of this.
    pub(crate) stride: u32,
    pub(crate) limits: fn(&Setup, &[Sample]) -> Result<(), Miss>,
}

impl Benchmark {
    /// Runs an engine that has just built this scene, and gives the time of each frame.
    ///
    /// # Errors
    ///
    /// The first limit that the engine missed.
    pub fn run(&self, engine: &mut dyn Engine) -> Result<Vec<Duration>, Miss> {
        let (mut times, mut samples) = (Vec::new(), vec![engine.sample()]);
        for frame in 1..=FRAMES {
            let start = Instant::now();
            engine.step();
            times.push(start.elapsed());
            if frame % self.stride == 0 || frame == FRAMES {
                let sample = engine.sample();
                let points = sample.bodies.iter().chain(sample.deformables.iter().flatten());
                let lost = points.filter(|point| !point.is_finite()).count();
                at_most("the number of positions that are not finite", lost as f64, 0.0)?;
                samples.push(sample);
            }
        }
        (self.limits)(&self.setup, &samples)?;
        Ok(times)
    }
}
