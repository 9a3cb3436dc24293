//! Poses, shapes, meshes, welding, mass properties and spatial search.

mod aabb;
pub mod math;
mod pose;
mod shape;

pub use glam;

pub use self::aabb::{Aabb, WorldAabb};
pub use self::pose::{Isometry, Pose};
pub use self::shape::{MassProperties, Shape, ShapeError, ShapeKind};
