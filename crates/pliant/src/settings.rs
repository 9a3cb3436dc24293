//! What holds for a whole world, and for one run of its step.

use glam::Vec3;
use pliant_state::{FileError, record, require, state};

use crate::error::Result;
use crate::recording::Command;
use crate::{Simd, World, check};

/// The most substeps that a frame may be given.
pub(crate) const MAX_SUBSTEPS: u32 = 100_000;
/// The longest frame, in seconds.
const MAX_FRAME: f32 = 60.0;
/// The shortest frame, in seconds. Below it, a substep's square leaves the range of `f32`.
const MIN_FRAME: f32 = 1e-9;
/// Contacts are found once in each run of the step, and grow stale after about this many seconds.
const LONGEST_RUN: f32 = 1.0 / 30.0;
/// The densest air, in kg/m³: above mercury.
const MAX_AIR_DENSITY: f32 = 1e5;
/// Keeps rounding from tipping a count that is meant to be whole over to the next.
const ROUNDING_SLACK: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub gravity: Vec3,
    pub wind: Vec3,
    pub air_density: f32,
    pub substeps: Option<u32>,
    pub sleep: bool,
    pub simd: Simd,
}

state!(Settings {
    kept: [gravity, wind, air_density, substeps, sleep],
    cache: [simd],
    check: |own| {
        require(own.substeps.is_none_or(|count| (1..=MAX_SUBSTEPS).contains(&count)), "the substeps are out of range")?;
        require((0.0..=MAX_AIR_DENSITY).contains(&own.air_density), "the air density is out of range")?;
        check::speed("gravity", own.gravity).and(check::speed("wind", own.wind)).map(drop).map_err(FileError::invalid)
    },
});

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            wind: Vec3::ZERO,
            air_density: 1.2,
            substeps: None,
            sleep: true,
            simd: Simd::detect(),
        }
    }
}

/// The span of time that the step's jobs are simulating. Jobs can read it as a resource.
///
/// It is the whole frame, unless that is longer than 1/30 s. Then the step runs several times, over equal spans.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub(crate) dt: f32,
    /// This run's number within the frame, from 0.
    run: u32,
    runs: u32,
}

record!(Frame { dt, run, runs });

impl Frame {
    /// The runs that make up a frame of `dt` seconds.
    pub(crate) fn split(dt: f32) -> Result<impl Iterator<Item = Self>> {
        check::within("frame time", check::positive("frame time", dt)?, MAX_FRAME)?;
        check::that("frame time", dt, dt >= MIN_FRAME, "at least a nanosecond")?;
        let runs = whole_count(dt / LONGEST_RUN);
        Ok((0..runs).map(move |run| Self { dt: dt / runs as f32, run, runs }))
    }

    /// Whether [`split`](Self::split) can have made it.
    pub(crate) fn is_valid(&self) -> bool {
        (MIN_FRAME..=2.0 * LONGEST_RUN).contains(&self.dt) && self.run < self.runs
    }

    /// Its length in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Whether it begins the frame.
    pub fn is_first(&self) -> bool {
        self.run == 0
    }

    /// Whether it ends the frame.
    pub fn is_last(&self) -> bool {
        self.run + 1 == self.runs
    }

    /// The share of the remaining way to a target that is covered in this run.
    pub(crate) fn share(&self) -> f32 {
        1.0 / (self.runs - self.run) as f32
    }

    /// The mean over the frame so far, given the mean over the earlier runs and the `value` in this one.
    #[inline]
    pub(crate) fn mean(&self, earlier: Vec3, value: Vec3) -> Vec3 {
        if self.is_first() { value } else { earlier + (value - earlier) / (self.run + 1) as f32 }
    }

    /// The substeps in this run of an island whose members want `rate` of them a second.
    pub(crate) fn substeps(&self, settings: &Settings, rate: f32) -> u32 {
        settings
            .substeps
            .map_or_else(|| whole_count(rate * self.dt).min(MAX_SUBSTEPS), |fixed| fixed.div_ceil(self.runs))
    }
}

