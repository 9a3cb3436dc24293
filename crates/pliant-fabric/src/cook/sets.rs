//! Sorting constraints into sets in which no movable particle occurs twice, by greedy colouring.

use pliant_geometry::Groups;

use crate::fabric::Cooked;
use crate::{Constraint, Phase, PhaseKind};

/// The sets that a particle is in, within one kind of constraint.
#[derive(Clone, Copy, Default)]
struct Taken {
    /// A bit for each of the first 64 sets.
    first: u64,
    /// One past the last set beyond those, which only the hub of a fan needs.
    beyond: u32,
}

impl Cooked {
    /// Replaces the phases, sets, constraints and dormant constraints. The order of `constraints` does not matter.
    pub fn arrange(&mut self, mut constraints: Vec<Constraint>) {
        // The cooker's constraints are in order within each kind, so after this pass the sort only has runs to merge.
        let of_kind = |kind| constraints.iter().filter(move |c| c.kind == kind);
        constraints = PhaseKind::ALL.into_iter().flat_map(of_kind).copied().collect();
        constraints.sort_by_key(|c| (c.kind, c.particles, c.rest.to_bits()));
        let between_pins = |c: &mut Constraint| c.particles.iter().all(|&particle| self.pinned[particle as usize]);
        self.dormant = constraints.extract_if(.., between_pins).collect();

        let arrays = &mut self.arrays;
        (arrays.phases, arrays.sets) = (Vec::new(), Vec::new());
        arrays.indices = Vec::with_capacity(2 * constraints.len());
        arrays.rest_values = Vec::with_capacity(constraints.len());
        for alike in constraints.chunk_by(|a, b| a.kind == b.kind) {
            let kind = alike[0].kind;
            let colours = colour(alike, &self.pinned);
            let count = colours.iter().max().map_or(0, |last| last + 1);
            let sets = Groups::new(count as usize, colours.iter().copied().zip(0u32..));
            for set in 0..count {
                for constraint in sets.of(set).iter().map(|&member| &alike[member as usize]) {
                    arrays.indices.extend(constraint.particles);
                    arrays.rest_values.push(constraint.rest);
                }
                arrays.phases.push(Phase { kind, set: arrays.sets.len() as u32 });
                arrays.sets.push(arrays.rest_values.len() as u32);
            }
        }
    }
}

/// For each constraint in turn, the first set that holds neither of its movable particles.
fn colour(constraints: &[Constraint], pinned: &[bool]) -> Vec<u32> {
    let mut taken = vec![Taken::default(); pinned.len()];
    let choose = |constraint: &Constraint| {
        let [a, b] = constraint.particles.map(|particle| taken[particle as usize]);
        let free = (a.first | b.first).trailing_ones();
        let set = if free < u64::BITS { free } else { free.max(a.beyond).max(b.beyond) };
        for particle in constraint.particles.into_iter().filter(|&particle| !pinned[particle as usize]) {
            let taken = &mut taken[particle as usize];
            match 1u64.checked_shl(set) {
                Some(bit) => taken.first |= bit,
                None => taken.beyond = set + 1,
            }
        }
        set
    };
    constraints.iter().map(choose).collect()
}
