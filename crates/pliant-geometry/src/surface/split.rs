//! The same surface in the forms that files and renderers want.

use std::collections::HashMap;

use super::{Attribute, MAX_VERTICES, MeshError, SurfaceMesh, check_limit};

impl SurfaceMesh {
    /// The mesh with each triangle as a polygon of its own. Vertices and triangles keep their numbers.
    pub fn triangulated(&self) -> Self {
        let (corners, count) = (self.triangle_corners.as_flattened(), self.triangles.len() as u32);
        Self {
            positions: self.positions.clone(),
            corners: self.triangles.as_flattened().to_vec(),
            polygon_ends: (1..=count).map(|triangle| 3 * triangle).collect(),
            triangles: self.triangles.clone(),
            triangle_corners: (0..count).map(|triangle| [0, 1, 2].map(|k| 3 * triangle + k)).collect(),
            uvs: self.uvs.as_ref().map(|uvs| pick_corners(uvs, corners)),
            normals: self.normals.as_ref().map(|normals| pick_corners(normals, corners)),
            colors: self.colors.clone(),
        }
    }

    /// The mesh with one UV and one normal for each vertex, as a GPU needs it.
    ///
    /// A vertex whose corners disagree is copied, and the copies are numbered after all the vertices there were, so
    /// existing vertex and triangle numbers still hold. Welding joins the copies again.
    pub fn split_at_seams(&self) -> Result<Self, MeshError> {
        let values = |corner: usize| {
            let uv = self.uvs.as_ref().map(|uvs| uvs.at_corner(self, corner).map(bits));
            (uv, self.normals.as_ref().map(|normals| normals.at_corner(self, corner).map(bits)))
        };
        let mut mesh = self.clone();
        let mut first_corners = vec![None; self.positions.len()];
        let mut copies = HashMap::new();
        for (corner, vertex) in mesh.corners.iter_mut().enumerate() {
            let first = *first_corners[*vertex as usize].get_or_insert(corner);
            if values(first) != values(corner) {
                *vertex = *copies.entry((*vertex, values(corner))).or_insert_with(|| {
                    first_corners.push(Some(corner));
                    first_corners.len() as u32 - 1
                });
            }
        }
        check_limit("vertices", first_corners.len() as u64, MAX_VERTICES)?;
        for &corner in first_corners[self.positions.len()..].iter().flatten() {
            let original = self.corners[corner] as usize;
            mesh.positions.push(self.positions[original]);
            if let Some(colors) = &mut mesh.colors {
                colors.push(colors[original]);
            }
        }
        mesh.uvs = self.uvs.as_ref().map(|uvs| self.per_vertex(uvs, &first_corners));
        mesh.normals = self.normals.as_ref().map(|normals| self.per_vertex(normals, &first_corners));
        mesh.look_up_triangles();
        Ok(mesh)
    }

    fn per_vertex<T: Copy + Default>(&self, attribute: &Attribute<T>, corners: &[Option<usize>]) -> Attribute<T> {
        let value = |corner: &Option<usize>| corner.map_or_else(T::default, |corner| attribute.at_corner(self, corner));
        Attribute::PerVertex(corners.iter().map(value).collect())
    }
}

/// A key that is the same for 0 and -0.
fn bits(value: f32) -> u32 {
    (value + 0.0).to_bits()
}

fn pick_corners<T: Copy>(attribute: &Attribute<T>, corners: &[u32]) -> Attribute<T> {
    match attribute {
        Attribute::PerVertex(_) => attribute.clone(),
        Attribute::PerCorner(values) => Attribute::PerCorner(corners.iter().map(|&c| values[c as usize]).collect()),
    }
}
