//! The rows of each kind of joint, as its bodies now lie.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use pliant_geometry::math;

use super::block::MAX_ROWS;
use super::{Joint, JointKind};
use crate::rigid::{Bodies, BodyIndex};

/// One relative motion. Its velocity is `linear·(v₁ - v₀) + angular[1]·ω₁ - angular[0]·ω₀`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub linear: Vec3,
    pub angular: [Vec3; 2],
    pub error: f32,
}

impl Row {
    fn along(direction: Vec3, arms: [Vec3; 2], gap: Vec3) -> Self {
        Self { linear: direction, angular: arms.map(|arm| arm.cross(direction)), error: gap.dot(direction) }
    }

    fn about(axis: Vec3, error: f32) -> Self {
        Self { linear: Vec3::ZERO, angular: [axis; 2], error }
    }

    pub fn velocity(&self, bodies: &Bodies, [a, b]: [BodyIndex; 2]) -> f32 {
        self.linear.dot(bodies.velocity(b) - bodies.velocity(a)) + self.angular[1].dot(bodies.angular_velocity(b))
            - self.angular[0].dot(bodies.angular_velocity(a))
    }

    pub fn is_linear(&self) -> bool {
        self.linear != Vec3::ZERO
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rows {
    locked: [Row; MAX_ROWS],
    count: usize,
    /// The row of the coordinate; all zero if there is none.
    pub free: Row,
    pub coordinate: f32,
}

impl Rows {
    /// `previous` is the coordinate a moment ago, from which a hinge counts its turns.
    pub fn new(joint: &Joint, bodies: &Bodies, previous: f32) -> Self {
        let turned = joint.bodies.map(|body| bodies.turned(body));
        let arms = [0, 1].map(|side| math::rotate(turned[side], joint.arms[side]));
        let [a, b] = [0, 1].map(|side| math::mul(turned[side], joint.frames[side]));
        let [moved_a, moved_b] = [0, 1].map(|side| bodies.shift(joint.bodies[side]) + (arms[side] - joint.arms[side]));
        let gap = joint.gap + (moved_b - moved_a);
        let axes = math::to_matrix(a);

        let mut rows = Self::default();
        let anchors = Vec3::AXES.map(|axis| Row::along(axis, arms, gap));
        match joint.kind {
            JointKind::Fixed => rows.lock(anchors.into_iter().chain(frames(a, b))),
            JointKind::Ball => rows.lock(anchors),
            JointKind::Hinge => {
                let tilt = axes.x_axis.cross(math::rotate(b, Vec3::X));
                rows.lock(
                    anchors.into_iter().chain([axes.y_axis, axes.z_axis].map(|axis| Row::about(axis, tilt.dot(axis)))),
                );
                let twist = math::mul(a.conjugate(), b);
                let angle = 2.0 * libm::atan2f(twist.x, twist.w);
                rows.free = Row::about(axes.x_axis, angle + TAU * libm::roundf((previous - angle) / TAU));
            }
            JointKind::Slider => {
                // The axis turns with the first body, which is therefore pushed where the second anchor is.
                let along = |axis| Row::along(axis, [arms[0] + gap, arms[1]], gap);
                rows.lock([along(axes.y_axis), along(axes.z_axis)].into_iter().chain(frames(a, b)));
                rows.free = along(axes.x_axis);
            }
            JointKind::Distance => rows.free = Row::along(gap.try_normalize().unwrap_or(axes.x_axis), arms, gap),
        }
        rows.coordinate = rows.free.error;
        rows
    }

    fn lock(&mut self, rows: impl IntoIterator<Item = Row>) {
        for row in rows {
            self.locked[self.count] = row;
            self.count += 1;
        }
    }

    pub fn locked(&self) -> &[Row] {
        &self.locked[..self.count]
    }

    /// Applies impulses along the locked rows and the free one.
    pub fn push(&self, bodies: &mut Bodies, [a, b]: [BodyIndex; 2], locked: &[f32; MAX_ROWS], free: f32) {
        let (mut linear, mut angular) = (Vec3::ZERO, [Vec3::ZERO; 2]);
        for (row, impulse) in self.with(locked, free) {
            linear += row.linear * impulse;
            angular = [angular[0] + row.angular[0] * impulse, angular[1] + row.angular[1] * impulse];
        }
        bodies.push(a, -linear, -angular[0]);
        bodies.push(b, linear, angular[1]);
    }

    /// What such impulses come to at the second anchor: an impulse and an angular impulse.
    pub fn at_anchor(&self, locked: &[f32; MAX_ROWS], free: f32) -> [Vec3; 2] {
        self.with(locked, free).fold([Vec3::ZERO; 2], |[linear, angular], (row, impulse)| {
            if row.is_linear() {
                [linear + row.linear * impulse, angular]
            } else {
                [linear, angular + row.angular[1] * impulse]
            }
        })
    }

    fn with<'a>(&'a self, locked: &'a [f32; MAX_ROWS], free: f32) -> impl Iterator<Item = (&'a Row, f32)> {
        self.locked().iter().zip(locked.iter().copied()).chain([(&self.free, free)])
    }
}

/// The rows that keep two frames aligned.
fn frames(a: Quat, b: Quat) -> [Row; 3] {
    let error = math::mul(b, a.conjugate());
    let angles = error.xyz() * if error.w < 0.0 { -2.0 } else { 2.0 };
    Vec3::AXES.map(|axis| Row::about(axis, angles.dot(axis)))
}
