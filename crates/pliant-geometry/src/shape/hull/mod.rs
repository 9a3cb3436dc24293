//! Convex hulls: `wrap` finds the surface, and `merge` turns its triangles into whole faces.

mod merge;
mod wrap;

use glam::{DVec3, Vec3};

use self::merge::Polygon;
use super::{MassProperties, ShapeError, check_vertices};
use crate::{Aabb, Groups, Triangle, WorldAabb};

/// Points thinner than this share of their size are flat. It is five times what six decimals in a file resolve.
const FLAT: f64 = 5e-6;
/// Faces merge across bumps lower than this share of the hull's thickness.
const BUMP: f64 = 1e-4;
/// What rounding to `f32` may move a point by, with room to spare, as a share of its distance from the origin.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// Up to this many vertices, trying them all finds the farthest sooner than walking along edges.
const SCAN_LIMIT: u32 = 24;

/// A convex polyhedron with its coplanar faces merged. Made by [`Shape::convex_hull`](crate::Shape::convex_hull).
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexHull {
    points: Vec<[f32; 3]>,
    vertices: Vec<Vec3>,
    planes: Vec<FacePlane>,
    corners: Groups<u32>,
    edges: Vec<HullEdge>,
    neighbors: Groups<u32>,
    faces_at: Groups<u32>,
    pub(super) bounds: Aabb,
    pub(super) unit_mass: MassProperties,
    pub(super) inner_radius: f32,
    pub(super) outer_radius: f32,
}

/// The plane of a hull's face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FacePlane {
    /// The outward unit normal.
    pub normal: Vec3,
    /// How far the plane is from the origin along the normal, in metres.
    pub offset: f32,
}

impl FacePlane {
    /// How far `point` is outside the plane, in metres; negative behind it.
    #[inline]
    pub fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

/// Where two faces of a hull meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HullEdge {
    /// Its ends, the lower number first.
    pub vertices: [u32; 2],
    /// The face that runs along it from the first end to the second, then the face that runs back.
    pub faces: [u32; 2],
}

impl ConvexHull {
    /// The most points that a hull may be made from.
    pub const MAX_POINTS: usize = 1 << 20;

    pub(super) fn new(points: &[[f32; 3]]) -> Result<Self, ShapeError> {
        if points.len() > Self::MAX_POINTS {
            return Err(ShapeError::TooManyPoints(points.len()));
        }
        check_vertices(points)?;
        let (given, points) = (points, Vec::from_iter(points.iter().map(|&point| Vec3::from(point).as_dvec3())));
        let bounds = WorldAabb::from_points(points.iter().copied());
        let extent = bounds.size().max_element();
        let rounding = ROUNDING * bounds.min.abs().max(bounds.max.abs()).max_element();
        let wrapping = (extent > 0.0).then(|| wrap::wrap(&points, bounds.min, extent)).flatten();
        let wrapping =
            wrapping.filter(|it| it.thickness > FLAT * extent + 4.0 * rounding).ok_or(ShapeError::FlatHull)?;
        super::dimension("size", extent as f32)?;
        let faces = merge::merge(&points, &wrapping.triangles, BUMP * wrapping.thickness + rounding);
        Ok(Self { points: given.to_vec(), ..Self::from_faces(&points, faces) })
    }

    /// The points that it was made from. These make the same hull to the bit, where its vertices alone may not.
    pub fn points(&self) -> &[[f32; 3]] {
        &self.points
    }

    fn from_faces(points: &[DVec3], mut faces: Vec<Polygon>) -> Self {
        let mut used: Vec<_> = faces.iter().flat_map(|face| face.corners.iter().copied()).collect();
        used.sort_unstable();
        used.dedup();
        for corner in faces.iter_mut().flat_map(|face| &mut face.corners) {
            *corner = used.partition_point(|point| point < corner) as u32;
        }
        let vertices: Vec<_> = used.iter().map(|&point| points[point as usize].as_vec3()).collect();

        let mut sides = Vec::new();
        for (Polygon { corners, .. }, face) in faces.iter().zip(0..) {
            sides.extend((0..corners.len()).map(|k| (corners[k], corners[(k + 1) % corners.len()], face)));
        }
        let corners = Groups::new(faces.len(), sides.iter().map(|&(from, _, face)| (face, from)));
        sides.sort_unstable_by_key(|&(from, to, face)| (from.min(to), from.max(to), from, face));
        let edge =
            |both: &[(u32, u32, u32)]| HullEdge { vertices: [both[0].0, both[0].1], faces: [both[0].2, both[1].2] };

        let plane = |face: &Polygon| {
            let heights = face.corners.iter().map(|&corner| face.normal.dot(vertices[corner as usize].as_dvec3()));
            FacePlane {
                normal: face.normal.as_vec3(),
                offset: (heights.sum::<f64>() / face.corners.len() as f64) as f32,
            }
        };
        let mut hull = Self {
            points: Vec::new(),
            planes: faces.iter().map(plane).collect(),
            corners,
            edges: sides.chunks_exact(2).map(edge).collect(),
            neighbors: Groups::new(vertices.len(), sides.iter().map(|&(from, to, _)| (from, to))),
            faces_at: Groups::new(vertices.len(), sides.iter().map(|&(from, _, face)| (from, face))),
            bounds: Aabb::from_points(vertices.iter().copied()),
            unit_mass: MassProperties::ZERO,
            inner_radius: 0.0,
            outer_radius: vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max),
            vertices,
        };
        let surface = hull.triangles().map(|corners| Triangle(corners.map(|corner| hull.vertices[corner as usize])));
        hull.unit_mass = MassProperties::enclosed_by(surface, hull.bounds.center());
        hull.inner_radius = hull.planes.iter().map(|plane| -plane.height(hull.center())).fold(f32::INFINITY, f32::min);
        hull
    }

    /// The corners, in metres, in the order that they had among the input points.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The plane of each face.
    #[inline]
    pub fn planes(&self) -> &[FacePlane] {
        &self.planes
    }

    /// The vertices of a face, anticlockwise from outside.
    #[inline]
    pub fn face(&self, face: u32) -> &[u32] {
        self.corners.of(face)
    }

    /// The faces that meet at a vertex.
    #[doc(hidden)]
    #[inline]
    pub fn faces_at(&self, vertex: u32) -> &[u32] {
        self.faces_at.of(vertex)
    }

    /// Every edge once.
    #[inline]
    pub fn edges(&self) -> &[HullEdge] {
        &self.edges
    }

    /// The centre of the volume, in metres.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.unit_mass.center
    }

    /// The faces cut into outward-facing triangles, for drawing.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let faces = (0..self.planes.len() as u32).map(|face| self.face(face));
        faces.flat_map(|corners| corners[1..].windows(2).map(|side| [corners[0], side[0], side[1]]))
    }

    /// The vertex that lies farthest along `direction`.
    #[inline]
    pub fn support(&self, direction: DVec3) -> u32 {
        let reach = |vertex: u32| (self.vertices[vertex as usize].as_dvec3().dot(direction), vertex);
        let farther = |best: (f64, u32), next: (f64, u32)| if next.0 > best.0 { next } else { best };
        let count = self.vertices.len() as u32;
        if count <= SCAN_LIMIT {
            return (0..count).map(reach).fold((f64::MIN, 0), farther).1;
        }
        let mut best = (0..count).step_by(count.div_ceil(SCAN_LIMIT) as usize).map(reach).fold((f64::MIN, 0), farther);
        loop {
            let next = self.neighbors.of(best.1).iter().copied().map(reach).fold(best, farther);
            if next.1 == best.1 {
                return best.1;
            }
            best = next;
        }
    }
}
