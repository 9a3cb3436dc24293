//! Snapshots and recordings of a scene. Their notes hold what the world does not know: names, and the frame.

use pliant::glam::Quat;
use pliant::{ActorId, AttachmentId, Pose, Recording, Replay, Snapshot};
use serde::{Deserialize, Serialize};

use crate::error::{Place, Result, Warning};
use crate::names::Named;
use crate::{Actor, Handle, Scene, limits};

/// A key that is added after a release needs `#[serde(default)]`.
#[derive(Serialize, Deserialize)]
struct Notes {
    scene: String,
    frame: u64,
    frame_rate: f64,
    first_hash: u64,
    /// Each one's name, handle and colours.
    actors: Vec<(String, u64, Vec<[u8; 3]>)>,
    attachments: Vec<(String, u64)>,
    teleports: Vec<(u64, [StoredPose; 2])>,
}

type StoredPose = ([f64; 3], [f32; 4]);

/// A recording that takes the place of a scene's script.
#[derive(Debug)]
pub(crate) struct Rerun {
    pub replay: Replay,
    /// Whether a scene made it. A program's frames may be of any length.
    is_steady: bool,
}

impl Notes {
    fn of(scene: &Scene, frame: u64) -> Self {
        let actor = |actor: &Actor| (actor.name.clone(), ActorId::from(actor.handle).to_bits(), actor.colors.clone());
        let stored = |pose: Pose| (pose.translation.into(), pose.rotation.into());
        Self {
            scene: scene.name.clone(),
            frame,
            frame_rate: scene.frame_rate,
            first_hash: scene.first_hash,
            actors: scene.actors().iter().map(actor).collect(),
            attachments: scene.attachments().map(|(name, id)| (name.to_owned(), id.to_bits())).collect(),
            teleports: scene.jumps.iter().map(|(actor, poses)| (actor.to_bits(), poses.map(stored))).collect(),
        }
    }

    /// `None` if they are a program's own.
    fn read(bytes: &[u8]) -> Option<Self> {
        let is_sane = |notes: &Self| notes.frame <= limits::FRAMES && (1e-2..=1e9).contains(&notes.frame_rate);
        serde_json::from_slice(bytes).ok().filter(is_sane)
    }

    fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("notes are plain data")
    }

    /// The first name that only one of the two has, or that they give to different things.
    fn first_mismatch<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let [own, other] = [self, other].map(|notes| {
            let actors = notes.actors.iter().map(|(name, handle, _)| (name.as_str(), *handle));
            actors.chain(notes.attachments.iter().map(|(name, handle)| (name.as_str(), *handle))).collect::<Vec<_>>()
        });
        let place = (0..own.len().max(other.len())).find(|&place| own.get(place) != other.get(place))?;
        own.get(place).or(other.get(place)).map(|(name, _)| *name)
    }
}

impl Scene {
    /// The world's state and the frame, to [`resume`](Self::resume) from.
    pub fn snapshot(&self) -> Snapshot {
        self.world.snapshot().with_notes(Notes::of(self, self.frame).to_bytes())
    }

