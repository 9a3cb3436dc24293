//! Reading and changing a rigid body.

use std::fmt;

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{Body, Mass, MassSource, ShapeRef, Steering};
use crate::actor::{Activity, Actor};
use crate::collider::{ColliderId, Colliders};
use crate::error::Result;
use crate::recording::{Command, Journal};
use crate::{ActorId, Actors, AxisLocks, BodyId, BodyKind, Error, Pose, World, WorldAabb, check};

/// A view of a rigid body.
pub struct BodyRef<'a> {
    body: hecs::Ref<'a, Body>,
    actor: hecs::Ref<'a, Actor>,
    colliders: &'a Colliders,
}

impl<'a> BodyRef<'a> {
    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.body.kind
    }

    /// Its position and rotation.
    pub fn pose(&self) -> Pose {
        self.body.pose
    }

    /// Where its origin is, in metres.
    pub fn position(&self) -> DVec3 {
        self.body.pose.translation
    }

    /// How it is turned.
    pub fn rotation(&self) -> Quat {
        self.body.pose.rotation
    }

    /// In the world, in metres. For a body that is not dynamic, its origin.
    pub fn center_of_mass(&self) -> DVec3 {
        self.body.pivot()
    }

    /// Of the centre of mass, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// About the world's axes, in rad/s.
    pub fn angular_velocity(&self) -> Vec3 {
        self.body.angular_velocity
    }

    /// The velocity of the body at a point in the world, in m/s.
    pub fn velocity_at(&self, point: impl Into<[f64; 3]>) -> Vec3 {
        self.velocity() + self.angular_velocity().cross((DVec3::from(point.into()) - self.body.pivot()).as_vec3())
    }

    /// In kg; infinite for a body that is not dynamic.
    pub fn mass(&self) -> f32 {
        self.body.mass.map_or(f32::INFINITY, |mass| mass.total)
    }

    /// The inertia tensor about the centre of mass and the world's axes, in kg·m², if it is dynamic.
    pub fn inertia(&self) -> Option<Mat3> {
        self.body.mass.map(|mass| mass.inertia.rotated(self.rotation()).tensor())
    }

    /// The rates at which its velocity and its angular velocity decay, in 1/s.
    pub fn damping(&self) -> (f32, f32) {
        self.body.damping.into()
    }

    /// The factor on the gravity that it feels.
    pub fn gravity_scale(&self) -> f32 {
        self.body.gravity_scale
    }

    /// The world axes along and about which it cannot move.
    pub fn locks(&self) -> AxisLocks {
        self.body.locks
    }

    /// Its shapes, in order.
    pub fn shapes(&self) -> impl ExactSizeIterator<Item = ShapeRef<'a>> {
        self.actor.colliders.iter().map(|&id| ShapeRef::new(self.colliders, id))
    }

    /// The box around its shapes; endless if one is a plane.
    pub fn bounds(&self) -> WorldAabb {
        self.shapes().fold(WorldAabb::EMPTY, |bounds, shape| bounds.union(&shape.shape().bounds(&shape.pose())))
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BodyRef").field("kind", &self.kind()).field("pose", &self.pose()).finish_non_exhaustive()
    }
}

/// A view through which a rigid body is moved and changed. Whatever would move a sleeping body wakes it.
///
/// Each method refuses a number that is not finite or is out of range, and a kind of body that it does not suit.
pub struct BodyMut<'a> {
    id: ActorId,
    pub(super) body: &'a mut Body,
    pub(super) shapes: &'a [ColliderId],
    pub(super) colliders: &'a mut Colliders,
    activity: &'a mut Activity,
    journal: &'a mut Journal,
}

