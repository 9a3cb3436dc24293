use std::cell::RefCell;

use toml::de::{DeTable, DeValue};

use super::{Read, Value};
use crate::error::{Error, Fault, Place, Result, nearest};

pub(crate) struct Table<'a> {
    whole: Value<'a>,
    entries: &'a DeTable<'a>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Read<'a> for Table<'a> {
    fn read(value: &Value<'a>) -> Result<Self> {
        match value.raw() {
            DeValue::Table(entries) => Ok(Self { whole: value.clone(), entries, asked: RefCell::default() }),
            _ => Err(value.expected("a table")),
        }
    }
}

impl<'a> Table<'a> {
    /// From now on, complaints call this table and all below it by this title.
    pub fn titled(mut self, title: String) -> Self {
        self.whole = self.whole.titled(title);
        self
    }

    pub fn value(&self, key: &'static str) -> Option<Value<'a>> {
        if !self.asked.borrow().contains(&key) {
            self.asked.borrow_mut().push(key);
        }
        self.entries.get(key).map(|value| self.whole.child(key, value))
    }

    /// Every key and value in file order, for a table whose keys are the user's own.
    pub fn entries(&self) -> Vec<(&'a str, Value<'a>)> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        entries.into_iter().map(|(key, value)| (&**key.get_ref(), self.whole.child(key.get_ref(), value))).collect()
    }

    pub fn get<T: Read<'a>>(&self, key: &'static str) -> Result<Option<T>> {
        self.value(key).map(|value| value.read()).transpose()
    }

    pub fn require<T: Read<'a>>(&self, key: &'static str) -> Result<T> {
        self.one_of(&[key])?.1.read()
    }

    /// The one of `keys` that is there. None is an error, and so are two.
    pub fn one_of(&self, keys: &[&'static str]) -> Result<(&'static str, Value<'a>)> {
        self.at_most_one_of(keys)?.ok_or_else(|| {
            let slip = keys.iter().find_map(|key| nearest(key, self.unasked().into_iter()));
            let missing = format!("`{}` is missing", keys.join("` or `"));
            match slip {
                Some(slip) => self.error(format!("{missing}; is `{slip}` a slip for it?")),
                None => self.error(missing),
            }
        })
    }

    pub fn at_most_one_of(&self, keys: &[&'static str]) -> Result<Option<(&'static str, Value<'a>)>> {
        let mut found: Vec<_> = keys.iter().filter_map(|&key| Some((key, self.value(key)?))).collect();
        match found.as_slice() {
            [(first, _), (_, second), ..] => Err(second.error(format!("it cannot be given together with `{first}`"))),
            _ => Ok(found.pop()),
        }
    }

    /// Passes the key's value, if it is there, to a builder's method. So defaults live in the engine alone.
    pub fn set<B, T: Read<'a>>(&self, key: &'static str, builder: B, method: impl FnOnce(B, T) -> B) -> Result<B> {
        Ok(match self.get(key)? {
            Some(value) => method(builder, value),
            None => builder,
        })
    }

    /// Passes the key's value, if it is there, to a call that may refuse it.
    pub fn try_with<T: Read<'a>, E: Into<Fault>>(
        &self,
        key: &'static str,
        call: impl FnOnce(T) -> Result<(), E>,
    ) -> Result<()> {
        self.value(key).map_or(Ok(()), |value| value.check(call(value.read()?)))
    }

    /// Refuses keys that are real, but not here.
    pub fn refuse(&self, keys: &[&'static str], reason: impl Into<Fault>) -> Result<()> {
        let found = keys.iter().find_map(|key| Some(self.whole.child(key, self.entries.get(*key)?)));
        found.map_or(Ok(()), |value| Err(value.error(reason)))
    }

    /// Refuses the first key that nobody has asked for.
    pub fn finish(&self) -> Result<()> {
        let Some(&key) = self.unasked().first() else { return Ok(()) };
        Err(self.place_of(key).error(Fault::unknown("key", key, self.asked.borrow().iter().copied())))
    }

    pub fn as_value(&self) -> Value<'a> {
        self.whole.clone()
    }

    pub fn place(&self) -> Place {
        self.whole.place()
    }

    pub fn error(&self, fault: impl Into<Fault>) -> Error {
        self.whole.error(fault)
    }

    /// Puts an error that is about the table as a whole on the line of the key that its message names, if any.
    pub fn check<T>(&self, result: Result<T, impl Into<Fault>>) -> Result<T> {
        result.map_err(|error| {
            let fault = error.into();
            let words =
                format!(" {fault} ").to_lowercase().replace('\'', "").replace(|c: char| !c.is_alphanumeric(), "_");
            let keys = self.entries().into_iter().map(|entry| entry.0).filter(|key| key.len() > 1);
            let named = keys.filter_map(|key| Some((words.find(&format!("_{key}_"))?, key))).min();
            named.map_or_else(|| self.place(), |(_, key)| self.place_of(key)).error(fault)
        })
    }

    fn place_of(&self, key: &str) -> Place {
        let line = self.entries.get(key).and_then(|value| self.whole.child(key, value).place().line);
        Place { line, ..self.place() }
    }

    fn unasked(&self) -> Vec<&'a str> {
        let asked = self.asked.borrow();
        if self.entries.keys().all(|key| asked.contains(&&**key.get_ref())) {
            return Vec::new();
        }
        self.entries().into_iter().map(|entry| entry.0).filter(|key| !asked.contains(key)).collect()
    }
}
