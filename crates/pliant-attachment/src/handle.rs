//! Names of actors that carry their kind in their type, so that an [`Anchor`](crate::Anchor) must suit its actor.

/// A typed name of an actor. An engine implements these traits for its handles; without one, wrap any id in
/// [`Surface`], [`Volume`] or [`Rigid`].
pub trait Handle {
    /// The name that actors of every kind share.
    type Id;

    /// This actor's name, without its kind.
    fn id(self) -> Self::Id;
}

/// Names cloth or a soft body.
pub trait DeformableHandle: Handle {}

/// Names cloth.
pub trait SurfaceHandle: DeformableHandle {}

/// Names a soft body.
pub trait VolumeHandle: DeformableHandle {}

/// Names a rigid body.
pub trait RigidHandle: Handle {}

macro_rules! typed_id {
    ($name:ident, $doc:literal, $($kind:ident),+) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name<Id>(pub Id);

        impl<Id> Handle for $name<Id> {
            type Id = Id;

            fn id(self) -> Id {
                self.0
            }
        }

        $(impl<Id> $kind for $name<Id> {})+
    };
}

typed_id!(Surface, "Marks an id as that of cloth.", DeformableHandle, SurfaceHandle);
typed_id!(Volume, "Marks an id as that of a soft body.", DeformableHandle, VolumeHandle);
typed_id!(Rigid, "Marks an id as that of a rigid body.", RigidHandle);
