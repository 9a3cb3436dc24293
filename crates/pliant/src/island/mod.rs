//! Islands: groups of awake actors that contacts, joints or attachments link, each solved on its own.
//!
//! An island is self-contained while it is solved. It has its own origin, its own copies of its bodies and its own
//! number of substeps, and the order of its work depends on its members alone. So islands run side by side, one stiff
//! island does not slow the rest, and no island changes another's bits. Static and kinematic bodies join none: an island
//! that touches one that moves gets a copy, which keeps its velocity.

mod brief;
mod build;
mod sleep;
mod substep;

use glam::DVec3;
use pliant_geometry::math;
use pliant_solver::attachment::Ties;
use pliant_solver::rigid::{self, Bodies, BodyIndex, Contacts};

pub(crate) use self::build::{Islands, build};
pub(crate) use self::sleep::{sleep, wake, wake_touched};
pub(crate) use self::substep::stage;
use crate::attachment::Held;
use crate::contact::Encounters;
use crate::deformable::Deformable;
use crate::{ActorId, JointId};

/// How far a contact or a joint may give under its load before its island takes more substeps, as a share of the
/// smaller body's inner radius.
pub(crate) const ALLOWED_SAG: f32 = 0.004;
/// The substeps a second that rigid bodies take at least: four a frame at 60 Hz.
const LEAST_RIGID_RATE: f32 = 240.0;
/// The most that load can raise that to, so that a frame's cost stays within four times the usual.
const GREATEST_RIGID_RATE: f32 = 960.0;
/// The rate falls again only once less than this share of it is needed, since every change stirs a resting stack.
const RATE_HYSTERESIS: f32 = 0.5;
/// It then fades over this many seconds, so that it is still there when a load that has hopped comes down again.
const RATE_FADE: f32 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct Island {
    /// What the solver's positions are offsets from.
    pub origin: DVec3,
    /// Its dynamic bodies and deformables, oldest first.
    pub members: Vec<ActorId>,
    /// Its linked pairs, in order.
    pub links: Vec<Link>,
    pub bodies: Bodies,
    /// Its cloths and soft bodies, oldest first. They are lent to it, not copied.
    #[expect(clippy::vec_box, reason = "lending moves only a pointer")]
    pub deformables: Vec<Box<Deformable>>,
    /// The contact of its deformables.
    pub encounters: Encounters,
    pub contacts: Contacts,
    pub joints: rigid::Joints,
    /// Each of `contacts`: its place in `links`, and the number of the patch.
    patches: Vec<(u32, u32)>,
    /// Each of `joints`, and its bodies.
    pub ties: Vec<(JointId, [BodyIndex; 2])>,
    pub bonds: Ties,
    /// Each of `bonds`.
    pub held: Vec<Held>,
    /// Whether something outside it keeps it from sleeping.
    pub restless: bool,
    /// The most substeps a second that a member wants.
    rate: f32,
    /// The rate that its bodies keep from step to step, or `None` if it has none.
    pub kept_rate: Option<f32>,
    /// What their load now calls for.
    needed_rate: f32,
    substeps: u32,
    /// The length of a substep, in seconds.
    pub h: f32,
}

/// A linked pair in an island.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// Its place among the active pairs.
    pub pair: usize,
    /// Each side's body in the island: [`BodyIndex::WORLD`] for one that stands still, and for a deformable.
    pub bodies: [BodyIndex; 2],
    /// Each side's place among the island's deformables, if it is one.
    pub deformables: [Option<u32>; 2],
}

impl Island {
    /// Asks for at least `rate` substeps a second. It counts until the island's `"prepare"`.
    pub fn wish(&mut self, rate: f32) {
        self.rate = math::max(rate, self.rate);
    }

    pub fn substeps(&self) -> u32 {
        self.substeps
    }

    /// Whether it is more than one free actor.
    pub fn is_held(&self) -> bool {
        !self.links.is_empty() || !self.ties.is_empty() || !self.held.is_empty()
    }

    /// Lets the rate of its rigid bodies follow their load for `dt` seconds, and asks for it.
    fn wish_for_bodies(&mut self, dt: f32) {
        let Some(kept) = &mut self.kept_rate else { return };
        let faded = if self.needed_rate < RATE_HYSTERESIS * *kept { *kept * (1.0 - dt / RATE_FADE) } else { *kept };
        *kept = math::clamp(math::max(faded, self.needed_rate), LEAST_RIGID_RATE, GREATEST_RIGID_RATE);
        // Whole steps, so that a load which creeps up does not change the count again and again.
        let rate = (*kept / LEAST_RIGID_RATE * 2.0).ceil() * LEAST_RIGID_RATE / 2.0;
        self.wish(rate);
    }

    /// Empties it, and keeps the memory.
    fn clear(&mut self) {
        self.members.clear();
        self.links.clear();
        self.bodies.clear();
        self.patches.clear();
        self.ties.clear();
        self.held.clear();
        (self.restless, self.rate, self.kept_rate, self.needed_rate) = (false, 0.0, None, 0.0);
    }
}
