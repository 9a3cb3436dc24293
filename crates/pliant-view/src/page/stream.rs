//! A page's data: integers and pieces of JSON, one after another.
//!
//! An integer is zigzag coded, then written seven bits a byte with the lowest first, so small ones take one byte.

use serde_json::Value;

#[derive(Default)]
pub(crate) struct Stream(Vec<u8>);

impl Stream {
    /// Writes each value as its difference from the one `stride` places before it. Differences wrap.
    pub fn differences(&mut self, values: impl Iterator<Item = i32>, stride: usize) {
        let mut before = vec![0; stride];
        for (value, place) in values.zip((0..stride).cycle()) {
            self.integer(value.wrapping_sub(std::mem::replace(&mut before[place], value)));
        }
    }

    /// Writes x, y, z triples exactly, by their bits.
    pub fn floats(&mut self, values: impl Iterator<Item = f32>) {
        self.differences(values.map(|value| value.to_bits() as i32), 3);
    }

    /// Writes its length in bytes, and its text.
    pub fn json(&mut self, value: &Value) {
        let text = value.to_string();
        self.integer(text.len() as i32);
        self.0.extend_from_slice(text.as_bytes());
    }

    pub fn append(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn integer(&mut self, value: i32) {
        let mut rest = ((value << 1) ^ (value >> 31)) as u32;
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }
}
