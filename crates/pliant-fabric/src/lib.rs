#![doc = include_str!("../README.md")]

mod adopt;
mod arrays;
mod cook;
mod error;
mod fabric;
mod format;
mod options;
#[cfg(feature = "serde")]
mod serialize;
mod sheet;
mod tether;
mod variants;

pub use pliant_geometry::{self as geometry, SurfaceMesh};

pub use self::arrays::{Constraint, FabricArrays, MAX_CONSTRAINTS, MAX_TETHERS, Phase, PhaseKind};
pub use self::error::FabricError;
pub use self::fabric::Fabric;
pub use self::options::CookOptions;
pub use self::tether::{TetherKind, Tethers};
