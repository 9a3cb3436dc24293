//! From velocities to the predicted positions that links correct, and back.
//!
//! A link-by-link solve forgets the tension in the cloth after every substep, and must stretch to find it again. Each
//! particle's last correction is a cheap stand-in for that tension, and beginning from a share of it saves a fifth of the
//! substeps.

use pliant_simd::{Block, Lanes, Row, kernel};

use crate::particles::{LEAST_SPEED, PARTICLES_PER_TASK};
use crate::{Cpu, ParticlesMut};

/// How the particles are predicted.
#[derive(Clone, Copy)]
pub(super) struct Prediction {
    /// What positions are measured from, in metres, so that their precision follows the cloth's size and not its place.
    pub middle: Row,
    /// The share of the last correction that is carried.
    pub carried: f32,
    pub h: f32,
}

impl Prediction {
    /// Turns each particle's last correction, in `rows`, into its predicted position and inverse mass.
    pub fn begin(self, cpu: Cpu, particles: &ParticlesMut, rows: &mut [Row]) {
        let (positions, velocities) = (&*particles.positions, &*particles.velocities);
        cpu.for_each_chunk(rows, PARTICLES_PER_TASK, |first, rows| {
            begin(cpu.simd, self, &positions[first..], &velocities[first..], rows);
        });
    }

    /// Turns the corrected positions in `rows` into corrections of velocity, and applies those.
    pub fn end(self, cpu: Cpu, particles: &mut ParticlesMut, rows: &mut [Row]) {
        let positions = &*particles.positions;
        cpu.for_each_chunk_pair(particles.velocities, rows, PARTICLES_PER_TASK, |first, velocities, rows| {
            end(cpu.simd, self, &positions[first..], velocities, rows);
        });
    }

    /// Four rows fill a block.
    #[inline(always)]
    fn middles(self) -> Block {
        Block(std::array::from_fn(|lane| self.middle[lane % 4]))
    }
}

kernel!(fn begin = begin_lanes(prediction: Prediction, positions: &[Row], velocities: &[Row], rows: &mut [Row]));

#[inline(always)]
fn begin_lanes<L: Lanes>(prediction: Prediction, positions: &[Row], velocities: &[Row], rows: &mut [Row]) {
    let (middles, Prediction { carried, h, .. }) = (prediction.middles(), prediction);
    let particles = positions.as_flattened().as_chunks().0.iter().zip(velocities.as_flattened().as_chunks().0);
    for ((positions, velocities), rows) in particles.zip(rows.as_flattened_mut().as_chunks_mut().0) {
        for part in L::parts() {
            let velocity = L::load(velocities, part) + L::load(rows, part) * carried;
            (L::load(positions, part) - L::load(&middles, part) + velocity * h).store(rows, part);
        }
    }
}

kernel!(fn end = end_lanes(prediction: Prediction, positions: &[Row], velocities: &mut [Row], rows: &mut [Row]));

#[inline(always)]
fn end_lanes<L: Lanes>(prediction: Prediction, positions: &[Row], velocities: &mut [Row], rows: &mut [Row]) {
    let (middles, h, rate) = (prediction.middles(), prediction.h, 1.0 / prediction.h);
    let velocities = velocities.as_flattened_mut().as_chunks_mut().0;
    let particles = positions.as_flattened().as_chunks().0.iter().zip(velocities);
    for ((positions, velocities), rows) in particles.zip(rows.as_flattened_mut().as_chunks_mut().0) {
        for part in L::parts() {
            let velocity = L::load(velocities, part);
            let unchanged = L::load(positions, part) - L::load(&middles, part) + velocity * h;
            let correction = ((L::load(rows, part) - unchanged) * rate).flush(LEAST_SPEED);
            correction.store(rows, part);
            (velocity + correction).store(velocities, part);
        }
    }
}
