//! Keeps each particle within reach of its anchors (Kim et al., "Long Range Attachments", 2012).
//!
//! A particle predicted at `e` from its anchor, farther than the tether's length `r`, has its velocity changed by
//! `-e (1 - r / |e|) / h`. The anchor does not feel it.

use pliant_fabric::Fabric;
use pliant_simd::{Block, Indices, LANES, Lanes, Mask, Row, Rows, kernel};

use crate::particles::PARTICLES_PER_TASK;
use crate::{Cpu, ParticlesMut};

/// One tether for each of sixteen consecutive particles.
#[derive(Debug)]
struct Batch {
    /// Places in [`Tethers::anchors`].
    anchors: Indices,
    /// In metres; infinite where a particle has no tether.
    lengths: Block,
}

#[derive(Debug)]
pub(super) struct Tethers {
    /// The particles that anchor some tether.
    anchors: Vec<u32>,
    /// `layers` batches for each block of particles.
    batches: Vec<Batch>,
    layers: usize,
}

impl Tethers {
    pub fn new(fabric: &Fabric) -> Self {
        let count = fabric.rest_positions().len();
        let layers = fabric.tether_anchors().len() / count;
        let (mut anchors, mut place_of) = (Vec::new(), vec![None; count]);
        let mut tether = |particle: usize, layer: usize| {
            let index = layer * count + particle;
            if particle >= count || fabric.tether_anchors()[index] as usize == particle {
                return (0, f32::INFINITY);
            }
            let anchor = fabric.tether_anchors()[index];
            let place = place_of[anchor as usize].get_or_insert_with(|| {
                anchors.push(anchor);
                anchors.len() as u32 - 1
            });
            (*place, fabric.tether_lengths()[index])
        };
        let places = (0..count).step_by(LANES).flat_map(|first| (0..layers).map(move |layer| (first, layer)));
        let batches = places
            .map(|(first, layer)| {
                let lanes: [_; LANES] = std::array::from_fn(|lane| tether(first + lane, layer));
                Batch { anchors: Indices::new(lanes.map(|lane| lane.0)), lengths: Block(lanes.map(|lane| lane.1)) }
            })
            .collect();
        Self { anchors, batches, layers }
    }

    /// `predicted` is scratch space for the anchors' positions.
    pub fn solve(&self, cpu: Cpu, particles: &mut ParticlesMut, predicted: &mut Vec<Row>, h: f32) {
        if self.anchors.is_empty() {
            return;
        }
        predicted.clear();
        predicted.extend(self.anchors.iter().map(|&anchor| {
            let (position, velocity) = (particles.positions[anchor as usize], particles.velocities[anchor as usize]);
            std::array::from_fn(|axis| if axis < 3 { position[axis] + velocity[axis] * h } else { 0.0 })
        }));
        let positions = &*particles.positions;
        cpu.for_each_chunk(particles.velocities, PARTICLES_PER_TASK, |first, velocities| {
            let batches = &self.batches[first / LANES * self.layers..];
            let input = Input { batches, layers: self.layers, anchors: predicted, positions: &positions[first..], h };
            solve(cpu.simd, &input, velocities);
        });
    }
}

struct Input<'a> {
    batches: &'a [Batch],
    layers: usize,
    anchors: &'a [Row],
    positions: &'a [Row],
    h: f32,
}

kernel!(fn solve = solve_lanes(input: &Input<'_>, velocities: &mut [Row]));

#[inline(always)]
fn solve_lanes<L: Lanes>(input: &Input, velocities: &mut [Row]) {
    let h = input.h;
    let blocks = input.positions.as_chunks().0.iter().zip(velocities.as_chunks_mut().0);
    for ((positions, velocities), batches) in blocks.zip(input.batches.chunks(input.layers)) {
        for batch in batches {
            for part in L::parts() {
                let anchor = Rows::<L>::gather(input.anchors, &batch.anchors, part);
                let velocity = Rows::load(velocities, part);
                let (reach, inverse_mass) = (Rows::load(positions, part) - anchor + velocity * h).columns();
                let (square, limit) = (reach.length_squared(), L::load(&batch.lengths, part));
                let taut = square.gt(limit * limit) & inverse_mass.gt(L::zero());
                if taut.any() {
                    let length = square.sqrt();
                    let change = reach * ((length - limit) / (length * h));
                    (velocity - Rows::from_columns(change.keep(taut), L::zero())).store(velocities, part);
                }
            }
        }
    }
}
