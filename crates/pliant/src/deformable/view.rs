//! Reading and changing what cloth and soft bodies have in common.

use std::fmt;

use glam::{DVec3, Vec3};
use pliant_geometry::ShadingInput;
use pliant_solver::{Row, Simd};

use super::{Deformable, Home};
use crate::actor::Activity;
use crate::collider::Colliders;
use crate::error::Result;
use crate::recording::{Command, Journal};
use crate::{ActorId, Actors, Error, Pose, World, WorldAabb, check};

/// The frame in which vertices are written.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Space {
    /// The world's. Far from its origin, `f32` is coarse.
    World,
    /// The one in which the actor was placed, so that its untouched mesh comes out as it went in. It moves with a parent.
    Local,
    /// Any other, such as a camera's or a wearer's.
    Frame(Pose),
}

impl Space {
    /// `points`, which are offsets from `origin`, as seen from here. `local` is the actor's own frame.
    pub(crate) fn input(self, local: Pose, origin: DVec3, points: &[Row]) -> Result<ShadingInput<'_>> {
        let frame = match self {
            Self::World => Pose::IDENTITY,
            Self::Local => local,
            Self::Frame(pose) => check::pose(pose)?,
        };
        Ok(ShadingInput::new(points).rotation(frame.rotation.conjugate()).offset(frame.inverse_transform_point(origin)))
    }
}

impl Deformable {
    /// The particle of a vertex that the user names.
    pub fn particle_of(&self, vertex: u32) -> Result<u32> {
        let count = self.interior.vertex_count();
        if (vertex as usize) < count {
            Ok(self.interior.particle_of(vertex))
        } else {
            Err(Error::NoSuchVertex { vertex, count })
        }
    }

    /// `points`, which are offsets from the origin, as seen from `space`.
    pub fn seen_from<'a>(&self, space: Space, points: &'a [Row]) -> Result<ShadingInput<'a>> {
        space.input(self.frame, self.origin, points)
    }

    fn mean_by_mass(&self, rows: &[Row]) -> DVec3 {
        let moments =
            rows.iter().zip(&self.masses).map(|(row, &mass)| Vec3::from_slice(row).as_dvec3() * f64::from(mass));
        if self.mass > 0.0 { moments.sum::<DVec3>() / f64::from(self.mass) } else { DVec3::ZERO }
    }
}

/// A view of a cloth or a soft body. Vertices are numbered as in your mesh.
pub struct DeformableRef<'a> {
    pub(crate) deformable: hecs::Ref<'a, Deformable>,
}

impl DeformableRef<'_> {
    /// How many vertices your mesh has.
    pub fn vertex_count(&self) -> usize {
        self.deformable.interior.vertex_count()
    }

    /// Each vertex's position in the world, in metres.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.particles().map(|particle| self.deformable.position(particle))
    }

    /// Each vertex's velocity, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.particles().map(|particle| self.deformable.velocity(particle))
    }

    /// Each vertex's mass in kg, pinned or not. Welded vertices each give the mass that they share.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
        self.particles().map(|particle| self.deformable.masses[particle as usize])
    }

    /// One vertex's position in the world, in metres.
    ///
    /// # Errors
    ///
    /// If there is no such vertex.
    pub fn position(&self, vertex: u32) -> Result<DVec3> {
        Ok(self.deformable.position(self.deformable.particle_of(vertex)?))
    }

    /// The pinned vertices, in order.
    pub fn pins(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.particles()).filter_map(|(vertex, particle)| self.deformable.pin(particle).map(|_| vertex))
    }

    /// In kg, pins included.
    pub fn mass(&self) -> f32 {
        self.deformable.mass
    }

    /// In the world, in metres.
    pub fn center_of_mass(&self) -> DVec3 {
        self.deformable.origin + self.deformable.mean_by_mass(self.deformable.particles.positions())
    }

    /// Of the centre of mass, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.deformable.mean_by_mass(self.deformable.particles.velocities()).as_vec3()
    }

    /// The box around it, thickness included.
    pub fn bounds(&self) -> WorldAabb {
        self.deformable.bounds()
    }

    /// Whether it kept up with its forces when it was last stepped. See [`World::unconverged`].
    pub fn converged(&self) -> bool {
        self.deformable.converged
    }

    /// The pose at which it was placed, which is [`Space::Local`]. It does not follow the vertices.
    pub fn pose(&self) -> Pose {
        self.deformable.frame
    }

    /// The rate at which its velocity decays, in 1/s.
    pub fn damping(&self) -> f32 {
        self.deformable.damping
    }

    /// Its factor on the world's gravity.
    pub fn gravity_scale(&self) -> f32 {
        self.deformable.gravity_scale
    }

    fn particles(&self) -> impl ExactSizeIterator<Item = u32> {
        (0..self.vertex_count() as u32).map(|vertex| self.deformable.interior.particle_of(vertex))
    }
}

