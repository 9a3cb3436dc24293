//! The clips that a scene's characters play, and the timed actions on them and on what they wear.

use std::sync::Arc;

use pliant::glam::{DVec3, Quat};
use pliant::{ActorId, ClothId, Error, JointMatrix, Pose, RenderMesh};
use pliant_mesh::Model;

use crate::{Handle, Scene};

/// A clip that is played in a loop.
#[derive(Clone, Debug)]
pub(crate) struct Playing {
    pub model: Arc<Model>,
    /// `None` holds the file's own pose.
    pub clip: Option<usize>,
    pub speed: f64,
    /// The seconds in which it goes over from the bind pose to the clip.
    pub ease_in: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cue {
    /// What is left out stays as it is.
    Teleport {
        actor: Handle,
        position: Option<DVec3>,
        rotation: Option<Quat>,
    },
    Reset(ActorId),
    Fade {
        actor: ActorId,
        blend: f32,
        seconds: f32,
    },
}

impl Playing {
    pub fn joints(&self, time: f64) -> Vec<JointMatrix> {
        let moment = self.clip.map_or(0.0, |clip| self.model.clips()[clip].looped(self.speed * time));
        let progress = if time < self.ease_in { time / self.ease_in } else { 1.0 };
        self.model.partial_joints(self.clip, moment, progress * progress * (3.0 - 2.0 * progress))
    }
}

impl Scene {
    /// Tells every character its pose at `time`.
    pub(crate) fn animate(&mut self, time: f64) -> Result<(), Error> {
        let mut playing = self.playing.iter().filter(|(_, playing)| playing.clip.is_some());
        playing.try_for_each(|(id, playing)| {
            self.world.character_mut(*id).map_or(Ok(()), |mut character| character.set_joints(&playing.joints(time)))
        })
    }

    /// What has gone, or has lost its parent, is left alone.
    pub(crate) fn perform(&mut self, cue: Cue) -> Result<(), Error> {
        let is_worn = |actor| self.world.parent(actor).is_ok_and(|parent| parent.is_some());
        match cue {
            Cue::Teleport { actor, position, rotation } if self.world.contains(actor) => {
                let from = self.pose_of(actor)?;
                let to = Pose::new(position.unwrap_or(from.translation), rotation.unwrap_or(from.rotation));
                self.world.teleport(actor, to)?;
                self.carry_keyframes(actor.into(), [from, to]);
                Ok(())
            }
            Cue::Reset(actor) if is_worn(actor) => self.world.reset_to_skin(actor),
            Cue::Fade { actor, blend, seconds } if is_worn(actor) => {
                self.world.worn_mut(actor)?.fade_to(blend, seconds)
            }
            _ => Ok(()),
        }
    }

    /// A teleported actor's keyframes go with it, or the next step would pull it back.
    pub(crate) fn carry_keyframes(&mut self, actor: ActorId, [from, to]: [Pose; 2]) {
        let motions = self.motions.iter_mut().filter(|(moved, _)| moved.is(actor));
        for keyframe in motions.flat_map(|(_, motion)| &mut motion.0) {
            keyframe.pose = (to * (from.inverse() * keyframe.pose)).normalized();
        }
        self.jumps.push((actor, [from, to]));
    }

    pub(crate) fn pose_of(&self, actor: Handle) -> Result<Pose, Error> {
        Ok(match actor {
            Handle::Body(id) => self.world.body(id)?.pose(),
            Handle::Character(id) => self.world.character(id)?.pose(),
            Handle::Cloth(_) | Handle::SoftBody(_) => self.world.deformable(actor)?.pose(),
        })
    }

    /// A cloth's `surface`, on the cloth as it is now.
    pub fn render_mesh(&self, cloth: ClothId) -> Option<RenderMesh> {
        let mut mesh = self.render_meshes.get(&cloth)?.clone();
        mesh.follow(&self.world.cloth(cloth).ok()?).ok().map(|()| mesh)
    }
}
