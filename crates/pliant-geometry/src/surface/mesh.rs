//! The user's vertices and polygons.

use std::ops::Range;

use super::triangulate::triangulate;
use super::{
    MAX_POLYGON_CORNERS, MAX_TRIANGLES, MAX_VERTICES, MeshError, area_vector, check_finite, check_limit,
    check_positions,
};

/// Values laid over a mesh, such as UVs or normals.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Attribute<T> {
    /// One value for each vertex, as in glTF.
    PerVertex(Vec<T>),
    /// One value for each corner of each polygon, in the polygons' order, as in OBJ.
    PerCorner(Vec<T>),
}

impl<T: Copy> Attribute<T> {
    /// All the values, whichever way they are laid out.
    pub fn values(&self) -> &[T] {
        let (Self::PerVertex(values) | Self::PerCorner(values)) = self;
        values
    }

    pub(crate) fn at_corner(&self, mesh: &SurfaceMesh, corner: usize) -> T {
        match self {
            Self::PerVertex(values) => values[mesh.corners[corner] as usize],
            Self::PerCorner(values) => values[corner],
        }
    }
}

/// A polygon mesh exactly as its author numbered it. It is always valid, and never empty.
///
/// A polygon of n corners counts as n - 2 triangles: a fan from its first corner if it is convex.
/// Nothing is merged or dropped here; [`Weld`](crate::Weld) does that.
///
/// ```
/// use pliant_geometry::SurfaceMesh;
///
/// let corners = vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let mesh = SurfaceMesh::from_polygons(corners, [[0, 1, 2, 3]])?;
/// assert_eq!(mesh.triangles(), [[0, 1, 2], [0, 2, 3]]);
/// assert_eq!(mesh.area(), 2.0);
/// # Ok::<(), pliant_geometry::MeshError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SurfaceMesh {
    pub(super) positions: Vec<[f32; 3]>,
    /// The vertex at each corner, polygon after polygon.
    pub(super) corners: Vec<u32>,
    /// Where each polygon's corners end.
    pub(super) polygon_ends: Vec<u32>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// The triangles again, as places in `corners`.
    pub(super) triangle_corners: Vec<[u32; 3]>,
    pub(super) uvs: Option<Attribute<[f32; 2]>>,
    pub(super) normals: Option<Attribute<[f32; 3]>>,
    pub(super) colors: Option<Vec<[f32; 4]>>,
}

impl SurfaceMesh {
    /// A mesh of triangles.
    pub fn from_triangles(
        positions: impl Into<Vec<[f32; 3]>>,
        triangles: impl AsRef<[[u32; 3]]>,
    ) -> Result<Self, MeshError> {
        Self::from_polygons(positions, triangles.as_ref())
    }

    /// A mesh of polygons, each a list of three or more vertices. They may be concave, or rings cut open by a
    /// doubled edge.
    pub fn from_polygons(
        positions: impl Into<Vec<[f32; 3]>>,
        polygons: impl IntoIterator<Item: AsRef<[u32]>>,
    ) -> Result<Self, MeshError> {
        let mut mesh = Self::without_faces(positions.into());
        check_positions(&mesh.positions)?;
        for polygon in polygons {
            mesh.push_polygon(polygon.as_ref())?;
        }
        if mesh.triangle_corners.is_empty() {
            return Err(MeshError::Empty("faces"));
        }
        mesh.look_up_triangles();
        Ok(mesh)
    }

    /// A sheet of quads that face +y, `size` metres along x and z, with UVs from 0 to 1.
    ///
    /// Vertex `j * nx + i` is at `(i * w / (nx - 1), 0, j * d / (nz - 1))`. Quad `q = j * (nx - 1) + i` has the
    /// corners `v`, `v + nx`, `v + nx + 1`, `v + 1`, and is the triangles `2q` and `2q + 1`.
    pub fn grid(size: [f32; 2], vertices: [u32; 2]) -> Result<Self, MeshError> {
        let [nx, nz] = vertices;
        if !size.iter().all(|side| side.is_finite() && *side > 0.0) {
            return Err(MeshError::invalid_value("a grid's size", "finite and above 0", size));
        }
        if nx < 2 || nz < 2 {
            return Err(MeshError::invalid_value("a grid's vertices", "at least 2 each way", vertices));
        }
        check_limit("vertices", u64::from(nx) * u64::from(nz), MAX_VERTICES)?;

        let along =
            |step: u32, count: u32, side: f32| (f64::from(step) * f64::from(side) / f64::from(count - 1)) as f32;
        let cells = |nx: u32, nz: u32| (0..nz).flat_map(move |j| (0..nx).map(move |i| (i, j)));
        let positions: Vec<_> =
            cells(nx, nz).map(|(i, j)| [along(i, nx, size[0]), 0.0, along(j, nz, size[1])]).collect();
        let uvs = cells(nx, nz).map(|(i, j)| [along(i, nx, 1.0), along(j, nz, 1.0)]).collect();
        let quads = cells(nx - 1, nz - 1).map(|(i, j)| j * nx + i).map(|v| [v, v + nx, v + nx + 1, v + 1]);
        Self::from_polygons(positions, quads)?.with_uvs(Attribute::PerVertex(uvs))
    }

