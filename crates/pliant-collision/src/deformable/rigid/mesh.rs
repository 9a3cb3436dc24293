//! A surface's vertices against the faces of a triangle mesh, which has no inside.

use pliant_geometry::{Aabb, Triangle, TriangleMesh};

use super::Encounter;
use crate::deformable::contact::{Feature, SurfaceContact};
use crate::deformable::feature::Path;
use crate::deformable::feature::distance::{Quad, Sweep};
use crate::deformable::feature::signed::VertexQuery;

/// Cloth nearer to a face than this share of its skin was placed on it, and is taken to be in front.
const PLACED_ON: f32 = 0.02;

/// A mesh triangle's number, corners, and bounds out to the reach.
type Near = (u32, [Path; 3], Aabb);

impl Encounter<'_> {
    /// Visits each patch near the mesh, with its bounds in the mesh's frame.
    pub(super) fn patches_near(&self, mesh: &TriangleMesh, mut visit: impl FnMut(u32, &Aabb)) {
        let local_bounds = self.local_bounds();
        let near = |bounds: &Aabb| {
            let bounds = local_bounds(bounds);
            mesh.bvh().matching(|other| other.overlaps(&bounds)).next().is_some()
        };
        for patch in self.moving.tree.matching(near) {
            visit(patch, &local_bounds(&self.moving.boxes.swept(patch)));
        }
    }

    pub(super) fn vertices_on_mesh(
        &self,
        mesh: &TriangleMesh,
        near: &mut Vec<Near>,
        contacts: &mut Vec<SurfaceContact>,
    ) {
        self.patches_near(mesh, |patch, bounds| {
            near.clear();
            mesh.bvh().overlapping(bounds, |triangle| {
                let corners = mesh.triangle(triangle).0.map(|corner| self.path(corner));
                near.push((triangle, corners, Path::bounds(&corners).expanded(self.clearance.reach())));
            });
            let batches = &self.moving.surface.patches[patch as usize].vertices;
            for &vertex in batches.iter().flat_map(|batch| batch.numbers()) {
                match (self.collides(Feature::Vertex(vertex)), self.moving.surface.is_solid()) {
                    (true, true) => self.solid_vertex_on_mesh(vertex, near, contacts),
                    (true, false) => self.sheet_vertex_on_mesh(vertex, near, contacts),
                    (false, _) => {}
                }
            }
        });
    }

    fn sheet_vertex_on_mesh(&self, vertex: u32, near: &[Near], contacts: &mut Vec<SurfaceContact>) {
        let path = self.moving.path(vertex);
        let bounds = Path::bounds(&[path]);
        for &(triangle, corners, _) in near.iter().filter(|(.., other)| other.overlaps(&bounds)) {
            let quad = Quad::vertex_face(path, corners);
            let mut start = quad.probe(0.0);
            if start.distance < PLACED_ON * self.clearance.thickness {
                (start.distance, start.normal) = (0.0, Triangle(corners.map(|corner| corner.now)).normal());
            }
            if let Some(touch) = quad.touch(start, &self.clearance) {
                let point = Path::blend(&corners, &touch.weights[1..]).now;
                contacts.push(self.vertex_contact(vertex, triangle, point, &touch));
            }
        }
    }

    fn solid_vertex_on_mesh(&self, vertex: u32, near: &[Near], contacts: &mut Vec<SurfaceContact>) {
        let query = VertexQuery {
            vertex: self.moving.path(vertex),
            outward: self.moving.vertex_outward(vertex),
            corners: |face: u32| near[face as usize].1,
            solid_faces: false,
            clearance: &self.clearance,
        };
        let bounds = Path::bounds(&[query.vertex]);
        let faces = (0..near.len() as u32).filter(|&face| near[face as usize].2.overlaps(&bounds));
        query.touches(faces, |rank, face, touch| {
            let point = Path::blend(&near[face as usize].1, &touch.weights[1..]).now;
            contacts.push(self.vertex_contact(vertex, rank, point, touch));
        });
    }
}
