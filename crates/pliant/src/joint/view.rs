//! Reading and changing a joint.

use glam::{DVec3, Vec3};

use super::builder::{UNLIMITED, checked_limits};
use super::{Motor, Tie};
use crate::actor::Activity;
use crate::error::Result;
use crate::recording::{Command, Journal};
use crate::{Actors, BodyId, Error, JointId, JointKind, World};

/// A view of a joint.
#[derive(Clone, Copy, Debug)]
pub struct JointRef<'a> {
    tie: &'a Tie,
    actors: &'a Actors,
}

impl JointRef<'_> {
    /// What it holds together.
    pub fn kind(&self) -> JointKind {
        self.tie.kind
    }

    /// The body that it was made for, and the other one unless that is the world.
    pub fn bodies(&self) -> (BodyId, Option<BodyId>) {
        let [other, body] = self.tie.bodies.map(|body| body.map(BodyId));
        (body.expect("a joint is made for a body"), other)
    }

    /// Where its anchors now are in the world, in metres: on the first body, and on the other side.
    pub fn anchors(&self) -> [DVec3; 2] {
        let [(other, _), (own, _)] = self.tie.sides(self.actors);
        [own.translation, other.translation]
    }

    /// As the last step ended: a hinge's angle in radians, whole turns included, or a slider's travel or the distance
    /// in metres. For the other kinds it is 0.
    pub fn coordinate(&self) -> f32 {
        self.tie.memory.coordinate
    }

    /// The least and the greatest coordinate; infinite where there is no limit.
    pub fn limits(&self) -> (f32, f32) {
        self.tie.limits.into()
    }

    /// The mean force on the first body over the last frame, in newtons. The other side gets its opposite.
    pub fn force(&self) -> Vec3 {
        self.tie.force
    }

    /// The mean torque on the first body about its anchor over the last frame, in N·m.
    pub fn torque(&self) -> Vec3 {
        self.tie.torque
    }
}

/// A view through which a joint is changed. A change wakes its bodies.
#[derive(Debug)]
pub struct JointMut<'a> {
    id: JointId,
    tie: &'a mut Tie,
    activity: &'a mut Activity,
    journal: &'a mut Journal,
}

impl JointMut<'_> {
    /// Sets the range of the coordinate, as [`Joint::limits`](crate::Joint::limits) does.
    ///
    /// # Errors
    ///
    /// If the joint has no coordinate, or the limits are no range.
    pub fn set_limits(&mut self, lower: f32, upper: f32) -> Result<()> {
        self.journal.note(|| Command::SetLimits(self.id, lower, upper));
        let limits = checked_limits(self.tie.kind, [lower, upper])?;
        if std::mem::replace(&mut self.tie.limits, limits) != limits {
            self.wake();
        }
        Ok(())
    }

    /// Lets the coordinate take any value.
    pub fn clear_limits(&mut self) {
        self.journal.note(|| Command::ClearLimits(self.id));
        if std::mem::replace(&mut self.tie.limits, UNLIMITED) != UNLIMITED {
            self.wake();
        }
    }

    /// Gives the joint another motor, or none.
    ///
    /// # Errors
    ///
    /// If the joint has no coordinate, or a value of the motor is invalid.
    pub fn set_motor(&mut self, motor: impl Into<Option<Motor>>) -> Result<()> {
        let motor = motor.into();
        self.journal.note(|| Command::SetMotor(self.id, motor));
        let drive = motor.map(|motor| motor.checked(self.tie.kind)).transpose()?;
        if std::mem::replace(&mut self.tie.drive, drive) != drive {
            self.wake();
        }
        Ok(())
    }

    fn wake(&mut self) {
        self.tie.actors().for_each(|actor| self.activity.rouse(actor));
    }
}

impl World {
    /// A view of a joint.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        Ok(JointRef { tie: self.joints.slots.get(id.0).ok_or(Error::StaleJoint(id))?, actors: &self.actors })
    }

    /// Every joint's handle.
    pub fn joints(&self) -> Vec<JointId> {
        self.joints.slots.keys().map(JointId).collect()
    }

    /// A view through which to change a joint.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        let tie = self.joints.slots.get_mut(id.0).ok_or(Error::StaleJoint(id))?;
        Ok(JointMut { id, tie, activity: &mut self.actors.activity, journal: &mut self.actors.journal })
    }
}
