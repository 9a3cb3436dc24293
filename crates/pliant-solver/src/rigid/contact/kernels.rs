//! The passes over blocks of contacts.
//!
//! A point with lever j = (1, offset·u, -offset·t) has the normal velocity j·p, where p is the pressing velocity, and
//! the gap s = s₀ + j·∫p dt. With K the pressing response and m = 1 / (j·Kj), each pass sets its impulse to
//!
//! ```text
//! λ' = max(0, hardness · (λ - m (j·p + bias)))        bias = s / h across a gap, and rate · s in an overlap
//! ```
//!
//! and adds Kj (λ' - λ) to p. Friction then acts at the centre, within a disc of radius μ Σλ, and against twisting
//! within μ Σλ times the contact's radius. Its mass is one number, not a matrix, because only then does the clamped
//! force point straight against the sliding.

use std::cell::Cell;

use pliant_simd::{Block, Lanes, Mat3, Part, Row, Rows, Vec3, kernel};

use super::block::{ContactBlock, Point, Side, Symmetric};
use crate::rigid::Softness;
use crate::rigid::bodies::{ANGULAR_VELOCITY, SHIFT, SWEEP, VELOCITY};

/// The fastest that an overlap is pushed apart, in m/s, so that bodies placed inside each other do not leap.
const MAX_PUSH_SPEED: f32 = 3.0;
/// Slower impacts do not bounce, in m/s. It is above what gravity adds in the longest substep, so bodies come to rest.
const BOUNCE_SPEED: f32 = 0.5;
/// Sweeps over the points of a block with restitution. A bounce cannot be mended later, so it has to converge at once.
const BOUNCE_SWEEPS: usize = 8;
/// A response below this share of the bodies' greatest means that locks forbid the motion.
const LOCKED_RESPONSE: f32 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    Approach,
    WarmStart,
    Solve,
    Relax,
}

kernel!(pub(super) fn prepare = prepare_lanes(block: &mut ContactBlock));
kernel!(pub(super) fn run = run_lanes(blocks: &mut [ContactBlock], rows: &[Cell<Row>], pass: Pass, h: f32));

/// A linear and an angular quantity along the world's axes: a motion, or an impulse.
#[derive(Clone, Copy)]
struct Screw<L> {
    linear: Vec3<L>,
    angular: Vec3<L>,
}

/// The same in the contact's frame.
#[derive(Clone, Copy)]
struct Halves<L> {
    pressing: Vec3<L>,
    gripping: Vec3<L>,
}

/// The lanes of a block that one register holds.
struct View<'a, L> {
    block: &'a mut ContactBlock,
    part: Part<L>,
    /// The columns n, t and u.
    frame: Mat3<L>,
}

#[inline(always)]
fn prepare_lanes<L: Lanes>(block: &mut ContactBlock) {
    for part in L::parts() {
        if part.first() < block.header.lanes {
            View::new(block, part).prepare();
        }
    }
}

#[inline(always)]
fn run_lanes<L: Lanes>(blocks: &mut [ContactBlock], rows: &[Cell<Row>], pass: Pass, h: f32) {
    for block in blocks {
        for part in L::parts() {
            if part.first() >= block.header.lanes || (pass == Pass::Approach && !block.bounces()) {
                break;
            }
            let mut view = View::new(block, part);
            let velocities = view.gather(rows, VELOCITY, ANGULAR_VELOCITY);
            let impulse = match pass {
                Pass::Approach => {
                    view.relative(velocities).pressing.store(&mut view.block.approach, part);
                    continue;
                }
                Pass::WarmStart => view.warm_start(),
                Pass::Solve => view.solve::<false>(view.relative(velocities), h),
                Pass::Relax => {
                    view.measure(view.relative(view.gather(rows, SHIFT, SWEEP)));
                    view.solve::<true>(view.relative(velocities), h)
                }
            };
            view.scatter(rows, view.pushed(velocities, impulse));
        }
    }
}

impl<'a, L: Lanes> View<'a, L> {
    #[inline(always)]
    fn new(block: &'a mut ContactBlock, part: Part<L>) -> Self {
        let (normal, tangent) = (Vec3::load(&block.normal, part), Vec3::load(&block.tangent, part));
        Self { block, part, frame: Mat3::new(normal, tangent, normal.cross(tangent)) }
    }

    #[inline(always)]
    fn get(&self, block: &Block) -> L {
        L::load(block, self.part)
    }

