//! A page that also shows what the solver sees.
//!
//! A survey is taken once, of what does not change; a reading is taken with each frame. Both are plain data, so they
//! can be packed on another thread while the world steps on.

mod cast;
mod facts;
mod figure;
mod gauge;
mod reading;
mod survey;

use std::fmt::Display;

use pliant::{PairFilter, PairFlags, Verdict, World, group_mask_shader};

use crate::{Error, Page, Viewpoint};
pub use cast::Cast;
pub(crate) use figure::Figure;
pub(crate) use reading::Reading;
pub(crate) use survey::Survey;

/// The most lines that follow no vertex, such as contacts, for each layer of a frame and for a whole run.
pub(crate) const FRAME_LINES: usize = 2000;
const RUN_LINES: usize = 1 << 23;

/// A run that is being recorded for the visual debugger: a [`Page`] with layers, picking, properties and timings.
///
/// ```
/// use pliant::{RigidBody, Shape, World};
/// use pliant_view::{Cast, Debugger};
///
/// let mut world = World::new();
/// world.add(RigidBody::dynamic(Shape::sphere(0.5)?))?;
/// Debugger::prepare(&mut world);
///
/// let mut debugger = Debugger::new(Cast::of_world("My game", &world, |_| None), &world)?;
/// for frame in 1..=60 {
///     world.step(1.0 / 60.0)?;
///     debugger.add(&world, frame, frame as f64 / 60.0)?;
/// }
/// assert!(debugger.html().starts_with("<!doctype html>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Debugger {
    cast: Cast,
    page: Page,
    lines_left: usize,
}

impl Debugger {
    /// Has a world time its jobs, and list deformables' contact points. Neither changes its results.
    ///
    /// It replaces the filter shader. With one of your own, call only [`World::set_timed`], and have the shader ask for
    /// [`PairFlags::CONTACT_POINTS`].
    pub fn prepare(world: &mut World) {
        world.set_timed(true);
        world.set_pair_filter(PairFilter::new(|a, b| match group_mask_shader(a, b) {
            Verdict::Keep(flags) if flags == PairFlags::CONTACT_DEFAULT => {
                Verdict::Keep(flags | PairFlags::CONTACT_POINTS)
            }
            verdict => verdict,
        }));
    }

    /// Starts a page, with the world as it is for frame 0.
    pub fn new(cast: Cast, world: &World) -> Result<Self, Error> {
        Self::starting_at(cast, world, 0, 0.0)
    }

    /// Starts a page at a later frame, `time` seconds into the run.
    pub fn starting_at(cast: Cast, world: &World, frame: u64, time: f64) -> Result<Self, Error> {
        let page = Page::empty(&cast.stage, Some(Survey::take(&cast, world)), &cast.frame(world, frame, time))?;
        let mut debugger = Self { cast, page, lines_left: RUN_LINES };
        debugger.add(world, frame, time)?;
        Ok(debugger)
    }

    /// As [`Page::viewpoint`].
    pub fn viewpoint(self, viewpoint: Viewpoint) -> Self {
        Self { page: self.page.viewpoint(viewpoint), ..self }
    }

    /// As [`Page::check_room`].
    pub fn check_room(&self, frames: u64) -> Result<(), Error> {
        self.page.check_room(frames)
    }

    /// Adds the world as it is now, after so many steps and seconds.
    pub fn add(&mut self, world: &World, frame: u64, time: f64) -> Result<(), Error> {
        let reading = Reading::take(&self.cast, world, FRAME_LINES.min(self.lines_left));
        self.lines_left = self.lines_left.saturating_sub(reading.figures.iter().map(|figure| figure.free.len()).sum());
        self.page.add_with(&self.cast.frame(world, frame, time), Some(reading))
    }

    /// Adds a line of your own to the page's warnings. Those of the world are there already.
    pub fn warn(&mut self, warning: impl Display) {
        self.page.encoder.survey.iter_mut().for_each(|survey| survey.warnings.push(warning.to_string()));
    }

    /// As [`Page::html`].
    pub fn html(&self) -> String {
        self.page.html()
    }
}
