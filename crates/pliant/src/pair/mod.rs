//! Pairs of colliders whose bounds overlap: their verdicts, their contacts, and what they report.

mod filtering;
mod narrow;
mod patch;
mod report;
mod stored;
mod table;

use glam::Vec3;
use pliant_solver::coupling::ContactRows;

pub use self::filtering::Explanation;
pub(crate) use self::filtering::{find, find_among};
pub(crate) use self::narrow::narrow;
pub(crate) use self::patch::{Patch, write_back};
pub(crate) use self::report::report;
pub use self::report::{Contact, ContactPoint};
pub(crate) use self::table::{PAIRS_PER_TASK, Pairs};
use crate::collider::ColliderId;
use crate::hash::Digest;
use crate::{ActorId, CombinedMaterial, PairFlags, Verdict};

/// Two colliders whose bounds overlap, the older one first.
#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub colliders: [ColliderId; 2],
    pub actors: [ActorId; 2],
    /// The colliders' serials, by which pairs are ordered.
    serials: [u64; 2],
    pub verdict: Verdict,
    pub material: CombinedMaterial,
    /// Whether the two may push each other in this step. That joins their islands, and wakes a sleeper.
    pub linked: bool,
    /// Whether they touch as the step ends. Events follow from its changes.
    pub touching: bool,
    /// What `touching` was when events were last made.
    reported: bool,
    /// The mean force on the first side over the frame.
    pub force: Vec3,
    /// Between a deformable and a solid, the mean torque on the solid about its pivot.
    pub torque: Vec3,
    /// Where they touch, if one side is a deformable and the flags ask for it.
    pub points: Vec<ContactPoint>,
    /// The mass of the particles that lie on an obstacle, in kg.
    pub touching_mass: f32,
    /// The rows of a pair with a deformable, if it has needed any.
    pub rows: Option<Box<ContactRows>>,
    /// The contact of two solids.
    pub rigid: Rigid,
}

/// What a pair of solids keeps between steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rigid {
    pub patches: Vec<Patch>,
    /// What tolerances scale with: the size of the smaller shape.
    size: f32,
    /// The patches hold until the sum of the odometers reaches this...
    expiry: f64,
    /// ...or the shapes are expected to advance by more than this in a step.
    calm: f32,
    /// The substeps a second that the load calls for.
    pub needed_rate: f32,
}

impl Pair {
    /// One with no contact. Each side is an actor and its collider's serial.
    fn new(
        colliders: [ColliderId; 2],
        sides: [(ActorId, u64); 2],
        verdict: Verdict,
        material: CombinedMaterial,
    ) -> Self {
        Self {
            colliders,
            actors: sides.map(|(actor, _)| actor),
            serials: sides.map(|(_, serial)| serial),
            verdict,
            material,
            linked: false,
            touching: false,
            reported: false,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            points: Vec::new(),
            touching_mass: 0.0,
            rows: None,
            rigid: Rigid::default(),
        }
    }

    #[inline]
    pub fn has(&self, flags: PairFlags) -> bool {
        self.verdict.flags().contains(flags)
    }

    /// Forgets all contact, and keeps the memory.
    fn clear(&mut self) {
        (self.linked, self.touching, self.reported, self.force) = (false, false, false, Vec3::ZERO);
        (self.torque, self.touching_mass) = (Vec3::ZERO, 0.0);
        self.points.clear();
        self.rows.iter_mut().for_each(|rows| rows.clear());
        self.rigid.patches.clear();
        self.rigid = Rigid { patches: std::mem::take(&mut self.rigid.patches), ..Rigid::default() };
    }

    pub fn digest(&self, digest: &mut Digest) {
        let CombinedMaterial { static_friction, dynamic_friction, restitution, damping, .. } = self.material;
        let states = [self.verdict == Verdict::Kill, self.linked, self.touching].map(u16::from);
        // A debugger asks for points, and must not change the hash by looking.
        let flags = self.verdict.flags().bits() & !PairFlags::CONTACT_POINTS.bits();
        digest.numbers(&self.serials).numbers(&states).numbers(&[flags]);
        digest.numbers(&[static_friction, dynamic_friction, restitution, damping, self.touching_mass]);
        self.rigid.patches.iter().for_each(|patch| patch.digest(digest));
        self.rows.iter().for_each(|rows| digest.rows(rows));
    }
}
