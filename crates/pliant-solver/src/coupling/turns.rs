//! Lets the rows of many pairs run side by side.
//!
//! Pairs are dealt into *turns*, in which no two share a deformable or a dynamic body. The dealing depends on the pairs
//! alone, and one thread keeps to it too, so the result is the same on any number.
//!
//! Audit: the unsafe calls rest on [`Turns::deal`] giving each item one seat, and no two seats of a turn one deformable.

#![allow(unsafe_code)]

use super::side::{self, Reactions};
use super::{End, Mover, Movers, ParticleSet, Sides};
use crate::Cpu;
use crate::spread::Shared;

/// Turns that any pair may look for a place in, one for each bit of a mask. Later ones are only ever appended to.
const OPEN_TURNS: u32 = u64::BITS;

/// A turn with fewer rows than this stays on one thread: it is over in a microsecond or two.
const LEAST_ROWS_TO_SPREAD: usize = 128;

#[derive(Clone, Copy, Debug)]
struct Seat {
    turn: u32,
    item: u32,
    rows: usize,
    ends: [End; 2],
    reactions: Reactions,
}

/// The turns that a deformable or a body is in.
#[derive(Clone, Copy, Debug, Default)]
struct Diary {
    open: u64,
    /// One more than the last.
    end: u32,
}

/// Room for running the rows of an island's pairs. It holds no state.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    seats: Vec<Seat>,
    /// Of each deformable, and then of each body.
    diaries: Vec<Diary>,
}

impl Turns {
    /// Lends `work` the sides of each of `items` for which `pair` gives two ends and a number of rows.
    ///
    /// A pair with an end that does not yield comes after all earlier items that share a side with it, so that it can be
    /// given the last word. The others come in any order, but always the same.
    ///
    /// # Panics
    /// If an end names something that is not there.
    pub fn run<S: ParticleSet + Send, T: Send>(
        &mut self,
        cpu: Cpu,
        movers: Movers<S>,
        items: &mut [T],
        pair: impl Fn(&T, &[S]) -> Option<([End; 2], usize)>,
        work: impl Fn(&mut T, &mut Sides) + Sync,
    ) {
        self.deal(&movers, items.iter().map(|item| pair(item, movers.sets)));
        let (sets, items) = (Shared::new(movers.sets), Shared::new(items));
        for seats in self.seats.chunk_by_mut(|a, b| a.turn == b.turn) {
            let rows: usize = seats.iter().map(|seat| seat.rows).sum();
            let (cpu, bodies) =
                (if rows < LEAST_ROWS_TO_SPREAD { Cpu::serial(cpu.simd) } else { cpu }, &*movers.bodies);
            cpu.for_each_chunk(seats, 1, |_, seats| {
                let Seat { item, ends, reactions, .. } = &mut seats[0];
                // SAFETY: `deal` has checked the index, and no other seat of this turn names that deformable. `sets_of`
                // names it once.
                let own = side::sets_of(ends).map(|set| set.map(|set| unsafe { &mut sets.chunk(set, 1)[0] }));
                // SAFETY: the index is that of an item, which has no other seat.
                let item = unsafe { &mut items.chunk(*item as usize, 1)[0] };
                *reactions = side::lend(own, bodies, ends, false, |sides| work(item, sides)).1;
            });
            seats.iter().for_each(|seat| seat.reactions.apply(&seat.ends, movers.bodies));
        }
    }

    fn deal<S>(&mut self, movers: &Movers<S>, pairs: impl Iterator<Item = Option<([End; 2], usize)>>) {
        let sets = movers.sets.len();
        self.seats.clear();
        self.diaries.clear();
        self.diaries.resize(sets, Diary::default());
        for (item, (ends, rows)) in (0..).zip(pairs).filter_map(|(item, pair)| Some((item, pair?))) {
            let parties = ends.map(|end| match end.mover {
                Mover::Particles(set) => {
                    assert!((set as usize) < sets, "the deformable is not in the island");
                    Some(set as usize)
                }
                Mover::Body(body) if movers.bodies.is_dynamic(body) => Some(sets + body.get()),
                _ => None,
            });
            let mut both = Diary::default();
            for party in parties.into_iter().flatten() {
                self.diaries.resize(self.diaries.len().max(party + 1), Diary::default());
                both = Diary { open: both.open | self.diaries[party].open, end: both.end.max(self.diaries[party].end) };
            }
            let first_free = both.open.trailing_ones();
            let may_jump_ahead = ends.iter().all(|end| end.yields) && first_free < OPEN_TURNS;
            let turn = if may_jump_ahead { first_free } else { both.end };
            for party in parties.into_iter().flatten() {
                let diary = &mut self.diaries[party];
                *diary = Diary { open: diary.open | 1u64.unbounded_shl(turn), end: diary.end.max(turn + 1) };
            }
            self.seats.push(Seat { turn, item, rows, ends, reactions: Reactions::default() });
        }
        self.seats.sort_unstable_by_key(|seat| (seat.turn, seat.item));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rigid::Bodies;

    fn turns_of(pairs: &[([u32; 2], bool)]) -> Vec<u32> {
        let (mut turns, movers) = (Turns::default(), Movers { sets: &mut [(); 200], bodies: &mut Bodies::default() });
        let ends = |&(sets, yields): &([u32; 2], bool)| sets.map(|set| End { mover: Mover::Particles(set), yields });
        turns.deal(&movers, pairs.iter().map(|pair| Some((ends(pair), 1))));
        turns.seats.sort_by_key(|seat| seat.item);
        turns.seats.iter().map(|seat| seat.turn).collect()
    }

    #[test]
    fn a_chain_takes_two_turns_and_what_cannot_yield_comes_after() {
        let chain = [([0, 1], true), ([1, 2], true), ([2, 3], true), ([3, 4], true), ([4, 4], true), ([4, 5], false)];
        assert_eq!(turns_of(&chain), [0, 1, 0, 1, 0, 2]);
    }

    #[test]
    fn a_hub_is_in_one_pair_at_a_time_however_many_it_has() {
        let spokes: Vec<_> = (1..200).map(|other| ([0, other], other % 7 != 0)).collect();
        assert_eq!(turns_of(&spokes), Vec::from_iter(0..199));
    }
}
