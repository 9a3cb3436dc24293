//! Automatic attachment, from where two actors lie now.

use glam::Vec3;
use pliant_attachment::{Geometry, Tetrahedra, auto_attach};
use pliant_collision::signed_distance;
use pliant_geometry::math;
use pliant_state::record;

use crate::body::Body;
use crate::deformable::{Deformable, Interior};
use crate::error::Result;
use crate::recording::Command;
use crate::{ActorId, Addable, Attachment, AttachmentError, AttachmentId, ElementFilter, Pose, Side, World};

/// An attachment with the element filter that keeps collision from fighting it.
///
/// [`World::add`] takes the two as one: when the attachment is removed or breaks, the filter goes with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct AutoAttachment {
    /// Ties the vertices that were in reach. It can be given a stiffness or a breaking force before it is added.
    pub attachment: Attachment,
    /// Covers the elements that hold those vertices, against all of the other actor.
    pub filter: ElementFilter,
}

record!(AutoAttachment { attachment, filter });

impl Addable for AutoAttachment {
    type Id = AttachmentId;

    fn add_to(self, world: &mut World) -> Result<AttachmentId> {
        world.actors.journal.note(|| Command::AddAutoAttachment(self.clone()));
        let mut bond = world.actors.bond(&self.attachment)?;
        bond.filter = Some(world.unrecorded(|world| world.add(self.filter))?);
        let id = world.attachments.insert(bond, &mut world.actors);
        world.watch.note(crate::Subject::Attachment(id));
        Ok(id)
    }
}

impl World {
    /// Attaches the vertices of `a` that are inside `b` or within `distance` metres of it, and filters the elements that
    /// hold them against all of `b`. If `a` is a rigid body, the two trade roles.
    ///
    /// On a rigid body or a soft body, each vertex is held where it is now. On cloth, it is held to the nearest point.
    ///
    /// # Errors
    ///
    /// If a handle is stale, neither actor is deformable, they are the same, or no vertex is in reach.
    pub fn auto_attach(&mut self, a: impl Into<ActorId>, b: impl Into<ActorId>, distance: f32) -> Result<AttachmentId> {
        self.add(self.find_attachment(a, b, distance)?)
    }

    /// Finds what [`auto_attach`](Self::auto_attach) would add, so that you can look at it or change it first.
    ///
    /// # Errors
    ///
    /// As for [`auto_attach`](Self::auto_attach).
    pub fn find_attachment(
        &self,
        a: impl Into<ActorId>,
        b: impl Into<ActorId>,
        distance: f32,
    ) -> Result<AutoAttachment> {
        let (a, b) = (a.into(), b.into());
        let found = self.with_geometry(a, Side::A, |first| {
            self.with_geometry(b, Side::B, |second| Ok(auto_attach((a, first), (b, second), distance)?))
        })?;
        let [own, other] = Side::BOTH.map(|side| found.filter.side(side).clone());
        Ok(AutoAttachment { attachment: found.attachment, filter: ElementFilter::new((a, own), (b, other)) })
    }

    fn with_geometry<T>(&self, id: ActorId, side: Side, work: impl FnOnce(Geometry) -> Result<T>) -> Result<T> {
        if let Ok(deformable) = self.actors.deformable_ref(id) {
            return deformable.with_geometry(work);
        }
        let pose = self.actors.get::<Body>(id).map_err(|_| AttachmentError::StaleActor { side })?.pose;
        let solids: Vec<_> =
            self.colliders_of(id)?.into_iter().map(|shape| self.actors.colliders.solid(shape)).collect();
        let distance = |point: Vec3| {
            let surfaces = solids.iter().filter_map(|solid| {
                signed_distance(&solid.shape, solid.local.inverse_transform_point(point.as_dvec3()), f32::MAX)
            });
            surfaces.map(|surface| surface.distance).fold(f32::INFINITY, math::min)
        };
        work(Geometry::rigid(pose, &distance))
    }
}

impl Deformable {
    fn with_geometry<T>(&self, work: impl FnOnce(Geometry) -> T) -> T {
        let (pose, rows) = (Pose::from_translation(self.origin), self.particles.positions());
        let offset = |vertex| Vec3::from_slice(&rows[self.interior.particle_of(vertex) as usize]).into();
        let positions: Vec<[f32; 3]> = (0..self.interior.vertex_count() as u32).map(offset).collect();
        match &self.interior {
            Interior::Cloth(textile) => {
                // One vertex stands for all that are welded to it, so that a seam is attached once.
                let corners = (0..).map_while(|triangle| textile.fabric.triangle_particles(triangle));
                let first = |particle: u32| textile.fabric.first_vertices()[particle as usize];
                work(Geometry::surface(
                    pose,
                    &positions,
                    &corners.map(|corners| corners.map(first)).collect::<Vec<_>>(),
                ))
            }
            Interior::Volume(tissue) => {
                let (mesh, hull) = (&tissue.mesh, &tissue.mesh.hull);
                let carried = hull.own_mesh.as_ref().map(|own| {
                    (0..own.positions().len() as u32)
                        .map(|vertex| hull.vertex_ride(vertex).of(rows).into())
                        .collect::<Vec<_>>()
                });
                let corners = mesh.collision_mesh().tetrahedra();
                let collision = carried.as_deref().map(|positions| Tetrahedra { positions, corners });
                let simulation = Tetrahedra { positions: &positions, corners: mesh.simulation_mesh().tetrahedra() };
                work(Geometry::volume(pose, simulation, collision))
            }
        }
    }
}
