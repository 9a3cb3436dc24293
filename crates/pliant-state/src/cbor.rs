//! The part of CBOR (RFC 8949) that files use: whole numbers from 0, floats, bytes, text, and lists and maps of known length.

use crate::{FileError, Result};

pub const NUMBER: u8 = 0;
pub const BYTES: u8 = 2;
pub const TEXT: u8 = 3;
pub const LIST: u8 = 4;
pub const MAP: u8 = 5;
const SIMPLE: u8 = 7;

pub const FALSE: u8 = 0xf4;
pub const TRUE: u8 = 0xf5;
pub const NULL: u8 = 0xf6;
pub const SINGLE: u8 = 0xfa;
pub const DOUBLE: u8 = 0xfb;

/// An argument below this is part of the first byte. From here on, that byte says that 1, 2, 4 or 8 more follow.
pub const FOLLOWS: u8 = 24;

/// Begins an item of a `major` type. The argument is a number's value, or else a length.
pub fn put_head(out: &mut Vec<u8>, major: u8, argument: u64) {
    if argument < FOLLOWS.into() {
        return out.push(major << 5 | argument as u8);
    }
    let width = (argument.ilog2() / 8 + 1).next_power_of_two();
    out.push(major << 5 | (FOLLOWS + width.ilog2() as u8));
    out.extend(&argument.to_be_bytes()[8 - width as usize..]);
}

/// Takes what [`put_head`] puts.
pub fn take_head(bytes: &mut &[u8]) -> Result<(u8, u64)> {
    let first = take(bytes, 1)?[0];
    let argument = match first & 31 {
        small @ ..FOLLOWS => small.into(),
        code @ FOLLOWS..28 => {
            take(bytes, 1 << (code - FOLLOWS))?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
        }
        _ => return Err(FileError::invalid("a value has no length")),
    };
    Ok((first >> 5, argument))
}

/// Takes one whole item. It does not recurse, so no depth of nesting can exhaust the stack.
pub fn take_item<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let (start, mut owed) = (*bytes, 1u64);
    while owed > 0 {
        let inner = match take_head(bytes)? {
            (NUMBER | SIMPLE, _) => 0,
            (BYTES | TEXT, length) => take(bytes, length).map(|_| 0)?,
            (LIST, length) => length,
            (MAP, length) => length.saturating_mul(2),
            _ => return Err(FileError::invalid("a value is of an unknown type")),
        };
        owed = (owed - 1).saturating_add(inner);
    }
    Ok(&start[..start.len() - bytes.len()])
}

fn take<'a>(bytes: &mut &'a [u8], count: u64) -> Result<&'a [u8]> {
    let taken = usize::try_from(count).ok().and_then(|count| bytes.split_off(..count));
    taken.ok_or_else(|| FileError::invalid("a value ends too soon"))
}
