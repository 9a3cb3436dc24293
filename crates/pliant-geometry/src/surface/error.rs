//! Why a mesh is refused, and the size limits.

/// The most vertices that a mesh may have.
pub const MAX_VERTICES: usize = 1 << 24;
/// The most triangles that a surface mesh may have.
pub const MAX_TRIANGLES: usize = 1 << 25;
/// The most corners that one polygon may have. Cutting a concave one takes quadratic time at worst.
pub const MAX_POLYGON_CORNERS: usize = 1 << 16;
/// The largest coordinate. Squared distances must stay finite in `f32`.
const MAX_COORDINATE: f32 = 1e18;

/// Why a mesh could not be made or changed. Vertices and elements are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There is nothing to make a mesh of.
    #[error("the mesh is empty: it has no {0}")]
    Empty(&'static str),
    /// A count is past its limit.
    #[error("{count} {what} are over the limit of {limit}")]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        count: u64,
        /// How many are allowed.
        limit: usize,
    },
    /// A number is infinite or NaN.
    #[error("{what} {index} is not finite")]
    NotFinite {
        /// The kind of value.
        what: &'static str,
        /// Its place in its array.
        index: usize,
    },
    /// A vertex is too far away to compute with.
    #[error("vertex {0} has a coordinate over the limit of {MAX_COORDINATE:e}")]
    TooFar(usize),
    /// An element names a vertex that does not exist.
    #[error("{what} {element} uses vertex {vertex}, but there are only {count} vertices")]
    VertexOutOfRange {
        /// The kind of element.
        what: &'static str,
        /// The element's number.
        element: usize,
        /// The vertex that it names.
        vertex: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A polygon has fewer than three corners.
    #[error("polygon {polygon} has {corners} corners, but needs at least 3")]
    TooFewCorners {
        /// The polygon's number.
        polygon: usize,
        /// How many it has.
        corners: usize,
    },
    /// An array does not match the mesh.
    #[error("there are {found} {what}, but the mesh needs {expected}")]
    WrongLength {
        /// What the array holds.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        expected: usize,
    },
    /// A surface that should be filled has no inside.
    #[error("the surface encloses no volume: it is flat or open, and must be closed but for small gaps")]
    NoVolume,
    /// A surface is too thin for tetrahedra of the size that was asked for.
    #[error("the surface is too thin to fill, even at a resolution of {0}; raise the resolution, or make it cloth")]
    TooThin(u32),
    /// A size, scale, count or tolerance is out of its range.
    #[error("{what} must be {expected}, not {found}")]
    InvalidValue {
        /// The parameter.
        what: &'static str,
        /// Its range, in words.
        expected: &'static str,
        /// The value that was given.
        found: String,
    },
}

impl MeshError {
    pub(crate) fn invalid_value(what: &'static str, expected: &'static str, found: impl std::fmt::Debug) -> Self {
        Self::InvalidValue { what, expected, found: format!("{found:?}") }
    }
}

pub(crate) fn check_limit(what: &'static str, count: u64, limit: usize) -> Result<(), MeshError> {
    if count > limit as u64 { Err(MeshError::OverLimit { what, count, limit }) } else { Ok(()) }
}

pub(crate) fn check_finite<const N: usize>(what: &'static str, values: &[[f32; N]]) -> Result<(), MeshError> {
    match values.iter().position(|value| !value.iter().all(|x| x.is_finite())) {
        Some(index) => Err(MeshError::NotFinite { what, index }),
        None => Ok(()),
    }
}

pub(crate) fn check_positions(positions: &[[f32; 3]]) -> Result<(), MeshError> {
    if positions.is_empty() {
        return Err(MeshError::Empty("vertices"));
    }
    check_limit("vertices", positions.len() as u64, MAX_VERTICES)?;
    check_finite("vertex", positions)?;
    match positions.iter().position(|point| point.iter().any(|x| x.abs() > MAX_COORDINATE)) {
        Some(vertex) => Err(MeshError::TooFar(vertex)),
        None => Ok(()),
    }
}
