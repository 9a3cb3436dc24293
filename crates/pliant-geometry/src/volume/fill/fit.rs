//! Pressing a carved lattice on to the surface.
//!
//! Each outer vertex has a spring to the surface. Each tetrahedron resists with the energy
//!
//! ```text
//! E = A⁴ / (16 J²),   A = 1 + (|F|² / 3)^(3/2),   J = det F
//! ```
//!
//! where F is its deformation from the lattice. E is least when it is only turned, and has no bound as it flattens,
//! so none ever does. Vertices take Newton steps, one at a time.

use glam::{DMat3, DVec3, Vec3};

use super::Skin;
use super::solid::Solid;
use crate::surface::widen;
use crate::volume::signed_volume;
use crate::{Bvh, Groups, MeshError, TetMesh, Triangle};

const ROUNDS: usize = 14;
const SWEEPS: usize = 2;
/// The springs' stiffness, in energy over a cell's size squared: the trade of fit against the elements' shape.
const STIFFNESS: f64 = 400.0;
/// The share of that stiffness along the surface. Vertices slide, which lets elements keep their shape.
const SLIDING: f64 = 0.05;
/// How far the mesh may stand off the surface, or lie under it, for the sake of its volume; in cells.
const MAX_OFFSET: f64 = 0.15;
/// The most vertices of the surface that pull on the mesh.
const MAX_PULLS: usize = 20_000;

struct Rubber<'a> {
    tetrahedra: &'a [[u32; 4]],
    positions: Vec<DVec3>,
    /// The inverse of each tetrahedron's edges in the lattice.
    rest: Vec<DMat3>,
    /// Each vertex's corners, as 4 times the tetrahedron plus the corner.
    corners: Groups<u32>,
    cell: f64,
}

/// Where an outer vertex belongs. It is held along `normal`, and loosely across it.
#[derive(Clone, Copy)]
struct Spring {
    to: DVec3,
    normal: DVec3,
}

pub(super) fn to_surface(lattice: &TetMesh, skin: &Skin, solid: &Solid) -> Result<TetMesh, MeshError> {
    let mut rubber = Rubber::new(lattice, solid.cell_size.max_element());
    let faces = lattice.boundary().triangles;
    let triangles: Vec<_> = skin.triangles.iter().map(|&corners| Triangle::of(&skin.positions, corners)).collect();
    let surface = Surface::new(triangles);
    let movable = rubber.near(&faces);
    let mut offset = 0.0;
    for round in 0..ROUNDS {
        let (springs, area) = rubber.springs(&faces, skin, &surface, offset);
        for _ in 0..SWEEPS {
            movable.iter().for_each(|&vertex| rubber.relax(vertex, springs[vertex as usize]));
        }
        if round > 1 {
            let limit = MAX_OFFSET * rubber.cell;
            offset = (offset + (solid.volume - rubber.volume()) / area).clamp(-limit, limit);
        }
    }
    TetMesh::new(rubber.positions.iter().map(|p| p.as_vec3().into()).collect::<Vec<_>>(), lattice.tetrahedra())
}

struct Surface {
    triangles: Vec<Triangle>,
    tree: Bvh,
}

impl Surface {
    fn new(triangles: Vec<Triangle>) -> Self {
        Self { tree: Bvh::new(&triangles.iter().map(Triangle::bounds).collect::<Vec<_>>()), triangles }
    }

    /// The nearest triangle within `reach`, the point on it and its weights.
    fn nearest(&self, point: Vec3, reach: f32) -> Option<(usize, Vec3, [f32; 3])> {
        let closest = |triangle: u32| self.triangles[triangle as usize].closest_point(point);
        let (triangle, _) = self.tree.nearest(point, reach, |triangle| closest(triangle).0.distance_squared(point))?;
        let (on_triangle, weights) = closest(triangle);
        Some((triangle as usize, on_triangle, weights))
    }
}

