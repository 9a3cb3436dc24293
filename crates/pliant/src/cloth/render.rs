//! A detailed mesh that rides on a coarse cloth.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use pliant_geometry::{Riders, Scalar, Shading, Weld, vertex_normals};
use pliant_solver::Row;

use crate::error::Result;
use crate::{Aabb, ClothRef, Error, Fabric, Pose, Space, SurfaceMesh, Tween, VertexBuffer};

/// A mesh to draw in place of a cloth's own, with its own vertices, UVs and hard edges. It does not collide.
///
/// Each vertex keeps its height over the nearest point of the cloth, along the smooth normal there. One serves any number
/// of cloths of its fabric, in turn, and clones share the tables. Only [`new`](Self::new) and `clone` allocate.
#[derive(Clone, Debug)]
pub struct RenderMesh {
    tables: Arc<Tables>,
    normals: Vec<Vec3>,
    /// Offsets from `origin`, one for each welded vertex.
    points: Vec<Row>,
    origin: DVec3,
    frame: Pose,
    scratch: Vec<[f32; 3]>,
}

#[derive(Debug)]
struct Tables {
    mesh: SurfaceMesh,
    triangles: Vec<[u32; 3]>,
    riders: Riders,
    point_of: Vec<u32>,
    shading: Shading,
}

impl RenderMesh {
    /// Ties `mesh` to a fabric. Both must be in the same coordinates, with the same scale.
    ///
    /// # Errors
    ///
    /// If the fabric has no triangle with any area.
    pub fn new(fabric: &Fabric, mesh: SurfaceMesh) -> Result<Self> {
        let weld = Weld::new(&mesh);
        let (riders, shading) =
            (Riders::new(fabric.rest_positions(), fabric.triangles(), weld.positions())?, Shading::new(&mesh, &weld)?);
        let (triangles, point_of) = (fabric.triangles().to_vec(), weld.particle_of().to_vec());
        Ok(Self {
            normals: vec![Vec3::ZERO; fabric.particle_count()],
            points: weld.positions().iter().map(|&[x, y, z]| [x, y, z, 0.0]).collect(),
            origin: DVec3::ZERO,
            frame: Pose::IDENTITY,
            scratch: vec![[0.0; 3]; shading.scratch_len()],
            tables: Arc::new(Tables { mesh, triangles, riders, point_of, shading }),
        })
    }

    /// The mesh as it was given.
    pub fn mesh(&self) -> &SurfaceMesh {
        &self.tables.mesh
    }

    /// Puts it on a cloth as that is now.
    ///
    /// # Errors
    ///
    /// If the cloth has another number of particles than the fabric.
    pub fn follow(&mut self, cloth: &ClothRef) -> Result<()> {
        let own = &*cloth.deformable;
        self.place((own.frame, own.origin, own.particles.positions(), Some(cloth.fabric())))
    }

    /// Puts it on a cloth's blended positions.
    ///
    /// # Errors
    ///
    /// As for [`follow`](Self::follow).
    pub fn follow_tween(&mut self, tween: &Tween) -> Result<()> {
        self.place(tween.result())
    }

    fn place(&mut self, (frame, origin, particles, fabric): (Pose, DVec3, &[Row], Option<&Fabric>)) -> Result<()> {
        let count = fabric.map_or(0, Fabric::particle_count);
        if count != self.normals.len() {
            return Err(Error::WrongFabric { expected: self.normals.len(), found: count });
        }
        let position = |particle: u32| Vec3::from_slice(&particles[particle as usize]);
        vertex_normals(&self.tables.triangles, position, &mut self.normals);
        let placed = self.tables.riders.positions(position, &self.normals);
        self.points.iter_mut().zip(placed).for_each(|(row, point)| point.write_to_slice(row));
        (self.frame, self.origin) = (frame, origin);
        Ok(())
    }

    /// Each of its vertices' position in the world, in metres.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = DVec3> {
        let position = |&point: &u32| self.origin + Vec3::from_slice(&self.points[point as usize]).as_dvec3();
        self.tables.point_of.iter().map(position)
    }

    /// As [`ClothRef::write_vertices`], for its own vertices.
    ///
    /// # Errors
    ///
    /// If the buffer is too short or its layout is invalid. Nothing is written then.
    pub fn write_vertices<T: Scalar>(&mut self, space: Space, buffer: VertexBuffer<T>) -> Result<Aabb> {
        Ok(self.tables.shading.write(space.input(self.frame, self.origin, &self.points)?, buffer, &mut self.scratch)?)
    }
}
