//! The names that a scene gives to the things in its world.

use std::collections::HashMap;
use std::path::PathBuf;

use pliant::{ActorId, AttachmentId, BodyId, CharacterId, ClothId, ElementFilterId, JointId, SoftBodyId, World};

use crate::error::Fault;

/// A named actor of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Actor {
    /// Its name.
    pub name: String,
    /// Its handle in the scene's world, which goes stale if it is removed.
    pub handle: Handle,
    /// The sRGB colours that the scene gives it, if any.
    pub colors: Vec<[u8; 3]>,
}

/// The handle of an actor of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    /// A `[[rigid_body]]`.
    Body(BodyId),
    /// A `[[cloth]]`.
    Cloth(ClothId),
    /// A `[[soft_body]]`.
    SoftBody(SoftBodyId),
    /// A `[[character]]`.
    Character(CharacterId),
}

impl Handle {
    /// The typed handle of a live actor.
    pub fn of(world: &World, actor: ActorId) -> Option<Self> {
        let rigid = || world.as_body(actor).map(Self::Body).or_else(|| world.as_character(actor).map(Self::Character));
        world.as_cloth(actor).map(Self::Cloth).or_else(|| world.as_soft_body(actor).map(Self::SoftBody)).or_else(rigid)
    }
}

impl From<Handle> for ActorId {
    fn from(handle: Handle) -> Self {
        match handle {
            Handle::Body(id) => id.into(),
            Handle::Cloth(id) => id.into(),
            Handle::SoftBody(id) => id.into(),
            Handle::Character(id) => id.into(),
        }
    }
}

/// Anything that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    Actor(Handle),
    Joint(JointId),
    Attachment(AttachmentId),
    ElementFilter(ElementFilterId),
}

/// The maps are only looked into. Lists come from the vectors, which are in the order of the scene.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub actors: Vec<Actor>,
    pub all: Vec<(String, Named)>,
    pub mesh_files: HashMap<ActorId, PathBuf>,
    by_name: HashMap<String, Named>,
    by_actor: HashMap<ActorId, usize>,
}

impl Names {
    pub fn is_taken(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn add(&mut self, name: &str, named: Named) {
        self.all.push((name.to_owned(), named));
        self.by_name.insert(name.to_owned(), named);
    }

    pub fn add_actor(&mut self, actor: Actor) {
        self.add(&actor.name, Named::Actor(actor.handle));
        self.by_actor.insert(actor.handle.into(), self.actors.len());
        self.actors.push(actor);
    }

    pub fn find(&self, name: &str) -> Result<Named, Fault> {
        let known = self.all.iter().map(|(name, _)| name.as_str());
        self.by_name.get(name).copied().ok_or_else(|| Fault::unknown("name", name, known))
    }

    pub fn find_actor(&self, name: &str) -> Result<Handle, Fault> {
        match self.by_name.get(name) {
            Some(&Named::Actor(handle)) => Ok(handle),
            _ => Err(Fault::unknown("actor", name, self.actors.iter().map(|actor| actor.name.as_str()))),
        }
    }

    pub fn name_of(&self, named: Named) -> Option<&str> {
        self.all.iter().find(|(_, other)| *other == named).map(|(name, _)| name.as_str())
    }

    /// An actor's place in `actors`, even after it has been removed.
    pub fn number_of(&self, actor: ActorId) -> Option<usize> {
        self.by_actor.get(&actor).copied()
    }
}
