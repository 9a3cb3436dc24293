//! The part of a soft body that is drawn.

use pliant_geometry::{Shading, Weld};
use pliant_solver::Row;

use super::hull::Hull;
use super::mesh::Core;
use super::ride::Ride;
use crate::SurfaceMesh;
use crate::error::Result;

#[derive(Debug)]
pub(super) struct Surface {
    pub mesh: SurfaceMesh,
    pub shading: Shading,
    /// Whether it is the user's own, and not the simulation mesh's outer faces.
    pub is_embedded: bool,
    pub overhang: f32,
    /// The point that each vertex is welded into, so that seams never open.
    point_of: Vec<u32>,
    rides: Vec<Ride>,
}

impl Surface {
    /// `hull` must be that of the simulation mesh.
    pub fn of_boundary(core: &Core, hull: &Hull) -> Result<Self> {
        // Tetrahedra that are each listed twice have no outer face, and a mesh needs one.
        let [a, b, c, _] = core.layout.tetrahedra()[0];
        let triangles = if hull.triangles.is_empty() { vec![[a, b, c]] } else { hull.triangles.clone() };
        let mesh = SurfaceMesh::from_triangles(core.mesh.positions(), triangles)?;
        let point_of: Vec<u32> = (0..mesh.positions().len() as u32).collect();
        let (shading, rides) =
            (Shading::with_particles(&mesh, &point_of)?, point_of.iter().copied().map(Ride::on).collect());
        Ok(Self { mesh, shading, is_embedded: false, overhang: 0.0, point_of, rides })
    }

    pub fn embedded(core: &Core, mesh: SurfaceMesh) -> Result<Self> {
        let weld = Weld::new(&mesh);
        let mut drawn = weld.triangles().as_flattened().to_vec();
        drawn.sort_unstable();
        drawn.dedup();
        // A vertex that is in no face may be anywhere.
        let drawn: Vec<[f32; 3]> = drawn.into_iter().map(|point| weld.positions()[point as usize]).collect();
        let (rides, distance) = core.embed(weld.positions())?;
        let overhang =
            core.check_overhang("surface", if drawn.len() == rides.len() { distance } else { core.embed(&drawn)?.1 })?;
        let (shading, point_of) = (Shading::new(&mesh, &weld)?, weld.particle_of().to_vec());
        Ok(Self { mesh, shading, is_embedded: true, overhang, point_of, rides })
    }

    pub fn point_count(&self) -> usize {
        self.rides.len()
    }

    /// What carries each vertex.
    pub fn vertex_rides(&self) -> impl ExactSizeIterator<Item = &Ride> {
        self.point_of.iter().map(|&point| &self.rides[point as usize])
    }

    /// Sets `points` to where the particles at `positions` have them.
    pub fn place(&self, positions: &[Row], points: &mut Vec<Row>) {
        points.clear();
        points.extend(self.rides.iter().map(|ride| ride.of(positions).extend(0.0).to_array()));
    }
}
