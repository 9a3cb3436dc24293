//! Begins each solve from a share of the last one's correction.
//!
//! A link-by-link solve forgets the tension in the cloth after every substep, and must stretch to find it again. Each
//! particle's last correction is a cheap stand-in for that tension, and saves a third of the substeps.

use pliant_simd::{Lanes, Row, kernel};

use crate::particles::{LEAST_SPEED, PARTICLES_PER_TASK};
use crate::{Cpu, ParticlesMut};

/// The share that is carried. Twice this is unstable.
pub(super) const CARRIED: f32 = 0.3;

/// Carries `corrections` into the velocities, runs `solve`, and keeps what the two did together.
pub(super) fn around(
    cpu: Cpu,
    particles: &mut ParticlesMut,
    corrections: &mut [Row],
    solve: impl FnOnce(&mut ParticlesMut),
) {
    let exchange = |particles: &mut ParticlesMut, corrections: &mut [Row], solved| {
        cpu.for_each_chunk_pair(particles.velocities, corrections, PARTICLES_PER_TASK, |_, velocities, kept| {
            exchange(cpu.simd, velocities, kept, solved);
        });
    };
    exchange(particles, corrections, false);
    solve(particles);
    exchange(particles, corrections, true);
}

kernel!(fn exchange = exchange_lanes(velocities: &mut [Row], kept: &mut [Row], solved: bool));

/// During the solve, `kept` holds the velocities from before it.
#[inline(always)]
fn exchange_lanes<L: Lanes>(velocities: &mut [Row], kept: &mut [Row], solved: bool) {
    let velocities = velocities.as_flattened_mut().as_chunks_mut().0;
    for (velocities, kept) in velocities.iter_mut().zip(kept.as_flattened_mut().as_chunks_mut().0) {
        for part in L::parts() {
            let (velocity, last) = (L::load(velocities, part), L::load(kept, part));
            if solved {
                (velocity - last).flush(LEAST_SPEED).store(kept, part);
            } else {
                (velocity + last * CARRIED).store(velocities, part);
                velocity.store(kept, part);
            }
        }
    }
}
