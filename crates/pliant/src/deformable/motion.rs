//! A deformable's way through the step: its expected motion, its part in each substep, and the result.

use glam::Vec3;
use pliant_geometry::{Aabb, math};
use pliant_schedule::Context;
use pliant_solver::{Cpu, Substep};

use super::{Deformable, Home};
use crate::actor::{Actor, component};
use crate::island::Islands;
use crate::settings::Settings;
use crate::{Actors, Frame, WorldAabb};

/// A deformable is still while none of its particles is faster than this along any axis, in m/s...
const STILL_SPEED: f32 = 0.01;
/// ...nor, for a small one, than this many times its size a second.
const STILL_SIZES: f32 = 0.05;
/// One that nothing holds must be this much stiller, or it would fall asleep adrift.
const ADRIFT: f32 = 0.01;
/// How far a particle's velocity may leave the range of all of them within a frame, as a share of that range. The tip of
/// a whip is faster than anything that drove it.
const WHIP: f32 = 0.5;

/// The substeps a second that a worn deformable takes at least, so that its swing does not depend on how hard it is driven.
const WORN_RATE: f32 = 180.0;

/// Aims each awake deformable's pins at their targets, and gives the broad phase its swept bounds.
pub(crate) fn predict_bounds(context: &Context) {
    let (frame, settings) = (context.read::<Frame>(), context.read::<Settings>());
    let Actors { ecs, colliders, activity, .. } = context.write();
    for &id in activity.awake() {
        let Ok(Home(Some(deformable))) = ecs.query_one_mut::<&mut Home>(id.0) else { continue };
        deformable.recenter();
        deformable.aim_pins(frame);
        colliders.set_extent(deformable.collider, deformable.reach(settings, frame.dt));
    }
}

/// Takes the deformables back from their islands.
pub(crate) fn write_back(context: &Context) {
    let (frame, Actors { ecs, colliders, activity, overflowed, .. }) = (context.read::<Frame>(), context.write());
    for island in context.write::<Islands>().as_mut_slice() {
        let (held, lies) = (island.is_held(), !island.links.is_empty() && island.held.is_empty());
        for mut deformable in island.deformables.drain(..) {
            if frame.is_last() {
                deformable.force = Vec3::ZERO;
                deformable.forces.clear();
            }
            deformable.settle(lies, context.read(), frame.dt);
            // Queries between steps must find it, even if it has outrun what was predicted.
            colliders.set_extent(deformable.collider, deformable.bounds());
            let id = deformable.actor;
            overflowed.extend(std::mem::take(&mut deformable.overflowed).then_some(id));
            activity.note_stillness(id, deformable.is_still(held) && component::<Actor>(ecs, id).can_sleep, frame.dt);
            component::<Home>(ecs, id).0 = Some(deformable);
        }
    }
}

impl Deformable {
    /// Moves the origin to the middle, once the particles have left it by more than their own size.
    pub fn recenter(&mut self) {
        let (center, size) = (self.spans.positions.center(), self.spans.positions.size());
        if center.length_squared() > size.length_squared() {
            self.origin += center.as_dvec3();
            self.particles.translate(-center);
            self.spans.positions = self.spans.positions.translated(-center);
        }
    }

    /// Gives each pin the steady velocity that takes it where it is told.
    fn aim_pins(&mut self, frame: &Frame) {
        // A parent sets new targets for each run.
        let share = if self.wear.is_some() { 1.0 } else { frame.share() };
        let (rows, rate) = (self.particles.rows_mut(), share / frame.dt);
        for pin in &self.pins {
            let position = Vec3::from_slice(&rows.positions[pin.particle as usize]);
            let velocity = ((pin.target - self.origin).as_vec3() - position) * rate;
            rows.velocities[pin.particle as usize] = velocity.extend(0.0).into();
            self.spans.velocities = self.spans.velocities.including(velocity);
        }
    }

    pub fn acceleration(&self, settings: &Settings) -> Vec3 {
        settings.gravity * self.gravity_scale + if self.mass > 0.0 { self.force / self.mass } else { Vec3::ZERO }
    }

    /// The range that its particles' velocities are expected to keep to in the next `dt` seconds.
    pub fn expected_velocities(&self, settings: &Settings, dt: f32) -> Aabb {
        let pushed = self.forces.iter().map(|&(particle, force)| {
            self.velocity(particle) + force * (self.particles.positions()[particle as usize][3] * dt)
        });
        let driven = pushed.fold(self.spans.velocities, |range, velocity| range.including(velocity));
        let range = driven.including(self.interior.drift(settings));
        range.expanded(WHIP * self.spans.velocities.size().max_element()).swept(self.acceleration(settings) * dt)
    }

    /// All that it may touch in the next `dt` seconds.
    pub fn reach(&self, settings: &Settings, dt: f32) -> WorldAabb {
        let (velocities, positions) = (self.expected_velocities(settings, dt), self.spans.positions);
        let swept =
            positions.union(&Aabb::new(positions.min + velocities.min * dt, positions.max + velocities.max * dt));
        swept.expanded(2.0 * self.skin).offset_by(self.origin)
    }

