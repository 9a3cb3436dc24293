//! Meshes that bones move, by linear blend skinning.
//!
//! A mesh is stored in its *bind pose*. A bone's *joint matrix* takes a point of that pose to where the bone now
//! carries it, and a vertex goes to the weighted sum of where its bones would take it.

mod capsules;
mod joint;
mod weights;
mod wrap;

use std::sync::{Arc, OnceLock};

use glam::Vec3;

pub use self::capsules::FittedCapsule;
pub use self::joint::JointMatrix;
pub use self::weights::Weights;
use crate::{Bvh, MeshError, SurfaceMesh, Triangle};

/// One bone of a skeleton.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// Its name, which may be empty.
    pub name: String,
    /// The bone that it hangs from.
    pub parent: Option<u32>,
    /// From its own frame to the bind pose: the inverse of glTF's inverse bind matrix.
    pub bind: JointMatrix,
}

impl Bone {
    /// A bone whose own frame is at `bind` in the bind pose.
    pub fn new(name: impl Into<String>, parent: Option<u32>, bind: impl Into<JointMatrix>) -> Self {
        Self { name: name.into(), parent, bind: bind.into() }
    }
}

/// A mesh in its bind pose, with its bones and each vertex's weights. Clones share the data.
#[derive(Clone, Debug)]
pub struct Skin(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    mesh: SurfaceMesh,
    weights: Vec<Weights>,
    bones: Vec<Bone>,
    tree: OnceLock<Bvh>,
}

impl Skin {
    /// A skin with one entry of `weights` for each of the mesh's vertices.
    pub fn new(mesh: SurfaceMesh, weights: Vec<Weights>, bones: Vec<Bone>) -> Result<Self, MeshError> {
        if weights.len() != mesh.positions().len() {
            return Err(MeshError::WrongLength {
                what: "weights",
                found: weights.len(),
                expected: mesh.positions().len(),
            });
        }
        let used = weights.iter().flat_map(Weights::iter).map(|(bone, _)| bone);
        if let Some(bone) = used.chain(bones.iter().filter_map(|bone| bone.parent)).find(|&b| b as usize >= bones.len())
        {
            return Err(MeshError::invalid_value("a bone's number", "below the count of bones", bone));
        }
        if let Some(index) = bones.iter().position(|bone| !bone.bind.is_finite()) {
            return Err(MeshError::NotFinite { what: "the bind matrix of bone", index });
        }
        Ok(Self(Arc::new(Shared { mesh, weights, bones, tree: OnceLock::new() })))
    }

    /// The mesh in its bind pose.
    pub fn mesh(&self) -> &SurfaceMesh {
        &self.0.mesh
    }

    /// Each vertex's weights.
    pub fn weights(&self) -> &[Weights] {
        &self.0.weights
    }

    /// The skeleton.
    pub fn bones(&self) -> &[Bone] {
        &self.0.bones
    }

    /// Each vertex's position, given a matrix for each bone.
    pub fn posed(&self, joints: &[JointMatrix]) -> impl ExactSizeIterator<Item = Vec3> {
        let vertices = self.mesh().positions().iter().zip(self.weights());
        vertices.map(|(&point, weights)| weights.carry(point.into(), joints))
    }

    /// The weights at the point of the surface that is nearest to `point`, in the bind pose.
    pub fn weights_near(&self, point: impl Into<[f32; 3]>) -> Weights {
        self.nearest(point).0
    }

    /// The weights at the point of the surface that is nearest to `point`, and how far that is, in metres.
    pub fn nearest(&self, point: impl Into<[f32; 3]>) -> (Weights, f32) {
        let (point, mesh) = (Vec3::from(point.into()), self.mesh());
        let triangle = |number: u32| Triangle::of(mesh.positions(), mesh.triangles()[number as usize]);
        let boxes = || (0..mesh.triangles().len() as u32).map(|number| triangle(number).bounds()).collect::<Vec<_>>();
        let distance_squared = |number| triangle(number).closest_point(point).0.distance_squared(point);
        let nearest = self.0.tree.get_or_init(|| Bvh::new(&boxes())).nearest(point, f32::INFINITY, distance_squared);
        nearest.map_or((Weights::NONE, f32::INFINITY), |(number, _)| {
            let (closest, shares) = triangle(number).closest_point(point);
            (self.weights_at(mesh.triangles()[number as usize], shares), closest.distance(point))
        })
    }

    fn weights_at(&self, corners: [u32; 3], shares: [f32; 3]) -> Weights {
        Weights::new(corners.into_iter().zip(shares).flat_map(|(vertex, share)| {
            self.weights()[vertex as usize].iter().map(move |(bone, weight)| (bone, share * weight))
        }))
    }
}
