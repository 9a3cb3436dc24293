//! The unit of layout, which is the same on every CPU.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::Lanes;

/// Logical lanes in every layout and every sum.
pub const LANES: usize = 16;

/// One number for each logical lane, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

impl Block {
    /// Zero in every lane.
    pub const ZERO: Self = Self::splat(0.0);

    /// `value` in every lane.
    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// The sum of the lanes, added in a fixed order.
    #[inline]
    pub fn sum(&self) -> f32 {
        self.0.iter().fold(0.0, |sum, lane| sum + lane)
    }

    /// The greatest lane.
    #[inline]
    pub fn greatest(&self) -> f32 {
        self.0.iter().fold(self.0[0], |greatest, &lane| if lane > greatest { lane } else { greatest })
    }

    /// The least lane.
    #[inline]
    pub fn least(&self) -> f32 {
        self.0.iter().fold(self.0[0], |least, &lane| if lane < least { lane } else { least })
    }
}

impl Deref for Block {
    type Target = [f32; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Block {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The run of a [`Block`]'s lanes that one register of `L` holds. [`Lanes::parts`] lists them.
#[derive(Clone, Copy, Debug)]
pub struct Part<L> {
    /// Always a multiple of `L::WIDTH` below `LANES`, which unchecked loads rely on.
    first: usize,
    lanes: PhantomData<L>,
}

impl<L: Lanes> Part<L> {
    /// The logical lane at which this part begins.
    #[inline(always)]
    pub fn first(self) -> usize {
        // Changes nothing, but lets the compiler drop bounds checks.
        self.first & (LANES - L::WIDTH)
    }

    #[inline(always)]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..LANES / L::WIDTH).map(|part| Self { first: part * L::WIDTH, lanes: PhantomData })
    }
}
