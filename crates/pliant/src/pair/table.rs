//! Where pairs are kept. Those that need work lie together, so that a sleeping world costs nothing.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::Mutex;

use pliant_schedule::Workers;
use pliant_state::{Fields, Record, State, require};

use super::narrow::Scratch;
use super::{Pair, Rigid};
use crate::actor::Activity;
use crate::collider::{ColliderId, Colliders};
use crate::element_filter::ElementFilters;
use crate::material::Materials;
use crate::{Actors, CombinedMaterial, Event, PairFilter, Verdict};

/// Pairs that one thread takes at a time: a few microseconds of work if they are at rest.
pub(crate) const PAIRS_PER_TASK: usize = 128;

#[derive(Clone, Copy, Debug)]
enum Slot {
    Active(usize),
    Dormant(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Pairs {
    /// The kept pairs with an awake side, in no useful order. Indices hold from `"islands"` until `"sleep"`.
    pub active: Vec<Pair>,
    dormant: Vec<Pair>,
    /// Only ever looked up, so its order does not matter. The fixed hasher makes its growth repeatable.
    slots: HashMap<[ColliderId; 2], Slot, BuildHasherDefault<DefaultHasher>>,
    /// The active pairs by their serials, unless `unordered`.
    order: Vec<([u64; 2], usize)>,
    unordered: bool,
    /// For each active pair, whether it was last chosen.
    marks: Vec<bool>,
    /// Whether a pair may have become active with both its sides asleep.
    idle: bool,
    /// Removed pairs, kept for their memory.
    spare: Vec<Pair>,
    pub element_filters: ElementFilters,
    pub filter: PairFilter,
    /// Events of pairs that were removed or filtered apart, for the next report.
    pub pending: Vec<Event>,
    pub(super) scratch: Vec<Mutex<Scratch>>,
}

impl Pairs {
    pub fn iter(&self) -> impl Iterator<Item = &Pair> {
        self.active.iter().chain(&self.dormant)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Pair> {
        self.active.iter_mut().chain(&mut self.dormant)
    }

    /// The pair of two colliders, given in either order.
    pub fn get(&self, ids: [ColliderId; 2]) -> Option<&Pair> {
        self.slots.get(&key(ids)).map(|slot| match *slot {
            Slot::Active(index) => &self.active[index],
            Slot::Dormant(index) => &self.dormant[index],
        })
    }

    /// Adds a pair, whose older collider comes first.
    pub(super) fn insert(
        &mut self,
        ids: [ColliderId; 2],
        colliders: &Colliders,
        verdict: Verdict,
        material: CombinedMaterial,
    ) {
        let (points, rows, rigid) = match self.spare.pop() {
            Some(spare) => (spare.points, spare.rows, spare.rigid),
            None => (Vec::new(), None, Rigid { patches: Vec::with_capacity(1), ..Rigid::default() }),
        };
        let sides = ids.map(|id| (colliders[id].actor, colliders[id].serial));
        self.put(Pair { points, rows, rigid, ..Pair::new(ids, sides, verdict, material) });
    }

    /// Removes a pair, if there is one. Its touch is reported as lost, and what it held is woken.
    pub fn remove(&mut self, ids: [ColliderId; 2], colliders: &Colliders, activity: &mut Activity) {
        if let Some(mut pair) = self.take(ids) {
            self.part(&mut pair, colliders, activity);
            self.spare.push(pair);
        }
    }

    /// Ends a pair's contact.
    pub(super) fn part(&mut self, pair: &mut Pair, colliders: &Colliders, activity: &mut Activity) {
        pair.touching = false;
        self.pending.extend(pair.event(colliders));
        if pair.linked {
            pair.actors.into_iter().for_each(|actor| activity.disturb(actor));
        }
        pair.clear();
    }

    /// Makes a kept pair active, and gives it.
    pub fn activate(&mut self, ids: [ColliderId; 2]) -> Option<&Pair> {
        if let Slot::Dormant(index) = *self.slots.get(&key(ids))?
            && let Verdict::Keep(_) = self.dormant[index].verdict
        {
            let pair = self.take(ids)?;
            self.put(pair);
        }
        self.get(ids)
    }

    /// Sets aside the pairs with both sides asleep. It looks only if someone `fell_asleep`, or pairs were added.
    pub fn deactivate(&mut self, activity: &Activity, fell_asleep: bool) {
        if !(std::mem::take(&mut self.idle) || fell_asleep) {
            return;
        }
        for index in (0..self.active.len()).rev() {
            let Pair { actors, colliders, .. } = self.active[index];
            if !actors.iter().any(|&actor| activity.is_awake(actor))
                && let Some(pair) = self.take(colliders)
            {
                self.put_aside(pair);
            }
        }
    }

    /// The indices of the active pairs, in an order that depends on their colliders alone, and those pairs.
    pub fn in_order(&mut self) -> (impl Iterator<Item = usize>, &mut [Pair]) {
        self.sort();
        (self.order.iter().map(|&(_, index)| index), &mut self.active)
    }

    /// Has all threads look for the few active pairs that one thread must then visit.
    pub fn choose(&mut self, workers: Workers, chosen: impl Fn(&Pair) -> bool + Sync) {
        self.marks.resize(self.active.len(), false);
        workers.for_each_chunk_mut(&mut self.marks, PAIRS_PER_TASK, |first, marks| {
            marks.iter_mut().zip(&self.active[first..]).for_each(|(mark, pair)| *mark = chosen(pair));
        });
    }

    /// Visits the pairs that have just been [chosen](Self::choose), [in order](Self::in_order).
    pub fn for_each_chosen(&mut self, mut visit: impl FnMut(&mut Pair)) {
        if self.marks.iter().fold(false, |any, mark| any | mark) {
            self.sort();
            let marked = self.order.iter().filter(|&&(_, index)| self.marks[index]);
            marked.for_each(|&(_, index)| visit(&mut self.active[index]));
        }
    }

    fn sort(&mut self) {
        if std::mem::take(&mut self.unordered) {
            self.order.clear();
            self.order.extend(self.active.iter().enumerate().map(|(index, pair)| (pair.serials, index)));
            self.order.sort_unstable();
        }
    }

    /// Files a pair as active if it is kept.
    pub(super) fn put(&mut self, pair: Pair) {
        if let Verdict::Keep(_) = pair.verdict {
            self.slots.insert(key(pair.colliders), Slot::Active(self.active.len()));
            self.active.push(pair);
            (self.unordered, self.idle) = (true, true);
        } else {
            self.put_aside(pair);
        }
    }

    fn put_aside(&mut self, pair: Pair) {
        self.slots.insert(key(pair.colliders), Slot::Dormant(self.dormant.len()));
        self.dormant.push(pair);
    }

    pub(super) fn take(&mut self, ids: [ColliderId; 2]) -> Option<Pair> {
        let slot = self.slots.remove(&key(ids))?;
        let (list, index) = match slot {
            Slot::Active(index) => (&mut self.active, index),
            Slot::Dormant(index) => (&mut self.dormant, index),
        };
        self.unordered |= matches!(slot, Slot::Active(_));
        let pair = list.swap_remove(index);
        if let Some(moved) = list.get(index).and_then(|moved| self.slots.get_mut(&key(moved.colliders))) {
            *moved = slot;
        }
        Some(pair)
    }
}

/// In a snapshot, which does not hold the filter.
impl Pairs {
    pub fn copy_from(&mut self, source: &Self) {
        let Self {
            active,
            dormant,
            slots,
            order,
            unordered,
            idle,
            element_filters,
            pending,
            spare: _,
            filter: _,
            scratch: _,
            marks: _,
        } = source;
        self.active.copy_from(active);
        self.dormant.copy_from(dormant);
        self.slots.clone_from(slots);
        self.order.clone_from(order);
        (self.unordered, self.idle) = (*unordered, *idle);
        self.element_filters.clone_from(element_filters);
        self.pending.clone_from(pending);
    }

    pub fn save(&self, record: &mut Record) {
        record.field("active_pairs", &self.active).field("dormant_pairs", &self.dormant);
        self.element_filters.save(record.field("pending_events", &self.pending).begin("element_filters"));
    }

    pub fn read(fields: &mut Fields, actors: &mut Actors, materials: &Materials) -> pliant_state::Result<Self> {
        let element_filters = fields.with("element_filters", |value| ElementFilters::read(value, actors))?;
        let mut pairs = Self { element_filters, pending: fields.read("pending_events")?, ..Self::default() };
        for (name, put) in [("active_pairs", Self::put as fn(&mut Self, Pair)), ("dormant_pairs", Self::put_aside)] {
            for mut pair in fields.read::<Vec<Pair>>(name)? {
                require(pairs.get(pair.colliders).is_none(), "a pair is listed twice")?;
                pair.reattach(actors, materials).map_err(|error| error.within(name))?;
                put(&mut pairs, pair);
            }
        }
        Ok(pairs)
    }
}

fn key([a, b]: [ColliderId; 2]) -> [ColliderId; 2] {
    [a.min(b), a.max(b)]
}
