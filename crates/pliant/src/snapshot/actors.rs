//! The entities of a snapshot.

use hecs::Component;
use pliant_state::{Fields, FileError, Record, Result, State, Value, require};

use crate::actor::{Actor, component};
use crate::body::Body;
use crate::character::Figure;
use crate::collider::ColliderId;
use crate::deformable::{Deformable, Home};
use crate::slots::Slots;
use crate::wear::Worn;
use crate::{ActorId, ActorKind, Actors};

impl Actors {
    pub(super) fn copy_from(&mut self, source: &Self) {
        let Self { keys, ecs, colliders, activity, crowd, journal: _, overflowed: _ } = source;
        for gone in self.keys.keys().filter(|&key| !keys.contains(key)) {
            self.ecs.despawn(ActorId::from_key(gone).0).expect("every key has an entity");
        }
        for entity in ecs {
            if !self.ecs.contains(entity.entity()) {
                self.ecs.spawn_at(entity.entity(), ());
            }
            self.copy_component(entity, Actor::copy_from);
            self.copy_component(entity, Body::copy_from);
            self.copy_component(entity, Figure::copy_from);
            self.copy_component(entity, |_: &mut Worn, _| {});
            self.copy_component(entity, |own: &mut Home, source| match (&mut own.0, &source.0) {
                (Some(own), Some(source)) => own.become_like(source),
                (own, source) => own.clone_from(source),
            });
        }
        self.keys.copy_from(keys);
        self.colliders.copy_from(colliders);
        self.activity.copy_from(activity);
        self.crowd.clone_from(crowd);
    }

    fn copy_component<T: Component + Clone>(&mut self, source: hecs::EntityRef, copy: impl FnOnce(&mut T, &T)) {
        let entity = source.entity();
        match (self.ecs.query_one_mut::<&mut T>(entity), source.get::<&T>()) {
            (Ok(own), Some(source)) => copy(own, &source),
            (Ok(_), None) => _ = self.ecs.remove_one::<T>(entity),
            (Err(_), Some(source)) => _ = self.ecs.insert_one(entity, T::clone(&source)),
            (Err(_), None) => {}
        }
    }

    pub(super) fn save(&self, record: &mut Record) {
        record.field("colliders", &self.colliders).field("activity", &self.activity).field("crowd", &self.crowd);
        let wakefulness = self.activity.to_store();
        self.keys.save_with(record.begin("actors"), |key, (), out| {
            let id = ActorId::from_key(key);
            out.record(|record| {
                record.field("activity", &wakefulness(id));
                self.get::<Actor>(id).iter().for_each(|actor| _ = record.field("actor", &**actor));
                self.get::<Body>(id).iter().for_each(|body| _ = record.field("body", &**body));
                self.get::<Figure>(id).iter().for_each(|figure| _ = record.field("character", &**figure));
                self.deformable_ref(id).iter().for_each(|own| _ = record.field("deformable", &**own));
            });
        });
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let mut actors = Self { colliders: fields.read("colliders")?, crowd: fields.read("crowd")?, ..Self::default() };
        fields.load("activity", &mut actors.activity)?;
        let mut read = |key, value: Value| value.record(|fields| actors.read_actor(ActorId::from_key(key), fields));
        actors.keys = fields.with("actors", |table| Slots::read_with(table, &mut read))?;
        require(actors.colliders.are_all_claimed(), "a collider has no actor")?;
        for home in &mut actors.ecs.query::<&mut Home>() {
            home.0.iter_mut().try_for_each(|own| own.refit(&actors))?;
        }
        Ok(actors)
    }

    fn read_actor(&mut self, id: ActorId, fields: &mut Fields) -> Result<()> {
        let actor: Actor = fields.read("actor")?;
        let colliders = actor.colliders.clone();
        self.ecs.spawn_at(id.0, (actor,));
        let kind = if let Some(mut body) = fields.maybe("body", Value::read::<Body>)? {
            let kind = body.kind.into();
            for (part, &collider) in colliders.iter().enumerate() {
                self.colliders.claim(collider, id, part, kind)?;
            }
            body.reassemble(&colliders, &mut self.colliders)?;
            self.give(id, body);
            kind
        } else {
            let [collider] = colliders[..] else { return Err(FileError::invalid("it must have one collider")) };
            self.read_shapeless(id, collider, fields)?
        };
        component::<Actor>(&mut self.ecs, id).kind = kind;
        let admitted = self.activity.readmit(id, kind.is_simulated(), fields.read("activity")?);
        admitted.ok_or_else(|| FileError::invalid("it is younger than its world"))
    }

    /// A character or a deformable.
    fn read_shapeless(&mut self, id: ActorId, collider: ColliderId, fields: &mut Fields) -> Result<ActorKind> {
        if let Some(figure) = fields.maybe("character", Value::read::<Figure>)? {
            let claimed = self.colliders.claim(collider, id, 0, ActorKind::Kinematic)?;
            require(
                figure.collider() == collider && claimed.solid.is_none() && !claimed.has_extent(),
                "it has a shape",
            )?;
            self.give(id, figure);
            return Ok(ActorKind::Kinematic);
        }
        let own = fields.with("deformable", |value| Deformable::read_among(value, (id, collider), self))?;
        let kind = own.interior.kind();
        let claimed = self.colliders.claim(collider, id, 0, kind)?;
        require(claimed.solid.is_none(), "it has a shape")?;
        if !claimed.has_extent() {
            self.colliders.set_extent(collider, own.bounds());
        }
        own.wear.iter().for_each(|_| self.give(id, Worn));
        self.give(id, Home(Some(Box::new(own))));
        Ok(kind)
    }

    fn give(&mut self, id: ActorId, component: impl Component) {
        self.ecs.insert_one(id.0, component).expect("it was just spawned");
    }

    pub(super) fn wake_everyone(&mut self) {
        self.keys.keys().for_each(|key| self.activity.wake(ActorId::from_key(key)));
    }
}
