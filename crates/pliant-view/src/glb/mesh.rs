//! A model as glTF primitives.

use std::collections::HashMap;

use pliant_geometry::glam::Vec3;
use serde_json::{Value, json};

use super::document::Document;
use crate::stage::{Finish, Model};

/// Of cloth, and of everything else.
const ROUGHNESS: [f32; 2] = [0.9, 0.5];

/// One primitive for each of the model's colours. It starts at `points`, and has a morph target for each of `shapes`.
pub(super) fn primitives(
    document: &mut Document,
    model: &Model,
    points: &[Vec3],
    shapes: impl Iterator<Item = Vec<Vec3>>,
) -> Vec<Value> {
    let bands: Vec<_> = (0..model.colors.len()).filter_map(|band| Band::new(model, band)).collect();
    let normals = unit_normals(model, points);
    let mut primitives: Vec<_> = bands.iter().map(|band| band.primitive(document, points, &normals)).collect();
    for shape in shapes {
        let less = |new: &[Vec3], old: &[Vec3]| new.iter().zip(old).map(|(new, old)| new - old).collect::<Vec<_>>();
        let (moves, turns) = (less(&shape, points), less(&unit_normals(model, &shape), &normals));
        for (band, primitive) in bands.iter().zip(&mut primitives) {
            let target = band.attributes(document, &moves, &turns);
            match &mut primitive["targets"] {
                Value::Array(targets) => targets.push(target),
                none => *none = json!([target]),
            }
        }
    }
    primitives
}

fn unit_normals(model: &Model, points: &[Vec3]) -> Vec<Vec3> {
    model.normals(points).into_iter().map(|normal| normal.normalize_or(Vec3::Y)).collect()
}

/// The triangles of one colour. A vertex on a UV seam becomes several.
struct Band<'a> {
    model: &'a Model,
    color: Vec3,
    /// The model's vertex, and the UV.
    vertices: Vec<(usize, [f32; 2])>,
    triangles: Vec<[u32; 3]>,
}

impl<'a> Band<'a> {
    fn new(model: &'a Model, band: usize) -> Option<Self> {
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut corner = |triangle: usize, corner: usize| {
            let vertex = model.triangles[triangle][corner] as usize;
            let uv = model.uvs.get(triangle).map_or([0.0; 2], |uvs| uvs[corner]);
            *numbers.entry((vertex, uv.map(f32::to_bits))).or_insert_with(|| {
                vertices.push((vertex, uv));
                vertices.len() as u32 - 1
            })
        };
        let triangles: Vec<_> = model.band(band).map(|triangle| [0, 1, 2].map(|k| corner(triangle, k))).collect();
        (!triangles.is_empty()).then_some(Self { model, color: model.colors[band], vertices, triangles })
    }

    fn primitive(&self, document: &mut Document, points: &[Vec3], normals: &[Vec3]) -> Value {
        let mut attributes = self.attributes(document, points, normals);
        if !self.model.uvs.is_empty() {
            let uvs: Vec<_> = self.vertices.iter().map(|vertex| vertex.1).collect();
            attributes["TEXCOORD_0"] = document.attribute(&uvs).into();
        }
        let material = json!({
            "doubleSided": true,
            "pbrMetallicRoughness": {
                "baseColorFactor": self.color.extend(1.0).to_array(),
                "metallicFactor": 0,
                "roughnessFactor": ROUGHNESS[usize::from(self.model.finish != Finish::Cloth)],
            },
        });
        let (indices, material) = (document.triangles(&self.triangles), document.add("materials", material));
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }

    /// `points` are one for each of the actor's, and `normals` one for each of the model's vertices.
    fn attributes(&self, document: &mut Document, points: &[Vec3], normals: &[Vec3]) -> Value {
        let vertex = |&(vertex, _): &(usize, _)| {
            (points[self.model.vertices[vertex] as usize].to_array(), normals[vertex].to_array())
        };
        let (positions, normals): (Vec<_>, Vec<_>) = self.vertices.iter().map(vertex).unzip();
        json!({ "POSITION": document.attribute(&positions), "NORMAL": document.attribute(&normals) })
    }
}
