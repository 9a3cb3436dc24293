//! Records of four numbers, moved between memory and lanes.
//!
//! Hardware gathers fetch one number at a time and are slow. A whole record is one load, and a transpose then turns
//! records into columns. Sums and products work in either form, so a kernel transposes as late and as little as it can.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::{Add, Mul, Sub};

use crate::{LANES, Lanes, Part, Vec3};

/// A record of four numbers, such as a position and an inverse mass.
pub type Row = [f32; 4];

/// Views rows as cells, which can be gathered from and scattered to through the same reference.
#[inline(always)]
pub fn cells(rows: &mut [Row]) -> &[Cell<Row>] {
    Cell::from_mut(rows).as_slice_of_cells()
}

/// A place that holds a row: a [`Row`] or a `Cell<Row>`.
pub trait RowSlot {
    /// The row.
    fn row(&self) -> Row;
}

impl RowSlot for Row {
    #[inline(always)]
    fn row(&self) -> Row {
        *self
    }
}

impl RowSlot for Cell<Row> {
    #[inline(always)]
    fn row(&self) -> Row {
        self.get()
    }
}

/// A row number for each logical lane. It knows its greatest, so that one bounds check covers a whole gather.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Indices {
    lanes: [u32; LANES],
    /// No lane is above this, which unchecked accesses rely on.
    greatest: u32,
}

impl Indices {
    /// Wraps one row number for each lane.
    #[inline]
    pub fn new(lanes: [u32; LANES]) -> Self {
        Self { lanes, greatest: lanes.iter().fold(0, |greatest, &index| greatest.max(index)) }
    }

    /// The row numbers.
    #[inline(always)]
    pub fn lanes(&self) -> &[u32; LANES] {
        &self.lanes
    }

    /// Adds `terms`, from the first lane on, to the rows that their lanes name. Lanes may name the same row.
    ///
    /// # Panics
    /// If a row number is out of range.
    #[inline(always)]
    pub fn add_to(&self, rows: &mut [Row], terms: &[Row]) {
        assert!((self.greatest as usize) < rows.len(), "a row number is out of range");
        let mut add = |(&index, term): (&u32, &Row)| {
            // SAFETY: no lane is above `greatest`, which is in range.
            let row = unsafe { rows.get_unchecked_mut(index as usize) };
            *row = [row[0] + term[0], row[1] + term[1], row[2] + term[2], row[3] + term[3]];
        };
        // A known length unrolls.
        match terms.first_chunk::<LANES>() {
            Some(terms) => self.lanes.iter().zip(terms).for_each(&mut add),
            None => self.lanes.iter().zip(terms).for_each(&mut add),
        }
    }

    /// Checks every lane against `slots`, and returns a lookup for the lanes of one part.
    #[inline(always)]
    fn within<'a, T, L: Lanes>(&'a self, slots: &'a [T], part: Part<L>) -> impl Fn(usize) -> &'a T {
        assert!((self.greatest as usize) < slots.len(), "a row number is out of range");
        #[inline(always)]
        move |lane| {
            let index = self.lanes[part.first() + lane] as usize;
            // SAFETY: `index <= greatest < slots.len()`.
            unsafe { slots.get_unchecked(index) }
        }
    }
}

/// One row for each lane of `L`, as they lie in memory.
#[derive(Clone, Copy, Debug)]
pub struct Rows<L>([L; 4]);

impl<L: Lanes> Rows<L> {
    /// The same row for every lane.
    #[inline(always)]
    pub fn splat(row: Row) -> Self {
        Self::from_fn(|_| row)
    }

    /// Asks for the row of each lane of one register, counted from 0.
    #[inline(always)]
    pub fn from_fn(row: impl Fn(usize) -> Row) -> Self {
        Self(L::read_rows(row))
    }

    /// Hands over the row of each lane of one register, counted from 0.
    #[inline(always)]
    pub fn for_each(self, put: impl FnMut(usize, Row)) {
        L::write_rows(self.0, put);
    }

    /// Reads one part of 16 consecutive rows.
    #[inline(always)]
    pub fn load(rows: &[impl RowSlot; LANES], part: Part<L>) -> Self {
        Self::from_fn(|lane| rows[part.first() + lane].row())
    }

