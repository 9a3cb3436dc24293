//! Four lanes from `wide`, in the instructions of the compilation target. Register `i` holds row `i`.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use wide::f32x4;

use super::Register;
use crate::{LANES, Lanes, Mask, Part, Row};

#[derive(Clone, Copy, Debug)]
pub struct Portable(f32x4);

#[derive(Clone, Copy, Debug)]
pub struct PortableMask(f32x4);

macro_rules! operators {
    ($type:ty: $($operator:ident $method:ident $(($other:ident))?),*) => {$(
        impl $operator for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: Self)?) -> Self {
                Self(self.0.$method($($other.0)?))
            }
        }
    )*};
}

operators!(Portable: Add add(other), Sub sub(other), Mul mul(other), Div div(other), Neg neg);
operators!(PortableMask: BitAnd bitand(other), BitOr bitor(other), Not not);
derived_operators!(Portable);

impl Portable {
    #[inline(always)]
    fn spread<const LANE: usize>(self) -> Self {
        Self(self.0.shuffle_consts::<LANE, LANE, LANE, LANE>())
    }
}

impl Mask for PortableMask {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bitmask()
    }
}

impl Lanes for Portable {
    const WIDTH: usize = 4;
    type Mask = PortableMask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x4::splat(value))
    }

    #[inline(always)]
    fn load(block: &[f32; LANES], part: Part<Self>) -> Self {
        Self(f32x4::from_array(block.as_chunks().0[part.first() / 4]))
    }

    #[inline(always)]
    fn store(self, block: &mut [f32; LANES], part: Part<Self>) {
        block.as_chunks_mut().0[part.first() / 4] = self.0.to_array();
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn lt(self, other: Self) -> PortableMask {
        PortableMask(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    fn le(self, other: Self) -> PortableMask {
        PortableMask(self.0.simd_le(other.0))
    }

    #[inline(always)]
    fn select(mask: PortableMask, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }

    #[inline(always)]
    fn keep(self, mask: PortableMask) -> Self {
        Self(self.0 & mask.0)
    }
}

impl Register for Portable {
    #[inline(always)]
    fn read_rows(row: impl Fn(usize) -> Row) -> [Self; 4] {
        [Self(row(0).into()), Self(row(1).into()), Self(row(2).into()), Self(row(3).into())]
    }

    #[inline(always)]
    fn write_rows([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, Row)) {
        put(0, a.0.to_array());
        put(1, b.0.to_array());
        put(2, c.0.to_array());
        put(3, d.0.to_array());
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [x, y, z, w] = f32x4::transpose([a.0, b.0, c.0, d.0]);
        [Self(x), Self(y), Self(z), Self(w)]
    }

    #[inline(always)]
    fn spread_fourth([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        [a.spread::<3>(), b.spread::<3>(), c.spread::<3>(), d.spread::<3>()]
    }

    #[inline(always)]
    fn spread_lanes(self) -> [Self; 4] {
        [self.spread::<0>(), self.spread::<1>(), self.spread::<2>(), self.spread::<3>()]
    }
}
