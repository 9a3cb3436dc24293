//! The rules that types cannot hold.

use crate::{Attachment, AttachmentError, ElementPoint, Pose, Side, Target, TargetKind};

/// How far from 1 the sum of a point's barycentric weights may be. It admits thirds typed with five decimals.
pub const WEIGHT_SUM_TOLERANCE: f64 = 1e-4;

/// What an attachment needs to know of an actor. Counts are in the user's numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActorInfo {
    /// A rigid body.
    Rigid,
    /// Cloth.
    Surface {
        /// How many vertices it has.
        vertices: u32,
        /// How many triangles.
        triangles: u32,
    },
    /// A soft body.
    Volume {
        /// How many vertices its simulation mesh has.
        vertices: u32,
        /// How many tetrahedra its simulation mesh has.
        tetrahedra: u32,
    },
}

impl<Id: Copy> Attachment<Id> {
    /// Checks the attachment against its actors. `describe` gives `None` for one that no longer exists.
    ///
    /// # Errors
    ///
    /// The first rule that is broken, with the side and the point at fault.
    pub fn validate(&self, describe: impl Fn(Id) -> Option<ActorInfo>) -> Result<(), AttachmentError> {
        // The types rule this out, but not for an attachment that was deserialised.
        require(self.targets.iter().any(|target| target.kind().is_deformable()), AttachmentError::NoDeformableSide)?;
        for side in Side::BOTH {
            let actor = self.actor(side).map(|id| describe(id).ok_or(AttachmentError::StaleActor { side }));
            check_side(side, self.target(side), actor.transpose()?)?;
        }
        match self.targets.each_ref().map(Target::point_count) {
            [a, b] if a != b => Err(AttachmentError::UnequalSides { a, b }),
            _ => self.check_settings(),
        }
    }

    fn check_settings(&self) -> Result<(), AttachmentError> {
        let positive = |value: f32| if value > 0.0 { Ok(()) } else { Err(value) };
        positive(self.stiffness()).map_err(AttachmentError::Stiffness)?;
        positive(self.max_force()).map_err(AttachmentError::MaxForce)?;
        positive(self.breaking_force()).map_err(AttachmentError::BreakingForce)?;
        require((0.0..=f32::MAX).contains(&self.damping()), AttachmentError::Damping(self.damping()))
    }
}

fn check_side(side: Side, target: &Target, actor: Option<ActorInfo>) -> Result<(), AttachmentError> {
    use ActorInfo::{Rigid, Surface, Volume};
    let check = SideCheck { side, target: target.kind() };
    match (target, actor) {
        (Target::Vertices(indices), Some(Surface { vertices, .. } | Volume { vertices, .. })) => {
            indices.iter().enumerate().try_for_each(|(point, &index)| check.index(point, index, vertices))
        }
        (Target::Triangles(points), Some(Surface { triangles, .. })) => check.elements(points, triangles),
        (Target::Tetrahedra(points), Some(Volume { tetrahedra, .. })) => check.elements(points, tetrahedra),
        (Target::Rigid { points, pose }, Some(Rigid)) | (Target::World { points, pose }, None) => {
            check_pose(side, pose)?;
            points.iter().enumerate().try_for_each(|(point, position)| check.finite(point, position))
        }
        _ => Err(AttachmentError::UnsuitableTarget { side, target: target.kind() }),
    }?;
    require(target.point_count() > 0, AttachmentError::NoPoints { side })
}

pub(crate) fn check_pose(side: Side, pose: &Pose) -> Result<(), AttachmentError> {
    require(pose.is_rigid(), AttachmentError::PoseNotRigid { side })
}

pub(crate) fn require(holds: bool, otherwise: AttachmentError) -> Result<(), AttachmentError> {
    if holds { Ok(()) } else { Err(otherwise) }
}

#[derive(Clone, Copy)]
struct SideCheck {
    side: Side,
    target: TargetKind,
}

impl SideCheck {
    fn index(self, point: usize, index: u32, count: u32) -> Result<(), AttachmentError> {
        let Self { side, target } = self;
        require(index < count, AttachmentError::IndexOutOfRange { side, point, target, index, count })
    }

    fn finite(self, point: usize, numbers: &[f32]) -> Result<(), AttachmentError> {
        require(numbers.iter().all(|number| number.is_finite()), AttachmentError::NotFinite { side: self.side, point })
    }

    fn elements<const N: usize>(self, points: &[ElementPoint<N>], count: u32) -> Result<(), AttachmentError> {
        points.iter().enumerate().try_for_each(|(point, ElementPoint { element, weights })| {
            self.index(point, *element, count)?;
            self.finite(point, weights)?;
            let sum: f64 = weights.iter().copied().map(f64::from).sum();
            let error = AttachmentError::WeightSum { side: self.side, point, sum: sum as f32 };
            require((sum - 1.0).abs() <= WEIGHT_SUM_TOLERANCE, error)
        })
    }
}
