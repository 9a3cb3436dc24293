//! Why a fabric is refused.

use pliant_geometry::MeshError;

/// Why a fabric could not be cooked, built, changed or read. Indices count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FabricError {
    /// The mesh, its scale or its weld tolerance is invalid.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// Welding left nothing.
    #[error("the mesh has no triangles with any area")]
    NoTriangles,
    /// Pins were to be chosen by colour, but there are none.
    #[error("pins are chosen by colour, but the mesh has no vertex colours")]
    NoVertexColors,
    /// A number is out of its range.
    #[error("{what} must be {expected}, not {found}")]
    InvalidValue {
        /// The parameter or array entry.
        what: String,
        /// Its range, in words.
        expected: &'static str,
        /// The value that was given.
        found: String,
    },
    /// An index names something that does not exist.
    #[error("{what} {index} is out of range: there are {count} {of}")]
    IndexOutOfRange {
        /// The index's role.
        what: &'static str,
        /// The index.
        index: u32,
        /// How many things it can choose from.
        count: usize,
        /// What those things are.
        of: &'static str,
    },
    /// An array does not match the others, or the mesh.
    #[error("there are {found} {what}, but there must be {expected}")]
    WrongLength {
        /// What the array holds.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        expected: usize,
    },
    /// A count is past its limit.
    #[error("{count} {what} are over the limit of {limit}")]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many are allowed.
        limit: usize,
    },
    /// The arrays were made for another mesh.
    #[error("the fabric has {fabric} particles, but the mesh has {vertices} vertices, which weld to {welded}")]
    OtherMesh {
        /// The arrays' particle count.
        fabric: usize,
        /// The mesh's vertex count.
        vertices: usize,
        /// The mesh's particle count.
        welded: usize,
    },
    /// A set cannot be solved in parallel.
    #[error("particle {particle} is not pinned, but occurs twice in set {set}")]
    TwiceInSet {
        /// The particle.
        particle: u32,
        /// The set.
        set: usize,
    },
    /// A tether does not lead to a pin of its own piece.
    #[error("tether {tether} is anchored at particle {anchor}, which is not a pin on the same piece of the mesh")]
    InvalidAnchor {
        /// The tether's number.
        tether: usize,
        /// Its anchor.
        anchor: u32,
    },
    /// The bytes do not start as a fabric file does.
    #[error("this is not a fabric file: it does not start with the magic number")]
    NotAFabric,
    /// The file or stream has a version that this library does not know.
    #[error("the format version is {found}, but only version {known} can be read")]
    Version {
        /// The file's version.
        found: u32,
        /// The version that can be read.
        known: u32,
    },
    /// The file or stream is cut short or corrupt.
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
}

impl FabricError {
    pub(crate) fn invalid_value(what: impl Into<String>, expected: &'static str, found: impl std::fmt::Debug) -> Self {
        Self::InvalidValue { what: what.into(), expected, found: format!("{found:?}") }
    }
}

pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<(), FabricError> {
    if count > limit { Err(FabricError::OverLimit { what, count, limit }) } else { Ok(()) }
}

pub(crate) fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), FabricError> {
    if found == expected { Ok(()) } else { Err(FabricError::WrongLength { what, found, expected }) }
}

/// Checks that every index picks one of `count` things.
pub(crate) fn check_range(
    what: &'static str,
    indices: &[u32],
    count: usize,
    of: &'static str,
) -> Result<(), FabricError> {
    match indices.iter().find(|&&index| index as usize >= count) {
        Some(&index) => Err(FabricError::IndexOutOfRange { what, index, count, of }),
        None => Ok(()),
    }
}

/// Checks that every value is finite and not negative.
pub(crate) fn check_amounts(what: &str, values: &[f32]) -> Result<(), FabricError> {
    match values.iter().position(|value| !(value.is_finite() && *value >= 0.0)) {
        Some(at) => Err(FabricError::invalid_value(format!("{what} {at}"), "finite and at least 0", values[at])),
        None => Ok(()),
    }
}