    /// Writes one part of 16 consecutive rows.
    #[inline(always)]
    pub fn store(self, rows: &mut [Row; LANES], part: Part<L>) {
        L::write_rows(self.0, |lane, row| rows[part.first() + lane] = row);
    }

    /// Reads the rows that one part of `indices` names.
    ///
    /// # Panics
    /// If any of `indices` is out of range.
    #[inline(always)]
    pub fn gather(rows: &[impl RowSlot], indices: &Indices, part: Part<L>) -> Self {
        let slot = indices.within(rows, part);
        Self::from_fn(|lane| slot(lane).row())
    }

    /// Writes the rows that one part of `indices` names.
    ///
    /// A row named by several lanes of a block would make results depend on the register's width, unless they all write
    /// back what they read.
    ///
    /// # Panics
    /// If any of `indices` is out of range.
    #[inline(always)]
    pub fn scatter(self, rows: &[Cell<Row>], indices: &Indices, part: Part<L>) {
        let slot = indices.within(rows, part);
        L::write_rows(self.0, |lane, row| slot(lane).set(row));
    }

    /// Adds to the rows that one part of `indices` names, under the rules of [`scatter`](Self::scatter).
    #[inline(always)]
    pub fn add_to(self, rows: &[Cell<Row>], indices: &Indices, part: Part<L>) {
        // Found once: after a write, the compiler would read the indices again.
        let (slot, mut slots) = (indices.within(rows, part), [None; LANES]);
        slots.iter_mut().take(L::WIDTH).enumerate().for_each(|(lane, found)| *found = Some(slot(lane)));
        let slot = |lane: usize| slots[lane].expect("each lane has a row");
        L::write_rows((Self::from_fn(|lane| slot(lane).get()) + self).0, |lane, row| slot(lane).set(row));
    }

    /// As [`scatter`](Self::scatter), for only the logical lanes whose bit is set in `chosen`.
    #[inline(always)]
    pub fn scatter_some(self, rows: &[Cell<Row>], indices: &Indices, chosen: u16, part: Part<L>) {
        let (slot, chosen) = (indices.within(rows, part), chosen >> part.first());
        L::write_rows(
            self.0,
            #[inline(always)]
            |lane, row| {
                if chosen & (1 << lane) != 0 {
                    slot(lane).set(row);
                }
            },
        );
    }

    /// Transposes columns into rows.
    #[inline(always)]
    pub fn from_columns(xyz: Vec3<L>, fourth: L) -> Self {
        Self(L::transpose([xyz.x, xyz.y, xyz.z, fourth]))
    }

    /// Transposes rows into columns.
    #[inline(always)]
    pub fn columns(self) -> (Vec3<L>, L) {
        let [x, y, z, fourth] = L::transpose(self.0);
        (Vec3 { x, y, z }, fourth)
    }

    /// The first three columns.
    #[inline(always)]
    pub fn xyz(self) -> Vec3<L> {
        self.columns().0
    }

    /// Fills each lane's row with that lane's value. Cheaper than a transpose.
    #[inline(always)]
    pub fn spread(values: L) -> Self {
        Self(values.spread_lanes())
    }

    /// Fills each row with its own fourth number.
    #[inline(always)]
    pub fn spread_fourth(self) -> Self {
        Self(L::spread_fourth(self.0))
    }

    /// [`Lanes::flush`] of every number.
    #[inline(always)]
    pub fn flush(self, tiny: f32) -> Self {
        let [a, b, c, d] = self.0;
        Self([a.flush(tiny), b.flush(tiny), c.flush(tiny), d.flush(tiny)])
    }

    /// `yes` in the places where `self` is above zero, and `no` elsewhere.
    #[inline(always)]
    pub fn select_positive(self, yes: Self, mut no: Self) -> Self {
        for place in 0..4 {
            no.0[place] = L::select(self.0[place].gt(L::zero()), yes.0[place], no.0[place]);
        }
        no
    }
}

macro_rules! elementwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<L: Lanes> $operator for Rows<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    )*};
}

elementwise!(Add add, Sub sub, Mul mul);

impl<L: Lanes> Mul<f32> for Rows<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self([L::splat(factor); 4])
    }
}
