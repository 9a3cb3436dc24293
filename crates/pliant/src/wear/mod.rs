//! Cloth and soft bodies that a character or a rigid body wears.
//!
//! A worn deformable is still simulated in the world's frame, about its own origin. Before each run of the step it is
//! given its bones' matrices for the run's start and end, and from there on it needs nothing of its parent.
//!
//! Between steps its particles hold what is to be seen. Where that is a blend with the skinned pose, the rest of the
//! simulated position is set aside, and put back when the next step begins.

mod garment;
mod jobs;
mod paint;
mod stored;
mod substep;
mod transfer;
mod tween;
mod view;
mod world;

use glam::{DVec3, Vec3};
use pliant_geometry::math;
use pliant_solver::Row;
use pliant_solver::wear::{BindShape, Posture};

pub use self::garment::{Garment, GarmentBuilder};
pub(crate) use self::jobs::{follow_parents, settle};
pub use self::paint::{Channel, Paint};
pub use self::tween::Tween;
pub use self::view::WornMut;
use crate::hash::Digest;
use crate::{ActorId, JointMatrix, Pose};

/// The component that marks a worn deformable, so that the others cost nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Worn;

/// How one deformable is worn.
#[derive(Clone, Debug)]
pub(crate) struct Wear {
    pub parent: ActorId,
    garment: Garment,
    /// The parent's pose when the deformable last followed it. Any other pose between steps is a teleport.
    seen: Pose,
    /// The garment's bones, from the bind pose to offsets from the origin: as the run starts, as it ends, and in the
    /// current substep.
    from: Vec<JointMatrix>,
    to: Vec<JointMatrix>,
    current: Vec<JointMatrix>,
    targets: Option<Box<Targets>>,
    /// The anchor's motion in this run.
    velocity: Vec3,
    spin: Vec3,
    /// The shares of its linear and angular acceleration that are felt.
    inertia: [f32; 2],
    fade: Fade,
    /// What blending has taken off each particle's position.
    hidden: Vec<Row>,
    /// Particles without mass or pin, such as vertices in no face. Nothing else would bring them along.
    strays: Vec<u32>,
    /// In seconds: the run, a substep, and the end of the current substep.
    dt: f32,
    h: f32,
    time: f32,
}

/// The host's own shape in place of the garment's: as the run starts, as it ends, and as the frame is to end.
#[derive(Clone, Debug)]
struct Targets {
    from: BindShape,
    to: BindShape,
    goal: BindShape,
    /// Working memory: each particle's position and normal.
    scratch: [Vec<Vec3>; 2],
}

/// The share of the simulation that shows, on its way to another.
#[derive(Clone, Copy, Debug)]
struct Fade {
    from: f32,
    to: f32,
    /// From 0 to 1, and its rate in 1/s.
    progress: f32,
    rate: f32,
}

impl Fade {
    const fn fixed(share: f32) -> Self {
        Self { from: share, to: share, progress: 1.0, rate: 0.0 }
    }

    /// It eases in and out, so that velocities do not jump either.
    fn share(&self) -> f32 {
        let t = self.progress;
        if t == 1.0 { self.to } else { self.from + (self.to - self.from) * t * t * (3.0 - 2.0 * t) }
    }

    fn advance(&mut self, dt: f32) {
        self.progress = math::min(self.progress + self.rate * dt, 1.0);
    }

    fn is_off(&self) -> bool {
        self.progress == 1.0 && self.to == 0.0
    }
}

impl Garment {
    /// Sets `staged` to its bones' maps from the bind pose to offsets from `origin`.
    fn stage(&self, pose: &Pose, joints: &[JointMatrix], origin: DVec3, staged: &mut Vec<JointMatrix>) {
        let frame = JointMatrix::from(pose.offset_from(origin));
        staged.clear();
        staged
            .extend(self.0.binding.bones().iter().map(|bone| bone.map_or(frame, |bone| frame * joints[bone as usize])));
    }
}

impl Wear {
    fn new(parent: ActorId, garment: Garment, strays: Vec<u32>) -> Self {
        Self {
            parent,
            garment,
            seen: Pose::IDENTITY,
            from: Vec::new(),
            to: Vec::new(),
            current: Vec::new(),
            targets: None,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            inertia: [1.0; 2],
            fade: Fade::fixed(1.0),
            hidden: Vec::new(),
            strays,
            dt: 0.0,
            h: 0.0,
            time: 0.0,
        }
    }

    fn posture<'a>(&'a self, joints: &'a [JointMatrix], shape: fn(&Targets) -> &BindShape) -> Posture<'a> {
        let shape = self.targets.as_deref().map_or(&self.garment.0.shape, shape);
        Posture { binding: &self.garment.0.binding, joints, shape, towards: None }
    }

    fn start(&self) -> Posture<'_> {
        self.posture(&self.from, |targets| &targets.from)
    }

    fn end(&self) -> Posture<'_> {
        self.posture(&self.to, |targets| &targets.to)
    }

    /// The anchor's offset from the origin as the run starts.
    fn pivot(&self) -> Vec3 {
        self.from[self.garment.0.anchor].transform_point(self.garment.0.anchor_point)
    }

    /// Whether anything but pins keeps it on its wearer.
    pub fn has_limits(&self) -> bool {
        self.garment.0.binding.has_limits()
    }

    /// Whether what shows is a blend with the skinned pose.
    pub fn is_blended(&self) -> bool {
        !self.hidden.is_empty()
    }

    /// Drops the simulated positions behind a blend.
    pub fn forget(&mut self) {
        self.hidden.clear();
    }

    pub fn digest(&self, digest: &mut Digest) {
        let Fade { from, to, progress, rate } = self.fade;
        digest.pose(&self.seen).vectors(&[self.velocity, self.spin]).numbers(&self.inertia);
        digest.numbers(&[from, to, progress, rate]).numbers(&self.hidden);
        self.targets
            .iter()
            .for_each(|targets| _ = digest.numbers(targets.to.numbers()).numbers(targets.goal.numbers()));
    }
}
