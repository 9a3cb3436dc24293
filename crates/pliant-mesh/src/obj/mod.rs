//! Wavefront OBJ.
//!
//! Only `v`, `vt`, `vn`, `f`, `o` and `g` records mean anything here. Every other line is passed over, because real
//! files hold materials, curves, private tags and even pieces of broken comments. A record that we do know must be
//! right, since skipping one would shift the numbering of all that follow.

mod records;
mod select;

use std::borrow::Cow;

use crate::draft::Draft;
use crate::{Error, decode_text};
use records::Records;

pub(crate) fn parse(bytes: &[u8], object: Option<&str>) -> Result<Draft, Error> {
    let text = decode_text(bytes);
    let mut records = Records::default();
    for (line, statement) in statements(&text) {
        records.add(&statement, line).map_err(|fault| fault.at_line(line))?;
    }
    records.check_indices()?;
    Ok(select::draft(&records, object)?)
}

/// Each statement with the number of its first line. A backslash at the end of a line continues it.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let mut statement = Cow::Borrowed(first);
        // Other lines may end in a backslash by chance: a Windows folder in a comment, say.
        while statement.ends_with('\\') && first.starts_with(['v', 'f']) {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, line)| line));
        }
        Some((number, statement))
    })
}
