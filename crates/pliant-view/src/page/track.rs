//! Numbers that change from frame to frame, packed.
//!
//! Each number is rounded to a whole count of steps, and predicted from the frames before. What is written is how far
//! the prediction missed, less how far it missed for the vertex before. Both motion and cloth are smooth, so most of
//! these are near zero. Prediction works on the rounded values, so errors never add up.

use pliant_geometry::glam::{DVec3, Vec3};
use pliant_geometry::{Aabb, Pose};
use serde_json::{Value, json};

use super::stream::Stream;

/// Positions are rounded to this share of the actor's size: under a pixel when it fills a large screen.
const POSITION_STEP: f64 = 1.0 / 8192.0;

/// The step of a quaternion's components, which turns a body's rim by about as much.
const ROTATION_STEP: f64 = 1.0 / 32768.0;

/// In metres. A large actor would otherwise be seen to jump beside a small one that rests on it.
const MAX_POSITION_STEP: f64 = 1e-3;

pub(super) struct Track {
    /// The step of each number in a pose (x, y, z and a quaternion), in a point, or of a lone value.
    steps: Vec<f64>,
    /// Whether numbers are predicted to go on at their last speed, rather than to stay.
    glides: bool,
    last: Vec<i32>,
    speeds: Vec<i32>,
}

impl Track {
    /// For `count` poses within an actor whose shape has these points.
    pub fn of_poses(points: &[Vec3], count: usize) -> Self {
        Self::new([&[position_step(points); 3][..], &[ROTATION_STEP; 4]].concat(), count, true)
    }

    /// For `count` points of a shape that has these at rest.
    pub fn of_points(rest: &[Vec3], count: usize) -> Self {
        Self::new(vec![position_step(rest); 3], count, true)
    }

    /// For whole numbers that jitter.
    pub fn of_levels(count: usize) -> Self {
        Self::new(vec![1.0], count, false)
    }

    fn new(steps: Vec<f64>, count: usize, glides: bool) -> Self {
        let zeros = vec![0; count * steps.len()];
        Self { steps, glides, last: zeros.clone(), speeds: zeros }
    }

    /// Writes one frame. Numbers that are left out stay as they were.
    pub fn write(&mut self, numbers: impl IntoIterator<Item = f64>, stream: &mut Stream) {
        let steps = self.steps.iter().cycle();
        let mut counts = numbers.into_iter().zip(steps).map(|(number, step)| (number / step).round() as i32);
        let misses = self.last.iter_mut().zip(&mut self.speeds).map(|(last, speed)| {
            let count = counts.next().unwrap_or(*last);
            let moved = count.wrapping_sub(std::mem::replace(last, count));
            if self.glides { moved.wrapping_sub(std::mem::replace(speed, moved)) } else { moved }
        });
        stream.differences(misses, self.steps.len());
    }

    /// Numbers in one frame.
    pub fn width(&self) -> usize {
        self.last.len()
    }

    pub fn describe(&self) -> Value {
        json!({ "width": self.width(), "steps": self.steps, "glides": self.glides })
    }
}

fn position_step(points: &[Vec3]) -> f64 {
    let size = f64::from(Aabb::from_points(points.iter().copied()).size().max_element());
    if size > 0.0 { (POSITION_STEP * size).min(MAX_POSITION_STEP) } else { POSITION_STEP }
}

/// A position from `origin`, then a quaternion.
pub(super) fn pose_numbers(pose: &Pose, origin: DVec3) -> Vec<f64> {
    [&(pose.translation - origin).to_array()[..], &pose.rotation.as_dquat().to_array()].concat()
}
