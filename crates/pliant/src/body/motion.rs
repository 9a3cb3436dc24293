//! A rigid body's way through the step: its expected motion, its copy in an island, and the result.

use glam::{DVec3, Vec3};
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::rigid::{self, Bodies, BodyIndex};

use super::sweep::Guard;
use super::{Body, Steering};
use crate::actor::Actor;
use crate::check::MAX_SPEED;
use crate::collider::{ColliderId, Colliders};
use crate::island::{Island, Islands};
use crate::settings::Settings;
use crate::{Actors, BodyKind, Frame, Pose};

/// A body is still while none of its points is faster than this, in m/s...
const STILL_SPEED: f32 = 0.02;
/// ...nor, for a small body, than this many times its radius a second.
const STILL_RADII: f32 = 0.2;
/// A body that nothing holds must be this much stiller, or it would fall asleep adrift.
const ADRIFT: f32 = 0.01;
/// The most that a body should turn in a substep, in radians, for contacts and joints to follow its wobble.
const SPIN_PHASE: f32 = 0.25;

/// Works out where each awake body is heading, and gives the broad phase its swept bounds.
pub(crate) fn predict_bounds(context: &Context) {
    let (frame, gravity) = (context.read::<Frame>(), context.read::<Settings>().gravity);
    let Actors { ecs, colliders, activity, .. } = context.write();
    for &id in activity.awake() {
        let Ok((body, actor)) = ecs.query_one_mut::<(&mut Body, &Actor)>(id.0) else { continue };
        body.steer(frame);
        let (coast, turn) = (body.velocity * frame.dt, body.angular_velocity * frame.dt);
        let fall = body.acceleration(gravity) * (frame.dt * frame.dt);
        actor.colliders.iter().for_each(|&shape| colliders.solid_to_move(shape).expect(coast, fall, turn));
    }
    colliders.refit(context.workers());
}

/// Moves each awake body to where its island or its steering has taken it.
pub(crate) fn write_back(context: &Context) {
    let (frame, islands) = (context.read::<Frame>(), context.read::<Islands>());
    let (pairs, materials, joints) = (context.read(), context.read(), context.read());
    let Actors { ecs, colliders, activity, overflowed, .. } = context.write();
    for index in 0..activity.awake().len() {
        let id = activity.awake()[index];
        let Ok((body, actor)) = ecs.query_one_mut::<(&mut Body, &Actor)>(id.0) else { continue };
        let still = match islands.find(id) {
            Some((island, index)) => {
                let outcome = Outcome::read(&island.bodies, index).unwrap_or_else(|| {
                    overflowed.push(id);
                    Outcome::STILL
                });
                let guard = Guard { pairs, materials, joints, activity };
                body.follow(&outcome, guard.free_share(colliders, actor, outcome.shift, outcome.turned), island);
                body.is_still(outcome.shift / frame.dt, colliders, &actor.colliders, island.is_held())
            }
            None => !body.travel(frame),
        };
        if frame.is_last() {
            (body.force, body.torque) = (Vec3::ZERO, Vec3::ZERO);
        }
        let pivot = body.pivot();
        actor.colliders.iter().for_each(|&shape| colliders.solid_to_move(shape).place(&body.pose, pivot));
        activity.note_stillness(id, still && (actor.can_sleep || body.kind != BodyKind::Dynamic), frame.dt);
    }
    colliders.refit(context.workers());
}

/// What an island has done to a body.
struct Outcome {
    shift: Vec3,
    turned: glam::Quat,
    velocity: Vec3,
    angular_velocity: Vec3,
}

impl Outcome {
    const STILL: Self =
        Self { shift: Vec3::ZERO, turned: glam::Quat::IDENTITY, velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO };

    /// `None` if its numbers have overflowed.
    fn read(bodies: &Bodies, index: BodyIndex) -> Option<Self> {
        let (shift, turned) = (bodies.shift(index), bodies.turned(index));
        let (velocity, angular_velocity) = (bodies.velocity(index), bodies.angular_velocity(index));
        let capped = |speed: Vec3| speed.map(|component| math::clamp(component, -MAX_SPEED, MAX_SPEED));
        let is_finite = (shift + turned.xyz() + velocity + angular_velocity).length_squared().is_finite();
        is_finite.then(|| Self {
            shift,
            turned,
            velocity: capped(velocity),
            angular_velocity: capped(angular_velocity),
        })
    }
}

