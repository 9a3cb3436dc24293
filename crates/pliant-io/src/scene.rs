//! A world that was built from a scene file, and the script that the file gives it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pliant::{
    ActorId, AttachmentId, BodyId, CharacterId, ClothId, ElementFilterId, Explanation, Pose, RenderMesh, Side, World,
};
use pliant_mesh::{SurfaceFormat, TetFormat};

use crate::cue::{Cue, Playing};
use crate::document::Document;
use crate::error::{Fault, Place, Result, Warning};
use crate::motion::Motion;
use crate::names::{Actor, Handle, Named, Names};
use crate::saved::Rerun;
use crate::{limits, read};

/// An action is due at a step that starts up to this share of a frame early, since 0.1 is not exactly 6 / 60.
const TIME_TOLERANCE: f64 = 1e-6;

/// Reading the clock panics on wasm32 without an operating system.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// A world with the names, keyframes and timed actions of its scene file.
#[derive(Debug)]
pub struct Scene {
    pub(crate) name: String,
    pub(crate) path: Option<PathBuf>,
    pub(crate) world: World,
    pub(crate) names: Names,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) frame_rate: f64,
    pub(crate) frames: u64,
    pub(crate) motions: Vec<(Moved, Motion)>,
    /// What is still to be removed, and when; the next is last.
    pub(crate) removals: Vec<(f64, Named)>,
    /// Likewise the other actions.
    pub(crate) cues: Vec<(f64, Cue)>,
    pub(crate) playing: Vec<(CharacterId, Playing)>,
    pub(crate) render_meshes: HashMap<ClothId, RenderMesh>,
    /// Each teleport so far: who, from where and to where.
    pub(crate) jumps: Vec<(ActorId, [Pose; 2])>,
    pub(crate) replay: Option<Rerun>,
    /// The hash of the world as it was read.
    pub(crate) first_hash: u64,
    /// The frame at which the world began to record.
    pub(crate) recorded_from: u64,
    pub(crate) frame: u64,
    step_time: Duration,
}

/// Something that follows keyframes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Moved {
    Body(BodyId),
    /// The pose of one side.
    Attachment(AttachmentId, Side),
    Character(CharacterId),
}

impl Moved {
    pub fn is(self, actor: ActorId) -> bool {
        matches!(self, Self::Body(id) if actor == id) || matches!(self, Self::Character(id) if actor == id)
    }
}

