//! Worn deformables in a snapshot.

use glam::Vec3;
use pliant_state::{Result, record, require, state};

use super::jobs::Parent;
use super::{Fade, Targets, Wear};
use crate::Actors;
use crate::deformable::Deformable;

record!(Fade { from, to, progress, rate });

state!(Targets {
    kept: [to, goal],
    derived: [from, scratch],
    new: |_| {
        let (from, to, goal, scratch) = Default::default();
        Ok(Targets { from, to, goal, scratch })
    },
});

state!(Wear {
    kept: [parent, garment, seen, from, to, targets, velocity, spin, inertia, fade, hidden, strays],
    cache: [current, dt, h, time],
    new: |fields| Ok(Wear::new(fields.read("parent")?, fields.read("garment")?, Vec::new())),
});

impl Deformable {
    /// Checks what a file says about its garment, once all actors have been read.
    pub(crate) fn refit(&mut self, actors: &Actors) -> Result<()> {
        let (count, rows) = (self.particles.count(), self.particles.rows().positions.len());
        let Some(wear) = &mut self.wear else { return Ok(()) };
        let (cut, bones) = (&wear.garment.0, wear.garment.0.binding.bones());
        let has_bones = |parent: Parent| bones.iter().flatten().all(|&bone| (bone as usize) < parent.stance().1.len());
        require(Parent::find(&actors.ecs, wear.parent).is_none_or(has_bones), "its parent lacks a bone")?;
        let particles = self.interior.textile().map_or(self.interior.vertex_count(), |own| own.fabric.particle_count());
        let mut fits = particles == cut.particles && [wear.from.len(), wear.to.len()] == [bones.len(); 2];
        fits &= [0, rows].contains(&wear.hidden.len()) && wear.strays.iter().all(|&stray| (stray as usize) < particles);
        if let Some(targets) = &mut wear.targets {
            fits &= [&targets.to, &targets.goal].iter().all(|shape| shape.numbers().len() == cut.shape.numbers().len());
            (targets.from, targets.scratch) = (targets.to.clone(), [(); 2].map(|()| vec![Vec3::ZERO; count]));
        }
        require(fits, "its garment is of another mesh")
    }
}
