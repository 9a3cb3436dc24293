//! Why a file was refused.

use std::fmt::Display;

/// The result of reading.
pub type Result<T, E = FileError> = std::result::Result<T, E>;

/// Why a snapshot or a recording was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It does not begin as a file of this name does.
    #[error("it is not a Pliant {0}")]
    WrongKind(&'static str),
    /// It is not as it was written.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// A later release wrote it.
    #[error("it is from a newer Pliant: its {what} version is {found}, and this one reads up to {known}")]
    Newer {
        /// `"format"` or `"solver"`.
        what: &'static str,
        /// The file's version.
        found: u32,
        /// This release's.
        known: u32,
    },
    /// It is whole, but what it says cannot be.
    #[error("it is invalid{}{place}: {cause}", if .place.is_empty() { "" } else { " at " })]
    Invalid {
        /// The names and numbers that lead to the value, such as `actors/3/body/pose`.
        place: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl FileError {
    /// The value that is being read is wrong for this reason.
    pub fn invalid(cause: impl Display) -> Self {
        Self::Invalid { place: String::new(), cause: cause.to_string() }
    }

    /// The same error, seen from the record or list that holds the value under `name`.
    pub fn within(mut self, name: impl Display) -> Self {
        if let Self::Invalid { place, .. } = &mut self {
            *place = if place.is_empty() { name.to_string() } else { format!("{name}/{place}") };
        }
        self
    }
}

/// Refuses the value that is being read, unless `holds`.
pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(FileError::invalid(otherwise)) }
}
