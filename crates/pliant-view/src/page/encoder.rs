//! Turns a stage and its frames into a stream. `web/run.js` reads it in the order that it is written here.

use pliant::Layer;
use pliant_geometry::glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::stream::Stream;
use super::track::{self, Track};
use crate::camera::{Camera, HALF_VIEW, Viewpoint};
use crate::debugger::{Figure, Reading, Survey};
use crate::look;
use crate::stage::{Actor, Finish, Frame, Model, Placement, Stage};

/// The shape of window that the camera is fitted for. The page steps back if the subject needs more width.
const ASPECT: f32 = 1.6;

/// The camera stands this much farther away than in a picture, to leave room for the title and the controls.
const STEP_BACK: f32 = 1.12;

/// What the ends of lines that follow no vertex are rounded to, in metres.
const LINE_STEP: f64 = 1e-4;

pub(crate) struct Encoder {
    pub stage: Stage,
    /// What the debugger shows, if the page has one.
    pub survey: Option<Survey>,
    pub origin: DVec3,
    /// For each actor: where it is, where its own nodes are, its heat, and where its colliders are.
    tracks: Vec<[Track; 4]>,
    /// Those of the frame before, which need not be written again.
    figures: Vec<Figure>,
    warnings: Vec<String>,
}

impl Encoder {
    pub fn new(stage: Stage, survey: Option<Survey>, first: &Frame) -> Self {
        let tracks = stage.actors.iter().enumerate().map(|(number, Actor { points, is_rigid, .. })| {
            let anatomy = survey.as_ref().map(|survey| &survey.actors[number]);
            let nodes = anatomy.map_or(0, |anatomy| anatomy.hidden_nodes);
            [
                if *is_rigid { Track::of_poses(points, 1) } else { Track::of_points(points, points.len()) },
                Track::of_points(points, nodes),
                Track::of_levels(if anatomy.is_some_and(|anatomy| anatomy.gauge.is_some()) { points.len() } else { 0 }),
                Track::of_poses(points, anatomy.map_or(0, |anatomy| anatomy.parts.len())),
            ]
        });
        Self {
            tracks: tracks.collect(),
            origin: first.origin(&stage),
            stage,
            survey,
            figures: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Numbers in one frame; at least one.
    pub fn width(&self) -> u64 {
        self.tracks.as_flattened().iter().map(Track::width).sum::<usize>().max(1) as u64
    }

    /// All that does not change. The camera is to see `subject`.
    pub fn opening(&self, subject: &[Vec3], viewpoint: Viewpoint) -> Stream {
        let (mut stream, mut numbers) = (Stream::default(), Stream::default());
        let actors = self.stage.actors.iter().zip(&self.tracks);
        let actors: Vec<_> = actors.map(|(actor, tracks)| describe_actor(actor, tracks, &mut numbers)).collect();
        let camera = Camera::fit(subject, viewpoint, ASPECT);
        stream.json(&json!({
            "title": self.stage.title,
            "origin": self.origin.to_array(),
            "actors": actors,
            "survey": self.survey.as_ref().map(|survey| self.describe_survey(survey, &mut numbers)),
            "camera": {
                "target": camera.target.to_array(),
                "distance": STEP_BACK * camera.distance,
                "yaw": viewpoint.yaw.to_radians(),
                "pitch": viewpoint.pitch.to_radians(),
                "halfView": HALF_VIEW,
                "aspect": camera.least_aspect(subject),
            },
            "look": describe_look(&camera),
        }));
        stream.append(&numbers);
        stream
    }

    /// A page with a survey takes a reading with each frame.
    pub fn frame(&mut self, frame: &Frame, reading: Option<Reading>, stream: &mut Stream) {
        let (Reading { states, figures, contacts, timings, warnings }, origin) =
            (reading.unwrap_or_default(), self.origin);
        let mut lines = Stream::default();
        let changed = figures.iter().enumerate().map(|(number, figure)| {
            (self.figures.get(number) != Some(figure)).then(|| self.describe_figure(figure, &mut lines))
        });
        let absent = (0..).zip(&frame.placements).filter(|(_, placement)| matches!(placement, Placement::Absent));
        stream.json(&json!({
            "number": frame.number,
            "time": frame.time,
            "absent": absent.map(|(actor, _)| actor).collect::<Vec<u32>>(),
            "asleep": (0..states.len()).filter(|&actor| states[actor].sleeps).collect::<Vec<_>>(),
            "contacts": contacts,
            "timings": timings,
            "warnings": warnings.iter().filter(|warning| !self.warnings.contains(warning)).collect::<Vec<_>>(),
            "figures": changed.collect::<Vec<_>>(),
        }));
        stream.append(&lines);
        (self.figures, self.warnings) = (figures, warnings);

        let offset = |&point: &[f64; 3]| (DVec3::from(point) - origin).to_array();
        for (actor, ([place, nodes, heat, parts], placement)) in
            self.tracks.iter_mut().zip(&frame.placements).enumerate()
        {
            match placement {
                Placement::Pose(pose) => place.write(track::pose_numbers(pose, origin), stream),
                Placement::Points(points) => place.write(points.iter().flat_map(offset), stream),
                Placement::Absent => place.write([], stream),
            }
            let state = states.get(actor).into_iter();
            nodes.write(state.clone().flat_map(|state| &state.hidden_nodes).flat_map(offset), stream);
            parts.write(
                state.clone().flat_map(|state| &state.part_poses).flat_map(|pose| track::pose_numbers(pose, origin)),
                stream,
            );
            let gauge = self.survey.as_ref().and_then(|survey| survey.actors[actor].gauge.as_ref());
            heat.write(state.zip(gauge).flat_map(|(state, gauge)| gauge.levels(&state.heat)), stream);
        }
    }

    fn describe_survey(&self, survey: &Survey, stream: &mut Stream) -> Value {
        let actors = survey.actors.iter().map(|anatomy| {
            stream.floats(anatomy.outline.iter().flat_map(Vec3::to_array));
            let gauge = anatomy.gauge.as_ref().map(|gauge| gauge.describe());
            json!({ "kind": anatomy.kind, "facts": anatomy.facts, "outline": anatomy.outline.len(), "parts": anatomy.parts, "gauge": gauge })
        });
        let actors: Vec<_> = actors.collect();
        let layers = survey.layers.iter().map(|(layer, figure)| {
            json!({
                "name": layer.name(),
                "color": layer.color(),
                "bold": matches!(layer, Layer::Pins) || figure.is_none() && *layer != Layer::FilteredElements,
                "figure": figure.as_ref().map(|figure| self.describe_figure(figure, stream)),
            })
        });
        json!({
            "actors": actors,
            "layers": layers.collect::<Vec<_>>(),
            "heat": { "name": Layer::Strain.name(), "colors": Layer::HEAT },
            "sleep": { "name": Layer::Sleep.name(), "color": Layer::Sleep.color() },
            "jobs": survey.jobs,
            "warnings": survey.warnings,
        })
    }

    fn describe_figure(&self, figure: &Figure, stream: &mut Stream) -> Value {
        stream.differences(figure.bound.as_flattened().iter().map(|&number| number as i32), 3);
        let steps = |&end: &DVec3| ((end - self.origin) / LINE_STEP).round().as_ivec3().to_array();
        stream.differences(figure.free.as_flattened().iter().flat_map(steps), 3);
        json!({ "bound": figure.bound.len(), "free": figure.free.len(), "step": LINE_STEP, "omitted": figure.omitted })
    }
}

fn describe_actor(actor: &Actor, tracks: &[Track; 4], stream: &mut Stream) -> Value {
    let models: Vec<_> = actor.models.iter().map(|model| describe_model(model, stream)).collect();
    if actor.is_rigid {
        stream.floats(actor.points.iter().flat_map(Vec3::to_array));
    }
    json!({
        "name": actor.name,
        "rigid": actor.is_rigid,
        "points": actor.points.len(),
        "models": models,
        "tracks": tracks.each_ref().map(Track::describe),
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
