//! Actors as plain geometry.

use std::fmt;

use pliant_filter::Elements;
use pliant_geometry::glam::Vec3;

use crate::validate::{check_pose, require};
use crate::{AttachmentError, Pose, Side};

/// A tetrahedral mesh in the user's numbering, wound either way.
#[derive(Clone, Copy, Debug)]
pub struct Tetrahedra<'a> {
    /// The vertices in the actor's frame, in metres.
    pub positions: &'a [[f32; 3]],
    /// The four corners of each tetrahedron.
    pub corners: &'a [[u32; 4]],
}

/// An actor as it lies now, for [`auto_attach`](crate::auto_attach).
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub(super) pose: Pose,
    pub(super) form: Form<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Surface { positions: &'a [[f32; 3]], triangles: &'a [[u32; 3]] },
    Volume { simulation: Tetrahedra<'a>, collision: Option<Tetrahedra<'a>> },
    Rigid(&'a dyn Fn(Vec3) -> f32),
}

impl<'a> Geometry<'a> {
    /// Cloth, with its vertices in the frame `pose`, in metres.
    ///
    /// Vertices in no triangle are never attached. So if a seam's vertices are welded, let the triangles name one of
    /// each welded set, and the seam is attached once.
    pub fn surface(pose: Pose, positions: &'a [[f32; 3]], triangles: &'a [[u32; 3]]) -> Self {
        Self { pose, form: Form::Surface { positions, triangles } }
    }

    /// A soft body. Points are found on its `simulation` mesh, and elements are filtered on its `collision` mesh, if it
    /// has one of its own.
    pub fn volume(pose: Pose, simulation: Tetrahedra<'a>, collision: Option<Tetrahedra<'a>>) -> Self {
        Self { pose, form: Form::Volume { simulation, collision } }
    }

    /// A rigid body. `signed_distance` takes a point in the body's frame to its distance from the nearest shape, in
    /// metres, negative inside.
    pub fn rigid(pose: Pose, signed_distance: &'a dyn Fn(Vec3) -> f32) -> Self {
        Self { pose, form: Form::Rigid(signed_distance) }
    }

    pub(super) fn filter_elements(&self) -> Elements {
        match self.form {
            Form::Surface { triangles, .. } => Elements::Deformable(triangles.len() as u32),
            Form::Volume { simulation, collision } => {
                Elements::Deformable(collision.unwrap_or(simulation).corners.len() as u32)
            }
            Form::Rigid(_) => Elements::Rigid,
        }
    }

    pub(super) fn check(&self, side: Side) -> Result<(), AttachmentError> {
        check_pose(side, &self.pose)?;
        match self.form {
            Form::Surface { positions, triangles } => check_mesh(side, positions, triangles),
            Form::Volume { simulation, collision } => [simulation]
                .into_iter()
                .chain(collision)
                .try_for_each(|mesh| check_mesh(side, mesh.positions, mesh.corners)),
            Form::Rigid(_) => Ok(()),
        }
    }
}

fn check_mesh<const N: usize>(
    side: Side,
    positions: &[[f32; 3]],
    elements: &[[u32; N]],
) -> Result<(), AttachmentError> {
    let is_sound =
        |&corner: &u32| positions.get(corner as usize).is_some_and(|&position| Vec3::from(position).is_finite());
    elements.iter().enumerate().try_for_each(|(element, corners)| {
        require(corners.iter().all(is_sound), AttachmentError::BrokenElement { side, element })
    })
}

impl fmt::Debug for Geometry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry").field("pose", &self.pose).field("elements", &self.filter_elements()).finish()
    }
}
