//! What a kernel may do with a register.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign};

use crate::backend::Register;
use crate::{LANES, Part};

/// A register of `f32` lanes. Every operation is correctly rounded, so its width never shows in a result.
///
/// Arithmetic takes another register, or a plain `f32` on the right.
pub trait Lanes:
    Register
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    /// Lanes in one register; it divides [`LANES`].
    const WIDTH: usize;

    /// One truth value for each lane.
    type Mask: Mask;

    /// `value` in every lane.
    fn splat(value: f32) -> Self;
    /// Reads one part of a block.
    fn load(block: &[f32; LANES], part: Part<Self>) -> Self;
    /// Writes one part of a block.
    fn store(self, block: &mut [f32; LANES], part: Part<Self>);

    /// The square root.
    fn sqrt(self) -> Self;
    /// The value with its sign cleared.
    fn abs(self) -> Self;

    /// Where `self < other`; false for NaN.
    fn lt(self, other: Self) -> Self::Mask;
    /// Where `self <= other`; false for NaN.
    fn le(self, other: Self) -> Self::Mask;
    /// `yes` where the mask is set, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// The parts that make up a block, in lane order.
    #[inline(always)]
    fn parts() -> impl Iterator<Item = Part<Self>> {
        Part::all()
    }

    /// Zero in every lane.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// Where `self > other`; false for NaN.
    #[inline(always)]
    fn gt(self, other: Self) -> Self::Mask {
        other.lt(self)
    }

    /// Where `self >= other`; false for NaN.
    #[inline(always)]
    fn ge(self, other: Self) -> Self::Mask {
        other.le(self)
    }

    /// `self` where it is less, otherwise `other` (so also for NaN and equal zeros).
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.lt(other), self, other)
    }

    /// `self` where it is greater, otherwise `other` (so also for NaN and equal zeros).
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(self.gt(other), self, other)
    }

    /// The nearest value from `low` to `high`.
    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    /// `self` where the mask is set, and zero elsewhere.
    #[inline(always)]
    fn keep(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    /// Zero where the magnitude is below `tiny`, so that decaying values never reach the denormals.
    #[inline(always)]
    fn flush(self, tiny: f32) -> Self {
        self.keep(!self.abs().lt(Self::splat(tiny)))
    }
}

/// One truth value for each lane of a register.
///
/// How many lanes a mask spans depends on the CPU. So branch on it only to skip work that would change nothing.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Bit `i` is lane `i` of the register.
    fn bits(self) -> u32;

    /// Whether some lane is set.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    /// Whether every lane is set.
    #[inline(always)]
    fn all(self) -> bool {
        !(!self).any()
    }
}