    #[inline(always)]
    fn gather(&self, rows: &[Cell<Row>], linear: usize, angular: usize) -> [Screw<L>; 2] {
        let ([a, b], part) = (&self.block.header.rows, self.part);
        let (linear, angular) = (&rows[linear..], &rows[angular..]);
        [
            Screw { linear: Rows::gather(linear, a, part).xyz(), angular: Rows::gather(angular, a, part).xyz() },
            Screw { linear: Rows::gather(linear, b, part).xyz(), angular: Rows::gather(angular, b, part).xyz() },
        ]
    }

    #[inline(always)]
    fn scatter(&self, rows: &[Cell<Row>], [a, b]: [Screw<L>; 2]) {
        self.scatter_side(rows, 0, a);
        self.scatter_side(rows, 1, b);
    }

    #[inline(always)]
    fn scatter_side(&self, rows: &[Cell<Row>], side: usize, velocity: Screw<L>) {
        let (indices, dynamic) = (&self.block.header.rows[side], self.block.header.dynamic[side]);
        Rows::from_columns(velocity.linear, L::zero()).scatter_some(&rows[VELOCITY..], indices, dynamic, self.part);
        let angular = Rows::from_columns(velocity.angular, L::zero());
        angular.scatter_some(&rows[ANGULAR_VELOCITY..], indices, dynamic, self.part);
    }

    /// The second body's motion against the first's, at the centre.
    #[inline(always)]
    fn relative(&self, [a, b]: [Screw<L>; 2]) -> Halves<L> {
        let [first, second] = &self.block.sides;
        let linear = (b.linear + b.angular.cross(Vec3::load(&second.arm, self.part)))
            - (a.linear + a.angular.cross(Vec3::load(&first.arm, self.part)));
        let (angular, Mat3 { x: n, y: t, z: u }) = (b.angular - a.angular, self.frame);
        Halves {
            pressing: Vec3::new(linear.dot(n), angular.dot(t), angular.dot(u)),
            gripping: Vec3::new(linear.dot(t), linear.dot(u), angular.dot(n)),
        }
    }

    /// The bodies' velocities after the second gets `impulse`, and the first its opposite.
    #[inline(always)]
    fn pushed(&self, [a, b]: [Screw<L>; 2], Halves { pressing, gripping }: Halves<L>) -> [Screw<L>; 2] {
        let impulse = Screw {
            linear: self.frame * Vec3::new(pressing.x, gripping.x, gripping.y),
            angular: self.frame * Vec3::new(gripping.z, pressing.y, pressing.z),
        };
        let [first, second] = &self.block.sides;
        let (first, second) = (answer(first, impulse, self.part), answer(second, impulse, self.part));
        [
            Screw { linear: a.linear - first.linear, angular: a.angular - first.angular },
            Screw { linear: b.linear + second.linear, angular: b.angular + second.angular },
        ]
    }

    /// The relative velocity that `impulse` gives to bodies at rest.
    #[inline(always)]
    fn response(&self, pressing: [f32; 3], gripping: [f32; 3]) -> Halves<L> {
        let rest = Screw { linear: Vec3::zero(), angular: Vec3::zero() };
        let impulse = Halves { pressing: Vec3::splat(pressing), gripping: Vec3::splat(gripping) };
        self.relative(self.pushed([rest; 2], impulse))
    }

    /// Derives responses and masses, and clears what a frame sums up.
    #[inline(always)]
    fn prepare(&mut self) {
        let (part, none, one) = (self.part, [0.0; 3], L::splat(1.0));
        let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let (push, tilt_t, tilt_u) = (self.response(x, none), self.response(y, none), self.response(z, none));
        let (slide_t, slide_u) = (self.response(none, x).gripping, self.response(none, y).gripping);
        let twist = self.response(none, z).gripping.z;
        let pressing = Mat3::new(push.pressing, tilt_t.pressing, tilt_u.pressing);
        let least = (pressing.x.x + slide_t.x + slide_u.y) * LOCKED_RESPONSE;
        let least_turning = (pressing.y.y + pressing.z.z + twist) * LOCKED_RESPONSE;

        let block = &mut *self.block;
        Vec3::new(pressing.x.x, pressing.y.y, pressing.z.z).store(&mut block.pressing_response[0], part);
        Vec3::new(pressing.x.y, pressing.x.z, pressing.y.z).store(&mut block.pressing_response[1], part);
        Mat3::new(push.gripping, tilt_t.gripping, tilt_u.gripping).store(&mut block.cross_response, part);
        slide_t.z.store(&mut block.twist_response[0], part);
        slide_u.z.store(&mut block.twist_response[1], part);
        mass(slide_t.x.max(slide_u.y) + slide_t.y.abs(), least).store(&mut block.sliding_mass, part);
        mass(twist, least_turning).store(&mut block.twisting_mass, part);

        let (relative, absolute) = (L::load(&block.compliance[0], part), L::load(&block.compliance[1], part));
        let (mut distances, mut moment, mut load) = (L::zero(), L::zero(), L::zero());
        for point in &mut block.points {
            let lever = lever(point, part);
            let mass = mass(lever.dot(pressing * lever), least);
            let impulse = L::load(&point.impulse, part).keep(mass.gt(L::zero()));
            let distance = (lever.y * lever.y + lever.z * lever.z).sqrt();
            (distances, moment, load) = (distances + distance, moment + distance * impulse, load + impulse);
            mass.store(&mut point.mass, part);
            impulse.store(&mut point.impulse, part);
            (one / (one + relative + absolute * mass)).store(&mut point.hardness, part);
            L::zero().store(&mut point.total, part);
        }
        let mean = distances * L::load(&block.radius, part);
        L::select(load.gt(L::zero()), moment / load, mean).store(&mut block.radius, part);
        Vec3::load(&block.creep, part).store(&mut block.creep_offset, part);
        Vec3::zero().store(&mut block.pressed, part);
        L::zero().store(&mut block.grip_total[0], part);
        L::zero().store(&mut block.grip_total[1], part);
    }

