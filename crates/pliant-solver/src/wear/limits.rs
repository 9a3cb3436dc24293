//! Keeps each particle near its skinned position.
//!
//! A particle is predicted at `d` from that position. An implicit spring of angular frequency `ω` leaves `d / (1 + ω²h²)`
//! of it. The backstop `b` then lifts it along the normal until `n·d ≥ -b`, and the maximum distance shortens it, which
//! cannot undo that. The change goes into the velocity.

use pliant_simd::{LANES, Lanes, Mask, Row, Rows, Vec3, kernel};

use super::Posture;
use crate::particles::PARTICLES_PER_TASK;
use crate::{Cpu, ParticlesMut};

impl Posture<'_> {
    /// Changes velocities so that the limits hold after a substep of `h` seconds, which ends in this posture.
    pub fn limit(&self, cpu: Cpu, particles: &mut ParticlesMut, h: f32) {
        let positions = &*particles.positions;
        cpu.for_each_chunk(particles.velocities, PARTICLES_PER_TASK, |first, velocities| {
            limit(cpu.simd, self, first / LANES, &positions[first..], velocities, h);
        });
    }
}

kernel!(fn limit = limit_lanes(posture: &Posture<'_>, first: usize, positions: &[Row], velocities: &mut [Row], h: f32));

#[inline(always)]
fn limit_lanes<L: Lanes>(posture: &Posture, first: usize, positions: &[Row], velocities: &mut [Row], h: f32) {
    let (zero, one) = (L::zero(), L::splat(1.0));
    let rows = positions.as_chunks().0.iter().zip(velocities.as_chunks_mut().0);
    for ((block, limits), (positions, velocities)) in posture.binding.blocks.iter().enumerate().skip(first).zip(rows) {
        for part in L::parts() {
            let velocity = Rows::load(velocities, part);
            let (end, inverse_mass) = (Rows::load(positions, part) + velocity * h).columns();
            let predicted = end - posture.skin::<L, false>(block, part);
            let swing = L::load(&limits.drive, part) * h;
            let (mut offset, mut changed) = (predicted, swing.gt(zero));
            if changed.any() {
                offset = offset * (one / (one + swing * swing));
            }
            if posture.binding.has_backstop {
                let (normal, backstop) = (posture.skin::<L, true>(block, part), L::load(&limits.backstop, part));
                let (height, square) = (offset.dot(normal), normal.length_squared());
                let sunk = height.lt(zero) & (height * height).gt(backstop * backstop * square) & square.gt(zero);
                if sunk.any() {
                    offset =
                        Vec3::select(sunk, offset - normal * ((height + backstop * square.sqrt()) / square), offset);
                    changed = changed | sunk;
                }
            }
            let (square, limit) = (offset.length_squared(), L::load(&limits.max_distance, part));
            let far = square.gt(limit * limit);
            if far.any() {
                offset = Vec3::select(far, offset * (limit / square.sqrt()), offset);
            }
            let changed = (changed | far) & inverse_mass.gt(zero);
            if changed.any() {
                let change = ((predicted - offset) * (1.0 / h)).keep(changed);
                (velocity - Rows::from_columns(change, zero)).store(velocities, part);
            }
        }
    }
}
