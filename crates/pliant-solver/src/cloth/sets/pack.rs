//! Cuts links into patches that fit the first-level cache, and each patch into batches that share no particle.

use glam::Vec3;
use pliant_geometry::Aabb;
use pliant_simd::{Block, Indices, LANES};

use crate::Particles;
use crate::cloth::link::Link;
use crate::cloth::stages::{Stages, Task};

/// The most links in a patch: those of about 700 particles, whose rows fill 22 kB.
const LINKS_PER_PATCH: usize = 2048;

/// Sixteen links that share no particle.
#[derive(Debug)]
pub(super) struct Batch {
    pub ends: [Indices; 2],
    /// Each link's [code](Link::code).
    pub codes: Block,
}

#[derive(Debug)]
pub(super) struct Patch(pub Vec<Batch>);

impl Task for Patch {
    fn reach(&self) -> impl Iterator<Item = &Indices> {
        self.0.iter().flat_map(|batch| &batch.ends)
    }
}

pub(super) fn stages(mut links: Vec<Link>, points: &[Vec3]) -> Stages<Patch> {
    let mut packer = Packer { batch_of: vec![usize::MAX; points.len()], batches: 0, patches: Vec::new() };
    packer.bisect(&mut links, points);
    Stages::new(packer.patches, Particles::padded(points.len()))
}

struct Packer {
    /// For each particle, the last batch that took it.
    batch_of: Vec<usize>,
    batches: usize,
    patches: Vec<Patch>,
}

impl Packer {
    fn bisect(&mut self, links: &mut [Link], points: &[Vec3]) {
        let place = |link: &Link| points[link.ends[0] as usize] + points[link.ends[1] as usize];
        if links.len() > LINKS_PER_PATCH {
            let axis = Aabb::from_points(links.iter().map(place)).size().max_position();
            links.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
            let (low, high) = links.split_at_mut((links.len() / 2).next_multiple_of(LANES));
            self.bisect(low, points);
            self.bisect(high, points);
        } else if !links.is_empty() {
            let patch = self.pack(links);
            self.patches.push(patch);
        }
    }

    /// Sweeps over the links again and again. A sweep takes no particle twice, so neighbouring batches rarely wait for
    /// each other's stores; the last batch of one sweep is filled up from the next.
    fn pack(&mut self, links: &[Link]) -> Patch {
        let (mut waiting, mut batches, mut open) = (links.to_vec(), Vec::new(), Vec::new());
        while !waiting.is_empty() {
            let (sweep, before) = (self.batches, waiting.len());
            waiting.retain(|link| {
                let taken = |&end: &u32| (sweep..=self.batches).contains(&self.batch_of[end as usize]);
                if link.ends.iter().any(taken) {
                    return true;
                }
                link.ends.iter().for_each(|&end| self.batch_of[end as usize] = self.batches);
                open.push(*link);
                if open.len() == LANES {
                    batches.push(self.close(&mut open, links));
                }
                false
            });
            if !open.is_empty() && (waiting.is_empty() || waiting.len() == before) {
                batches.push(self.close(&mut open, links));
            }
        }
        Patch(batches)
    }

    fn close(&mut self, open: &mut Vec<Link>, patch: &[Link]) -> Batch {
        // An idle lane writes back what it read, so it points at a particle that the batch leaves alone.
        let spare = patch.iter().flat_map(|link| link.ends).find(|&end| self.batch_of[end as usize] != self.batches);
        let padding = self.batch_of.len() as u32;
        let idle = Link { ends: [spare.unwrap_or(padding); 2], rest: 0.0, horizontal: false };
        let lanes: [Link; LANES] = std::array::from_fn(|lane| open.get(lane).copied().unwrap_or(idle));
        open.clear();
        self.batches += 1;
        Batch {
            ends: [0, 1].map(|side| Indices::new(lanes.map(|link| link.ends[side]))),
            codes: Block(lanes.map(|link| link.code())),
        }
    }
}
