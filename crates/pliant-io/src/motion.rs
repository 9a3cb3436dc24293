//! Poses at given times, and between them.

use pliant::Pose;

/// At least one keyframe, in order of time.
#[derive(Clone, Debug)]
pub(crate) struct Motion(pub Vec<Keyframe>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Keyframe {
    /// In seconds.
    pub time: f64,
    pub pose: Pose,
}

impl Motion {
    /// Moves and turns at a steady speed between keyframes, and holds before the first and after the last.
    pub fn at(&self, time: f64) -> Pose {
        let next = self.0.partition_point(|keyframe| keyframe.time <= time);
        let before = &self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(after) if before.time < time && before.pose != after.pose => {
                let share = (time - before.time) / (after.time - before.time);
                let translation = before.pose.translation.lerp(after.pose.translation, share);
                Pose { translation, ..before.pose.interpolate(&after.pose, share as f32) }
            }
            _ => before.pose,
        }
    }
}
