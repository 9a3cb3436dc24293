//! The frame around a file's values. `docs/formats.md` lists its fields.

use std::any::Any;
use std::ops::Range;
use std::sync::OnceLock;

use crate::{FileError, Result, Value, cbor};

/// Where the checksum, the two versions and the file's length are. These never move, so any release can judge any file.
const CHECKSUM: Range<usize> = 8..12;
const VERSION: Range<usize> = 12..16;
const SOLVER: Range<usize> = 16..20;
const LENGTH: Range<usize> = 20..28;

/// A kind of file, as a release writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// What messages call it.
    pub name: &'static str,
    /// Its first bytes.
    pub magic: [u8; 8],
    /// It grows whenever files gain a meaning that earlier releases do not know.
    pub version: u32,
    /// It grows whenever the same calls give other bits.
    pub solver: u32,
}

impl Format {
    /// A file of the notes, and then `parts`.
    pub(crate) fn seal(self, notes: &[u8], parts: &[&[u8]]) -> Vec<u8> {
        let mut file = self.magic.to_vec();
        file.resize(LENGTH.end, 0);
        cbor::put_head(&mut file, cbor::BYTES, notes.len() as u64);
        [notes].iter().chain(parts).for_each(|part| file.extend(*part));

        let length = file.len() as u64;
        file[VERSION].copy_from_slice(&self.version.to_le_bytes());
        file[SOLVER].copy_from_slice(&self.solver.to_le_bytes());
        file[LENGTH].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&file[CHECKSUM.end..]);
        file[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
        file
    }

    /// Checks a file's header, and gives the format that it was written in.
    fn of(self, file: &[u8]) -> Result<Self> {
        let number = |at: Range<usize>| file[at].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        if !file.starts_with(&self.magic) {
            return Err(FileError::WrongKind(self.name));
        }
        if file.len() < LENGTH.end || number(LENGTH) > file.len() as u64 {
            return Err(FileError::Damaged("it ends too soon"));
        }
        if number(CHECKSUM) != crc32fast::hash(&file[CHECKSUM.end..]).into() {
            return Err(FileError::Damaged("its checksum does not match"));
        }
        let (version, solver) = (number(VERSION) as u32, number(SOLVER) as u32);
        for (what, found, known) in [("format", version, self.version), ("solver", solver, self.solver)] {
            if found > known {
                return Err(FileError::Newer { what, found, known });
            }
        }
        Ok(Self { version, solver, ..self })
    }
}

/// A file whose header is good: the writer's notes, things that its values share, and the values.
#[derive(Debug)]
pub struct Document {
    format: Format,
    pub(crate) has_memory: bool,
    notes: Vec<u8>,
    /// All that follows the notes.
    pub(crate) body: Vec<u8>,
    pub(crate) shared: Vec<Shared>,
    first_value: usize,
}

/// A mesh or the like, which is built when a value first refers to it.
#[derive(Debug)]
pub(crate) struct Shared {
    pub bytes: Range<usize>,
    pub built: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Document {
    /// Opens a file of this format, or of an earlier version of it.
    pub fn open(file: &[u8], known: Format) -> Result<Self> {
        let (format, mut rest) = (known.of(file)?, &file[LENGTH.end..]);
        let mut notes = cbor::take_item(&mut rest)?;
        let (body, kinds) = (rest, [cbor::take_head(&mut notes)?, cbor::take_head(&mut rest)?]);
        let [(cbor::BYTES, _), (cbor::LIST, count)] = kinds else {
            return Err(FileError::invalid("it does not begin with notes and shared values"));
        };
        let mut shared = Vec::new();
        for _ in 0..count {
            let (start, item) = (body.len() - rest.len(), cbor::take_item(&mut rest)?);
            crate::require(item[0] >> 5 == cbor::MAP, "a shared value is no record")?;
            shared.push(Shared { bytes: start..start + item.len(), built: OnceLock::new() });
        }
        let (has_memory, first_value) = (format.solver == known.solver, body.len() - rest.len());
        Ok(Self { format, has_memory, notes: notes.to_vec(), body: body.to_vec(), shared, first_value })
    }

    /// The format and the versions that it was written in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The bytes that its writer kept with it.
    pub fn notes(&self) -> &[u8] {
        &self.notes
    }

    /// The file again, with these notes.
    pub fn to_file(&self, notes: &[u8]) -> Vec<u8> {
        self.format.seal(notes, &[&self.body])
    }

    /// The value at a `place`, which starts as 0 and is moved on to the next. `None` after the last.
    pub fn next(&self, place: &mut usize) -> Result<Option<Value<'_>>> {
        let Some(mut rest) = self.body[self.first_value..].get(*place..).filter(|rest| !rest.is_empty()) else {
            return Ok(None);
        };
        let bytes = cbor::take_item(&mut rest)?;
        *place += bytes.len();
        Ok(Some(Value { bytes, document: self }))
    }

    /// Its only value.
    pub fn root(&self) -> Result<Value<'_>> {
        let place = &mut 0;
        match (self.next(place)?, self.next(place)?) {
            (Some(value), None) => Ok(value),
            _ => Err(FileError::invalid("it must hold one value")),
        }
    }
}
