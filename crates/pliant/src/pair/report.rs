//! What users learn about pairs: events, forces and points.

use glam::{DVec3, Vec3};
use pliant_collision::overlaps;
use pliant_schedule::Context;

use super::{Pair, Pairs};
use crate::actor::Actor;
use crate::collider::Colliders;
use crate::error::Result;
use crate::{ActorId, Actors, CombinedMaterial, Event, EventKind, Events, Frame, PairFlags, World};

/// Tests the triggers where the step has left them, and turns every change of touch into an event.
pub(crate) fn report(context: &Context) {
    let (colliders, pairs) = (&context.read::<Actors>().colliders, context.write::<Pairs>());
    let (frame, Events(events)) = (context.read::<Frame>(), context.write());
    if frame.is_first() {
        events.clear();
    }
    events.append(&mut pairs.pending);
    pairs.choose(context.workers(), Pair::may_have_news);
    pairs.for_each_chosen(|pair| {
        if pair.has(PairFlags::TRIGGER)
            && let Some([a, b]) = colliders.solids(pair.colliders)
        {
            pair.touching |= overlaps(a.placed(), b.placed());
        }
        events.extend(pair.event(colliders).filter(|event| event.kind != EventKind::TouchPersists || frame.is_last()));
    });
}

impl Pair {
    #[inline]
    fn may_have_news(&self) -> bool {
        self.touching != self.reported || self.has(PairFlags::TRIGGER) || self.has(PairFlags::TOUCH_PERSISTS)
    }

    /// What has happened since the last call, if the flags ask for it.
    #[inline]
    pub(super) fn event(&mut self, colliders: &Colliders) -> Option<Event> {
        let trigger = self.has(PairFlags::TRIGGER);
        let (flag, kind) = match (std::mem::replace(&mut self.reported, self.touching), self.touching) {
            (false, true) => {
                (PairFlags::TOUCH_FOUND, if trigger { EventKind::TriggerEnter } else { EventKind::TouchFound })
            }
            (true, false) => {
                (PairFlags::TOUCH_LOST, if trigger { EventKind::TriggerExit } else { EventKind::TouchLost })
            }
            (true, true) => (PairFlags::TOUCH_PERSISTS, EventKind::TouchPersists),
            (false, false) => return None,
        };
        self.has(flag).then(|| Event { kind, actors: self.actors, shapes: self.colliders.map(|id| colliders[id].part) })
    }
}

/// One place where two actors touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// In the world, midway between the surfaces, in metres.
    pub position: DVec3,
    /// The unit direction in which the first actor is pushed.
    pub normal: Vec3,
    /// The gap in metres; negative where they overlap.
    pub separation: f32,
    /// The mean force along the normal over the last step, in newtons.
    pub normal_force: f32,
    /// On each side that is a deformable, the triangle or tetrahedron, in your numbering.
    pub elements: [Option<u32>; 2],
}

/// Two shapes or deformables that touch.
#[derive(Clone, Copy, Debug)]
pub struct Contact<'a> {
    pair: &'a Pair,
    parts: [usize; 2],
    /// Whether the sides are given in the opposite order to the pair's.
    swapped: bool,
}

impl<'a> Contact<'a> {
    fn new(pair: &'a Pair, colliders: &Colliders) -> Option<Self> {
        let wanted = pair.has(PairFlags::CONTACT_FORCES) || pair.has(PairFlags::CONTACT_POINTS);
        (pair.touching && wanted && !pair.has(PairFlags::TRIGGER)).then(|| Self {
            pair,
            parts: pair.colliders.map(|id| colliders[id].part),
            swapped: false,
        })
    }

    /// The two actors.
    pub fn actors(&self) -> [ActorId; 2] {
        self.ordered(self.pair.actors)
    }

    /// The number of each body's shape; 0 for a deformable.
    pub fn shapes(&self) -> [usize; 2] {
        self.ordered(self.parts)
    }

    /// The mean force on the first actor over the last frame, friction included, in newtons. Sleepers keep theirs.
    pub fn force(&self) -> Vec3 {
        if self.swapped { -self.pair.force } else { self.pair.force }
    }

    /// The two sides' materials, combined.
    pub fn material(&self) -> CombinedMaterial {
        self.pair.material
    }

    /// Where they touch. Rigid bodies always tell; a deformable does if the pair has [`PairFlags::CONTACT_POINTS`].
    pub fn points(&self) -> impl Iterator<Item = ContactPoint> + use<'a> {
        let (contact, rigid) = (*self, &self.pair.rigid);
        let points =
            rigid.patches.iter().flat_map(|patch| patch.report(rigid.size)).chain(self.pair.points.iter().copied());
        points.map(move |point| ContactPoint {
            normal: if contact.swapped { -point.normal } else { point.normal },
            elements: contact.ordered(point.elements),
            ..point
        })
    }

    fn ordered<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.swapped { [b, a] } else { [a, b] }
    }
}

impl World {
    /// All pairs that touch, awake or asleep, and whose flags ask for forces or points, as the default ones do.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<'_>> {
        self.pairs.iter().filter_map(|pair| Contact::new(pair, &self.actors.colliders))
    }

    /// Those of the [`contacts`](Self::contacts) that one actor has, each with that actor first.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn contacts_of(&self, actor: impl Into<ActorId>) -> Result<impl Iterator<Item = Contact<'_>>> {
        let (id, colliders) = (actor.into(), &self.actors.colliders);
        let actor = self.actors.get::<Actor>(id)?;
        let own = (0..actor.colliders.len()).map(move |part| actor.colliders[part]);
        let pairs =
            own.flat_map(move |own| colliders.partners(own).filter_map(move |other| self.pairs.get([own, other])));
        Ok(pairs
            .filter_map(move |pair| Some(Contact { swapped: pair.actors[0] != id, ..Contact::new(pair, colliders)? })))
    }
}
