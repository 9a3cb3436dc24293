//! Sorts contacts into colours, in which no two share a dynamic body, so that lanes and threads never clash.
//!
//! Audit: the one unsafe call rests on [`Colors::assign`], on blocks being filled from [`Colors::members`], and on
//! kernels reaching only their own lanes' bodies and writing only those marked dynamic here.

#![allow(unsafe_code)]

use std::ops::Range;

use pliant_simd::LANES;

use super::block::{ContactBlock, Ends};
use super::kernels::{self, Pass};
use crate::Cpu;
use crate::rigid::{Bodies, BodyIndex};

/// Colours that are shared, one for each bit of a mask. A contact that finds none free gets a colour to itself.
const SHARED_COLORS: usize = u64::BITS as usize;
/// Blocks that one thread solves at a time: about a microsecond of work.
const BLOCKS_PER_TASK: usize = 4;
/// Marks a lane with no contact.
const EMPTY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry {
    ends: Ends,
    /// The contact's colour while they are counted, and then its lane, counted through all blocks.
    place: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Colors {
    entries: Vec<Entry>,
    /// For each body, the colours that it is in.
    taken: Vec<u64>,
    /// For each colour, its number of contacts, and then its next free lane.
    cursors: Vec<u32>,
    /// For each colour, its blocks.
    ranges: Vec<Range<usize>>,
    /// For each lane, its contact.
    lanes: Vec<u32>,
}

impl Colors {
    /// Gives each contact the first colour that both its bodies have free.
    pub fn assign(&mut self, bodies: &Bodies, pairs: impl Iterator<Item = [BodyIndex; 2]> + Clone) {
        let all = pairs.map(|pair| Ends { bodies: pair, dynamic: pair.map(|body| bodies.is_dynamic(body)) });
        // This is one thread's work, and a pile that stands would get the colours that it has.
        if all.clone().eq(self.entries.iter().map(|entry| entry.ends)) {
            return;
        }
        self.entries.clear();
        self.cursors.clear();
        self.taken.clear();
        self.taken.resize(bodies.count(), 0);
        for ends @ Ends { bodies: pair, .. } in all {
            let mut color = (self.taken[pair[0].get()] | self.taken[pair[1].get()]).trailing_ones() as usize;
            if color < SHARED_COLORS {
                for (body, dynamic) in pair.into_iter().zip(ends.dynamic) {
                    self.taken[body.get()] |= u64::from(dynamic) << color;
                }
            } else {
                color = self.cursors.len();
            }
            if color == self.cursors.len() {
                self.cursors.push(0);
            }
            self.cursors[color] += 1;
            self.entries.push(Entry { ends, place: color as u32 });
        }
        self.lay_out();
    }

    fn lay_out(&mut self) {
        self.ranges.clear();
        let mut blocks = 0;
        for cursor in &mut self.cursors {
            let range = blocks..blocks + (*cursor as usize).div_ceil(LANES);
            (*cursor, blocks) = ((range.start * LANES) as u32, range.end);
            self.ranges.push(range);
        }
        self.lanes.clear();
        self.lanes.resize(blocks * LANES, EMPTY);
        for (number, entry) in (0..).zip(&mut self.entries) {
            let cursor = &mut self.cursors[entry.place as usize];
            (entry.place, self.lanes[*cursor as usize]) = (*cursor, number);
            *cursor += 1;
        }
    }

    pub fn block_count(&self) -> usize {
        self.lanes.len() / LANES
    }

    /// The numbers and bodies of a block's contacts, by lane.
    pub fn members(&self, block: usize) -> impl Iterator<Item = (usize, Ends)> {
        let numbers = self.lanes[block * LANES..][..LANES].iter().take_while(|&&number| number != EMPTY);
        numbers.map(|&number| (number as usize, self.entries[number as usize].ends))
    }

    /// The block and lane of a contact.
    #[inline]
    pub fn place(&self, number: usize) -> (usize, usize) {
        let place = self.entries[number].place as usize;
        (place / LANES, place % LANES)
    }

    /// Runs a pass over one colour after another.
    pub fn run(&self, cpu: Cpu, bodies: &mut Bodies, blocks: &mut [ContactBlock], pass: Pass, h: f32) {
        let simd = cpu.simd;
        for range in &self.ranges {
            // SAFETY: a lane writes only the rows of its dynamic bodies, which no other lane of its colour names.
            // Empty lanes name the world, which is never dynamic.
            unsafe {
                cpu.for_each_disjoint_chunk(
                    bodies.rows_mut(),
                    &mut blocks[range.clone()],
                    BLOCKS_PER_TASK,
                    |blocks, rows| {
                        kernels::run(simd, blocks, rows, pass, h);
                    },
                );
            }
        }
    }
}
