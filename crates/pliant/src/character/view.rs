//! Reading and animating a character.

use std::fmt;

use glam::DVec3;

use super::{BoneCollider, Capsule, Figure, Piece, check_joints};
use crate::actor::Activity;
use crate::error::Result;
use crate::recording::{Command, Journal};
use crate::{ActorId, Actors, Bone, CharacterId, JointMatrix, Pose, Skin, World, check};

/// A view of a character, as the last step left it.
pub struct CharacterRef<'a>(hecs::Ref<'a, Figure>);

impl CharacterRef<'_> {
    /// Its frame in the world.
    pub fn pose(&self) -> Pose {
        self.0.now.pose
    }

    /// Its skeleton.
    pub fn bones(&self) -> &[Bone] {
        &self.0.bones
    }

    /// Each bone's joint matrix.
    pub fn joints(&self) -> &[JointMatrix] {
        &self.0.now.joints
    }

    /// The skin that it was made [of](crate::Character::of), if any.
    pub fn skin(&self) -> Option<&Skin> {
        self.0.skin.as_ref()
    }

    /// Each vertex of that skin in the world, in metres.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> {
        self.skin()
            .into_iter()
            .flat_map(|skin| skin.posed(self.joints()))
            .map(|point| self.pose().transform_point(point))
    }

    /// The centre and the rotation of each of its colliders in the world, in the order in which they were given. A capsule
    /// lies along y.
    pub fn collider_poses(&self) -> impl ExactSizeIterator<Item = Pose> {
        self.0.places.iter().map(|[_, now]| self.pose() * Pose::new(now.center.as_dvec3(), now.rotation))
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// Its spheres and capsules in the world, in the order in which they were given.
    pub fn capsules(&self) -> impl Iterator<Item = Capsule> {
        self.0.pieces.iter().zip(&self.0.places).filter_map(|(piece, [_, now])| piece.capsule(now, &self.0.now.pose))
    }
}

/// A character, to animate between steps. An error changes nothing.
pub struct CharacterMut<'a> {
    actor: ActorId,
    figure: &'a mut Figure,
    activity: &'a mut Activity,
    journal: &'a mut Journal,
}

impl CharacterMut<'_> {
    /// Makes its frame travel to `pose` over the next frame. [`World::teleport`] moves it at once.
    ///
    /// # Errors
    ///
    /// If the pose is no rigid transform.
    pub fn set_target(&mut self, pose: Pose) -> Result<()> {
        self.journal.note(|| Command::SetCharacterTarget(CharacterId(self.actor), pose));
        self.figure.target.pose = check::pose(pose)?;
        self.wake_if_told();
        Ok(())
    }

    /// Makes its bones move to these matrices over the next frame.
    ///
    /// Each takes a point of the bind pose to the character's frame, as in a skinning shader: it is the bone's pose in
    /// the model times its inverse bind matrix.
    ///
    /// # Errors
    ///
    /// If there is not one for each bone, or one is not finite.
    pub fn set_joints<M: Copy + Into<JointMatrix>>(&mut self, joints: &[M]) -> Result<()> {
        self.journal
            .note(|| Command::SetJoints(CharacterId(self.actor), joints.iter().map(|&each| each.into()).collect()));
        check_joints(joints, self.figure.bones.len())?;
        self.figure.target.joints.iter_mut().zip(joints).for_each(|(target, &joint)| *target = joint.into());
        self.wake_if_told();
        Ok(())
    }

    /// Replaces all its colliders.
    ///
    /// # Errors
    ///
    /// If one names no bone, has a number out of range, or is a plane or a mesh.
    pub fn set_colliders(&mut self, colliders: impl IntoIterator<Item = impl Into<BoneCollider>>) -> Result<()> {
        let new: Vec<BoneCollider> = colliders.into_iter().map(Into::into).collect();
        self.journal.note(|| Command::SetColliders(CharacterId(self.actor), new.clone()));
        let Figure { bones, colliders, pieces, places, now, .. } = self.figure;
        *pieces = new.iter().map(|collider| Piece::new(collider, bones)).collect::<Result<_>>()?;
        *colliders = new.into();
        *places = pieces.iter().map(|piece| [piece.place(&now.joints); 2]).collect();
        self.activity.wake(self.actor);
        Ok(())
    }

    /// Puts it at once where [`set_target`](Self::set_target) and [`set_joints`](Self::set_joints) have told it to go,
    /// as for a cut to another clip. Follow it with [`World::reset_to_skin`] for what it wears.
    pub fn jump(&mut self) {
        self.journal.note(|| Command::Jump(CharacterId(self.actor)));
        self.figure.jump();
    }

    fn wake_if_told(&mut self) {
        if self.figure.target != self.figure.now {
            self.activity.wake(self.actor);
        }
    }
}

impl fmt::Debug for CharacterRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CharacterRef").field("pose", &self.pose()).finish_non_exhaustive()
    }
}

impl fmt::Debug for CharacterMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CharacterMut").field("actor", &self.actor).finish_non_exhaustive()
    }
}

impl Actors {
    /// As [`World::character`].
    pub fn character(&self, id: CharacterId) -> Result<CharacterRef<'_>> {
        self.get(id.0).map(CharacterRef)
    }

    /// As [`World::character_mut`].
    pub fn character_mut(&mut self, CharacterId(actor): CharacterId) -> Result<CharacterMut<'_>> {
        let figure = self.ecs.query_one_mut::<&mut Figure>(actor.0).map_err(|_| crate::Error::StaleActor(actor))?;
        Ok(CharacterMut { actor, figure, activity: &mut self.activity, journal: &mut self.journal })
    }
}

impl World {
    /// The actor's handle as a character's, if it is one.
    pub fn as_character(&self, actor: ActorId) -> Option<CharacterId> {
        self.character(CharacterId(actor)).is_ok().then_some(CharacterId(actor))
    }

    /// A view of a character.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn character(&self, id: CharacterId) -> Result<CharacterRef<'_>> {
        self.actors.character(id)
    }

    /// A character, to animate.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn character_mut(&mut self, id: CharacterId) -> Result<CharacterMut<'_>> {
        self.actors.character_mut(id)
    }
}
