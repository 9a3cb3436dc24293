//! Reading and changing an attachment.

use glam::{DVec3, Vec3};

use super::Bond;
use crate::actor::Activity;
use crate::error::Result;
use crate::recording::{Command, Journal};
use crate::{ActorId, AttachmentError, AttachmentId, ElementFilterId, Error, Pose, Side, Target, World, check};

/// A view of an attachment.
#[derive(Clone, Copy, Debug)]
pub struct AttachmentRef<'a> {
    bond: &'a Bond,
    world: &'a World,
}

impl<'a> AttachmentRef<'a> {
    /// One side's actor, or `None` for the world.
    pub fn actor(&self, side: Side) -> Option<ActorId> {
        self.bond.ends[side.index()].actor
    }

    /// One side's points as they were given, with the pose that was last set.
    pub fn target(&self, side: Side) -> &'a Target {
        &self.bond.ends[side.index()].target
    }

    /// Where one side's points are now in the world, in metres.
    pub fn positions(&self, side: Side) -> impl Iterator<Item = DVec3> + use<'a> {
        let (end, actors) = (&self.bond.ends[side.index()], &self.world.actors);
        let deformable = end.actor.and_then(|actor| actors.deformable_ref(actor).ok());
        let body = end.actor.and_then(|actor| actors.get::<crate::body::Body>(actor).ok());
        let frame = body.map_or(end.pose, |body| body.pose * end.pose);
        (0..end.target.point_count()).map(move |pair| match &deformable {
            Some(own) => {
                let offset = |(particle, weight)| (own.position(particle) - own.origin) * f64::from(weight);
                own.origin + end.anchors[pair].particles().map(offset).sum::<DVec3>()
            }
            None => frame.transform_point(end.points()[pair].into()),
        })
    }

    /// The mean total force on side a over the last frame, in newtons. Side b felt its opposite. Sleepers keep theirs.
    pub fn force(&self) -> Vec3 {
        self.bond.forces.iter().sum()
    }

    /// The share of each pair of points in that [`force`](Self::force).
    pub fn forces(&self) -> &'a [Vec3] {
        &self.bond.forces
    }

    /// Each pair's stiffness in N/m; infinite if the points are held exactly.
    pub fn stiffness(&self) -> f32 {
        self.bond.strength.stiffness
    }

    /// Each pair's damping in N·s/m.
    pub fn damping(&self) -> f32 {
        self.bond.strength.damping
    }

    /// The most that each pair pulls with, in newtons; infinite if there is no limit.
    pub fn max_force(&self) -> f32 {
        self.bond.strength.max_force
    }

    /// The total force at which it lets go, in newtons; infinite if it never does.
    pub fn breaking_force(&self) -> f32 {
        self.bond.strength.breaking_force
    }

    /// The element filter that automatic attachment made for it, unless that has been removed.
    pub fn element_filter(&self) -> Option<ElementFilterId> {
        self.bond.filter.filter(|&filter| self.world.element_filter(filter).is_ok())
    }
}

/// An attachment, to change between steps. Every change wakes its actors; an error changes nothing.
#[derive(Debug)]
pub struct AttachmentMut<'a> {
    id: AttachmentId,
    bond: &'a mut Bond,
    activity: &'a mut Activity,
    journal: &'a mut Journal,
}

impl AttachmentMut<'_> {
    /// Sends the points of a rigid or world side to a new pose. They move there steadily over the next frame.
    ///
    /// # Errors
    ///
    /// If the side is deformable, or the pose is no rigid transform.
    pub fn set_pose(&mut self, side: Side, pose: Pose) -> Result<()> {
        self.journal.note(|| Command::SetAttachmentPose(self.id, side, pose));
        let (Target::Rigid { pose: own, .. } | Target::World { pose: own, .. }) =
            &mut self.bond.ends[side.index()].target
        else {
            return Err(AttachmentError::DeformableHasNoPose { side }.into());
        };
        if !pose.is_rigid() {
            return Err(AttachmentError::PoseNotRigid { side }.into());
        }
        let pose = check::pose(pose)?;
        if std::mem::replace(own, pose) != pose {
            self.change();
        }
        Ok(())
    }

    /// Moves a [grab](World::grab) to a point in the world, in metres. For any other attachment, it sets the position in
    /// the [pose](Self::set_pose) of the side that has one.
    ///
    /// # Errors
    ///
    /// If both sides are deformable, or the position is not finite.
    pub fn move_to(&mut self, position: impl Into<[f64; 3]>) -> Result<()> {
        let side = if self.bond.ends[1].target.pose().is_some() { Side::B } else { Side::A };
        self.set_pose(
            side,
            Pose::new(position.into(), self.bond.ends[side.index()].target.pose().unwrap_or_default().rotation),
        )
    }

    /// Makes each pair of points a spring, in N/m and N·s/m. An infinite stiffness holds them exactly.
    ///
    /// # Errors
    ///
    /// Unless the stiffness is above 0, and the damping is finite and 0 or more.
    pub fn set_spring(&mut self, stiffness: f32, damping: f32) -> Result<()> {
        self.journal.note(|| Command::SetSpring(self.id, stiffness, damping));
        let stiffness = above_zero(stiffness, AttachmentError::Stiffness)?;
        let damping = check::not_negative("damping", damping).map_err(|_| AttachmentError::Damping(damping))?;
        let strength = &mut self.change().strength;
        (strength.stiffness, strength.damping) = (stiffness, damping);
        Ok(())
    }

    /// Lets each pair of points pull with at most this many newtons; infinity is no limit.
    ///
    /// # Errors
    ///
    /// Unless the force is above 0.
    pub fn set_max_force(&mut self, force: f32) -> Result<()> {
        self.journal.note(|| Command::SetMaxForce(self.id, force));
        self.change().strength.max_force = above_zero(force, AttachmentError::MaxForce)?;
        Ok(())
    }

    /// Makes it let go once its total force passes this many newtons; infinity is never.
    ///
    /// # Errors
    ///
    /// Unless the force is above 0.
    pub fn set_breaking_force(&mut self, force: f32) -> Result<()> {
        self.journal.note(|| Command::SetBreakingForce(self.id, force));
        self.change().strength.breaking_force = above_zero(force, AttachmentError::BreakingForce)?;
        Ok(())
    }

    /// Wakes its actors, and gives it to be changed. An assignment's right side is evaluated first.
    fn change(&mut self) -> &mut Bond {
        self.bond.actors().for_each(|actor| self.activity.rouse(actor));
        self.bond
    }
}

fn above_zero(value: f32, error: fn(f32) -> AttachmentError) -> Result<f32> {
    if value > 0.0 { Ok(value) } else { Err(error(value).into()) }
}

impl World {
    /// A view of an attachment.
    ///
    /// # Errors
    ///
    /// If it has broken, or it or one of its actors has been removed.
    pub fn attachment(&self, id: AttachmentId) -> Result<AttachmentRef<'_>> {
        let bond = self.attachments.slots.get(id.0).ok_or(Error::StaleAttachment(id))?;
        Ok(AttachmentRef { bond, world: self })
    }

    /// The same, to change.
    ///
    /// # Errors
    ///
    /// If it has broken, or it or one of its actors has been removed.
    pub fn attachment_mut(&mut self, id: AttachmentId) -> Result<AttachmentMut<'_>> {
        let bond = self.attachments.slots.get_mut(id.0).ok_or(Error::StaleAttachment(id))?;
        Ok(AttachmentMut { id, bond, activity: &mut self.actors.activity, journal: &mut self.actors.journal })
    }
}
