//! A 3-vector in each lane.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use crate::{Block, Lanes, Part};

/// A 3-vector in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Vec3<L> {
    /// The x components.
    pub x: L,
    /// The y components.
    pub y: L,
    /// The z components.
    pub z: L,
}

impl<L: Lanes> Vec3<L> {
    /// From its components.
    #[inline(always)]
    pub fn new(x: L, y: L, z: L) -> Self {
        Self { x, y, z }
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(vector: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = vector.into();
        Self::new(L::splat(x), L::splat(y), L::splat(z))
    }

    /// The zero vector in every lane.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::splat([0.0; 3])
    }

    /// Reads one part of three blocks.
    #[inline(always)]
    pub fn load([x, y, z]: &[Block; 3], part: Part<L>) -> Self {
        Self::new(L::load(x, part), L::load(y, part), L::load(z, part))
    }

    /// Writes one part of three blocks.
    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [Block; 3], part: Part<L>) {
        self.x.store(x, part);
        self.y.store(y, part);
        self.z.store(z, part);
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> L {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> L {
        self.length_squared().sqrt()
    }

    /// The magnitude of each component.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// [`Lanes::min`] of each component.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    /// [`Lanes::max`] of each component.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    /// `yes` where the mask is set, and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self::new(L::select(mask, yes.x, no.x), L::select(mask, yes.y, no.y), L::select(mask, yes.z, no.z))
    }

    /// `self` where the mask is set, and zero elsewhere.
    #[inline(always)]
    pub fn keep(self, mask: L::Mask) -> Self {
        Self::new(self.x.keep(mask), self.y.keep(mask), self.z.keep(mask))
    }
}

macro_rules! componentwise {
    ($($operator:ident $method:ident $assigning:ident $assign:ident),*) => {$(
        impl<L: Lanes> $operator for Vec3<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }

        impl<L: Lanes> $assigning for Vec3<L> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

componentwise!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign);

impl<L: Lanes> Mul<L> for Vec3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<L: Lanes> Mul<f32> for Vec3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * L::splat(factor)
    }
}

impl<L: Lanes> Neg for Vec3<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
