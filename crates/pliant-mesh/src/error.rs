use std::fmt;
use std::path::{Path, PathBuf};

/// Why a mesh could not be read, and where.
#[derive(Debug)]
pub struct Error {
    path: Option<PathBuf>,
    line: Option<usize>,
    fault: Fault,
}

/// What is wrong with a mesh file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The file could not be opened or read.
    #[error("cannot read it: {0}")]
    Io(std::io::Error),
    /// The file's name does not end in an extension that this reader knows.
    #[error("the extension is not one of {known}")]
    UnknownFormat {
        /// The extensions that would do.
        known: &'static str,
    },
    /// The content breaks its format's rules.
    #[error("{0}")]
    Malformed(String),
    /// The content is valid, but uses something that is not read.
    #[error("{0}")]
    Unsupported(String),
    /// An index points past the end of its list.
    #[error("there is no {what} {index}; the count is {count}")]
    IndexOutOfRange {
        /// What the list holds.
        what: &'static str,
        /// The index, as the file writes it.
        index: i64,
        /// The list's length.
        count: usize,
    },
    /// The file, or the chosen object, holds no polygon.
    #[error("the mesh is empty: it has no faces")]
    NoFaces,
    /// The file holds no tetrahedron.
    #[error("the mesh has no tetrahedra; mesh its volume as well as its surface")]
    NoTetrahedra,
    /// Nothing in the file has the name that was asked for.
    #[error("there is no {what} `{name}`; {}", describe_names(.available))]
    UnknownName {
        /// What was looked for: an object, a bone or a clip.
        what: &'static str,
        /// The name that was asked for.
        name: String,
        /// The names that the file has.
        available: Vec<String>,
    },
    /// A size is past one of the [`limits`](crate::limits).
    #[error("it is over the limit of {limit} {what}")]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The numbers were read, but they do not make a mesh.
    #[error(transparent)]
    Mesh(#[from] pliant_geometry::MeshError),
}

fn describe_names(names: &[String]) -> String {
    if names.is_empty() { "the file names none".into() } else { format!("the file has `{}`", names.join("`, `")) }
}

impl Error {
    /// What is wrong.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The file at fault, unless the mesh was read from memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line at fault, from 1, in a text format.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Names the file, unless one that it refers to is named already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl Fault {
    pub(crate) fn at_line(self, line: usize) -> Error {
        Error { path: None, line: Some(line), fault: self }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self { path: None, line: None, fault }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.fault.fmt(f)
    }
}

impl std::error::Error for Error {}
