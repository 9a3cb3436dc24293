//! One speculative contact for each particle that can reach an obstacle in this substep.
//!
//! In the obstacle's frame a particle at `a` moves at `u`. It is advanced as far as is sure to be free, and the tangent
//! plane is taken there, with normal `n` at a distance `gap` from `a`. The shapes are convex, so a particle that ends in
//! front of that plane is outside, however fast it moves:
//!
//! ```text
//! push = max(0, -gap / h - n·u)
//! ```
//!
//! Friction then takes all of the sliding velocity if that is below `μs push`, and `μd push` of it otherwise.
//!
//! Obstacles push one after another. Where an arm closes on a chest, the second would push the particle into the first.
//! So a limb's push that opposes the last limb's, with `c = n·m < 0`, is turned along that one's surface, and the particle
//! slips out of the wedge:
//!
//! ```text
//! change = push (n - c m) / (1 - c²)
//! ```

use glam::Mat3 as Matrix;
use pliant_geometry::{Aabb, math};
use pliant_simd::{Block, LANES, Lanes, Mask, Mat3, Part, Row, Rows, Vec3, kernel};

use super::primitive::Primitive;
use super::{Exempt, Obstacle, Shard, Touch};

/// The speed, in m/s, at which a particle that starts inside comes out. Any faster, and cloth leaps off.
const ESCAPE_SPEED: f32 = 1.0;

/// The share of an overlap that is undone in a second at most, so that a body put down a little too low does not hop.
const RECOVERY: f32 = 30.0;

/// Both are this many times as great for a limb, which runs into cloth at several m/s and has nothing resting on it.
const LIMB_HASTE: f32 = 4.0;

/// Impacts slower than this, in m/s, do not bounce, so that things come to rest.
const BOUNCE_SPEED: f32 = 1.0;

/// A particle within this share of the skin still counts as touching, so that a resting touch does not flicker.
const TOUCH_MARGIN: f32 = 0.1;

/// The least `1 - c²` of a wedge. A narrower one would shoot the particle out.
const NARROWEST_WEDGE: f32 = 0.1;

/// An obstacle at the start of one substep.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    primitive: Primitive,
    rotation: Matrix,
    position: glam::Vec3,
    /// Of its origin, in its own axes unless it has a `level`.
    velocity: glam::Vec3,
    angular_velocity: glam::Vec3,
    /// All that it can touch during the substep.
    reach: Aabb,
    /// A plane that does not turn can touch only what is below this level along this normal.
    level: Option<(glam::Vec3, f32)>,
    skin: f32,
    static_friction: f32,
    dynamic_friction: f32,
    restitution: f32,
    spring: Option<Spring>,
    exempt: Exempt,
    is_limb: bool,
}

/// An implicit spring, as `push = per_depth * depth - per_speed * n·u`.
#[derive(Clone, Copy, Debug)]
struct Spring {
    per_depth: f32,
    per_speed: f32,
}

impl Placed {
    pub fn new(obstacle: &Obstacle, time: f32, h: f32) -> Self {
        let Obstacle { ref primitive, bounds, ref course, material, skin, ref exempt, is_limb, touch } = *obstacle;
        let (start, end) = (course.at(time), course.at(time + h));
        let swept = bounds.transformed(&start).union(&bounds.transformed(&end));
        let spring = material.stiffness().and_then(|stiffness| {
            let mass = if material.acceleration_spring { 1.0 } else { touch.mass };
            let gain = h * (h * stiffness + material.damping);
            // A force spring that touches nothing yet is rigid for a substep, which tells it what it touches.
            (mass > 0.0).then(|| Spring { per_depth: h * stiffness / (mass + gain), per_speed: gain / (mass + gain) })
        });
        let turns = course.angular_velocity != glam::Vec3::ZERO;
        let velocity = if turns { (end.translation - start.translation) / h } else { course.velocity };
        let is_level = matches!(primitive, Primitive::Plane) && !turns;
        Self {
            primitive: primitive.clone(),
            rotation: start.rotation,
            position: start.translation,
            velocity: if is_level { velocity } else { start.inverse_transform_vector(velocity) },
            angular_velocity: start.inverse_transform_vector(course.angular_velocity),
            reach: if bounds.is_finite() { swept.expanded(skin * (1.0 + TOUCH_MARGIN)) } else { Aabb::EVERYTHING },
            level: is_level.then(|| {
                let normal = start.rotation.y_axis;
                let top = math::max(normal.dot(start.translation), normal.dot(end.translation));
                (normal, top + skin * (1.0 + 2.0 * TOUCH_MARGIN))
            }),
            skin,
            static_friction: material.static_friction,
            dynamic_friction: material.dynamic_friction,
            restitution: material.restitution.max(0.0),
            spring,
            exempt: exempt.clone(),
            is_limb,
        }
    }
}

