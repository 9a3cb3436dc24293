//! Descriptions of a rigid body and of its shapes. They are checked when they are added to a world.

use glam::{Quat, Vec3};
use pliant_state::record;

use super::{Body, MassSource};
use crate::actor::{Actor, component};
use crate::collider::{Collider, Solid};
use crate::error::Result;
use crate::recording::Command;
use crate::{
    ActorId, Addable, Attributes, AxisLocks, BodyId, BodyKind, Error, FilterData, FilterObject, MaterialId, Pose,
    Shape, World, check,
};

/// One shape of a rigid body, with its place in the body. What is left unset comes from the [`RigidBody`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyShape {
    shape: Shape,
    pose: Pose,
    density: Option<f32>,
    material: Option<MaterialId>,
    filter: Option<FilterData>,
    trigger: Option<bool>,
}

record!(BodyShape { shape, pose, density, material, filter, trigger });

impl BodyShape {
    /// `shape` at the body's origin.
    pub fn new(shape: Shape) -> Self {
        Self { shape, pose: Pose::IDENTITY, density: None, material: None, filter: None, trigger: None }
    }

    /// Where it is in the body's frame, in metres.
    pub fn position(mut self, position: impl Into<[f64; 3]>) -> Self {
        self.pose.translation = position.into().into();
        self
    }

    /// How it is turned in the body's frame, as a unit quaternion x, y, z, w.
    pub fn rotation(mut self, rotation: impl Into<[f32; 4]>) -> Self {
        self.pose.rotation = Quat::from_array(rotation.into());
        self
    }

    /// Its position and rotation in the body's frame.
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Its own density, in kg/m³. If the body is given a mass, this weighs it against the other shapes' 1000.
    pub fn density(self, density: f32) -> Self {
        Self { density: Some(density), ..self }
    }

    /// Its own contact material.
    pub fn material(self, material: impl Into<Option<MaterialId>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Its own filter data.
    pub fn filter(self, data: impl Into<FilterData>) -> Self {
        Self { filter: Some(data.into()), ..self }
    }

    /// Whether it only reports what enters and leaves it. Beside solid shapes, a trigger has no mass.
    pub fn trigger(self, trigger: bool) -> Self {
        Self { trigger: Some(trigger), ..self }
    }

    pub(super) fn checked(self, world: &World, kind: BodyKind) -> Result<Part> {
        let local = check::pose(self.pose)?;
        check::within("shape's position", local.translation.abs().max_element(), Shape::MAX_SIZE)?;
        let density = self.density.map(|density| check::positive("density", density)).transpose()?;
        let attributes = Attributes::new(kind.into()).with_trigger(self.trigger.unwrap_or_default());
        Ok(Part {
            solid: Solid::new(self.shape, local, density),
            filter: FilterObject::new(attributes, self.filter.unwrap_or_default()),
            material: world.materials.check(self.material)?,
        })
    }
}

impl From<Shape> for BodyShape {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}

impl From<&Shape> for BodyShape {
    fn from(shape: &Shape) -> Self {
        Self::new(shape.clone())
    }
}

/// A checked shape that has no body yet.
pub(super) struct Part {
    solid: Solid,
    filter: FilterObject,
    material: Option<MaterialId>,
}

impl Part {
    /// As [`MassSource::weigh`] takes it.
    pub fn to_weigh(&self) -> (&Solid, bool) {
        (&self.solid, self.filter.attributes.trigger)
    }

    pub fn attach(mut self, world: &mut World, id: ActorId) {
        let body = component::<Body>(&mut world.actors.ecs, id);
        self.solid.set_local_pivot(body.local_pivot());
        self.solid.place(&body.pose, body.pivot());
        self.solid.odometer = 0.0;
        world.actors.attach(Collider::new(id, self.filter, self.material, Some(self.solid)));
    }
}

/// A rigid body to be added to a [`World`].
///
/// ```
/// use pliant::{BodyShape, RigidBody, Shape, World};
///
/// let handle = Shape::capsule(0.015, 0.3)?;
/// let head = BodyShape::new(Shape::cuboid([0.1, 0.04, 0.04])?).position([0.0, 0.15, 0.0]).density(7800.0);
///
/// let mut world = World::new();
/// let hammer = world.add(RigidBody::dynamic(handle).density(700.0).shape(head).position([0.0, 1.0, 0.0]))?;
/// assert!(world.body(hammer)?.center_of_mass().y > 1.1);
/// # Ok::<(), pliant::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a body does nothing until it is added to a world"]
pub struct RigidBody {
    body: Body,
    shapes: Vec<BodyShape>,
    material: Option<MaterialId>,
    filter: FilterData,
    trigger: bool,
    user_data: u64,
    can_sleep: bool,
}

record!(RigidBody { body, shapes, material, filter, trigger, user_data, can_sleep });

impl RigidBody {
    /// A body at the origin, at rest, that still needs a [`shape`](Self::shape).
    pub fn new(kind: BodyKind) -> Self {
        let filter = FilterData::DEFAULT;
        let body = Body::new(kind);
        Self { body, shapes: Vec::new(), material: None, filter, trigger: false, user_data: 0, can_sleep: true }
    }

    /// A body that forces move. It cannot have a plane or a triangle mesh.
    pub fn dynamic(shape: impl Into<BodyShape>) -> Self {
        Self::new(BodyKind::Dynamic).shape(shape)
    }

