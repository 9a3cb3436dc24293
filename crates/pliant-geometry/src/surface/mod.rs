//! Polygon meshes in the user's numbering, and what simulation and rendering derive from them.

mod edges;
mod error;
mod mesh;
mod repeats;
mod report;
mod ride;
mod split;
mod transform;
mod triangulate;
mod tube;
mod weld;

pub use edges::EdgeTable;
pub use error::{MAX_POLYGON_CORNERS, MAX_TRIANGLES, MAX_VERTICES, MeshError};
pub use mesh::{Attribute, SurfaceMesh};
pub use report::WeldReport;
pub use ride::{Riders, vertex_normals};
pub use weld::Weld;

pub(crate) use error::{check_finite, check_limit, check_positions};
pub(crate) use transform::{Affine, scale_matrix};

use glam::{DVec3, Vec3};

/// Mesh preparation works in `f64`, where differences and products of `f32` coordinates cannot overflow.
pub(crate) fn widen(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

/// The triangle's normal, as long as its area.
pub(crate) fn area_vector(positions: &[[f32; 3]], triangle: [u32; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|vertex| widen(positions[vertex as usize]));
    0.5 * (b - a).cross(c - a)
}

/// The lowest and highest corner of the box around some points.
pub(crate) fn extremes(points: impl IntoIterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.into_iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), p| (low.min(p), high.max(p)))
}
