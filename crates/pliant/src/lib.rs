#![doc = include_str!("../README.md")]

mod actor;
mod attachment;
mod body;
mod character;
mod check;
mod clock;
mod cloth;
mod collider;
mod contact;
mod debug;
mod deformable;
mod element_filter;
mod error;
mod events;
mod freeze;
mod handle;
mod hash;
mod island;
mod jobs;
mod joint;
mod material;
mod pair;
mod query;
mod recording;
mod settings;
mod slots;
mod snapshot;
mod soft;
mod step;
mod threads;
mod warning;
mod wear;
mod world;

pub use actor::Actors;
pub use attachment::{Attachment, AttachmentMut, AttachmentRef, AutoAttachment};
pub use body::{AxisLocks, BodyKind, BodyMut, BodyRef, BodyShape, Reaction, RigidBody, ShapeRef};
pub use character::{BoneCollider, Capsule, Character, CharacterMut, CharacterRef, Mount};
pub use clock::Clock;
pub use cloth::{Cloth, ClothMut, ClothRef, Collision, RenderMesh, ShellMaterial};
pub use debug::{DebugLine, Layer};
pub use deformable::{DeformableMut, DeformableRef, Space, Spot};
pub use element_filter::ElementFilter;
pub use error::Error;
pub use events::{Event, EventKind, Events};
pub use glam;
pub use handle::{
    ActorId, Addable, AttachmentId, BodyId, CharacterId, ClothId, ElementFilterId, JointId, MaterialId, Removable,
    SoftBodyId,
};
pub use joint::{Joint, JointMut, JointRef, Motor};
pub use pair::{Contact, ContactPoint, Explanation};
pub use pliant_attachment::{
    Anchor, AttachmentError, ElementPoint, FlatField, FlatSide, OnDeformable, OnFrame, Target, TargetKind,
};
pub use pliant_fabric::{self as fabric, CookOptions, Fabric, FabricError, TetherKind};
pub use pliant_filter::{
    self as filter, ActorKind, Attributes, Decision, ElementFilterError, ElementGroups, FilterData, FilterObject,
    PairFilter, PairFlags, Reason, Side, Verdict, group_mask_shader,
};
pub use pliant_geometry::{
    self as geometry, Aabb, Bone, FittedCapsule, JointMatrix, MeshError, Pose, ShadingError, Shape, ShapeError,
    ShapeKind, Skin, SurfaceMesh, TetMesh, VertexBuffer, VertexLayout, Weights, WorldAabb, math,
};
pub use pliant_material::{CombineMode, CombinedMaterial, Material, MaterialBuilder, MaterialError};
pub use pliant_schedule::{
    self as schedule, BuildError, Context, Executor, Helper, Job, Repeat, Round, Timing, Workers,
};
#[doc(inline)]
pub use pliant_solver::{JointKind, Law, Simd, Stiffness};
pub use pliant_state::FileError;
pub use query::{Hit, Overlap, Query};
pub use recording::{Recording, Replay};
pub use settings::Frame;
pub use snapshot::{SOLVER_VERSION, Snapshot};
pub use soft::{SoftBody, SoftBodyMut, SoftBodyRef, SoftMesh, Stress};
pub use warning::{Concern, Quantity, Subject, Warning};
pub use wear::{Channel, Garment, GarmentBuilder, Paint, Tween, WornMut};
pub use world::World;
