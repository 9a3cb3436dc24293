//! Cuts links into patches, and each patch into sets that share no particle.

use glam::Vec3;
use pliant_geometry::Aabb;
use pliant_simd::LANES;

use super::KINDS;
use super::buffer::{SLOTS, Slot, Slots};
use crate::cloth::link::Link;
use crate::cloth::stages::{Stages, Task};

/// The most batches in a set. A few let the CPU overlap their work, and more gain nothing.
pub(super) const BATCHES_PER_SET: usize = 6;

const LINKS_PER_SET: usize = BATCHES_PER_SET * LANES;

/// A link's ends and its [code](Link::code).
type Slotted = ([Slot; 2], f32);

/// Sixteen links.
#[derive(Debug)]
pub(super) struct Batch {
    pub ends: [Slots; 2],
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
    pub kinds: [Batches; KINDS],
}

impl Task for Patch {
    fn reach(&self) -> impl Iterator<Item = u32> {
        self.particles.iter().copied()
    }
}

pub(super) fn stages(links: [Vec<Link>; KINDS], points: &[Vec3], inverse_masses: &[f32]) -> Stages<Patch> {
    let mut links: Vec<_> =
        (0..).zip(links).flat_map(|(kind, links)| links.into_iter().map(move |link| (kind, link))).collect();
    let mut cutter = Cutter { points, inverse_masses, slot_of: vec![Slot::IDLE; points.len()], patches: Vec::new() };
    if !links.is_empty() {
        cutter.cut(&mut links);
    }
    Stages::new(cutter.patches, points.len())
}

struct Cutter<'a> {
    points: &'a [Vec3],
    inverse_masses: &'a [f32],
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

    fn pack(&mut self, particles: Vec<u32>, links: &mut [(usize, Link)]) -> Patch {
        // A link's neighbours undo some of its correction. That strains a short link between light particles most, so
        // those come last, which saves a garment a quarter of its substeps.
        let frailty = |link: &Link| {
            link.ends.iter().map(|&end| self.inverse_masses[end as usize]).sum::<f32>() / link.rest.sqrt()
        };
        links.sort_by(|a, b| frailty(&a.1).total_cmp(&frailty(&b.1)));
        (0..).zip(&particles).for_each(|(slot, &particle)| self.slot_of[particle as usize] = Slot::new(slot));
        let kinds = std::array::from_fn(|kind| {
            let links = links.iter().filter(|link| link.0 == kind);
            colour(links.map(|(_, link)| (link.ends.map(|end| self.slot_of[end as usize]), link.code())).collect())
        });
        particles.iter().for_each(|&particle| self.slot_of[particle as usize] = Slot::IDLE);
        Patch { particles, kinds }
    }
}

/// Splits links into sets that share no particle, and that keep their order as far as leaves the sets full.
fn colour(mut waiting: Vec<Slotted>) -> Batches {
    // The end of the order matters most, so the sets are made from the last to the first.
    waiting.reverse();
    let mut sets = Vec::new();
    while !waiting.is_empty() {
        let (mut blocked, mut taken) = ([false; SLOTS], [false; SLOTS]);
        let is_due = |(ends, _): &mut Slotted| !mark(&mut blocked, *ends);
        let mut set: Vec<_> = waiting.extract_if(.., is_due).take(LINKS_PER_SET).collect();
        set.iter().for_each(|(ends, _)| _ = mark(&mut taken, *ends));
        let is_free = |(ends, _): &mut Slotted| !ends.iter().any(|end| taken[end.index()]) && !mark(&mut taken, *ends);
        set.extend(waiting.extract_if(.., is_free).take(LINKS_PER_SET - set.len()));
        // Links that would leave lanes idle wait for the next set.
        if set.len() > LANES && !waiting.is_empty() {
            waiting.splice(..0, set.drain(set.len() / LANES * LANES..));
        }
        sets.push(set);
    }
    Batches {
        batches: sets.iter().rev().flat_map(|set| set.chunks(LANES)).map(batch).collect(),
        sets: sets.iter().rev().map(|set| set.len().div_ceil(LANES) as u8).collect(),
    }
}

/// Marks both ends, and tells whether either was marked before.
fn mark(marks: &mut [bool; SLOTS], ends: [Slot; 2]) -> bool {
    ends.map(|end| std::mem::replace(&mut marks[end.index()], true)).contains(&true)
}

fn batch(links: &[Slotted]) -> Batch {
    let lanes: [_; LANES] = std::array::from_fn(|lane| links.get(lane).copied().unwrap_or(([Slot::IDLE; 2], 0.0)));
    Batch { ends: [0, 1].map(|side| Slots::new(lanes.map(|link| link.0[side]))), codes: lanes.map(|link| link.1) }
}
