#![doc = include_str!("../README.md")]

mod anchor;
mod attachment;
mod auto;
#[cfg(feature = "serde")]
mod endless;
mod error;
mod flat;
mod handle;
mod target;
mod validate;

pub use anchor::{Anchor, AttachesTo, OnDeformable, OnFrame};
pub use attachment::Attachment;
pub use auto::{AutoAttachment, Geometry, Tetrahedra, auto_attach};
pub use error::AttachmentError;
pub use flat::{FlatField, FlatSide};
pub use handle::{DeformableHandle, Handle, Rigid, RigidHandle, Surface, SurfaceHandle, Volume, VolumeHandle};
pub use pliant_filter::Side;
pub use pliant_geometry::Pose;
pub use target::{ElementPoint, Target, TargetKind};
pub use validate::{ActorInfo, WEIGHT_SUM_TOLERANCE};
