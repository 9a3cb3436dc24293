//! One side of an attachment, typed so that it suits its actor and its partner.

use std::marker::PhantomData;

use crate::{DeformableHandle, ElementPoint, Pose, RigidHandle, SurfaceHandle, Target, VolumeHandle};

/// Marks an [`Anchor`] on cloth or a soft body.
#[derive(Clone, Copy, Debug)]
pub enum OnDeformable {}

/// Marks an [`Anchor`] on a rigid body or the world.
#[derive(Clone, Copy, Debug)]
pub enum OnFrame {}

/// The pairs of anchors that make an attachment: those with a deformable side.
#[diagnostic::on_unimplemented(
    message = "an attachment needs a deformable side",
    note = "rigid bodies are tied to each other and to the world by joints"
)]
pub trait AttachesTo<Other> {}

impl AttachesTo<OnDeformable> for OnDeformable {}
impl AttachesTo<OnFrame> for OnDeformable {}
impl AttachesTo<OnDeformable> for OnFrame {}

/// One side of an [`Attachment`](crate::Attachment): an actor, and points on it.
///
/// Points that do not suit the actor cannot be written:
///
/// ```compile_fail,E0277
/// use pliant_attachment::{Anchor, Surface};
/// Anchor::tetrahedra(Surface("flag"), [(0, [0.25; 4])]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Anchor<Id, On> {
    pub(crate) actor: Option<Id>,
    pub(crate) target: Target,
    on: PhantomData<On>,
}

impl<Id, On> Anchor<Id, On> {
    fn new(actor: Option<Id>, target: Target) -> Self {
        Self { actor, target, on: PhantomData }
    }
}

impl<Id> Anchor<Id, OnDeformable> {
    /// Vertices of cloth, or of a soft body's simulation mesh.
    pub fn vertices(actor: impl DeformableHandle<Id = Id>, vertices: impl IntoIterator<Item = u32>) -> Self {
        Self::new(Some(actor.id()), Target::Vertices(vertices.into_iter().collect()))
    }

    /// Points on cloth, each a triangle and the barycentric weights of its corners.
    pub fn triangles(
        actor: impl SurfaceHandle<Id = Id>,
        points: impl IntoIterator<Item: Into<ElementPoint<3>>>,
    ) -> Self {
        Self::new(Some(actor.id()), Target::Triangles(collect(points)))
    }

    /// Points in a soft body, each a tetrahedron of its simulation mesh and the barycentric weights of its corners.
    pub fn tetrahedra(
        actor: impl VolumeHandle<Id = Id>,
        points: impl IntoIterator<Item: Into<ElementPoint<4>>>,
    ) -> Self {
        Self::new(Some(actor.id()), Target::Tetrahedra(collect(points)))
    }
}

impl<Id> Anchor<Id, OnFrame> {
    /// Points in a rigid body's own frame, in metres.
    pub fn rigid(actor: impl RigidHandle<Id = Id>, points: impl IntoIterator<Item: Into<[f32; 3]>>) -> Self {
        Self::new(Some(actor.id()), Target::Rigid { points: collect(points), pose: Pose::IDENTITY })
    }

    /// Points in the world, in metres. Far from the origin, keep them small and give the rest as the [pose](Self::pose).
    pub fn world(points: impl IntoIterator<Item: Into<[f32; 3]>>) -> Self {
        Self::new(None, Target::World { points: collect(points), pose: Pose::IDENTITY })
    }

    /// Moves all the points by `pose`, within the body or the world. Unlike the points, it can be changed later.
    pub fn pose(mut self, pose: Pose) -> Self {
        if let Some(own) = self.target.pose_mut() {
            *own = pose;
        }
        self
    }
}

fn collect<T>(items: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}
