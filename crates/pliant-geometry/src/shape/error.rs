//! Why a shape cannot be made.

use super::Shape;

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
    BadScale([f32; 3]),
    /// A round shape was scaled out of round.
    #[error("the scale {scale:?} would make a {shape} oval; scale it evenly or use a convex hull")]
    UnevenScale {
        /// Which kind of shape.
        shape: &'static str,
        /// What was given.
        scale: [f32; 3],
    },
    /// A vertex has a coordinate that is not finite.
    #[error("vertex {0} is not finite")]
    NonFiniteVertex(usize),
    /// A hull's points lie in one plane, on one line or at one spot.
    #[error("the convex hull is flat: its points enclose no volume; use a thin box or a triangle mesh")]
    FlatHull,
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {vertex}, but there are only {vertices} vertices")]
    IndexOutOfRange {
        /// The triangle's number.
        triangle: usize,
        /// The index that it holds.
        vertex: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A mesh has no triangle with any area.
    #[error("the mesh has no triangle with any area")]
    EmptyMesh,
    /// There are more vertices or triangles than a shape may have.
    #[error("{count} {name} are over the limit of {limit}")]
    TooMany {
        /// What was counted.
        name: &'static str,
        /// How many were given.
        count: usize,
        /// How many are allowed.
        limit: usize,
    },
}
