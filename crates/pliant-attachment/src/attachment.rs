use crate::validate::check_pose;
use crate::{Anchor, AttachesTo, AttachmentError, Pose, Side, Target};

/// A fixed list of point pairs that hold two actors together: the first point of one side to the first of the other,
/// and so on. `Id` is whatever names an actor.
///
/// Its numbers are checked by [`validate`](Self::validate), which a world calls when it is added. It does not turn
/// collision off; an element filter does that.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attachment<Id> {
    pub(crate) actors: [Option<Id>; 2],
    pub(crate) targets: [Target; 2],
    #[cfg_attr(feature = "serde", serde(with = "crate::endless"))]
    stiffness: f32,
    damping: f32,
    #[cfg_attr(feature = "serde", serde(with = "crate::endless"))]
    max_force: f32,
    #[cfg_attr(feature = "serde", serde(with = "crate::endless"))]
    breaking_force: f32,
}

impl<Id> Attachment<Id> {
    /// Holds the points of `a` exactly to those of `b`, whatever force that takes. They may be on one actor.
    ///
    /// At least one side must be deformable:
    ///
    /// ```compile_fail,E0277
    /// use pliant_attachment::{Anchor, Attachment, Rigid};
    /// Attachment::new(Anchor::rigid(Rigid("door"), [[0.0; 3]]), Anchor::world([[0.0; 3]]));
    /// ```
    pub fn new<A: AttachesTo<B>, B>(a: Anchor<Id, A>, b: Anchor<Id, B>) -> Self {
        Self::from_parts([a.actor, b.actor], [a.target, b.target])
    }

    #[doc(hidden)]
    pub fn from_parts(actors: [Option<Id>; 2], targets: [Target; 2]) -> Self {
        Self {
            actors,
            targets,
            stiffness: f32::INFINITY,
            damping: 0.0,
            max_force: f32::INFINITY,
            breaking_force: f32::INFINITY,
        }
    }

    /// Makes each pair of points a spring of no length, with this stiffness in N/m; above 0. Infinity is exact again.
    #[must_use]
    pub fn with_stiffness(self, stiffness: f32) -> Self {
        Self { stiffness, ..self }
    }

    /// Damps each pair's spring, in N·s/m; 0 or more. It acts only together with a stiffness.
    #[must_use]
    pub fn with_damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Lets each pair of points pull with at most this many newtons, and give way beyond that; above 0.
    #[must_use]
    pub fn with_max_force(self, force: f32) -> Self {
        Self { max_force: force, ..self }
    }

    /// Makes the whole attachment let go once its total force passes this many newtons; above 0.
    #[must_use]
    pub fn with_breaking_force(self, force: f32) -> Self {
        Self { breaking_force: force, ..self }
    }

    /// The same attachment with its sides in the opposite order.
    #[must_use]
    pub fn swapped(mut self) -> Self {
        self.actors.reverse();
        self.targets.reverse();
        self
    }

    /// One side's actor, or `None` for the world.
    pub fn actor(&self, side: Side) -> Option<Id>
    where
        Id: Copy,
    {
        self.actors[side.index()]
    }

    /// One side's points.
    pub fn target(&self, side: Side) -> &Target {
        &self.targets[side.index()]
    }

    /// Each pair's stiffness in N/m; infinite if the points are held exactly.
    pub fn stiffness(&self) -> f32 {
        self.stiffness
    }

    /// Each pair's damping in N·s/m.
    pub fn damping(&self) -> f32 {
        self.damping
    }

    /// The most that each pair pulls with, in newtons; infinite if there is no limit.
    pub fn max_force(&self) -> f32 {
        self.max_force
    }

    /// The total force in newtons at which it lets go; infinite if it never does.
    pub fn breaking_force(&self) -> f32 {
        self.breaking_force
    }

    /// Moves the points of a rigid or world side.
    ///
    /// # Errors
    ///
    /// If the side is deformable, or the pose is no rigid transform. Nothing changes then.
    pub fn set_pose(&mut self, side: Side, pose: Pose) -> Result<(), AttachmentError> {
        let own = self.targets[side.index()].pose_mut().ok_or(AttachmentError::DeformableHasNoPose { side })?;
        check_pose(side, &pose)?;
        *own = pose;
        Ok(())
    }
}
