//! Tying points to the surface near them.

use glam::Vec3;

use super::{MeshError, check_positions};
use crate::{Bvh, Triangle};

/// The least cosine between a triangle's normal and the smooth one along which a point stands off it.
const LEAST_COSINE: f32 = 0.5;

/// Points that ride on a coarser surface, each at a fixed height along the smooth normal above a point of one triangle.
#[derive(Clone, Debug, PartialEq)]
pub struct Riders(Vec<Rider>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Rider {
    corners: [u32; 3],
    /// Of the corners' positions. Past a border, some are negative.
    weights: Vec3,
    /// Of the corners' normals; `None` at a crease, where the triangle's own is used.
    normal_weights: Option<Vec3>,
    height: f32,
}

impl Riders {
    /// Ties each of `points` to the nearest of the `triangles` between `positions`.
    pub fn new(positions: &[[f32; 3]], triangles: &[[u32; 3]], points: &[[f32; 3]]) -> Result<Self, MeshError> {
        check_positions(points)?;
        if let Some(corner) = triangles.as_flattened().iter().position(|&vertex| vertex as usize >= positions.len()) {
            let (element, vertex) = (corner / 3, triangles.as_flattened()[corner]);
            return Err(MeshError::VertexOutOfRange { what: "triangle", element, vertex, count: positions.len() });
        }
        let mut normals = vec![Vec3::ZERO; positions.len()];
        vertex_normals(triangles, |vertex| positions[vertex as usize].into(), &mut normals);
        let faces = triangles.iter().map(|&corners| (corners, Triangle::of(positions, corners)));
        let faces: Vec<_> = faces.filter(|(_, face)| face.normal() != Vec3::ZERO).collect();
        let tree = Bvh::new(&faces.iter().map(|(_, face)| face.bounds()).collect::<Vec<_>>());

        let tie = |&point: &[f32; 3]| {
            let point = Vec3::from(point);
            let distance_squared = |face: u32| faces[face as usize].1.closest_point(point).0.distance_squared(point);
            let (face, _) =
                tree.nearest(point, f32::INFINITY, distance_squared).ok_or(MeshError::Empty("triangles"))?;
            let (corners, face @ Triangle([a, b, c])) = faces[face as usize];
            let (nearest, flat) = (Vec3::from(face.closest_point(point).1), face.normal());
            let smooth = mix(corners.map(|vertex| normals[vertex as usize]), nearest).normalize_or_zero();
            let normal_weights = (smooth.dot(flat) > LEAST_COSINE).then_some(nearest);
            let normal = if normal_weights.is_some() { smooth } else { flat };
            let height = (point - a).dot(flat) / normal.dot(flat);
            let (foot, whole) = (point - a - normal * height, (b - a).cross(c - a).dot(flat));
            let (u, v) = (foot.cross(c - a).dot(flat) / whole, (b - a).cross(foot).dot(flat) / whole);
            Ok(Rider { corners, weights: Vec3::new(1.0 - u - v, u, v), normal_weights, height })
        };
        points.iter().map(tie).collect::<Result<_, _>>().map(Self)
    }

    /// For each point, the corners of its triangle and their weights. Past a border, some weights are negative.
    pub fn supports(&self) -> impl ExactSizeIterator<Item = ([u32; 3], [f32; 3])> {
        self.0.iter().map(|rider| (rider.corners, rider.weights.into()))
    }

    /// Each point's place, given each of the surface's vertices and its normal from [`vertex_normals`].
    pub fn positions(&self, position: impl Fn(u32) -> Vec3, normals: &[Vec3]) -> impl ExactSizeIterator<Item = Vec3> {
        self.0.iter().map(move |rider| {
            let corners = rider.corners.map(&position);
            let smooth =
                |weights| mix(rider.corners.map(|vertex| normals[vertex as usize]), weights).normalize_or_zero();
            mix(corners, rider.weights)
                + rider.normal_weights.map_or_else(|| Triangle(corners).normal(), smooth) * rider.height
        })
    }
}

fn mix([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}

/// Sets each vertex's unit normal: the mean of its triangles', by area. One in no triangle gets zero.
///
/// # Panics
/// If a triangle has a vertex past the end of `normals`.
pub fn vertex_normals(triangles: &[[u32; 3]], position: impl Fn(u32) -> Vec3, normals: &mut [Vec3]) {
    normals.fill(Vec3::ZERO);
    for corners in triangles {
        let [a, b, c] = corners.map(&position);
        let area = (b - a).cross(c - a);
        corners.iter().for_each(|&vertex| normals[vertex as usize] += area);
    }
    normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
}