fn whole_count(count: f32) -> u32 {
    ((count - ROUNDING_SLACK).ceil() as u32).max(1)
}

impl World {
    /// The acceleration of free fall, in m/s². It starts as 9.81 downwards, along -y.
    pub fn gravity(&self) -> Vec3 {
        self.settings.gravity
    }

    /// Sets the acceleration of free fall, in m/s², and wakes everything if it changes.
    ///
    /// # Errors
    ///
    /// If it is not finite, or over 1e6.
    pub fn set_gravity(&mut self, gravity: impl Into<[f32; 3]>) -> Result<()> {
        let gravity = gravity.into();
        self.actors.journal.note(|| Command::SetGravity(gravity));
        let gravity = check::speed("gravity", gravity)?;
        if std::mem::replace(&mut self.settings.gravity, gravity) != gravity {
            self.actors.wake_all();
        }
        Ok(())
    }

    /// The velocity of the air, in m/s. It starts still.
    pub fn wind(&self) -> Vec3 {
        self.settings.wind
    }

    /// Sets the velocity of the air, in m/s, and wakes all cloth if it changes. Only cloth feels it.
    ///
    /// # Errors
    ///
    /// If it is not finite, or over 1e6.
    pub fn set_wind(&mut self, wind: impl Into<[f32; 3]>) -> Result<()> {
        let wind = wind.into();
        self.actors.journal.note(|| Command::SetWind(wind));
        let wind = check::speed("wind", wind)?;
        if std::mem::replace(&mut self.settings.wind, wind) != wind {
            self.actors.wake_cloths();
        }
        Ok(())
    }

    /// The density of the air, in kg/m³. It starts as 1.2; 0 is a vacuum.
    pub fn air_density(&self) -> f32 {
        self.settings.air_density
    }

    /// Sets the density of the air, in kg/m³, and wakes all cloth if it changes.
    ///
    /// # Errors
    ///
    /// Unless it is from 0 to 1e5.
    pub fn set_air_density(&mut self, density: f32) -> Result<()> {
        self.actors.journal.note(|| Command::SetAirDensity(density));
        check::within("air density", check::not_negative("air density", density)?, MAX_AIR_DENSITY)?;
        if std::mem::replace(&mut self.settings.air_density, density) != density {
            self.actors.wake_cloths();
        }
        Ok(())
    }

    /// The substeps in each frame, or `None`, as at the start, if each island chooses for itself.
    pub fn substeps(&self) -> Option<u32> {
        self.settings.substeps
    }

    /// Gives every island this many substeps in each frame, or with `None` lets each choose by its stiffness and load.
    ///
    /// # Errors
    ///
    /// If the count is 0, or over 100,000.
    pub fn set_substeps(&mut self, substeps: impl Into<Option<u32>>) -> Result<()> {
        let substeps = substeps.into();
        self.actors.journal.note(|| Command::SetSubsteps(substeps));
        if let Some(count) = substeps {
            check::that("number of substeps", 0.0, count > 0, "at least 1")?;
            check::within("number of substeps", count, MAX_SUBSTEPS)?;
        }
        self.settings.substeps = substeps;
        Ok(())
    }

    /// Whether islands that have come to rest fall asleep, as they do at the start.
    pub fn allows_sleep(&self) -> bool {
        self.settings.sleep
    }

    /// Allows or forbids sleep. Forbidding it wakes everything.
    pub fn set_allows_sleep(&mut self, allow: bool) {
        self.actors.journal.note(|| Command::SetAllowsSleep(allow));
        if std::mem::replace(&mut self.settings.sleep, allow) && !allow {
            self.actors.wake_all();
        }
    }

    /// The instructions that kernels run on; at the start, the widest that the CPU has.
    pub fn simd(&self) -> Simd {
        self.settings.simd
    }

    /// Chooses the instructions that kernels run on. This changes the speed, and no bit of any result.
    pub fn set_simd(&mut self, simd: Simd) {
        self.settings.simd = simd;
    }
}
