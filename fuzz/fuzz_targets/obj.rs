//! Any bytes as an OBJ file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pliant_fuzz::surface::read_and_cook(bytes, pliant_mesh::SurfaceFormat::Obj));
