#![doc = include_str!("../README.md")]

mod benchmark;
mod catalog;
mod dress;
mod engine;
mod file;
mod limits;
mod measure;
#[cfg(feature = "pliant")]
mod ours;
#[cfg(feature = "pliant")]
mod parade;
#[cfg(feature = "pliant")]
mod probe;
mod setup;

pub use benchmark::{Benchmark, FRAMES};
pub use engine::{Engine, Sample};
pub use limits::Miss;
#[cfg(feature = "pliant")]
pub use ours::Pliant;
#[cfg(feature = "pliant")]
pub use parade::Parade;
#[cfg(feature = "pliant")]
pub use probe::Probe;
pub use setup::{Body, Cloth, FRAME_RATE, Form, Motion, Setup, SoftBox, Surface};
