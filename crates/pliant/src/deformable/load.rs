//! Forces and impulses on a deformable.

use glam::{DVec3, Vec3};
use pliant_state::choice;

use super::{Deformable, DeformableMut};
use crate::error::Result;
use crate::recording::Command;
use crate::{Error, check};

/// Where on a cloth or soft body a force or an impulse acts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Spot {
    /// On all of it, by mass, so that it is not deformed.
    Whole,
    /// On one of your vertices.
    Vertex(u32),
    /// On a point of a triangle, or of a tetrahedron of the collision mesh, as a query's hit gives it.
    Element {
        /// Its number in your mesh.
        element: u32,
        /// The barycentric weights of its corners. A triangle has no use for the fourth.
        weights: [f32; 4],
    },
    /// On all within a ball, by mass, fading to nothing at its rim. If the ball holds no vertex, nothing happens.
    Within {
        /// In the world, in metres.
        center: DVec3,
        /// In metres.
        radius: f32,
    },
}

choice!(Spot { Whole, Vertex(vertex), Element { element, weights }, Within { center, radius } });

impl Deformable {
    /// Checks `spot`, and then visits the particles at it with their shares, which add up to 1.
    fn shares(&self, spot: Spot, mut visit: impl FnMut(u32, f32)) -> Result<()> {
        match spot {
            Spot::Whole => (0..).zip(&self.masses).for_each(|(particle, mass)| visit(particle, mass / self.mass)),
            Spot::Vertex(vertex) => visit(self.particle_of(vertex)?, 1.0),
            Spot::Element { element, weights } => {
                weights.iter().try_for_each(|&weight| check::finite("barycentric weight", weight).map(drop))?;
                self.interior.carriers(element, weights, visit).ok_or(Error::NoSuchElement(element))?;
            }
            Spot::Within { center, radius } => {
                let weights = self
                    .falloff(center, radius)?
                    .map(|(particle, _, fade)| (particle, fade * self.masses[particle as usize]));
                let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
                weights
                    .filter(|(_, weight)| *weight > 0.0)
                    .for_each(|(particle, weight)| visit(particle, weight / total));
            }
        }
        Ok(())
    }

    /// The particles within a ball: their offsets from its centre, and how deep in it they are, from 0 to 1.
    fn falloff(&self, center: DVec3, radius: f32) -> Result<impl Iterator<Item = (u32, Vec3, f32)> + Clone> {
        let (center, radius) = (check::position("centre", center)?, check::positive("radius", radius)?);
        Ok((0..self.particles.count() as u32).filter_map(move |particle| {
            let offset = (self.position(particle) - center).as_vec3();
            Some((particle, offset, 1.0 - offset.length() / radius)).filter(|&(_, _, fade)| fade > 0.0)
        }))
    }
}

impl DeformableMut<'_> {
    /// Applies a force, in newtons, throughout the next frame. Pins take their share and do not move.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the spot does not exist.
    pub fn add_force(&mut self, spot: Spot, force: impl Into<[f32; 3]>) -> Result<()> {
        let force = force.into();
        self.journal.note(|| Command::ForceOnSpot(self.deformable.actor, spot, force));
        let force = check::vector("force", force)?;
        if spot == Spot::Whole {
            self.change().force += force;
            return Ok(());
        }
        self.with_shares(spot, force, |_, _| {})
    }

    /// Changes its momentum at once, by an impulse in N·s.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the spot does not exist.
    pub fn apply_impulse(&mut self, spot: Spot, impulse: impl Into<[f32; 3]>) -> Result<()> {
        let impulse = impulse.into();
        self.journal.note(|| Command::ImpulseOnSpot(self.deformable.actor, spot, impulse));
        self.with_shares(spot, check::vector("impulse", impulse)?, Deformable::kick)?;
        self.measure();
        Ok(())
    }

    /// A blast: each vertex within `radius` metres of `center` gains up to `speed` m/s away from it, fading to nothing
    /// at the rim. A negative speed pulls.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the radius is not above 0.
    pub fn apply_blast(&mut self, center: impl Into<[f64; 3]>, radius: f32, speed: f32) -> Result<()> {
        let center = center.into();
        self.journal.note(|| Command::Blast(self.deformable.actor, center, radius, speed));
        check::within("speed", speed, check::MAX_SPEED)?;
        let own = &mut *self.deformable;
        let (mut forces, masses) = (std::mem::take(&mut own.forces), &own.masses);
        let first = forces.len();
        let listed = own.falloff(center.into(), radius).map(|inside| {
            forces.extend(inside.map(|(particle, offset, fade)| {
                (particle, offset.normalize_or_zero() * (speed * fade * masses[particle as usize]))
            }));
        });
        own.forces = forces;
        listed?;
        self.change().kick(first);
        self.measure();
        Ok(())
    }

    /// Appends each particle's share of `vector` to the forces, and tells `then` where they begin.
    fn with_shares(&mut self, spot: Spot, vector: Vec3, then: impl FnOnce(&mut Deformable, usize)) -> Result<()> {
        let mut forces = std::mem::take(&mut self.deformable.forces);
        let first = forces.len();
        let listed = self.deformable.shares(spot, |particle, share| forces.push((particle, vector * share)));
        self.deformable.forces = forces;
        listed.map(|()| then(self.change(), first))
    }
}

impl Deformable {
    /// Takes the forces from `first` on off the list, and applies them as impulses.
    fn kick(&mut self, first: usize) {
        let mut rows = self.particles.rows_mut();
        for (particle, impulse) in self.forces.drain(first..) {
            rows.apply_impulse(particle, impulse);
            let velocity = &mut rows.velocities[particle as usize];
            *velocity = velocity.map(|speed| speed.clamp(-check::MAX_SPEED, check::MAX_SPEED));
        }
    }
}
