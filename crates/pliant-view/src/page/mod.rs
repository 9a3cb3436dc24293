//! A web page that plays a run, in one file that needs no network.

mod html;
mod stream;
mod track;

use pliant_geometry::glam::{DVec3, Vec3};
use serde_json::{Value, json};

use crate::camera::{Camera, HALF_VIEW, Viewpoint};
use crate::framing::{self, Tour};
use crate::stage::{Actor, Finish, Frame, Model, Stage};
use crate::{Error, look};
use stream::Stream;
use track::Track;

/// A browser unpacks the whole run, at four bytes a number. This is 1 GiB: 50,000 vertices for 1,700 frames.
const MAX_NUMBERS: u64 = 1 << 28;

/// The shape of window that the camera is fitted for. The page steps back in a narrower one.
const ASPECT: f32 = 1.6;

/// The camera stands this much farther away than in a picture, to leave room for the title and the controls.
const STEP_BACK: f32 = 1.12;

/// A run that is being recorded for a web page. It keeps about three bytes a vertex for each frame.
pub struct Page {
    stage: Stage,
    viewpoint: Viewpoint,
    origin: DVec3,
    tour: Tour,
    tracks: Vec<Track>,
    /// Each frame's number and time.
    moments: Vec<(u64, f64)>,
}

impl Page {
    /// Starts a page at its first frame.
    pub fn new(stage: &Stage, first: &Frame) -> Result<Self, Error> {
        stage.check(first)?;
        let origin = first.origin(stage);
        let mut page = Self {
            stage: stage.clone(),
            viewpoint: Viewpoint::default(),
            origin,
            tour: Tour::new(&framing::subject(stage, first, origin)),
            tracks: stage.actors.iter().map(Track::new).collect(),
            moments: Vec::new(),
        };
        page.add(first)?;
        Ok(page)
    }

    /// Opens looking from another side.
    pub fn viewpoint(mut self, viewpoint: Viewpoint) -> Self {
        self.viewpoint = viewpoint;
        self
    }

    /// Whether a browser could hold this many frames in all, so that a long run can be refused before it starts.
    pub fn check_room(&self, frames: u64) -> Result<(), Error> {
        let limit = MAX_NUMBERS / self.stage.numbers_per_frame();
        if frames > limit { Err(Error::TooManyFrames { frames, limit }) } else { Ok(()) }
    }

    /// Adds the next frame. An actor that is once absent stays so.
    pub fn add(&mut self, frame: &Frame) -> Result<(), Error> {
        self.stage.check(frame)?;
        self.check_room(self.moments.len() as u64 + 1)?;
        for (track, placement) in self.tracks.iter_mut().zip(&frame.placements) {
            if track.frames() == self.moments.len() {
                track.add(placement, self.origin);
            }
        }
        self.tour.visit(&framing::subject(&self.stage, frame, self.origin));
        self.moments.push((frame.number, frame.time));
        Ok(())
    }

    /// The whole page. Names are in its packed data, never in its markup.
    pub fn html(&self) -> String {
        let mut stream = Stream::default();
        let actors = self.stage.actors.iter().zip(&self.tracks);
        let actors: Vec<_> = actors.map(|(actor, track)| describe_actor(actor, track, &mut stream)).collect();
        let camera = Camera::fit(&self.tour.subject(), self.viewpoint, ASPECT);
        let header = json!({
            "title": self.stage.title,
            "frames": self.moments.iter().map(|moment| moment.0).collect::<Vec<_>>(),
            "times": self.moments.iter().map(|moment| moment.1).collect::<Vec<_>>(),
            "actors": actors,
            "camera": {
                "target": camera.target.to_array(),
                "distance": STEP_BACK * camera.distance,
                "yaw": self.viewpoint.yaw.to_radians(),
                "pitch": self.viewpoint.pitch.to_radians(),
                "halfView": HALF_VIEW,
                "aspect": ASPECT,
            },
            "look": describe_look(&camera),
        });
        html::assemble(&stream.pack(&header.to_string()))
    }
}

/// `web/run.js` reads the stream in the order that it is written here.
fn describe_actor(actor: &Actor, track: &Track, stream: &mut Stream) -> Value {
    let models: Vec<_> = actor.models.iter().map(|model| describe_model(model, stream)).collect();
    if actor.is_rigid {
        stream.floats(actor.points.iter().flat_map(Vec3::to_array));
    }
    stream.append(track.stream());
    json!({
        "name": actor.name,
        "rigid": actor.is_rigid,
        "points": actor.points.len(),
        "models": models,
        "frames": track.frames(),
        "steps": track.steps(),
    })
}

fn describe_model(model: &Model, stream: &mut Stream) -> Value {
    stream.differences(model.vertices.iter().map(|&point| point as i32), 1);
    stream.differences(model.triangles.as_flattened().iter().map(|&vertex| vertex as i32), 3);
    let ground = match model.finish {
        Finish::Ground(pose) => Some(track::pose_numbers(&pose, DVec3::ZERO)),
        _ => None,
    };
    json!({
        "vertices": model.vertices.len(),
        "triangles": model.triangles.len(),
        "colors": model.colors.iter().map(Vec3::to_array).collect::<Vec<_>>(),
        "cloth": model.finish == Finish::Cloth,
        "ground": ground,
    })
}

fn describe_look(camera: &Camera) -> Value {
    json!({
        "sunDirection": look::SUN_DIRECTION.to_array(),
        "sun": look::SUN.to_array(),
        "sky": look::SKY.to_array(),
        "bounce": look::BOUNCE.to_array(),
        "horizon": look::HORIZON.to_array(),
        "zenith": look::ZENITH.to_array(),
        "translucency": [look::TRANSLUCENCY],
        "backShade": [look::BACK_SHADE],
        "haze": look::HAZE,
        "cell": [look::grid_cell(camera.distance)],
    })
}