fn edges([a, b, c, d]: [DVec3; 4]) -> DMat3 {
    DMat3::from_cols(b - a, c - a, d - a)
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

impl<'a> Rubber<'a> {
    fn new(lattice: &'a TetMesh, cell: f64) -> Self {
        let tetrahedra = lattice.tetrahedra();
        Self {
            tetrahedra,
            positions: lattice.positions().iter().map(|&p| widen(p)).collect(),
            rest: tetrahedra.iter().map(|&corners| edges(lattice.points(corners)).inverse()).collect(),
            corners: Groups::new(lattice.positions().len(), tetrahedra.as_flattened().iter().copied().zip(0..)),
            cell,
        }
    }

    fn points<const N: usize>(&self, vertices: [u32; N]) -> [DVec3; N] {
        vertices.map(|vertex| self.positions[vertex as usize])
    }

    fn volume(&self) -> f64 {
        self.tetrahedra.iter().map(|&corners| signed_volume(self.points(corners))).sum()
    }

    /// The vertices of these faces and their neighbours. Deeper ones would hardly move.
    fn near(&self, faces: &[[u32; 3]]) -> Vec<u32> {
        let mut near = vec![false; self.positions.len()];
        for &corner in faces.as_flattened().iter().flat_map(|&vertex| self.corners.of(vertex)) {
            self.tetrahedra[corner as usize / 4].iter().for_each(|&vertex| near[vertex as usize] = true);
        }
        (0..near.len() as u32).filter(|&vertex| near[vertex as usize]).collect()
    }

    /// Each vertex's spring, and the area of the faces.
    fn springs(&self, faces: &[[u32; 3]], skin: &Skin, surface: &Surface, offset: f64) -> (Vec<Option<Spring>>, f64) {
        let (mut normals, mut area) = (vec![DVec3::ZERO; self.positions.len()], 0.0);
        for &face in faces {
            let [a, b, c] = self.points(face);
            let normal = 0.5 * (b - a).cross(c - a);
            face.iter().for_each(|&vertex| normals[vertex as usize] += normal);
            area += normal.length();
        }
        let pulls = self.pulls(faces, skin);
        let spring = |((&at, outward), pull): ((&DVec3, DVec3), DVec3)| {
            let outward = outward.try_normalize()?;
            let (_, nearest, _) = surface.nearest(at.as_vec3(), f32::INFINITY)?;
            let to = nearest.as_dvec3() + pull + offset * outward;
            Some(Spring { to, normal: (outward + pull / (0.1 * self.cell)).normalize_or(outward) })
        };
        (self.positions.iter().zip(normals).zip(pulls).map(spring).collect(), area)
    }

    /// Tips and corners of the surface are nearest to no vertex, so those that stick out pull on the face below them.
    fn pulls(&self, faces: &[[u32; 3]], skin: &Skin) -> Vec<DVec3> {
        let boundary =
            Surface::new(faces.iter().map(|&face| Triangle(self.points(face).map(|p| p.as_vec3()))).collect());
        let mut pulls = vec![DVec3::ZERO; self.positions.len()];
        for &point in skin.positions.iter().step_by(skin.positions.len().div_ceil(MAX_PULLS)) {
            let Some((face, nearest, weights)) = boundary.nearest(point.into(), self.cell as f32) else { continue };
            let gap = Vec3::from(point) - nearest;
            if gap.dot(boundary.triangles[face].normal()) > 0.0 {
                for (vertex, weight) in faces[face].into_iter().zip(weights) {
                    let (pull, strongest) = ((weight * gap).as_dvec3(), &mut pulls[vertex as usize]);
                    *strongest = if pull.length_squared() > strongest.length_squared() { pull } else { *strongest };
                }
            }
        }
        pulls
    }

    fn relax(&mut self, vertex: u32, spring: Option<Spring>) {
        let (mut gradient, mut hessian, mut steepest) = (DVec3::ZERO, DMat3::ZERO, 0.0f64);
        if let Some(Spring { to, normal }) = spring {
            hessian = (outer(normal) + DMat3::IDENTITY * SLIDING) * (STIFFNESS / (self.cell * self.cell));
            gradient = hessian * (self.positions[vertex as usize] - to);
        }
        for &corner in self.corners.of(vertex) {
            let (t, k) = (corner as usize / 4, corner as usize % 4);
            // Moving the vertex by d adds d·bᵀ to F.
            let b = self.rest[t].transpose() * [DVec3::NEG_ONE, DVec3::X, DVec3::Y, DVec3::Z][k];
            let f = edges(self.points(self.tetrahedra[t])) * self.rest[t];
            let stretch = (f.x_axis.length_squared() + f.y_axis.length_squared() + f.z_axis.length_squared()) / 3.0;
            let (a, j) = (1.0 + stretch * stretch.sqrt(), f.determinant());
            let (energy, widening) = ((a * a / (4.0 * j)) * (a * a / (4.0 * j)), 4.0 * stretch.sqrt() / a);
            let swelling = f.inverse().transpose() * b;
            let slope = widening * (f * b) - 2.0 * swelling;
            gradient += energy * slope;
            hessian +=
                (outer(slope) + outer(swelling) * 2.0 + DMat3::IDENTITY * (widening * b.length_squared())) * energy;
            steepest = steepest.max(swelling.length_squared());
        }
        // No tetrahedron loses more than half its volume in one step.
        self.positions[vertex as usize] -= (hessian.inverse() * gradient).clamp_length_max(0.5 / steepest.sqrt());
    }
}
