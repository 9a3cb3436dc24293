//! SIMD kernels for cloth, soft bodies and rigid bodies, over plain slices.

pub mod cloth;
pub mod obstacle;

mod particles;
mod spread;

pub use particles::{Particles, ParticlesMut, ParticlesRef, Substep};
pub use pliant_simd::{Row, Simd};
pub use spread::{Cpu, Serial, Spread};
