//! Gmsh 2 and 4.1: sections between `$Name` and `$EndName`, of which only the format, nodes and elements matter.

use super::cursor::{Cursor, Storage, unexpected};
use super::draft::{Draft, corners, other_solids};
use crate::{Fault, limits};

/// The bytes of an `int` and of a `double` in a binary file.
const INT: usize = 4;
const DOUBLE: usize = 8;

#[derive(Clone, Copy)]
enum Version {
    /// `real` is the size of a coordinate.
    Two { real: usize },
    /// `size` is that of a count or a label.
    Four { size: usize },
}

pub(super) fn parse(cursor: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
    cursor.seek(b"$MeshFormat").map_err(|_| Fault::Malformed("it is not Gmsh 2 or 4.1: no `$MeshFormat`".into()))?;
    let version = format(cursor)?;
    while let Some(word) = cursor.word() {
        let Some(name) = word.strip_prefix(b"$") else { continue };
        cursor.line();
        match (name, version) {
            (b"Nodes", Version::Two { real }) => nodes_2(cursor, draft, real, false)?,
            (b"ParametricNodes", Version::Two { real }) => nodes_2(cursor, draft, real, true)?,
            (b"Elements", Version::Two { .. }) => elements_2(cursor, draft)?,
            (b"Nodes", Version::Four { size }) => nodes_4(cursor, draft, size)?,
            (b"Elements", Version::Four { size }) => elements_4(cursor, draft, size)?,
            _ => {
                // Some tools end their own sections carelessly, so any end will do.
                cursor.seek(b"$End")?;
                cursor.line();
                continue;
            }
        }
        cursor.expect(&format!("$End{}", String::from_utf8_lossy(name)))?;
    }
    Ok(())
}

fn format(cursor: &mut Cursor) -> Result<Version, Fault> {
    let number: f64 = cursor.parse("a version")?;
    let binary = cursor.parse::<u8>("0 for text or 1 for binary")? != 0;
    let size = cursor.parse("a data size")?;
    if binary && size != 4 && size != 8 {
        return Err(Fault::Malformed(format!("the data size is {size}, but must be 4 or 8")));
    }
    let version = match number {
        2.0..3.0 => Version::Two { real: size },
        4.1 => Version::Four { size },
        _ => return Err(Fault::Unsupported(format!("it is Gmsh version {number}; save it as 2.2 or 4.1"))),
    };
    if binary {
        cursor.line();
        cursor.storage = Storage::LittleEndian;
        if cursor.integer(INT, "the byte order")? != 1 {
            cursor.storage = Storage::BigEndian;
        }
    }
    cursor.expect("$EndMeshFormat")?;
    Ok(version)
}

fn nodes_2(cursor: &mut Cursor, draft: &mut Draft, real: usize, parametric: bool) -> Result<(), Fault> {
    let count: usize = cursor.parse("a count")?;
    cursor.line();
    for _ in 0..count {
        cursor.record(|record| {
            draft.add_vertex(record.integer(INT, "a node's number")?, record.point(real)?)?;
            if parametric && record.storage != Storage::Text {
                let dimension = record.count(INT, "a dimension")?;
                record.integer(INT, "an entity")?;
                (0..dimension % 3).try_for_each(|_| record.real(real).map(drop))?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn elements_2(cursor: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
    let mut left: usize = cursor.parse("a count")?;
    cursor.line();
    let mut last = None;
    while left > 0 {
        // A binary file gives the type and the number of tags once for a run of elements; text has them in each.
        let (run, shared) = if cursor.storage == Storage::Text {
            (left, None)
        } else {
            let (kind, run) = (cursor.integer(INT, "an element type")?, cursor.count(INT, "a count")?);
            (run.min(left), Some((kind, cursor.count(INT, "a count of tags")?)))
        };
        for _ in 0..run {
            cursor.record(|record| {
                record.integer(INT, "an element's number")?;
                let (kind, tags) = match shared {
                    Some(shared) => shared,
                    None => (record.integer(INT, "an element type")?, record.count(INT, "a count of tags")?),
                };
                (0..tags).try_for_each(|_| record.integer(INT, "a tag").map(drop))?;
                // This version writes an element once for each physical group that holds it.
                let fresh = element(record, kind, INT)?.filter(|&labels| last.replace(labels) != Some(labels));
                fresh.map_or(Ok(()), |labels| draft.add_tetrahedron(labels))
            })?;
        }
        left -= run;
    }
    Ok(())
}

/// Reads a section's header, then each block's, and hands on its dimension, its third field and its count.
fn blocks(
    cursor: &mut Cursor,
    size: usize,
    mut read: impl FnMut(&mut Cursor, usize, i64, usize) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let blocks = cursor.count(size, "a count of blocks")?;
    (0..3).try_for_each(|_| cursor.integer(size, "a count").map(drop))?;
    for _ in 0..blocks {
        let dimension = cursor.count(INT, "a dimension")?;
        cursor.integer(INT, "an entity")?;
        let (kind, count) = (cursor.integer(INT, "a block's type")?, cursor.count(size, "a count")?);
        read(cursor, dimension, kind, count)?;
    }
    Ok(())
}

fn nodes_4(cursor: &mut Cursor, draft: &mut Draft, size: usize) -> Result<(), Fault> {
    blocks(cursor, size, |cursor, dimension, parametric, count| {
        limits::check("vertices", count, limits::VERTICES)?;
        let labels: Result<Vec<_>, _> = (0..count).map(|_| cursor.integer(size, "a node's number")).collect();
        let parameters = if parametric != 0 && cursor.storage != Storage::Text { dimension } else { 0 };
        labels?.into_iter().try_for_each(|label| {
            cursor.record(|record| {
                draft.add_vertex(label, record.point(DOUBLE)?)?;
                (0..parameters).try_for_each(|_| record.real(DOUBLE).map(drop))
            })
        })
    })
}

fn elements_4(cursor: &mut Cursor, draft: &mut Draft, size: usize) -> Result<(), Fault> {
    blocks(cursor, size, |cursor, _, kind, count| {
        (0..count).try_for_each(|_| {
            cursor.record(|record| {
                record.integer(size, "an element's number")?;
                element(record, kind, size)?.map_or(Ok(()), |labels| draft.add_tetrahedron(labels))
            })
        })
    })
}

/// Reads an element's nodes, and gives its corners if it is a tetrahedron.
fn element(cursor: &mut Cursor, kind: i64, size: usize) -> Result<Option<[i64; 4]>, Fault> {
    let nodes = match kind {
        15 => 1,
        1 => 2,
        2 | 8 => 3,
        3 | 4 | 26 => 4,
        27 => 5,
        9 | 28 => 6,
        16 => 8,
        10 | 20 => 9,
        11 | 21 => 10,
        22 => 12,
        23 | 24 => 15,
        29 => 20,
        25 => 21,
        30 => 35,
        31 => 56,
        5 | 12 | 17 | 92 | 93 => return Err(other_solids("hexahedra")),
        6 | 13 | 18 => return Err(other_solids("prisms")),
        7 | 14 | 19 => return Err(other_solids("pyramids")),
        _ => return Err(unexpected(Some(kind.to_string().as_bytes()), "a known element type")),
    };
    let mut next = || cursor.integer(size, "a node's number");
    let labels = matches!(kind, 4 | 11 | 29..=31).then(|| corners(&mut next)).transpose()?;
    (if labels.is_some() { 4 } else { 0 }..nodes).try_for_each(|_| next().map(drop))?;
    Ok(labels)
}
