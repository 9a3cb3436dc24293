//! All that other actors have done to a body, summed.

use glam::{DVec3, Vec3};

use crate::actor::Actor;
use crate::error::Result;
use crate::{ActorId, BodyId, PairFlags, Side, World};

/// The mean force and torque on a body over the last frame. Times the frame's length, they are impulses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// In newtons.
    pub force: Vec3,
    /// About `center`, in N·m.
    pub torque: Vec3,
    /// The body's centre of mass in the world, in metres. For a body that is not dynamic, its origin.
    pub center: DVec3,
}

impl Reaction {
    /// The torque about another point in the world, such as the centre of mass that another engine gives the body.
    pub fn torque_about(&self, point: impl Into<[f64; 3]>) -> Vec3 {
        self.torque + (self.center - DVec3::from(point.into())).as_vec3().cross(self.force)
    }

    fn add(&mut self, force: Vec3, point: DVec3, torque: Vec3) {
        self.force += force;
        self.torque += torque + (point - self.center).as_vec3().cross(force);
    }
}

impl World {
    /// What contacts, attachments and joints did to a body over the last frame, or would have done if it is static or
    /// kinematic. Gravity, your own forces and one-way contacts that spare it are left out. Sleepers keep theirs.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn reaction(&self, body: BodyId) -> Result<Reaction> {
        let (id, center) = (ActorId::from(body), self.body(body)?.center_of_mass());
        let actor = self.actors.get::<Actor>(id)?;
        let mut sum = Reaction { force: Vec3::ZERO, torque: Vec3::ZERO, center };

        for &own in &actor.colliders {
            for pair in self.actors.colliders.partners(own).filter_map(|other| self.pairs.get([own, other])) {
                let side = usize::from(pair.actors[1] == id);
                let is_spared = pair.has([PairFlags::A_UNMOVED, PairFlags::B_UNMOVED][side])
                    || self.deformable(pair.actors[1 - side]).is_ok_and(|other| other.never_pushes(id));
                if pair.touching && !is_spared {
                    let [force, torque] = pair.reaction(side);
                    sum.add(force, center, torque);
                }
            }
        }
        for &attachment in &actor.attachments {
            let attachment = self.attachment(attachment)?;
            let (side, sign) = if attachment.actor(Side::A) == Some(id) { (Side::A, 1.0) } else { (Side::B, -1.0) };
            for (point, &force) in attachment.positions(side).zip(attachment.forces()) {
                sum.add(sign * force, point, Vec3::ZERO);
            }
        }
        for &joint in &actor.joints {
            let joint = self.joint(joint)?;
            let sign = if joint.bodies().0 == body { 1.0 } else { -1.0 };
            sum.add(sign * joint.force(), joint.anchors()[0], sign * joint.torque());
        }
        Ok(sum)
    }
}
