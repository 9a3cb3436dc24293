//! Tetrahedral meshes.

mod embed;
mod fill;
mod mesh;

pub use embed::Embedding;
pub use fill::MAX_RESOLUTION;
pub use mesh::{Boundary, MAX_TETRAHEDRA, TetMesh};

use glam::DVec3;

/// The faces of a tetrahedron of positive volume, wound outward. Face k is opposite corner k.
const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

/// Positive if the first three corners run anticlockwise, seen from the fourth.
fn signed_volume([a, b, c, d]: [DVec3; 4]) -> f64 {
    (b - a).cross(c - a).dot(d - a) / 6.0
}
