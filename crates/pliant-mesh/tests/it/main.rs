//! The readers, driven through the public API.

mod damage;
mod gltf;
mod obj;
mod tets;
