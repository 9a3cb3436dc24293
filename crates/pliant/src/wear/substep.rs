//! A worn deformable's part in its island's solve.

use glam::Vec3;
use pliant_solver::wear::{Drift, Posture};
use pliant_solver::{Cpu, ParticlesMut, Simd, Substep};

use super::Wear;
use crate::deformable::Deformable;

impl Wear {
    /// Spares the particles their share of the forces of a turning frame.
    pub fn predict(&mut self, cpu: Cpu, particles: &mut ParticlesMut, Substep { index, h }: Substep) {
        (self.h, self.time) = (h, (index + 1) as f32 * h);
        if self.inertia[1] < 1.0 && self.spin != Vec3::ZERO {
            let pivot = self.pivot() + self.velocity * (self.time - h);
            Drift::turn(pivot, self.velocity, self.spin, 1.0 - self.inertia[1], h).apply(cpu.simd, particles);
        }
    }

    /// Keeps the particles within their limits at the end of the substep.
    pub fn limit(&mut self, cpu: Cpu, particles: &mut ParticlesMut) {
        if self.garment.0.binding.has_limits() {
            let share = self.time / self.dt;
            self.current.clear();
            self.current.extend(self.from.iter().zip(&self.to).map(|(from, to)| from.lerp(to, share)));
            let towards = self.targets.as_deref().map(|targets| (&targets.to, share));
            Posture { joints: &self.current, towards, ..self.start() }.limit(cpu, particles, self.h);
        }
    }
}

impl Deformable {
    /// After the last substep: blends the simulated positions with the skinned ones.
    pub(crate) fn conceal(&mut self, simd: Simd) {
        let (Some(wear), mut rows) = (&mut self.wear, self.particles.rows_mut()) else { return };
        for &particle in wear.strays.iter().filter(|&&particle| self.masses[particle as usize] == 0.0) {
            wear.end().position(particle).write_to_slice(&mut rows.positions[particle as usize]);
        }
        if wear.garment.0.binding.has_blend() || wear.fade.share() < 1.0 {
            let mut hidden = std::mem::take(&mut wear.hidden);
            hidden.resize(rows.positions.len(), [0.0; 4]);
            wear.end().blend(simd, wear.fade.share(), rows.positions, &mut hidden);
            wear.hidden = hidden;
            self.interior.carry_riders(&mut rows);
        }
    }

    /// Undoes [`conceal`](Self::conceal), unless that has been done.
    pub(crate) fn reveal(&mut self) {
        if let Some(wear) = self.wear.as_mut().filter(|wear| !wear.hidden.is_empty()) {
            let mut rows = self.particles.rows_mut();
            let numbers = rows.positions.as_flattened_mut().iter_mut().zip(wear.hidden.as_flattened());
            numbers.for_each(|(shown, hidden)| *shown += hidden);
            wear.hidden.clear();
            self.interior.carry_riders(&mut rows);
            self.spans = self.particles.spans(Simd::PORTABLE);
        }
    }
}
