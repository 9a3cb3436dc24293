//! The world, and what can be done to any actor in it.

use std::fmt;

use crate::actor::{Actor, Actors};
use crate::attachment::Attachments;
use crate::collider::{Collider, ColliderId};
use crate::error::Result;
use crate::island::Islands;
use crate::jobs::Schedule;
use crate::joint::Joints;
use crate::material::Materials;
use crate::pair::Pairs;
use crate::recording::Command;
use crate::settings::Settings;
use crate::warning::Watch;
use crate::{ActorId, ActorKind, Addable, Event, Events, FilterData, MaterialId, Removable};

/// Actors, what ties them together, and the step that moves them.
///
/// A new world has Earth's gravity along -y, and runs on the calling thread.
#[derive(Default)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) materials: Materials,
    pub(crate) actors: Actors,
    pub(crate) pairs: Pairs,
    pub(crate) joints: Joints,
    pub(crate) attachments: Attachments,
    pub(crate) islands: Islands,
    pub(crate) events: Events,
    pub(crate) schedule: Schedule,
    pub(crate) watch: Watch,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an actor, a joint, an attachment, an element filter or a material, and gives its handle.
    ///
    /// # Errors
    ///
    /// If one of its values is invalid, or it names a stale handle.
    pub fn add<T: Addable>(&mut self, item: T) -> Result<T::Id> {
        item.add_to(self)
    }

    /// Removes what a handle stands for.
    ///
    /// An actor takes its joints, attachments and element filters with it, and wakes what it touched or held. The next
    /// step reports its touches as lost.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or stands for a material that is in use.
    pub fn remove(&mut self, id: impl Removable) -> Result<()> {
        id.remove_from(self)
    }

    /// What began and ended in the last step, or through changes before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// All actors, oldest first.
    pub fn actors(&self) -> Vec<ActorId> {
        let mut actors: Vec<_> = self.actors.ecs.iter().map(|entity| ActorId(entity.entity())).collect();
        actors.sort_unstable_by_key(|&id| self.actors.activity.serial(id));
        actors
    }

    /// Whether the handle is live.
    pub fn contains(&self, actor: impl Into<ActorId>) -> bool {
        self.actors.ecs.contains(actor.into().0)
    }

    /// What sort of actor this is.
    ///
    /// # Errors
    ///
    /// If the handle is stale, as for all that follow.
    pub fn kind(&self, actor: impl Into<ActorId>) -> Result<ActorKind> {
        Ok(self.actors.get::<Actor>(actor.into())?.kind)
    }

    /// The number that you keep with an actor; 0 unless it was set.
    pub fn user_data(&self, actor: impl Into<ActorId>) -> Result<u64> {
        Ok(self.actors.get::<Actor>(actor.into())?.user_data)
    }

    /// Keeps a number of yours with an actor, such as its entity in your game.
    pub fn set_user_data(&mut self, actor: impl Into<ActorId>, data: u64) -> Result<()> {
        let actor = actor.into();
        self.actors.journal.note(|| Command::SetUserData(actor, data));
        self.actors.get_mut::<Actor>(actor)?.user_data = data;
        Ok(())
    }

    /// Whether an actor costs no time: it has come to rest, or is a static or kinematic body that did not move.
    pub fn is_sleeping(&self, actor: impl Into<ActorId>) -> Result<bool> {
        let actor = actor.into();
        self.actors.get::<Actor>(actor).map(|_| !self.actors.activity.is_awake(actor))
    }

    /// Wakes an actor, and with the next step all that it touches or is tied to.
    pub fn wake(&mut self, actor: impl Into<ActorId>) -> Result<()> {
        let actor = actor.into();
        self.actors.journal.note(|| Command::Wake(actor));
        self.actors.get::<Actor>(actor)?;
        self.actors.activity.wake(actor);
        Ok(())
    }

    /// Allows an actor to fall asleep, as it may at first, or keeps it and its island awake.
    pub fn set_can_sleep(&mut self, actor: impl Into<ActorId>, can_sleep: bool) -> Result<()> {
        let actor = actor.into();
        self.actors.journal.note(|| Command::SetCanSleep(actor, can_sleep));
        self.actors.get_mut::<Actor>(actor)?.can_sleep = can_sleep;
        if !can_sleep {
            self.actors.activity.disturb(actor);
        }
        Ok(())
    }

    /// Gives a deformable, or every shape of a body, a material; `None` is the default one.
    pub fn set_material(&mut self, actor: impl Into<ActorId>, material: impl Into<Option<MaterialId>>) -> Result<()> {
        let (actor, material) = (actor.into(), material.into());
        self.actors.journal.note(|| Command::SetMaterial(actor, material));
        let material = self.materials.check(material)?;
        self.change_colliders(actor, |collider| collider.material = material)
    }

    /// Gives a deformable, or every shape of a body, filter data. If they differ, pairs that were not killed are judged
    /// again.
    pub fn set_filter(&mut self, actor: impl Into<ActorId>, data: impl Into<FilterData>) -> Result<()> {
        let (actor, data) = (actor.into(), data.into());
        self.actors.journal.note(|| Command::SetFilter(actor, data));
        self.change_colliders(actor, |collider| collider.filter.data = data)
    }

    pub(crate) fn colliders_of(&self, actor: ActorId) -> Result<Vec<ColliderId>> {
        Ok(self.actors.get::<Actor>(actor)?.colliders.clone())
    }

    pub(crate) fn change_colliders(&mut self, actor: ActorId, change: impl Fn(&mut Collider)) -> Result<()> {
        self.colliders_of(actor)?.into_iter().for_each(|id| self.change_collider(id, &change));
        Ok(())
    }

    /// Changes a collider's material or what the filter sees of it, and brings its pairs up to date.
    pub(crate) fn change_collider(&mut self, id: ColliderId, change: impl FnOnce(&mut Collider)) {
        let collider = &mut self.actors.colliders[id];
        let before = (collider.filter, collider.material);
        change(collider);
        if (collider.filter, collider.material) != before {
            self.refilter(id, false);
            self.actors.colliders.update_mobility(id);
        }
    }

    pub(crate) fn remove_collider(&mut self, id: ColliderId) {
        let Actors { colliders, activity, .. } = &mut self.actors;
        colliders.partners(id).for_each(|other| self.pairs.remove([id, other], colliders, activity));
        colliders.remove(id);
    }

    pub(crate) fn remove_actor(&mut self, id: ActorId) -> Result<()> {
        let Actor { colliders, joints, attachments, .. } = Actor::clone(&*self.actors.get::<Actor>(id)?);
        colliders.into_iter().for_each(|collider| self.remove_collider(collider));
        self.actors.get_mut::<Actor>(id)?.colliders.clear();
        joints.into_iter().try_for_each(|joint| self.remove(joint))?;
        attachments.into_iter().try_for_each(|attachment| self.remove(attachment))?;
        self.element_filters_of(id)?.into_iter().try_for_each(|filter| self.remove(filter))?;
        self.actors.activity.remove(id);
        self.actors.keys.remove(id.key());
        self.actors.ecs.despawn(id.0).map_err(|_| crate::Error::StaleActor(id))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("actors", &self.actors.ecs.len()).finish_non_exhaustive()
    }
}
