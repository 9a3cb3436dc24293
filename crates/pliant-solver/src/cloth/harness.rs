//! Tethers to the particles that attachments hold.
//!
//! Unlike a pin, such an anchor can move, so its tethers pull both ends. Say that they find particles of total mass `M`
//! too far away, by `eᵢ` each. An anchor of mass `m` moves by `Σ mᵢ eᵢ / (m + M)`, and each particle by the share
//! `m / (m + M)` of its `eᵢ`. That keeps momentum and never overshoots. The anchor has the mass that it has borrowed from
//! its partner, so one that is tied to the world is as firm as a pin.

use glam::Vec3;
use pliant_fabric::Fabric;
use pliant_simd::Row;

use crate::ParticlesMut;

/// What a cloth derives from its attachments. It is a cache: it follows from the fabric and the anchors alone.
#[derive(Clone, Debug, Default)]
pub struct Harness {
    /// To the anchors that nothing can move, and to the others. Kept apart, a load's anchors hang from the firm ones.
    reins: [Reins; 2],
    /// The anchors that were named since the last [`fit`](Self::fit).
    named: [Vec<u32>; 2],
    firm_velocities: Vec<Row>,
}

#[derive(Clone, Debug, Default)]
struct Reins {
    /// Sorted.
    anchors: Vec<u32>,
    /// Sorted by layer, and then by anchor.
    tethers: Vec<Tether>,
    /// The anchor and the number of tethers of each run of them.
    bunches: Vec<(u32, u32)>,
    /// The particles of one bunch that are too far away, and the velocity that would bring each back.
    taut: Vec<(u32, Vec3)>,
}

#[derive(Clone, Copy, Debug)]
struct Tether {
    particle: u32,
    length: f32,
}

impl Harness {
    /// Names particles that an attachment holds in the coming frame. They are `firm` if no force can move them.
    pub fn hold(&mut self, particles: impl Iterator<Item = u32>, firm: bool) {
        self.named[usize::from(!firm)].extend(particles);
    }

    /// Begins a frame with the anchors that were named since the last. It measures tethers only if they have changed.
    pub fn fit(&mut self, fabric: &Fabric) {
        for (reins, named) in self.reins.iter_mut().zip(&mut self.named) {
            named.sort_unstable();
            named.dedup();
            if *named != reins.anchors {
                *reins = Reins::new(fabric, named);
            }
            named.clear();
        }
    }

    /// Whether no attachment holds the cloth.
    pub(super) fn is_idle(&self) -> bool {
        self.reins.iter().all(|reins| reins.anchors.is_empty())
    }

    /// Solves its own tethers, and then those to the pins, which leave the firm anchors alone as they do other pins.
    pub(super) fn solve(&mut self, particles: &mut ParticlesMut, h: f32, to_pins: impl FnOnce(&mut ParticlesMut)) {
        self.reins.iter_mut().rev().for_each(|reins| reins.solve(particles, h));
        let firm = &self.reins[0].anchors;
        self.firm_velocities.extend(firm.iter().map(|&anchor| particles.velocities[anchor as usize]));
        to_pins(particles);
        for (&anchor, velocity) in firm.iter().zip(self.firm_velocities.drain(..)) {
            particles.velocities[anchor as usize] = velocity;
        }
    }
}

impl Reins {
    fn new(fabric: &Fabric, anchors: &[u32]) -> Self {
        let (measured, count) = (fabric.tethers_to(anchors).unwrap_or_default(), fabric.particle_count());
        let mut all: Vec<_> = (measured.anchors.iter().zip(&measured.lengths).enumerate())
            .map(|(index, (&anchor, &length))| {
                ((index / count, anchor), Tether { particle: (index % count) as u32, length })
            })
            .filter(|((_, anchor), tether)| *anchor != tether.particle && !fabric.pinned()[tether.particle as usize])
            .collect();
        // The nearest anchors come last, and so are kept best.
        all.sort_by_key(|&((layer, anchor), _)| (std::cmp::Reverse(layer), anchor));
        let bunches: Vec<_> = all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0.1, run.len() as u32)).collect();
        Self {
            anchors: anchors.to_vec(),
            tethers: all.into_iter().map(|(_, tether)| tether).collect(),
            taut: Vec::with_capacity(bunches.iter().map(|&(_, count)| count as usize).max().unwrap_or(0)),
            bunches,
        }
    }

    fn solve(&mut self, particles: &mut ParticlesMut, h: f32) {
        let (mut rest, rate) = (&self.tethers[..], 1.0 / h);
        for &(anchor, count) in &self.bunches {
            let bunch;
            (bunch, rest) = rest.split_at(count as usize);
            let (position, velocity) = (particles.positions[anchor as usize], particles.velocities[anchor as usize]);
            let (mut momentum, mut taut_mass) = (Vec3::ZERO, 0.0);
            for &Tether { particle, length } in bunch {
                let (own, own_velocity) =
                    (particles.positions[particle as usize], particles.velocities[particle as usize]);
                let reach = (xyz(own) - xyz(position)) + (xyz(own_velocity) - xyz(velocity)) * h;
                if reach.length_squared() > length * length && own[3] > 0.0 {
                    let (change, mass) = (reach * ((length / reach.length() - 1.0) * rate), 1.0 / own[3]);
                    (momentum, taut_mass) = (momentum + change * mass, taut_mass + mass);
                    self.taut.push((particle, change));
                }
            }
            let share = 1.0 / (1.0 + position[3] * taut_mass);
            particles.apply_impulse(anchor, -momentum * share);
            for (particle, change) in self.taut.drain(..) {
                let velocity = &mut particles.velocities[particle as usize];
                (xyz(*velocity) + change * share).write_to_slice(velocity);
            }
        }
    }
}

#[inline]
fn xyz([x, y, z, _]: Row) -> Vec3 {
    Vec3::new(x, y, z)
}
