//! From a game's uneven frames to fixed steps.

use crate::error::Result;
use crate::{Frame, check};

/// A frame that is within this share of a step of a whole number of steps counts as that number. So a display that runs at
/// the step's own rate gets one step in every frame, and never none and then two.
const SNAP: f64 = 1e-4;

/// Turns uneven frame times into a count of fixed steps.
///
/// ```
/// use pliant::{Clock, World};
///
/// let (mut world, mut clock) = (World::new(), Clock::new(1.0 / 60.0)?);
/// for _ in 0..clock.advance(1.0 / 24.0)? {
///     world.step(clock.step())?;
/// }
/// assert!((clock.share() - 0.5).abs() < 1e-4); // two steps were made, and half of one is left
/// # Ok::<(), pliant::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    step: f32,
    max_steps: u32,
    /// In steps: what is still to be simulated, and what has been given up.
    owed: f64,
    dropped: f64,
}

impl Clock {
    /// A clock whose steps last `step` seconds, and which gives at most four for a frame.
    ///
    /// # Errors
    ///
    /// If a world cannot make such a step.
    pub fn new(step: f32) -> Result<Self> {
        Frame::split(step).map(|_| Self { step, max_steps: 4, owed: 0.0, dropped: 0.0 })
    }

    /// Sets the most steps for one frame. The rest of a longer frame is dropped, so that a hitch cannot make the next
    /// frame slower still.
    ///
    /// # Errors
    ///
    /// If it is 0.
    pub fn max_steps(self, max_steps: u32) -> Result<Self> {
        check::that("max steps", 0.0, max_steps > 0, "at least 1").map(|_| Self { max_steps, ..self })
    }

    /// Takes in a frame of `seconds`, and says how many steps to make now.
    ///
    /// # Errors
    ///
    /// If the time is negative or not finite.
    pub fn advance(&mut self, seconds: f32) -> Result<u32> {
        let passed = f64::from(check::not_negative("frame time", seconds)?) / f64::from(self.step);
        let is_whole = passed > 0.5 && (passed - passed.round()).abs() < SNAP;
        self.owed += if is_whole { passed.round() } else { passed };
        let due = self.owed.floor();
        let steps = due.min(self.max_steps.into());
        (self.owed, self.dropped) = (self.owed - due, self.dropped + (due - steps));
        Ok(steps as u32)
    }

    /// The length of a step, in seconds.
    pub fn step(&self) -> f32 {
        self.step
    }

    /// The share of a step that is left over, from 0 to 1. Draw this far from the step before the last to the last.
    pub fn share(&self) -> f32 {
        self.owed as f32
    }

    /// The seconds that have been dropped so far.
    pub fn dropped(&self) -> f64 {
        self.dropped * f64::from(self.step)
    }
}