impl Scene {
    /// Reads a scene file, and the meshes that it names, into a world at frame 0.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if let Some(example) = scene_for(path) {
            return Err(
                Place::of_file(Some(path)).error(format!("it is not a scene; name it in a .toml file:\n\n{example}"))
            );
        }
        if path.metadata().is_ok_and(|metadata| metadata.len() > limits::SCENE_BYTES as u64) {
            return Err(
                Place::of_file(Some(path)).error(Fault::OverLimit { what: "bytes", limit: limits::SCENE_BYTES })
            );
        }
        let bytes = pliant_mesh::read_file(path).map_err(|error| Place::default().error(error))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let scene = Self { path: Some(path.to_owned()), ..Self::empty(&name) };
        scene.fill(&Document::parse(&pliant_mesh::decode_text(&bytes), Some(path), path.parent())?)
    }

    /// Reads a scene from its text. Its paths start from `folder`; without one, it opens no file.
    pub fn parse(text: &str, folder: Option<&Path>) -> Result<Self> {
        Self::empty("scene").fill(&Document::parse(text, None, folder)?)
    }

    fn fill(self, document: &Document) -> Result<Self> {
        read::fill(self, document).map(|scene| Self { first_hash: scene.world.hash(), ..scene })
    }

    pub(crate) fn empty(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            path: None,
            world: World::new(),
            names: Names::default(),
            warnings: Vec::new(),
            frame_rate: 60.0,
            frames: 300,
            motions: Vec::new(),
            removals: Vec::new(),
            cues: Vec::new(),
            playing: Vec::new(),
            render_meshes: HashMap::new(),
            jumps: Vec::new(),
            replay: None,
            first_hash: 0,
            recorded_from: 0,
            frame: 0,
            step_time: Duration::ZERO,
        }
    }

    /// Does the actions that are due, aims everything that has keyframes, and steps the world by one frame.
    pub fn step(&mut self) -> Result<(), pliant::Error> {
        let due = self.due(self.frame);
        while let Some((_, cue)) = self.cues.pop_if(|cue| cue.0 <= due) {
            self.perform(cue)?;
        }
        while let Some((_, named)) = self.removals.pop_if(|removal| removal.0 <= due) {
            self.remove(named)?;
        }
        let (start, end) = (self.time(), (self.frame + 1) as f64 / self.frame_rate);
        for (moved, motion) in &self.motions {
            let target = motion.at(end);
            // What holds still is left alone, so that whatever rests on it can sleep.
            if target != motion.at(start) {
                match *moved {
                    Moved::Body(id) if self.world.contains(id) => self.world.body_mut(id)?.set_target(target)?,
                    Moved::Attachment(id, side) if self.world.attachment(id).is_ok() => {
                        self.world.attachment_mut(id)?.set_pose(side, target)?
                    }
                    Moved::Character(id) if self.world.contains(id) => {
                        self.world.character_mut(id)?.set_target(target)?
                    }
                    _ => {}
                }
            }
        }
        self.animate(end)?;
        let started = HAS_CLOCK.then(Instant::now);
        match &mut self.replay {
            Some(rerun) => _ = rerun.replay.step(&mut self.world)?,
            None => self.world.step(self.frame_rate.recip() as f32)?,
        }
        self.step_time = started.map_or(Duration::ZERO, |started| started.elapsed());
        self.frame += 1;
        self.follow_replay();
        Ok(())
    }

    /// The time up to which actions are done before the step that starts at `frame`.
    pub(crate) fn due(&self, frame: u64) -> f64 {
        (frame as f64 + TIME_TOLERANCE) / self.frame_rate
    }

    /// What has gone already, alone or with its actor, needs no removing.
    fn remove(&mut self, named: Named) -> Result<(), pliant::Error> {
        match named {
            Named::Actor(handle) if self.world.contains(handle) => self.world.remove(handle),
            Named::Joint(id) if self.world.joint(id).is_ok() => self.world.remove(id),
            Named::Attachment(id) if self.world.attachment(id).is_ok() => self.world.remove(id),
            Named::ElementFilter(id) if self.world.element_filter(id).is_ok() => self.world.remove(id),
            _ => Ok(()),
        }
    }

    /// Its file's name without the extension, or the demo's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between steps. Actors that are added to it have no name, and are in no trace.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Every actor that the scene names, removed ones too: rigid bodies, characters, cloths, then soft bodies, in file order.
    pub fn actors(&self) -> &[Actor] {
        &self.names.actors
    }

    /// The actor of this name. The error suggests the nearest one.
    pub fn actor(&self, name: &str) -> Result<Handle> {
        self.names.find_actor(name).map_err(|fault| Place::of_file(self.path.as_deref()).error(fault))
    }

    /// The file that an actor's visible mesh came from, if any.
    pub fn mesh_file(&self, actor: Handle) -> Option<&Path> {
        self.names.mesh_files.get(&actor.into()).map(PathBuf::as_path)
    }

    /// Every attachment that the scene names, in file order. The handles of removed and broken ones are stale.
    pub fn attachments(&self) -> impl Iterator<Item = (&str, AttachmentId)> {
        self.names.all.iter().filter_map(|(name, named)| match *named {
            Named::Attachment(id) => Some((name.as_str(), id)),
            _ => None,
        })
    }

    /// The name of an attachment, unless it was added from outside the scene.
    pub fn attachment_name(&self, id: AttachmentId) -> Option<&str> {
        self.names.name_of(Named::Attachment(id))
    }

    /// The name of an element filter, or of the automatic attachment that made it.
    pub fn element_filter_name(&self, id: ElementFilterId) -> Option<&str> {
        let made_it = |&(_, attachment): &(&str, _)| {
            self.world.attachment(attachment).is_ok_and(|view| view.element_filter() == Some(id))
        };
        self.names.name_of(Named::ElementFilter(id)).or_else(|| Some(self.attachments().find(made_it)?.0))
    }

    /// Whether two named actors collide, why, and with which material.
    pub fn explain(&self, a: &str, b: &str) -> Result<Explanation> {
        let answer = self.world.explain(self.actor(a)?, self.actor(b)?);
        answer.map_err(|error| Place::of_file(self.path.as_deref()).error(error))
    }

    /// What is legal in the scene, but probably not meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// How many frames the scene asks to run for.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Frames a second.
    pub fn frame_rate(&self) -> f64 {
        self.frame_rate
    }

    /// The number of steps so far.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.frame as f64 / self.frame_rate
    }

    /// The wall time that the world took for the last step; zero where there is no clock.
    pub fn step_time(&self) -> Duration {
        self.step_time
    }
}

/// The least scene that would use a file, if its extension says that it is a mesh or a fabric.
fn scene_for(path: &Path) -> Option<String> {
    let (section, key) = match (SurfaceFormat::of(path), TetFormat::of(path)) {
        (Some(_), _) => ("cloth", "mesh"),
        (_, Some(_)) => ("soft_body", "mesh"),
        _ if path.extension()?.eq_ignore_ascii_case("fabric") => ("cloth", "fabric"),
        _ => return None,
    };
    let (name, file) = (path.file_stem()?.to_string_lossy(), path.file_name()?.to_string_lossy());
    Some(format!("[[{section}]]\nname = {name:?}\n{key} = {file:?}\npin = [0]"))
}
