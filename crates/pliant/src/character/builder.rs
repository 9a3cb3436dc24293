//! The description of a character. It is checked when it is added to a world.

use std::sync::Arc;

use glam::Quat;
use pliant_state::record;

use super::{BoneCollider, Figure, Piece, Stance, check_joints};
use crate::actor::{Actor, component};
use crate::collider::Collider;
use crate::error::Result;
use crate::recording::Command;
use crate::{
    ActorKind, Addable, Attributes, Bone, CharacterId, FilterData, FilterObject, JointMatrix, MaterialId, Pose, Skin,
    World, check,
};

/// A character to add to a world: a skeleton that you animate, and colliders on its bones.
///
/// It [wears](World::wear) cloth and soft bodies, and pushes any that it meets. Rigid bodies and queries pass through it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Character {
    bones: Arc<[Bone]>,
    skin: Option<Skin>,
    colliders: Vec<BoneCollider>,
    pose: Pose,
    joints: Option<Vec<JointMatrix>>,
    material: Option<MaterialId>,
    filter: FilterData,
    user_data: u64,
}

record!(Character { bones, skin, colliders, pose, joints, material, filter, user_data });

impl Character {
    /// A character with these bones and no colliders, in its bind pose at the origin.
    pub fn new(bones: impl Into<Arc<[Bone]>>) -> Self {
        Self {
            bones: bones.into(),
            skin: None,
            colliders: Vec::new(),
            pose: Pose::IDENTITY,
            joints: None,
            material: None,
            filter: FilterData::DEFAULT,
            user_data: 0,
        }
    }

    /// A character with a skin's bones, whose skinned positions can be read back. The skin itself does not collide.
    pub fn of(skin: &Skin) -> Self {
        Self { skin: Some(skin.clone()), ..Self::new(skin.bones()) }
    }

    /// Adds colliders, such as those of [`Skin::fit_capsules`]. There is no limit to their number.
    pub fn colliders(mut self, colliders: impl IntoIterator<Item = impl Into<BoneCollider>>) -> Self {
        self.colliders.extend(colliders.into_iter().map(Into::into));
        self
    }

    /// Where its frame is in the world, in metres.
    pub fn position(mut self, position: impl Into<[f64; 3]>) -> Self {
        self.pose.translation = position.into().into();
        self
    }

    /// How its frame is turned, as a unit quaternion x, y, z, w.
    pub fn rotation(mut self, rotation: impl Into<[f32; 4]>) -> Self {
        self.pose.rotation = Quat::from_array(rotation.into());
        self
    }

    /// Its position and rotation at once.
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// The joint matrices that it starts with, as for [`CharacterMut::set_joints`](crate::CharacterMut::set_joints).
    pub fn joints<M: Copy + Into<JointMatrix>>(self, joints: &[M]) -> Self {
        Self { joints: Some(joints.iter().map(|&joint| joint.into()).collect()), ..self }
    }

    /// Its colliders' contact material; `None` is the default one.
    pub fn material(self, material: impl Into<Option<MaterialId>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Its filter data, which for the default shader are its group and mask.
    pub fn filter(self, data: impl Into<FilterData>) -> Self {
        Self { filter: data.into(), ..self }
    }

    /// A number of yours to keep with it.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

impl Addable for Character {
    type Id = CharacterId;

    fn add_to(self, world: &mut World) -> Result<CharacterId> {
        world.actors.journal.note(|| Command::AddCharacter(self.clone()));
        let Self { bones, skin, .. } = self;
        let (pose, material) = (check::pose(self.pose)?, world.materials.check(self.material)?);
        let joints = self.joints.unwrap_or_else(|| vec![JointMatrix::IDENTITY; bones.len()]);
        check_joints(&joints, bones.len())?;
        check_joints(&bones.iter().map(|bone| bone.bind).collect::<Vec<_>>(), bones.len())?;
        let pieces = self.colliders.iter().map(|collider| Piece::new(collider, &bones)).collect::<Result<_>>()?;

        let actors = &mut world.actors;
        let actor = actors.spawn(ActorKind::Kinematic, ());
        component::<Actor>(&mut actors.ecs, actor).user_data = self.user_data;
        let filter = FilterObject::new(Attributes::new(ActorKind::Kinematic), self.filter);
        let collider = actors.attach(Collider::new(actor, filter, material, None));
        let (colliders, target) = (self.colliders.into(), Stance { pose, joints });
        let (before, now, places) = Default::default();
        let mut figure = Figure { collider, bones, skin, colliders, pieces, before, now, target, places };
        figure.jump();
        actors.ecs.insert_one(actor.0, figure).expect("it was just spawned");
        actors.crowd.join(actor);
        Ok(CharacterId(actor))
    }
}
