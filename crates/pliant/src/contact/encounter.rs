//! One pair's contact during a frame.

use glam::{Quat, Vec3};
use pliant_collision::deformable::{ShapePair, SurfaceContact, SurfacePair};
use pliant_geometry::{Aabb, Isometry, math};
use pliant_solver::coupling::{ContactLaw, ContactRows, End, Meeting, Mover};
use pliant_solver::rigid::{Bodies, BodyIndex};

use crate::ActorId;
use crate::collider::ColliderId;
use crate::deformable::Deformable;

/// How much of the range of a solid's velocities counts towards its drift. No particle stays at a corner of that range,
/// and one that is seen late only sinks in a little.
const WOBBLE_SHARE: f32 = 0.5;

/// A deformable and what it may touch. Only `rows` outlast the frame, in the pair or the deformable that lent them.
#[derive(Debug, Default)]
pub(super) struct Encounter {
    pub terms: Terms,
    pub rows: ContactRows,
    /// The share of a lasting force with which a substep begins.
    pub carried: f32,
    /// How far the sides may have moved against each other since the last look, in metres.
    pub drift: f32,
    /// Whether it is about to look.
    pub looks: bool,
    /// By how much this sweep has corrected its rows, as a share of what calls for another.
    pub unrest: f32,
    /// The impulse on the first side so far, in N·s.
    pub impulse: Vec3,
    /// The angular impulse on a solid second side about its pivot so far, in N·m·s.
    pub angular_impulse: Vec3,
    /// A body's velocity and angular velocity when they were last sensed.
    pub body_motion: [Vec3; 2],
    /// What the last look found, and the same as rows see it.
    pub contacts: Vec<SurfaceContact>,
    pub meetings: Vec<Meeting>,
    pub surfaces: SurfacePair,
    pub shape: ShapePair,
}

/// What holds for an encounter throughout a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terms {
    /// Its place among the active pairs, and the deformable's side in that pair; `None` for self-collision.
    pub pair: Option<(usize, usize)>,
    pub actors: Option<[ActorId; 2]>,
    /// The first side: a deformable of the island.
    pub own: u32,
    pub partner: Partner,
    /// Whether each side is moved by the contact.
    pub yields: [bool; 2],
    pub law: ContactLaw,
    /// How far, in metres, the sides may move against each other between looks.
    pub slack: f32,
}

/// The second side.
#[derive(Clone, Copy, Debug)]
pub(super) enum Partner {
    Deformable(u32),
    Shape(Placing),
}

impl Default for Partner {
    fn default() -> Self {
        Self::Deformable(0)
    }
}

/// A shape of a rigid body, in an island.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placing {
    pub collider: ColliderId,
    pub body: BodyIndex,
    /// As the frame begins: the body's pivot, and the shape's offset from it and rotation.
    pub pivot: Vec3,
    pub arm: Vec3,
    pub rotation: Quat,
    /// How far a turn of one radian can carry its surface outwards, in metres.
    pub swing: f32,
    /// Whether the deformable's vertices, and whether its faces and edges, are this encounter's to look at.
    pub vertices: bool,
    pub faces: bool,
}

impl Placing {
    /// Bodies that stand still share one index, so only this knows where each one's pivot is.
    pub fn pivot_now(&self, bodies: &Bodies) -> Vec3 {
        self.pivot + bodies.shift(self.body)
    }

    /// Where it is now, and where it would be after `h` seconds.
    pub fn poses(&self, bodies: &Bodies, h: f32) -> [Isometry; 2] {
        let pose = |pivot: Vec3, turned: Quat| {
            Isometry::new(pivot + math::rotate(turned, self.arm), math::normalize(math::mul(turned, self.rotation)))
        };
        let (pivot, turned) = (self.pivot_now(bodies), bodies.turned(self.body));
        let turn = math::from_scaled_axis(bodies.angular_velocity(self.body) * h);
        [pose(pivot, turned), pose(pivot + bodies.velocity(self.body) * h, math::mul(turn, turned))]
    }
}

impl Terms {
    pub fn ends(&self) -> [End; 2] {
        let partner = match self.partner {
            Partner::Deformable(other) => Mover::Particles(other),
            Partner::Shape(placing) => Mover::Body(placing.body),
        };
        [
            End { mover: Mover::Particles(self.own), yields: self.yields[0] },
            End { mover: partner, yields: self.yields[1] },
        ]
    }

    /// The places of its deformables in the island: the same one twice unless there are two.
    #[inline]
    pub fn deformables(&self) -> [usize; 2] {
        match self.partner {
            Partner::Deformable(other) => [self.own as usize, other as usize],
            Partner::Shape(_) => [self.own as usize; 2],
        }
    }

    pub fn has_sheet(&self, deformables: &[Box<Deformable>]) -> bool {
        self.deformables().iter().any(|&index| deformables[index].is_sheet())
    }

    /// Whether it is between two sheets, which must never cross.
    pub fn is_between_sheets(&self, deformables: &[Box<Deformable>]) -> bool {
        matches!(self.partner, Partner::Deformable(_))
            && self.yields != [false; 2]
            && self.deformables().iter().all(|&index| deformables[index].is_sheet())
    }
}

impl Encounter {
    /// The greatest speed of one side against the other, in m/s, as they were last sensed.
    pub fn relative_speed(&mut self, deformables: &[Box<Deformable>], bodies: &Bodies) -> f32 {
        let range = |index: u32| {
            let (own, range) = (&deformables[index as usize], deformables[index as usize].boundary.range);
            if own.is_sheet() { range } else { Aabb::around(range.center(), WOBBLE_SHARE * range.half_extents()) }
        };
        let own = range(self.terms.own);
        match self.terms.partner {
            Partner::Deformable(other) => greatest_difference(own, range(other)),
            Partner::Shape(Placing { body, swing, .. }) => {
                let [velocity, spin] = [bodies.velocity(body), bodies.angular_velocity(body)];
                self.body_motion = [velocity, spin];
                greatest_difference(own, Aabb::new(velocity, velocity)) + spin.length() * swing
            }
        }
    }

    /// How much rows have changed that speed at most, between the last two times that the sides were sensed.
    pub fn jolt(&mut self, deformables: &[Box<Deformable>], bodies: &Bodies) -> f32 {
        let own = deformables[self.terms.own as usize].boundary.jolt;
        match self.terms.partner {
            Partner::Deformable(other) => own + deformables[other as usize].boundary.jolt,
            Partner::Shape(Placing { body, swing, .. }) => {
                let motion = [bodies.velocity(body), bodies.angular_velocity(body)];
                let [velocity, spin] = std::mem::replace(&mut self.body_motion, motion);
                own + motion[0].distance(velocity) + motion[1].distance(spin) * swing
            }
        }
    }
}

/// The greatest distance from a point of one box to a point of another.
pub(super) fn greatest_difference(a: Aabb, b: Aabb) -> f32 {
    (a.max - b.min).max(b.max - a.min).length()
}
