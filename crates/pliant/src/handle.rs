//! Handles, and the two traits behind [`World::add`] and [`World::remove`].
//!
//! A handle carries a generation, so one that outlives its target is refused instead of reaching a successor.

use std::fmt;

use slotmap::{DefaultKey, Key};

use crate::World;
use crate::error::Result;

/// Any actor: a rigid body, a cloth, a soft body or a character. The typed handles convert into it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub(crate) hecs::Entity);

impl ActorId {
    /// A small number that no other live actor has, for tables.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.id() as usize
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "actor {:?}", self.0)
    }
}

/// Declares the handle of one type of actor.
macro_rules! actor_handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) $crate::ActorId);

        impl From<$name> for $crate::ActorId {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl PartialEq<$name> for $crate::ActorId {
            fn eq(&self, other: &$name) -> bool {
                *self == other.0
            }
        }
    };
}

actor_handle!(
    /// A rigid body.
    BodyId
);
actor_handle!(
    /// A cloth.
    ClothId
);
actor_handle!(
    /// A soft body.
    SoftBodyId
);
actor_handle!(
    /// A character.
    CharacterId
);

/// Declares the handle of something that is kept in a slot map.
macro_rules! slot_handle {
    ($(#[$doc:meta])* $name:ident, $word:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) DefaultKey);

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {:?}", $word, self.0.data())
            }
        }
    };
}

slot_handle!(
    /// A joint.
    JointId, "joint"
);
slot_handle!(
    /// An attachment.
    AttachmentId, "attachment"
);
slot_handle!(
    /// An element filter.
    ElementFilterId, "element filter"
);
slot_handle!(
    /// A contact material in a world.
    MaterialId, "material"
);

/// What [`World::add`] takes: an actor's description, a joint, an attachment, an element filter or a material.
///
/// Its methods are plumbing: do not call or implement them.
pub trait Addable {
    /// The handle that it gets.
    type Id;

    /// Checks it, and adds it to `world`.
    ///
    /// # Errors
    ///
    /// If it is invalid. The world must then be as it was.
    #[doc(hidden)]
    fn add_to(self, world: &mut World) -> Result<Self::Id>;
}

/// What [`World::remove`] takes: any handle.
///
/// Its methods are plumbing: do not call or implement them.
pub trait Removable {
    /// Removes its target from `world`.
    ///
    /// # Errors
    ///
    /// If the handle is stale. The world must then be as it was.
    #[doc(hidden)]
    fn remove_from(self, world: &mut World) -> Result<()>;
}

impl<T: Into<ActorId>> Removable for T {
    fn remove_from(self, world: &mut World) -> Result<()> {
        world.remove_actor(self.into())
    }
}
