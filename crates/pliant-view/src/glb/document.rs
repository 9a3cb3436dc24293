//! A binary glTF file as it grows: lists of JSON objects, and one buffer of numbers.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Document {
    /// The format forbids an empty list, so each is made by its first entry.
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
}

impl Document {
    /// Returns the entry's number in its list.
    pub fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    /// An accessor for one value a vertex.
    pub fn attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, Some(ARRAY_BUFFER))
    }

    /// An accessor for one value a keyframe.
    pub fn keys<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, None)
    }

    pub fn triangles(&mut self, triangles: &[[u32; 3]]) -> usize {
        let view = self.view(triangles.as_flattened().iter().copied(), Some(ELEMENT_ARRAY_BUFFER));
        let count = 3 * triangles.len();
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" }),
        )
    }

    /// An accessor for `count` numbers that are 0, except at `ones`.
    pub fn mostly_zeros(&mut self, count: usize, ones: impl ExactSizeIterator<Item = u32>) -> usize {
        let sparse = json!({
            "count": ones.len(),
            "values": { "bufferView": self.view(std::iter::repeat_n(1_f32.to_bits(), ones.len()), None) },
            "indices": { "bufferView": self.view(ones, None), "componentType": UNSIGNED_INT },
        });
        self.add("accessors", json!({ "componentType": FLOAT, "count": count, "type": "SCALAR", "sparse": sparse }))
    }

    pub fn write(mut self, mut out: impl Write) -> io::Result<()> {
        if !self.buffer.is_empty() {
            self.add("buffers", json!({ "byteLength": self.buffer.len() }));
        }
        let mut root = json!(self.lists);
        root["asset"] = json!({ "version": "2.0", "generator": concat!("Pliant ", env!("CARGO_PKG_VERSION")) });
        root["scene"] = 0.into();
        let mut text = serde_json::to_vec(&root)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let chunks = [(b"JSON", &text), (b"BIN\0", &self.buffer)].into_iter().filter(|chunk| !chunk.1.is_empty());
        let word = |number: usize| u32::try_from(number).map(u32::to_le_bytes).map_err(|_| io::ErrorKind::FileTooLarge);
        let length = 12 + chunks.clone().map(|chunk| 8 + chunk.1.len()).sum::<usize>();
        out.write_all([*b"glTF", word(2)?, word(length)?].as_flattened())?;
        for (kind, bytes) in chunks {
            out.write_all([word(bytes.len())?, *kind].as_flattened())?;
            out.write_all(bytes)?;
        }
        Ok(())
    }

    /// The format has no room for a number that is not finite, so such a one becomes 0.
    fn floats<const N: usize>(&mut self, values: &[[f32; N]], target: Option<u32>) -> usize {
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        let view = self.view(values.as_flattened().iter().map(|&number| finite(number).to_bits()), target);
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|axis| values.iter().map(|value| finite(value[axis])).reduce(pick)).collect()
        };
        let accessor = json!({
            "bufferView": view,
            "componentType": FLOAT,
            "count": values.len(),
            "type": (["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]),
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        });
        self.add("accessors", accessor)
    }

    fn view(&mut self, words: impl Iterator<Item = u32>, target: Option<u32>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(words.flat_map(u32::to_le_bytes));
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.add("bufferViews", view)
    }
}
