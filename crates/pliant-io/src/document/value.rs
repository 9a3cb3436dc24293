use std::path::PathBuf;
use std::rc::Rc;

use toml::Spanned;
use toml::de::DeValue;

use super::Document;
use crate::error::{Error, Fault, Place, Result};

#[derive(Clone)]
pub(crate) struct Value<'a> {
    document: &'a Document<'a>,
    spanned: &'a Spanned<DeValue<'a>>,
    /// The entry that it belongs to, such as ``cloth `flag` ``.
    title: Rc<str>,
    /// The way to it from that entry, such as `grid.size`.
    key: Rc<str>,
}

/// A type that a scene's values can be read as.
pub(crate) trait Read<'a>: Sized {
    fn read(value: &Value<'a>) -> Result<Self>;
}

/// A number that may be infinite.
#[derive(Clone, Copy)]
pub(crate) struct Unbounded(pub f64);

impl<'a> Value<'a> {
    pub(super) fn root(document: &'a Document<'a>) -> Self {
        Self { document, spanned: &document.root, title: "".into(), key: "".into() }
    }

    pub(super) fn child(&self, key: &str, spanned: &'a Spanned<DeValue<'a>>) -> Self {
        let key = if self.key.is_empty() { key.into() } else { format!("{}.{key}", self.key).into() };
        Self { spanned, key, ..self.clone() }
    }

    pub(super) fn titled(self, title: String) -> Self {
        Self { title: title.into(), key: "".into(), ..self }
    }

    pub(super) fn raw(&self) -> &'a DeValue<'a> {
        self.spanned.get_ref()
    }

    pub fn read<T: Read<'a>>(&self) -> Result<T> {
        T::read(self)
    }

    /// How many items it has, if it is a list.
    pub fn length(&self) -> Option<usize> {
        self.raw().as_array().map(|items| items.len())
    }

    /// Its items if it is a list, or else itself.
    pub fn one_or_many(&self) -> Result<Vec<Self>> {
        if self.length().is_some() { self.read() } else { Ok(vec![self.clone()]) }
    }

    pub fn is_table(&self) -> bool {
        self.raw().is_table()
    }

    /// The meaning of the keyword that it holds.
    pub fn keyword<T: Copy>(&self, meanings: &[(&'static str, T)]) -> Result<T> {
        let word: &str = self.read()?;
        let meaning = meanings.iter().find(|meaning| meaning.0 == word).map(|meaning| meaning.1);
        meaning.ok_or_else(|| self.error(Fault::unknown("value", word, meanings.iter().map(|meaning| meaning.0))))
    }

    pub fn place(&self) -> Place {
        let subject = match (&*self.title, &*self.key) {
            (title, "") => title.to_owned(),
            ("", key) => format!("key `{key}`"),
            (title, key) => format!("{title}, key `{key}`"),
        };
        self.document.place(self.spanned.span().start, subject)
    }

    pub fn error(&self, fault: impl Into<Fault>) -> Error {
        self.place().error(fault)
    }

    pub fn check<T>(&self, result: Result<T, impl Into<Fault>>) -> Result<T> {
        result.map_err(|error| self.error(error))
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.raw() {
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".into(),
            _ => format!("{:.40}", self.document.text.get(self.spanned.span()).unwrap_or_default()),
        };
        self.error(format!("expected {what}, not {found}"))
    }
}

impl<'a> Read<'a> for Value<'a> {
    fn read(value: &Self) -> Result<Self> {
        Ok(value.clone())
    }
}

impl Read<'_> for bool {
    fn read(value: &Value) -> Result<Self> {
        value.raw().as_bool().ok_or_else(|| value.expected("true or false"))
    }
}

impl<'a> Read<'a> for &'a str {
    fn read(value: &Value<'a>) -> Result<Self> {
        value.raw().as_str().ok_or_else(|| value.expected("text in quotes"))
    }
}

impl Read<'_> for PathBuf {
    fn read(value: &Value) -> Result<Self> {
        let name: &str = value.read()?;
        if name.contains(char::is_control) {
            return Err(value.error(super::BACKSLASH_HINT));
        }
        let folder = value.document.folder.ok_or_else(|| value.error("a scene without a folder can name no file"))?;
        // A scene that was written on Windows should open everywhere.
        let path = folder.join(name);
        Ok(if name.contains('\\') && !path.exists() { folder.join(name.replace('\\', "/")) } else { path })
    }
}

impl Read<'_> for Unbounded {
    fn read(value: &Value) -> Result<Self> {
        let number = match value.raw() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f64),
            _ => None,
        };
        number.filter(|number| !number.is_nan()).map(Self).ok_or_else(|| value.expected("a number"))
    }
}

impl Read<'_> for f64 {
    fn read(value: &Value) -> Result<Self> {
        let number = value.read().ok().map(|Unbounded(number)| number);
        number.filter(|number| number.is_finite()).ok_or_else(|| value.expected("a finite number"))
    }
}

impl Read<'_> for f32 {
    fn read(value: &Value) -> Result<Self> {
        let number = value.read::<f64>()? as f32;
        if number.is_finite() { Ok(number) } else { Err(value.expected("a number within the limit of 3.4e38")) }
    }
}

impl Read<'_> for u32 {
    fn read(value: &Value) -> Result<Self> {
        let whole = value.read().ok().filter(|&number: &f64| f64::from(number as u32) == number);
        whole
            .map(|number| number as u32)
            .ok_or_else(|| value.expected("a whole number from 0 to the limit of 4294967295"))
    }
}

impl<'a, T: Read<'a>> Read<'a> for Vec<T> {
    fn read(value: &Value<'a>) -> Result<Self> {
        let items = value.raw().as_array().ok_or_else(|| value.expected("a list"))?;
        items.iter().map(|spanned| Value { spanned, ..value.clone() }.read()).collect()
    }
}

impl<'a, T: Read<'a>, const N: usize> Read<'a> for [T; N] {
    fn read(value: &Value<'a>) -> Result<Self> {
        let items: Vec<T> = if value.length() == Some(N) { value.read()? } else { Vec::new() };
        items.try_into().map_err(|_| value.expected(&format!("a list of {N} numbers")))
    }
}
