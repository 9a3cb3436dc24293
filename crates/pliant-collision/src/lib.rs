#![doc = include_str!("../README.md")]

// Plumbing for `pliant`, and no promise to anyone else.
#[doc(hidden)]
pub mod deformable;

mod broad;
mod convex;
mod narrow;
mod placed;
mod query;

pub use pliant_geometry::{self as geometry, Pose, Shape};

pub use self::broad::{BroadPhase, Extent, Mobility, ProxyId, ProxyPair};
pub use self::narrow::{ContactPoint, Manifold, collide};
pub use self::placed::Placed;
pub use self::query::{
    Hit, Impact, Separation, SurfacePoint, Sweep, cast_ray, cast_shape, closest_points, overlaps, signed_distance,
    time_of_impact,
};
