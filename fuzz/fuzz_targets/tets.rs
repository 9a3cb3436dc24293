//! Any bytes as a tetrahedral mesh, in each format.

#![no_main]

use pliant_mesh::{TetFormat, read_tets_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [TetFormat::Gmsh, TetFormat::TetGen, TetFormat::Medit, TetFormat::Vtk] {
        if let Ok(mesh) = read_tets_bytes(bytes, format) {
            assert!(mesh.volume() > 0.0 && mesh.boundary().triangles.len() <= 4 * mesh.tetrahedra().len());
        }
    }
});
