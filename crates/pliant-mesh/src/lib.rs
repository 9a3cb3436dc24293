#![doc = include_str!("../README.md")]

mod clip;
mod draft;
mod error;
mod gltf;
pub mod limits;
mod mannequin;
mod model;
mod obj;
mod source;
mod surface;
mod tets;

pub use clip::Clip;
pub use error::{Error, Fault};
pub use model::{Model, Part};
pub use pliant_geometry::{self as geometry, SurfaceMesh, TetMesh};
#[doc(hidden)] // Plumbing for the scene reader.
pub use source::{decode_text, read_file};
pub use surface::{Reader, SurfaceFormat, read};
pub use tets::{TetFormat, read_tets, read_tets_bytes};