    /// Goes on from a [`snapshot`](Self::snapshot) of the same scene. The world is the snapshot's, and the keyframes and
    /// the actions still to come are this scene's. If it has been edited otherwise, it gains a warning.
    ///
    /// # Errors
    ///
    /// If this scene has been stepped, or the snapshot is of one with other actors or another frame rate.
    pub fn resume(&mut self, snapshot: &Snapshot) -> Result<()> {
        let refuse = |cause: String| Err(Place::default().error(cause));
        let Some(notes) = Notes::read(snapshot.notes()) else {
            return refuse("it was not saved from a scene; restore it with `World::restore`".into());
        };
        if self.frame > 0 || self.replay.is_some() {
            return refuse("only a scene that has just been loaded can resume".into());
        }
        if let Some(name) = Notes::of(self, 0).first_mismatch(&notes) {
            return refuse(format!("it is of another scene, `{}`: the two differ at `{name}`", notes.scene));
        }
        if notes.frame_rate != self.frame_rate {
            return refuse(format!("it has {} frames a second, and the scene {}", notes.frame_rate, self.frame_rate));
        }
        if notes.first_hash != self.first_hash && snapshot.solver_version() == pliant::SOLVER_VERSION {
            let advice = "its actors or settings have changed since the snapshot, whose own go on; to try the change, \
                run it from the start";
            self.warnings.push(Warning {
                place: Place::of_file(self.path.as_deref()),
                advice: advice.into(),
                source: None,
            });
        }
        self.world.restore(snapshot);
        self.frame = notes.frame;
        if let Some(done) = notes.frame.checked_sub(1).map(|frame| self.due(frame)) {
            self.cues.retain(|cue| cue.0 > done);
            self.removals.retain(|removal| removal.0 > done);
        }
        for (actor, poses) in notes.teleports {
            let poses = poses.map(|(position, rotation)| Pose::new(position, Quat::from_array(rotation)));
            ActorId::from_bits(actor).into_iter().for_each(|actor| self.carry_keyframes(actor, poses));
        }
        Ok(())
    }

    /// Begins a [`recording`](Self::recording) at this frame.
    pub fn start_recording(&mut self) {
        self.world.start_recording();
        self.recorded_from = self.frame;
    }

    /// The world's recording so far, with the scene's names.
    ///
    /// # Errors
    ///
    /// As for [`World::recording`](pliant::World::recording).
    pub fn recording(&self) -> Result<Recording, pliant::Error> {
        Ok(self.world.recording()?.with_notes(Notes::of(self, self.recorded_from).to_bytes()))
    }

    /// A scene whose steps replay a recording. Actors that have no name there are called `cloth 1` and so on.
    ///
    /// # Errors
    ///
    /// If the recording holds what cannot be.
    pub fn from_recording(recording: &Recording) -> Result<Self> {
        let notes = Notes::read(recording.notes());
        let mut scene = Self::empty(notes.as_ref().map_or("recording", |notes| &notes.scene));
        let replay = recording.replay(&mut scene.world).map_err(|error| Place::default().error(error))?;
        scene.replay = Some(Rerun { replay, is_steady: notes.is_some() });
        if let Some(Notes { frame, frame_rate, actors, attachments, .. }) = notes {
            (scene.frame, scene.frame_rate) = (frame, frame_rate);
            for (name, bits, colors) in actors {
                let handle = ActorId::from_bits(bits).and_then(|actor| Handle::of(&scene.world, actor));
                handle.into_iter().for_each(|handle| {
                    scene.names.add_actor(Actor { name: name.clone(), handle, colors: colors.clone() });
                });
            }
            for (name, bits) in attachments {
                AttachmentId::from_bits(bits).into_iter().for_each(|id| scene.names.add(&name, Named::Attachment(id)));
            }
        }
        scene.frames = scene.frame + recording.frames();
        scene.follow_replay();
        Ok(scene)
    }

    /// In a replay, the first frame so far that was not as it was recorded.
    pub fn first_difference(&self) -> Option<u64> {
        let replay = &self.replay.as_ref()?.replay;
        Some(self.frame - replay.frame() + replay.first_difference()?)
    }

    /// Keeps the time of a replay, and names its new actors.
    pub(crate) fn follow_replay(&mut self) {
        let Some(Rerun { replay, is_steady }) = &self.replay else { return };
        let mean_rate = self.frame as f64 / replay.time();
        if !is_steady && (1e-2..=1e9).contains(&mean_rate) {
            self.frame_rate = mean_rate;
        }
        for actor in self.world.actors() {
            let Some(handle) = Handle::of(&self.world, actor).filter(|_| self.names.number_of(actor).is_none()) else {
                continue;
            };
            let kind = match handle {
                Handle::Body(_) => "body",
                Handle::Cloth(_) => "cloth",
                Handle::SoftBody(_) => "soft body",
                Handle::Character(_) => "character",
            };
            let name = format!("{kind} {}", self.actors().len());
            self.names.add_actor(Actor { name, handle, colors: Vec::new() });
        }
    }
}