impl Body {
    /// Its copy for an island whose origin is `origin`: one that goes its own way, unless the body is dynamic.
    #[inline]
    pub fn enter(&self, bodies: &mut Bodies, origin: DVec3, gravity: Vec3) -> BodyIndex {
        let Self { velocity, angular_velocity, torque, damping, .. } = *self;
        let center = (self.pivot() - origin).as_vec3();
        let Some(mass) = self.mass else { return self.glide.enter(bodies, center) };
        bodies.add(&rigid::Body {
            center,
            velocity,
            angular_velocity,
            inverse_mass: Vec3::select(self.locks.translation(), Vec3::ZERO, Vec3::splat(1.0 / mass.total)),
            inertia: mass.inertia.rotated(self.pose.rotation),
            locked_rotation: self.locks.rotation(),
            acceleration: self.acceleration(gravity),
            torque,
            damping,
        })
    }

    /// The substeps a second that its spin calls for. Uneven inertia makes a spinning body wobble about as fast.
    #[inline]
    pub fn spin_rate(&self) -> f32 {
        if self.mass.is_some_and(|mass| !mass.inertia.is_round()) {
            self.angular_velocity.length() / SPIN_PHASE
        } else {
            0.0
        }
    }

    /// Stops a body that is falling asleep.
    pub fn halt(&mut self) {
        (self.velocity, self.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
    }

    fn acceleration(&self, gravity: Vec3) -> Vec3 {
        let free = self.mass.map_or(Vec3::ZERO, |mass| gravity * self.gravity_scale + self.force / mass.total);
        Vec3::select(self.locks.translation(), Vec3::ZERO, free)
    }

    /// Gives a kinematic body the mean velocity that takes it where it is told.
    fn steer(&mut self, frame: &Frame) {
        match self.steering {
            _ if self.kind == BodyKind::Dynamic => return,
            Steering::Hold => self.halt(),
            Steering::Coast => {}
            Steering::Target(target) => {
                let rate = frame.share() / frame.dt;
                self.velocity = (target.translation - self.pose.translation).as_vec3() * rate;
                self.angular_velocity = if target.rotation == self.pose.rotation {
                    Vec3::ZERO
                } else {
                    math::to_scaled_axis(math::mul(target.rotation, self.pose.rotation.conjugate())) * rate
                };
            }
        }
        self.glide.advance([self.velocity, self.angular_velocity], frame.dt);
    }

    /// Moves a body that is not dynamic, and tells whether it has moved.
    fn travel(&mut self, frame: &Frame) -> bool {
        let moves = (self.velocity, self.angular_velocity) != (Vec3::ZERO, Vec3::ZERO);
        match self.steering {
            Steering::Target(target) if frame.is_last() => (self.pose, self.steering) = (target, Steering::Hold),
            _ if moves => {
                self.displace(self.velocity * frame.dt, math::from_scaled_axis(self.angular_velocity * frame.dt))
            }
            _ => {}
        }
        moves || matches!(self.steering, Steering::Target(_))
    }

    /// Takes over an island's result. Only `free_share` of the way is clear of static shapes, if it is given.
    fn follow(&mut self, outcome: &Outcome, free_share: Option<f32>, island: &Island) {
        match free_share {
            Some(share) => {
                self.displace(outcome.shift * share, math::slerp(glam::Quat::IDENTITY, outcome.turned, share))
            }
            None => self.displace(outcome.shift, outcome.turned),
        }
        (self.velocity, self.angular_velocity) = (outcome.velocity, outcome.angular_velocity);
        self.substep_rate = island.kept_rate.unwrap_or(0.0);
    }

    /// Moves the pivot, and turns the body about it.
    fn displace(&mut self, shift: Vec3, turned: glam::Quat) {
        let (pivot, rotation) =
            (self.pivot() + shift.as_dvec3(), math::normalize(math::mul(turned, self.pose.rotation)));
        self.pose = match self.local_pivot() {
            Vec3::ZERO => Pose::new(pivot, rotation),
            local => Pose::new(pivot - math::rotate_f64(rotation, local.as_dvec3()), rotation),
        };
    }

    /// `drift` is the mean velocity over the step, which also shows a body that is being pushed out of another.
    fn is_still(&self, drift: Vec3, colliders: &Colliders, shapes: &[ColliderId], held: bool) -> bool {
        let radius = shapes.iter().map(|&shape| colliders.solid(shape).reach).fold(0.0, math::max);
        let speed = math::max(self.velocity.length(), drift.length()) + self.angular_velocity.length() * radius;
        speed <= math::min(STILL_SPEED, STILL_RADII * radius) * if held { 1.0 } else { ADRIFT }
    }
}
