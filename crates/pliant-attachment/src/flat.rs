//! The form that PhysX and files use: a type and two arrays for each side.

use std::fmt;

use crate::validate::require;
use crate::{ActorInfo, Attachment, AttachmentError, ElementPoint, Pose, Side, Target, TargetKind};

/// One side of PhysX's `PxDeformableAttachmentData`.
///
/// | Target | `actor` | `indices` | `coords` | `pose` |
/// |---|---|---|---|---|
/// | `Vertex` | cloth or a soft body | n | none | identity |
/// | `Triangle` | cloth | n | n barycentric triples | identity |
/// | `Tetrahedron` | a soft body | n | n barycentric quadruples | identity |
/// | `Rigid` | a rigid body | none | n points | any |
/// | `World` | `None` | none | n points | any |
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FlatSide<Id> {
    /// The actor, or `None` for the world.
    pub actor: Option<Id>,
    /// What the points are fixed to.
    pub target: TargetKind,
    /// A vertex, triangle or tetrahedron for each point.
    pub indices: Vec<u32>,
    /// Weights, or a position in metres, for each point. The fourth number is ignored where three are needed.
    pub coords: Vec<[f32; 4]>,
    /// Where the points' frame lies in the rigid body or the world.
    pub pose: Pose,
}

/// A part of a [`FlatSide`] that an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatField {
    /// [`FlatSide::indices`].
    Indices,
    /// [`FlatSide::coords`].
    Coords,
    /// [`FlatSide::pose`].
    Pose,
}

impl fmt::Display for FlatField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Indices => "indices",
            Self::Coords => "coords",
            Self::Pose => "pose",
        })
    }
}

impl<Id: Copy> Attachment<Id> {
    /// Converts the flat form, and [validates](Self::validate) the result.
    ///
    /// # Errors
    ///
    /// The first rule that is broken, with the side and the point at fault.
    pub fn from_flat(
        [a, b]: [FlatSide<Id>; 2],
        describe: impl Fn(Id) -> Option<ActorInfo>,
    ) -> Result<Self, AttachmentError> {
        require(a.target.is_deformable() || b.target.is_deformable(), AttachmentError::NoDeformableSide)?;
        let attachment = Self::from_parts([a.actor, b.actor], [a.into_target(Side::A)?, b.into_target(Side::B)?]);
        attachment.validate(describe)?;
        Ok(attachment)
    }
}

impl<Id> FlatSide<Id> {
    fn into_target(self, side: Side) -> Result<Target, AttachmentError> {
        self.check_fields(side)?;
        let points = || self.coords.iter().map(|&[x, y, z, _]| [x, y, z]).collect();
        Ok(match self.target {
            TargetKind::Vertex => Target::Vertices(self.indices),
            TargetKind::Triangle => Target::Triangles(self.element_points()),
            TargetKind::Tetrahedron => Target::Tetrahedra(self.element_points()),
            TargetKind::Rigid => Target::Rigid { points: points(), pose: self.pose },
            TargetKind::World => Target::World { points: points(), pose: self.pose },
        })
    }

    fn check_fields(&self, side: Side) -> Result<(), AttachmentError> {
        let (target, indices, coords) = (self.target, self.indices.len(), self.coords.len());
        require(indices + coords > 0, AttachmentError::NoPoints { side })?;
        let arrays = [
            (FlatField::Indices, indices > 0, target.is_deformable()),
            (FlatField::Coords, coords > 0, target != TargetKind::Vertex),
        ];
        for (field, given, needed) in arrays {
            require(given || !needed, AttachmentError::MissingField { side, target, field })?;
            require(needed || !given, AttachmentError::SurplusField { side, target, field })?;
        }
        let pose_suits = !target.is_deformable() || self.pose == Pose::IDENTITY;
        require(pose_suits, AttachmentError::SurplusField { side, target, field: FlatField::Pose })?;
        require(indices == coords || indices.min(coords) == 0, AttachmentError::UnequalArrays { side, indices, coords })
    }

    fn element_points<const N: usize>(&self) -> Vec<ElementPoint<N>> {
        let point =
            |(&element, coords): (&u32, &[f32; 4])| (element, std::array::from_fn(|corner| coords[corner])).into();
        self.indices.iter().zip(&self.coords).map(point).collect()
    }
}