    #[inline(always)]
    fn warm_start(&self) -> Halves<L> {
        let mut pressing = Vec3::zero();
        for point in &self.block.points[..self.block.header.points] {
            pressing += lever(point, self.part) * self.get(&point.impulse);
        }
        Halves { pressing, gripping: Vec3::load(&self.block.grip, self.part) }
    }

    /// Notes how far the bodies have moved since the frame began, for this pass and the next substep's.
    #[inline(always)]
    fn measure(&mut self, moved: Halves<L>) {
        moved.pressing.store(&mut self.block.pressed, self.part);
        (Vec3::load(&self.block.creep_offset, self.part) + moved.gripping).store(&mut self.block.creep, self.part);
    }

    /// Corrects the impulses, and returns their change.
    #[inline(always)]
    fn solve<const RELAX: bool>(&mut self, velocity: Halves<L>, h: f32) -> Halves<L> {
        let (part, points) = (self.part, self.block.header.points);
        let bounces = RELAX && self.block.bounces();
        let (mut pressing, mut pressed_by) = (velocity.pressing, Vec3::zero());
        let mut bounced = L::zero().lt(L::zero());
        let mut aims = [(L::zero(), L::zero()); 4];
        for (aim, point) in aims.iter_mut().zip(&self.block.points[..points]) {
            *aim = self.aim::<RELAX>(point, h);
            if bounces {
                let approach = lever(point, part).dot(Vec3::load(&self.block.approach, part));
                let leaving = approach * self.get(&self.block.restitution);
                let hit = approach.lt(L::splat(-BOUNCE_SPEED))
                    & self.get(&point.impulse).gt(L::zero())
                    & leaving.lt(L::zero());
                (aim.0, bounced) = (L::select(hit, leaving, aim.0), bounced | hit);
            }
        }

        let response = symmetric(&self.block.pressing_response, part);
        // A spring has no bias to take back, so relaxing leaves it alone.
        let rigid = !self.get(&self.block.springy).gt(L::zero());
        let mut load = L::zero();
        for sweep in 0..if self.block.bounces() { BOUNCE_SWEEPS } else { 1 } {
            // Only lanes with restitution sweep again: a lane's result must not depend on its neighbours.
            let live = if sweep == 0 { rigid | !rigid } else { self.get(&self.block.restitution).gt(L::zero()) };
            load = L::zero();
            for (&(bias, hardness), point) in aims.iter().zip(&mut self.block.points[..points]) {
                let (lever, old) = (lever(point, part), L::load(&point.impulse, part));
                let speed = pressing.x + bias + (lever.y * pressing.y + lever.z * pressing.z);
                let new = ((old - L::load(&point.mass, part) * speed) * hardness).max(L::zero());
                let new = L::select(if RELAX { live & rigid } else { live }, new, old);
                new.store(&mut point.impulse, part);
                pressing += (response.x + response.y * lever.y + response.z * lever.z) * (new - old);
                pressed_by += lever * (new - old);
                load += new;
            }
        }

        let gripping = velocity.gripping + Mat3::load(&self.block.cross_response, part) * pressed_by;
        let gripped_by = self.grip::<RELAX>(gripping, load, h);
        if RELAX {
            self.end_substep(bounced);
        }
        Halves { pressing: pressed_by, gripping: gripped_by }
    }

