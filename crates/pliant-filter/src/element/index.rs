//! From an element or a vertex to the groups that hold it.
//!
//! Two things are filtered against each other when they are on opposite sides of one group. Storing each thing's groups,
//! and not its partners, keeps memory to the length of the lists, and a lookup never meets a group that holds neither.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

/// A pair of groups, numbered across a set in the order of insertion.
pub(super) type GroupId = u64;

/// The groups that hold one thing, in ascending order.
#[derive(Clone, Debug, Default)]
pub(super) struct Membership {
    /// Those whose other side lists its elements.
    against_listed: Vec<GroupId>,
    /// Those whose other side is a wildcard.
    against_all: Vec<GroupId>,
}

/// It is only ever looked up, so the table's order cannot reach a result.
#[derive(Clone, Debug, Default)]
pub(super) struct GroupIndex(HashMap<u32, Membership>);

impl GroupIndex {
    #[inline]
    pub fn get(&self, key: u32) -> Option<&Membership> {
        self.0.get(&key)
    }

    /// Puts `key` in `group`, which must be the newest. Returns whether it was not there yet.
    pub fn insert(&mut self, key: u32, group: GroupId, against_all: bool) -> bool {
        let membership = self.0.entry(key).or_default();
        let groups = if against_all { &mut membership.against_all } else { &mut membership.against_listed };
        let is_new = groups.last() != Some(&group);
        if is_new {
            groups.push(group);
        }
        is_new
    }

    pub fn remove(&mut self, key: u32, removed: &Range<GroupId>) {
        let Entry::Occupied(mut entry) = self.0.entry(key) else { return };
        let Membership { against_listed, against_all } = entry.get_mut();
        for groups in [&mut *against_listed, &mut *against_all] {
            let [start, end] = [removed.start, removed.end].map(|bound| groups.partition_point(|&group| group < bound));
            groups.drain(start..end);
        }
        if against_listed.is_empty() && against_all.is_empty() {
            entry.remove();
        }
    }
}

/// Whether things with these memberships, on opposite sides, are filtered against each other.
#[inline]
pub(super) fn are_filtered(a: Option<&Membership>, b: Option<&Membership>) -> bool {
    let against_all = |membership: &Membership| !membership.against_all.is_empty();
    a.is_some_and(against_all)
        || b.is_some_and(against_all)
        || a.zip(b).is_some_and(|(a, b)| intersect(&a.against_listed, &b.against_listed))
}

fn intersect(a: &[GroupId], b: &[GroupId]) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().any(|group| long.binary_search(group).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_and_removed_groups_take_no_room() {
        let mut index = GroupIndex::default();
        let inserted = [(0, false), (0, false), (1, true)].map(|(group, wild)| index.insert(7, group, wild));
        assert_eq!(inserted, [true, false, true]);
        index.remove(7, &(0..1));
        assert!(index.get(7).is_some());
        index.remove(7, &(1..2));
        assert!(index.get(7).is_none());
    }
}
