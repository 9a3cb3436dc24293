//! A worn deformable before and after its island is solved.

use glam::Vec3;
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::Simd;
use pliant_solver::wear::Drift;
use pliant_state::State;

use super::{Wear, Worn};
use crate::body::Body;
use crate::character::Figure;
use crate::deformable::{Deformable, Home};
use crate::settings::Settings;
use crate::{ActorId, Actors, Frame, JointMatrix, Pose};

/// A parent, borrowed.
pub(super) enum Parent<'a> {
    Body(hecs::Ref<'a, Body>),
    Character(hecs::Ref<'a, Figure>),
}

type Stance<'a> = (Pose, &'a [JointMatrix]);

impl<'a> Parent<'a> {
    pub fn find(ecs: &'a hecs::World, id: ActorId) -> Option<Self> {
        let entity = ecs.entity(id.0).ok()?;
        entity.get::<&Figure>().map(Self::Character).or_else(|| entity.get::<&Body>().map(Self::Body))
    }

    /// Between steps.
    pub fn stance(&self) -> Stance<'_> {
        match self {
            Self::Body(body) => (body.pose, &[]),
            Self::Character(figure) => (figure.now.pose, &figure.now.joints),
        }
    }

    /// As a run of `dt` seconds starts and ends. A dynamic body is expected to keep its velocity.
    fn way(&self, dt: f32) -> [Stance<'_>; 2] {
        match self {
            Self::Character(figure) => [(figure.before.pose, &figure.before.joints), self.stance()],
            Self::Body(body) => {
                let mut end = body.pose;
                if body.angular_velocity != Vec3::ZERO {
                    let turn = math::from_scaled_axis(body.angular_velocity * dt);
                    end.translation = body.pivot() + math::rotate_f64(turn, end.translation - body.pivot());
                    end.rotation = math::mul(turn, end.rotation);
                }
                end.translation += (body.velocity * dt).as_dvec3();
                [self.stance(), (end, &[])]
            }
        }
    }
}

/// Tells each worn deformable where its parent goes in this run.
pub(crate) fn follow_parents(context: &Context) {
    let (frame, simd) = (context.read::<Frame>(), context.read::<Settings>().simd);
    let Actors { ecs, activity, .. } = context.write();
    for home in &mut ecs.query::<&mut Home>().with::<&Worn>() {
        let Some(own) = home.0.as_deref_mut() else { continue };
        let Some(parent) = own.wear.as_ref().and_then(|wear| Parent::find(ecs, wear.parent)) else {
            // Its pins stay where the parent left them.
            own.wear.take().into_iter().for_each(|_| activity.wake(own.actor));
            continue;
        };
        let [start, end] = parent.way(frame.dt);
        let jumped = own.catch_up(start.0);
        let reshaped = own.wear.as_ref().and_then(|wear| wear.targets.as_ref()).is_some_and(|own| own.to != own.goal);
        let fades = own.wear.as_ref().is_some_and(|wear| wear.fade.progress < 1.0);
        if (jumped || reshaped || fades || start != end) && !own.is_switched_off() {
            activity.wake(own.actor);
        }
        if activity.is_awake(own.actor) {
            own.reveal();
        }
        own.recenter();
        own.with_wear(|own, wear| wear.aim(own, [start, end], frame, simd));
    }
}

/// Puts pins where the parents have really gone, and switched-off deformables on their skin and to sleep.
pub(crate) fn settle(context: &Context) {
    let (dt, simd) = (context.read::<Frame>().dt, context.read::<Settings>().simd);
    let Actors { ecs, colliders, activity, .. } = context.write();
    for home in &mut ecs.query::<&mut Home>().with::<&Worn>() {
        let Some(own) = home.0.as_deref_mut() else { continue };
        own.with_wear(|own, wear| {
            let Some(parent) = Parent::find(ecs, wear.parent) else { return };
            let (pose, joints) = parent.stance();
            let moved = wear.see(own, pose) && matches!(parent, Parent::Body(_));
            if moved {
                wear.garment.stage(&pose, joints, own.origin, &mut wear.to);
            }
            if wear.fade.is_off() {
                wear.lie_on_skin(own, dt, simd);
                colliders.set_extent(own.collider, own.bounds());
                activity.put_to_sleep(own.actor);
            } else if moved {
                wear.seat_pins(own);
                activity.wake(own.actor);
            }
        });
    }
}

impl Deformable {
    /// Runs `change` if it is worn.
    pub(super) fn with_wear(&mut self, change: impl FnOnce(&mut Self, &mut Wear)) {
        if let Some(mut wear) = self.wear.take() {
            change(self, &mut wear);
            self.wear = Some(wear);
        }
    }

    /// Whether it only follows its skin.
    pub(crate) fn is_switched_off(&self) -> bool {
        self.wear.as_ref().is_some_and(|wear| wear.fade.is_off())
    }

