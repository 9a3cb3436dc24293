//! Handles, and the two traits behind [`World::add`] and [`World::remove`].
//!
//! A handle carries a generation, so one that outlives its target is refused instead of reaching a successor.

use std::fmt;

use pliant_state::{State, Value, Writer};

use crate::World;
use crate::error::Result;
use crate::recording::Command;
use crate::slots::Key;

/// Any actor: a rigid body, a cloth, a soft body or a character. The typed handles convert into it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub(crate) hecs::Entity);

impl ActorId {
    /// A number to keep in a save file beside a [`Snapshot`](crate::Snapshot), in which the handle stays valid.
    pub fn to_bits(self) -> u64 {
        self.0.to_bits().get()
    }

    /// The handle that gave this number, if any can have. [`World::as_body`] and its like give the typed one.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Key::from_bits(bits).map(Self::from_key)
    }

    pub(crate) fn from_key(key: Key) -> Self {
        Self(hecs::Entity::from_bits(key.to_bits()).expect("a key has a generation"))
    }

    pub(crate) fn key(self) -> Key {
        Key::from_bits(self.to_bits()).expect("an entity has a generation")
    }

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

/// Stores a handle as what it wraps.
macro_rules! stored_handle {
    ($name:ident) => {
        impl pliant_state::State for $name {
            fn save(&self, out: &mut pliant_state::Writer) {
                out.value(&self.0);
            }

            fn read(value: pliant_state::Value) -> pliant_state::Result<Self> {
                value.read().map(Self)
            }
        }
    };
}

pub(crate) use stored_handle;

impl State for ActorId {
    fn save(&self, out: &mut Writer) {
        out.value(&self.key());
    }

    fn read(value: Value) -> pliant_state::Result<Self> {
        value.read().map(Self::from_key)
    }
}

/// Declares the handle of one type of actor.
macro_rules! actor_handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) $crate::ActorId);

        stored_handle!($name);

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

/// Declares the handle of something that is no actor.
macro_rules! slot_handle {
    ($(#[$doc:meta])* $name:ident, $word:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Key);

        stored_handle!($name);

        impl $name {
            /// A number to keep in a save file beside a [`Snapshot`](crate::Snapshot), in which the handle stays valid.
            pub fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The handle that gave this number, if any can have.
            pub fn from_bits(bits: u64) -> Option<Self> {
                Key::from_bits(bits).map(Self)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {:?}", $word, self.0)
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
        let actor = self.into();
        world.as_one_command(|| Command::RemoveActor(actor), |world| world.remove_actor(actor))
    }
}
