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

/// Predicted positions and inverse masses.
#[repr(align(64))]
pub(super) struct Buffer(pub [Row; SLOTS]);

impl Buffer {
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, slots: &[Slot; LANES], part: Part<L>) -> Rows<L> {
        // SAFETY: a slot is the offset of one of the array's rows.
        Rows::from_fn(|lane| unsafe { self.0.as_ptr().byte_add(slots[part.first() + lane].0.into()).read() })
    }

    #[inline(always)]
    pub fn scatter<L: Lanes>(&mut self, slots: &[Slot; LANES], part: Part<L>, rows: Rows<L>) {
        // SAFETY: as in `gather`.
        rows.for_each(|lane, row| unsafe {
            self.0.as_mut_ptr().byte_add(slots[part.first() + lane].0.into()).write(row)
        });
    }
}