/// A cloth or a soft body, to change between steps. Every change wakes it; an error changes nothing.
pub struct DeformableMut<'a> {
    pub(crate) deformable: &'a mut Deformable,
    activity: &'a mut Activity,
    colliders: &'a mut Colliders,
    pub(crate) journal: &'a mut Journal,
}

impl DeformableMut<'_> {
    /// Sends a pinned vertex to a position in the world, in metres. It moves there steadily over the next frame.
    ///
    /// # Errors
    ///
    /// If the vertex does not exist or is not pinned, or the position is not finite.
    pub fn set_pin_target(&mut self, vertex: u32, target: impl Into<[f64; 3]>) -> Result<()> {
        let target = target.into();
        self.journal.note(|| Command::SetPinTarget(self.deformable.actor, vertex, target));
        let pin = self.deformable.pin(self.deformable.particle_of(vertex)?).ok_or(Error::NotPinned(vertex))?;
        let target = check::position("pin's target", target)?;
        if self.deformable.pins[pin].target != target {
            self.change().pins[pin].target = target;
        }
        Ok(())
    }

    /// Puts every vertex at a position in the world, in metres, and keeps the velocities. Pins stay where they are put.
    /// Welded vertices go to the first one's position.
    ///
    /// # Errors
    ///
    /// If there is not one position for each vertex, or one is not finite.
    pub fn set_positions<P: Copy + Into<[f64; 3]>>(&mut self, positions: &[P]) -> Result<()> {
        self.journal
            .note(|| Command::SetPositions(self.deformable.actor, positions.iter().map(|&each| each.into()).collect()));
        self.check_count("positions", positions.len())?;
        positions.iter().try_for_each(|&position| check::position("position", position).map(drop))?;
        let own = self.change();
        own.origin = WorldAabb::from_points(positions.iter().copied()).center();
        let (origin, rows) = (own.origin, own.particles.rows_mut().positions);
        for (vertex, &position) in positions.iter().enumerate().rev() {
            let row = &mut rows[own.interior.particle_of(vertex as u32) as usize];
            (DVec3::from(position.into()) - origin).as_vec3().write_to_slice(row);
        }
        own.pins
            .iter_mut()
            .for_each(|pin| pin.target = origin + Vec3::from_slice(&rows[pin.particle as usize]).as_dvec3());
        own.forget();
        self.measure();
        Ok(())
    }

    /// Sets every vertex's velocity, in m/s. Pins ignore theirs, and welded vertices take the first one's.
    ///
    /// # Errors
    ///
    /// If there is not one velocity for each vertex, or one is not finite.
    pub fn set_velocities<V: Copy + Into<[f32; 3]>>(&mut self, velocities: &[V]) -> Result<()> {
        self.journal.note(|| {
            Command::SetVelocities(self.deformable.actor, velocities.iter().map(|&each| each.into()).collect())
        });
        self.check_count("velocities", velocities.len())?;
        velocities.iter().try_for_each(|&velocity| check::speed("velocity", velocity).map(drop))?;
        let own = self.change();
        let rows = own.particles.rows_mut();
        for (vertex, &velocity) in velocities.iter().enumerate().rev() {
            let particle = own.interior.particle_of(vertex as u32) as usize;
            if rows.positions[particle][3] > 0.0 {
                rows.velocities[particle][..3].copy_from_slice(&velocity.into());
            }
        }
        self.measure();
        Ok(())
    }

    /// Makes its velocity decay as `exp(-damping * t)`.
    ///
    /// # Errors
    ///
    /// If the rate is negative or not finite.
    pub fn set_damping(&mut self, damping: f32) -> Result<()> {
        self.journal.note(|| Command::SetDeformableDamping(self.deformable.actor, damping));
        self.change().damping = check::not_negative("damping", damping)?;
        Ok(())
    }

    /// Sets its factor on the world's gravity.
    ///
    /// # Errors
    ///
    /// If the factor is not finite, or beyond ±1000.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        self.journal.note(|| Command::SetDeformableGravityScale(self.deformable.actor, scale));
        self.change().gravity_scale = check::gravity_scale(scale)?;
        Ok(())
    }

    /// Wakes it, and gives it to be changed. An assignment's right side is evaluated first, so a `?` there comes before.
    pub(crate) fn change(&mut self) -> &mut Deformable {
        self.activity.wake(self.deformable.actor);
        self.deformable
    }

    /// Brings the bounds up to date after positions or velocities were changed.
    pub(crate) fn measure(&mut self) {
        self.deformable.interior.carry_riders(&mut self.deformable.particles.rows_mut());
        self.deformable.spans = self.deformable.particles.spans(Simd::PORTABLE);
        self.colliders.set_extent(self.deformable.collider, self.deformable.bounds());
    }

    pub(crate) fn check_count(&self, name: &'static str, given: usize) -> Result<()> {
        let vertices = self.deformable.interior.vertex_count();
        if given == vertices { Ok(()) } else { Err(Error::NotOnePerVertex { name, given, vertices }) }
    }
}

