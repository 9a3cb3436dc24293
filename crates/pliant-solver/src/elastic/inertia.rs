//! The body taken as rigid, which is how its momentum is kept apart from its deformation.
//!
//! Impulses `j` at arms `r` from the centre of mass cause the motion `V = Σ j / M`, `Ω = I⁻¹ Σ r × j`. A body with a pin
//! has no free rigid motion, and here all of that is zero.

use glam::{DMat3, Mat3, Vec3};
use pliant_simd::{self as simd, Block, LANES, Lanes, Row, Rows, Simd, kernel};

use super::field::{flat, xyz};

/// The least moment of inertia as a share of their sum, so that a body crushed to a line still has an inverse.
const LEAST_MOMENT: f64 = 1e-7;

/// A rigid velocity field about the centre of mass.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    pub fn at(self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }

    fn reversed(self) -> Self {
        Self { linear: -self.linear, angular: -self.angular }
    }
}

/// How readily a rigid body moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mobility {
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3,
}

impl Mobility {
    pub const NONE: Self = Self { inverse_mass: 0.0, inverse_inertia: Mat3::ZERO };

    pub fn motion(&self, impulse: Vec3, moment: Vec3) -> Motion {
        Motion { linear: impulse * self.inverse_mass, angular: self.inverse_inertia * moment }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Inertia {
    /// Zero for pins and padding.
    masses: Vec<Block>,
    /// One where there is mass, and zero elsewhere.
    movable: Vec<Block>,
    arms: Vec<[Block; 3]>,
    mass: f32,
    pinned: bool,
    mobility: Mobility,
}

impl Inertia {
    pub fn new(rows: usize) -> Self {
        let zeros = vec![Block::ZERO; rows / LANES];
        let arms = vec![[Block::ZERO; 3]; zeros.len()];
        Self { masses: zeros.clone(), movable: zeros, arms, mass: 0.0, pinned: false, mobility: Mobility::NONE }
    }

    /// Reads the masses and pins of `positions`, and says whether any has changed.
    pub fn weigh(&mut self, positions: &[Row], true_masses: &[f32]) -> bool {
        let mut changed = false;
        self.pinned = false;
        for (index, (position, &true_mass)) in positions.iter().zip(true_masses).enumerate() {
            let (block, lane, movable) = (index / LANES, index % LANES, position[3] > 0.0);
            let mass = if movable { 1.0 / position[3] } else { 0.0 };
            changed |= std::mem::replace(&mut self.masses[block][lane], mass) != mass;
            self.movable[block][lane] = f32::from(movable);
            self.pinned |= !movable && true_mass > 0.0;
        }
        self.mass = self.masses.iter().map(Block::sum).sum();
        changed
    }

    /// Takes the masses and pins of `other`.
    pub fn weigh_like(&mut self, other: &Self) {
        self.masses.copy_from_slice(&other.masses);
        self.movable.copy_from_slice(&other.movable);
        (self.mass, self.pinned) = (other.mass, other.pinned);
    }

    /// The mass of each row that can move, and zero for the others.
    pub fn masses(&self) -> &[f32] {
        flat(&self.masses)
    }

    /// The root mean square of `velocities`, by mass.
    pub fn typical_speed(&self, velocities: &[Row]) -> f32 {
        let energy: f32 = velocities.iter().zip(self.masses()).map(|(&v, mass)| mass * xyz(v).length_squared()).sum();
        if self.mass > 0.0 { (energy / self.mass).sqrt() } else { 0.0 }
    }

    pub fn mobility(&self) -> Mobility {
        self.mobility
    }

    pub fn arm(&self, particle: usize) -> Vec3 {
        Vec3::from(self.arms[particle / LANES].each_ref().map(|axis| axis[particle % LANES]))
    }

    pub fn is_free(&self) -> bool {
        !self.pinned && self.mass > 0.0
    }

    /// Finds the centre of mass and the inertia of the body at `points`.
    pub fn fit(&mut self, simd: Simd, points: &[Row]) {
        self.mobility = Mobility::NONE;
        if !self.is_free() {
            return;
        }
        let [xx, yy, zz, xy, yz, zx] = moments(simd, points, &self.masses, self.mass, &mut self.arms).map(f64::from);
        let least = LEAST_MOMENT * (xx + yy + zz);
        let columns = [[yy + zz + least, -xy, -zx], [-xy, zz + xx + least, -yz], [-zx, -yz, xx + yy + least]];
        let inertia = DMat3::from_cols_array_2d(&columns);
        let inverse = if inertia.determinant() > 0.0 { inertia.inverse().as_mat3() } else { Mat3::ZERO };
        self.mobility.inverse_mass = 1.0 / self.mass;
        self.mobility.inverse_inertia = if inverse.is_finite() { inverse } else { Mat3::ZERO };
    }

    /// Takes the net force and torque out of `loads`, and returns the motion that they would have caused.
    pub fn balance(&self, simd: Simd, loads: &mut [Row]) -> Motion {
        self.remove(simd, loads, &self.movable, &self.masses)
    }

    /// Takes the linear and angular momentum out of `velocities`, and returns the motion that carried them.
    pub fn halt(&self, simd: Simd, velocities: &mut [Row]) -> Motion {
        self.remove(simd, velocities, &self.masses, &self.movable)
    }

    /// The rigid motion that has the momentum of `velocities`.
    pub fn motion(&self, simd: Simd, velocities: &[Row]) -> Motion {
        if !self.is_free() {
            return Motion::default();
        }
        let (momentum, moment) = resultant(simd, &self.arms, &self.masses, velocities);
        self.mobility.motion(momentum, moment)
    }

    /// Adds `motion` to `velocities`.
    pub fn impart(&self, simd: Simd, motion: Motion, velocities: &mut [Row]) {
        if self.is_free() {
            add_motion(simd, &self.arms, &self.movable, motion, velocities);
        }
    }

    fn remove(&self, simd: Simd, field: &mut [Row], to_impulse: &[Block], from_velocity: &[Block]) -> Motion {
        if !self.is_free() {
            return Motion::default();
        }
        let (impulse, moment) = resultant(simd, &self.arms, to_impulse, field);
        let motion = self.mobility.motion(impulse, moment);
        add_motion(simd, &self.arms, from_velocity, motion.reversed(), field);
        motion
    }
}

kernel!(fn moments = moments_lanes(points: &[Row], masses: &[Block], mass: f32, arms: &mut [[Block; 3]]) -> [f32; 6]);

/// Writes the arms, and returns the second moments of mass: xx, yy, zz, xy, yz, zx.
#[inline(always)]
fn moments_lanes<L: Lanes>(points: &[Row], masses: &[Block], mass: f32, arms: &mut [[Block; 3]]) -> [f32; 6] {
    // Measured from a point of the body, the sums keep their digits wherever it is.
    let reference = simd::Vec3::<L>::splat(xyz(points[0]));
    let mut first = [Block::ZERO; 3];
    for part in L::parts() {
        let mut sum = simd::Vec3::zero();
        for ((points, masses), arms) in points.as_chunks::<LANES>().0.iter().zip(masses).zip(&mut *arms) {
            let offset = Rows::load(points, part).xyz() - reference;
            offset.store(arms, part);
            sum += offset * L::load(masses, part);
        }
        sum.store(&mut first, part);
    }

    let centre = simd::Vec3::<L>::splat(total(&first) / mass);
    let (mut squares, mut products) = ([Block::ZERO; 3], [Block::ZERO; 3]);
    for part in L::parts() {
        let (mut square, mut product) = (simd::Vec3::zero(), simd::Vec3::zero());
        for (masses, arms) in masses.iter().zip(&mut *arms) {
            let r = simd::Vec3::load(arms, part) - centre;
            r.store(arms, part);
            let mr = r * L::load(masses, part);
            square += simd::Vec3::new(mr.x * r.x, mr.y * r.y, mr.z * r.z);
            product += simd::Vec3::new(mr.x * r.y, mr.y * r.z, mr.z * r.x);
        }
        square.store(&mut squares, part);
        product.store(&mut products, part);
    }
    let (squares, products) = (total(&squares), total(&products));
    [squares.x, squares.y, squares.z, products.x, products.y, products.z]
}

kernel!(fn resultant = resultant_lanes(arms: &[[Block; 3]], weights: &[Block], field: &[Row]) -> (Vec3, Vec3));

/// The weighted sum of `field`, and of its moments.
#[inline(always)]
fn resultant_lanes<L: Lanes>(arms: &[[Block; 3]], weights: &[Block], field: &[Row]) -> (Vec3, Vec3) {
    let (mut sums, mut moments) = ([Block::ZERO; 3], [Block::ZERO; 3]);
    for part in L::parts() {
        let (mut sum, mut moment) = (simd::Vec3::zero(), simd::Vec3::zero());
        for ((field, weights), arms) in field.as_chunks::<LANES>().0.iter().zip(weights).zip(arms) {
            let weighted = Rows::load(field, part).xyz() * L::load(weights, part);
            sum += weighted;
            moment += simd::Vec3::load(arms, part).cross(weighted);
        }
        sum.store(&mut sums, part);
        moment.store(&mut moments, part);
    }
    (total(&sums), total(&moments))
}

kernel!(fn add_motion = add_motion_lanes(arms: &[[Block; 3]], weights: &[Block], motion: Motion, field: &mut [Row]));

#[inline(always)]
fn add_motion_lanes<L: Lanes>(arms: &[[Block; 3]], weights: &[Block], motion: Motion, field: &mut [Row]) {
    let (linear, angular) = (simd::Vec3::<L>::splat(motion.linear), simd::Vec3::splat(motion.angular));
    for ((field, weights), arms) in field.as_chunks_mut().0.iter_mut().zip(weights).zip(arms) {
        for part in L::parts() {
            let change = (linear + angular.cross(simd::Vec3::load(arms, part))) * L::load(weights, part);
            (Rows::load(field, part) + Rows::from_columns(change, L::zero())).store(field, part);
        }
    }
}

#[inline(always)]
fn total([x, y, z]: &[Block; 3]) -> Vec3 {
    Vec3::new(x.sum(), y.sum(), z.sum())
}
