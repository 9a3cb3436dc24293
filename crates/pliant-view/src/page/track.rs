//! One actor's motion, packed.
//!
//! Each number is rounded to a whole count of steps, and predicted to go on at its last speed. What is written is how
//! far the prediction missed, less how far it missed for the vertex before. Both motion and cloth are smooth, so most
//! of these are near zero. Prediction works on the rounded values, so errors never add up.

use pliant_geometry::glam::DVec3;
use pliant_geometry::{Aabb, Pose};

use super::stream::Stream;
use crate::stage::{Actor, Placement};

/// Positions are rounded to this share of the actor's size: under a pixel when it fills a large screen.
const POSITION_STEP: f64 = 1.0 / 8192.0;

/// The step of a quaternion's components, which turns a body's rim by about as much.
const ROTATION_STEP: f64 = 1.0 / 32768.0;

/// In metres. A large actor would otherwise be seen to jump beside a small one that rests on it.
const MAX_POSITION_STEP: f64 = 1e-3;

pub(super) struct Track {
    /// The step of each number in a pose (x, y, z and a quaternion), or in a point.
    steps: Vec<f64>,
    last: Vec<i32>,
    speeds: Vec<i32>,
    frames: usize,
    stream: Stream,
}

impl Track {
    pub fn new(actor: &Actor) -> Self {
        let size = f64::from(Aabb::from_points(actor.points.iter().copied()).size().max_element());
        let step = if size > 0.0 { (POSITION_STEP * size).min(MAX_POSITION_STEP) } else { POSITION_STEP };
        let mut steps = vec![step; 3];
        if actor.is_rigid {
            steps.extend([ROTATION_STEP; 4]);
        }
        let width = if actor.is_rigid { steps.len() } else { 3 * actor.points.len() };
        Self { steps, last: vec![0; width], speeds: vec![0; width], frames: 0, stream: Stream::default() }
    }

    pub fn add(&mut self, placement: &Placement, origin: DVec3) {
        let numbers: Vec<f64> = match placement {
            Placement::Pose(pose) => pose_numbers(pose, origin),
            Placement::Points(points) => points.iter().flat_map(|&p| (DVec3::from(p) - origin).to_array()).collect(),
            Placement::Absent => return,
        };
        let counts = numbers.iter().zip(self.steps.iter().cycle()).map(|(number, step)| (number / step).round() as i32);
        let misses = counts.zip(self.last.iter_mut().zip(&mut self.speeds)).map(|(count, (last, speed))| {
            let moved = count.wrapping_sub(std::mem::replace(last, count));
            moved.wrapping_sub(std::mem::replace(speed, moved))
        });
        self.stream.differences(misses, self.steps.len());
        self.frames += 1;
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    pub fn steps(&self) -> &[f64] {
        &self.steps
    }

    pub fn stream(&self) -> &Stream {
        &self.stream
    }
}

/// A position from `origin`, then a quaternion.
pub(super) fn pose_numbers(pose: &Pose, origin: DVec3) -> Vec<f64> {
    [&(pose.translation - origin).to_array()[..], &pose.rotation.as_dquat().to_array()].concat()
}
