//! Tying points to the tetrahedra around them.

use glam::{DVec3, Vec3};

use super::{FACES, TetMesh, signed_volume};
use crate::surface::{check_positions, widen};
use crate::{Aabb, Bvh, MeshError, Triangle};

/// Points that ride on a [`TetMesh`]: each is the weighted sum of one tetrahedron's corners.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Embedding {
    /// Each point's tetrahedron: the one that holds it, or else the nearest. It is never a flat one.
    pub tetrahedra: Vec<u32>,
    /// Each point's weights, in the tetrahedron's corner order. They sum to 1; outside it, some are negative.
    pub weights: Vec<[f32; 4]>,
    /// How far each point is outside the mesh, in metres; 0 inside.
    pub distances: Vec<f32>,
}

impl TetMesh {
    /// Embeds points, which may lie outside. The further out one is, the more it swings as its tetrahedron deforms.
    pub fn embed(&self, points: &[[f32; 3]]) -> Result<Embedding, MeshError> {
        if !points.is_empty() {
            check_positions(points)?;
        }
        let solid: Vec<_> = (0..).zip(self.tetrahedra()).filter(|(_, corners)| !self.is_flat(**corners)).collect();
        let corners_of = |item: u32| self.points(*solid[item as usize].1);
        let boxes = (0..solid.len() as u32).map(|item| Aabb::from_points(corners_of(item).map(|p| p.as_vec3())));
        let tree = Bvh::new(&boxes.collect::<Vec<_>>());

        let mut embedding = Embedding::default();
        for &point in points {
            let nearest = tree.nearest(point.into(), f32::INFINITY, |item| distance_squared(corners_of(item), point));
            let (item, distance_squared) = nearest.ok_or(MeshError::Empty("tetrahedra with any volume"))?;
            embedding.tetrahedra.push(solid[item as usize].0);
            embedding.weights.push(weights(corners_of(item), widen(point)).map(|weight| weight as f32));
            embedding.distances.push(distance_squared.sqrt());
        }
        Ok(embedding)
    }
}

fn weights(corners: [DVec3; 4], point: DVec3) -> [f64; 4] {
    let whole = signed_volume(corners);
    [0, 1, 2, 3].map(|k| {
        let mut part = corners;
        part[k] = point;
        signed_volume(part) / whole
    })
}

/// The nearest point is on a face that has the point on its outer side, which is where a weight is negative.
fn distance_squared(corners: [DVec3; 4], point: [f32; 3]) -> f32 {
    let facing = FACES.into_iter().zip(weights(corners, widen(point))).filter(|(_, weight)| *weight < 0.0);
    let to_face = |(face, _): ([usize; 3], f64)| {
        let point = Vec3::from(point);
        Triangle(face.map(|k| corners[k].as_vec3())).closest_point(point).0.distance_squared(point)
    };
    facing.map(to_face).reduce(f32::min).unwrap_or(0.0)
}