    /// Adds texture coordinates.
    pub fn with_uvs(mut self, uvs: Attribute<[f32; 2]>) -> Result<Self, MeshError> {
        check_length("UVs", uvs.values().len(), self.length_of(&uvs))?;
        check_finite("UV", uvs.values())?;
        self.uvs = Some(uvs);
        Ok(self)
    }

    /// Adds the author's normals, which tell hard edges from smooth ones. A zero normal means "not given".
    pub fn with_normals(mut self, normals: Attribute<[f32; 3]>) -> Result<Self, MeshError> {
        check_length("normals", normals.values().len(), self.length_of(&normals))?;
        check_finite("normal", normals.values())?;
        self.normals = Some(normals);
        Ok(self)
    }

    /// Adds a colour for each vertex: red, green, blue and alpha, from 0 to 1.
    pub fn with_colors(mut self, colors: Vec<[f32; 4]>) -> Result<Self, MeshError> {
        check_length("colours", colors.len(), self.positions.len())?;
        check_finite("colour", &colors)?;
        self.colors = Some(colors);
        Ok(self)
    }

    /// The source vertices.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Each polygon's vertices.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.polygon_ends.len()).map(|polygon| &self.corners[self.corner_range(polygon)])
    }

    /// Every triangle, in the user's triangle numbering.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The triangles as corner numbers, which index [`Attribute::PerCorner`] values.
    pub fn triangle_corners(&self) -> &[[u32; 3]] {
        &self.triangle_corners
    }

    /// The numbers of the triangles that each polygon is cut into.
    pub fn polygon_triangles(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        (0..self.polygon_ends.len()).map(|polygon| {
            let corners = self.corner_range(polygon);
            corners.start - 2 * polygon..corners.end - 2 * (polygon + 1)
        })
    }

    /// The texture coordinates, if there are any.
    pub fn uvs(&self) -> Option<&Attribute<[f32; 2]>> {
        self.uvs.as_ref()
    }

    /// The author's normals, if there are any.
    pub fn normals(&self) -> Option<&Attribute<[f32; 3]>> {
        self.normals.as_ref()
    }

    /// The vertex colours, if there are any.
    pub fn colors(&self) -> Option<&[[f32; 4]]> {
        self.colors.as_deref()
    }

    /// The area of all triangles, repeated ones included, in m².
    pub fn area(&self) -> f64 {
        self.triangles.iter().map(|&triangle| area_vector(&self.positions, triangle).length()).sum()
    }

    pub(super) fn without_faces(positions: Vec<[f32; 3]>) -> Self {
        Self {
            positions,
            corners: Vec::new(),
            polygon_ends: Vec::new(),
            triangles: Vec::new(),
            triangle_corners: Vec::new(),
            uvs: None,
            normals: None,
            colors: None,
        }
    }

    pub(super) fn corner_range(&self, polygon: usize) -> Range<usize> {
        let start = polygon.checked_sub(1).map_or(0, |before| self.polygon_ends[before]);
        start as usize..self.polygon_ends[polygon] as usize
    }

    pub(super) fn look_up_triangles(&mut self) {
        self.triangles = self.triangle_corners.iter().map(|t| t.map(|corner| self.corners[corner as usize])).collect();
    }

    fn push_polygon(&mut self, vertices: &[u32]) -> Result<(), MeshError> {
        let (polygon, count) = (self.polygon_ends.len(), self.positions.len());
        if vertices.len() < 3 {
            return Err(MeshError::TooFewCorners { polygon, corners: vertices.len() });
        }
        check_limit("corners in one polygon", vertices.len() as u64, MAX_POLYGON_CORNERS)?;
        check_limit("triangles", (self.triangle_corners.len() + vertices.len() - 2) as u64, MAX_TRIANGLES)?;
        if let Some(&vertex) = vertices.iter().find(|&&vertex| vertex as usize >= count) {
            return Err(MeshError::VertexOutOfRange { what: "polygon", element: polygon, vertex, count });
        }
        let first = self.corners.len() as u32;
        triangulate(&self.positions, vertices, |corners| self.triangle_corners.push(corners.map(|c| first + c as u32)));
        self.corners.extend_from_slice(vertices);
        self.polygon_ends.push(self.corners.len() as u32);
        Ok(())
    }

    fn length_of<T>(&self, attribute: &Attribute<T>) -> usize {
        match attribute {
            Attribute::PerVertex(_) => self.positions.len(),
            Attribute::PerCorner(_) => self.corners.len(),
        }
    }
}

fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), MeshError> {
    if found == expected { Ok(()) } else { Err(MeshError::WrongLength { what, found, expected }) }
}
