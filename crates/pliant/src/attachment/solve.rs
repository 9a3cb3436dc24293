//! An attachment's way through the step: its rows in an island, and the result.

use glam::{DVec3, Vec3};
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::attachment::{Glide, Holder, Matter, Pin, Place, TieLaw, TieOutcome, Ties};
use pliant_solver::coupling::{Anchor, Movers};
use pliant_solver::rigid::BodyIndex;

use super::{Attachments, Bond, End, Strength};
use crate::body::Body;
use crate::deformable::Deformable;
use crate::island::{Island, Islands};
use crate::pair::Pairs;
use crate::{Actors, AttachmentId, Event, EventKind, Frame, Pose};

/// The most substeps a second that a load may ask for. Points that are held too far apart would ask for any number.
const GREATEST_RATE: f32 = 3840.0;
/// The rate falls only while less than this share of it is needed, so that it settles and does not hunt.
const CALM: f32 = 0.7;
/// The share of the rate that is given up in a calm second.
const RELAXATION: f32 = 0.6;

/// An attachment in an island.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Held {
    pub id: AttachmentId,
    /// Each side's body in the island: [`BodyIndex::WORLD`] for what stands still, and for a deformable.
    pub bodies: [BodyIndex; 2],
    /// Each side's place among the island's deformables, if it is one.
    pub deformables: [Option<u32>; 2],
}

impl Island {
    /// Makes the attachments' rows, and tells each cloth what it hangs from.
    pub fn prepare_attachments(&mut self, attachments: &Attachments, actors: &Actors, frame: &Frame) {
        self.bonds.clear(self.h);
        for held in &self.held {
            let bond = &attachments[held.id];
            let frames = bond.ends.each_ref().map(|end| end.frames(actors, frame));
            let holders = [0, 1].map(|side| match held.deformables[side] {
                Some(set) => bond.ends[side].holder(set, &self.deformables[set as usize], self.origin),
                None => Holder::Frame { body: held.bodies[side], glide: glide(frames[side], self.origin, frame.dt) },
            });
            let pins = bond.memory.iter().enumerate().map(|(pair, &memory)| Pin {
                places: [0, 1].map(|side| bond.ends[side].place(pair, &frames[side][0], self.origin)),
                memory,
            });
            let Strength { stiffness, damping, max_force, breaking_force } = bond.strength;
            let law = TieLaw { stiffness, damping, max_force, breaking_impulse: breaking_force * frame.dt };
            let movers = &mut Movers { sets: &mut self.deformables, bodies: &mut self.bodies };
            let is_firm = self.bonds.add(movers, holders, law, pins);

            for (side, end) in bond.ends.iter().enumerate() {
                let own = held.deformables[side].and_then(|set| self.deformables[set as usize].interior.textile_mut());
                if let Some(textile) = own.filter(|textile| textile.solver.tethers) {
                    textile.solver.harness.hold(end.anchors.iter().filter_map(heaviest), is_firm);
                }
            }
        }
        for textile in self.deformables.iter_mut().filter_map(|deformable| deformable.interior.textile_mut()) {
            textile.solver.harness.fit(&textile.fabric);
        }
    }

    /// Runs a stage of the attachments, if there are any.
    #[inline]
    pub fn with_bonds(&mut self, stage: impl FnOnce(&mut Ties, &mut Movers<Box<Deformable>>)) {
        if !self.held.is_empty() {
            stage(&mut self.bonds, &mut Movers { sets: &mut self.deformables, bodies: &mut self.bodies });
        }
    }
}

impl End {
    /// The frame of a rigid or world side's points as the step begins, and as it would end if the body stood still.
    fn frames(&self, actors: &Actors, frame: &Frame) -> [Pose; 2] {
        let body = self.actor.and_then(|actor| actors.get::<Body>(actor).ok()).map(|body| body.pose);
        [self.pose, self.next_pose(frame)].map(|pose| body.map_or(pose, |body| body * pose))
    }

    fn holder(&self, set: u32, deformable: &Deformable, origin: DVec3) -> Holder {
        let matter =
            Matter { make: deformable.interior.make(), mass: deformable.mass, spacing: deformable.interior.spacing() };
        Holder::Particles { set, origin: (deformable.origin - origin).as_vec3(), crowding: self.crowding, matter }
    }

    fn place(&self, pair: usize, frame: &Pose, origin: DVec3) -> Place {
        match self.anchors.get(pair) {
            Some(&anchor) => Place::Among(anchor),
            None => Place::At((frame.transform_point(self.points()[pair].into()) - origin).as_vec3()),
        }
    }
}

fn glide([start, end]: [Pose; 2], origin: DVec3, dt: f32) -> Glide {
    let turn = math::to_scaled_axis(math::mul(end.rotation, start.rotation.conjugate()));
    Glide {
        pivot: (start.translation - origin).as_vec3(),
        velocity: (end.translation - start.translation).as_vec3() / dt,
        angular_velocity: if end.rotation == start.rotation { Vec3::ZERO } else { turn / dt },
    }
}

fn heaviest(anchor: &Anchor) -> Option<u32> {
    anchor.particles().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(particle, _)| particle)
}

/// Gives the attachments what their islands found, and removes those that have broken.
pub(crate) fn write_back(context: &Context) {
    let (frame, attachments) = (context.read::<Frame>(), context.write::<Attachments>());
    let (actors, pairs) = (context.write::<Actors>(), context.write::<Pairs>());
    for island in context.read::<Islands>().as_slice() {
        for (number, &Held { id, .. }) in island.held.iter().enumerate() {
            let outcome = island.bonds.outcome(number);
            attachments.slots[id.0].follow(outcome, frame);
            if outcome.is_broken()
                && let Some(bond) = attachments.remove(id, actors, pairs)
                && let (Some(first), Some(last)) = (bond.actors().next(), bond.actors().last())
            {
                pairs.pending.push(Event {
                    kind: EventKind::AttachmentBroken(id),
                    actors: [first, last],
                    shapes: [0; 2],
                });
            }
        }
    }
}

impl Bond {
    fn follow(&mut self, outcome: TieOutcome, frame: &Frame) {
        self.ends.iter_mut().for_each(|end| end.pose = end.next_pose(frame));
        let finite = |vector: Vec3| if vector.is_finite() { vector } else { Vec3::ZERO };
        for ((impulse, remembered), (force, memory)) in
            outcome.pairs().zip(self.forces.iter_mut().zip(&mut self.memory))
        {
            (*force, *memory) = (finite(frame.mean(*force, impulse / frame.dt)), finite(remembered));
        }
        // A jerk is over within a step; only what is there in two is a load.
        let need = math::clamp(outcome.needed_rate(), 0.0, GREATEST_RATE);
        let need = math::min(std::mem::replace(&mut self.last_need, need), need);
        let relaxed = if need < CALM * self.rate { self.rate * (1.0 - RELAXATION * frame.dt) } else { self.rate };
        // Rates far below any cloth's own are dropped, so that the decay never reaches the denormals.
        self.rate = math::max(need, if relaxed > 1.0 { relaxed } else { 0.0 });
    }
}
