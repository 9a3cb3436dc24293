//! TetGen: a count, then one numbered record a line. Attributes, markers and mid-edge nodes come last on a line.

use super::cursor::Cursor;
use super::draft::{Draft, corners};
use crate::Fault;

pub(super) fn parse(cursor: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
    nodes(cursor, draft)?;
    elements(cursor, draft)
}

pub(super) fn nodes(cursor: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
    for _ in 0..header(cursor, "2")? {
        cursor.record(|line| draft.add_vertex(line.parse("a vertex's number")?, line.point(8)?))?;
    }
    Ok(())
}

pub(super) fn elements(cursor: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
    for _ in 0..header(cursor, "3")? {
        cursor.record(|line| {
            line.parse::<i64>("a tetrahedron's number")?;
            draft.add_tetrahedron(corners(|| line.parse("a vertex's number"))?)
        })?;
    }
    Ok(())
}

/// The program Triangle writes the same files for flat meshes, with `flat` after the count.
fn header(cursor: &mut Cursor, flat: &str) -> Result<usize, Fault> {
    cursor.record(|line| {
        let count = line.parse("a count")?;
        if line.accept(flat) { Err(Fault::NoTetrahedra) } else { Ok(count) }
    })
}
