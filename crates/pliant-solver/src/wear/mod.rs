//! Particles that a skeleton carries: skinning, and limits against the skinned pose.
//!
//! The skinned pose is never stored. Blending matrices and blending positions are the same thing, so each kernel skins
//! its block afresh from the matrices of its own moment. That costs less than fetching two stored poses would, and a
//! further wearer of a [`Binding`] needs no memory for each particle.
//!
//! Neighbouring particles have the same few bones. So a block lists its bones once, each with a weight in every lane,
//! and no matrix is gathered.

mod drift;
mod limits;
mod skinning;

use std::ops::Range;

use glam::Vec3;
use pliant_geometry::{JointMatrix, Weights};
use pliant_simd::{Block, LANES};
use pliant_state::{State, Value, Writer};

pub use self::drift::Drift;

/// How one particle is worn.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// Its bones. With none, it follows the wearer as a whole.
    pub weights: Weights,
    /// How far it may leave its skinned position, in metres; it may be infinite.
    pub max_distance: f32,
    /// How far it may sink behind that position, against its normal, in metres; it may be infinite.
    pub backstop: f32,
    /// The angular frequency of a spring to that position, in rad/s.
    pub drive: f32,
    /// The share of its simulated motion that shows, from 0 to 1.
    pub blend: f32,
}

/// Particles' positions and normals in the bind pose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BindShape(Vec<[[Block; 3]; 2]>);

/// It is stored as positions and normals, padding included.
impl State for BindShape {
    fn save(&self, out: &mut Writer) {
        out.list(0..self.0.len() * LANES, |particle, out| {
            out.value(&self.0[particle / LANES].map(|vector| vector.map(|axis| axis[particle % LANES])));
        });
    }

    fn read(value: Value) -> pliant_state::Result<Self> {
        let (positions, normals): (Vec<Vec3>, Vec<Vec3>) = value.read::<Vec<(Vec3, Vec3)>>()?.into_iter().unzip();
        let mut shape = Self::default();
        shape.fill(&positions, &normals);
        Ok(shape)
    }

    fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// The bones and limits of every particle of a garment. Any number of wearers share one.
#[derive(Debug, PartialEq)]
pub struct Binding {
    /// The bones in use, in order; `None` is the wearer as a whole.
    bones: Vec<Option<u32>>,
    blocks: Vec<Limits>,
    /// A place in `bones`, and its weight for each particle of a block.
    terms: Vec<(usize, Block)>,
    has_limits: bool,
    has_backstop: bool,
    has_blend: bool,
}

#[derive(Debug, PartialEq)]
struct Limits {
    terms: Range<usize>,
    /// 1 in the lanes that hold a particle.
    present: Block,
    max_distance: Block,
    backstop: Block,
    drive: Block,
    blend: Block,
}

/// A garment's skinned pose at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Posture<'a> {
    /// Who follows which bone.
    pub binding: &'a Binding,
    /// For each of [`Binding::bones`], the map from the bind pose to the particles' coordinates.
    pub joints: &'a [JointMatrix],
    /// What is skinned.
    pub shape: &'a BindShape,
    /// Another shape, and the share of the way to it.
    pub towards: Option<(&'a BindShape, f32)>,
}

impl BindShape {
    /// Replaces its content by each particle's position and normal.
    pub fn fill(&mut self, positions: &[Vec3], normals: &[Vec3]) {
        let columns = |vectors: &[Vec3]| [0, 1, 2].map(|axis| block(vectors, |vector| vector[axis]));
        self.0.clear();
        self.0.extend(positions.chunks(LANES).zip(normals.chunks(LANES)).map(|(p, n)| [columns(p), columns(n)]));
    }

    /// Goes a share `t` of the way to `end`.
    pub fn approach(&mut self, end: &Self, t: f32) {
        let (own, end) = (self.0.as_flattened_mut().as_flattened_mut(), end.0.as_flattened().as_flattened());
        for (own, end) in own.iter_mut().zip(end).flat_map(|(own, end)| own.iter_mut().zip(end.iter())) {
            *own = if t == 1.0 { *end } else { *own + (end - *own) * t };
        }
    }

    /// All its numbers.
    pub fn numbers(&self) -> &[Block] {
        self.0.as_flattened().as_flattened()
    }

    fn position(&self, particle: usize) -> Vec3 {
        self.0[particle / LANES][0].each_ref().map(|column| column[particle % LANES]).into()
    }
}

/// One number of each item, and zero in the lanes that are left.
fn block<T>(items: &[T], number: impl Fn(&T) -> f32) -> Block {
    Block(std::array::from_fn(|lane| items.get(lane).map_or(0.0, &number)))
}

impl Tie {
    /// Its bones and their weights; `None` is the wearer as a whole.
    pub fn bones(&self) -> impl Iterator<Item = (Option<u32>, f32)> {
        let whole = (self.weights == Weights::NONE).then_some((None, 1.0));
        self.weights.iter().map(|(bone, weight)| (Some(bone), weight)).chain(whole)
    }
}

impl Binding {
    /// From each particle's tie.
    pub fn new(ties: &[Tie]) -> Self {
        let bones_of = |ties: &[Tie]| {
            let mut bones: Vec<_> = ties.iter().flat_map(Tie::bones).map(|(bone, _)| bone).collect();
            bones.sort_unstable();
            bones.dedup();
            bones
        };
        let (bones, mut terms) = (bones_of(ties), Vec::new());
        let pack = |ties: &[Tie]| {
            let first = terms.len();
            terms.extend(bones_of(ties).into_iter().map(|bone| {
                let weight = |tie: &Tie| tie.bones().find(|term| term.0 == bone).map_or(0.0, |term| term.1);
                (bones.partition_point(|&other| other < bone), block(ties, weight))
            }));
            Limits {
                terms: first..terms.len(),
                present: block(ties, |_| 1.0),
                max_distance: block(ties, |tie| tie.max_distance),
                backstop: block(ties, |tie| tie.backstop),
                drive: block(ties, |tie| tie.drive),
                blend: block(ties, |tie| tie.blend),
            }
        };
        let blocks = ties.chunks(LANES).map(pack).collect();
        let has_backstop = ties.iter().any(|tie| tie.backstop.is_finite());
        let has_limits = has_backstop || ties.iter().any(|tie| tie.max_distance.is_finite() || tie.drive > 0.0);
        Self { bones, blocks, terms, has_limits, has_backstop, has_blend: ties.iter().any(|tie| tie.blend < 1.0) }
    }

    /// The bones in use, in order; `None` is the wearer as a whole.
    pub fn bones(&self) -> &[Option<u32>] {
        &self.bones
    }

    /// Whether [`Posture::limit`] has anything to do.
    pub fn has_limits(&self) -> bool {
        self.has_limits
    }

    /// Whether some particle shows less than all of its simulated motion.
    pub fn has_blend(&self) -> bool {
        self.has_blend
    }
}
