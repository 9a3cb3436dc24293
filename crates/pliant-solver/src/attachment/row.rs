//! The row of one pair of points.
//!
//! With impulse `λ`, response `K`, softness `γ`, relative velocity `u` and target `u*`:
//!
//! ```text
//! λ ← λ + (K + γ)⁻¹ (u* - u - γ λ)
//! ```
//!
//! An exact row has `γ = 0`, and a target that closes its gap `C`. An implicit spring `k` with damping `c` has
//! `γ = 1 / (h (h k + c))` and `u* = -k C / (h k + c)` (Catto, "Soft Constraints", 2011).

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat3, Vec3};
use pliant_geometry::math;

use super::{Place, Tie, TieLaw, Turn};
use crate::coupling::{Anchor, Sides};

/// A gap closes within a substep if that takes no more than this speed, in m/s...
const CLOSING_SPEED: f32 = 0.25;
/// ...and a wider one as if braking at this rate, in m/s². It is below gravity, so that no load is thrown.
const CLOSING_DECELERATION: f32 = 4.0;
/// The share of its gap that a warm-started row closes in a substep. It may not have converged, and more would ring.
const WARM_RECOVERY: f32 = 0.1;

/// Softness as a share of a row's response, which is singular along the axes that a body cannot move in.
const RELATIVE_SOFTNESS: f32 = 1e-6;
/// Stands for no stiffness at all, in 1/kg. Finite, so that it can be added and divided by.
const GREATEST_SOFTNESS: f32 = 1e30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub anchors: [Anchor; 2],
    /// Of the sides that are frames: the point as the frame began.
    pub starts: [Vec3; 2],
    /// From the second point to the first, in metres.
    pub gap: Vec3,
    /// How fast the gap grows besides by the sides' velocities, in m/s.
    pub drift: Vec3,
    target: Vec3,
    pub softness: f32,
    pub mass: Mat3,
    limit: f32,
    /// On the first side, in N·s: in this substep, and in the frame before it.
    pub impulse: Vec3,
    pub sum: Vec3,
    /// The mass that the borrowing side's point gets, in kg.
    pub loan: f32,
    /// The inverse mass with which an interior has pulled on its point, if that can leave it out of place.
    pub mobility: f32,
    /// While rows are solved together: what this one [lacked](Self::lacking), and its part of the next step in N·s.
    pub shortfall: Vec3,
    pub direction: Vec3,
}

impl Row {
    pub fn new(places: [Place; 2], impulse: Vec3, law: &TieLaw, h: f32) -> Self {
        Self {
            anchors: places.map(|place| if let Place::Among(anchor) = place { anchor } else { Anchor::default() }),
            starts: places.map(|place| if let Place::At(start) = place { start } else { Vec3::ZERO }),
            gap: Vec3::ZERO,
            drift: Vec3::ZERO,
            target: Vec3::ZERO,
            softness: spring_softness(law, h),
            mass: Mat3::ZERO,
            limit: f32::INFINITY,
            impulse,
            sum: Vec3::ZERO,
            loan: 0.0,
            mobility: 0.0,
            shortfall: Vec3::ZERO,
            direction: Vec3::ZERO,
        }
    }

    pub fn begin(&mut self, is_warm: bool) {
        (self.gap, self.drift) = (Vec3::ZERO, Vec3::ZERO);
        if !is_warm {
            self.impulse = Vec3::ZERO;
        }
    }

    /// Sets the target and the mass for a substep of `h` seconds.
    pub fn aim(&mut self, sides: &Sides, tie: &Tie, h: f32) {
        let law = &tie.law;
        let rate = if law.stiffness.is_finite() {
            1.0 / (h + law.damping / law.stiffness)
        } else {
            let width = self.gap.length();
            let gentle = (CLOSING_SPEED + (2.0 * CLOSING_DECELERATION * width).sqrt()) / width;
            math::min(gentle, if tie.turn == Turn::Warm { WARM_RECOVERY } else { 1.0 } / h)
        };
        self.target = -self.gap * rate - self.drift;

        (self.softness, self.limit) = (spring_softness(law, h), law.max_force * h);
        if tie.borrower.is_some() {
            // What a fabric does to borrowed mass cannot be cut back afterwards. So the row is made so soft that it
            // would reach its limit only if the fabric did not give at all.
            let limit = std::mem::replace(&mut self.limit, f32::INFINITY);
            self.softness = math::max((self.target - sides.velocity(&self.anchors)).length() / limit, self.softness);
        }
        self.softness = math::min(self.softness, GREATEST_SOFTNESS);
        self.mass = effective_mass(sides, &self.anchors, self.softness);
        if self.mass == Mat3::ZERO {
            self.impulse = Vec3::ZERO;
        }
    }

    /// `u* - u - γ λ`, in m/s.
    #[inline]
    pub fn lacking(&self, sides: &Sides) -> Vec3 {
        self.target - sides.velocity(&self.anchors) - self.impulse * self.softness
    }

    #[inline]
    pub fn push(&mut self, sides: &mut Sides, impulse: Vec3) {
        sides.push(&self.anchors, impulse);
        self.impulse += impulse;
    }

    /// Returns the square of the speed that it corrected.
    #[inline]
    pub fn solve(&mut self, sides: &mut Sides) -> f32 {
        let lacking = self.lacking(sides);
        let (mut change, mut corrected) = (self.mass * lacking, lacking.length_squared());
        let wanted = self.impulse + change;
        if wanted.length_squared() > self.limit * self.limit {
            (change, corrected) = (wanted * (self.limit / wanted.length()) - self.impulse, 0.0);
        }
        self.push(sides, change);
        if change == Vec3::ZERO { 0.0 } else { corrected }
    }
}

fn spring_softness(law: &TieLaw, h: f32) -> f32 {
    1.0 / (h * (h * law.stiffness + law.damping))
}

/// `(K + γ)⁻¹`, or zero if neither point can move.
fn effective_mass(sides: &Sides, anchors: &[Anchor; 2], softness: f32) -> Mat3 {
    let along = |direction| sides.inverse_mass(anchors, direction);
    if sides.is_isotropic() {
        let response = along(Vec3::X);
        return if response > 0.0 { Mat3::IDENTITY * (1.0 / (response + softness)) } else { Mat3::ZERO };
    }
    let diagonal = Vec3::from(Vec3::AXES.map(along));
    if diagonal.element_sum() <= 0.0 {
        return Mat3::ZERO;
    }
    let [xy, yz, zx] = [(0, 1), (1, 2), (2, 0)]
        .map(|(i, j)| along((Vec3::AXES[i] + Vec3::AXES[j]) * FRAC_1_SQRT_2) - 0.5 * (diagonal[i] + diagonal[j]));
    // Scaled to about 1, since a determinant of inverse masses may leave the range of `f32`.
    let scale = 1.0 / (diagonal.element_sum() + softness);
    let Vec3 { x, y, z } = diagonal + softness + RELATIVE_SOFTNESS / scale;
    (Mat3::from_cols_array(&[x, xy, zx, xy, y, yz, zx, yz, z]) * scale).inverse() * scale
}
