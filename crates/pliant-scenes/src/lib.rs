#![doc = include_str!("../README.md")]

mod benchmark;
mod catalog;
mod dress;
mod engine;
mod file;
mod limits;
mod measure;
mod setup;

pub use benchmark::{Benchmark, FRAMES};
pub use engine::{Engine, Pliant, Sample};
pub use limits::Miss;
pub use setup::{Body, Cloth, FRAME_RATE, Form, Motion, Setup, SoftBox, Surface};
