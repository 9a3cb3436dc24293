//! Characters: skeletons that the host animates, with colliders on their bones.
//!
//! A character is kinematic, and only cloth and soft bodies feel it. Its colliders move too much and are too many for the
//! broad phase: they go straight to the deformables near them, as obstacles.

mod builder;
mod collider;
mod motion;
mod stored;
mod view;

use std::sync::Arc;

use pliant_state::State;

pub use self::builder::Character;
pub(crate) use self::collider::Piece;
use self::collider::Place;
pub use self::collider::{BoneCollider, Capsule, Mount};
pub(crate) use self::motion::{Crowd, Nearby, find_obstacles, pose_all};
pub use self::view::{CharacterMut, CharacterRef};
use crate::collider::ColliderId;
use crate::error::Result;
use crate::hash::Digest;
use crate::{Bone, Error, JointMatrix, Pose, Shape, Skin, check};

/// The most that a joint matrix may scale.
const MAX_JOINT_SCALE: f32 = 1e4;

/// Where a character or a body is, and how its bones stand in that frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stance {
    pub pose: Pose,
    pub joints: Vec<JointMatrix>,
}

/// The component of a character.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// Holds its material and filter data. It has no extent, and so no pairs.
    collider: ColliderId,
    bones: Arc<[Bone]>,
    skin: Option<Skin>,
    /// As the user gave them.
    colliders: Arc<[BoneCollider]>,
    pieces: Vec<Piece>,
    /// As the last run of the step began, as it ended, and where it is told to be when the frame ends.
    pub before: Stance,
    pub now: Stance,
    target: Stance,
    /// Each piece's place in its frame, for `before` and for `now`.
    places: Vec<[Place; 2]>,
}

impl Figure {
    /// Puts it where it is told at once.
    fn jump(&mut self) {
        self.now.copy_from(&self.target);
        self.before.copy_from(&self.target);
        self.places.clear();
        self.places.extend(self.pieces.iter().map(|piece| [piece.place(&self.now.joints); 2]));
    }

    /// Moves it without a way there. What it has been told to do moves with it.
    pub fn teleport(&mut self, pose: Pose) {
        let told = self.target.pose != self.now.pose;
        self.target.pose = if told { (pose * (self.now.pose.inverse() * self.target.pose)).normalized() } else { pose };
        (self.before.pose, self.now.pose) = (pose, pose);
    }

    pub fn digest(&self, digest: &mut Digest) {
        for Stance { pose, joints } in [&self.now, &self.target] {
            digest.pose(pose);
            joints
                .iter()
                .for_each(|joint| _ = digest.numbers(&joint.linear.to_cols_array()).vectors(&[joint.translation]));
        }
    }
}

/// There must be a usable matrix for each of `bones`.
pub(crate) fn check_joints<M: Copy + Into<JointMatrix>>(joints: &[M], bones: usize) -> Result<()> {
    if joints.len() != bones {
        return Err(Error::NotOnePerBone { given: joints.len(), bones });
    }
    joints.iter().try_for_each(|&joint| {
        let JointMatrix { linear, translation } = joint.into();
        linear
            .to_cols_array()
            .into_iter()
            .try_for_each(|entry| check::within("joint matrix", entry, MAX_JOINT_SCALE))?;
        translation.to_array().into_iter().try_for_each(|x| check::within("joint's translation", x, Shape::MAX_SIZE))
    })
}
