//! Questions about one shape or two: how far, whether they overlap, and when they would meet.

mod cast;
mod distance;
mod point;
mod ray;
mod sweep;

pub use self::cast::{Hit, cast_shape};
pub use self::distance::{Separation, closest_points, overlaps};
pub use self::point::{SurfacePoint, signed_distance};
pub use self::ray::cast_ray;
pub use self::sweep::{Impact, Sweep, time_of_impact};
