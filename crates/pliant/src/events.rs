//! What began and ended in a step.

use std::ops::Deref;

use pliant_state::{choice, record};

use crate::{ActorId, AttachmentId};

/// What happened to a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The two began to touch.
    TouchFound,
    /// They still touch, and one is awake. Only pairs with [`PairFlags::TOUCH_PERSISTS`](crate::PairFlags) report this.
    TouchPersists,
    /// They stopped touching, were filtered apart, or one was removed.
    TouchLost,
    /// One entered the other, which is a trigger.
    TriggerEnter,
    /// It left, was filtered out, or one was removed.
    TriggerExit,
    /// An attachment between them passed its breaking force, and is gone. If it was to the world, both are its one actor.
    AttachmentBroken(AttachmentId),
}

/// Something that happened to a pair of shapes or deformables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To whom. A handle is stale if the event tells of its removal.
    pub actors: [ActorId; 2],
    /// The number of each body's shape; 0 for a deformable.
    pub shapes: [usize; 2],
}

choice!(EventKind { TouchFound, TouchPersists, TouchLost, TriggerEnter, TriggerExit, AttachmentBroken(attachment) });
record!(Event { kind, actors, shapes });

impl Event {
    /// The actor that `actor` met or left, if it is one of the two.
    pub fn other(&self, actor: impl Into<ActorId>) -> Option<ActorId> {
        let actor = actor.into();
        self.actors.iter().position(|&side| side == actor).map(|side| self.actors[1 - side])
    }
}

/// The events of this step so far, as a resource for jobs of your own. It dereferences to a slice.
#[derive(Clone, Debug, Default)]
pub struct Events(pub(crate) Vec<Event>);

impl Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}
