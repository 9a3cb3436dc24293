//! Poses, shapes, meshes, welding, mass properties and spatial search.
