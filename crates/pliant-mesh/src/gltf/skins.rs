//! From a file's nodes and skins to a model's joints and parts.

use std::collections::HashMap;

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Accessor, Index};
use pliant_geometry::Weights;
use pliant_geometry::glam::{DAffine3, DMat4, DVec3};
use serde::Deserialize;

use super::document::{Document, item};
use super::nodes::{self, Instance};
use super::{clips, primitive};
use crate::draft::Draft;
use crate::model::{Joint, Model, Node, Part, compose};
use crate::{Fault, limits};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<Index<Accessor>>,
}

/// A model while it is being read.
struct Rig<'a> {
    document: &'a Document<'a>,
    nodes: Vec<Node>,
    /// Each of the file's nodes' place in `nodes`.
    places: Vec<usize>,
    /// Each of `nodes`' own transform to the file's world.
    worlds: Vec<DAffine3>,
    joints: Vec<Joint>,
    /// The first joint of each node that has one. Skins that bind a node alike share it.
    joint_at: HashMap<usize, u32>,
}

pub(super) fn model(document: &Document) -> Result<Model, Fault> {
    let json = &document.json;
    let (nodes, places) = nodes::tree(json)?;
    let worlds = compose(&nodes, nodes.iter().map(|node| node.rest));
    let mut rig = Rig { document, nodes, places, worlds, joints: Vec::new(), joint_at: HashMap::new() };
    let skins = json.skins.iter().map(|skin| rig.add_skin(skin)).collect::<Result<Vec<_>, _>>()?;
    let (mut parts, mut vertices, mut corners) = (Vec::new(), 0, 0);
    for instance in nodes::instances(json, None)? {
        let Some(part) = rig.part(instance, &skins)? else { continue };
        (vertices, corners) = (vertices + part.weights.len(), corners + 3 * part.mesh.triangles().len());
        Draft::default().check_room(vertices, corners)?;
        parts.push(part);
    }
    if parts.is_empty() {
        return Err(Fault::NoFaces);
    }
    let clips = clips::read(document, &rig.places)?;
    Ok(Model { nodes: rig.nodes, joints: rig.joints, parts, clips, scale: DVec3::ONE })
}

impl Rig<'_> {
    /// Gives the model's number for each of the skin's joints.
    fn add_skin(&mut self, skin: &Skin) -> Result<Vec<u32>, Fault> {
        let matrices = skin.inverse_bind_matrices.map(|index| self.document.floats::<16>(index, 16)).transpose()?;
        let add = |(number, &node): (usize, &usize)| {
            let matrix = matrices.as_ref().map(|all| item(all, number, "inverse bind matrix")).transpose()?;
            let matrix = matrix.map_or(DMat4::IDENTITY, |numbers| DMat4::from_cols_array(&numbers.map(f64::from)));
            self.add_joint(*item(&self.places, node, "node")?, DAffine3::from_mat4(matrix))
        };
        skin.joints.iter().enumerate().map(add).collect()
    }

    fn add_joint(&mut self, node: usize, inverse_bind: DAffine3) -> Result<u32, Fault> {
        if !inverse_bind.inverse().is_finite() {
            return Err(Fault::Malformed(format!("the bind matrix of `{:.80}` has no inverse", self.nodes[node].name)));
        }
        let fresh = self.joints.len() as u32;
        let first = *self.joint_at.entry(node).or_insert(fresh);
        if first != fresh && self.joints[first as usize].inverse_bind == inverse_bind {
            return Ok(first);
        }
        limits::check("bones", self.joints.len() + 1, limits::BONES)?;
        self.joints.push(Joint { node, inverse_bind });
        Ok(fresh)
    }

    /// `None` if the mesh has no triangles.
    fn part(&mut self, mut instance: Instance, skins: &[Vec<u32>]) -> Result<Option<Part>, Fault> {
        let node = instance.node.map(|node| (&self.document.json.nodes[node], self.places[node]));
        let skin = node.and_then(|(node, _)| node.skin).map(|skin| item(skins, skin.value(), "skin")).transpose()?;
        let mut whole = Weights::NONE;
        if let (Some((_, place)), None) = (node, skin) {
            let mut upward = std::iter::successors(Some(place), |&node| self.nodes[node].parent);
            let bone = match upward.find_map(|node| self.joint_at.get(&node)) {
                Some(&bone) => bone,
                None => self.add_joint(place, DAffine3::IDENTITY)?,
            };
            let Joint { node, inverse_bind } = self.joints[bone as usize];
            instance.transform = (self.worlds[node] * inverse_bind).inverse() * instance.transform;
            whole = Weights::bone(bone);
        }

        let (mut draft, mut weights) = (Draft::default(), Vec::new());
        for (primitive, count) in primitive::append(&mut draft, self.document, &instance)? {
            match skin {
                Some(joints) => weights.extend(self.weights(primitive, joints, count)?),
                None => weights.resize(weights.len() + count, whole),
            }
        }
        let mesh = match draft.finish() {
            Err(Fault::NoFaces) => return Ok(None),
            mesh => mesh?,
        };
        let names = [node.and_then(|(node, _)| node.name.clone()), instance.mesh.name.clone()];
        Ok(Some(Part { names: names.map(Option::unwrap_or_default), mesh, weights, is_skinned: skin.is_some() }))
    }

    fn weights(&self, primitive: &Primitive, joints: &[u32], count: usize) -> Result<Vec<Weights>, Fault> {
        let mut sets = Vec::new();
        for set in 0..Weights::MAX_BONES as u32 {
            let found =
                [Semantic::Joints(set), Semantic::Weights(set)].map(|kind| primitive::attribute(primitive, kind));
            let [Some(bones), Some(weights)] = found else { break };
            sets.push([self.document.floats::<4>(bones, 4)?, self.document.floats(weights, 4)?]);
        }
        if sets.iter().flatten().any(|values| values.len() != count) {
            return Err(Fault::Malformed("a mesh's joints or weights are not one for each vertex".into()));
        }
        let of_vertex = |vertex: usize| {
            let pairs = sets.iter().flat_map(|[bones, weights]| bones[vertex].into_iter().zip(weights[vertex]));
            // Exporters leave anything in the places that have no weight.
            let pairs = pairs.filter(|&(_, weight)| weight > 0.0);
            let pairs = pairs.map(|(joint, weight)| Ok((*item(joints, joint as usize, "joint")?, weight)));
            pairs.collect::<Result<Vec<_>, Fault>>().map(Weights::new)
        };
        (0..count).map(of_vertex).collect()
    }
}
