//! The user's vertices and tetrahedra.

use glam::{DVec3, Mat3};

use super::{FACES, signed_volume};
use crate::surface::{Affine, check_limit, check_positions, scale_matrix, widen};
use crate::{Groups, MAX_VERTICES, MeshError};

/// The most tetrahedra that a mesh may have.
pub const MAX_TETRAHEDRA: usize = 1 << 25;
/// A tetrahedron with less volume than this share of its longest edge's cube is flat, as far as `f32` can tell.
const FLAT: f64 = 1e-8;

/// A cell's five tetrahedra, by corners whose bits are x, y and z: four that cut corners off, and the one left.
pub(super) const CELL: [[u32; 4]; 5] = [[0, 1, 2, 4], [3, 2, 1, 7], [5, 4, 7, 1], [6, 7, 4, 2], [1, 2, 4, 7]];

/// A tetrahedral mesh exactly as its author numbered it, corner order included. Each tetrahedron may wind either way.
///
/// It always has some volume, but flat tetrahedra and unused vertices are kept, so that numbers hold.
///
/// ```
/// use pliant_geometry::TetMesh;
///
/// let mesh = TetMesh::cuboid([1.0, 2.0, 3.0], [2, 2, 2])?;
/// assert_eq!((mesh.positions().len(), mesh.tetrahedra().len()), (27, 40));
/// assert!((mesh.volume() - 6.0).abs() < 1e-12);
/// # Ok::<(), pliant_geometry::MeshError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TetMesh {
    positions: Vec<[f32; 3]>,
    tetrahedra: Vec<[u32; 4]>,
}

/// The faces that belong to one tetrahedron only, in the order of their tetrahedra.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Boundary {
    /// The faces, by vertex, wound outward.
    pub triangles: Vec<[u32; 3]>,
    /// The tetrahedron behind each face.
    pub tetrahedra: Vec<u32>,
}

