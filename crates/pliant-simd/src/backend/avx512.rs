//! Sixteen lanes of AVX-512. Register `i` holds every fourth row from `i`, so that a transpose stays within each quarter.
//!
//! Soundness: [`Avx512`] is named only in this module, and code generic over it is entered only through
//! [`Detected::run`]. So wherever one of its methods runs, the CPU has AVX-512 F, DQ and VL.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::cast;

use super::{Kernel, Register};
use crate::{LANES, Lanes, Mask, Part, Row};

/// Proof that the CPU has AVX-512 F, DQ and VL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Detected(());

impl Detected {
    pub(super) fn new() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        has_all.then_some(Self(()))
    }

    #[inline]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl")]
        fn with_avx512<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<Avx512>()
        }

        // SAFETY: `self` exists only where these were detected.
        unsafe { with_avx512(kernel) }
    }
}

/// Calls intrinsics that touch no memory.
macro_rules! avx512 {
    ($call:expr) => {
        // SAFETY: the CPU has AVX-512 (see the module's docs), which is all that these intrinsics ask.
        unsafe { $call }
    };
}

#[derive(Clone, Copy, Debug)]
struct Avx512(__m512);

#[derive(Clone, Copy, Debug)]
struct Avx512Mask(__mmask16);

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Avx512 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx512!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps);
derived_operators!(Avx512);

impl Neg for Avx512 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx512!(_mm512_xor_ps(self.0, _mm512_set1_ps(-0.0))))
    }
}

impl BitAnd for Avx512Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Avx512Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Avx512Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Mask for Avx512Mask {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.into()
    }
}

impl Avx512 {
    #[inline(always)]
    fn join(a: Row, b: Row, c: Row, d: Row) -> Self {
        let (low, high) = avx512!((_mm256_set_m128(cast(b), cast(a)), _mm256_set_m128(cast(d), cast(c))));
        Self(avx512!(_mm512_insertf32x8::<1>(_mm512_castps256_ps512(low), high)))
    }

    /// Hands over one quarter of each register: four consecutive rows.
    #[inline(always)]
    fn put_quarter<const QUARTER: i32>([a, b, c, d]: [Self; 4], put: &mut impl FnMut(usize, Row)) {
        let first = 4 * QUARTER as usize;
        put(first, cast(avx512!(_mm512_extractf32x4_ps::<QUARTER>(a.0))));
        put(first + 1, cast(avx512!(_mm512_extractf32x4_ps::<QUARTER>(b.0))));
        put(first + 2, cast(avx512!(_mm512_extractf32x4_ps::<QUARTER>(c.0))));
        put(first + 3, cast(avx512!(_mm512_extractf32x4_ps::<QUARTER>(d.0))));
    }

    /// Reorders each quarter; `ORDER` has two bits for each lane.
    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        Self(avx512!(_mm512_permute_ps::<ORDER>(self.0)))
    }
}

impl Lanes for Avx512 {
    const WIDTH: usize = 16;
    type Mask = Avx512Mask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx512!(_mm512_set1_ps(value)))
    }

    #[inline(always)]
    fn load(block: &[f32; LANES], _: Part<Self>) -> Self {
        Self(cast(*block))
    }

    #[inline(always)]
    fn store(self, block: &mut [f32; LANES], _: Part<Self>) {
        *block = cast(self.0);
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx512!(_mm512_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx512!(_mm512_abs_ps(self.0)))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Avx512Mask {
        Avx512Mask(avx512!(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Avx512Mask {
        Avx512Mask(avx512!(_mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn select(mask: Avx512Mask, yes: Self, no: Self) -> Self {
        Self(avx512!(_mm512_mask_blend_ps(mask.0, no.0, yes.0)))
    }

    // These two instructions are defined as compare-and-select, with the same operand order as the trait's.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx512!(_mm512_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx512!(_mm512_max_ps(self.0, other.0)))
    }
}

impl Register for Avx512 {
    #[inline(always)]
    fn read_rows(row: impl Fn(usize) -> Row) -> [Self; 4] {
        [
            Self::join(row(0), row(4), row(8), row(12)),
            Self::join(row(1), row(5), row(9), row(13)),
            Self::join(row(2), row(6), row(10), row(14)),
            Self::join(row(3), row(7), row(11), row(15)),
        ]
    }

    #[inline(always)]
    fn write_rows(rows: [Self; 4], mut put: impl FnMut(usize, Row)) {
        Self::put_quarter::<0>(rows, &mut put);
        Self::put_quarter::<1>(rows, &mut put);
        Self::put_quarter::<2>(rows, &mut put);
        Self::put_quarter::<3>(rows, &mut put);
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (xy_of_ab, zw_of_ab) = avx512!((_mm512_unpacklo_ps(a.0, b.0), _mm512_unpackhi_ps(a.0, b.0)));
        let (xy_of_cd, zw_of_cd) = avx512!((_mm512_unpacklo_ps(c.0, d.0), _mm512_unpackhi_ps(c.0, d.0)));
        avx512!([
            Self(_mm512_shuffle_ps::<0b01_00_01_00>(xy_of_ab, xy_of_cd)),
            Self(_mm512_shuffle_ps::<0b11_10_11_10>(xy_of_ab, xy_of_cd)),
            Self(_mm512_shuffle_ps::<0b01_00_01_00>(zw_of_ab, zw_of_cd)),
            Self(_mm512_shuffle_ps::<0b11_10_11_10>(zw_of_ab, zw_of_cd)),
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
