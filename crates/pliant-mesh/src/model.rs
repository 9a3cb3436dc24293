//! A skinned, animated model: what a character's file holds.

use std::path::Path;

use pliant_geometry::glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};
use pliant_geometry::{Bone, JointMatrix, MeshError, Skin, SurfaceMesh, Weights, math};

use crate::clip::Clip;
use crate::draft::unknown;
use crate::{Error, Fault, SurfaceFormat, gltf, read_file};

/// The skeleton, meshes and clips of a glTF file.
///
/// Meshes are in the bind pose, which is each skinned mesh as it is stored. A mesh that hangs from a bone is placed
/// against them.
#[derive(Clone, Debug)]
pub struct Model {
    /// Parents come before their children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) parts: Vec<Part>,
    pub(crate) clips: Vec<Clip>,
    /// What the file's world is multiplied by.
    pub(crate) scale: DVec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
}

/// A node's place in its parent's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Transform {
    /// The format does not let clips move such a node.
    Matrix(DAffine3),
    Parts {
        translation: DVec3,
        rotation: DQuat,
        scale: DVec3,
    },
}

impl Transform {
    /// A share of the way to another, by the shorter turn.
    fn towards(self, other: Self, share: f64) -> Self {
        let (
            Self::Parts { translation, rotation, scale },
            Self::Parts { translation: to, rotation: turned, scale: sized },
        ) = (self, other)
        else {
            return other;
        };
        Self::Parts {
            translation: translation.lerp(to, share),
            rotation: rotation.lerp(turned, share),
            scale: scale.lerp(sized, share),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Joint {
    pub node: usize,
    pub inverse_bind: DAffine3,
}

/// One object of a [`Model`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Its node's name, and its mesh's.
    pub names: [String; 2],
    /// In the bind pose.
    pub mesh: SurfaceMesh,
    /// For each vertex.
    pub weights: Vec<Weights>,
    /// Whether it is skinned. If not, it hangs from one bone, as a hat or a sword does.
    pub is_skinned: bool,
}

impl Transform {
    pub fn matrix(&self) -> DAffine3 {
        match *self {
            Self::Matrix(matrix) => matrix,
            Self::Parts { translation, rotation, scale } => {
                DAffine3::from_mat3_translation(DMat3::from_quat(rotation) * DMat3::from_diagonal(scale), translation)
            }
        }
    }
}

/// Each node's transform to the file's world.
pub(crate) fn compose(nodes: &[Node], locals: impl Iterator<Item = Transform>) -> Vec<DAffine3> {
    let mut worlds: Vec<DAffine3> = Vec::with_capacity(nodes.len());
    for (node, local) in nodes.iter().zip(locals) {
        worlds.push(node.parent.map_or(local.matrix(), |parent| worlds[parent] * local.matrix()));
    }
    worlds
}

fn narrow(map: DAffine3) -> JointMatrix {
    JointMatrix { linear: map.matrix3.as_mat3(), translation: map.translation.as_vec3() }
}

impl Model {
    /// Reads a `.gltf` or `.glb` file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = || match SurfaceFormat::of(path) {
            Some(SurfaceFormat::Gltf) => gltf::parse_model(&read_file(path)?, path.parent()),
            _ => Err(Fault::UnknownFormat { known: ".gltf, .glb" }.into()),
        };
        read().map_err(|error| error.in_file(path))
    }

