//! The meshes of a soft body: the one that is simulated, the one that collides, and the one that is drawn.

use std::sync::Arc;

use pliant_geometry::{Aabb, Shading, math};
use pliant_solver::Row;
use pliant_solver::volume::VolumeLayout;

use super::hull::Hull;
use super::ride::Ride;
use super::surface::Surface;
use crate::error::Result;
use crate::{Error, Shape, SurfaceMesh, TetMesh, check};

/// Tetrahedra made ready to simulate. Clones are cheap, and any number of soft bodies share one.
///
/// A body's cost goes by its simulated tetrahedra, so keep those few. Detail can ride on them: a finer
/// [collision mesh](Self::with_collision_mesh), and a [surface](Self::with_surface) to draw. All three are in one frame.
///
/// ```
/// use pliant::{SoftMesh, TetMesh};
///
/// let size = [0.4, 0.2, 0.2];
/// let mesh = SoftMesh::cuboid(size, [2, 1, 1])?.with_collision_mesh(TetMesh::cuboid(size, [8, 4, 4])?)?;
/// assert_eq!(mesh.simulation_mesh().tetrahedra().len(), 10);
/// assert_eq!(mesh.collision_mesh().tetrahedra().len(), 640);
/// # Ok::<(), pliant::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SoftMesh {
    pub(super) core: Arc<Core>,
    pub(crate) hull: Arc<Hull>,
    pub(super) surface: Arc<Surface>,
}

impl SoftMesh {
    /// Takes tetrahedra of any winding. Flat ones have no mass or stiffness, and a vertex that only they hold, or none,
    /// rides on the nearest that is not.
    ///
    /// # Errors
    ///
    /// If all of them are flat, or the mesh is too large.
    pub fn new(mesh: TetMesh) -> Result<Self> {
        let core = Core::new(mesh)?;
        let hull = Hull::new(&core, None)?;
        let surface = Surface::of_boundary(&core, &hull)?;
        Ok(Self { core: Arc::new(core), hull: Arc::new(hull), surface: Arc::new(surface) })
    }

    /// A box of `size` metres around the origin, as [`TetMesh::cuboid`] cuts it.
    ///
    /// # Errors
    ///
    /// Unless each side and each count of cells is above 0.
    pub fn cuboid(size: impl Into<[f32; 3]>, cells: [u32; 3]) -> Result<Self> {
        Self::new(TetMesh::cuboid(size, cells)?)
    }

    /// Makes these tetrahedra collide in place of the simulated ones. They have no mass and no stiffness.
    ///
    /// # Errors
    ///
    /// If a vertex is farther outside the simulation mesh than that is long.
    pub fn with_collision_mesh(self, mesh: TetMesh) -> Result<Self> {
        Ok(Self { hull: Arc::new(Hull::new(&self.core, Some(mesh))?), ..self })
    }

    /// Gives it a surface to draw in place of the simulation mesh's outer faces. It may be open, and have seams.
    ///
    /// # Errors
    ///
    /// If a vertex is farther outside the simulation mesh than that is long.
    pub fn with_surface(self, surface: SurfaceMesh) -> Result<Self> {
        Ok(Self { surface: Arc::new(Surface::embedded(&self.core, surface)?), ..self })
    }

    /// The tetrahedra that are simulated. Pins, attachments and stresses go by their numbers.
    pub fn simulation_mesh(&self) -> &TetMesh {
        &self.core.mesh
    }

    /// The tetrahedra that collide. Contacts, queries and element filters go by their numbers.
    pub fn collision_mesh(&self) -> &TetMesh {
        self.hull.own_mesh.as_ref().unwrap_or(&self.core.mesh)
    }

    /// What is drawn: the surface that it was given, or else the simulation mesh's vertices and outer faces.
    pub fn surface(&self) -> &SurfaceMesh {
        &self.surface.mesh
    }

    pub(crate) fn shading(&self) -> &Shading {
        &self.surface.shading
    }

    /// Sets `points` to those of the surface, when the particles are at `positions`.
    pub(crate) fn place_surface(&self, positions: &[Row], points: &mut Vec<Row>) {
        self.surface.place(positions, points);
    }

    /// Whether it was given a surface.
    pub fn has_surface(&self) -> bool {
        self.surface.is_embedded
    }

    /// How far the collision mesh and the surface stick out of the simulation mesh, in metres. What sticks out by more
    /// than a tetrahedron's width swings about more than the body does.
    pub fn overhang(&self) -> f32 {
        math::max(self.hull.overhang, self.surface.overhang)
    }

    /// The width of a typical simulated tetrahedron, in metres.
    pub fn element_size(&self) -> f32 {
        self.core.layout.element_size()
    }
}

/// The simulation mesh.
#[derive(Debug)]
pub(super) struct Core {
    pub mesh: TetMesh,
    pub layout: Arc<VolumeLayout>,
    /// The longest side of the box around its mass, in metres.
    pub size: f32,
}

impl Core {
    fn new(mesh: TetMesh) -> Result<Self> {
        let layout = VolumeLayout::new(mesh.positions(), mesh.tetrahedra());
        if layout.tetrahedra().is_empty() {
            return Err(crate::MeshError::Empty("tetrahedra with any volume").into());
        }
        let corners = layout
            .tetrahedra()
            .as_flattened()
            .iter()
            .map(|&vertex| glam::Vec3::from(mesh.positions()[vertex as usize]));
        let size = Aabb::from_points(corners).size().max_element();
        check::within("size of a soft body", size, Shape::MAX_SIZE)?;
        Ok(Self { mesh, layout: Arc::new(layout), size })
    }

    /// Whether a vertex is a corner of a tetrahedron that is not flat.
    pub fn has_mass(&self, vertex: usize) -> bool {
        self.layout.vertex_volumes()[vertex] > 0.0
    }

    /// How each of `points` rides, and how far the farthest is outside.
    pub fn embed(&self, points: &[[f32; 3]]) -> Result<(Vec<Ride>, f32)> {
        if points.is_empty() {
            return Ok((Vec::new(), 0.0));
        }
        let solid = TetMesh::new(self.mesh.positions(), self.layout.tetrahedra())?;
        let embedding = solid.embed(points)?;
        let ride = |(&tetrahedron, &weights): (&u32, &[f32; 4])| Ride {
            particles: solid.tetrahedra()[tetrahedron as usize],
            weights,
        };
        let rides = embedding.tetrahedra.iter().zip(&embedding.weights).map(ride).collect();
        Ok((rides, embedding.distances.iter().copied().fold(0.0, math::max)))
    }

    /// Refuses a mesh that cannot have been made in the same frame as this one.
    pub fn check_overhang(&self, what: &'static str, distance: f32) -> Result<f32> {
        if distance <= self.size { Ok(distance) } else { Err(Error::NotEmbedded { what, distance }) }
    }
}
