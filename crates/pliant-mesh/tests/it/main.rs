//! The readers, driven through the public API.

mod damage;
mod gltf;
mod models;
mod obj;
mod tets;