/// Sums for one obstacle, lane by lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    impulse: [Block; 3],
    angular_impulse: [Block; 3],
    mass: Block,
}

impl Tally {
    pub fn add_to(&self, touch: &mut Touch) {
        let mass = self.mass.sum();
        if mass > 0.0 {
            touch.impulse += glam::Vec3::from(self.impulse.map(|block| block.sum()));
            touch.angular_impulse += glam::Vec3::from(self.angular_impulse.map(|block| block.sum()));
            touch.mass += mass;
        }
    }
}

pub(super) struct Input<'a> {
    pub placed: &'a [Placed],
    pub positions: &'a [Row],
    /// Where `positions` begin among all the blocks.
    pub first_block: usize,
    pub h: f32,
}

kernel!(pub(super) fn solve = solve_lanes(input: &Input<'_>, velocities: &mut [Row], shard: &mut Shard));

#[inline(always)]
fn solve_lanes<L: Lanes>(input: &Input, velocities: &mut [Row], shard: &mut Shard) {
    let mut warm = shard.held_before.iter().peekable();
    let blocks = input.positions.as_chunks::<LANES>().0.iter().zip(velocities.as_chunks_mut::<LANES>().0);
    for (block, (positions, velocities)) in blocks.enumerate() {
        // Taking the warm start back and solving afresh is the same as clamping an accumulated impulse.
        if let Some((_, pushes)) = warm.next_if(|held| held.0 == block) {
            velocities
                .as_flattened_mut()
                .iter_mut()
                .zip(pushes.as_flattened())
                .for_each(|(speed, push)| *speed -= push);
        }
        let mut is_held = false;
        for part in L::parts() {
            let ((position, inverse_mass), before) =
                (Rows::load(positions, part).columns(), Rows::load(velocities, part));
            let mut particle =
                Particle { position, inverse_mass, velocity: before.xyz(), push: Vec3::zero(), support: Vec3::zero() };
            let mut touched = false;
            for (obstacle, tally) in input.placed.iter().zip(&mut shard.tallies) {
                touched |= particle.collide(obstacle, input.h, tally, input.first_block + block, part);
            }
            if touched {
                if !std::mem::replace(&mut is_held, true) {
                    shard.held.push((block, [[0.0; 4]; LANES]));
                }
                let push = Rows::from_columns(particle.push, L::zero());
                (before + push).store(velocities, part);
                if let Some((_, pushes)) = shard.held.last_mut() {
                    push.store(pushes, part);
                }
            }
        }
    }
}

struct Particle<L> {
    position: Vec3<L>,
    inverse_mass: L,
    velocity: Vec3<L>,
    /// The sum of what the obstacles so far have added to `velocity`.
    push: Vec3<L>,
    /// The normal of the last limb that has pushed it, or zero.
    support: Vec3<L>,
}

impl<L: Lanes> Particle<L> {
    #[inline(always)]
    fn may_reach(&self, obstacle: &Placed, h: f32) -> L::Mask {
        if let Some((normal, level)) = obstacle.level {
            let (height, rise) = (self.position.dot(Vec3::splat(normal)), self.velocity.dot(Vec3::splat(normal)) * h);
            return (height + rise.min(L::zero())).le(L::splat(level));
        }
        let end = self.position + self.velocity * h;
        let below = Vec3::splat(obstacle.reach.min) - self.position.max(end);
        let apart = below.max(self.position.min(end) - Vec3::splat(obstacle.reach.max));
        apart.x.max(apart.y).max(apart.z).le(L::zero())
    }

    /// What becomes of a limb's `change`, which holds `push` along `normal`. Friction would jam a wedge, so it has none.
    #[inline(always)]
    fn slip_from_wedge(&mut self, change: Vec3<L>, normal: Vec3<L>, push: L) -> Vec3<L> {
        let (cosine, pushes) = (normal.dot(self.support), push.gt(L::zero()));
        let opening = (L::splat(1.0) - cosine * cosine).max(L::splat(NARROWEST_WEDGE));
        let slip = (normal - self.support * cosine) * (push / opening);
        self.support = Vec3::select(pushes, normal, self.support);
        Vec3::select(pushes & cosine.lt(L::zero()), slip, change)
    }

    /// Returns whether any lane touches.
    #[inline(always)]
    fn collide(&mut self, obstacle: &Placed, h: f32, tally: &mut Tally, block: usize, part: Part<L>) -> bool {
        let zero = L::zero();
        let near = self.may_reach(obstacle, h) & self.inverse_mass.gt(zero);
        if !near.any() {
            return false;
        }

        let margin = obstacle.skin * TOUCH_MARGIN;
        let rotation = Mat3::<L>::splat(obstacle.rotation.to_cols_array_2d());
        let (offset, mut near) =
            (self.position - Vec3::splat(obstacle.position), obstacle.exempt.remove_from::<L>(near, block, part));
        let (motion, normal, clearance, gap);
        if obstacle.level.is_some() {
            // It is its own tangent plane, and needs no frame.
            (motion, normal) = (self.velocity - Vec3::splat(obstacle.velocity), rotation.y);
            clearance = offset.dot(normal) - obstacle.skin;
            gap = clearance;
        } else {
            let start = rotation.transpose() * offset;
            let surface = Vec3::splat(obstacle.velocity) + Vec3::splat(obstacle.angular_velocity).cross(start);
            motion = rotation.transpose() * self.velocity - surface;
            clearance = obstacle.primitive.distance(start).0 - obstacle.skin;
            let speed = motion.length();
            near = near & clearance.le(speed * h + margin);
            if !near.any() {
                return false;
            }
            let free_time = (clearance / speed).clamp(zero, L::splat(h));
            let distance;
            (distance, normal) = obstacle.primitive.distance(start + motion * free_time);
            gap = distance - obstacle.skin - motion.dot(normal) * free_time;
        }
        let approach = -motion.dot(normal);
        let push = normal_push(obstacle, gap, clearance, approach, h).keep(near);
        let touches = near & (push.gt(zero) | clearance.le(L::splat(margin)));
        if !touches.any() {
            return false;
        }

        let slide = motion + normal * approach;
        let slide_speed = slide.length();
        let sticks = slide_speed.le(push * obstacle.static_friction);
        let braking = L::select(sticks, L::splat(1.0), push * obstacle.dynamic_friction / slide_speed);
        let change = normal * push - slide * braking;
        let mut change = if obstacle.level.is_some() { change } else { rotation * change }.keep(push.gt(zero));
        if obstacle.is_limb {
            change = self.slip_from_wedge(change, rotation * normal, push);
        }
        self.velocity += change;
        self.push += change;

        let mass = (L::splat(1.0) / self.inverse_mass).keep(touches);
        let impulse = change * mass;
        (Vec3::load(&tally.impulse, part) + impulse).store(&mut tally.impulse, part);
        (Vec3::load(&tally.angular_impulse, part) + self.position.cross(impulse))
            .store(&mut tally.angular_impulse, part);
        (L::load(&tally.mass, part) + mass).store(&mut tally.mass, part);
        true
    }
}

/// The change of velocity along the normal.
#[inline(always)]
fn normal_push<L: Lanes>(obstacle: &Placed, gap: L, clearance: L, approach: L, h: f32) -> L {
    // A spring acts within the skin, and the contact turns rigid at the particle itself.
    let give = if obstacle.spring.is_some() { obstacle.skin } else { 0.0 };
    let overlap = -(clearance + give);
    let haste = h * if obstacle.is_limb { LIMB_HASTE } else { 1.0 };
    let left_for_later =
        (overlap - (overlap * (RECOVERY * haste).min(1.0)).min(L::splat(ESCAPE_SPEED * haste))).max(L::zero());
    let mut push = approach - (gap + give + left_for_later) * (1.0 / h);
    if let Some(spring) = obstacle.spring {
        let arrives = (approach * h).gt(gap);
        let depth = (-gap).min(L::splat(give));
        push = push.max((depth * spring.per_depth + approach * spring.per_speed).keep(arrives));
    } else if obstacle.restitution > 0.0 {
        let bounces = push.gt(L::zero()) & approach.gt(L::splat(BOUNCE_SPEED));
        push = push.max((approach * (1.0 + obstacle.restitution)).keep(bounces));
    }
    push.max(L::zero())
}
