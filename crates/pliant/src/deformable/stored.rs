//! Cloth and soft bodies in a snapshot.

use pliant_state::{FileError, Result, State, Value, Writer, record, require, state};

use super::{Deformable, Interior, Pin, Placement, check_masses};
use crate::cloth::Textile;
use crate::collider::ColliderId;
use crate::contact::Boundary;
use crate::soft::Tissue;
use crate::{ActorId, Actors, Shape, check};

record!(Pin { particle, target });
record!(Placement { pose, velocity, angular_velocity, damping, gravity_scale, material, filter, user_data, can_sleep });

state!(Deformable {
    kept: [
        frame,
        origin,
        particles,
        masses,
        pins,
        interior,
        skin,
        boundary,
        wear,
        max_substeps,
        converged,
        damping,
        gravity_scale,
        force,
        forces,
    ],
    memory: [spans, obstacles, lingered],
    derived: [actor, collider, mass, nearby],
    cache: [obstacle_pairs, overflowed],
    check: |own| {
        let count = own.particles.count();
        require(own.masses.len() == count, "there must be a mass for each particle")?;
        let named = own.pins.iter().map(|pin| pin.particle).chain(own.forces.iter().map(|&(particle, _)| particle));
        let exist = named.max().is_none_or(|last| (last as usize) < count);
        require(exist && own.obstacles.suits(count) && own.boundary.suits(count), "there is no such particle")?;
        require(own.pins.is_sorted_by(|a, b| a.particle < b.particle), "the pins are out of order")?;
        require(own.max_substeps > 0, "it may take no substep")?;
        check_masses(&own.masses).and(check::not_negative("damping", own.damping)).map(drop).map_err(FileError::invalid)
    },
});

impl State for Interior {
    fn save(&self, out: &mut Writer) {
        out.record(|record| match self {
            Self::Cloth(textile) => textile.save(record.begin("cloth")),
            Self::Volume(tissue) => tissue.save(record.begin("soft_body")),
        });
    }

    fn read(_: Value) -> Result<Self> {
        Err(FileError::invalid("an interior needs its actor"))
    }

    fn copy_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Cloth(own), Self::Cloth(source)) => own.copy_from(source),
            (Self::Volume(own), Self::Volume(source)) => own.copy_from(source),
            (own, _) => own.clone_from(source),
        }
    }
}

impl Deformable {
    /// Reads it, and shares what it can with those that are among `actors` already.
    pub fn read_among(value: Value, ids: (ActorId, ColliderId), actors: &mut Actors) -> Result<Self> {
        value.record(|fields| {
            let skin = check::positive("margin", fields.read("skin")?).map_err(FileError::invalid)?;
            check::within("margin", skin, Shape::MAX_SIZE).map_err(FileError::invalid)?;
            let interior = fields.with("interior", |value| {
                value.record(|kinds| {
                    match kinds.maybe("cloth", |value| Textile::read_among(value, 2.0 * skin, actors))? {
                        Some(textile) => Ok(Interior::Cloth(textile)),
                        None => kinds.with("soft_body", Tissue::read).map(Interior::Volume),
                    }
                })
            })?;
            let particles: pliant_solver::Particles = fields.read("particles")?;
            require(particles.count() == interior.rest_positions().len(), "its particles are not those of its mesh")?;
            let boundary = Boundary::new(&interior, interior.rest_positions(), actors);
            let mut own = Self::new(ids, particles, interior, boundary, skin);
            own.load_fields(fields)?;
            own.update_masses();
            Ok(own)
        })
    }

    /// Takes on the state of another. Its caches stay if the two are made alike.
    pub fn become_like(&mut self, source: &Self) {
        let alike = match (&self.interior, &source.interior) {
            (Interior::Cloth(own), Interior::Cloth(source)) => own.is_made_like(source),
            (Interior::Volume(own), Interior::Volume(source)) => own.is_made_like(source),
            _ => false,
        };
        if alike { self.copy_from(source) } else { self.clone_from(source) }
    }
}
