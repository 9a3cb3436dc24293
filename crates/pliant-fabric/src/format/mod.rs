//! Fabrics as bytes: our own file, and PhysX's stream. Both are made of little-endian 4-byte words.

mod file;
mod physx;
mod words;
