//! A 3 x 3 matrix in each lane.

use std::ops::{Add, Mul, Sub};

use crate::{Block, Lanes, Part, Vec3};

/// A 3 x 3 matrix in each lane, by columns.
#[derive(Clone, Copy, Debug)]
pub struct Mat3<L> {
    /// The first column.
    pub x: Vec3<L>,
    /// The second column.
    pub y: Vec3<L>,
    /// The third column.
    pub z: Vec3<L>,
}

impl<L: Lanes> Mat3<L> {
    /// From its columns.
    #[inline(always)]
    pub fn new(x: Vec3<L>, y: Vec3<L>, z: Vec3<L>) -> Self {
        Self { x, y, z }
    }

    /// The same matrix in every lane, from its columns.
    #[inline(always)]
    pub fn splat([x, y, z]: [[f32; 3]; 3]) -> Self {
        Self::new(Vec3::splat(x), Vec3::splat(y), Vec3::splat(z))
    }

    /// Reads one part of three columns of blocks.
    #[inline(always)]
    pub fn load([x, y, z]: &[[Block; 3]; 3], part: Part<L>) -> Self {
        Self::new(Vec3::load(x, part), Vec3::load(y, part), Vec3::load(z, part))
    }

    /// Writes one part of three columns of blocks.
    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [[Block; 3]; 3], part: Part<L>) {
        self.x.store(x, part);
        self.y.store(y, part);
        self.z.store(z, part);
    }

    /// The transpose.
    #[inline(always)]
    pub fn transpose(self) -> Self {
        let Self { x, y, z } = self;
        Self::new(Vec3::new(x.x, y.x, z.x), Vec3::new(x.y, y.y, z.y), Vec3::new(x.z, y.z, z.z))
    }

    /// The determinant.
    #[inline(always)]
    pub fn determinant(self) -> L {
        self.x.dot(self.y.cross(self.z))
    }

    /// The cofactors: the determinant's gradient.
    #[inline(always)]
    pub fn cofactors(self) -> Self {
        Self::new(self.y.cross(self.z), self.z.cross(self.x), self.x.cross(self.y))
    }
}

impl<L: Lanes> Add for Mat3<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<L: Lanes> Sub for Mat3<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<L: Lanes> Mul<L> for Mat3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<L: Lanes> Mul<Vec3<L>> for Mat3<L> {
    type Output = Vec3<L>;

    #[inline(always)]
    fn mul(self, vector: Vec3<L>) -> Vec3<L> {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }
}

impl<L: Lanes> Mul for Mat3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(self * other.x, self * other.y, self * other.z)
    }
}
