//! SIMD kernels for cloth, soft bodies and rigid bodies, over plain slices.

mod particles;
mod spread;

pub use particles::{Particles, ParticlesMut, ParticlesRef};
pub use pliant_simd::{Row, Simd};
pub use spread::{Cpu, Serial, Spread};
