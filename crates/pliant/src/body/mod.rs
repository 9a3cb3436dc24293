//! Rigid bodies.

mod builder;
mod glide;
mod mass;
mod motion;
mod reaction;
mod shapes;
mod stored;
mod sweep;
mod view;

use std::fmt;
use std::ops::BitOr;

use glam::{BVec3, DVec3, Vec3};

pub use self::builder::{BodyShape, RigidBody};
use self::glide::Glide;
use self::mass::{DEFAULT_DENSITY, Mass, MassSource};
pub(crate) use self::motion::{predict_bounds, write_back};
pub use self::reaction::Reaction;
pub use self::shapes::ShapeRef;
pub use self::view::{BodyMut, BodyRef};
use crate::hash::Digest;
use crate::{ActorKind, Pose};

/// What moves a rigid body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyKind {
    /// Gravity, forces, contacts and joints.
    Dynamic,
    /// You alone, by targets or a velocity. It pushes others and feels nothing.
    Kinematic,
    /// Nothing.
    Static,
}

impl fmt::Display for BodyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dynamic => "dynamic",
            Self::Kinematic => "kinematic",
            Self::Static => "static",
        })
    }
}

impl From<BodyKind> for ActorKind {
    fn from(kind: BodyKind) -> Self {
        match kind {
            BodyKind::Dynamic => Self::Dynamic,
            BodyKind::Kinematic => Self::Kinematic,
            BodyKind::Static => Self::Static,
        }
    }
}

/// The world axes along and about which a dynamic body cannot move. Join them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AxisLocks(u8);

impl AxisLocks {
    /// Free.
    pub const NONE: Self = Self(0);
    /// No travel along x.
    pub const TRANSLATION_X: Self = Self(1);
    /// No travel along y.
    pub const TRANSLATION_Y: Self = Self(1 << 1);
    /// No travel along z.
    pub const TRANSLATION_Z: Self = Self(1 << 2);
    /// No turning about x.
    pub const ROTATION_X: Self = Self(1 << 3);
    /// No turning about y.
    pub const ROTATION_Y: Self = Self(1 << 4);
    /// No turning about z.
    pub const ROTATION_Z: Self = Self(1 << 5);
    /// No travel at all.
    pub const TRANSLATION: Self = Self(0b000_111);
    /// No turning at all.
    pub const ROTATION: Self = Self(0b111_000);

    /// Whether every lock of `other` is set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    fn translation(self) -> BVec3 {
        [Self::TRANSLATION_X, Self::TRANSLATION_Y, Self::TRANSLATION_Z].map(|lock| self.contains(lock)).into()
    }

    fn rotation(self) -> BVec3 {
        [Self::ROTATION_X, Self::ROTATION_Y, Self::ROTATION_Z].map(|lock| self.contains(lock)).into()
    }
}

impl BitOr for AxisLocks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The component of a rigid body.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub kind: BodyKind,
    /// During a step, as the step began.
    pub pose: Pose,
    /// Of the pivot.
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    steering: Steering,
    glide: Glide,
    /// What was applied since the last frame, about the centre of mass.
    force: Vec3,
    torque: Vec3,
    mass_source: MassSource,
    /// Only a dynamic body has one.
    mass: Option<Mass>,
    /// Linear and angular, in 1/s.
    damping: [f32; 2],
    gravity_scale: f32,
    locks: AxisLocks,
    /// The substeps a second that its island's load last called for.
    pub substep_rate: f32,
}

/// What a kinematic body does in the next frame.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Steering {
    Hold,
    /// It keeps its velocity.
    Coast,
    Target(Pose),
}

impl Body {
    /// At the origin, at rest, and yet to be weighed.
    fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            steering: Steering::Coast,
            glide: Glide::default(),
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            mass_source: MassSource::Density(DEFAULT_DENSITY),
            mass: None,
            damping: [0.0; 2],
            gravity_scale: 1.0,
            locks: AxisLocks::NONE,
            substep_rate: 0.0,
        }
    }

    /// What it turns about, in its own frame: the centre of mass if it is dynamic, and otherwise the origin.
    pub fn local_pivot(&self) -> Vec3 {
        self.mass.map_or(Vec3::ZERO, |mass| mass.center)
    }

    /// The same in the world.
    #[inline]
    pub fn pivot(&self) -> DVec3 {
        match self.local_pivot() {
            Vec3::ZERO => self.pose.translation,
            pivot => self.pose.transform_point(pivot),
        }
    }

    /// Drops the motion that the locks forbid.
    fn obey_locks(&mut self) {
        if self.kind == BodyKind::Dynamic {
            self.velocity = Vec3::select(self.locks.translation(), Vec3::ZERO, self.velocity);
            self.angular_velocity = Vec3::select(self.locks.rotation(), Vec3::ZERO, self.angular_velocity);
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.numbers(&[self.kind as u8, self.locks.0, (self.steering == Steering::Coast).into()]).pose(&self.pose);
        digest.vectors(&[self.velocity, self.angular_velocity, self.force, self.torque]).numbers(&self.damping);
        digest.numbers(&[self.mass.map_or(0.0, |mass| mass.total), self.gravity_scale, self.substep_rate]);
        self.glide.digest(digest);
        if let Steering::Target(target) = &self.steering {
            digest.pose(target);
        }
    }
}
