//! Joints in a snapshot.

use glam::Vec3;
use pliant_solver::rigid::JointMemory;
use pliant_state::{FileError, Result, State, Value, Writer, require, state};

use super::builder::{UNLIMITED, checked_limits};
use super::{Joints, Motor, Tie};
use crate::body::Body;
use crate::{Actors, JointId, JointKind};

impl State for Motor {
    fn save(&self, out: &mut Writer) {
        out.value(&self.0);
    }

    fn read(value: Value) -> Result<Self> {
        value.read().map(Self)
    }
}

state!(Tie {
    kept: [kind, bodies, frames, limits, drive, collide, size, memory, force, torque],
    memory: [load, needed_rate],
    new: |fields| Ok(Tie {
        kind: fields.read("kind")?,
        bodies: fields.read("bodies")?,
        frames: fields.read("frames")?,
        size: fields.read("size")?,
        limits: UNLIMITED,
        drive: None,
        collide: false,
        memory: JointMemory::default(),
        force: Vec3::ZERO,
        torque: Vec3::ZERO,
        load: 0.0,
        needed_rate: 0.0,
    }),
    check: |tie| {
        if tie.limits != UNLIMITED || tie.kind == JointKind::Distance {
            checked_limits(tie.kind, tie.limits).map_err(FileError::invalid)?;
        }
        tie.drive.iter().try_for_each(|&drive| Motor(drive).checked(tie.kind).map(drop).map_err(FileError::invalid))
    },
});

state!(Joints { kept: [slots], derived: [separated] });

impl Joints {
    /// Gives joints from a file to their bodies.
    pub fn reattach(&mut self, actors: &mut Actors) -> Result<()> {
        for key in self.slots.oldest_first() {
            let tie = &self.slots[key];
            let are_bodies = tie.actors().all(|actor| actors.get::<Body>(actor).is_ok());
            require(
                are_bodies && tie.bodies[1].is_some() && tie.bodies[0] != tie.bodies[1],
                "a joint needs two sides",
            )?;
            self.enlist(JointId(key), actors);
        }
        Ok(())
    }
}