    /// A point's bias and hardness.
    #[inline(always)]
    fn aim<const RELAX: bool>(&self, point: &Point, h: f32) -> (L, L) {
        let (lever, pressed) = (lever(point, self.part), Vec3::load(&self.block.pressed, self.part));
        let gap = self.get(&point.separation) + pressed.x + (lever.y * pressed.y + lever.z * pressed.z);
        let (apart, one) = (gap.gt(L::zero()), L::splat(1.0));
        if RELAX {
            return ((gap * (1.0 / h)).keep(apart), one);
        }
        let springy = self.get(&self.block.springy).gt(L::zero());
        let push = gap * self.get(&self.block.rate);
        let push = L::select(springy, push, push.max(L::splat(-MAX_PUSH_SPEED)));
        (L::select(apart, gap * (1.0 / h), push), L::select(apart & !springy, one, self.get(&point.hardness)))
    }

    /// Corrects the friction under the normal impulse `load`, and returns its change.
    #[inline(always)]
    fn grip<const RELAX: bool>(&mut self, velocity: Vec3<L>, load: L, h: f32) -> Vec3<L> {
        let (part, block) = (self.part, &*self.block);
        let Softness { rate, hardness } = if RELAX { Softness::RIGID } else { Softness::contact(h) };
        let (old, creep) = (Vec3::load(&block.grip, part), Vec3::load(&block.creep, part));
        let aim = if RELAX { velocity } else { velocity + creep * rate };

        let (mass, limit) = (self.get(&block.sliding_mass), load * self.get(&block.friction));
        let (along_t, along_u) = ((old.x - mass * aim.x) * hardness, (old.y - mass * aim.y) * hardness);
        let needed = (along_t * along_t + along_u * along_u).sqrt();
        let slides = needed.gt(limit);
        let share = L::select(slides, limit / needed, L::splat(1.0));
        let (along_t, along_u) = (along_t * share, along_u * share);

        let twisting = aim.z
            + self.get(&block.twist_response[0]) * (along_t - old.x)
            + self.get(&block.twist_response[1]) * (along_u - old.y);
        let (radius, torque) =
            (self.get(&block.radius), (old.z - self.get(&block.twisting_mass) * twisting) * hardness);
        let new = Vec3::new(along_t, along_u, torque.clamp(-limit * radius, limit * radius));
        new.store(&mut self.block.grip, part);

        if RELAX {
            // Ground that was lost by sliding is not won back.
            let twists = torque.abs().gt(limit * radius);
            let lost = Vec3::new(creep.x.keep(slides), creep.y.keep(slides), creep.z.keep(twists));
            (creep - lost).store(&mut self.block.creep, part);
            (Vec3::load(&self.block.creep_offset, part) - lost).store(&mut self.block.creep_offset, part);
            let slip = velocity.x * velocity.x + velocity.y * velocity.y;
            let spin = velocity.z * radius;
            (slip.keep(slides) + (spin * spin).keep(twists)).sqrt().store(&mut self.block.slip, part);
        }
        new - old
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
}

/// The change in one body's motion from `impulse` at the contact's centre.
#[inline(always)]
fn answer<L: Lanes>(side: &Side, impulse: Screw<L>, part: Part<L>) -> Screw<L> {
    let (Vec3 { x, y, z }, inverse_mass) = (impulse.linear, Vec3::<L>::load(&side.inverse_mass, part));
    let torque = impulse.angular + Vec3::load(&side.arm, part).cross(impulse.linear);
    Screw {
        linear: Vec3::new(x * inverse_mass.x, y * inverse_mass.y, z * inverse_mass.z),
        angular: symmetric(&side.inverse_inertia, part) * torque,
    }
}

#[inline(always)]
fn symmetric<L: Lanes>([diagonal, rest]: &Symmetric, part: Part<L>) -> Mat3<L> {
    let (Vec3 { x: xx, y: yy, z: zz }, Vec3 { x: xy, y: xz, z: yz }) =
        (Vec3::load(diagonal, part), Vec3::load(rest, part));
    Mat3::new(Vec3::new(xx, xy, xz), Vec3::new(xy, yy, yz), Vec3::new(xz, yz, zz))
}

#[inline(always)]
fn lever<L: Lanes>(point: &Point, part: Part<L>) -> Vec3<L> {
    Vec3::new(L::splat(1.0), L::load(&point.lever[0], part), L::load(&point.lever[1], part))
}

/// The inverse of `response`, or zero where that is no more than `least`.
#[inline(always)]
fn mass<L: Lanes>(response: L, least: L) -> L {
    (L::splat(1.0) / response).keep(response.gt(least))
}
