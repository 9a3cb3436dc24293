//! Chains links into threads.

use glam::Vec3;
use pliant_geometry::Groups;

use super::LONGEST;
use crate::cloth::link::Link;

/// A thread goes on where its direction turns by less than 60°: past any curve of a garment, short of a quad's corner.
const LEAST_STRAIGHTNESS: f32 = 0.5;

/// Particles with more links than this, such as the hub of a fan, end their threads. Pairing them would be quadratic.
const MOST_LINKS_AT_A_PARTICLE: usize = 16;

const NONE: u32 = u32::MAX;

/// One particle of a thread.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub particle: u32,
    /// The [code](Link::code) of the link to the next knot; 0 at the end.
    pub link: f32,
    /// The rest length to the knot after next; 0 if they have no bending constraint.
    pub bend: f32,
}

pub(super) type Thread = Vec<Knot>;

/// Puts every link in a thread. No thread holds a particle twice.
pub(super) fn threads(links: &[Link], points: &[Vec3]) -> Vec<Thread> {
    let onward = continuations(links, points);
    let mut taken = vec![false; links.len()];
    let mut last_thread = vec![usize::MAX; points.len()];
    let mut threads = Vec::new();

    let ends = || (0..links.len()).flat_map(|link| [(link, 0), (link, 1)]);
    // Open paths are walked from an end. What remains after them are rings, and the rest of paths that were cut.
    for (walk, (first, side)) in ends().filter(|&(link, side)| onward[link][side] == NONE).chain(ends()).enumerate() {
        let (mut link, mut particle) = (first as u32, links[first].ends[side]);
        let mut thread = Thread::new();
        while link != NONE && !taken[link as usize] && thread.len() + 1 < LONGEST {
            let (current, next) = (&links[link as usize], links[link as usize].other_end(particle));
            last_thread[particle as usize] = walk;
            if last_thread[next as usize] == walk {
                break;
            }
            taken[link as usize] = true;
            thread.push(Knot { particle, link: current.code(), bend: 0.0 });
            (link, particle) = (onward[link as usize][usize::from(current.ends[1] == next)], next);
        }
        if !thread.is_empty() {
            thread.push(Knot { particle, link: 0.0, bend: 0.0 });
            threads.push(thread);
        }
    }
    threads
}

/// For each end of each link, the link that carries on from it. Straighter pairs are matched first.
fn continuations(links: &[Link], points: &[Vec3]) -> Vec<[u32; 2]> {
    let links_at = by_particle(links, points.len());
    let mut onward = vec![[NONE; 2]; links.len()];
    let (mut spokes, mut pairs) = (Vec::new(), Vec::new());
    for (particle, &point) in (0u32..).zip(points) {
        let here = links_at.of(particle);
        if here.len() > MOST_LINKS_AT_A_PARTICLE {
            continue;
        }
        spokes.clear();
        spokes.extend(here.iter().map(|&index| {
            let link = &links[index as usize];
            let direction = (points[link.other_end(particle) as usize] - point).normalize_or_zero();
            (index, usize::from(link.ends[1] == particle), direction)
        }));
        pairs.clear();
        for (count, &(a, a_side, a_direction)) in spokes.iter().enumerate() {
            let candidates = spokes[..count]
                .iter()
                .map(|&(b, b_side, b_direction)| (-a_direction.dot(b_direction), (a, a_side), (b, b_side)));
            pairs.extend(candidates.filter(|pair| pair.0 > LEAST_STRAIGHTNESS));
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, (a, a_side), (b, b_side)) in &pairs {
            if onward[a as usize][a_side] == NONE && onward[b as usize][b_side] == NONE {
                (onward[a as usize][a_side], onward[b as usize][b_side]) = (b, a);
            }
        }
    }
    onward
}

/// Moves every constraint between a knot and the one after next out of `bends`, and into its thread.
pub(super) fn take_bends(threads: &mut [Thread], bends: &mut Vec<Link>, particles: usize) {
    let bends_at = by_particle(bends, particles);
    let mut taken = vec![false; bends.len()];
    for thread in threads {
        for knot in 2..thread.len() {
            let (from, to) = (thread[knot - 2].particle, thread[knot].particle);
            let mut candidates = bends_at.of(from).iter().map(|&bend| bend as usize);
            if let Some(bend) = candidates.find(|&bend| !taken[bend] && bends[bend].other_end(from) == to) {
                (taken[bend], thread[knot - 2].bend) = (true, bends[bend].rest);
            }
        }
    }
    *bends = bends.iter().zip(taken).filter(|(_, taken)| !taken).map(|(bend, _)| *bend).collect();
}

fn by_particle(links: &[Link], particles: usize) -> Groups<u32> {
    Groups::new(particles, (0u32..).zip(links).flat_map(|(index, link)| link.ends.map(|end| (end, index))))
}
