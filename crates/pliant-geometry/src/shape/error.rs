//! Why a shape cannot be made.

use super::{ConvexHull, Shape};
use crate::MeshError;

/// Why a shape cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A dimension is zero, negative or not a number.
    #[error("the {name} must be a finite number above 0, not {value}")]
    NotPositive {
        /// Which dimension.
        name: &'static str,
        /// What was given.
        value: f32,
    },
    /// A dimension is too small or too large to compute with.
    #[error("the {name} of {value} m is outside the limits of {:e} m to {:e} m", Shape::MIN_SIZE, Shape::MAX_SIZE)]
    OutOfRange {
        /// Which dimension.
        name: &'static str,
        /// What was given, in metres.
        value: f32,
    },
    /// A scale factor is zero or not finite.
    #[error("the scale must be finite and not 0, not {0:?}")]
    InvalidScale([f32; 3]),
    /// A round shape was scaled out of round.
    #[error("the scale {scale:?} would make a {shape} oval; scale it evenly or use a convex hull")]
    UnevenScale {
        /// Which kind of shape.
        shape: &'static str,
        /// What was given.
        scale: [f32; 3],
    },
    /// A hull's points lie in one plane, on one line or at one spot.
    #[error("the convex hull is flat: its points enclose no volume; use a thin box or a triangle mesh")]
    FlatHull,
    /// A mesh has no triangle with any area.
    #[error("the mesh has no triangle with any area")]
    NoTriangles,
    /// A hull was given too many points.
    #[error("{0} points are over a convex hull's limit of {limit}", limit = ConvexHull::MAX_POINTS)]
    TooManyPoints(usize),
    /// The vertices or triangles are not valid.
    #[error(transparent)]
    Mesh(#[from] MeshError),
}
