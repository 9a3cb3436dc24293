//! A world's element filters, compiled for each pair of actors.

use std::collections::BTreeMap;

use pliant_filter::{ElementFilterSet, Feature, FilterKey};
use pliant_solver::obstacle::Exempt;
use pliant_state::{FileError, Value, Writer};

use super::ElementFilter;
use crate::actor::{Actor, component};
use crate::hash::Digest;
use crate::slots::Slots;
use crate::{ActorId, Actors, ElementFilterId, Side};

#[derive(Clone, Debug, Default)]
pub(crate) struct ElementFilters {
    slots: Slots<ElementFilter>,
    /// For two actors, the lesser first.
    compiled: BTreeMap<[ActorId; 2], Compiled>,
}

#[derive(Clone, Debug)]
struct Compiled {
    set: ElementFilterSet,
    /// Oldest first.
    filters: Vec<ElementFilterId>,
    /// What the set calls each of those.
    keys: Vec<FilterKey>,
    /// If one side is a rigid body, the other's particles that pass through it.
    particles: Exempt,
}

/// What the filters on one pair of actors let pass. Its methods take the sides in the order in which it was asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exemptions<'a> {
    compiled: &'a Compiled,
    swapped: bool,
}

impl<'a> Exemptions<'a> {
    /// Whether the pair needs no contact search at all.
    pub fn everything(self) -> bool {
        self.compiled.set.filters_everything()
    }

    /// Whether a contact is to be dropped. Vertices are particles, and elements are the user's.
    #[inline]
    pub fn exempts(self, a: Feature, b: Feature) -> bool {
        if self.swapped { self.compiled.set.exempts(b, a) } else { self.compiled.set.exempts(a, b) }
    }

    /// Whether two of the user's elements are filtered against each other.
    pub fn cover(self, a: u32, b: u32) -> bool {
        if self.swapped { self.compiled.set.filters_elements(b, a) } else { self.compiled.set.filters_elements(a, b) }
    }

    /// The particles that pass through the rigid side.
    pub fn particles(self) -> Exempt {
        self.compiled.particles.clone()
    }

    /// Oldest first.
    pub fn filters(self) -> &'a [ElementFilterId] {
        &self.compiled.filters
    }
}

impl ElementFilters {
    pub fn get(&self, id: ElementFilterId) -> Option<&ElementFilter> {
        self.slots.get(id.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = &ElementFilter> {
        self.slots.values()
    }

    /// The filters on two actors, if there are any. The same actor twice gives those on its self-collision.
    pub fn between(&self, a: ActorId, b: ActorId) -> Option<Exemptions<'_>> {
        self.compiled.get(&key([a, b])).map(|compiled| Exemptions { compiled, swapped: a > b })
    }

    /// Adds `filter`, whose groups have passed as `checked`.
    pub(super) fn insert(
        &mut self,
        filter: ElementFilter,
        checked: pliant_filter::ElementFilter,
        actors: &mut Actors,
    ) -> ElementFilterId {
        let (pair, id) = (filter.actors, ElementFilterId(self.slots.insert(filter)));
        self.compile(id, checked, actors);
        pair.into_iter().for_each(|actor| actors.activity.rouse(actor));
        id
    }

    fn compile(&mut self, id: ElementFilterId, checked: pliant_filter::ElementFilter, actors: &mut Actors) {
        let filter = &self.slots[id.0];
        let pair @ [a, b] = key(filter.actors);
        let compiled = self.compiled.entry(pair).or_insert_with(|| Compiled {
            set: if a == b { ElementFilterSet::within_actor() } else { ElementFilterSet::between_actors() },
            filters: Vec::new(),
            keys: Vec::new(),
            particles: Exempt::default(),
        });
        let deformables = pair.map(|actor| actors.deformable_ref(actor).ok());
        let particles = |side: Side, element| {
            let own = deformables[side.index()].as_ref();
            own.map(|own| own.interior.element_particles(element)).into_iter().flatten().flatten()
        };
        let filter_key =
            compiled.set.insert(&if pair == filter.actors { checked } else { checked.swapped() }, particles);
        compiled.keys.push(filter_key);
        compiled.filters.push(id);
        compiled.mark_particles(pair, actors);
        drop(deformables);
        change_lists(pair, actors, |filters| filters.push(id));
    }

    pub fn remove(&mut self, id: ElementFilterId, actors: &mut Actors) -> Option<ElementFilter> {
        let filter = self.slots.remove(id.0)?;
        let pair = key(filter.actors);
        let compiled = self.compiled.get_mut(&pair).expect("every filter is compiled");
        let place = compiled.filters.iter().position(|&other| other == id).expect("every filter is listed");
        compiled.filters.remove(place);
        compiled.set.remove(compiled.keys.remove(place));
        if compiled.filters.is_empty() {
            self.compiled.remove(&pair);
        } else {
            compiled.mark_particles(pair, actors);
        }
        change_lists(pair, actors, |filters| filters.retain(|&other| other != id));
        pair.into_iter().for_each(|actor| actors.activity.rouse(actor));
        Some(filter)
    }

    pub fn save(&self, out: &mut Writer) {
        out.value(&self.slots);
    }

    pub fn read(value: Value, actors: &mut Actors) -> pliant_state::Result<Self> {
        let mut all = Self { slots: value.read()?, ..Self::default() };
        for key in all.slots.oldest_first() {
            let checked = all.slots[key].checked(actors).map_err(FileError::invalid)?;
            all.compile(ElementFilterId(key), checked, actors);
        }
        Ok(all)
    }
}

impl Compiled {
    /// Asks the set once for every particle, so that an obstacle, which meets all of them in every substep, need not.
    fn mark_particles(&mut self, pair: [ActorId; 2], actors: &Actors) {
        let (own, swapped) = match pair.map(|actor| actors.deformable_ref(actor).ok()) {
            [Some(own), None] => (own, false),
            [None, Some(own)] => (own, true),
            _ => return,
        };
        let exemptions = Exemptions { compiled: self, swapped };
        let passes = |particle| exemptions.exempts(Feature::Vertex(particle), Feature::Body);
        self.particles = Exempt::new(own.particles.count(), passes);
    }
}

impl ElementFilter {
    pub(crate) fn digest(&self, actors: &Actors, digest: &mut Digest) {
        for (&actor, groups) in self.actors.iter().zip(&self.groups) {
            digest.numbers(&[actors.activity.serial(actor), groups.counts().len() as u64]);
            digest.numbers(groups.counts()).numbers(groups.indices());
        }
    }
}

/// Changes the list of filters that each of one or two actors has.
fn change_lists([a, b]: [ActorId; 2], actors: &mut Actors, change: impl Fn(&mut Vec<ElementFilterId>)) {
    for actor in std::iter::once(a).chain((b != a).then_some(b)) {
        change(&mut component::<Actor>(&mut actors.ecs, actor).element_filters);
    }
}

fn key([a, b]: [ActorId; 2]) -> [ActorId; 2] {
    [a.min(b), a.max(b)]
}
