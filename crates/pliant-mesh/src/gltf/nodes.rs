//! The node tree: which meshes a file shows, and where.

use gltf::json::{Mesh, Node};
use pliant_geometry::glam::{DAffine3, DQuat, DVec3};

use super::document::{Json, item};
use crate::Fault;
use crate::draft::unknown;
use crate::model::{self, Transform};

/// A mesh, and its transform to the file's world.
pub(super) struct Instance<'a> {
    /// `None` for a mesh that no node places.
    pub node: Option<usize>,
    pub mesh: &'a Mesh,
    pub transform: DAffine3,
}

/// The default scene's meshes, depth first; or those that go by the name `object`, in whichever scene.
pub(super) fn instances<'a>(json: &'a Json, object: Option<&str>) -> Result<Vec<Instance<'a>>, Fault> {
    let roots = match object {
        None if !json.scenes.is_empty() => {
            let scene = item(&json.scenes, json.scene.map_or(0, |index| index.value()), "scene")?;
            scene.nodes.iter().map(|index| index.value()).collect()
        }
        _ => parentless(json),
    };
    let mut found = walk(json, &roots, object)?;
    if found.is_empty() {
        // A file can be a library of meshes that no node places.
        let chosen = json.meshes.iter().filter(|mesh| object.is_none() || mesh.name.as_deref() == object);
        found.extend(chosen.map(|mesh| Instance { node: None, mesh, transform: DAffine3::IDENTITY }));
    }
    match object {
        Some(name) if found.is_empty() => Err(unknown("object", name, names(json))),
        _ => Ok(found),
    }
}

fn names(json: &Json) -> impl Iterator<Item = &str> {
    let nodes = json.nodes.iter().filter(|node| node.mesh.is_some()).map(|node| node.name.as_deref());
    nodes.chain(json.meshes.iter().map(|mesh| mesh.name.as_deref())).flatten()
}

fn children(node: &Node) -> impl DoubleEndedIterator<Item = usize> {
    node.children.iter().flatten().map(|index| index.value())
}

fn parentless(json: &Json) -> Vec<usize> {
    let mut is_root = vec![true; json.nodes.len()];
    for child in json.nodes.iter().flat_map(children).filter(|&child| child < json.nodes.len()) {
        is_root[child] = false;
    }
    (0..is_root.len()).filter(|&index| is_root[index]).collect()
}

/// A name picks a node's own mesh; or, from a node that only groups others, all the meshes below it.
/// Failing such a node, it picks the nodes whose mesh has that name.
fn walk<'a>(json: &'a Json, roots: &[usize], object: Option<&str>) -> Result<Vec<Instance<'a>>, Fault> {
    let (mut by_node, mut by_mesh) = (Vec::new(), Vec::new());
    let mut visited = vec![false; json.nodes.len()];
    let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY, object.is_none())).collect();
    while let Some((index, parent, in_group)) = stack.pop() {
        let node = item(&json.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index], true) {
            return Err(tangled(index));
        }
        let world = parent * local_transform(node).matrix();
        let named = node.name.as_deref() == object;
        if let Some(mesh) = node.mesh {
            let mesh = item(&json.meshes, mesh.value(), "mesh")?;
            // The format has a skinned mesh placed by its joints alone, so it is read in its bind pose.
            let instance = Instance {
                node: Some(index),
                mesh,
                transform: if node.skin.is_some() { DAffine3::IDENTITY } else { world },
            };
            if in_group || named {
                by_node.push(instance);
            } else if mesh.name.as_deref() == object {
                by_mesh.push(instance);
            }
        }
        let in_group = in_group || (named && node.mesh.is_none());
        stack.extend(children(node).rev().map(|child| (child, world, in_group)));
    }
    Ok(if by_node.is_empty() { by_mesh } else { by_node })
}

fn tangled(node: usize) -> Fault {
    Fault::Malformed(format!("node {node} has two parents, or is its own ancestor"))
}

/// All nodes with parents before their children, and each of the file's nodes' place among them.
pub(super) fn tree(json: &Json) -> Result<(Vec<model::Node>, Vec<usize>), Fault> {
    let (mut nodes, mut places) = (Vec::new(), vec![None; json.nodes.len()]);
    let mut stack: Vec<_> = parentless(json).into_iter().map(|root| (root, None)).collect();
    while let Some((index, parent)) = stack.pop() {
        let (node, place) = (item(&json.nodes, index, "node")?, nodes.len());
        if places[index].replace(place).is_some() {
            return Err(tangled(index));
        }
        nodes.push(model::Node { name: node.name.clone().unwrap_or_default(), parent, rest: local_transform(node) });
        stack.extend(children(node).map(|child| (child, Some(place))));
    }
    let places = places.into_iter().enumerate().map(|(index, place)| place.ok_or_else(|| tangled(index)));
    Ok((nodes, places.collect::<Result<_, _>>()?))
}

fn local_transform(node: &Node) -> Transform {
    let vector = |[x, y, z]: [f32; 3]| DVec3::new(x.into(), y.into(), z.into());
    if let Some(m) = node.matrix {
        let column = |k: usize| vector([m[4 * k], m[4 * k + 1], m[4 * k + 2]]);
        return Transform::Matrix(DAffine3::from_cols(column(0), column(1), column(2), column(3)));
    }
    Transform::Parts {
        translation: node.translation.map_or(DVec3::ZERO, vector),
        rotation: DQuat::from_array(node.rotation.unwrap_or_default().0.map(f64::from)).normalize(),
        scale: node.scale.map_or(DVec3::ONE, vector),
    }
}
