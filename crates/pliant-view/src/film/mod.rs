//! A run as an animated GIF.
//!
//! The camera stands still where it sees the whole run, so frames are kept until the end and drawn then. They share
//! one palette, and each holds only the pixels that changed, since most of a picture is background.

mod palette;

use std::io::{self, Write};

use pliant_geometry::glam::DVec3;
use rayon::prelude::*;

use crate::Error;
use crate::framing::{self, Tour};
use crate::picture::{Picture, Quality};
use crate::stage::{Frame, Stage};
use palette::Palette;

/// The most frames a second that are kept. More would make the file larger, and viewers slow down past 50.
const RATE: f64 = 30.0;

/// A GIF counts time in these seconds, and viewers replace a delay of under two with a long one.
const TICK: f64 = 0.01;
const LEAST_TICKS: f64 = 2.0;

/// Seconds for which the last frame is held before the run starts again.
const HOLD: f64 = 0.5;

/// The most numbers in all kept frames, which is 1 GiB; and the most pixels to draw, which takes some minutes.
const MAX_NUMBERS: u64 = 1 << 27;
const MAX_PIXELS: u64 = 1 << 32;

/// The palette is learnt from so many frames, spread over the run.
const PALETTE_FRAMES: usize = 6;

/// A pixel is left as it was until a channel has drifted by more than this, of 255.
const UNSEEN_CHANGE: u8 = 2;

/// A run that is being recorded for an animated GIF, at up to 30 frames a second.
pub struct Film {
    stage: Stage,
    picture: Picture,
    origin: DVec3,
    tour: Tour,
    frames: Vec<Frame>,
    /// Whether the last frame came too soon after the one before, and gives way to any later one.
    ends_early: bool,
}

impl Film {
    /// Starts a film at its first frame. `picture` gives the size and the viewpoint.
    pub fn new(stage: &Stage, first: &Frame, picture: Picture) -> Result<Self, Error> {
        stage.check(first)?;
        let origin = first.origin(stage);
        let tour = Tour::new(&framing::subject(stage, first, origin));
        let mut film = Self { stage: stage.clone(), picture, origin, tour, frames: Vec::new(), ends_early: false };
        film.add(first)?;
        Ok(film)
    }

    /// Whether there is room for this many frames over so many seconds, so that a run can be refused before it starts.
    pub fn check_room(&self, frames: u64, seconds: f64) -> Result<(), Error> {
        let frames = frames.min(2 + (seconds * RATE) as u64);
        let [width, height] = self.picture.size().map(u64::from);
        let limit = (MAX_NUMBERS / self.stage.numbers_per_frame()).min(MAX_PIXELS / (width * height));
        if frames > limit { Err(Error::TooManyFrames { frames, limit }) } else { Ok(()) }
    }

    /// Adds the next frame.
    pub fn add(&mut self, frame: &Frame) -> Result<(), Error> {
        self.stage.check(frame)?;
        let kept = self.frames.len() - usize::from(self.ends_early);
        self.check_room(kept as u64 + 1, f64::from(u32::MAX))?;
        self.frames.truncate(kept);
        // The margin keeps rounding from dropping a frame that is just in time.
        self.ends_early = self.frames.last().is_some_and(|before| (frame.time - before.time) * RATE < 0.999);
        self.tour.visit(&framing::subject(&self.stage, frame, self.origin));
        self.frames.push(frame.clone());
        Ok(())
    }

    /// Draws the frames, on all cores, and writes the file. `progress` is told how many are done of how many, and
    /// stops the work by returning an error.
    pub fn write(&self, out: impl Write, mut progress: impl FnMut(usize, usize) -> io::Result<()>) -> io::Result<()> {
        let subject = self.tour.subject();
        let draw = |frame| self.picture.draw(&self.stage, frame, self.origin, &subject, Quality::MOVING);
        let samples = self.frames.par_iter().step_by(self.frames.len().div_ceil(PALETTE_FRAMES));
        let palette = Palette::learn(&samples.flat_map_iter(draw).collect::<Vec<_>>());

        let [width, height] = self.picture.size().map(|side| side as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &palette.bytes()).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let (mut shown, mut delays, mut done) = (Vec::new(), self.delays(), 0);
        for batch in self.frames.chunks(2 * rayon::current_num_threads()) {
            for (pixels, delay) in batch.par_iter().map(draw).collect::<Vec<_>>().iter().zip(&mut delays) {
                let buffer = changes(pixels, &mut shown, &palette).into();
                let (transparent, dispose) = (Some(Palette::CLEAR), gif::DisposalMethod::Keep);
                let frame = gif::Frame { width, height, delay, buffer, transparent, dispose, ..gif::Frame::default() };
                encoder.write_frame(&frame).map_err(io::Error::other)?;
            }
            done += batch.len();
            progress(done, self.frames.len())?;
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    }

    /// For how many ticks each frame shows. Rounding the times, not their differences, keeps the film on time.
    fn delays(&self) -> impl Iterator<Item = u16> {
        let ticks = |frame: &Frame| (frame.time / TICK).round();
        let gaps = self.frames.windows(2).map(move |pair| (ticks(&pair[1]) - ticks(&pair[0])).max(LEAST_TICKS));
        gaps.chain([HOLD / TICK]).map(|ticks| ticks as u16)
    }
}

/// The palette's number for each pixel that differs from what is `shown`, which is brought up to date.
fn changes(pixels: &[[u8; 3]], shown: &mut Vec<Option<[u8; 3]>>, palette: &Palette) -> Vec<u8> {
    shown.resize(pixels.len(), None);
    let change = |(&pixel, shown): (&[u8; 3], &mut Option<[u8; 3]>)| match *shown {
        Some(old) if (0..3).all(|channel| old[channel].abs_diff(pixel[channel]) <= UNSEEN_CHANGE) => Palette::CLEAR,
        _ => palette.nearest(*shown.insert(pixel)),
    };
    pixels.iter().zip(shown).map(change).collect()
}
