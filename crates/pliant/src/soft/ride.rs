//! Points that have no mass of their own, and ride on a simulated tetrahedron.

use glam::{DMat3, Vec3};
use pliant_solver::Row;

/// A weighted sum of four particles. The weights add up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ride {
    pub particles: [u32; 4],
    pub weights: [f32; 4],
}

impl Ride {
    /// A particle that carries itself.
    pub fn on(particle: u32) -> Self {
        Self { particles: [particle; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    /// How the tetrahedron of these `particles`, which is not flat, carries `point`.
    pub fn within(particles: [u32; 4], rest_positions: &[[f32; 3]], point: Vec3) -> Self {
        let [a, b, c, d] = particles.map(|particle| Vec3::from(rest_positions[particle as usize]).as_dvec3());
        let shares = DMat3::from_cols(b - a, c - a, d - a).inverse() * (point.as_dvec3() - a);
        Self {
            particles,
            weights: [1.0 - shares.x - shares.y - shares.z, shares.x, shares.y, shares.z].map(|share| share as f32),
        }
    }

    /// Its position or its velocity. Summing differences keeps the digits that large weights would cancel.
    #[inline]
    pub fn of(&self, rows: &[Row]) -> Vec3 {
        let [a, b, c, d] = self.particles.map(|particle| Vec3::from_slice(&rows[particle as usize]));
        a + ((b - a) * self.weights[1] + (c - a) * self.weights[2] + (d - a) * self.weights[3])
    }

    /// Whether it is more than one particle.
    pub fn spans_tetrahedron(&self) -> bool {
        self.particles[0] != self.particles[1]
    }

    pub fn terms(&self) -> [(u32, f32); 4] {
        std::array::from_fn(|corner| (self.particles[corner], self.weights[corner]))
    }

    /// Below zero outside the tetrahedron.
    pub fn least_weight(&self) -> f32 {
        self.weights.into_iter().fold(f32::INFINITY, pliant_geometry::math::min)
    }
}
