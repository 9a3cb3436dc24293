//! Words and numbers out of a file that mixes text with binary arrays.

use crate::{Error, Fault};

/// How the numbers of an array are stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Text,
    LittleEndian,
    BigEndian,
}

pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Whether words must come from the current line.
    in_record: bool,
    pub storage: Storage,
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, in_record: false, storage: Storage::Text }
    }

    /// Adds the current line, where lines mean anything.
    pub fn locate(&self, fault: Fault) -> Error {
        if self.storage != Storage::Text {
            return fault.into();
        }
        let count = |end: u8| self.bytes[..self.at].iter().filter(|&&byte| byte == end).count();
        fault.at_line(1 + count(b'\n').max(count(b'\r')))
    }

    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        let taken = &rest[..rest.iter().position(|&byte| !keep(byte)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Passes over white space and `#` comments.
    fn skip_blanks(&mut self) {
        let in_record = self.in_record;
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace() && !(in_record && is_line_end(byte)));
            if self.bytes.get(self.at) != Some(&b'#') {
                return;
            }
            self.take_while(|byte| !is_line_end(byte));
        }
    }

    pub fn word(&mut self) -> Option<&'a [u8]> {
        self.skip_blanks();
        Some(self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'#')).filter(|word| !word.is_empty())
    }

    pub fn peek(&self) -> Option<&'a [u8]> {
        Self { ..*self }.word()
    }

    /// Takes the next word if it is this one, in upper or lower case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes())) && self.word().is_some()
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), Fault> {
        if self.accept(keyword) { Ok(()) } else { Err(unexpected(self.word(), &format!("`{keyword}`"))) }
    }

    /// Moves past the next place where this text stands.
    pub fn seek(&mut self, text: &[u8]) -> Result<(), Fault> {
        let found = self.bytes[self.at..].windows(text.len()).position(|window| window.eq_ignore_ascii_case(text));
        let missing = || Fault::Malformed(format!("`{:.40}` is missing", String::from_utf8_lossy(text)));
        self.at += found.ok_or_else(missing)? + text.len();
        Ok(())
    }

    /// The rest of the line. Binary data starts right after it.
    pub fn line(&mut self) -> &'a [u8] {
        let line = self.take_while(|byte| !is_line_end(byte));
        for end in [b'\r', b'\n'] {
            self.at += usize::from(self.bytes.get(self.at) == Some(&end));
        }
        line
    }

    /// In text, reads from the next line that is not blank and drops what is left of it, so that a short line cannot
    /// take its numbers from the one after.
    pub fn record<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.storage != Storage::Text {
            return read(self);
        }
        self.skip_blanks();
        self.in_record = true;
        let value = read(self)?;
        self.in_record = false;
        self.line();
        Ok(value)
    }

    /// A number that is text even in a binary file.
    pub fn parse<T: std::str::FromStr>(&mut self, what: &str) -> Result<T, Fault> {
        let word = self.word();
        word.and_then(|word| std::str::from_utf8(word).ok()?.parse().ok()).ok_or_else(|| unexpected(word, what))
    }

    /// A whole number, which takes `size` bytes in a binary file.
    pub fn integer(&mut self, size: usize, what: &str) -> Result<i64, Fault> {
        if self.storage == Storage::Text {
            return self.parse(what);
        }
        let spare = 64 - 8 * size as u32;
        Ok(((self.bits(size, what)? << spare) as i64) >> spare)
    }

    /// A whole number that is not negative.
    pub fn count(&mut self, size: usize, what: &str) -> Result<usize, Fault> {
        let value = self.integer(size, what)?;
        usize::try_from(value).map_err(|_| unexpected(Some(value.to_string().as_bytes()), what))
    }

    /// A coordinate, which takes 4 or 8 bytes in a binary file.
    pub fn real(&mut self, size: usize) -> Result<f32, Fault> {
        let what = "a coordinate";
        Ok(match (self.storage, size) {
            (Storage::Text, _) => self.parse::<f64>(what)? as f32,
            (_, 4) => f32::from_bits(self.bits(size, what)? as u32),
            _ => f64::from_bits(self.bits(size, what)?) as f32,
        })
    }

    pub fn point(&mut self, size: usize) -> Result<[f32; 3], Fault> {
        let point = [self.real(size)?, self.real(size)?, self.real(size)?];
        if point.iter().all(|x| x.is_finite()) {
            Ok(point)
        } else {
            Err(Fault::Malformed(format!("the position {point:?} is not finite")))
        }
    }

    fn bits(&mut self, size: usize, what: &str) -> Result<u64, Fault> {
        let bytes = self.bytes[self.at..].get(..size).ok_or_else(|| unexpected(None, what))?;
        self.at += size;
        let push = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        Ok(if self.storage == Storage::BigEndian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) })
    }
}

pub(super) fn unexpected(found: Option<&[u8]>, expected: &str) -> Fault {
    Fault::Malformed(match found.map(String::from_utf8_lossy) {
        Some(word) => format!("expected {expected}, but found `{:.40}`", word.escape_debug().to_string()),
        None => format!("it is cut short: {expected} is missing"),
    })
}
