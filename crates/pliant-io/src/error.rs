use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scene was refused, and where.
#[derive(Debug)]
pub struct Error(Box<(Place, Fault)>);

/// Something in a scene that is legal, but probably not meant. It says what to do.
#[derive(Clone, Debug)]
pub struct Warning {
    pub(crate) place: Place,
    pub(crate) advice: String,
    pub(crate) source: Option<pliant::Warning>,
}

/// A spot in a scene file. It displays as the start of a message: ``flag.toml:12: cloth `flag`, key `pin`: ``.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The scene file, unless the scene was read from memory.
    pub path: Option<PathBuf>,
    /// The line's number from 1, and its text.
    pub line: Option<(usize, String)>,
    /// The entry and the key, in words; empty at the top level.
    pub subject: String,
}

/// What is wrong with a scene.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The text is not TOML.
    #[error("{0}")]
    Syntax(String),
    /// A key, a keyword or a name is not one of those that there are.
    #[error("unknown {what} `{found}`; {}", suggest(.found, .known))]
    Unknown {
        /// What sort of word it is.
        what: &'static str,
        /// What the scene says.
        found: String,
        /// The words that would do.
        known: Vec<String>,
    },
    /// A value is missing, of the wrong type, out of range, or at odds with another.
    #[error("{0}")]
    Invalid(String),
    /// The scene is past one of the [`limits`](crate::limits).
    #[error("the scene is over the limit of {limit} {what}")]
    OverLimit {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// A file could not be read.
    #[error(transparent)]
    File(#[from] pliant_mesh::Error),
    /// A mesh could not be made, or scaled.
    #[error(transparent)]
    Mesh(#[from] pliant_geometry::MeshError),
    /// A fabric could not be cooked or read.
    #[error(transparent)]
    Fabric(#[from] pliant_fabric::FabricError),
    /// The world refused a value.
    #[error(transparent)]
    World(#[from] pliant::Error),
}

/// More known words than this are not worth listing.
const MOST_LISTED: usize = 30;

/// The least similarity, from 0 to 1 by edit distance, at which one word is taken for a slip of another.
const LIKENESS: f64 = 0.5;

fn suggest(found: &str, known: &[String]) -> String {
    match nearest(found, known.iter().map(String::as_str)) {
        Some(word) => format!("did you mean `{word}`?"),
        None if known.is_empty() => "there are none".into(),
        None if known.len() > MOST_LISTED => format!("there are `{}` and more", known[..MOST_LISTED].join("`, `")),
        None => format!("expected one of `{}`", known.join("`, `")),
    }
}

/// The one of `words` that is most like `word`, if any is like it.
pub(crate) fn nearest<'a>(word: &str, words: impl DoubleEndedIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance takes quadratic time, and the start of a long word is enough to go by.
    let start = |word: &str| word.chars().take(64).collect::<String>().to_lowercase();
    let word = start(word);
    let likeness = |other: &str| {
        let other = start(other);
        let is_part = other.split('_').any(|part| part == word) || word.split('_').any(|part| part == other);
        strsim::normalized_damerau_levenshtein(&word, &other).max(if is_part { LIKENESS } else { 0.0 })
    };
    let best = words.rev().map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|best| best.0 >= LIKENESS).map(|best| best.1)
}

impl Fault {
    pub(crate) fn unknown<'a>(what: &'static str, found: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Unknown { what, found: found.to_owned(), known: known.into_iter().map(str::to_owned).collect() }
    }
}

impl From<pliant::ShapeError> for Fault {
    fn from(error: pliant::ShapeError) -> Self {
        Self::World(error.into())
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        Self::Invalid(message.into())
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl Place {
    pub(crate) fn of_file(path: Option<&Path>) -> Self {
        Self { path: path.map(Path::to_owned), ..Self::default() }
    }

    pub(crate) fn error(self, fault: impl Into<Fault>) -> Error {
        Error(Box::new((self, fault.into())))
    }
}

impl Error {
    /// Where the fault is.
    pub fn place(&self) -> &Place {
        &self.0.0
    }

    /// What it is.
    pub fn fault(&self) -> &Fault {
        &self.0.1
    }
}

impl Warning {
    /// What it is about.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The world's own warning that this puts in the scene's words, unless it is about the file alone.
    pub fn source(&self) -> Option<pliant::Warning> {
        self.source
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, &self.line) {
            (Some(path), Some((line, _))) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some((line, _))) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        if self.subject.is_empty() { Ok(()) } else { write!(f, "{}: ", self.subject) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place(), self.fault())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place, self.advice)
    }
}

impl std::error::Error for Error {}
