//! Which bones move a vertex.

use glam::Vec3;

use super::JointMatrix;

/// The bones that move one vertex, heaviest first, with weights that sum to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights([(u32, f32); Self::MAX_BONES]);

impl Weights {
    /// The most bones of one vertex: two of glTF's sets of four.
    pub const MAX_BONES: usize = 8;

    /// No bone: the vertex stays where it is in the character's frame.
    pub const NONE: Self = Self([(0, 0.0); Self::MAX_BONES]);

    /// From bones and their weights. Those of one bone add up, the heaviest are kept, and their sum becomes 1.
    /// A weight that is not a finite number above 0 counts for nothing.
    pub fn new(pairs: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().filter(|(_, weight)| weight.is_finite() && *weight > 0.0).collect();
        pairs.sort_by_key(|&(bone, _)| bone);
        let sum = |same: &[(u32, f32)]| (same[0].0, same.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>());
        let mut sums: Vec<_> = pairs.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
        sums.sort_by(|a, b| b.1.total_cmp(&a.1));
        sums.truncate(Self::MAX_BONES);
        let total: f64 = sums.iter().map(|(_, weight)| weight).sum();
        Self(std::array::from_fn(|k| sums.get(k).map_or((0, 0.0), |&(bone, weight)| (bone, (weight / total) as f32))))
    }

    /// From what [`iter`](Self::iter) gave, to the bit. `None` if it cannot have given that.
    #[doc(hidden)]
    pub fn exactly(pairs: &[(u32, f32)]) -> Option<Self> {
        let mut weights = Self::NONE;
        weights.0.get_mut(..pairs.len())?.copy_from_slice(pairs);
        pairs.iter().all(|&(_, weight)| weight > 0.0 && weight <= 1.0).then_some(weights)
    }

    /// One bone alone.
    pub fn bone(bone: u32) -> Self {
        let mut weights = Self::NONE;
        weights.0[0] = (bone, 1.0);
        weights
    }

    /// Each bone and its weight.
    pub fn iter(&self) -> impl Iterator<Item = (u32, f32)> + use<> {
        self.0.into_iter().take_while(|&(_, weight)| weight > 0.0)
    }

    /// Where the bones take a point of the bind pose. One that has no matrix does not move.
    pub fn carry(&self, point: Vec3, joints: &[JointMatrix]) -> Vec3 {
        let moved = |bone: u32| joints.get(bone as usize).map_or(point, |joint| joint.transform_point(point));
        self.iter().map(|(bone, weight)| moved(bone) * weight).reduce(|sum, part| sum + part).unwrap_or(point)
    }
}
