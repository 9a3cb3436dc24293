//! A run as a glTF animation.
//!
//! Each actor is a node of its name. A rigid one has keyframes of its pose. A deformable has a morph target for each
//! frame after the first, and weights that go from one to the next. An actor that is removed is scaled to nothing.

mod document;
mod mesh;

use std::io::{self, Write};

use pliant_geometry::glam::{DVec3, Quat, Vec3};
use pliant_geometry::{Aabb, Pose};
use serde_json::{Value, json};

use crate::stage::{Actor, Finish, Frame, Model, Placement, Stage};
use crate::{Error, framing};
use document::Document;

/// The most numbers in all frames, which makes a file of about 1 GiB.
const MAX_NUMBERS: u64 = 1 << 27;

/// A player holds a weight for each target in each frame, so its memory grows with the square of this.
const MAX_MORPHED_FRAMES: u64 = 4096;

/// A plane becomes a square that reaches this many times the scene's size from its middle.
const GROUND_REACH: f32 = 3.0;

/// A run that is being recorded for a `.glb` file, which Blender, game engines and web viewers play.
pub struct Animation {
    stage: Stage,
    frames: Vec<Frame>,
}

impl Animation {
    /// Starts an animation at its first frame.
    pub fn new(stage: &Stage, first: &Frame) -> Result<Self, Error> {
        let mut animation = Self { stage: stage.clone(), frames: Vec::new() };
        animation.add(first)?;
        Ok(animation)
    }

    /// Whether a file could hold this many frames in all, so that a long run can be refused before it starts.
    pub fn check_room(&self, frames: u64) -> Result<(), Error> {
        let morphs = self.stage.actors.iter().any(|actor| !actor.is_rigid);
        let limit =
            (MAX_NUMBERS / self.stage.numbers_per_frame()).min(if morphs { MAX_MORPHED_FRAMES } else { u64::MAX });
        if frames > limit { Err(Error::TooManyFrames { frames, limit }) } else { Ok(()) }
    }

    /// Adds the next frame. It replaces the last if the file's `f32` seconds do not put it later.
    pub fn add(&mut self, frame: &Frame) -> Result<(), Error> {
        self.stage.check(frame)?;
        self.check_room(self.frames.len() as u64 + 1)?;
        while self.frames.last().is_some_and(|last| self.seconds(last) >= self.seconds(frame)) {
            self.frames.pop();
        }
        self.frames.push(frame.clone());
        Ok(())
    }

    /// Writes the file.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let origin = self.frames[0].origin(&self.stage);
        let mut writer = Writer {
            document: Document::default(),
            origin,
            bounds: Aabb::from_points(framing::subject(&self.stage, &self.frames[0], origin)),
            times: self.frames.iter().map(|frame| [self.seconds(frame)]).collect(),
            all_times: None,
            samplers: Vec::new(),
            channels: Vec::new(),
        };
        let mut children = Vec::new();
        for (number, actor) in self.stage.actors.iter().enumerate() {
            let track = self.frames.iter().map(|frame| &frame.placements[number]);
            let track: Vec<_> = track.take_while(|placement| !matches!(placement, Placement::Absent)).collect();
            children.extend((!track.is_empty()).then(|| writer.actor(actor, &track)));
        }

        let (Writer { mut document, samplers, channels, .. }, name) = (writer, &self.stage.title);
        let mut root = json!({ "name": name, "translation": origin.to_array() });
        if !children.is_empty() {
            root["children"] = children.into();
        }
        let root = document.add("nodes", root);
        document.add("scenes", json!({ "name": name, "nodes": [root] }));
        if !channels.is_empty() {
            document.add("animations", json!({ "name": name, "samplers": samplers, "channels": channels }));
        }
        document.write(out)
    }

    fn seconds(&self, frame: &Frame) -> f32 {
        (frame.time - self.frames[0].time) as f32
    }
}

