//! Reading values. A length is believed only as far as there are values for it.

use std::any::Any;
use std::fmt;

use crate::{Document, FileError, Result, State, cbor, require};

/// One value of a [`Document`].
#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// One whole item.
    pub(crate) bytes: &'a [u8],
    pub(crate) document: &'a Document,
}

impl<'a> Value<'a> {
    /// Reads it as a `T`.
    pub fn read<T: State>(self) -> Result<T> {
        T::read(self)
    }

    /// Whether the file is of this solver's version, so that its memory is read.
    pub fn has_memory(self) -> bool {
        self.document.has_memory
    }

    /// Reads a record. It is refused if `read` leaves a field untouched, since its meaning would be lost.
    pub fn record<T>(self, read: impl FnOnce(&mut Fields<'a>) -> Result<T>) -> Result<T> {
        let (count, mut rest) = self.open(cbor::MAP, "a record")?;
        require(count <= u8::MAX.into(), "a record has too many fields")?;
        let mut fields = Fields(Vec::with_capacity(count as usize));
        for _ in 0..count {
            let (name, value) = (self.take(&mut rest)?.text()?, self.take(&mut rest)?);
            if self.has_memory() || !name.starts_with('~') {
                fields.0.push(Field { name, value, was_read: false });
            }
        }
        let result = read(&mut fields)?;
        match fields.0.iter().find(|field| !field.was_read) {
            Some(field) => Err(FileError::invalid(format_args!("the field {:.40?} is unknown", field.name))),
            None => Ok(result),
        }
    }

    /// Reads each item of a list.
    pub fn list<T>(self, mut read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let (count, mut rest) = self.open(cbor::LIST, "a list")?;
        (0..count).map(|index| read(self.take(&mut rest)?).map_err(|error| error.within(index))).collect()
    }

    /// The items of a list that must have `N`.
    pub fn items<const N: usize>(self) -> Result<[Self; N]> {
        let (count, mut rest) = self.open(cbor::LIST, "a list")?;
        if count != N as u64 {
            return Err(FileError::invalid(format_args!("expected a list of {N}, not of {count}")));
        }
        let mut items = [self; N];
        for item in &mut items {
            *item = self.take(&mut rest)?;
        }
        Ok(items)
    }

    /// Gives it to `read`, unless it is what `None` is stored as.
    pub fn unless_null<T>(self, read: impl FnOnce(Self) -> Result<T>) -> Result<Option<T>> {
        (self.bytes != [cbor::NULL]).then(|| read(self)).transpose()
    }

    /// Reads text.
    pub fn text(self) -> Result<&'a str> {
        str::from_utf8(self.open(cbor::TEXT, "text")?.1).map_err(FileError::invalid)
    }

    /// Reads plain bytes.
    pub fn blob(self) -> Result<&'a [u8]> {
        Ok(self.open(cbor::BYTES, "bytes")?.1)
    }

    /// Follows a reference that [`Writer::shared`](crate::Writer::shared) wrote. Only the first one calls `build`.
    pub fn shared<T>(self, build: impl FnOnce(&mut Fields<'a>) -> Result<T>) -> Result<T>
    where
        T: Any + Clone + Send + Sync,
    {
        let shared = self.document.shared.get(self.read::<usize>()?);
        let shared = shared.ok_or_else(|| FileError::invalid("there is no such shared value"))?;
        if shared.built.get().is_none() {
            let built = Self { bytes: &self.document.body[shared.bytes.clone()], ..self }.record(build)?;
            shared.built.get_or_init(|| Box::new(built));
        }
        let built = shared.built.get().and_then(|built| built.downcast_ref());
        built.cloned().ok_or_else(|| FileError::invalid("the shared value is of another kind"))
    }

    /// Its argument and content, if it is of the `major` type.
    pub(crate) fn open(mut self, major: u8, expected: &str) -> Result<(u64, &'a [u8])> {
        match cbor::take_head(&mut self.bytes)? {
            (found, argument) if found == major => Ok((argument, self.bytes)),
            _ => Err(FileError::invalid(format_args!("expected {expected}"))),
        }
    }

    fn take(self, rest: &mut &'a [u8]) -> Result<Self> {
        Ok(Self { bytes: cbor::take_item(rest)?, ..self })
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Value of {} bytes", self.bytes.len())
    }
}

/// The fields of a record that is being read. Those of another solver version's memory are not among them.
#[derive(Debug)]
pub struct Fields<'a>(Vec<Field<'a>>);

#[derive(Debug)]
struct Field<'a> {
    name: &'a str,
    value: Value<'a>,
    was_read: bool,
}

impl<'a> Fields<'a> {
    /// Reads a field that must be there.
    pub fn read<T: State>(&mut self, name: &str) -> Result<T> {
        self.with(name, T::read)
    }

    /// Reads a field into `target`, which stays as it is if the field is not there or has been read.
    pub fn load(&mut self, name: &str, target: &mut impl State) -> Result<()> {
        if self.0.iter().any(|field| field.name == name && field.was_read) {
            return Ok(());
        }
        self.maybe(name, |value| target.load(value)).map(drop)
    }

    /// Gives a field that must be there to `read`.
    pub fn with<T>(&mut self, name: &str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<T> {
        self.maybe(name, read)?.ok_or_else(|| FileError::invalid(format_args!("the field {name:?} is missing")))
    }

    /// Gives a field to `read`, if it is there.
    pub fn maybe<T>(&mut self, name: &str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        let Some(field) = self.0.iter_mut().find(|field| field.name == name) else { return Ok(None) };
        field.was_read = true;
        read(field.value).map(Some).map_err(|error| error.within(name))
    }
}
