#![doc = include_str!("../README.md")]

mod aabb;
mod bvh;
mod grouping;
pub mod math;
mod pose;
#[cfg(feature = "serde")]
mod serialize;
mod shading;
mod shape;
mod simplex;
mod skin;
mod surface;
mod volume;

pub use glam;

pub use self::aabb::{Aabb, WorldAabb};
pub use self::bvh::Bvh;
pub use self::pose::{Isometry, Pose};
pub use self::shading::{Scalar, Shading, ShadingError, ShadingInput, VertexBuffer, VertexLayout};
pub use self::shape::{ConvexHull, FacePlane, HullEdge, MassProperties, Shape, ShapeError, ShapeKind, TriangleMesh};
pub use self::simplex::{Segment, Triangle};
pub use self::skin::{Bone, FittedCapsule, JointMatrix, Skin, Weights};
pub use self::surface::{
    Attribute, MAX_POLYGON_CORNERS, MAX_TRIANGLES, MAX_VERTICES, MeshError, SurfaceMesh, Weld, WeldReport,
};
pub use self::volume::{Boundary, Embedding, MAX_RESOLUTION, MAX_TETRAHEDRA, TetMesh};

// Plumbing for Pliant's other crates, and no promise to anyone else.
#[doc(hidden)]
pub use self::{
    grouping::{DisjointSets, Groups},
    surface::{EdgeTable, Riders, vertex_normals},
};
