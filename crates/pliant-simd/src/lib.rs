#![doc = include_str!("../README.md")]

mod backend;
mod block;
mod kernel;
mod lanes;
mod matrix;
mod rows;
mod vector;

pub use backend::{Kernel, Simd};
pub use block::{Block, LANES, Part};
pub use lanes::{Lanes, Mask};
pub use matrix::Mat3;
pub use rows::{Indices, Row, RowSlot, Rows, cells};
pub use vector::Vec3;
