//! Keyframed motion of a model's nodes, interpolated as the glTF 2.0 specification says.

use pliant_geometry::glam::{Quat, Vec4};
use pliant_geometry::math;

use crate::model::Transform;

/// One animation of a [`Model`](crate::Model).
#[derive(Clone, Debug)]
pub struct Clip {
    pub(crate) name: String,
    pub(crate) duration: f32,
    pub(crate) channels: Vec<Channel>,
}

#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
    /// In seconds: at least one, and none before the last.
    pub times: Vec<f32>,
    /// One for each time; on a cubic curve, with its slope before and after it on either side.
    pub values: Vec<[f32; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Step,
    Linear,
    Cubic,
}

impl Clip {
    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The time within it after `time` seconds of playing it in a loop.
    pub fn looped(&self, time: f64) -> f64 {
        if self.duration > 0.0 { time.rem_euclid(self.duration.into()) } else { 0.0 }
    }

    pub(crate) fn apply(&self, time: f64, nodes: &mut [Transform]) {
        for channel in &self.channels {
            let Transform::Parts { translation, rotation, scale } = &mut nodes[channel.node] else { continue };
            let value = channel.at(time as f32);
            match channel.property {
                Property::Translation => *translation = value.truncate().as_dvec3(),
                Property::Rotation => *rotation = math::normalize(Quat::from_vec4(value)).as_dquat(),
                Property::Scale => *scale = value.truncate().as_dvec3(),
            }
        }
    }
}

impl Channel {
    fn at(&self, time: f32) -> Vec4 {
        let entry = |index: usize| Vec4::from(self.values[index]);
        let value = |key: usize| entry(if self.curve == Curve::Cubic { 3 * key + 1 } else { key });
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let (from, to, span) = (value(next - 1), value(next), self.times[next] - self.times[next - 1]);
        let t = (time - self.times[next - 1]) / span;
        match self.curve {
            Curve::Step => from,
            Curve::Linear if self.property == Property::Rotation => {
                let [from, to] = [from, to].map(|key| math::normalize(Quat::from_vec4(key)));
                math::slerp(from, to, t).into()
            }
            Curve::Linear => from + (to - from) * t,
            Curve::Cubic => {
                let (leaving, arriving) = (entry(3 * next - 1) * span, entry(3 * next) * span);
                from + (to - from) * (t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
            }
        }
    }
}
