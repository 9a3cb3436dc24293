//! A web page that plays a run, in one file that needs no network.

mod encoder;
pub(crate) mod html;
mod stream;
mod track;

use crate::Error;
use crate::camera::Viewpoint;
use crate::debugger::{Reading, Survey};
use crate::framing::{self, Tour};
use crate::stage::{Frame, Stage};
pub(crate) use encoder::Encoder;
pub(crate) use stream::Stream;

/// A browser unpacks the whole run, at four bytes a number. This is 1 GiB: 50,000 vertices for 1,300 frames.
const MAX_NUMBERS: u64 = 1 << 28;

/// A frame takes as much of a browser's memory as this many numbers, beside its own.
const FRAME_OVERHEAD: u64 = 256;

/// Higher levels take several times as long for under 1% less.
const DEFLATE_LEVEL: u8 = 4;

/// A run that is being recorded for a web page. It keeps about three bytes a vertex for each frame.
///
/// A [`Debugger`](crate::Debugger) is a page that also shows what the solver sees.
pub struct Page {
    pub(crate) encoder: Encoder,
    viewpoint: Viewpoint,
    tour: Tour,
    frames: Stream,
    count: u64,
}

impl Page {
    /// Starts a page at its first frame.
    pub fn new(stage: &Stage, first: &Frame) -> Result<Self, Error> {
        let mut page = Self::empty(stage, None, first)?;
        page.add(first)?;
        Ok(page)
    }

    pub(crate) fn empty(stage: &Stage, survey: Option<Survey>, first: &Frame) -> Result<Self, Error> {
        stage.check(first)?;
        let encoder = Encoder::new(stage.clone(), survey, first);
        let tour = Tour::new(&framing::subject(stage, first, encoder.origin));
        Ok(Self { encoder, viewpoint: Viewpoint::default(), tour, frames: Stream::default(), count: 0 })
    }

    /// Opens looking from another side.
    pub fn viewpoint(mut self, viewpoint: Viewpoint) -> Self {
        self.viewpoint = viewpoint;
        self
    }

    /// Whether a browser could hold this many frames in all, so that a long run can be refused before it starts.
    pub fn check_room(&self, frames: u64) -> Result<(), Error> {
        let limit = MAX_NUMBERS / (self.encoder.width() + FRAME_OVERHEAD);
        if frames > limit { Err(Error::TooManyFrames { frames, limit }) } else { Ok(()) }
    }

    /// Adds the next frame.
    pub fn add(&mut self, frame: &Frame) -> Result<(), Error> {
        self.add_with(frame, None)
    }

    pub(crate) fn add_with(&mut self, frame: &Frame, reading: Option<Reading>) -> Result<(), Error> {
        self.encoder.stage.check(frame)?;
        self.check_room(self.count + 1)?;
        self.encoder.frame(frame, reading, &mut self.frames);
        self.tour.visit(&framing::subject(&self.encoder.stage, frame, self.encoder.origin));
        self.count += 1;
        Ok(())
    }

    /// The whole page. Names are in its packed data, never in its markup.
    pub fn html(&self) -> String {
        let mut stream = self.encoder.opening(&self.tour.subject(), self.viewpoint);
        stream.append(&self.frames);
        html::assemble(&miniz_oxide::deflate::compress_to_vec_zlib(stream.bytes(), DEFLATE_LEVEL))
    }
}
