//! Recordings: a world's state, and then every call that changed it.

mod command;
mod journal;
mod replay;

use std::fmt;
use std::sync::Arc;

use pliant_state::{Document, Format};

pub(crate) use self::command::Command;
pub(crate) use self::journal::Journal;
pub use self::replay::Replay;
use crate::{FileError, SOLVER_VERSION};

const FORMAT: Format = Format { name: "recording", magic: *b"PLIANTRC", version: 1, solver: SOLVER_VERSION };

/// Everything that was done to a world. It replays without the program, its scene or its meshes.
///
/// ```
/// use pliant::{Recording, RigidBody, Shape, World};
///
/// let mut world = World::new();
/// world.start_recording();
/// let ball = world.add(RigidBody::dynamic(Shape::sphere(0.1)?))?;
/// world.body_mut(ball)?.apply_impulse([5.0, 0.0, 0.0])?;
/// world.step(1.0 / 60.0)?;
/// let file = world.stop_recording()?.to_bytes();
///
/// let mut other = World::new();
/// let mut replay = Recording::from_bytes(&file)?.replay(&mut other)?;
/// while replay.step(&mut other)? {}
/// assert_eq!((replay.first_difference(), other.hash()), (None, world.hash()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Recording {
    document: Arc<Document>,
    notes: Vec<u8>,
    frames: u64,
}

impl Recording {
    /// A recording stops growing at about this many bytes, and is then refused.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Reads a file of this release or of an earlier one.
    ///
    /// # Errors
    ///
    /// If it is no recording, is damaged, or is from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let document = Document::open(bytes, FORMAT)?;
        let (mut place, mut frames) = (0, 0);
        while let Some(value) = document.next(&mut place)? {
            frames += u64::from(Command::name_of(value)? == "EndFrame");
        }
        Ok(Self { notes: document.notes().to_vec(), document: Arc::new(document), frames })
    }

    /// A `.recording` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.document.to_file(&self.notes)
    }

    /// How many steps it holds.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The [`SOLVER_VERSION`] of the release that made it. One from an earlier version runs, but may differ.
    pub fn solver_version(&self) -> u32 {
        self.document.format().solver
    }

    /// Bytes of your own that go with it; none at first.
    pub fn notes(&self) -> &[u8] {
        &self.notes
    }

    /// Keeps bytes of your own with it, such as the names of actors.
    #[must_use]
    pub fn with_notes(self, notes: impl Into<Vec<u8>>) -> Self {
        Self { notes: notes.into(), ..self }
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("frames", &self.frames).finish_non_exhaustive()
    }
}
