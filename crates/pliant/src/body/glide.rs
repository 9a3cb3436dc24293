//! How a kinematic body's velocity changes within a frame.
//!
//! Targets tell only the mean velocity over each frame. Taken as steady, that jumps from frame to frame, and what rides on
//! the body slips at every jump. So the velocity slopes through its mean, which reaches the same target. The slope is the
//! lesser of the last two changes, and none if they disagree, so that a sudden start or stop does not overshoot.

use glam::Vec3;
use pliant_geometry::math;
use pliant_solver::rigid::{Bodies, BodyIndex};
use pliant_state::record;

use crate::hash::Digest;

/// Pairs are linear and angular.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Glide {
    means: [Vec3; 2],
    /// From the last frame's means to this one's, per second.
    changes: [Vec3; 2],
    slopes: [Vec3; 2],
    dt: f32,
}

record!(Glide { means, changes, slopes, dt });

impl Glide {
    /// Begins a frame of `dt` seconds with these mean velocities.
    pub fn advance(&mut self, means: [Vec3; 2], dt: f32) {
        if means == [Vec3::ZERO; 2] {
            return *self = Self::default();
        }
        let changes = [0, 1].map(|k| (means[k] - self.means[k]) / dt);
        let slopes = [0, 1].map(|k| {
            let (new, old) = (changes[k], self.changes[k]);
            if new.length_squared() > 0.0 {
                new * math::clamp(new.dot(old) / new.length_squared(), 0.0, 1.0)
            } else {
                Vec3::ZERO
            }
        });
        *self = Self { means, changes, slopes, dt };
    }

    /// Adds the body to an island.
    pub fn enter(&self, bodies: &mut Bodies, center: Vec3) -> BodyIndex {
        let [velocity, angular_velocity] = [0, 1].map(|k| self.means[k] - self.slopes[k] * (0.5 * self.dt));
        let index = bodies.add_driven(center, velocity, angular_velocity);
        bodies.accelerate_driven(index, self.slopes);
        index
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.vectors(&self.means).vectors(&self.changes);
    }
}
