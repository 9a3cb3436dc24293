//! Lays threads side by side in lanes.
//!
//! Threads that share no particle form a family: on a grid, the warp, the weft, or one diagonal. A family is packed into
//! bundles of sixteen lanes, with short threads end to end in one lane and no link between them.

use std::cmp::Reverse;

use pliant_simd::{Block, Indices, LANES};

use super::trace::{Knot, Thread};
use crate::cloth::stages::{Stages, Task};

/// Rungs in one task: about five microseconds of work.
const RUNGS_PER_TASK: usize = 128;

/// One knot from each of sixteen lanes.
#[derive(Debug)]
pub(super) struct Rung {
    pub particles: Indices,
    pub link: Block,
    pub bend: Block,
}

/// Sixteen lanes of threads.
#[derive(Debug)]
pub(super) struct Bundle {
    pub rungs: Vec<Rung>,
    pub has_bends: bool,
}

/// The bundles that one task solves.
#[derive(Debug, Default)]
pub(super) struct Bundles(pub Vec<Bundle>);

impl Task for Bundles {
    fn reach(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|bundle| &bundle.rungs).flat_map(|rung| *rung.particles.lanes())
    }
}

pub(super) fn stages(mut threads: Vec<Thread>, particles: usize) -> Stages<Bundles> {
    // Long threads first, so that they define the families and short ones fill the gaps.
    threads.sort_by_key(|thread| Reverse(thread.len()));
    let mut family_of = vec![usize::MAX; particles];
    let mut tasks = Vec::new();
    for family in 0.. {
        if threads.is_empty() {
            break;
        }
        let joins = |thread: &mut Thread| {
            let free = thread.iter().all(|knot| family_of[knot.particle as usize] != family);
            if free {
                thread.iter().for_each(|knot| family_of[knot.particle as usize] = family);
            }
            free
        };
        pack_family(threads.extract_if(.., joins).collect(), &mut tasks);
    }
    Stages::new(tasks, particles)
}

/// `family` is sorted from long to short.
fn pack_family(mut family: Vec<Thread>, tasks: &mut Vec<Bundles>) {
    let (mut task, mut rungs) = (Bundles::default(), 0);
    // Neighbouring threads stay in neighbouring lanes, which keeps a rung within few cache lines.
    family.chunk_by_mut(|a, b| a.len() == b.len()).for_each(<[_]>::reverse);
    family.reverse();
    while let Some(longest) = family.last().map(Vec::len) {
        let mut lanes: [Thread; LANES] = Default::default();
        for lane in &mut lanes {
            lane.extend(family.pop().unwrap_or_default());
        }
        for lane in &mut lanes {
            while let Some(best) = family.partition_point(|thread| lane.len() + thread.len() <= longest).checked_sub(1)
            {
                lane.extend(family.remove(best));
            }
        }
        task.0.push(bundle(&lanes));
        rungs += longest;
        if rungs >= RUNGS_PER_TASK || family.is_empty() {
            tasks.push(std::mem::take(&mut task));
            rungs = 0;
        }
    }
}

/// The first lane is the longest.
fn bundle(lanes: &[Thread; LANES]) -> Bundle {
    let rung = |index: usize| {
        // An idle lane writes back what it read, so it points at a particle of this bundle that is on another rung.
        let idle = Knot { particle: lanes[0][usize::from(index == 0)].particle, link: 0.0, bend: 0.0 };
        let knots = lanes.each_ref().map(|lane| lane.get(index).copied().unwrap_or(idle));
        Rung {
            particles: Indices::new(knots.map(|knot| knot.particle)),
            link: Block(knots.map(|knot| knot.link)),
            bend: Block(knots.map(|knot| knot.bend)),
        }
    };
    Bundle {
        rungs: (0..lanes[0].len()).map(rung).collect(),
        has_bends: lanes.iter().flatten().any(|knot| knot.bend > 0.0),
    }
}
