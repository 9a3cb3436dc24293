#![doc = include_str!("../README.md")]

mod cbor;
mod error;
mod file;
mod read;
mod state;
mod types;
mod write;

pub use error::{FileError, Result, require};
pub use file::{Document, Format};
pub use read::{Fields, Value};
pub use state::State;
pub use write::{Record, Writer};
