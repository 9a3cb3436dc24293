#![doc = include_str!("../README.md")]

mod sim;

pub use pliant_material::{CombinedMaterial, Material};

#[doc(inline)]
pub use pliant_simd::Simd;

pub use self::sim::{ClothSettings, ClothSim, SimError};
#[doc(inline)]
pub use self::{cloth::Stiffness, rigid::JointKind, volume::Law};

// All below is plumbing for `pliant`, and no promise to anyone else.

#[doc(hidden)]
pub mod attachment;
#[doc(hidden)]
pub mod cloth;
#[doc(hidden)]
pub mod coupling;
#[doc(hidden)]
pub mod elastic;
#[doc(hidden)]
pub mod obstacle;
mod particles;
#[doc(hidden)]
pub mod rigid;
#[doc(hidden)]
pub mod shell;
mod spread;
#[doc(hidden)]
pub mod volume;
#[doc(hidden)]
pub mod wear;

#[doc(hidden)]
pub use pliant_simd::Row;

#[doc(hidden)]
pub use self::particles::{Particles, ParticlesMut, ParticlesRef, Spans, Substep};
#[doc(hidden)]
pub use self::spread::{Cpu, Serial, Spread};