    /// The substeps a second that its interior wants in a frame of `dt` seconds.
    pub fn substep_rate(&mut self, dt: f32) -> f32 {
        let [least, most] = self.boundary.rate_range;
        let rate = self.interior.substep_rate(self.particles.rows(), dt);
        math::clamp(
            if self.wear.is_some() && self.interior.is_fabric() { math::max(rate, WORN_RATE) } else { rate },
            least,
            most,
        )
    }

    pub fn begin_frame(&mut self, cpu: Cpu, h: f32) {
        self.reveal();
        self.interior.begin_frame(cpu, &mut self.particles.rows_mut(), h);
    }

    /// Gravity, forces, damping and air.
    pub fn predict(&mut self, cpu: Cpu, settings: &Settings, substep: Substep) {
        let (h, kick) = (substep.h, self.acceleration(settings) * substep.h);
        let mut rows = self.particles.rows_mut();
        rows.predict(cpu, libm::expf(-self.damping * h), kick);
        self.forces.iter().for_each(|&(particle, force)| rows.apply_impulse(particle, force * h));
        self.interior.predict(cpu, &mut rows, settings, kick, substep);
        self.wear.iter_mut().for_each(|wear| wear.predict(cpu, &mut rows, substep));
    }

    pub fn warm_start(&mut self, h: f32) {
        self.obstacles.warm_start(&mut self.particles.rows_mut(), h);
    }

    /// For the substep that begins `time` seconds into the frame.
    pub fn meet_obstacles(&mut self, cpu: Cpu, time: f32) {
        if let Some(wear) = self.wear.as_mut().filter(|_| self.interior.takes_obstacles()) {
            wear.limit(cpu, &mut self.particles.rows_mut());
        }
        self.obstacles.solve(cpu, &mut self.particles.rows_mut(), time);
    }

    pub fn finish_substep(&mut self, cpu: Cpu) {
        self.obstacles.tally();
        let mut rows = self.particles.rows_mut();
        self.interior.finish_substep(cpu, &mut rows);
        // A stiff body's velocities are final only now.
        if let Some(wear) = self.wear.as_mut().filter(|_| !self.interior.takes_obstacles()) {
            wear.limit(cpu, &mut rows);
            self.interior.carry_riders(&mut rows);
        }
    }

    pub fn integrate(&mut self, cpu: Cpu, h: f32) {
        self.particles.rows_mut().integrate(cpu, h);
    }

    /// Puts the pins exactly on their targets, and measures the result while it is still in the cache.
    pub fn end_frame(&mut self, cpu: Cpu, settings: &Settings, frame: &Frame) {
        if frame.is_last() {
            let positions = self.particles.rows_mut().positions;
            for pin in &self.pins {
                (pin.target - self.origin).as_vec3().write_to_slice(&mut positions[pin.particle as usize]);
            }
        }
        self.interior.end_frame(cpu, self.particles.rows(), settings, frame.dt);
        self.conceal(cpu.simd);
        let before = std::mem::replace(&mut self.spans, self.particles.spans(cpu.simd));
        self.converged = (frame.is_first() || self.converged) && self.interior.converged() && self.spans.finite;
        if !self.spans.finite {
            self.contain(before.positions);
            self.spans = self.particles.spans(cpu.simd);
        }
    }

    /// Stops a deformable whose numbers have overflowed within its last bounds, so that it cannot spoil anything else.
    fn contain(&mut self, bounds: Aabb) {
        let rows = self.particles.rows_mut();
        for row in rows.positions {
            let position = Vec3::from_slice(row);
            if position.is_finite() { position.clamp(bounds.min, bounds.max) } else { bounds.center() }
                .write_to_slice(row);
        }
        self.halt();
        self.forget();
        self.overflowed = true;
    }

    /// Stops a deformable that is falling asleep.
    pub fn halt(&mut self) {
        self.particles.rows_mut().velocities.fill([0.0; 4]);
        self.spans.velocities = Aabb::new(Vec3::ZERO, Vec3::ZERO);
    }

    /// Drops what was learnt from its last shape.
    pub fn forget(&mut self) {
        self.interior.forget();
        self.obstacles.forget();
        self.wear.iter_mut().for_each(|wear| wear.forget());
        self.boundary.forget();
    }

    fn is_still(&self, touches: bool) -> bool {
        let speed = self.spans.velocities.min.abs().max(self.spans.velocities.max.abs()).max_element();
        let limit = math::min(STILL_SPEED, STILL_SIZES * self.spans.positions.size().max_element());
        let pins_rest = self.pins.iter().all(|pin| self.velocity(pin.particle) == Vec3::ZERO);
        pins_rest && speed <= limit * if touches || !self.pins.is_empty() { 1.0 } else { ADRIFT }
    }
}