impl TetMesh {
    /// A mesh of the given tetrahedra.
    pub fn new(positions: impl Into<Vec<[f32; 3]>>, tetrahedra: impl Into<Vec<[u32; 4]>>) -> Result<Self, MeshError> {
        let mesh = Self { positions: positions.into(), tetrahedra: tetrahedra.into() };
        check_positions(&mesh.positions)?;
        check_limit("tetrahedra", mesh.tetrahedra.len() as u64, MAX_TETRAHEDRA)?;
        let count = mesh.positions.len();
        for (element, corners) in mesh.tetrahedra.iter().enumerate() {
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= count) {
                return Err(MeshError::VertexOutOfRange { what: "tetrahedron", element, vertex, count });
            }
        }
        if mesh.tetrahedra.iter().all(|&corners| mesh.is_flat(corners)) {
            return Err(MeshError::Empty("tetrahedra with any volume"));
        }
        Ok(mesh)
    }

    /// A box of `size` metres, centred on the origin, with five tetrahedra of positive volume in each cell.
    ///
    /// Vertices and cells are numbered along x first, then y, then z. Every other cell is mirrored, so that faces match.
    pub fn cuboid(size: impl Into<[f32; 3]>, cells: [u32; 3]) -> Result<Self, MeshError> {
        let size = size.into();
        if !size.iter().all(|side| side.is_finite() && *side > 0.0) {
            return Err(MeshError::invalid_value("a box's size", "finite and above 0", size));
        }
        if cells.contains(&0) {
            return Err(MeshError::invalid_value("a box's cells", "at least 1 each way", cells));
        }
        let product = |extra: u64| cells.iter().fold(1u64, |all, &n| all.saturating_mul(u64::from(n) + extra));
        check_limit("tetrahedra", product(0).saturating_mul(5), MAX_TETRAHEDRA)?;
        check_limit("vertices", product(1), MAX_VERTICES)?;

        let lattice = |[nx, ny, nz]: [u32; 3]| (0..nx * ny * nz).map(move |n| [n % nx, n / nx % ny, n / (nx * ny)]);
        let place = |at: [u32; 3]| {
            [0, 1, 2].map(|axis| (f64::from(size[axis]) * (f64::from(at[axis]) / f64::from(cells[axis]) - 0.5)) as f32)
        };
        let cut = |[x, y, z]: [u32; 3]| {
            let mirror = (x + y + z) % 2;
            let vertex = move |c: u32| {
                x + ((c & 1) ^ mirror) + (cells[0] + 1) * (y + (c >> 1 & 1) + (cells[1] + 1) * (z + (c >> 2)))
            };
            CELL.map(|[a, b, c, d]| if mirror == 0 { [a, b, c, d] } else { [b, a, c, d] }.map(vertex))
        };
        let positions: Vec<_> = lattice(cells.map(|n| n + 1)).map(place).collect();
        Self::new(positions, lattice(cells).flat_map(cut).collect::<Vec<_>>())
    }

    /// The vertices.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The tetrahedra.
    pub fn tetrahedra(&self) -> &[[u32; 4]] {
        &self.tetrahedra
    }

    /// Each tetrahedron's volume in m³: negative if its first three corners run clockwise, seen from the fourth.
    pub fn signed_volumes(&self) -> impl ExactSizeIterator<Item = f64> {
        self.tetrahedra.iter().map(|&corners| signed_volume(self.points(corners)))
    }

    /// The volume of all tetrahedra, in m³.
    pub fn volume(&self) -> f64 {
        self.signed_volumes().map(f64::abs).sum()
    }

    /// The tetrahedra that have no volume to speak of, and so no stiffness or mass.
    pub fn flat_tetrahedra(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.tetrahedra).filter(|(_, corners)| self.is_flat(**corners)).map(|(number, _)| number)
    }

    /// Finds the outer faces, and those of any cavities.
    pub fn boundary(&self) -> Boundary {
        let mut outer = Vec::new();
        self.for_each_face(|sides| outer.extend(Some(sides[0][2]).filter(|_| sides.len() == 1)));
        outer.sort_unstable();

        let outward = |&side: &u32| {
            let [a, b, c] = self.face(side);
            if signed_volume(self.points(self.tetrahedra[side as usize / 4])) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        Boundary {
            triangles: outer.iter().map(outward).collect(),
            tetrahedra: outer.iter().map(|side| side / 4).collect(),
        }
    }

    /// The mesh with a scale along x, y and z baked in. Corner order is kept, even by a mirror.
    pub fn scaled(&self, scale: impl Into<[f32; 3]>) -> Result<Self, MeshError> {
        self.transformed(scale_matrix(scale.into())?, [0.0; 3])
    }

    /// The mesh with every vertex moved to `linear * vertex + translation`. Corner order is kept, even by a mirror.
    pub fn transformed(&self, linear: Mat3, translation: impl Into<[f32; 3]>) -> Result<Self, MeshError> {
        Self::new(Affine::new(linear, translation.into())?.apply(&self.positions)?, self.tetrahedra.clone())
    }

    /// Side `4 * t + k` is the face of tetrahedron t that is opposite its corner k.
    fn face(&self, side: u32) -> [u32; 3] {
        FACES[side as usize % 4].map(|corner| self.tetrahedra[side as usize / 4][corner])
    }

    /// Visits each distinct face with the sides that lie on it, each as the face's two higher vertices and the side.
    pub(super) fn for_each_face(&self, mut visit: impl FnMut(&[[u32; 3]])) {
        let sorted = |side: u32| {
            let mut vertices = self.face(side);
            vertices.sort_unstable();
            (vertices[0], [vertices[1], vertices[2], side])
        };
        let collapsed = |[a, b, c, d]: [u32; 4]| a == b || a == c || a == d || b == c || b == d || c == d;
        let sides =
            (0..4 * self.tetrahedra.len() as u32).filter(|side| !collapsed(self.tetrahedra[*side as usize / 4]));
        let mut by_lowest = Groups::new(self.positions.len(), sides.map(sorted));
        for vertex in 0..self.positions.len() as u32 {
            let group = by_lowest.of_mut(vertex);
            group.sort_unstable();
            group.chunk_by(|a, b| a[..2] == b[..2]).for_each(&mut visit);
        }
    }

    pub(super) fn points(&self, corners: [u32; 4]) -> [DVec3; 4] {
        corners.map(|vertex| widen(self.positions[vertex as usize]))
    }

    pub(super) fn is_flat(&self, corners: [u32; 4]) -> bool {
        let points @ [a, b, c, d] = self.points(corners);
        let longest =
            [b - a, c - a, d - a, c - b, d - b, d - c].map(DVec3::length_squared).into_iter().fold(0.0, f64::max);
        signed_volume(points).abs() <= FLAT * longest * longest.sqrt()
    }
}
