//! Legacy VTK: the points, cells and cell types of an unstructured grid. Binary arrays are big-endian.

use std::ops::Range;

use super::cursor::{Cursor, Storage, unexpected};
use super::draft::{Draft, other_solids};
use crate::Fault;

const INT: usize = 4;

/// Each cell's range in one list of points.
struct Cells {
    ranges: Vec<Range<usize>>,
    points: Vec<i64>,
}

pub(super) fn parse(cursor: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
    let other = |_| Fault::Malformed("it is not a legacy VTK file: no `# vtk DataFile`".into());
    cursor.seek(b"vtk DataFile").map_err(other)?;
    cursor.line();
    let _title = cursor.line();
    if cursor.accept("BINARY") {
        cursor.storage = Storage::BigEndian;
    } else {
        cursor.expect("ASCII")?;
    }
    cursor.expect("DATASET")?;
    if !cursor.accept("UNSTRUCTURED_GRID") {
        return Err(unexpected(cursor.word(), "`UNSTRUCTURED_GRID`, which holds tetrahedra"));
    }

    // Field data and metadata may stand before any of the three.
    skip_to(cursor, "POINTS")?;
    let count: u32 = cursor.parse("a count")?;
    let size = array_type(cursor, &[("float", 4), ("double", 8)])?;
    (0..count).try_for_each(|label| draft.add_vertex(label.into(), cursor.point(size)?))?;
    skip_to(cursor, "CELLS")?;
    let cells = cells(cursor)?;
    skip_to(cursor, "CELL_TYPES")?;
    if cursor.parse::<usize>("a count")? != cells.ranges.len() {
        return Err(Fault::Malformed("the counts of cells and of cell types differ".into()));
    }
    cursor.line();
    for (cell, range) in cells.ranges.into_iter().enumerate() {
        match cursor.integer(INT, "a cell type")? {
            // Linear, quadratic, Lagrange and Bézier tetrahedra.
            10 | 24 | 71 | 78 => {
                let corners = cells.points.get(range).and_then(<[i64]>::first_chunk);
                let short = || Fault::Malformed(format!("cell {cell} is a tetrahedron without four points"));
                draft.add_tetrahedron(*corners.ok_or_else(short)?)?;
            }
            0..=9 | 21..=23 | 28 | 30 | 34..=36 | 68..=70 | 75..=77 => {}
            kind => return Err(other_solids(&format!("cells of type {kind}"))),
        }
    }
    Ok(())
}

/// Moves past the next line's first word that is `keyword`.
fn skip_to(cursor: &mut Cursor, keyword: &str) -> Result<(), Fault> {
    while !cursor.accept(keyword) {
        cursor.word().ok_or_else(|| unexpected(None, &format!("`{keyword}`")))?;
        cursor.line();
    }
    Ok(())
}

/// Reads the name of an array's type, and gives its size. In text, any type will do.
fn array_type(cursor: &mut Cursor, known: &[(&str, usize)]) -> Result<usize, Fault> {
    let name = cursor.line().trim_ascii();
    match known.iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes())) {
        Some(&(_, size)) => Ok(size),
        None if cursor.storage == Storage::Text => Ok(8),
        None => Err(unexpected(Some(name), &format!("a type such as `{}`", known[0].0))),
    }
}

fn cells(cursor: &mut Cursor) -> Result<Cells, Fault> {
    let (count, total): (usize, usize) = (cursor.parse("a count")?, cursor.parse("a count")?);
    cursor.line();
    let mut cells = Cells { ranges: Vec::new(), points: Vec::new() };
    if cursor.accept("OFFSETS") {
        // Since version 5.1.
        let types = [("vtktypeint64", 8), ("vtktypeint32", 4), ("long", 8), ("int", 4)];
        let size = array_type(cursor, &types)?;
        let offsets = (0..count).map(|_| cursor.count(size, "an offset")).collect::<Result<Vec<_>, _>>()?;
        cells.ranges.extend(offsets.windows(2).map(|pair| pair[0]..pair[1]));
        skip_to(cursor, "CONNECTIVITY")?;
        let size = array_type(cursor, &types)?;
        cells.points = (0..total).map(|_| cursor.integer(size, "a point's number")).collect::<Result<_, _>>()?;
        return Ok(cells);
    }
    for _ in 0..count {
        let start = cells.points.len();
        for _ in 0..cursor.count(INT, "a cell's count of points")? {
            cells.points.push(cursor.integer(INT, "a point's number")?);
        }
        cells.ranges.push(start..cells.points.len());
    }
    Ok(cells)
}
