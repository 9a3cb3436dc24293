//! Element filters that come and go on one pair of actors, against the explicit set of pairs.

#![no_main]

#[path = "../../crates/pliant-filter/tests/it/oracle.rs"]
mod oracle;

use arbitrary::Arbitrary;
use oracle::{Oracle, corners, is_valid};
use pliant_filter::{ElementFilter, ElementFilterSet, ElementGroups, Elements};

/// The oracle's work grows with the square of this.
const MOST_ELEMENTS: u8 = 7;
const MOST_CHANGES: usize = 8;

#[derive(Arbitrary, Debug)]
struct Input {
    /// Each actor's number of elements, or 0 for a rigid body.
    sizes: [u8; 2],
    same_actor: bool,
    changes: Vec<Change>,
}

#[derive(Arbitrary, Debug)]
enum Change {
    /// Lists that are right, unless they name elements of a rigid body.
    AddGroups {
        pairs: Vec<[Vec<u8>; 2]>,
        left_empty: [bool; 2],
    },
    /// Any counts and indices.
    AddLists([(Vec<u32>, Vec<u32>); 2]),
    Remove(u8),
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let sizes = [0, usize::from(!input.same_actor)].map(|side| input.sizes[side] % (MOST_ELEMENTS + 1));
    let actors = sizes.map(|size| if size == 0 { Elements::Rigid } else { Elements::Deformable(size.into()) });
    let empty = if input.same_actor { ElementFilterSet::within_actor } else { ElementFilterSet::between_actors };
    let (mut set, mut swapped) = (empty(), empty());
    let mut present = Vec::new();

    for change in input.changes.into_iter().take(MOST_CHANGES) {
        let added = match change {
            Change::AddGroups { pairs, left_empty } => Some([0, 1].map(|side| {
                let groups = pairs.iter().filter(|_| !left_empty[side]).map(|pair| &pair[side]);
                let element = |index: &u8| u32::from(index % sizes[side].max(1));
                ElementGroups::from_groups(groups.map(|group| group.iter().map(element)))
            })),
            Change::AddLists(sides) => Some(sides.map(|(counts, indices)| ElementGroups::new(counts, indices))),
            Change::Remove(_) if present.is_empty() => continue,
            Change::Remove(pick) => {
                let (key, swapped_key, _) = present.remove(usize::from(pick) % present.len());
                assert!(set.remove(key) && !set.remove(key) && swapped.remove(swapped_key));
                None
            }
        };
        if let Some(sides) = added {
            let filter = ElementFilter::new(sides.clone(), actors);
            assert_eq!(filter.is_ok(), is_valid(&sides, actors), "{filter:?}");
            let Ok(filter) = filter else { continue };
            let key = set.insert(&filter, |_, element| corners(element));
            present.push((key, swapped.insert(&filter.swapped(), |_, element| corners(element)), sides));
        }
        let oracle = Oracle::new(present.iter().map(|(_, _, sides)| sides), actors, input.same_actor);
        oracle.assert_agrees(&set, false);
        oracle.assert_agrees(&swapped, true);
    }
});
