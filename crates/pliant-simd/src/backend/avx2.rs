//! Eight lanes of AVX2. Register `i` holds rows `i` and `i + 4`, so that a transpose stays within each half.
//!
//! Soundness: [`Avx2`] is named only in this module, and code generic over it is entered only through
//! [`Detected::run`]. So wherever one of its methods runs, the CPU has AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::cast;

use super::{Kernel, Register};
use crate::{LANES, Lanes, Mask, Part, Row};

/// Proof that the CPU has AVX2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Detected(());

impl Detected {
    pub(super) fn new() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2")]
        fn with_avx2<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<Avx2>()
        }

        // SAFETY: `self` exists only where AVX2 was detected.
        unsafe { with_avx2(kernel) }
    }
}

/// Calls intrinsics that touch no memory.
macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: the CPU has AVX2 (see the module's docs), which is all that these intrinsics ask.
        unsafe { $call }
    };
}

#[derive(Clone, Copy, Debug)]
struct Avx2(__m256);

#[derive(Clone, Copy, Debug)]
struct Avx2Mask(__m256);

macro_rules! operators {
    ($type:ty: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Avx2Mask: BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);
derived_operators!(Avx2);

impl Neg for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_set1_ps(-0.0))))
    }
}

impl Not for Avx2Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, cast([u32::MAX; 8]))))
    }
}

impl Mask for Avx2Mask {
    #[inline(always)]
    fn bits(self) -> u32 {
        avx2!(_mm256_movemask_ps(self.0)).cast_unsigned()
    }
}

impl Avx2 {
    #[inline(always)]
    fn join(low: Row, high: Row) -> Self {
        Self(avx2!(_mm256_set_m128(cast(high), cast(low))))
    }

    #[inline(always)]
    fn low(self) -> Row {
        cast(avx2!(_mm256_castps256_ps128(self.0)))
    }

    #[inline(always)]
    fn high(self) -> Row {
        cast(avx2!(_mm256_extractf128_ps::<1>(self.0)))
    }

    /// Reorders each half; `ORDER` has two bits for each lane.
    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        Self(avx2!(_mm256_permute_ps::<ORDER>(self.0)))
    }
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type Mask = Avx2Mask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(block: &[f32; LANES], part: Part<Self>) -> Self {
        Self(cast(block.as_chunks::<8>().0[part.first() / 8]))
    }

    #[inline(always)]
    fn store(self, block: &mut [f32; LANES], part: Part<Self>) {
        block.as_chunks_mut::<8>().0[part.first() / 8] = cast(self.0);
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx2!(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Avx2Mask {
        Avx2Mask(avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Avx2Mask {
        Avx2Mask(avx2!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn select(mask: Avx2Mask, yes: Self, no: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(no.0, yes.0, mask.0)))
    }

    // These two instructions are defined as compare-and-select, with the same operand order as the trait's.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn keep(self, mask: Avx2Mask) -> Self {
        Self(avx2!(_mm256_and_ps(self.0, mask.0)))
    }
}

impl Register for Avx2 {
    #[inline(always)]
    fn read_rows(row: impl Fn(usize) -> Row) -> [Self; 4] {
        [Self::join(row(0), row(4)), Self::join(row(1), row(5)), Self::join(row(2), row(6)), Self::join(row(3), row(7))]
    }

    #[inline(always)]
    fn write_rows([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Row)) {
        put(0, a.low());
        put(1, b.low());
        put(2, c.low());
        put(3, d.low());
        put(4, a.high());
        put(5, b.high());
        put(6, c.high());
        put(7, d.high());
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (xy_of_ab, zw_of_ab) = avx2!((_mm256_unpacklo_ps(a.0, b.0), _mm256_unpackhi_ps(a.0, b.0)));
        let (xy_of_cd, zw_of_cd) = avx2!((_mm256_unpacklo_ps(c.0, d.0), _mm256_unpackhi_ps(c.0, d.0)));
        avx2!([
            Self(_mm256_shuffle_ps::<0b01_00_01_00>(xy_of_ab, xy_of_cd)),
            Self(_mm256_shuffle_ps::<0b11_10_11_10>(xy_of_ab, xy_of_cd)),
            Self(_mm256_shuffle_ps::<0b01_00_01_00>(zw_of_ab, zw_of_cd)),
            Self(_mm256_shuffle_ps::<0b11_10_11_10>(zw_of_ab, zw_of_cd)),
        ])
    }

    #[inline(always)]
    fn spread_fourth([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        [a.permute::<0xff>(), b.permute::<0xff>(), c.permute::<0xff>(), d.permute::<0xff>()]
    }

    #[inline(always)]
    fn spread_lanes(self) -> [Self; 4] {
        [self.permute::<0x00>(), self.permute::<0x55>(), self.permute::<0xaa>(), self.permute::<0xff>()]
    }
}