impl BodyMut<'_> {
    /// Puts the body somewhere at once, with no sweep and no change of velocity. A kinematic body forgets its target.
    pub fn set_pose(&mut self, pose: Pose) -> Result<()> {
        self.journal.note(|| Command::SetPose(BodyId(self.id), pose));
        self.body.pose = check::pose(pose)?;
        if let Steering::Target(_) = self.body.steering {
            self.body.steering = Steering::Hold;
        }
        self.place_shapes();
        Ok(())
    }

    /// As [`set_pose`](Self::set_pose), keeping the rotation.
    pub fn set_position(&mut self, position: impl Into<[f64; 3]>) -> Result<()> {
        self.set_pose(Pose::new(position, self.body.pose.rotation))
    }

    /// Makes a kinematic body travel to `pose` over the next frame, carrying and pushing what it meets, and stop there.
    pub fn set_target(&mut self, pose: Pose) -> Result<()> {
        self.journal.note(|| Command::SetTarget(BodyId(self.id), pose));
        self.require(self.body.kind == BodyKind::Kinematic, "follow a target")?;
        let target = check::pose(pose)?;
        self.body.steering = if target == self.body.pose { Steering::Hold } else { Steering::Target(target) };
        self.wake_if(self.body.steering != Steering::Hold)
    }

    /// Sets the velocity of the centre of mass, in m/s. A kinematic body keeps it until it is given a target.
    pub fn set_velocity(&mut self, velocity: impl Into<[f32; 3]>) -> Result<()> {
        let velocity = velocity.into();
        self.journal.note(|| Command::SetVelocity(BodyId(self.id), velocity));
        self.set_velocities(velocity.into(), self.kept(self.body.angular_velocity))
    }

    /// Sets the angular velocity about the world's axes, in rad/s. A kinematic body keeps it until it is given a target.
    pub fn set_angular_velocity(&mut self, angular_velocity: impl Into<[f32; 3]>) -> Result<()> {
        let angular_velocity = angular_velocity.into();
        self.journal.note(|| Command::SetAngularVelocity(BodyId(self.id), angular_velocity));
        self.set_velocities(self.kept(self.body.velocity), angular_velocity.into())
    }

    /// Pushes the centre of mass through the next frame, in newtons.
    pub fn add_force(&mut self, force: impl Into<[f32; 3]>) -> Result<()> {
        let force = force.into();
        self.journal.note(|| Command::Force(BodyId(self.id), force));
        self.add_load(check::vector("force", force)?, Vec3::ZERO)
    }

    /// Pushes a point in the world through the next frame, in newtons.
    pub fn add_force_at(&mut self, force: impl Into<[f32; 3]>, point: impl Into<[f64; 3]>) -> Result<()> {
        let (force, point) = (force.into(), point.into());
        self.journal.note(|| Command::ForceAt(BodyId(self.id), force, point));
        let force = check::vector("force", force)?;
        self.add_load(force, self.arm(point)?.cross(force))
    }

    /// Twists the body through the next frame, in N·m about the world's axes.
    pub fn add_torque(&mut self, torque: impl Into<[f32; 3]>) -> Result<()> {
        let torque = torque.into();
        self.journal.note(|| Command::Torque(BodyId(self.id), torque));
        self.add_load(Vec3::ZERO, check::vector("torque", torque)?)
    }

    /// Strikes the centre of mass, in N·s.
    pub fn apply_impulse(&mut self, impulse: impl Into<[f32; 3]>) -> Result<()> {
        let impulse = impulse.into();
        self.journal.note(|| Command::Impulse(BodyId(self.id), impulse));
        self.strike(check::vector("impulse", impulse)?, Vec3::ZERO)
    }

    /// Strikes a point in the world, in N·s.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<[f32; 3]>, point: impl Into<[f64; 3]>) -> Result<()> {
        let (impulse, point) = (impulse.into(), point.into());
        self.journal.note(|| Command::ImpulseAt(BodyId(self.id), impulse, point));
        let impulse = check::vector("impulse", impulse)?;
        self.strike(impulse, self.arm(point)?.cross(impulse))
    }

    /// Adds angular momentum, in N·m·s about the world's axes.
    pub fn apply_angular_impulse(&mut self, impulse: impl Into<[f32; 3]>) -> Result<()> {
        let impulse = impulse.into();
        self.journal.note(|| Command::AngularImpulse(BodyId(self.id), impulse));
        self.strike(Vec3::ZERO, check::vector("angular impulse", impulse)?)
    }

    /// Sets the mass in kg. The inertia scales with it, and the velocity stays.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        self.journal.note(|| Command::SetMass(BodyId(self.id), mass));
        self.set_mass_source(MassSource::Total(mass))
    }

    /// Derives the mass from a density in kg/m³, for the shapes that have none of their own.
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.journal.note(|| Command::SetDensity(BodyId(self.id), density));
        self.set_mass_source(MassSource::Density(density))
    }

    /// Sets the rates at which the velocity and the angular velocity decay, in 1/s.
    pub fn set_damping(&mut self, linear: f32, angular: f32) -> Result<()> {
        self.journal.note(|| Command::SetDamping(BodyId(self.id), linear, angular));
        self.body.damping = [check::not_negative("damping", linear)?, check::not_negative("damping", angular)?];
        Ok(())
    }

    /// Sets the factor on the gravity that the body feels.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        self.journal.note(|| Command::SetGravityScale(BodyId(self.id), scale));
        check::gravity_scale(scale)?;
        let before = std::mem::replace(&mut self.body.gravity_scale, scale);
        self.wake_if(before != scale)
    }

    /// Sets the world axes along and about which the body cannot move, and stops its motion there.
    pub fn set_locks(&mut self, locks: AxisLocks) {
        self.journal.note(|| Command::SetLocks(BodyId(self.id), locks));
        if std::mem::replace(&mut self.body.locks, locks) != locks {
            self.body.obey_locks();
            self.activity.wake(self.id);
        }
    }

    /// `speed`, unless it only tells how a kinematic body got to its last target.
    fn kept(&self, speed: Vec3) -> Vec3 {
        if self.body.kind == BodyKind::Dynamic || self.body.steering == Steering::Coast { speed } else { Vec3::ZERO }
    }

    fn set_velocities(&mut self, velocity: Vec3, angular_velocity: Vec3) -> Result<()> {
        self.require(self.body.kind != BodyKind::Static, "have a velocity")?;
        (self.body.velocity, self.body.angular_velocity) =
            (check::speed("velocity", velocity)?, check::speed("angular velocity", angular_velocity)?);
        self.body.steering = Steering::Coast;
        self.body.obey_locks();
        self.wake_if((velocity, angular_velocity) != (Vec3::ZERO, Vec3::ZERO))
    }

    fn add_load(&mut self, force: Vec3, torque: Vec3) -> Result<()> {
        let (total_force, total_torque) = (self.body.force + force, self.body.torque + torque);
        let (linear, angular) = self.response(total_force, total_torque, "take a force")?;
        check::speed("acceleration from the force", linear)?;
        check::vector("acceleration from the torque", angular)?;
        (self.body.force, self.body.torque) = (total_force, total_torque);
        self.wake_if((force, torque) != (Vec3::ZERO, Vec3::ZERO))
    }

    fn strike(&mut self, impulse: Vec3, angular_impulse: Vec3) -> Result<()> {
        let (linear, angular) = self.response(impulse, angular_impulse, "take an impulse")?;
        self.set_velocities(self.body.velocity + linear, self.body.angular_velocity + angular)
    }

    fn response(&self, linear: Vec3, angular: Vec3, action: &'static str) -> Result<(Vec3, Vec3)> {
        let Body { kind, mass, pose, locks, .. } = *self.body;
        let mass = mass.ok_or(Error::WrongBodyKind { kind, action })?;
        Ok((linear / mass.total, mass.inertia.rotated(pose.rotation).inverse(locks.rotation()) * angular))
    }

    fn arm(&self, point: impl Into<[f64; 3]>) -> Result<Vec3> {
        Ok((check::position("point", point)? - self.body.pivot()).as_vec3())
    }

    fn set_mass_source(&mut self, source: MassSource) -> Result<()> {
        let mass = source.weigh(self.body.kind, self.colliders.to_weigh(self.shapes))?;
        self.body.mass_source = source;
        self.take_mass(mass);
        Ok(())
    }

    /// Gives the body a new mass. Its points keep their velocities, though the centre may be another one.
    pub(super) fn take_mass(&mut self, mass: Option<Mass>) {
        let before = self.body.pivot();
        self.body.mass = mass;
        self.body.velocity += self.body.angular_velocity.cross((self.body.pivot() - before).as_vec3());
        self.body.obey_locks();
        self.shapes.iter().for_each(|&id| self.colliders.solid_mut(id).set_local_pivot(self.body.local_pivot()));
        self.place_shapes();
    }

    fn place_shapes(&mut self) {
        for &id in self.shapes {
            self.colliders.move_solid(id, |solid| solid.place(&self.body.pose, self.body.pivot()));
        }
        self.activity.wake(self.id);
    }

    fn require(&self, suits: bool, action: &'static str) -> Result<()> {
        if suits { Ok(()) } else { Err(Error::WrongBodyKind { kind: self.body.kind, action }) }
    }

    /// Ends a method that has succeeded.
    fn wake_if(&mut self, changed: bool) -> Result<()> {
        if changed {
            self.activity.wake(self.id);
        }
        Ok(())
    }
}

impl fmt::Debug for BodyMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BodyMut").field("id", &self.id).finish_non_exhaustive()
    }
}

impl Actors {
    /// As [`World::body`].
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        Ok(BodyRef { body: self.get(id.0)?, actor: self.get(id.0)?, colliders: &self.colliders })
    }

    /// As [`World::body_mut`].
    pub fn body_mut(&mut self, BodyId(id): BodyId) -> Result<BodyMut<'_>> {
        let (body, actor) = self.ecs.query_one_mut::<(&mut Body, &Actor)>(id.0).map_err(|_| Error::StaleActor(id))?;
        let (colliders, activity, journal) = (&mut self.colliders, &mut self.activity, &mut self.journal);
        Ok(BodyMut { id, body, shapes: &actor.colliders, colliders, activity, journal })
    }
}

impl World {
    /// A view of a rigid body.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        self.actors.body(id)
    }

    /// A view through which to move and change a rigid body.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        self.actors.body_mut(id)
    }

    /// The typed handle of an actor, if it is a live rigid body.
    pub fn as_body(&self, actor: ActorId) -> Option<BodyId> {
        self.actors.get::<Body>(actor).ok().map(|_| BodyId(actor))
    }
}