    /// Follows a parent that has been put at `pose`, without feeling it. Tells whether that is a new place.
    pub(super) fn catch_up(&mut self, pose: Pose) -> bool {
        let seen = self.wear.as_mut().map(|wear| std::mem::replace(&mut wear.seen, pose));
        seen.filter(|&seen| seen != pose).map(|seen| self.carry(seen, pose)).is_some()
    }

    /// Moves it as a frame moves from one pose to another. Its velocities turn with it.
    pub(super) fn carry(&mut self, from: Pose, to: Pose) {
        let turn = math::normalize(math::mul(to.rotation, from.rotation.conjugate()));
        let carried = |point| to.translation + math::rotate_f64(turn, point - from.translation);
        self.origin = carried(self.origin);
        self.frame = Pose::new(carried(self.frame.translation), math::mul(turn, self.frame.rotation)).normalized();
        self.pins.iter_mut().for_each(|pin| pin.target = carried(pin.target));
        if from.rotation != to.rotation {
            let (rows, matrix) = (self.particles.rows_mut(), math::to_matrix(turn));
            let mut hidden = &mut [][..];
            if let Some(wear) = &mut self.wear {
                (wear.velocity, wear.spin, hidden) = (matrix * wear.velocity, matrix * wear.spin, &mut wear.hidden);
            }
            for row in rows.positions.iter_mut().chain(rows.velocities).chain(hidden) {
                (matrix * Vec3::from_slice(row)).write_to_slice(row);
            }
            // What the solvers remember has directions.
            let wear = self.wear.take();
            self.forget();
            (self.wear, self.spans) = (wear, self.particles.spans(Simd::PORTABLE));
        }
    }
}

impl Wear {
    /// Takes in the parent's way through this run.
    fn aim(&mut self, own: &mut Deformable, [start, end]: [Stance; 2], frame: &Frame, simd: Simd) {
        self.garment.stage(&start.0, start.1, own.origin, &mut self.from);
        self.garment.stage(&end.0, end.1, own.origin, &mut self.to);
        if let Some(targets) = &mut self.targets {
            targets.from.copy_from(&targets.to);
            targets.to.approach(&targets.goal, frame.share());
        }
        self.dt = frame.dt;
        self.fade.advance(frame.dt);
        self.aim_pins(own);

        let (cut, pivot) = (&self.garment.0, self.pivot());
        let (from, to) = (self.from[cut.anchor], self.to[cut.anchor]);
        let velocity = (to.transform_point(cut.anchor_point) - pivot) / frame.dt;
        let turn = || math::to_scaled_axis(math::mul(to.rotation(), from.rotation().conjugate()));
        let spin = if from.linear == to.linear { Vec3::ZERO } else { turn() / frame.dt };
        let [linear, angular] = self.inertia.map(|felt| 1.0 - felt);
        let kicks = [(velocity - self.velocity) * linear, (spin - self.spin) * angular];
        (self.velocity, self.spin) = (velocity, spin);
        if kicks != [Vec3::ZERO; 2] && !self.fade.is_off() {
            Drift::kick(pivot, kicks[0], kicks[1]).apply(simd, &mut own.particles.rows_mut());
            own.spans = own.particles.spans(simd);
        }
    }

    /// Notes the parent's pose, and tells whether it is a new one.
    fn see(&mut self, own: &mut Deformable, pose: Pose) -> bool {
        own.frame = (pose * self.garment.0.placement).normalized();
        std::mem::replace(&mut self.seen, pose) != pose
    }

    fn aim_pins(&self, own: &mut Deformable) {
        let end = self.end();
        own.pins.iter_mut().for_each(|pin| pin.target = own.origin + end.position(pin.particle).as_dvec3());
    }

    fn seat_pins(&self, own: &mut Deformable) {
        self.aim_pins(own);
        let positions = own.particles.rows_mut().positions;
        for pin in &own.pins {
            let seat = (pin.target - own.origin).as_vec3();
            seat.write_to_slice(&mut positions[pin.particle as usize]);
            own.spans.positions = own.spans.positions.including(seat);
        }
    }

    fn lie_on_skin(&mut self, own: &mut Deformable, dt: f32, simd: Simd) {
        let mut rows = own.particles.rows_mut();
        self.end().follow(simd, &self.start(), dt, rows.positions, rows.velocities);
        own.interior.carry_riders(&mut rows);
        own.spans = own.particles.spans(simd);
        self.forget();
    }

    /// Puts it on its skinned pose for the parent as it stands, and forgets its last shape.
    pub(super) fn place(&mut self, own: &mut Deformable, (pose, joints): Stance, simd: Simd) {
        let cut = &self.garment.0;
        let anchor = cut.binding.bones()[cut.anchor].map_or(JointMatrix::IDENTITY, |bone| joints[bone as usize]);
        own.origin = pose.transform_point(anchor.transform_point(cut.anchor_point));
        self.see(own, pose);
        self.garment.stage(&pose, joints, own.origin, &mut self.to);
        self.from.clone_from(&self.to);
        let mut rows = own.particles.rows_mut();
        self.end().place(simd, rows.positions);
        own.interior.carry_riders(&mut rows);
        self.aim_pins(own);
        self.forget();
        own.forget();
    }
}
