//! Baking a transform into a mesh, and joining meshes.

use glam::{DMat3, DVec3, Mat3};

use super::{Attribute, MAX_TRIANGLES, MAX_VERTICES, MeshError, SurfaceMesh, check_limit, check_positions, widen};

/// What editors show where nothing was painted.
const UNPAINTED: [f32; 4] = [1.0; 4];

impl SurfaceMesh {
    /// The mesh with a scale along x, y and z baked in. See [`transformed`](Self::transformed) for mirrors.
    pub fn scaled(&self, scale: impl Into<[f32; 3]>) -> Result<Self, MeshError> {
        self.transformed(scale_matrix(scale.into())?, [0.0; 3])
    }

    /// The mesh with every vertex moved to `linear * vertex + translation`, and its normals turned to match.
    ///
    /// A mirror also reverses each polygon, after its first corner, so that the outside stays outside.
    /// Every triangle keeps its number and its three vertices.
    pub fn transformed(&self, linear: Mat3, translation: impl Into<[f32; 3]>) -> Result<Self, MeshError> {
        let map = Affine::new(linear, translation.into())?;
        let mut mesh = self.clone();
        mesh.positions = map.apply(&self.positions)?;
        if let Some(Attribute::PerVertex(normals) | Attribute::PerCorner(normals)) = &mut mesh.normals {
            let turn = map.linear.inverse().transpose();
            for normal in normals {
                *normal = narrow((turn * widen(*normal)).normalize_or_zero());
            }
        }
        if map.linear.determinant() < 0.0 {
            mesh.reverse_polygons();
        }
        Ok(mesh)
    }

    /// One mesh of all the parts, whose vertices and triangles are numbered part after part.
    ///
    /// Where only some parts have an attribute, the others get zero UVs, no normals and white.
    pub fn merge(parts: &[Self]) -> Result<Self, MeshError> {
        if parts.is_empty() {
            return Err(MeshError::Empty("faces"));
        }
        check_limit("vertices", parts.iter().map(|part| part.positions.len() as u64).sum(), MAX_VERTICES)?;
        check_limit("triangles", parts.iter().map(|part| part.triangles.len() as u64).sum(), MAX_TRIANGLES)?;

        let mut mesh = Self::without_faces(Vec::new());
        for part in parts {
            let (first_vertex, first_corner) = (mesh.positions.len() as u32, mesh.corners.len() as u32);
            mesh.positions.extend_from_slice(&part.positions);
            mesh.corners.extend(part.corners.iter().map(|vertex| first_vertex + vertex));
            mesh.polygon_ends.extend(part.polygon_ends.iter().map(|end| first_corner + end));
            mesh.triangle_corners.extend(part.triangle_corners.iter().map(|t| t.map(|corner| first_corner + corner)));
        }
        mesh.look_up_triangles();
        mesh.uvs = merge_attribute(parts, Self::uvs, [0.0; 2]);
        mesh.normals = merge_attribute(parts, Self::normals, [0.0; 3]);
        if parts.iter().any(|part| part.colors.is_some()) {
            let colors = |part: &Self| part.colors.clone().unwrap_or_else(|| vec![UNPAINTED; part.positions.len()]);
            mesh.colors = Some(parts.iter().flat_map(colors).collect());
        }
        Ok(mesh)
    }

    fn reverse_polygons(&mut self) {
        let mut moved_to: Vec<u32> = (0..self.corners.len() as u32).collect();
        for polygon in 0..self.polygon_ends.len() {
            let corners = self.corner_range(polygon);
            let tail = corners.start + 1..corners.end;
            moved_to[tail.clone()].reverse();
            self.corners[tail.clone()].reverse();
            if let Some(Attribute::PerCorner(uvs)) = &mut self.uvs {
                uvs[tail.clone()].reverse();
            }
            if let Some(Attribute::PerCorner(normals)) = &mut self.normals {
                normals[tail].reverse();
            }
        }
        for triangle in &mut self.triangle_corners {
            let [a, b, c] = triangle.map(|corner| moved_to[corner as usize]);
            *triangle = [a, c, b];
        }
        self.look_up_triangles();
    }
}

/// A checked transform that can be baked into vertices.
pub(crate) struct Affine {
    linear: DMat3,
    translation: DVec3,
}

impl Affine {
    pub fn new(linear: Mat3, translation: [f32; 3]) -> Result<Self, MeshError> {
        let map = Self { linear: linear.as_dmat3(), translation: widen(translation) };
        if !map.linear.is_finite() || !map.translation.is_finite() || map.linear.determinant() == 0.0 {
            let found = (linear.to_cols_array_2d(), translation);
            return Err(MeshError::invalid_value("a transform", "finite, with no scale of 0", found));
        }
        Ok(map)
    }

    pub fn apply(&self, positions: &[[f32; 3]]) -> Result<Vec<[f32; 3]>, MeshError> {
        let moved: Vec<_> = positions.iter().map(|&p| narrow(self.linear * widen(p) + self.translation)).collect();
        check_positions(&moved)?;
        Ok(moved)
    }
}

pub(crate) fn scale_matrix(scale: [f32; 3]) -> Result<Mat3, MeshError> {
    if !scale.iter().all(|factor| factor.is_finite() && *factor != 0.0) {
        return Err(MeshError::invalid_value("scale", "finite and not 0", scale));
    }
    Ok(Mat3::from_diagonal(scale.into()))
}

fn narrow(point: DVec3) -> [f32; 3] {
    point.as_vec3().to_array()
}

/// Joins one attribute of all parts: per corner if any part has it so, otherwise per vertex.
fn merge_attribute<T: Copy>(
    parts: &[SurfaceMesh],
    of: fn(&SurfaceMesh) -> Option<&Attribute<T>>,
    missing: T,
) -> Option<Attribute<T>> {
    parts.iter().find_map(of)?;
    let per_corner = parts.iter().any(|part| matches!(of(part), Some(Attribute::PerCorner(_))));
    let mut values = Vec::new();
    for part in parts {
        let count = if per_corner { part.corners.len() } else { part.positions.len() };
        match of(part) {
            Some(given) if per_corner => values.extend((0..count).map(|corner| given.at_corner(part, corner))),
            Some(given) => values.extend_from_slice(given.values()),
            None => values.resize(values.len() + count, missing),
        }
    }
    Some(if per_corner { Attribute::PerCorner(values) } else { Attribute::PerVertex(values) })
}
