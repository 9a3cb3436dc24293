//! The stored forms of the types that this crate builds on. Each is read through its own constructor, and so checked.

mod geometry;
mod physics;
mod plain;