    /// A body that moves as you tell it.
    pub fn kinematic(shape: impl Into<BodyShape>) -> Self {
        Self::new(BodyKind::Kinematic).shape(shape)
    }

    /// A static body, which stays where it is.
    #[doc(alias = "static")]
    pub fn fixed(shape: impl Into<BodyShape>) -> Self {
        Self::new(BodyKind::Static).shape(shape)
    }

    /// One more shape. They are numbered from 0.
    pub fn shape(mut self, shape: impl Into<BodyShape>) -> Self {
        self.shapes.push(shape.into());
        self
    }

    /// Where its origin is, in metres.
    pub fn position(mut self, position: impl Into<[f64; 3]>) -> Self {
        self.body.pose.translation = position.into().into();
        self
    }

    /// How it is turned, as a unit quaternion x, y, z, w.
    pub fn rotation(mut self, rotation: impl Into<[f32; 4]>) -> Self {
        self.body.pose.rotation = Quat::from_array(rotation.into());
        self
    }

    /// Its position and rotation.
    pub fn pose(mut self, pose: Pose) -> Self {
        self.body.pose = pose;
        self
    }

    /// The velocity of its centre of mass, in m/s. A kinematic body keeps it, at its origin, until it is given a target.
    pub fn velocity(mut self, velocity: impl Into<[f32; 3]>) -> Self {
        self.body.velocity = velocity.into().into();
        self
    }

    /// Its angular velocity about the world's axes, in rad/s.
    pub fn angular_velocity(mut self, angular_velocity: impl Into<[f32; 3]>) -> Self {
        self.body.angular_velocity = angular_velocity.into().into();
        self
    }

    /// The density of its shapes, in kg/m³, in place of a mass; 1000 unless set.
    pub fn density(mut self, density: f32) -> Self {
        self.body.mass_source = MassSource::Density(density);
        self
    }

    /// Its mass in kg, in place of a density. The inertia scales with it.
    pub fn mass(mut self, mass: f32) -> Self {
        self.body.mass_source = MassSource::Total(mass);
        self
    }

    /// Makes its velocity and its angular velocity decay as exp(-`rate` t), with the rate in 1/s.
    pub fn damping(self, rate: f32) -> Self {
        self.linear_damping(rate).angular_damping(rate)
    }

    /// The same for its velocity alone.
    pub fn linear_damping(mut self, rate: f32) -> Self {
        self.body.damping[0] = rate;
        self
    }

    /// The same for its angular velocity alone.
    pub fn angular_damping(mut self, rate: f32) -> Self {
        self.body.damping[1] = rate;
        self
    }

    /// A factor on the gravity that it feels; 1 unless set.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.body.gravity_scale = scale;
        self
    }

    /// The world axes along and about which it cannot move.
    pub fn locks(mut self, locks: AxisLocks) -> Self {
        self.body.locks = locks;
        self
    }

    /// The contact material of the shapes that have none of their own.
    pub fn material(self, material: impl Into<Option<MaterialId>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// The filter data of the shapes that have none of their own.
    pub fn filter(self, data: impl Into<FilterData>) -> Self {
        Self { filter: data.into(), ..self }
    }

    /// Whether its shapes, unless they say otherwise, only report what enters and leaves them.
    pub fn trigger(self, trigger: bool) -> Self {
        Self { trigger, ..self }
    }

    /// A number of yours to keep with it.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Whether it may fall asleep, as it may unless this is set.
    pub fn can_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }
}

impl Addable for RigidBody {
    type Id = BodyId;

    fn add_to(self, world: &mut World) -> Result<BodyId> {
        world.actors.journal.note(|| Command::AddBody(self.clone()));
        let mut body = self.body;
        body.pose = check::pose(body.pose)?;
        check::speed("velocity", body.velocity)?;
        check::speed("angular velocity", body.angular_velocity)?;
        if body.kind == BodyKind::Static && (body.velocity, body.angular_velocity) != (Vec3::ZERO, Vec3::ZERO) {
            return Err(Error::WrongBodyKind { kind: body.kind, action: "have a velocity" });
        }
        body.damping.iter().try_for_each(|&rate| check::not_negative("damping", rate).map(drop))?;
        check::gravity_scale(body.gravity_scale)?;
        world.materials.check(self.material)?;
        let parts = self.shapes.into_iter().map(|shape| {
            let (material, filter) = (shape.material.or(self.material), shape.filter.or(Some(self.filter)));
            BodyShape { material, filter, trigger: shape.trigger.or(Some(self.trigger)), ..shape }
                .checked(world, body.kind)
        });
        let parts = parts.collect::<Result<Vec<_>>>()?;
        if parts.is_empty() {
            return Err(Error::NoShapes);
        }
        body.mass = body.mass_source.weigh(body.kind, parts.iter().map(Part::to_weigh))?;
        body.obey_locks();

        let id = world.actors.spawn(body.kind.into(), (body,));
        let actor = component::<Actor>(&mut world.actors.ecs, id);
        (actor.user_data, actor.can_sleep) = (self.user_data, self.can_sleep);
        parts.into_iter().for_each(|part| part.attach(world, id));
        Ok(BodyId(id))
    }
}