    /// Reads a file's content. It opens no file, so the buffers must be embedded.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        gltf::parse_model(bytes, None)
    }

    /// How many times as large as its stored meshes the model stands: 0.01 for an armature that scales centimetres.
    pub fn armature_scale(&self) -> f32 {
        let joints = self.joints(None, 0.0);
        let skinned = self.parts.iter().filter(|part| part.is_skinned);
        let heaviest = skinned.flat_map(|part| &part.weights).filter_map(|weights| weights.iter().next());
        let mut volumes: Vec<_> = heaviest.map(|(bone, _)| joints[bone as usize].linear.determinant().abs()).collect();
        volumes.sort_by(f32::total_cmp);
        let median = volumes.get(volumes.len() / 2).map(|&volume| libm::cbrtf(volume));
        // Rounding in a file's matrices is no scale.
        median.filter(|scale| scale.is_normal() && (scale - 1.0).abs() > 1e-3).unwrap_or(1.0)
    }

    /// The model at another size. The [armature's scale](Self::armature_scale) goes into the meshes too, so that the
    /// bind pose is as large as the model stands, and joint matrices only turn and move it.
    pub fn scaled(&self, scale: impl Into<[f32; 3]>) -> Result<Self, MeshError> {
        let (scale, mut model) = (Vec3::from(scale.into()), self.clone());
        let stored = scale * self.armature_scale();
        for part in &mut model.parts {
            part.mesh = part.mesh.scaled(stored)?;
        }
        let undo = DAffine3::from_scale(stored.as_dvec3().recip());
        model.joints.iter_mut().for_each(|joint| joint.inverse_bind *= undo);
        model.scale *= scale.as_dvec3();
        Ok(model)
    }

    /// The skeleton. A bone's own frame has no scale, so offsets from it are in the meshes' units.
    pub fn bones(&self) -> Vec<Bone> {
        let mut bone_at = vec![None; self.nodes.len()];
        self.joints.iter().enumerate().rev().for_each(|(bone, joint)| bone_at[joint.node] = Some(bone as u32));
        let mut above = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            above.push(node.parent.and_then(|parent| bone_at[parent].or(above[parent])));
        }
        let bone = |joint: &Joint| {
            let bind = narrow(joint.inverse_bind.inverse());
            let linear = math::to_matrix(bind.rotation());
            Bone::new(&self.nodes[joint.node].name, above[joint.node], JointMatrix { linear, ..bind })
        };
        self.joints.iter().map(bone).collect()
    }

    /// The number of the bone of this name. The error lists the bones.
    pub fn bone(&self, name: &str) -> Result<u32, Error> {
        let names = self.joints.iter().map(|joint| self.nodes[joint.node].name.as_str());
        Ok(names.clone().position(|own| own == name).ok_or_else(|| unknown("bone", name, names))? as u32)
    }

    /// The objects, in the order in which [`read`](crate::read) merges them.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The number of the object whose node, or else whose mesh, has this name. The error lists the objects.
    pub fn part(&self, name: &str) -> Result<usize, Error> {
        let names = |kind: usize| self.parts.iter().map(move |part| part.names[kind].as_str());
        let found = [0, 1].into_iter().find_map(|kind| names(kind).position(|own| own == name));
        Ok(found.ok_or_else(|| unknown("object", name, names(0).chain(names(1))))?)
    }

    /// The objects that `keep` holds for, given each one's number, as one skin.
    pub fn skin(&self, keep: impl Fn(usize, &Part) -> bool) -> Result<Skin, MeshError> {
        let kept = || self.parts.iter().enumerate().filter(|&(number, part)| keep(number, part)).map(|(_, part)| part);
        let mesh = SurfaceMesh::merge(&kept().map(|part| part.mesh.clone()).collect::<Vec<_>>())?;
        Skin::new(mesh, kept().flat_map(|part| part.weights.iter().copied()).collect(), self.bones())
    }

    /// The clips, in file order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The number of the clip of this name. The error lists the clips.
    pub fn clip(&self, name: &str) -> Result<usize, Error> {
        let names = self.clips.iter().map(Clip::name);
        Ok(names.clone().position(|own| own == name).ok_or_else(|| unknown("clip", name, names))?)
    }

    /// Each bone's matrix `time` seconds into a clip, which holds before its first key and after its last. Without
    /// such a clip, the nodes have their own pose.
    pub fn joints(&self, clip: Option<usize>, time: f64) -> Vec<JointMatrix> {
        self.partial_joints(clip, time, 1.0)
    }

    /// As [`joints`](Self::joints), but only a `share`, from 0 to 1, of the way from the bind pose to the clip's.
    /// Bones with no bone above them go all the way, so the figure is where the clip has it.
    pub fn partial_joints(&self, clip: Option<usize>, time: f64, share: f64) -> Vec<JointMatrix> {
        let mut locals: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        clip.and_then(|clip| self.clips.get(clip)).into_iter().for_each(|clip| clip.apply(time, &mut locals));
        if share < 1.0 {
            for (node, local) in locals.iter_mut().enumerate() {
                *local = self.bind_transform(node).map_or(*local, |bind| bind.towards(*local, share));
            }
        }
        let (worlds, scale) = (compose(&self.nodes, locals.into_iter()), DAffine3::from_scale(self.scale));
        self.joints.iter().map(|joint| narrow(scale * worlds[joint.node] * joint.inverse_bind)).collect()
    }

    /// A node against its parent in the bind pose, if both are bones.
    fn bind_transform(&self, node: usize) -> Option<Transform> {
        let unbind = |node| Some(self.joints.iter().find(|joint| joint.node == node)?.inverse_bind);
        let local = unbind(self.nodes[node].parent?)? * unbind(node)?.inverse();
        let is_regular = local.matrix3.determinant().is_normal();
        let (scale, rotation, translation) = is_regular.then(|| local.to_scale_rotation_translation())?;
        Some(Transform::Parts { translation, rotation: rotation.normalize(), scale })
    }
}
