//! From a placed mesh's primitives to vertices and triangles.

use std::collections::HashMap;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};
use pliant_geometry::glam::{DAffine3, Vec3};

use super::document::Document;
use super::nodes::Instance;
use crate::Fault;
use crate::draft::Draft;

/// Gives the primitives that brought vertices, and how many each.
pub(super) fn append<'a>(
    draft: &mut Draft,
    document: &Document,
    instance: &Instance<'a>,
) -> Result<Vec<(&'a Primitive, usize)>, Fault> {
    // Primitives that differ only in material often share one array of vertices, which then counts once.
    let (mut first_vertices, mut sources) = (HashMap::new(), Vec::new());
    for primitive in &instance.mesh.primitives {
        let Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            continue;
        };
        let Some(positions) = attribute(primitive, Semantic::Positions) else { continue };
        let vertices = Vertices::read(document, primitive, positions, &instance.transform)?;
        let count = vertices.positions.len();
        let indices = match primitive.indices {
            Some(accessor) => document.indices(accessor)?,
            None => (0..count as u32).collect(),
        };
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(Fault::IndexOutOfRange { what: "vertex", index: index.into(), count });
        }
        let triangles = triangles(mode, &indices);
        draft.check_room(count, 3 * triangles.len())?;

        let first = *first_vertices.entry(positions.value()).or_insert_with(|| {
            sources.push((primitive, count));
            vertices.add_to(draft)
        });
        let mirrored = instance.transform.matrix3.determinant() < 0.0;
        for [a, b, c] in triangles {
            for vertex in if mirrored { [a, c, b] } else { [a, b, c] } {
                let (uv, normal) = (vertices.uvs.get(vertex as usize), vertices.normals.get(vertex as usize));
                draft.add_corner(first + vertex, uv.copied(), normal.copied());
            }
            draft.end_polygon();
        }
    }
    Ok(sources)
}

pub(super) fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// A primitive's attributes in the file's world. One that it lacks is empty.
struct Vertices {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
}

impl Vertices {
    fn read(
        document: &Document,
        primitive: &Primitive,
        positions: Index<Accessor>,
        transform: &DAffine3,
    ) -> Result<Self, Fault> {
        let find = |semantic| attribute(primitive, semantic);
        let mut vertices = Self {
            positions: document.floats(positions, 3)?,
            normals: find(Semantic::Normals).map_or(Ok(Vec::new()), |index| document.floats(index, 3))?,
            uvs: find(Semantic::TexCoords(0)).map_or(Ok(Vec::new()), |index| document.floats(index, 2))?,
            colors: find(Semantic::Colors(0)).map_or(Ok(Vec::new()), |index| document.floats(index, 3))?,
        };
        for position in &mut vertices.positions {
            *position = transform.transform_point3(Vec3::from(*position).as_dvec3()).as_vec3().into();
        }
        let to_world = transform.matrix3.inverse().transpose();
        for normal in &mut vertices.normals {
            *normal = (to_world * Vec3::from(*normal).as_dvec3()).normalize_or_zero().as_vec3().into();
        }
        Ok(vertices)
    }

    /// Returns the first one's number.
    fn add_to(&self, draft: &mut Draft) -> u32 {
        let first = draft.vertex_count();
        for (index, &position) in self.positions.iter().enumerate() {
            draft.add_vertex(position, self.colors.get(index).copied());
        }
        first
    }
}

/// Strips and fans unroll as the glTF 2.0 specification says, which keeps one winding.
fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let windows = indices.windows(3);
    match mode {
        Mode::TriangleStrip => windows.enumerate().map(|(k, w)| [w[0], w[1 + k % 2], w[2 - k % 2]]).collect(),
        Mode::TriangleFan => windows.map(|w| [w[1], w[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
