//! Reading and changing a soft body.

use std::ops::{Deref, DerefMut};

use glam::{DVec3, Vec3};
use pliant_geometry::Scalar;
use pliant_solver::volume::Solid;

use super::{SoftMesh, Stress, Tissue, check_solid};
use crate::deformable::check_masses;
use crate::error::Result;
use crate::recording::Command;
use crate::{Aabb, Actors, DeformableMut, DeformableRef, Error, Law, Simd, SoftBodyId, Space, VertexBuffer, World};

const IS_SOFT_BODY: &str = "a soft body's view is made only of a soft body";

/// A view of a soft body. It also has all that a [`DeformableRef`] has, for the vertices of the simulation mesh.
#[derive(Debug)]
pub struct SoftBodyRef<'a>(DeformableRef<'a>);

impl SoftBodyRef<'_> {
    /// Writes the position, normal and tangent of each vertex of its [surface](SoftMesh::surface) into your buffer, as
    /// far as its layout has them, and gives the bounds of what was written. It allocates nothing.
    ///
    /// ```
    /// use pliant::{SoftBody, SoftMesh, Space, VertexBuffer, VertexLayout, World};
    ///
    /// let mesh = SoftMesh::cuboid([1.0; 3], [1; 3])?;
    /// let mut world = World::new();
    /// let cube = world.add(SoftBody::new(&mesh).position([0.0, 5.0, 0.0]))?;
    ///
    /// let mut vertices = vec![0.0f32; 6 * mesh.surface().positions().len()];
    /// let buffer = VertexBuffer::new(&mut vertices, VertexLayout::new(24).position(0).normal(12));
    /// assert_eq!(world.soft_body(cube)?.write_vertices(Space::World, buffer)?.max.y, 5.5);
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the buffer is too short or its layout is invalid. Nothing is written then.
    pub fn write_vertices<T: Scalar>(&self, space: Space, buffer: VertexBuffer<T>) -> Result<Aabb> {
        let (own, surface) = (&*self.0.deformable, &self.mesh().surface);
        let scratch = &mut *self.tissue().scratch.lock();
        surface.place(own.particles.positions(), &mut scratch.points);
        Ok(surface.shading.write(own.seen_from(space, &scratch.points)?, buffer, &mut scratch.sums)?)
    }

    /// The position in the world of each vertex of its [surface](SoftMesh::surface), in metres.
    pub fn surface_positions(&self) -> impl ExactSizeIterator<Item = DVec3> {
        let own = &*self.0.deformable;
        self.mesh().surface.vertex_rides().map(|ride| own.origin + ride.of(own.particles.positions()).as_dvec3())
    }

    /// The position in the world of each vertex of its [collision mesh](SoftMesh::collision_mesh), in metres.
    pub fn collision_positions(&self) -> impl ExactSizeIterator<Item = DVec3> {
        let (own, mesh) = (&*self.0.deformable, self.mesh());
        let rides = (0..mesh.collision_mesh().positions().len() as u32).map(|vertex| mesh.hull.vertex_ride(vertex));
        rides.map(|ride| own.origin + ride.of(own.particles.positions()).as_dvec3())
    }

    /// The stress in each tetrahedron of the simulation mesh.
    pub fn stresses(&self) -> Vec<Stress> {
        let mut stresses = Vec::new();
        self.write_stresses(&mut stresses);
        stresses
    }

    /// As [`stresses`](Self::stresses), in place of what `stresses` holds. It allocates nothing if there is room.
    pub fn write_stresses(&self, stresses: &mut Vec<Stress>) {
        let tissue = self.tissue();
        stresses.clear();
        stresses.resize(tissue.mesh.simulation_mesh().tetrahedra().len(), Stress::default());
        let points = &mut tissue.scratch.lock().points;
        tissue.elastic.strained_shape(self.0.deformable.particles.positions(), points);
        let put = |tetrahedron: u32, stress| stresses[tetrahedron as usize] = Stress(stress);
        tissue.volume().stresses(Simd::PORTABLE, points, put);
    }

    /// Its volume now, in m³. A tetrahedron that is inside out counts against it.
    pub fn volume(&self) -> f64 {
        let (core, now) = (&self.mesh().core, self.0.deformable.particles.positions());
        let six_times = |[a, b, c, d]: [Vec3; 4]| (b - a).as_dvec3().cross((c - a).as_dvec3()).dot((d - a).as_dvec3());
        let volumes = core.layout.tetrahedra().iter().map(|corners| {
            let winding = six_times(corners.map(|vertex| core.mesh.positions()[vertex as usize].into())).signum();
            winding * six_times(corners.map(|vertex| Vec3::from_slice(&now[vertex as usize])))
        });
        volumes.sum::<f64>() / 6.0
    }

    /// Its meshes, at rest.
    pub fn mesh(&self) -> &SoftMesh {
        &self.tissue().mesh
    }

    /// In kg/m³.
    pub fn density(&self) -> f32 {
        self.solid().density
    }

    /// In Pa.
    pub fn youngs_modulus(&self) -> f32 {
        self.solid().youngs_modulus
    }

    /// How much it narrows as it is stretched.
    pub fn poisson_ratio(&self) -> f32 {
        self.solid().poisson_ratio
    }

    /// What calms its wobble, in seconds.
    pub fn elastic_damping(&self) -> f32 {
        self.solid().elastic_damping
    }

    /// How its stress follows from its strain.
    pub fn law(&self) -> Law {
        self.solid().law
    }

    /// How far it keeps from other surfaces, in metres.
    pub fn margin(&self) -> f32 {
        self.0.deformable.skin
    }

    /// Whether it collides with itself.
    pub fn self_collision(&self) -> bool {
        self.tissue().self_collision
    }

    fn solid(&self) -> Solid {
        self.tissue().volume().solid()
    }

    fn tissue(&self) -> &Tissue {
        self.0.deformable.interior.tissue().expect(IS_SOFT_BODY)
    }
}

