//! Descriptions of joints and their motors. They are checked when they are given to a world.

use glam::{DVec3, Mat3, Quat, Vec3};
use pliant_geometry::math;
use pliant_solver::rigid::{Drive, JointMemory};
use pliant_state::record;

use super::Tie;
use crate::collider::Solid;
use crate::error::Result;
use crate::recording::Command;
use crate::{Addable, BodyId, Error, JointId, JointKind, Pose, World, check};

/// The limits of a coordinate that has none.
pub(super) const UNLIMITED: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// A joint to be added to a [`World`].
///
/// It holds a body to the world, or [`to`](Self::to) another body. Anchors and axes are given in the world, as the
/// bodies lie when it is added. A hinge's angle and a slider's travel start at 0, and count the first body's motion
/// about or along the axis.
///
/// ```
/// use pliant::{Joint, Motor, RigidBody, Shape, World};
///
/// let mut world = World::new();
/// let door = world.add(RigidBody::dynamic(Shape::cuboid([0.9, 2.0, 0.04])?).position([0.45, 1.0, 0.0]).mass(20.0))?;
/// let hinge = Joint::hinge(door, [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]).limits(0.0, 1.5).motor(Motor::speed(1.0).max_force(50.0));
/// let hinge = world.add(hinge)?;
///
/// for _ in 0..120 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.joint(hinge)?.coordinate() - 1.5).abs() < 0.01);
/// # Ok::<(), pliant::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a joint does nothing until it is added to a world"]
pub struct Joint {
    kind: JointKind,
    body: BodyId,
    other: Option<BodyId>,
    /// On the body, and on the other side.
    anchors: [DVec3; 2],
    axis: Vec3,
    limits: Option<[f32; 2]>,
    motor: Option<Motor>,
    collide: bool,
}

record!(Joint { kind, body, other, anchors, axis, limits, motor, collide });

impl Joint {
    /// Allows no motion at all. The anchor is where its force and torque are reckoned.
    pub fn fixed(body: BodyId, anchor: impl Into<[f64; 3]>) -> Self {
        Self::new(JointKind::Fixed, body, anchor, Vec3::X)
    }

    /// Allows any rotation about the anchor.
    pub fn ball(body: BodyId, anchor: impl Into<[f64; 3]>) -> Self {
        Self::new(JointKind::Ball, body, anchor, Vec3::X)
    }

    /// Allows rotation about an axis through the anchor.
    pub fn hinge(body: BodyId, anchor: impl Into<[f64; 3]>, axis: impl Into<[f32; 3]>) -> Self {
        Self::new(JointKind::Hinge, body, anchor, axis)
    }

    /// Allows travel along an axis, and no rotation.
    pub fn slider(body: BodyId, anchor: impl Into<[f64; 3]>, axis: impl Into<[f32; 3]>) -> Self {
        Self::new(JointKind::Slider, body, anchor, axis)
    }

    /// Keeps an anchor on the body as far from an anchor on the other side as it is now, or else within the
    /// [`limits`](Self::limits). Limits from 0 make a rope.
    pub fn distance(body: BodyId, anchor: impl Into<[f64; 3]>, other_anchor: impl Into<[f64; 3]>) -> Self {
        let mut joint = Self::new(JointKind::Distance, body, anchor, Vec3::X);
        joint.anchors[1] = other_anchor.into().into();
        joint
    }

    /// Holds the body to another one, in place of the world.
    pub fn to(self, other: impl Into<Option<BodyId>>) -> Self {
        Self { other: other.into(), ..self }
    }

    /// The range of a hinge's angle in radians, or of a slider's travel or a distance in metres. An end may be infinite.
    pub fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// Drives a hinge, a slider, or a distance within its limits.
    pub fn motor(self, motor: Motor) -> Self {
        Self { motor: Some(motor), ..self }
    }

    /// Whether the two bodies still collide with each other. Unless this is set, they do not.
    pub fn collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    fn new(kind: JointKind, body: BodyId, anchor: impl Into<[f64; 3]>, axis: impl Into<[f32; 3]>) -> Self {
        let (anchors, axis) = ([anchor.into().into(); 2], axis.into().into());
        Self { kind, body, other: None, anchors, axis, limits: None, motor: None, collide: false }
    }
}

