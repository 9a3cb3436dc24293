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

/// Bones in one model. A film-quality face and body have about a thousand.
pub const BONES: usize = 1 << 16;

/// Keys in all of a model's clips: ten hours of a hundred bones at 30 a second.
pub const KEYS: usize = 1 << 27;

pub(crate) fn check(what: &'static str, count: usize, limit: usize) -> Result<(), Fault> {
    if count > limit { Err(Fault::OverLimit { what, limit }) } else { Ok(()) }
}
