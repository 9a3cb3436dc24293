//! One lane: the plain meaning of every operation.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Register;
use crate::{LANES, Lanes, Mask, Part, Row};

#[derive(Clone, Copy, Debug)]
pub struct Scalar(f32);

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Scalar {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);
derived_operators!(Scalar);

impl Neg for Scalar {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mask for bool {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }
}

impl Lanes for Scalar {
    const WIDTH: usize = 1;
    type Mask = bool;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn load(block: &[f32; LANES], part: Part<Self>) -> Self {
        Self(block[part.first()])
    }

    #[inline(always)]
    fn store(self, block: &mut [f32; LANES], part: Part<Self>) {
        block[part.first()] = self.0;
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
    fn lt(self, other: Self) -> bool {
        self.0 < other.0
    }

    #[inline(always)]
    fn le(self, other: Self) -> bool {
        self.0 <= other.0
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}

impl Register for Scalar {
    #[inline(always)]
    fn read_rows(row: impl Fn(usize) -> Row) -> [Self; 4] {
        let [x, y, z, w] = row(0);
        [Self(x), Self(y), Self(z), Self(w)]
    }

    #[inline(always)]
    fn write_rows([x, y, z, w]: [Self; 4], mut put: impl FnMut(usize, Row)) {
        put(0, [x.0, y.0, z.0, w.0]);
    }

    #[inline(always)]
    fn transpose(rows: [Self; 4]) -> [Self; 4] {
        rows
    }

    #[inline(always)]
    fn spread_fourth(rows: [Self; 4]) -> [Self; 4] {
        [rows[3]; 4]
    }

    #[inline(always)]
    fn spread_lanes(self) -> [Self; 4] {
        [self; 4]
    }
}
