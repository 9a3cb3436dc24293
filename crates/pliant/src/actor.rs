//! What all actors have in common: an entity, colliders, and being awake or asleep.
//!
//! Only awake actors cost time. A static or kinematic body counts as awake for the step in which it moves.

use std::collections::BTreeSet;
use std::fmt;

use hecs::{Component, DynamicBundle, EntityBuilder};
use pliant_state::{record, state};

use crate::character::Crowd;
use crate::collider::{Collider, ColliderId, Colliders};
use crate::error::Result;
use crate::recording::Journal;
use crate::slots::Slots;
use crate::{ActorId, ActorKind, AttachmentId, ElementFilterId, Error, JointId};

/// The component that every actor has.
#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub kind: ActorKind,
    /// One for each of a body's shapes, in the user's order; or one for a whole deformable.
    pub colliders: Vec<ColliderId>,
    pub joints: Vec<JointId>,
    pub attachments: Vec<AttachmentId>,
    pub element_filters: Vec<ElementFilterId>,
    pub user_data: u64,
    pub can_sleep: bool,
}

state!(Actor {
    kept: [colliders, user_data, can_sleep],
    derived: [kind, joints, attachments, element_filters],
    new: |_| Ok(Actor::new(ActorKind::Static)),
});

impl Actor {
    fn new(kind: ActorKind) -> Self {
        let (colliders, joints, attachments, element_filters) = Default::default();
        Self { kind, colliders, joints, attachments, element_filters, user_data: 0, can_sleep: true }
    }
}

/// The actors of a world, as a resource for jobs of your own.
#[derive(Default)]
pub struct Actors {
    /// These name the entities.
    pub(crate) keys: Slots<()>,
    pub(crate) ecs: hecs::World,
    pub(crate) colliders: Colliders,
    pub(crate) activity: Activity,
    pub(crate) crowd: Crowd,
    /// It is here so that what jobs do to actors is recorded too.
    pub(crate) journal: Journal,
    /// Those whose numbers have overflowed in this run of the step.
    pub(crate) overflowed: Vec<ActorId>,
}

impl Actors {
    /// Adds an awake actor with these components besides [`Actor`], and as yet no collider.
    pub(crate) fn spawn(&mut self, kind: ActorKind, components: impl DynamicBundle) -> ActorId {
        let id = ActorId::from_key(self.keys.insert(()));
        self.ecs.spawn_at(id.0, EntityBuilder::new().add(Actor::new(kind)).add_bundle(components).build());
        self.activity.insert(id, kind.is_simulated());
        id
    }

    /// Gives a live actor one more collider.
    pub(crate) fn attach(&mut self, mut collider: Collider) -> ColliderId {
        let actor = component::<Actor>(&mut self.ecs, collider.actor);
        collider.part = actor.colliders.len();
        let id = self.colliders.insert(collider);
        actor.colliders.push(id);
        id
    }

    /// A component of an actor that the user names.
    pub(crate) fn get<T: Component>(&self, id: ActorId) -> Result<hecs::Ref<'_, T>> {
        self.ecs.get::<&T>(id.0).map_err(|_| Error::StaleActor(id))
    }

    /// As [`get`](Self::get), to change.
    pub(crate) fn get_mut<T: Component>(&mut self, id: ActorId) -> Result<&mut T> {
        self.ecs.query_one_mut::<&mut T>(id.0).map_err(|_| Error::StaleActor(id))
    }

    pub(crate) fn wake_all(&mut self) {
        self.ecs.iter().for_each(|entity| self.activity.rouse(ActorId(entity.entity())));
    }

    pub(crate) fn wake_cloths(&mut self) {
        for (entity, actor) in self.ecs.query_mut::<(hecs::Entity, &Actor)>() {
            if actor.kind == ActorKind::Surface {
                self.activity.wake(ActorId(entity));
            }
        }
    }
}

impl fmt::Debug for Actors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Actors").field("count", &self.ecs.len()).finish_non_exhaustive()
    }
}

/// A component of an actor that the world itself refers to, and which is therefore there.
#[inline]
pub(crate) fn component<T: Component>(ecs: &mut hecs::World, id: ActorId) -> &mut T {
    ecs.query_one_mut::<&mut T>(id.0).expect("the world refers only to live actors")
}

/// Who is awake. This is a table beside the entities, because every pair asks it about both its actors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Activity {
    /// By [`ActorId::index`].
    states: Vec<State>,
    /// Oldest first once [`sort`](Self::sort) has run. That order, and never the entities', is the order of work.
    awake: Vec<ActorId>,
    unsorted: bool,
    /// Those whose pairs and neighbours are yet to be woken.
    stirred: Vec<ActorId>,
    added: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct State {
    serial: u64,
    simulated: bool,
    awake: bool,
    /// For how many seconds it has been still.
    rested: f32,
}

