//! A patch's copy of its particles, reached without bounds checks, which would be a quarter of the kernel's instructions.

#![allow(unsafe_code)]

use pliant_simd::{LANES, Lanes, Part, Row, Rows};

/// Rows in a buffer, which then fills half of a 32 kB cache.
pub(super) const SLOTS: usize = 1024;

/// A place in a [`Buffer`]. It holds the row's offset in bytes, which is always that of a row below [`SLOTS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slot(u16);

impl Slot {
    /// The last row, which holds no particle. Idle lanes point at it.
    pub const IDLE: Self = Self::new(SLOTS - 1);

    pub const fn new(index: usize) -> Self {
        assert!(index < SLOTS);
        Self((index * size_of::<Row>()) as u16)
    }

    pub fn index(self) -> usize {
        usize::from(self.0) / size_of::<Row>()
    }
}

/// A slot for each lane, two to a word: a CPU runs out of loads before it runs out of shifts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slots([u32; LANES / 2]);

impl Slots {
    pub fn new(slots: [Slot; LANES]) -> Self {
        Self(std::array::from_fn(|pair| u32::from(slots[2 * pair].0) | u32::from(slots[2 * pair + 1].0) << 16))
    }

    /// The offsets of one part's lanes, counted from 0.
    #[inline(always)]
    fn offsets<L: Lanes>(&self, part: Part<L>) -> [usize; LANES] {
        let mut offsets = [0; LANES];
        for (offset, lane) in offsets.iter_mut().zip(part.first()..part.first() + L::WIDTH) {
            *offset = (self.0[lane / 2] >> (lane % 2 * 16) & 0xffff) as usize;
        }
        offsets
    }
}

/// Predicted positions and inverse masses.
#[repr(align(64))]
pub(super) struct Buffer(pub [Row; SLOTS]);

impl Buffer {
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, slots: &Slots, part: Part<L>) -> Rows<L> {
        let offsets = slots.offsets(part);
        // SAFETY: a slot is the offset of one of the array's rows.
        Rows::from_fn(|lane| unsafe { self.0.as_ptr().byte_add(offsets[lane]).read() })
    }

    /// Moves each particle by `pull` times its inverse mass.
    #[inline(always)]
    pub fn pull<L: Lanes>(&mut self, slots: &Slots, part: Part<L>, pull: Rows<L>) {
        let (offsets, rows) = (slots.offsets(part), self.gather(slots, part));
        // SAFETY: as in `gather`.
        (rows + pull * rows.spread_fourth())
            .for_each(|lane, row| unsafe { self.0.as_mut_ptr().byte_add(offsets[lane]).write(row) });
    }
}