impl Addable for Joint {
    type Id = JointId;

    fn add_to(self, world: &mut World) -> Result<JointId> {
        world.actors.journal.note(|| Command::AddJoint(self.clone()));
        if self.other == Some(self.body) {
            return Err(Error::JointToItself);
        }
        let axis = check::direction("axis", self.axis)?;
        let (y, z) = math::tangents(axis);
        let rotation = math::normalize(Quat::from_mat3(&Mat3::from_cols(axis, y, z)));

        let (mut frames, mut size) = ([Pose::IDENTITY; 2], f32::INFINITY);
        for (frame, (body, anchor)) in
            frames.iter_mut().zip([(self.other, self.anchors[1]), (Some(self.body), self.anchors[0])])
        {
            *frame = Pose::new(check::position("anchor", anchor)?, rotation);
            if let Some(body) = body {
                *frame = (world.body(body)?.pose().inverse() * *frame).normalized();
                let solids = world.colliders_of(body.0)?.into_iter().map(|id| world.actors.colliders.solid(id));
                size = math::min(size, solids.map(|&Solid { size, .. }| size).fold(0.0, math::max));
            }
        }

        let distance = self.anchors[0].distance(self.anchors[1]) as f32;
        let limits = match self.limits {
            Some(limits) => checked_limits(self.kind, limits)?,
            None if self.kind == JointKind::Distance && self.motor.is_none() => [distance; 2],
            None => UNLIMITED,
        };
        Ok(world.insert_joint(Tie {
            kind: self.kind,
            bodies: [self.other.map(Into::into), Some(self.body.into())],
            frames,
            limits,
            drive: self.motor.map(|motor| motor.checked(self.kind)).transpose()?,
            collide: self.collide,
            size,
            memory: JointMemory { coordinate: distance, ..JointMemory::default() },
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            load: 0.0,
            needed_rate: 0.0,
        }))
    }
}

pub(super) fn checked_limits(kind: JointKind, [lower, upper]: [f32; 2]) -> Result<[f32; 2]> {
    require_coordinate(kind, "limits")?;
    if !(lower <= upper && lower < f32::INFINITY && upper > f32::NEG_INFINITY) {
        return Err(Error::InvalidLimits { lower, upper });
    }
    check::that("upper limit", upper, kind != JointKind::Distance || upper >= 0.0, "0 or more for a distance")?;
    Ok([lower, upper])
}

fn require_coordinate(kind: JointKind, setting: &'static str) -> Result<()> {
    match kind {
        JointKind::Fixed | JointKind::Ball => Err(Error::WrongJointKind { kind, setting }),
        _ => Ok(()),
    }
}

/// What drives a joint. The units given are a slider's; a hinge has radians for metres, and N·m for newtons.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Motor(pub(super) Drive);

impl Motor {
    /// Keeps a speed, in m/s. At speed 0, with a [`max_force`](Self::max_force), it is friction in the joint.
    pub fn speed(speed: f32) -> Self {
        Self(Drive { target: 0.0, speed, stiffness: 0.0, damping: f32::INFINITY, max_force: f32::INFINITY })
    }

    /// Pulls towards a target, in metres, with a stiffness in N/m and a damping in N·s/m.
    pub fn spring(target: f32, stiffness: f32, damping: f32) -> Self {
        Self(Drive { target, speed: 0.0, stiffness, damping, max_force: f32::INFINITY })
    }

    /// The most force that it has, in newtons; unbounded unless set.
    pub fn max_force(self, max_force: f32) -> Self {
        Self(Drive { max_force, ..self.0 })
    }

    pub(super) fn checked(self, kind: JointKind) -> Result<Drive> {
        let Drive { target, speed, stiffness, damping, max_force } = self.0;
        require_coordinate(kind, "motor")?;
        check::finite("motor's target", target)?;
        check::within("motor's speed", speed, check::MAX_SPEED)?;
        check::not_negative("motor's stiffness", stiffness)?;
        check::that("motor's damping", damping, damping >= 0.0, "0 or more")?;
        check::that("motor's greatest force", max_force, max_force >= 0.0, "0 or more")?;
        Ok(self.0)
    }
}
