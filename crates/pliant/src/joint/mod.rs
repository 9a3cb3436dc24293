//! Joints between rigid bodies, or between one and the world.

mod builder;
mod stored;
mod view;

use std::collections::BTreeMap;
use std::ops::Index;

use glam::{DVec3, Vec3};
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::rigid::{self, BodyIndex, Drive, JointMemory, Softness};

pub use self::builder::{Joint, Motor};
pub use self::view::{JointMut, JointRef};
use crate::actor::{Actor, component};
use crate::body::Body;
use crate::error::Result;
use crate::hash::Digest;
use crate::island::{ALLOWED_SAG, Islands};
use crate::recording::Command;
use crate::slots::Slots;
use crate::{ActorId, Actors, Error, Frame, JointId, JointKind, Pose, Removable, World};

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    slots: Slots<Tie>,
    /// For two bodies, the lesser first, how many of their joints turn collision off.
    separated: BTreeMap<[ActorId; 2], usize>,
}

/// A joint in a world.
///
/// Its sides are in the solver's order, the reverse of the user's: the second is the body that the joint was made for,
/// whose coordinate and force are reported, and the first is the other body, or `None` for the world.
#[derive(Clone, Debug)]
pub(crate) struct Tie {
    kind: JointKind,
    pub bodies: [Option<ActorId>; 2],
    /// The anchor and the axes in each body's frame.
    frames: [Pose; 2],
    limits: [f32; 2],
    drive: Option<Drive>,
    collide: bool,
    /// What the allowed sag scales with: the size of the smaller body.
    size: f32,
    memory: JointMemory,
    /// The means over the last frame, on the second body.
    force: Vec3,
    torque: Vec3,
    /// The force over mass as the last step ended.
    load: f32,
    /// The substeps a second that the load calls for.
    pub needed_rate: f32,
}

impl Tie {
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + use<> {
        self.bodies.into_iter().flatten()
    }

    /// Whether a motor is trying to keep it moving.
    pub fn is_driven(&self) -> bool {
        self.drive.is_some_and(|drive| drive.speed != 0.0 && drive.max_force > 0.0)
    }

    /// The joint as the solver takes it.
    pub fn to_solve(&self, actors: &Actors, ends: [BodyIndex; 2]) -> rigid::Joint {
        let [(first, first_pivot), (second, second_pivot)] = self.sides(actors);
        rigid::Joint {
            kind: self.kind,
            bodies: ends,
            arms: [(first.translation - first_pivot).as_vec3(), (second.translation - second_pivot).as_vec3()],
            frames: [first.rotation, second.rotation],
            gap: (second.translation - first.translation).as_vec3(),
            limits: self.limits,
            drive: self.drive,
            memory: self.memory,
        }
    }

    /// Each side's frame in the world, and what that side turns about.
    fn sides(&self, actors: &Actors) -> [(Pose, DVec3); 2] {
        [0, 1].map(|side| match self.bodies[side].and_then(|body| actors.get::<Body>(body).ok()) {
            Some(body) => (body.pose * self.frames[side], body.pivot()),
            None => (self.frames[side], self.frames[side].translation),
        })
    }

    /// The two bodies, the lesser first, if the joint turns their collision off.
    fn separated(&self) -> Option<[ActorId; 2]> {
        let (a, b) = (self.bodies[0]?, self.bodies[1]?);
        (!self.collide).then_some([a.min(b), a.max(b)])
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.numbers(&[self.kind as u8, self.collide.into()]).pose(&self.frames[0]).pose(&self.frames[1]);
        digest.numbers(&self.limits).numbers(&self.memory.locked).numbers(&self.memory.free);
        digest.numbers(&[self.memory.coordinate, self.load]);
        if let Some(Drive { target, speed, stiffness, damping, max_force }) = self.drive {
            digest.numbers(&[target, speed, stiffness, damping, max_force]);
        }
    }
}

impl Joints {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tie> {
        self.slots.values()
    }

    /// Makes a new joint known to its bodies.
    fn enlist(&mut self, id: JointId, actors: &mut Actors) {
        let tie = &self.slots[id.0];
        if let Some(bodies) = tie.separated() {
            *self.separated.entry(bodies).or_default() += 1;
        }
        tie.actors().for_each(|actor| component::<Actor>(&mut actors.ecs, actor).joints.push(id));
    }

    /// Whether a joint turns collision off between two actors.
    pub fn separates(&self, a: ActorId, b: ActorId) -> bool {
        self.separated.contains_key(&[a.min(b), a.max(b)])
    }
}

impl Index<JointId> for Joints {
    type Output = Tie;

    fn index(&self, id: JointId) -> &Tie {
        &self.slots[id.0]
    }
}

impl World {
    fn insert_joint(&mut self, tie: Tie) -> JointId {
        let id = JointId(self.joints.slots.insert(tie.clone()));
        self.joints.enlist(id, &mut self.actors);
        self.note_joint_change(&tie);
        self.watch.note(crate::Subject::Joint(id));
        id
    }

    /// Wakes the bodies of a joint that has come or gone, and judges their pairs again.
    fn note_joint_change(&mut self, tie: &Tie) {
        tie.actors().for_each(|actor| self.actors.activity.rouse(actor));
        // Either body leads to all the pairs between them, and a static one may have thousands of others.
        if let Some(bodies) = tie.separated() {
            let body = bodies[usize::from(!self.actors.activity.is_simulated(bodies[0]))];
            let colliders = component::<Actor>(&mut self.actors.ecs, body).colliders.clone();
            colliders.into_iter().for_each(|collider| self.refilter(collider, false));
        }
    }
}

impl Removable for JointId {
    fn remove_from(self, world: &mut World) -> Result<()> {
        world.actors.journal.note(|| Command::RemoveJoint(self));
        let tie = world.joints.slots.remove(self.0).ok_or(Error::StaleJoint(self))?;
        if let Some(bodies) = tie.separated()
            && let Some(count) = world.joints.separated.remove(&bodies).filter(|&count| count > 1)
        {
            world.joints.separated.insert(bodies, count - 1);
        }
        for actor in tie.actors() {
            component::<Actor>(&mut world.actors.ecs, actor).joints.retain(|&joint| joint != self);
        }
        world.note_joint_change(&tie);
        Ok(())
    }
}

/// Gives the joints what their islands found.
pub(crate) fn write_back(context: &Context) {
    let (frame, joints) = (context.read::<Frame>(), context.write::<Joints>());
    for island in context.read::<Islands>().as_slice() {
        for (number, (id, _)) in island.ties.iter().enumerate() {
            let (tie, outcome) = (&mut joints.slots[id.0], island.joints.outcome(number));
            if !(outcome.impulse + outcome.angular_impulse).is_finite() {
                tie.memory = JointMemory { coordinate: tie.memory.coordinate, ..JointMemory::default() };
                continue;
            }
            tie.memory = outcome.memory;
            tie.force = frame.mean(tie.force, outcome.impulse / frame.dt);
            tie.torque = frame.mean(tie.torque, outcome.angular_impulse / frame.dt);
            // A jerk is over within a step; only what is there in two is a load.
            let load = math::min(std::mem::replace(&mut tie.load, outcome.load), outcome.load);
            tie.needed_rate = Softness::joint_rate_for(load, ALLOWED_SAG * tie.size);
        }
    }
}
