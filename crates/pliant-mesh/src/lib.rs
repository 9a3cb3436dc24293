#![doc = include_str!("../README.md")]

mod draft;
mod error;
mod gltf;
pub mod limits;
mod obj;
mod source;
mod surface;

pub use error::{Error, Fault};
pub use source::{decode_text, read_file};
pub use surface::{Reader, SurfaceFormat, read};
