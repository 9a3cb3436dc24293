//! Solves a contact's points and its friction against its own six velocities.
//!
//! A point with lever j = (1, offset·u, -offset·t) has the normal velocity j·p, where p is the pressing velocity, and
//! the gap s = s₀ + j·∫p dt. With K the pressing response and m = 1 / (j·Kj), a sweep sets its impulse to
//!
//! ```text
//! λ' = max(0, hardness · (λ - m (j·p + bias)))        bias = s / h across a gap, and rate · s in an overlap
//! ```
//!
//! and adds Kj (λ' - λ) to p. Friction then acts at the centre, within a disc of radius μ Σλ, and against twisting
//! within μ Σλ times the contact's radius. Its mass is one number, not a matrix, because only then does the clamped
//! force point straight against the sliding.
//!
//! At rest one sweep is enough, since the next substep goes on from it. An impact gets no second chance: contacts only
//! push, so speed that was given in error stays. So a contact is swept again for as long as that changes much.

use pliant_simd::{Lanes, Mask, Mat3, Vec3};

use super::block::Point;
use super::kernels::{Halves, View, lever, symmetric};
use crate::rigid::Softness;

/// The fastest that an overlap is pushed apart, in m/s, so that bodies placed inside each other do not leap.
const MAX_PUSH_SPEED: f32 = 3.0;
/// Slower impacts do not bounce, in m/s. It is above what gravity adds in the longest substep, so bodies come to rest.
const BOUNCE_SPEED: f32 = 0.5;
/// A contact is swept again if the last sweep changed its speeds by more than this, in m/s.
const SETTLED_SPEED: f32 = 0.005;
/// Each sweep leaves about a third of a box's error, so this many leave next to nothing.
const MAX_SWEEPS: usize = 8;

/// What a point is to reach in a pass.
#[derive(Clone, Copy)]
struct Aim<L: Lanes> {
    bias: L,
    hardness: L,
    /// Where the pass may change its impulse.
    active: L::Mask,
}

/// Where friction has given way.
#[derive(Clone, Copy)]
struct Yielding<L: Lanes> {
    slides: L::Mask,
    twists: L::Mask,
}