struct Writer {
    document: Document,
    /// Where the root node is. All below it is in `f32` offsets from there.
    origin: DVec3,
    /// Of what matters in the first frame.
    bounds: Aabb,
    times: Vec<[f32; 1]>,
    /// The accessor of `times`, once something needs it.
    all_times: Option<usize>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Writer {
    /// Returns its node. `track` lasts as long as the actor does.
    fn actor(&mut self, actor: &Actor, track: &[&Placement]) -> usize {
        let node = if actor.is_rigid { self.rigid(actor, track) } else { self.deformable(actor, track) };
        if let Some(&removal) = self.times.get(track.len()) {
            let (input, output) = (self.document.keys(&[[0.0], removal]), self.document.keys(&[[1.0; 3], [0.0; 3]]));
            self.animate(node, "scale", json!({ "input": input, "output": output, "interpolation": "STEP" }));
        }
        node
    }

    fn rigid(&mut self, actor: &Actor, track: &[&Placement]) -> usize {
        let (mut translations, mut rotations) = (Vec::new(), Vec::new());
        let mut last = Pose::from_translation(self.origin);
        for placement in track {
            if let Placement::Pose(pose) = placement
                && pose.translation.is_finite()
                && pose.rotation.is_finite()
            {
                // Of a rotation's two quaternions, the nearer keeps a player from turning the long way.
                let rotation = pose.rotation.normalize();
                last = Pose { rotation: if rotation.dot(last.rotation) < 0.0 { -rotation } else { rotation }, ..*pose };
            }
            translations.push((last.translation - self.origin).as_vec3().to_array());
            rotations.push(last.rotation.to_array());
        }
        let mut primitives = Vec::new();
        for model in &actor.models {
            let square = self.ground(model, Quat::from_array(rotations[0]), translations[0].into());
            let (points, model) = square.as_ref().map_or((&actor.points, model), |(points, model)| (points, model));
            primitives.extend(mesh::primitives(&mut self.document, model, points, std::iter::empty()));
        }
        let node = json!({ "name": actor.name, "translation": translations[0], "rotation": rotations[0] });
        let node = self.node(node, primitives);
        self.follow(node, "translation", &translations);
        self.follow(node, "rotation", &rotations);
        node
    }

    /// If the model is a plane, a square of it under the scene, in the frame of an actor that starts so.
    fn ground(&self, model: &Model, rotation: Quat, translation: Vec3) -> Option<(Vec<Vec3>, Model)> {
        let Finish::Ground(place) = model.finish else { return None };
        let place = place.offset_from(DVec3::ZERO);
        let (center, size) = match self.bounds {
            bounds if bounds.is_empty() => (translation, 1.0),
            bounds => (bounds.center(), bounds.size().max_element()),
        };
        let middle = place.inverse_transform_point(rotation.inverse() * (center - translation)).with_y(0.0);
        let corner = |[x, z]: [f32; 2]| place.transform_point(middle + GROUND_REACH * size * Vec3::new(x, 0.0, z));
        let points = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner).to_vec();
        let square = Model::new(&points, &[[0, 1, 2], [0, 2, 3]], Finish::Solid);
        Some((points, Model { colors: vec![model.color_of(0)], ..square }))
    }

    fn deformable(&mut self, actor: &Actor, track: &[&Placement]) -> usize {
        let origin = self.origin;
        let (first, shapes) = (actor.placed(track[0], origin), track[1..].iter().map(|at| actor.placed(at, origin)));
        let of_model = |model| mesh::primitives(&mut self.document, model, &first, shapes.clone());
        let primitives: Vec<_> = actor.models.iter().flat_map(of_model).collect();
        let targets = if primitives.is_empty() { 0 } else { shapes.len() };
        let node = self.node(json!({ "name": actor.name }), primitives);
        if targets > 0 {
            let ones = (0..targets).map(|target| ((target + 1) * targets + target) as u32);
            let (output, input) = (self.document.mostly_zeros(track.len() * targets, ones), self.input(track.len()));
            self.animate(node, "weights", json!({ "input": input, "output": output }));
        }
        node
    }

    fn node(&mut self, mut node: Value, primitives: Vec<Value>) -> usize {
        if !primitives.is_empty() {
            node["mesh"] =
                self.document.add("meshes", json!({ "name": node["name"], "primitives": primitives })).into();
        }
        self.document.add("nodes", node)
    }

    /// Animates a property, unless it never changes.
    fn follow<const N: usize>(&mut self, node: usize, path: &str, values: &[[f32; N]]) {
        if values.iter().any(|value| *value != values[0]) {
            let (input, output) = (self.input(values.len()), self.document.keys(values));
            self.animate(node, path, json!({ "input": input, "output": output }));
        }
    }

    /// The accessor of the first so many times.
    fn input(&mut self, frames: usize) -> usize {
        if frames < self.times.len() {
            return self.document.keys(&self.times[..frames]);
        }
        *self.all_times.get_or_insert_with(|| self.document.keys(&self.times))
    }

    fn animate(&mut self, node: usize, path: &str, sampler: Value) {
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(sampler);
    }
}
