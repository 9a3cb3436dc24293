//! Changes to what a body is made of, which reach its mass and its pairs.

use glam::Vec3;

use super::{Body, Mass, Steering};
use crate::actor::Actor;
use crate::collider::{Collider, ColliderId, Colliders, Solid};
use crate::error::Result;
use crate::recording::Command;
use crate::{BodyId, BodyKind, BodyShape, Error, FilterData, MaterialId, Pose, Shape, World};

/// A view of one shape of a rigid body.
#[derive(Clone, Copy, Debug)]
pub struct ShapeRef<'a> {
    collider: &'a Collider,
    solid: &'a Solid,
}

impl<'a> ShapeRef<'a> {
    pub(super) fn new(colliders: &'a Colliders, id: ColliderId) -> Self {
        Self { collider: &colliders[id], solid: colliders.solid(id) }
    }

    /// Its geometry.
    pub fn shape(&self) -> &'a Shape {
        &self.solid.shape
    }

    /// Where it is in the world.
    pub fn pose(&self) -> Pose {
        self.solid.pose
    }

    /// Where it is in the body's frame.
    pub fn local_pose(&self) -> Pose {
        self.solid.local
    }

    /// Its contact material, or `None` for the default one.
    pub fn material(&self) -> Option<MaterialId> {
        self.collider.material
    }

    /// Its filter data.
    pub fn filter(&self) -> FilterData {
        self.collider.filter.data
    }

    /// Whether it only reports what enters and leaves it.
    pub fn is_trigger(&self) -> bool {
        self.collider.filter.attributes.trigger
    }
}

impl Colliders {
    /// These shapes as [`MassSource::weigh`](super::MassSource::weigh) takes them.
    pub(super) fn to_weigh<'a>(&'a self, ids: &'a [ColliderId]) -> impl Iterator<Item = (&'a Solid, bool)> + Clone {
        ids.iter().map(|&id| (self.solid(id), self[id].filter.attributes.trigger))
    }
}

impl World {
    /// Makes a body dynamic, kinematic or static. One that stops being dynamic stops moving.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or a body with a plane or a triangle mesh would be dynamic.
    pub fn set_body_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<()> {
        self.actors.journal.note(|| Command::SetBodyKind(id, kind));
        let mass = self.weigh(id, Some(kind), self.actors.colliders.to_weigh(&self.colliders_of(id.0)?))?;
        let mut view = self.body_mut(id)?;
        if std::mem::replace(&mut view.body.kind, kind) == kind {
            return Ok(());
        }
        (view.body.steering, view.body.force, view.body.torque) = (Steering::Hold, Vec3::ZERO, Vec3::ZERO);
        if kind != BodyKind::Dynamic {
            (view.body.velocity, view.body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        view.take_mass(mass);
        self.actors.get_mut::<Actor>(id.0)?.kind = kind.into();
        self.actors.activity.set_simulated(id.0, kind == BodyKind::Dynamic);
        self.change_colliders(id.0, |collider| collider.filter.attributes.kind = kind.into())
    }

    /// Gives a body one more shape, and tells its number. What the shape leaves unset takes the default.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the shape is invalid or does not suit the body.
    pub fn add_shape(&mut self, id: BodyId, shape: impl Into<BodyShape>) -> Result<usize> {
        let shape = shape.into();
        self.actors.journal.note(|| Command::AddShape(id, shape.clone()));
        let (shapes, part) = (self.colliders_of(id.0)?, shape.checked(self, self.body(id)?.kind())?);
        let mass = self.weigh(id, None, self.actors.colliders.to_weigh(&shapes).chain([part.to_weigh()]))?;
        self.body_mut(id)?.take_mass(mass);
        part.attach(self, id.0);
        Ok(shapes.len())
    }

    /// Takes a shape from a body. Those after it move up by one number.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or there is no such shape, or no other.
    pub fn remove_shape(&mut self, id: BodyId, index: usize) -> Result<()> {
        self.actors.journal.note(|| Command::RemoveShape(id, index));
        let (removed, mut shapes) = (self.shape_id(id, index)?, self.colliders_of(id.0)?);
        shapes.remove(index);
        if shapes.is_empty() {
            return Err(Error::NoShapes);
        }
        let mass = self.weigh(id, None, self.actors.colliders.to_weigh(&shapes))?;
        self.remove_collider(removed);
        shapes.iter().enumerate().for_each(|(part, &shape)| self.actors.colliders[shape].part = part);
        self.actors.get_mut::<Actor>(id.0)?.colliders = shapes;
        self.body_mut(id)?.take_mass(mass);
        Ok(())
    }

    /// As [`set_material`](Self::set_material), for one shape.
    ///
    /// # Errors
    ///
    /// If a handle is stale or there is no such shape, as for those that follow.
    pub fn set_shape_material(
        &mut self,
        id: BodyId,
        index: usize,
        material: impl Into<Option<MaterialId>>,
    ) -> Result<()> {
        let material = material.into();
        self.actors.journal.note(|| Command::SetShapeMaterial(id, index, material));
        let material = self.materials.check(material)?;
        self.change_collider(self.shape_id(id, index)?, |collider| collider.material = material);
        Ok(())
    }

    /// As [`set_filter`](Self::set_filter), for one shape.
    pub fn set_shape_filter(&mut self, id: BodyId, index: usize, data: impl Into<FilterData>) -> Result<()> {
        let data = data.into();
        self.actors.journal.note(|| Command::SetShapeFilter(id, index, data));
        self.change_collider(self.shape_id(id, index)?, |collider| collider.filter.data = data);
        Ok(())
    }

    /// Makes one shape a trigger, or solid.
    pub fn set_shape_trigger(&mut self, id: BodyId, index: usize, trigger: bool) -> Result<()> {
        self.actors.journal.note(|| Command::SetShapeTrigger(id, index, trigger));
        let (changed, shapes) = (self.shape_id(id, index)?, self.colliders_of(id.0)?);
        let parts = self.actors.colliders.to_weigh(&shapes).enumerate();
        let mass =
            self.weigh(id, None, parts.map(|(part, (solid, was))| (solid, if part == index { trigger } else { was })))?;
        self.body_mut(id)?.take_mass(mass);
        self.change_collider(changed, |collider| collider.filter.attributes.trigger = trigger);
        Ok(())
    }

    /// The mass that a body would have with these shapes, and as this kind if one is given.
    fn weigh<'a>(
        &self,
        id: BodyId,
        kind: Option<BodyKind>,
        shapes: impl Iterator<Item = (&'a Solid, bool)> + Clone,
    ) -> Result<Option<Mass>> {
        let body = self.actors.get::<Body>(id.0)?;
        body.mass_source.weigh(kind.unwrap_or(body.kind), shapes)
    }

    fn shape_id(&self, id: BodyId, index: usize) -> Result<ColliderId> {
        let shapes = &self.actors.get::<Actor>(id.0)?.colliders;
        shapes.get(index).copied().ok_or(Error::NoSuchShape { index, count: shapes.len() })
    }
}
