//! One side of an attachment: where its points are, and how they move besides by impulses.

use glam::{Mat3, Vec3};
use pliant_geometry::math;

use super::row::Row;
use crate::Substep;
use crate::coupling::{Anchor, Mover, Movers, ParticleSet};
use crate::rigid::BodyIndex;

/// What one side's points are fixed to.
#[derive(Clone, Copy, Debug)]
pub enum Holder {
    /// A deformable.
    Particles {
        /// Its place among the island's.
        set: u32,
        /// Its origin, in metres from the island's.
        origin: Vec3,
        /// The greatest sum of the magnitudes of one particle's weights, times that of one point's.
        crowding: f32,
        /// What it is made of.
        matter: Matter,
    },
    /// A rigid body, or [`BodyIndex::WORLD`] for one that stands still.
    Frame {
        /// The body.
        body: BodyIndex,
        /// How the points move within it.
        glide: Glide,
    },
}

/// What an attachment needs to know of a deformable.
#[derive(Clone, Copy, Debug)]
pub struct Matter {
    /// How its interior is solved in this frame.
    pub make: Make,
    /// Of the whole, in kg.
    pub mass: f32,
    /// The typical length of an edge, in metres.
    pub spacing: f32,
}

/// How an interior is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Make {
    /// Cloth of the fabric model.
    Fabric,
    /// Finite elements whose forces are applied directly.
    Supple,
    /// Finite-element cloth that is solved as a whole.
    StiffShell,
    /// A soft body that is solved as a whole.
    StiffVolume,
}

/// A steady motion of points within their body, along the world's axes as the frame begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glide {
    /// What they turn about, in metres from the island's origin.
    pub pivot: Vec3,
    /// Of the pivot, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
}

/// One point of a [`Holder`].
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// A weighted sum of particles.
    Among(Anchor),
    /// Where a body's point is as the frame begins, in metres from the island's origin.
    At(Vec3),
}

impl Holder {
    pub(super) fn mover(&self) -> Mover {
        match *self {
            Self::Particles { set, .. } => Mover::Particles(set),
            Self::Frame { body, .. } => Mover::Body(body),
        }
    }

    pub(super) fn matter(&self) -> Option<Matter> {
        if let Self::Particles { matter, .. } = *self { Some(matter) } else { None }
    }

    pub(super) fn make(&self) -> Option<Make> {
        self.matter().map(|matter| matter.make)
    }

    /// Of a deformable, in kg.
    pub(super) fn mass(&self) -> f32 {
        self.matter().map_or(0.0, |matter| matter.mass)
    }

    /// Adds this side's share to the rows' gaps and drifts, and brings its arms up to date.
    pub(super) fn locate(
        &self,
        side: usize,
        rows: &mut [Row],
        movers: &mut Movers<impl ParticleSet>,
        substep: Substep,
    ) {
        let sign = if side == 0 { 1.0 } else { -1.0 };
        match *self {
            Self::Particles { set, origin, .. } => {
                let positions = &*movers.sets[set as usize].coupled().0.positions;
                for row in rows {
                    let terms = row.anchors[side].particles();
                    let offset: Vec3 =
                        terms.map(|(at, weight)| Vec3::from_slice(&positions[at as usize]) * weight).sum();
                    row.gap += (origin + offset) * sign;
                }
            }
            Self::Frame { body, glide } => {
                let (bodies, h) = (&*movers.bodies, substep.h);
                let (center, spin) = (bodies.center(body), bodies.angular_velocity(body));
                let (turned, time) = (math::to_matrix(bodies.turned(body)), substep.index as f32 * h);
                let (first_center, [now, next]) =
                    (center - bodies.shift(body), [time, time + h].map(|t| glide.turn(t)));
                for row in rows {
                    let lever = row.starts[side] - glide.pivot;
                    let arm = turned * (row.starts[side] - first_center + glide.velocity * time + now * lever);
                    // A velocity takes a point along the tangent, but the body turns it along the arc.
                    let curve = spin.cross(spin.cross(arm)) * (0.5 * h);
                    row.gap += (center + arm) * sign;
                    row.drift += (turned * (glide.velocity + (next - now) * lever / h) + curve) * sign;
                    row.anchors[side] = Anchor::at(arm);
                }
            }
        }
    }
}

impl Glide {
    /// What takes a point's offset from the pivot to how far it has swung after `time` seconds.
    fn turn(&self, time: f32) -> Mat3 {
        if self.angular_velocity == Vec3::ZERO {
            return Mat3::ZERO;
        }
        math::to_matrix(math::from_scaled_axis(self.angular_velocity * time)) - Mat3::IDENTITY
    }
}
