//! Reading and changing a cloth.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::Vec3;
use pliant_geometry::Scalar;
use pliant_solver::cloth::ClothLayout;

use super::{Collision, ShellMaterial, Textile, check_coefficient, check_stiffness};
use crate::deformable::check_masses;
use crate::error::Result;
use crate::recording::Command;
use crate::{
    Aabb, Actors, ClothId, DeformableMut, DeformableRef, Error, Fabric, Space, Stiffness, VertexBuffer, World, check,
};

const IS_CLOTH: &str = "a cloth's view is made only of a cloth";

/// A view of a cloth. It also has all that a [`DeformableRef`] has, such as `positions`.
#[derive(Debug)]
pub struct ClothRef<'a>(DeformableRef<'a>);

impl ClothRef<'_> {
    /// Writes each vertex's position, normal and tangent into your buffer, as far as its layout has them, and gives the
    /// bounds of what was written. It allocates nothing.
    ///
    /// ```
    /// use pliant::{Cloth, CookOptions, Fabric, Space, SurfaceMesh, VertexBuffer, VertexLayout, World};
    ///
    /// let fabric = Fabric::cook(&SurfaceMesh::grid([1.0, 1.0], [2, 2])?, &CookOptions::new())?;
    /// let mut world = World::new();
    /// let cloth = world.add(Cloth::new(&fabric).position([0.0, 5.0, 0.0]))?;
    ///
    /// // Each vertex has a position, a normal, and UVs that stay as they are.
    /// let mut vertices = [0.0f32; 4 * 8];
    /// let buffer = VertexBuffer::new(&mut vertices, VertexLayout::new(32).position(0).normal(12));
    /// let bounds = world.cloth(cloth)?.write_vertices(Space::World, buffer)?;
    /// assert_eq!(vertices[8..14], [1.0, 5.0, 0.0, 0.0, 1.0, 0.0]);
    /// assert_eq!(bounds.max.y, 5.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the buffer is too short or its layout is invalid. Nothing is written then.
    pub fn write_vertices<T: Scalar>(&self, space: Space, buffer: VertexBuffer<T>) -> Result<Aabb> {
        let (own, textile) = (&*self.0.deformable, self.textile());
        let input = own.seen_from(space, own.particles.positions())?;
        Ok(textile.shading_scratch.lend(|scratch| textile.fabric.shading().write(input, buffer, scratch))?)
    }

    /// The fabric that it has now.
    pub fn fabric(&self) -> &Fabric {
        &self.textile().fabric
    }

    /// Of each kind of constraint, in N/m.
    pub fn stiffness(&self) -> Stiffness {
        self.textile().solver.stiffness
    }

    /// Its material, if it is a shell of finite elements.
    pub fn shell(&self) -> Option<ShellMaterial> {
        self.textile().plate.as_ref().map(|plate| plate.material)
    }

    /// Whether its tethers act.
    pub fn tethers(&self) -> bool {
        self.textile().solver.tethers
    }

    /// In metres.
    pub fn thickness(&self) -> f32 {
        2.0 * self.0.deformable.skin
    }

    /// The drag coefficient.
    pub fn drag(&self) -> f32 {
        self.textile().exposure.drag
    }

    /// The lift coefficient.
    pub fn lift(&self) -> f32 {
        self.textile().exposure.lift
    }

    /// Its own wind in m/s, if it has one in place of the world's.
    pub fn wind(&self) -> Option<Vec3> {
        self.textile().exposure.wind
    }

    /// Which of its parts collide.
    pub fn collision(&self) -> Collision {
        self.textile().collision
    }

    /// Whether it collides with itself.
    pub fn self_collision(&self) -> bool {
        self.textile().self_collision
    }

    fn textile(&self) -> &Textile {
        self.0.deformable.interior.textile().expect(IS_CLOTH)
    }
}

/// A cloth, to change between steps. It also has all that a [`DeformableMut`] has, such as `set_pin_target`.
///
/// No change makes it jump, or affects other cloths of its fabric.
#[derive(Debug)]
pub struct ClothMut<'a>(DeformableMut<'a>);

