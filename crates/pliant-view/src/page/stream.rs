//! The page's data: a JSON header and a stream of integers, deflated together.
//!
//! An integer is zigzag coded, then written seven bits a byte with the lowest first, so small ones take one byte.

/// Higher levels take several times as long for under 1% less.
const DEFLATE_LEVEL: u8 = 4;

#[derive(Default)]
pub(super) struct Stream(Vec<u8>);

impl Stream {
    /// Writes each value as its difference from the one `stride` places before it. Differences wrap.
    pub fn differences(&mut self, values: impl Iterator<Item = i32>, stride: usize) {
        let mut before = vec![0; stride];
        for (index, value) in values.enumerate() {
            self.integer(value.wrapping_sub(std::mem::replace(&mut before[index % stride], value)));
        }
    }

    /// Writes x, y, z triples exactly, by their bits.
    pub fn floats(&mut self, values: impl Iterator<Item = f32>) {
        self.differences(values.map(|value| value.to_bits() as i32), 3);
    }

    pub fn append(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    /// The header's length in bytes as an integer, the header, and the stream.
    pub fn pack(&self, header: &str) -> Vec<u8> {
        let mut whole = Self::default();
        whole.integer(header.len() as i32);
        whole.0.extend_from_slice(header.as_bytes());
        whole.append(self);
        miniz_oxide::deflate::compress_to_vec_zlib(&whole.0, DEFLATE_LEVEL)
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
