#![doc = include_str!("../README.md")]

pub mod attachment;
pub mod cloth;
pub mod coupling;
pub mod obstacle;

pub mod elastic;
mod particles;
pub mod rigid;
pub mod shell;
mod spread;
pub mod volume;
pub mod wear;

pub use particles::{Particles, ParticlesMut, ParticlesRef, Spans, Substep};
pub use pliant_simd::{Row, Simd};
pub use spread::{Cpu, Serial, Spread};
