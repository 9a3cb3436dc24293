//! Reading and writing little-endian 4-byte words.

use crate::FabricError;

/// A value that is stored as a fixed number of words.
pub(super) trait Words: Copy {
    const BYTES: usize;
    /// `bytes` is `BYTES` long.
    fn read(bytes: &[u8]) -> Self;
    fn write(self, out: &mut Vec<u8>);
}

impl Words for u32 {
    const BYTES: usize = 4;

    fn read(bytes: &[u8]) -> Self {
        Self::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
    }

    fn write(self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }
}

impl Words for f32 {
    const BYTES: usize = 4;

    fn read(bytes: &[u8]) -> Self {
        Self::from_bits(u32::read(bytes))
    }

    fn write(self, out: &mut Vec<u8>) {
        self.to_bits().write(out);
    }
}

impl<T: Words, const N: usize> Words for [T; N] {
    const BYTES: usize = N * T::BYTES;

    fn read(bytes: &[u8]) -> Self {
        std::array::from_fn(|k| T::read(&bytes[k * T::BYTES..]))
    }

    fn write(self, out: &mut Vec<u8>) {
        self.into_iter().for_each(|value| value.write(out));
    }
}

/// Writes a count and then the values.
pub(super) fn write_list<T: Words>(values: &[T], out: &mut Vec<u8>) {
    (values.len() as u32).write(out);
    values.iter().for_each(|value| value.write(out));
}

/// The bytes that are still to be read. A count is believed only as far as there are bytes for it.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn one<T: Words>(&mut self) -> Result<T, FabricError> {
        self.take(Some(T::BYTES)).map(T::read)
    }

    pub fn many<T: Words>(&mut self, count: u32) -> Result<Vec<T>, FabricError> {
        Ok(self.take((count as usize).checked_mul(T::BYTES))?.chunks_exact(T::BYTES).map(T::read).collect())
    }

    /// Reads what [`write_list`] wrote.
    pub fn list<T: Words>(&mut self) -> Result<Vec<T>, FabricError> {
        let count = self.one()?;
        self.many(count)
    }

    pub fn finish(self) -> Result<(), FabricError> {
        if self.0.is_empty() { Ok(()) } else { Err(FabricError::Damaged("it goes on after its last array")) }
    }

    fn take(&mut self, bytes: Option<usize>) -> Result<&'a [u8], FabricError> {
        bytes.and_then(|bytes| self.0.split_off(..bytes)).ok_or(FabricError::Damaged("it ends too soon"))
    }
}
