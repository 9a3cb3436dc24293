#![doc = include_str!("../README.md")]
#![no_std]

mod builder;
mod combine;
mod material;
mod mode;
#[cfg(feature = "serde")]
mod serialize;

pub use builder::{MaterialBuilder, MaterialError};
pub use combine::CombinedMaterial;
pub use material::Material;
pub use mode::CombineMode;
