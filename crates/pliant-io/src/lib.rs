#![doc = include_str!("../README.md")]

mod atomic;
mod cue;
mod demo;
mod document;
mod error;
pub mod limits;
mod motion;
mod names;
mod read;
mod saved;
mod scene;
mod trace;
mod warnings;

pub use atomic::AtomicFile;
pub use demo::Demo;
pub use error::{Error, Fault, Place, Warning};
pub use names::{Actor, Handle};
pub use scene::Scene;
pub use trace::Trace;