impl fmt::Debug for DeformableRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeformableRef").field("actor", &self.deformable.actor).finish_non_exhaustive()
    }
}

impl fmt::Debug for DeformableMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeformableMut").field("actor", &self.deformable.actor).finish_non_exhaustive()
    }
}

impl Actors {
    /// As [`World::deformable`].
    pub fn deformable(&self, id: impl Into<ActorId>) -> Result<DeformableRef<'_>> {
        Ok(DeformableRef { deformable: self.deformable_ref(id.into())? })
    }

    /// As [`World::deformable_mut`].
    pub fn deformable_mut(&mut self, id: impl Into<ActorId>) -> Result<DeformableMut<'_>> {
        let id = id.into();
        self.deformable_ref(id)?;
        let Self { ecs, colliders, activity, journal, .. } = self;
        let deformable = crate::actor::component::<Home>(ecs, id).0.as_deref_mut().ok_or(Error::BeingSolved(id))?;
        Ok(DeformableMut { deformable, activity, colliders, journal })
    }
}

impl World {
    /// The cloths and soft bodies that did not keep up with their forces in the last step, because a solve fell short of
    /// its tolerance or their numbers overflowed.
    ///
    /// Such a body stays in one piece and takes more substeps from then on, unless their number is fixed. A frame or two
    /// in a violent impact is harmless; if it lasts, the body is acting softer than its material.
    pub fn unconverged(&self) -> impl Iterator<Item = ActorId> {
        let lagged = |id: &ActorId| self.actors.deformable_ref(*id).is_ok_and(|own| !own.converged);
        self.actors.activity.awake().iter().copied().filter(lagged)
    }

    /// A view of what any cloth or soft body has.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or a rigid body's.
    pub fn deformable(&self, id: impl Into<ActorId>) -> Result<DeformableRef<'_>> {
        self.actors.deformable(id)
    }

    /// The same, to change.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or a rigid body's.
    pub fn deformable_mut(&mut self, id: impl Into<ActorId>) -> Result<DeformableMut<'_>> {
        self.actors.deformable_mut(id)
    }
}
