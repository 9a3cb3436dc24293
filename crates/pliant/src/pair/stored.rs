//! Pairs in a snapshot.

use pliant_state::{Result, record, require, state};

use super::{ContactPoint, Pair, Rigid};
use crate::material::Materials;
use crate::{Actors, Material, Verdict};

record!(ContactPoint { position, normal, separation, normal_force, elements });

state!(Rigid { memory: [patches, size, expiry, calm, needed_rate] });

state!(Pair {
    kept: [colliders, verdict, touching, reported, force, torque, points],
    memory: [linked, touching_mass, rows, rigid],
    derived: [actors, serials, material],
    new: |fields| {
        let nobody = crate::ActorId::from_key(crate::slots::Key::NONE);
        let material = Material::DEFAULT.combine(&Material::DEFAULT);
        Ok(Pair::new(fields.read("colliders")?, [(nobody, 0); 2], Verdict::Suppress, material))
    },
});

impl Pair {
    /// Finds the actors of a pair from a file.
    pub(super) fn reattach(&mut self, actors: &mut Actors, materials: &Materials) -> Result<()> {
        actors.colliders.rejoin(self.colliders)?;
        let [a, b] = self.colliders.map(|id| &actors.colliders[id]);
        (self.actors, self.serials, self.material) =
            ([a.actor, b.actor], [a.serial, b.serial], materials.combine(a, b));
        require(a.actor != b.actor && a.serial < b.serial, "the sides of a pair are out of order")?;

        let are_solid = a.solid.is_some() && b.solid.is_some();
        require(are_solid || self.rigid.patches.is_empty(), "only solids have patches")?;
        // Rows have a deformable for their first side.
        let counts = self.actors.map(|actor| actors.deformable_ref(actor).map_or(0, |own| own.particles.count()));
        let counts = if a.solid.is_some() { [counts[1], counts[0]] } else { counts };
        require(self.rows.as_ref().is_none_or(|rows| rows.suit(counts)), "a contact is on no particle")
    }
}