impl ClothMut<'_> {
    /// Pins exactly these vertices, each where it is now. Released ones keep their velocity.
    ///
    /// The cloth gets a fabric of its own, which takes about as long as cooking it. To move pins, set their targets.
    ///
    /// # Errors
    ///
    /// If a vertex does not exist.
    pub fn set_pins(&mut self, vertices: impl IntoIterator<Item = u32>) -> Result<()> {
        let vertices: Vec<_> = vertices.into_iter().collect();
        self.0.journal.note(|| Command::SetClothPins(ClothId(self.0.deformable.actor), vertices.clone()));
        let old = &self.0.deformable.interior.textile().expect(IS_CLOTH).fabric;
        let fabric = old.with_pins(vertices)?;
        if !fabric.same(old) {
            self.0.change().set_pinned(fabric.pinned());
            let layout = Arc::new(ClothLayout::new(&fabric));
            self.change().switch(fabric, layout);
        }
        Ok(())
    }

    /// Sets the stiffness of each kind of constraint, in N/m.
    ///
    /// # Errors
    ///
    /// If one is negative or not a number.
    pub fn set_stiffness(&mut self, stiffness: Stiffness) -> Result<()> {
        self.0.journal.note(|| Command::SetStiffness(ClothId(self.0.deformable.actor), stiffness));
        self.change().solver.stiffness = check_stiffness(stiffness)?;
        Ok(())
    }

    /// Makes it a shell of this material, or with `None` gives it back to its fabric's constraints.
    ///
    /// # Errors
    ///
    /// If one of the material's numbers is out of range.
    pub fn set_shell(&mut self, material: impl Into<Option<ShellMaterial>>) -> Result<()> {
        let material = material.into();
        self.0.journal.note(|| Command::SetShell(ClothId(self.0.deformable.actor), material));
        let own = &mut *self.0.deformable;
        own.interior.textile_mut().expect(IS_CLOTH).set_shell(material, 2.0 * own.skin)?;
        self.0.change().update_masses();
        Ok(())
    }

    /// Turns its tethers on or off.
    pub fn set_tethers(&mut self, tethers: bool) {
        self.0.journal.note(|| Command::SetTethers(ClothId(self.0.deformable.actor), tethers));
        self.change().solver.tethers = tethers;
    }

    /// Gives every vertex the mass of its area at this density, in kg/m², and so takes off any load.
    ///
    /// # Errors
    ///
    /// Unless the density is finite and above 0.
    pub fn set_area_density(&mut self, area_density: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetAreaDensity(ClothId(self.0.deformable.actor), area_density));
        let fabric = &self.0.deformable.interior.textile().expect(IS_CLOTH).fabric;
        let masses: Vec<f32> = fabric.masses(check::positive("area density", area_density)?).collect();
        check_masses(&masses)?;
        self.0.change().masses = masses;
        self.0.deformable.update_masses();
        Ok(())
    }

    /// Sets the mass of each of these vertices, in kg. Their velocities stay.
    ///
    /// # Errors
    ///
    /// If a vertex does not exist, or a mass is not finite and above 0.
    pub fn set_vertex_masses(&mut self, masses: impl IntoIterator<Item = (u32, f32)>) -> Result<()> {
        let masses: Vec<_> = masses.into_iter().collect();
        self.0.journal.note(|| Command::SetVertexMasses(ClothId(self.0.deformable.actor), masses.clone()));
        let mut all = self.0.deformable.masses.clone();
        for (vertex, mass) in masses {
            all[self.0.deformable.particle_of(vertex)? as usize] = check::positive("mass of a vertex", mass)?;
        }
        check_masses(&all)?;
        self.0.change().masses = all;
        self.0.deformable.update_masses();
        Ok(())
    }

    /// Sets the drag coefficient.
    ///
    /// # Errors
    ///
    /// Unless it is from 0 to 1000.
    pub fn set_drag(&mut self, drag: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetDrag(ClothId(self.0.deformable.actor), drag));
        self.change().exposure.drag = check_coefficient("drag", drag)?;
        Ok(())
    }

    /// Sets the lift coefficient.
    ///
    /// # Errors
    ///
    /// Unless it is from 0 to 1000.
    pub fn set_lift(&mut self, lift: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetLift(ClothId(self.0.deformable.actor), lift));
        self.change().exposure.lift = check_coefficient("lift", lift)?;
        Ok(())
    }

    /// Gives it a wind of its own, in m/s, in place of the world's.
    ///
    /// # Errors
    ///
    /// If the wind is not finite.
    pub fn set_wind(&mut self, wind: impl Into<[f32; 3]>) -> Result<()> {
        let wind = wind.into();
        self.0.journal.note(|| Command::SetClothWind(ClothId(self.0.deformable.actor), wind));
        self.change().exposure.wind = Some(check::speed("wind", wind)?);
        Ok(())
    }

    /// Puts it back in the world's wind.
    pub fn clear_wind(&mut self) {
        self.0.journal.note(|| Command::ClearClothWind(ClothId(self.0.deformable.actor)));
        self.change().exposure.wind = None;
    }

    fn change(&mut self) -> &mut Textile {
        self.0.change().interior.textile_mut().expect(IS_CLOTH)
    }
}

impl<'a> Deref for ClothRef<'a> {
    type Target = DeformableRef<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a> Deref for ClothMut<'a> {
    type Target = DeformableMut<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for ClothMut<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Actors {
    /// As [`World::cloth`].
    pub fn cloth(&self, id: ClothId) -> Result<ClothRef<'_>> {
        let view = self.deformable(id)?;
        // A handle from another world can stand for anything here.
        view.deformable.interior.textile().ok_or(Error::StaleActor(id.0))?;
        Ok(ClothRef(view))
    }

    /// As [`World::cloth_mut`].
    pub fn cloth_mut(&mut self, id: ClothId) -> Result<ClothMut<'_>> {
        self.cloth(id)?;
        self.deformable_mut(id).map(ClothMut)
    }
}

impl World {
    /// The typed handle of an actor, if it is a live cloth.
    pub fn as_cloth(&self, actor: crate::ActorId) -> Option<ClothId> {
        self.cloth(ClothId(actor)).is_ok().then_some(ClothId(actor))
    }

    /// A view of a cloth.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn cloth(&self, id: ClothId) -> Result<ClothRef<'_>> {
        self.actors.cloth(id)
    }

    /// A cloth, to change.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn cloth_mut(&mut self, id: ClothId) -> Result<ClothMut<'_>> {
        self.actors.cloth_mut(id)
    }
}
