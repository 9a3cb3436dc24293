//! The largest input that the readers take. Each limit is checked before the memory is asked for.

use crate::Fault;

/// Bytes in one file: many times a film-quality garment.
pub const FILE_BYTES: usize = 1 << 30;

/// Vertices in one mesh, and likewise its texture coordinates and normals.
pub const VERTICES: usize = pliant_geometry::MAX_VERTICES;

/// Polygon corners in one mesh.
pub const CORNERS: usize = 3 * pliant_geometry::MAX_TRIANGLES;

/// Tetrahedra in one mesh.
pub const TETRAHEDRA: usize = pliant_geometry::MAX_TETRAHEDRA;

pub(crate) fn check(what: &'static str, count: usize, limit: usize) -> Result<(), Fault> {
    if count > limit { Err(Fault::TooLarge { what, limit }) } else { Ok(()) }
}
