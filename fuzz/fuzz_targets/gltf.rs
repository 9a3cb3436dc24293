//! Any bytes as a `.gltf` or `.glb` file.

#![no_main]

use pliant_fuzz::surface::read_and_cook;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_and_cook(bytes, pliant_mesh::SurfaceFormat::Gltf));