impl<L: Lanes> View<'_, L> {
    /// Corrects the impulses, and returns their change.
    #[inline(always)]
    pub fn solve<const RELAX: bool>(&mut self, mut velocity: Halves<L>, h: f32) -> Halves<L> {
        let (part, none) = (self.part, L::zero().lt(L::zero()));
        let (mut aims, mut bounced) = ([Aim { bias: L::zero(), hardness: L::zero(), active: none }; 4], none);
        for (aim, point) in aims.iter_mut().zip(&self.block.points[..self.block.header.points]) {
            *aim = self.aim::<RELAX>(point, h);
            if RELAX && self.block.bounces() {
                bounced = bounced | self.bounce(point, aim);
            }
        }

        let mut change = Halves { pressing: Vec3::zero(), gripping: Vec3::zero() };
        // A lane that has settled is left alone, so that its result does not depend on its neighbours.
        let (mut live, mut yielding) = (self.used(), Yielding { slides: none, twists: none });
        for _ in 0..MAX_SWEEPS {
            let (pressed_by, load, stir) = self.press(&aims, &mut velocity.pressing, live);
            velocity.gripping += Mat3::load(&self.block.cross_response, part) * pressed_by;
            let gripped_by = self.grip::<RELAX>(velocity.gripping, load, live, &mut yielding, h);
            change.pressing += pressed_by;
            change.gripping += gripped_by;

            let stir = (stir + gripped_by.x.abs() + gripped_by.y.abs()) * self.get(&self.block.pressing_response[0][0]);
            live = live & stir.gt(L::splat(SETTLED_SPEED));
            if !live.any() {
                break;
            }
            let gripped_by = Vec3::new(gripped_by.x.keep(live), gripped_by.y.keep(live), gripped_by.z.keep(live));
            velocity.pressing += Mat3::load(&self.block.cross_response, part).transpose() * gripped_by;
            velocity.gripping += symmetric(&self.block.gripping_response, part) * gripped_by;
        }
        if RELAX {
            self.note_slip(velocity.gripping, yielding);
            self.end_substep(bounced);
        }
        change
    }

    #[inline(always)]
    fn aim<const RELAX: bool>(&self, point: &Point, h: f32) -> Aim<L> {
        let (lever, pressed) = (lever(point, self.part), Vec3::load(&self.block.pressed, self.part));
        let gap = self.get(&point.separation) + pressed.x + (lever.y * pressed.y + lever.z * pressed.z);
        let (apart, springy) = (gap.gt(L::zero()), self.get(&self.block.springy).gt(L::zero()));
        if RELAX {
            // A spring has no bias to take back.
            return Aim { bias: (gap * (1.0 / h)).keep(apart), hardness: L::splat(1.0), active: !springy };
        }
        let push = gap * self.get(&self.block.rate);
        let push = L::select(springy, push, push.max(L::splat(-MAX_PUSH_SPEED)));
        let hardness = L::select(apart & !springy, L::splat(1.0), self.get(&point.hardness));
        Aim { bias: L::select(apart, gap * (1.0 / h), push), hardness, active: apart | !apart }
    }

    /// Aims a point that has struck in this substep at its leaving speed, and tells where it has.
    #[inline(always)]
    fn bounce(&self, point: &Point, aim: &mut Aim<L>) -> L::Mask {
        let approach = lever(point, self.part).dot(Vec3::load(&self.block.approach, self.part));
        let leaving = approach * self.get(&self.block.restitution);
        let fast = approach.lt(L::splat(-BOUNCE_SPEED)) & leaving.lt(L::zero());
        let struck = self.get(&point.impulse).gt(L::zero());
        // One that will strike in the next substep must not be slowed before then.
        aim.active = aim.active & (struck | !fast);
        aim.bias = L::select(fast, leaving, aim.bias);
        fast & struck
    }

    /// Corrects each point's impulse. Returns the change as a whole, their sum, and the sum of the changes' sizes.
    #[inline(always)]
    fn press(&mut self, aims: &[Aim<L>; 4], velocity: &mut Vec3<L>, live: L::Mask) -> (Vec3<L>, L, L) {
        let (part, response) = (self.part, symmetric(&self.block.pressing_response, self.part));
        let (mut change, mut load, mut stir) = (Vec3::zero(), L::zero(), L::zero());
        for (aim, point) in aims.iter().zip(&mut self.block.points[..self.block.header.points]) {
            let (lever, old) = (lever(point, part), L::load(&point.impulse, part));
            let speed = velocity.x + aim.bias + (lever.y * velocity.y + lever.z * velocity.z);
            let new = ((old - L::load(&point.mass, part) * speed) * aim.hardness).max(L::zero());
            let new = L::select(live & aim.active, new, old);
            new.store(&mut point.impulse, part);
            *velocity += (response.x + response.y * lever.y + response.z * lever.z) * (new - old);
            change += lever * (new - old);
            (load, stir) = (load + new, stir + (new - old).abs());
        }
        (change, load, stir)
    }

    /// Corrects the friction under the normal impulse `load`, and returns its change.
    #[inline(always)]
    fn grip<const RELAX: bool>(
        &mut self,
        velocity: Vec3<L>,
        load: L,
        live: L::Mask,
        yielding: &mut Yielding<L>,
        h: f32,
    ) -> Vec3<L> {
        let (part, block) = (self.part, &*self.block);
        let Softness { rate, hardness } = if RELAX { Softness::RIGID } else { Softness::contact(h) };
        let old = Vec3::load(&block.grip, part);
        let aim = if RELAX { velocity } else { velocity + Vec3::load(&block.creep, part) * L::splat(rate) };

        let (mass, limit) = (self.get(&block.sliding_mass), load * self.get(&block.friction));
        let (along_t, along_u) = ((old.x - mass * aim.x) * hardness, (old.y - mass * aim.y) * hardness);
        let needed = (along_t * along_t + along_u * along_u).sqrt();
        let slides = needed.gt(limit);
        let share = L::select(slides, limit / needed, L::splat(1.0));
        let (along_t, along_u) = (along_t * share, along_u * share);

        let [_, with_t, with_u] = &block.gripping_response[1];
        let twisting = aim.z + self.get(with_t) * (along_t - old.x) + self.get(with_u) * (along_u - old.y);
        let (most, torque) =
            (limit * self.get(&block.radius), (old.z - self.get(&block.twisting_mass) * twisting) * hardness);
        let new = Vec3::new(
            L::select(live, along_t, old.x),
            L::select(live, along_u, old.y),
            L::select(live, torque.clamp(-most, most), old.z),
        );
        new.store(&mut self.block.grip, part);
        yielding.slides = (live & slides) | (!live & yielding.slides);
        yielding.twists = (live & torque.abs().gt(most)) | (!live & yielding.twists);
        new - old
    }

    /// Ground that was lost by sliding is not won back.
    #[inline(always)]
    fn note_slip(&mut self, velocity: Vec3<L>, Yielding { slides, twists }: Yielding<L>) {
        let (part, block) = (self.part, &mut *self.block);
        let creep = Vec3::<L>::load(&block.creep, part);
        let lost = Vec3::new(creep.x.keep(slides), creep.y.keep(slides), creep.z.keep(twists));
        (creep - lost).store(&mut block.creep, part);
        (Vec3::load(&block.creep_offset, part) - lost).store(&mut block.creep_offset, part);
        let (slip, spin) =
            (velocity.x * velocity.x + velocity.y * velocity.y, velocity.z * L::load(&block.radius, part));
        (slip.keep(slides) + (spin * spin).keep(twists)).sqrt().store(&mut block.slip, part);
    }

    /// Adds the impulses to their totals. A bounce is over, so its impulses do not start the next substep.
    #[inline(always)]
    fn end_substep(&mut self, bounced: L::Mask) {
        let (part, block) = (self.part, &mut *self.block);
        for point in &mut block.points[..block.header.points] {
            let impulse = L::load(&point.impulse, part);
            (L::load(&point.total, part) + impulse).store(&mut point.total, part);
            impulse.keep(!bounced).store(&mut point.impulse, part);
        }
        let grip = Vec3::<L>::load(&block.grip, part);
        (L::load(&block.grip_total[0], part) + grip.x).store(&mut block.grip_total[0], part);
        (L::load(&block.grip_total[1], part) + grip.y).store(&mut block.grip_total[1], part);
        grip.keep(!bounced).store(&mut block.grip, part);
    }

    /// The lanes that hold a contact.
    #[inline(always)]
    fn used(&self) -> L::Mask {
        const NUMBERS: [f32; 16] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
        L::load(&NUMBERS, self.part).lt(L::splat(self.block.header.lanes as f32))
    }
}
