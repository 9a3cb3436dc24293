//! Triangle meshes as rigid shapes.

use glam::Vec3;

use super::{ShapeError, check_vertices};
use crate::{Bvh, Groups, SurfaceMesh, Triangle, Weld};

/// Triangles at a vertex with more neighbours than this never count as sheltered, which keeps building linear.
const MAX_FAN: usize = 32;

/// A welded, two-sided surface with no inside. Made by [`Shape::triangle_mesh`](crate::Shape::triangle_mesh).
///
/// It knows what lies around each edge and vertex, which is how collision tells a real corner from a mere seam.
/// Vertices and triangles are numbered after welding; [`source_triangle`](Self::source_triangle) leads back.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    source_triangles: Vec<u32>,
    triangle_edges: Vec<[u32; 3]>,
    wings: Groups<u32>,
    neighbors: Groups<u32>,
    /// Per triangle, from the front and from the back.
    sheltered: Vec<[bool; 2]>,
    bvh: Bvh,
    pub(super) outer_radius: f32,
}

impl TriangleMesh {
    /// The slope, in radians, below which a mesh counts as level. It covers vertices rounded to `f32`.
    #[doc(hidden)]
    pub const LEVEL: f32 = 1e-3;

    pub(super) fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        check_vertices(vertices)?;
        let weld = Weld::new(&SurfaceMesh::from_triangles(vertices, triangles)?);
        let (vertices, triangles, edges) = (weld.positions(), weld.triangles(), weld.edges());
        if triangles.is_empty() {
            return Err(ShapeError::NoTriangles);
        }
        let sides = triangles.iter().zip(edges.triangle_edges());
        let wings = sides.flat_map(|(corners, edges)| [0, 1, 2].map(|k| (edges[k], corners[(k + 2) % 3])));
        let links = edges.ends().iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let boxes: Vec<_> = triangles.iter().map(|&corners| Triangle::of(vertices, corners).bounds()).collect();
        let mut mesh = Self {
            vertices: vertices.into(),
            triangles: triangles.into(),
            source_triangles: weld.source_triangles().into(),
            triangle_edges: edges.triangle_edges().into(),
            wings: Groups::new(edges.ends().len(), wings),
            neighbors: Groups::new(vertices.len(), links),
            sheltered: Vec::new(),
            bvh: Bvh::new(&boxes),
            outer_radius: vertices.iter().map(|&vertex| Vec3::from(vertex).length()).fold(0.0, f32::max),
        };
        let mut on_border = vec![false; vertices.len()];
        for (ends, _) in edges.ends().iter().zip(0..).filter(|&(_, edge)| mesh.wings(edge).len() == 1) {
            ends.iter().for_each(|&vertex| on_border[vertex as usize] = true);
        }
        mesh.sheltered = (0..triangles.len() as u32).map(|triangle| mesh.find_shelter(triangle, &on_border)).collect();
        Ok(mesh)
    }

    fn find_shelter(&self, triangle: u32, on_border: &[bool]) -> [bool; 2] {
        let (normal, at) = (self.triangle(triangle).normal(), |vertex: u32| Vec3::from(self.vertices[vertex as usize]));
        let stays_up = |corner: u32, up: Vec3| {
            let around = self.neighbors(corner);
            let climbs = |&other: &u32| (at(other) - at(corner)).normalize().dot(up) >= -Self::LEVEL;
            !on_border[corner as usize] && around.len() <= MAX_FAN && around.iter().all(climbs)
        };
        [normal, -normal].map(|up| self.triangles[triangle as usize].iter().all(|&corner| stays_up(corner, up)))
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Result<Self, ShapeError> {
        let vertices: Vec<_> = self.vertices.iter().map(|&vertex| (Vec3::from(vertex) * scale).to_array()).collect();
        let mut scaled = Self::new(&vertices, &self.triangles)?;
        scaled.source_triangles.iter_mut().for_each(|triangle| *triangle = self.source_triangle(*triangle));
        Ok(scaled)
    }

    /// The welded vertices, in metres.
    #[inline]
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    /// The triangles that welding kept.
    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Its triangles in the places that they had in the input, with empty ones for those that were dropped.
    #[doc(hidden)]
    pub fn numbered_triangles(&self) -> Vec<[u32; 3]> {
        let mut triangles = vec![[0; 3]; self.source_triangles.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&source, &corners) in self.source_triangles.iter().zip(&self.triangles) {
            triangles[source as usize] = corners;
        }
        triangles
    }

    /// The corners of one triangle.
    #[inline]
    pub fn triangle(&self, triangle: u32) -> Triangle {
        Triangle::of(&self.vertices, self.triangles[triangle as usize])
    }

    /// The number that a triangle had in the input.
    #[inline]
    pub fn source_triangle(&self, triangle: u32) -> u32 {
        self.source_triangles[triangle as usize]
    }

    /// The numbers of a triangle's edges, each from a corner to the next. Triangles that share an edge agree on it.
    #[doc(hidden)]
    #[inline]
    pub fn triangle_edges(&self, triangle: u32) -> [u32; 3] {
        self.triangle_edges[triangle as usize]
    }

    /// The far vertex of each triangle on an edge.
    #[doc(hidden)]
    #[inline]
    pub fn wings(&self, edge: u32) -> &[u32] {
        self.wings.of(edge)
    }

    /// The vertices that share an edge with `vertex`.
    #[doc(hidden)]
    #[inline]
    pub fn neighbors(&self, vertex: u32) -> &[u32] {
        self.neighbors.of(vertex)
    }

    /// Whether the mesh goes on level or rises all around a triangle, so that nothing can strike its edges or corners.
    /// It is seen from the side of its [normal](Triangle::normal), or else from the `back`.
    #[doc(hidden)]
    #[inline]
    pub fn is_sheltered(&self, triangle: u32, back: bool) -> bool {
        self.sheltered[triangle as usize][usize::from(back)]
    }

    /// The tree over the triangles.
    #[inline]
    pub fn bvh(&self) -> &Bvh {
        &self.bvh
    }
}