/// A soft body, to change between steps. It also has all that a [`DeformableMut`] has, such as `set_pin_target`.
///
/// No change makes it jump, or affects other bodies of its mesh. After a change of its material or of which vertices are
/// pinned, a stiff body spends some frames' time on a new factorisation.
#[derive(Debug)]
pub struct SoftBodyMut<'a>(DeformableMut<'a>);

impl SoftBodyMut<'_> {
    /// Pins exactly these vertices of the simulation mesh, each where it is now. Released ones keep their velocity.
    ///
    /// # Errors
    ///
    /// If a vertex does not exist.
    pub fn set_pins(&mut self, vertices: impl IntoIterator<Item = u32>) -> Result<()> {
        let vertices: Vec<_> = vertices.into_iter().collect();
        self.0.journal.note(|| Command::SetSoftBodyPins(SoftBodyId(self.0.deformable.actor), vertices.clone()));
        let pinned = self.tissue().mesh.pinned(vertices)?;
        self.0.change().set_pinned(&pinned);
        Ok(())
    }

    /// Sets its density, in kg/m³, and so its mass. Its velocities stay.
    ///
    /// # Errors
    ///
    /// Unless the density is finite and above 0.
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetSoftBodyDensity(SoftBodyId(self.0.deformable.actor), density));
        let solid = check_solid(Solid { density, ..self.solid() })?;
        let masses = self.tissue().mesh.masses(density);
        check_masses(&masses)?;
        self.set_solid(solid)?;
        self.0.deformable.masses = masses;
        self.0.deformable.update_masses();
        Ok(())
    }

    /// Sets its stiffness, in Pa.
    ///
    /// # Errors
    ///
    /// Unless the modulus is above 0, and at most 1e13.
    pub fn set_youngs_modulus(&mut self, youngs_modulus: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetYoungsModulus(SoftBodyId(self.0.deformable.actor), youngs_modulus));
        self.set_solid(Solid { youngs_modulus, ..self.solid() })
    }

    /// Sets how much it narrows as it is stretched. This takes about as long as adding the body.
    ///
    /// # Errors
    ///
    /// Unless the ratio is from 0 to below 0.5.
    pub fn set_poisson_ratio(&mut self, poisson_ratio: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetPoissonRatio(SoftBodyId(self.0.deformable.actor), poisson_ratio));
        self.set_solid(Solid { poisson_ratio, ..self.solid() })
    }

    /// Sets what calms its wobble, in seconds.
    ///
    /// # Errors
    ///
    /// Unless it is from 0 to 1.
    pub fn set_elastic_damping(&mut self, elastic_damping: f32) -> Result<()> {
        self.0.journal.note(|| Command::SetElasticDamping(SoftBodyId(self.0.deformable.actor), elastic_damping));
        self.set_solid(Solid { elastic_damping, ..self.solid() })
    }

    /// Sets how its stress follows from its strain.
    pub fn set_law(&mut self, law: Law) {
        self.0.journal.note(|| Command::SetLaw(SoftBodyId(self.0.deformable.actor), law));
        self.replace_solid(Solid { law, ..self.solid() });
    }

    fn set_solid(&mut self, solid: Solid) -> Result<()> {
        check_solid(solid).map(|solid| self.replace_solid(solid))
    }

    fn replace_solid(&mut self, solid: Solid) {
        if solid != self.solid() {
            self.0.change().interior.tissue_mut().expect(IS_SOFT_BODY).set_solid(solid);
        }
    }

    fn solid(&self) -> Solid {
        self.tissue().volume().solid()
    }

    fn tissue(&self) -> &Tissue {
        self.0.deformable.interior.tissue().expect(IS_SOFT_BODY)
    }
}

impl<'a> Deref for SoftBodyRef<'a> {
    type Target = DeformableRef<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a> Deref for SoftBodyMut<'a> {
    type Target = DeformableMut<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for SoftBodyMut<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Actors {
    /// As [`World::soft_body`].
    pub fn soft_body(&self, id: SoftBodyId) -> Result<SoftBodyRef<'_>> {
        let view = self.deformable(id)?;
        // A handle from another world can stand for anything here.
        view.deformable.interior.tissue().ok_or(Error::StaleActor(id.0))?;
        Ok(SoftBodyRef(view))
    }

    /// As [`World::soft_body_mut`].
    pub fn soft_body_mut(&mut self, id: SoftBodyId) -> Result<SoftBodyMut<'_>> {
        self.soft_body(id)?;
        self.deformable_mut(id).map(SoftBodyMut)
    }
}

impl World {
    /// The typed handle of an actor, if it is a live soft body.
    pub fn as_soft_body(&self, actor: crate::ActorId) -> Option<SoftBodyId> {
        self.soft_body(SoftBodyId(actor)).is_ok().then_some(SoftBodyId(actor))
    }

    /// A view of a soft body.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn soft_body(&self, id: SoftBodyId) -> Result<SoftBodyRef<'_>> {
        self.actors.soft_body(id)
    }

    /// A soft body, to change.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn soft_body_mut(&mut self, id: SoftBodyId) -> Result<SoftBodyMut<'_>> {
        self.actors.soft_body_mut(id)
    }
}
