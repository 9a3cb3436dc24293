//! How a command fails.

use std::fmt::Display;
use std::path::Path;

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    pub message: String,
    /// The exit status.
    pub status: u8,
}

impl Failure {
    /// Something went wrong with good input.
    pub fn running(message: impl Display) -> Self {
        Self { message: message.to_string(), status: 1 }
    }

    /// A file or an argument is wrong.
    pub fn input(message: impl Display) -> Self {
        Self { message: message.to_string(), status: 2 }
    }

    pub fn bad_file(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("{}: {cause}", path.display()))
    }

    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::running(format!("{}: cannot write it: {cause}", path.display()))
    }

    /// The status is the one that a shell gives a program stopped by Ctrl-C.
    pub fn interrupted(frame: u64) -> Self {
        Self { message: format!("interrupted at frame {frame}; no file was written"), status: 130 }
    }
}

impl From<pliant_io::Error> for Failure {
    fn from(error: pliant_io::Error) -> Self {
        match &error.place().line {
            Some((number, text)) => Self::input(format!("{error}\n{number:>6} | {text}")),
            None => Self::input(error),
        }
    }
}

impl From<pliant_mesh::Error> for Failure {
    fn from(error: pliant_mesh::Error) -> Self {
        Self::input(error)
    }
}
