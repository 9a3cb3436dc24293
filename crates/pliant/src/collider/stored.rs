//! Colliders in a snapshot. The broad phase is built again, from the room that each had in it.

use pliant_collision::Extent;
use pliant_state::{Fields, FileError, Result, State, Value, Writer, choice, require, state};

use super::{Collider, ColliderId, Colliders, Solid};
use crate::handle::stored_handle;
use crate::slots::{Key, Slots};
use crate::{ActorId, ActorKind, Pose, WorldAabb, check};

stored_handle!(ColliderId);

state!(Solid {
    kept: [shape, local, density],
    memory: [odometer],
    derived: [pose, pivot, travel, turn, fall, advance, reach, size],
    new: |fields| {
        let (local, density) = (fields.read("local")?, fields.read::<Option<f32>>("density")?);
        check::pose(local).map_err(FileError::invalid)?;
        density.map(|density| check::positive("density", density)).transpose().map_err(FileError::invalid)?;
        Ok(Solid::new(fields.read("shape")?, local, density))
    },
});

#[derive(Clone, Copy)]
enum Room {
    Box(WorldAabb),
    HalfSpace((glam::DVec3, f64)),
}

choice!(Room { Box(bounds), HalfSpace(plane) });

const NOBODY: Key = Key::NONE;

impl State for Colliders {
    fn save(&self, out: &mut Writer) {
        out.record(|record| {
            self.slots.save_with(record.field("added", &self.added).begin("table"), |_, collider, out| {
                let room =
                    collider.proxy.map(|proxy| self.broad.room(proxy).parts().map_or_else(Room::HalfSpace, Room::Box));
                out.record(|record| {
                    record.field("serial", &collider.serial).field("material", &collider.material);
                    record.field("filter", &collider.filter).field("solid", &collider.solid).field("~room", &room);
                });
            });
        });
    }

    /// Each must then be [claimed](Self::claim).
    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            let mut all = Self { added: fields.read("added")?, ..Self::default() };
            require(all.added < u64::MAX / 2, "too many colliders have been added")?;
            let mut read = |key, value: Value| value.record(|fields| all.read_collider(key, fields));
            let slots = fields.with("table", |table| Slots::read_with(table, &mut read))?;
            Ok(Self { slots, ..all })
        })
    }

    fn copy_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.broad.clone_from(&source.broad);
        self.added = source.added;
    }
}

impl Colliders {
    fn read_collider(&mut self, key: Key, fields: &mut Fields) -> Result<Collider> {
        let (filter, material, solid) = (fields.read("filter")?, fields.read("material")?, fields.read("solid")?);
        let mut collider = Collider::new(ActorId::from_key(NOBODY), filter, material, solid);
        collider.serial = fields.read("serial")?;
        collider.proxy = fields.maybe("~room", Value::read::<Option<Room>>)?.flatten().map(|room| {
            let room = match room {
                Room::Box(bounds) => bounds.into(),
                Room::HalfSpace((normal, offset)) => Extent::half_space(normal, offset),
            };
            self.broad.insert_exactly(room, collider.mobility(), key.to_bits())
        });
        Ok(collider)
    }

    /// Gives a collider from a file to its actor. Only a body's are solid, and only a character's has no extent.
    pub fn claim(&mut self, id: ColliderId, actor: ActorId, part: usize, kind: ActorKind) -> Result<&mut Collider> {
        let collider = self.slots.get_mut(id.0).filter(|collider| collider.actor.key() == NOBODY);
        let collider = collider.ok_or_else(|| FileError::invalid("a collider is missing, or has two actors"))?;
        require(collider.filter.attributes.kind == kind, "a collider is of another kind than its actor")?;
        (collider.actor, collider.part) = (actor, part);
        Ok(collider)
    }

    pub fn are_all_claimed(&self) -> bool {
        self.slots.values().all(|collider| collider.actor.key() != NOBODY)
    }

    /// Makes two colliders from a file partners in the broad phase.
    pub fn rejoin(&mut self, ids: [ColliderId; 2]) -> Result<()> {
        let [Some(a), Some(b)] = ids.map(|id| self.slots.get(id.0).and_then(|collider| collider.proxy)) else {
            return Err(FileError::invalid("a side of a pair is nowhere"));
        };
        self.broad.join(a, b);
        Ok(())
    }
}

impl Collider {
    pub fn has_extent(&self) -> bool {
        self.proxy.is_some()
    }
}

impl Solid {
    /// Puts a shape from a file where its body is.
    pub fn reseat(&mut self, body: &Pose, local_pivot: glam::Vec3, pivot: glam::DVec3) {
        let odometer = self.odometer;
        self.set_local_pivot(local_pivot);
        self.place(body, pivot);
        self.odometer = odometer;
    }
}
