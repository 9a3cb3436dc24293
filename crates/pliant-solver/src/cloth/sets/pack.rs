//! Cuts links into patches, and each patch into sets that share no particle.

use glam::Vec3;
use pliant_geometry::Aabb;
use pliant_simd::LANES;

use super::KINDS;
use super::buffer::{SLOTS, Slot};
use crate::cloth::link::Link;
use crate::cloth::stages::{Stages, Task};

/// The most batches in a set. A few let the CPU overlap their work, and more gain nothing.
pub(super) const BATCHES_PER_SET: usize = 8;

/// Sixteen links.
#[derive(Debug)]
pub(super) struct Batch {
    pub ends: [[Slot; LANES]; 2],
    /// Each link's [code](Link::code).
    pub codes: [f32; LANES],
}

/// A patch's links of one kind.
#[derive(Debug, Default)]
pub(super) struct Batches {
    pub batches: Vec<Batch>,
    /// How many batches each set has. No particle occurs twice in a set.
    pub sets: Vec<u8>,
}

#[derive(Debug)]
pub(super) struct Patch {
    /// The particle at each place of the buffer.
    pub particles: Vec<u32>,
    /// One near the middle.
    pub middle: u32,
    pub kinds: [Batches; KINDS],
}

impl Task for Patch {
    fn reach(&self) -> impl Iterator<Item = u32> {
        self.particles.iter().copied()
    }
}

pub(super) fn stages(links: [Vec<Link>; KINDS], points: &[Vec3]) -> Stages<Patch> {
    let mut links: Vec<_> =
        (0..).zip(links).flat_map(|(kind, links)| links.into_iter().map(move |link| (kind, link))).collect();
    let mut cutter = Cutter { points, slot_of: vec![Slot::IDLE; points.len()], patches: Vec::new() };
    if !links.is_empty() {
        cutter.cut(&mut links);
    }
    Stages::new(cutter.patches, points.len())
}

struct Cutter<'a> {
    points: &'a [Vec3],
    /// Idle, except while a patch is packed.
    slot_of: Vec<Slot>,
    patches: Vec<Patch>,
}

impl Cutter<'_> {
    fn cut(&mut self, links: &mut [(usize, Link)]) {
        if let Some(particles) = self.few_particles(links) {
            let patch = self.pack(particles, links);
            return self.patches.push(patch);
        }
        let place =
            |(_, link): &(usize, Link)| link.ends.map(|end| self.points[end as usize]).into_iter().sum::<Vec3>();
        let axis = Aabb::from_points(links.iter().map(place)).size().max_position();
        links.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        let (low, high) = links.split_at_mut(links.len() / 2);
        self.cut(low);
        self.cut(high);
    }

    /// The particles of `links` in order, if they fit in one buffer.
    fn few_particles(&mut self, links: &[(usize, Link)]) -> Option<Vec<u32>> {
        let ends = links.iter().flat_map(|(_, link)| link.ends);
        let unseen = |end: &u32| std::mem::replace(&mut self.slot_of[*end as usize], Slot::new(0)) == Slot::IDLE;
        let mut particles: Vec<u32> = ends.filter(unseen).take(SLOTS).collect();
        particles.iter().for_each(|&particle| self.slot_of[particle as usize] = Slot::IDLE);
        particles.sort_unstable();
        (particles.len() < SLOTS).then_some(particles)
    }

    fn pack(&mut self, particles: Vec<u32>, links: &[(usize, Link)]) -> Patch {
        (0..).zip(&particles).for_each(|(slot, &particle)| self.slot_of[particle as usize] = Slot::new(slot));
        let kinds = std::array::from_fn(|kind| {
            let links = links.iter().filter(|link| link.0 == kind);
            colour(links.map(|(_, link)| (link.ends.map(|end| self.slot_of[end as usize]), link.code())).collect())
        });
        particles.iter().for_each(|&particle| self.slot_of[particle as usize] = Slot::IDLE);

        let center = Aabb::from_points(particles.iter().map(|&particle| self.points[particle as usize])).center();
        let distance = |particle: &u32| self.points[*particle as usize].distance_squared(center);
        let middle = particles.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
        Patch { particles, middle, kinds }
    }
}

/// Sweeps over the links again and again, and each time takes those that share no particle.
fn colour(mut waiting: Vec<([Slot; 2], f32)>) -> Batches {
    let mut packed = Batches::default();
    while !waiting.is_empty() {
        let mut taken = [false; SLOTS];
        let free = |(ends, _): &mut ([Slot; 2], f32)| {
            let free = ends.iter().all(|&end| !taken[end.index()]);
            ends.iter().for_each(|&end| taken[end.index()] |= free);
            free
        };
        let mut sweep: Vec<_> = waiting.extract_if(.., free).collect();
        // Links that would leave lanes idle wait for the next sweep.
        if sweep.len() > LANES && !waiting.is_empty() {
            waiting.splice(..0, sweep.drain(sweep.len() / LANES * LANES..));
        }
        packed.sets.extend(sweep.chunks(BATCHES_PER_SET * LANES).map(|set| set.len().div_ceil(LANES) as u8));
        packed.batches.extend(sweep.chunks(LANES).map(|links| {
            let lanes: [_; LANES] =
                std::array::from_fn(|lane| links.get(lane).copied().unwrap_or(([Slot::IDLE; 2], 0.0)));
            Batch { ends: [0, 1].map(|side| lanes.map(|link| link.0[side])), codes: lanes.map(|link| link.1) }
        }));
    }
    packed
}