/// What a file says of one actor's activity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wakefulness {
    serial: u64,
    awake: bool,
    stirred: bool,
    rested: f32,
}

record!(Wakefulness { serial, awake, stirred, rested });

state!(Activity { kept: [added], derived: [states, awake, unsorted, stirred] });

impl Activity {
    /// Gives what to store of each actor.
    pub fn to_store(&self) -> impl Fn(ActorId) -> Wakefulness {
        let stirred: BTreeSet<_> = self.stirred.iter().copied().collect();
        move |id| {
            let State { serial, awake, rested, .. } = self.states[id.index()];
            Wakefulness { serial, awake, stirred: stirred.contains(&id), rested }
        }
    }

    /// Takes in an actor from a file, after all with a lower index. `None` if it is younger than the world.
    pub fn readmit(&mut self, id: ActorId, simulated: bool, stored: Wakefulness) -> Option<()> {
        let Wakefulness { serial, awake, stirred, rested } = stored;
        self.states.resize(id.index(), State::default());
        self.states.push(State { serial, simulated, awake, rested });
        self.awake.extend(awake.then_some(id));
        self.stirred.extend((awake && stirred).then_some(id));
        self.unsorted = true;
        (serial < self.added && self.added < u64::MAX / 2).then_some(())
    }
}

impl Activity {
    fn insert(&mut self, id: ActorId, simulated: bool) {
        if self.states.len() <= id.index() {
            self.states.resize(id.index() + 1, State::default());
        }
        self.states[id.index()] = State { serial: self.added, simulated, ..State::default() };
        self.added += 1;
        self.wake(id);
    }

    pub fn remove(&mut self, id: ActorId) {
        if std::mem::take(&mut self.states[id.index()]).awake {
            self.awake.retain(|&other| other != id);
            self.stirred.retain(|&other| other != id);
        }
    }

    /// How many actors were ever added.
    pub fn added(&self) -> u64 {
        self.added
    }

    /// Its number among all the actors that were ever added.
    pub fn serial(&self, id: ActorId) -> u64 {
        self.states[id.index()].serial
    }

    #[inline]
    pub fn is_awake(&self, id: ActorId) -> bool {
        self.states[id.index()].awake
    }

    /// Whether contacts move it, so that it joins islands.
    #[inline]
    pub fn is_simulated(&self, id: ActorId) -> bool {
        self.states[id.index()].simulated
    }

    pub fn set_simulated(&mut self, id: ActorId, simulated: bool) {
        self.states[id.index()].simulated = simulated;
    }

    /// Wakes an actor, and starts its time at rest anew. The step wakes all that it is linked to.
    pub fn wake(&mut self, id: ActorId) {
        self.states[id.index()].rested = 0.0;
        if !std::mem::replace(&mut self.states[id.index()].awake, true) {
            self.awake.push(id);
            self.stirred.push(id);
            self.unsorted = true;
        }
    }

    /// As [`wake`](Self::wake), unless the actor is static or kinematic.
    pub fn rouse(&mut self, id: ActorId) {
        if self.is_simulated(id) {
            self.wake(id);
        }
    }

    /// Wakes an actor that something has happened to, if it is asleep and would respond.
    #[inline]
    pub fn disturb(&mut self, id: ActorId) {
        if self.is_simulated(id) && !self.is_awake(id) {
            self.wake(id);
        }
    }

    pub fn next_stirred(&mut self) -> Option<ActorId> {
        self.stirred.pop()
    }

    pub fn sort(&mut self) {
        if std::mem::take(&mut self.unsorted) {
            self.awake.sort_unstable_by_key(|id| self.states[id.index()].serial);
        }
    }

    pub fn awake(&self) -> &[ActorId] {
        &self.awake
    }

    /// Notes whether an actor was still for the last `dt` seconds. Every member of an island must, or none sleeps.
    #[inline]
    pub fn note_stillness(&mut self, id: ActorId, still: bool, dt: f32) {
        let rested = &mut self.states[id.index()].rested;
        *rested = if still { *rested + dt } else { 0.0 };
    }

    /// For how many seconds it has been still.
    #[inline]
    pub fn rested(&self, id: ActorId) -> f32 {
        self.states[id.index()].rested
    }

    /// Puts an actor to sleep. [`drop_sleepers`](Self::drop_sleepers) must follow.
    pub fn put_to_sleep(&mut self, id: ActorId) {
        self.states[id.index()].awake = false;
    }

    /// Brings the lists up to date, and tells whether anyone has fallen asleep.
    pub fn drop_sleepers(&mut self) -> bool {
        let before = self.awake.len();
        self.awake.retain(|id| self.states[id.index()].awake);
        self.stirred.retain(|id| self.states[id.index()].awake);
        self.awake.len() < before
    }
}
