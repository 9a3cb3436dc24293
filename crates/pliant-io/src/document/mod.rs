//! TOML tables and values that know where they are, so that every complaint can name its line and key.
//!
//! A table notes each key that it is asked for. Whatever is left when it is finished is unknown, so no list of keys
//! has to be kept in step with the code that reads them, and no key can be accepted and then ignored.

mod table;
mod value;

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Fault, Place, Result};
use crate::limits;
pub(crate) use table::Table;
pub(crate) use value::{Read, Unbounded, Value};

/// A longer line is not quoted whole.
const QUOTED_CHARACTERS: usize = 160;

const BACKSLASH_HINT: &str =
    "a backslash in double quotes starts an escape, so write a path with / or in single quotes";

/// Characters that break a line which looks right. Web pages and word processors put in all but the first.
const HINTS: [(&[char], &str); 3] = [
    (&['\\'], BACKSLASH_HINT),
    (&['\u{a0}', '\u{202f}', '\u{200b}'], "the line holds a no-break or zero-width space, so type its spaces again"),
    (&['“', '”', '‘', '’'], "the line holds curly quotes, so type straight ones"),
];

fn hint(line: &str) -> String {
    HINTS.iter().filter(|(characters, _)| line.contains(*characters)).flat_map(|(_, hint)| ["; ", hint]).collect()
}

pub(crate) struct Document<'a> {
    text: &'a str,
    path: Option<&'a Path>,
    /// Where the scene's paths start from. Without one, it may name no file.
    folder: Option<&'a Path>,
    root: Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, path: Option<&'a Path>, folder: Option<&'a Path>) -> Result<Self> {
        if text.len() > limits::SCENE_BYTES {
            return Err(Place::of_file(path).error(Fault::OverLimit { what: "bytes", limit: limits::SCENE_BYTES }));
        }
        let mut document = Self { text, path, folder, root: Spanned::new(0..0, DeValue::Boolean(false)) };
        match DeTable::parse(text) {
            Ok(root) => *document.root.get_mut() = DeValue::Table(root.into_inner()),
            Err(error) => {
                let place = document.place(error.span().map_or(0, |span| span.start), String::new());
                let hint = place.line.as_ref().map_or_else(String::new, |(_, line)| hint(line));
                return Err(place.error(Fault::Syntax(format!("{}{hint}", error.message()))));
            }
        }
        Ok(document)
    }

    pub fn root(&'a self) -> Result<Table<'a>> {
        Value::root(self).read()
    }

    fn place(&self, offset: usize, subject: String) -> Place {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = self.text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
        let mut quote: String = line.chars().take(QUOTED_CHARACTERS).collect();
        if quote.len() < line.len() {
            quote.push('…');
        }
        Place { line: Some((1 + before.matches('\n').count(), quote)), subject, ..Place::of_file(self.path) }
    }
}
