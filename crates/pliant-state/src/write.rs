//! Writing values.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use crate::{Format, State, cbor};

/// Values on their way into a file.
#[derive(Debug, Default)]
pub struct Writer {
    pub(crate) bytes: Vec<u8>,
    shared: Vec<u8>,
    numbers: HashMap<(TypeId, [usize; 3]), usize>,
    /// What is shared is known by its address, which nothing else may get meanwhile.
    kept_alive: Vec<Box<dyn Any + Send + Sync>>,
}

impl Writer {
    /// One that has written nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many bytes it has written.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.shared.len()
    }

    /// A file of all that was written, and of any `notes`.
    pub fn to_file(&self, format: Format, notes: &[u8]) -> Vec<u8> {
        self.to_file_with(&Self::new(), format, notes)
    }

    /// The same, ending with the values of `last`, which must share nothing.
    pub fn to_file_with(&self, last: &Self, format: Format, notes: &[u8]) -> Vec<u8> {
        let mut head = Vec::new();
        cbor::put_head(&mut head, cbor::LIST, self.kept_alive.len() as u64);
        format.seal(notes, &[&head, &self.shared, &self.bytes, &last.bytes])
    }

    /// Writes a value.
    pub fn value(&mut self, value: &impl State) {
        value.save(self);
    }

    /// Writes named fields, of which there are at most 255.
    pub fn record(&mut self, fill: impl FnOnce(&mut Record)) {
        self.bytes.extend([cbor::MAP << 5 | cbor::FOLLOWS, 0]);
        fill(&mut Record { count_at: self.bytes.len() - 1, out: self });
    }

    /// Writes a list, with one value from `save` for each item.
    pub fn list<T>(&mut self, items: impl ExactSizeIterator<Item = T>, mut save: impl FnMut(T, &mut Self)) {
        self.begin_list(items.len());
        items.for_each(|item| save(item, self));
    }

    /// Begins a list of the next `length` values.
    pub fn begin_list(&mut self, length: usize) {
        cbor::put_head(&mut self.bytes, cbor::LIST, length as u64);
    }

    /// Writes text.
    pub fn text(&mut self, text: &str) {
        cbor::put_head(&mut self.bytes, cbor::TEXT, text.len() as u64);
        self.bytes.extend(text.as_bytes());
    }

    /// Writes plain bytes.
    pub fn blob(&mut self, bytes: &[u8]) {
        cbor::put_head(&mut self.bytes, cbor::BYTES, bytes.len() as u64);
        self.bytes.extend(bytes);
    }

    /// Writes a reference to something whose clones share their data, at these `addresses`. Its fields are written once.
    pub fn shared<T>(&mut self, owner: &T, addresses: [usize; 3], fill: impl FnOnce(&mut Record))
    where
        T: Any + Clone + Send + Sync,
    {
        let key = (TypeId::of::<T>(), addresses);
        if !self.numbers.contains_key(&key) {
            let start = self.bytes.len();
            self.record(fill);
            self.shared.extend(self.bytes.drain(start..));
            self.numbers.insert(key, self.kept_alive.len());
            self.kept_alive.push(Box::new(owner.clone()));
        }
        let number = self.numbers[&key];
        self.value(&number);
    }
}

/// The fields of a record that is being written. A name that begins with `~` is solver memory.
#[derive(Debug)]
pub struct Record<'a> {
    out: &'a mut Writer,
    count_at: usize,
}

impl Record<'_> {
    /// Writes a field.
    pub fn field(&mut self, name: &str, value: &impl State) -> &mut Self {
        self.begin(name).value(value);
        self
    }

    /// Writes a field that reads back as a `Vec`.
    pub fn slice(&mut self, name: &str, values: &[impl State]) -> &mut Self {
        self.begin(name).list(values.iter(), State::save);
        self
    }

    /// Begins a field, whose one value must be written next.
    pub fn begin(&mut self, name: &str) -> &mut Writer {
        self.out.bytes[self.count_at] += 1;
        self.out.text(name);
        self.out
    }
}
