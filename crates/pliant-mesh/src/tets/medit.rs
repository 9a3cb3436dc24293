//! Medit: keywords, each with a count and that many records. A record ends with a reference number.

use super::cursor::{Cursor, unexpected};
use super::draft::{Draft, corners, other_solids};
use crate::Fault;

pub(super) fn parse(cursor: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
    cursor.expect("MeshVersionFormatted")?;
    // The records of other keywords are numbers, which match nothing here.
    while let Some(word) = cursor.word() {
        match word.to_ascii_lowercase().as_slice() {
            b"dimension" if cursor.parse::<u32>("a dimension")? != 3 => return Err(Fault::NoTetrahedra),
            b"vertices" => {
                for label in 1..=cursor.parse::<u32>("a count")? {
                    draft.add_vertex(label.into(), cursor.point(8)?)?;
                    cursor.parse::<f64>("a reference number")?;
                }
                end_of_records(cursor)?;
            }
            b"tetrahedra" => tetrahedra(cursor, draft, 4)?,
            b"tetrahedrap2" => tetrahedra(cursor, draft, 10)?,
            kind @ (b"hexahedra" | b"prisms" | b"pyramids") if cursor.parse::<u64>("a count")? > 0 => {
                return Err(other_solids(&String::from_utf8_lossy(kind)));
            }
            b"end" => break,
            _ => {}
        }
    }
    Ok(())
}

fn tetrahedra(cursor: &mut Cursor, draft: &mut Draft, nodes: usize) -> Result<(), Fault> {
    for _ in 0..cursor.parse::<u32>("a count")? {
        draft.add_tetrahedron(corners(|| cursor.parse("a vertex's number"))?)?;
        for _ in 4..=nodes {
            cursor.parse::<f64>("a reference number")?;
        }
    }
    end_of_records(cursor)
}

/// Line ends mean nothing in this format, so a wrong count or a surplus number shows only here.
fn end_of_records(cursor: &mut Cursor) -> Result<(), Fault> {
    match cursor.peek() {
        Some(word) if !word[0].is_ascii_alphabetic() => Err(unexpected(cursor.word(), "a keyword")),
        _ => Ok(()),
    }
}
