//! Contact rows: push-only along a normal, with Coulomb friction across it.
//!
//! The narrow phase gives the gap `g'` that each contact would have after the substep `h` at the present normal speed
//! `u₀`. A row raises its speed `u` to the target `u* = u₀ + (g* - g') / h`, where `g*` is the gap wanted. With impulse
//! `λ`, response `K` and softness `γ`:
//!
//! ```text
//! λ ← max(0, λ + (u* - u - γ λ) / (K + γ))
//! ```
//!
//! A rigid row has `γ = 0`. An implicit spring `k` with damping `c` has `γ = 1 / (h (h k + c))` (Catto, "Soft
//! Constraints", 2011). Friction takes all of the sliding speed if `μs λ` is enough for that, and else acts with `μd λ`.
//!
//! Between two looks of the narrow phase a row keeps its anchors and its normal, and follows its gap along that normal.

use glam::Vec3;
use pliant_geometry::math;
use pliant_state::{record, state};

use super::{Anchor, Sides};

/// The share of an overlap that a row undoes in one substep at most.
const RECOVERY: f32 = 0.25;

/// Impacts slower than this, in m/s, do not bounce, so that things come to rest.
const BOUNCE_SPEED: f32 = 1.0;

/// A row's impulse is carried into the next substep once it has pushed in this many in a row. An impact is over by
/// then: applied a second time, it would throw the two sides apart.
const SETTLED_SUBSTEPS: u8 = 3;

/// A smaller impulse, in N·s, is not carried, so that none decays into the denormals.
const LEAST_IMPULSE: f32 = 1e-25;

/// Marks the key of a spring's row. The rigid row behind it has the plain key.
const SPRING_KEY: u64 = 1 << 63;

/// A place where two sides touch, or will.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// Names it from substep to substep; below 2⁶³.
    pub key: u64,
    /// The point on each side.
    pub anchors: [Anchor; 2],
    /// The unit direction in which the first side is pushed.
    pub normal: Vec3,
    /// The room between them now, in metres.
    pub gap: f32,
    /// The room after the substep, at the velocities that the sides have now.
    pub next_gap: f32,
    /// The overlap, in metres, at which a spring turns rigid.
    pub give: f32,
    /// Its share of the pair's spring, from 0 to 1.
    pub share: f32,
}

/// How all contacts of one pair behave.
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactLaw {
    /// The ratio of sideways to normal force at which sliding starts.
    pub static_friction: f32,
    /// That ratio while sliding.
    pub dynamic_friction: f32,
    /// The bounce, from 0 to 1.
    pub restitution: f32,
    /// The one spring that the pair's contacts share, if it is compliant.
    pub spring: Option<ContactSpring>,
    /// The speed, in m/s, at which an overlap is undone at most.
    pub escape_speed: f32,
    /// The share of an overlap that is undone in a second at most.
    pub recovery: f32,
}

/// A push-only spring.
#[derive(Clone, Copy, Debug)]
pub struct ContactSpring {
    /// In N/m.
    pub stiffness: f32,
    /// In N·s/m.
    pub damping: f32,
}

/// One contact's row.
#[derive(Clone, Copy, Debug)]
pub struct ContactRow {
    key: u64,
    anchors: [Anchor; 2],
    normal: Vec3,
    push: f32,
    friction: Vec3,
    target: f32,
    /// The least target, which an impact keeps for the rest of its substep.
    bounce: f32,
    /// The gap, less the anchors' travel along the normal.
    offset: f32,
    /// The overlap at which a rigid row begins to push.
    give: f32,
    softness: f32,
    mass: f32,
    sliding_mass: f32,
    /// The index of its meeting.
    meeting: u32,
    /// How many substeps before this one it has pushed in without a break.
    age: u8,
}

record!(ContactRow {
    key,
    anchors,
    normal,
    push,
    friction,
    target,
    bounce,
    offset,
    give,
    softness,
    mass,
    sliding_mass,
    meeting,
    age
});

impl ContactRow {
    /// The index of the meeting that it was made from, in the last [`prepare`](ContactRows::prepare).
    pub fn meeting(&self) -> usize {
        self.meeting as usize
    }

    /// The point on each side.
    pub fn anchors(&self) -> &[Anchor; 2] {
        &self.anchors
    }

    /// The unit direction in which the first side is pushed.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// The impulse on the first side in this substep, in N·s.
    #[inline]
    pub fn impulse(&self) -> Vec3 {
        self.normal * self.push + self.friction
    }

    /// Whether it pushes.
    pub fn is_loaded(&self) -> bool {
        self.push > 0.0
    }

    /// The gap, in metres, that it will have after a substep of `h` seconds at the present velocities.
    #[inline]
    pub fn next_gap(&self, sides: &Sides, h: f32) -> f32 {
        self.offset + self.normal.dot(sides.travel(&self.anchors) + sides.velocity(&self.anchors) * h)
    }

    /// Sets the masses. `false` if nothing there can move.
    #[inline]
    fn weigh(&mut self, sides: &Sides) -> bool {
        let along = sides.inverse_mass(&self.anchors, self.normal);
        // One mass for every direction of sliding keeps friction opposed to it.
        let across = if sides.is_isotropic() {
            along
        } else {
            let (first, second) = math::tangents(self.normal);
            math::max(sides.inverse_mass(&self.anchors, first), sides.inverse_mass(&self.anchors, second))
        };
        let invert = |inverse: f32| if inverse > 0.0 { 1.0 / inverse } else { 0.0 };
        (self.mass, self.sliding_mass) = (invert(along + self.softness), invert(across));
        along > 0.0 && self.mass > 0.0
    }

    /// Sets the target, given the `gap` now and the `still_gap` that the substep would end with at no normal speed.
    #[inline(always)]
    fn aim(&mut self, sides: &Sides, law: &ContactLaw, [gap, still_gap]: [f32; 2], h: f32) {
        if let Some(spring) = law.spring.filter(|_| self.softness > 0.0) {
            // Across a gap that will not close, the damper would push already.
            let gain = if still_gap > 0.0 { h * spring.stiffness } else { h * spring.stiffness + spring.damping };
            self.target = -spring.stiffness * still_gap / gain;
            return;
        }
        if law.restitution > 0.0 && self.age == 0 {
            let speed = self.normal.dot(sides.velocity(&self.anchors));
            if speed < -BOUNCE_SPEED && still_gap + h * speed < 0.0 {
                self.bounce = math::max(-law.restitution * speed, self.bounce);
            }
        }
        let overlap = math::max(-gap - self.give, 0.0);
        let wanted =
            math::min(math::min(law.recovery * h, RECOVERY) * overlap, law.escape_speed * h) - overlap - self.give;
        self.target = math::max((wanted - still_gap) / h, self.bounce);
    }

    /// Returns the square of the speed by which it corrected its anchors.
    #[inline(always)]
    fn solve(&mut self, sides: &mut Sides, law: &ContactLaw) -> f32 {
        let velocity = sides.velocity(&self.anchors);
        let speed = self.normal.dot(velocity);
        let push = math::max(self.push + (self.target - speed - self.softness * self.push) * self.mass, 0.0);
        if push == 0.0 && self.push == 0.0 {
            return 0.0;
        }
        let mut friction = self.friction - (velocity - self.normal * speed) * self.sliding_mass;
        let (needed, limit) = (friction.length_squared(), law.static_friction * push);
        if needed > limit * limit {
            friction *= law.dynamic_friction * push / needed.sqrt();
        }
        let change = self.normal * (push - self.push) + (friction - self.friction);
        sides.push(&self.anchors, change);
        (self.push, self.friction) = (push, friction);
        (change * (1.0 / self.mass)).length_squared()
    }
}

/// The contacts of one pair. Their impulses are state.
///
/// A substep is [`warm_start`](Self::warm_start) before the interiors. After them, the old rows [`advance`](Self::advance);
/// or every pair that has new contacts does [`prepare`](Self::prepare) and then [`replace`](Self::replace), which may be
/// repeated. Last, they [`solve`](Self::solve) as often as needed. A pair with no rows and no meetings needs none of this.
#[derive(Clone, Debug, Default)]
pub struct ContactRows {
    rows: Vec<ContactRow>,
    prepared: Vec<ContactRow>,
    /// The keys of the loaded rows and their indices, sorted.
    index: Vec<(u64, u32)>,
    /// The substep that the impulses belong to, in seconds.
    h: f32,
}

state!(ContactRows { memory: [rows, h], cache: [prepared, index], new: |_| Ok(ContactRows::default()) });

impl ContactRows {
    /// Whether they name no particle beyond each side's count, as they must not after they are read from a file.
    pub fn suit(&self, counts: [usize; 2]) -> bool {
        let mut anchors = self.rows.iter().flat_map(|row| row.anchors.iter().zip(counts));
        anchors.all(|(anchor, count)| anchor.particles().all(|(particle, _)| (particle as usize) < count))
            && self.rows.iter().all(|row| row.age <= SETTLED_SUBSTEPS)
    }

    /// The rows.
    pub fn rows(&self) -> &[ContactRow] {
        &self.rows
    }

    /// Drops all rows and keeps the memory.
    pub fn clear(&mut self) {
        self.rows.clear();
    }

    /// What later substeps depend on, for each loaded row: its key, its age in substeps, and its impulse in N·s.
    pub fn state(&self) -> impl Iterator<Item = (u64, u8, Vec3)> {
        self.rows.iter().filter(|row| row.is_loaded()).map(|row| (row.key, row.age, row.impulse()))
    }

    /// Begins a substep of `h` seconds with the share `carried` of the forces that have lasted.
    pub fn warm_start(&mut self, sides: &mut Sides, carried: f32, h: f32) {
        let scale = carried * h / std::mem::replace(&mut self.h, h);
        for row in &mut self.rows {
            row.age = if row.is_loaded() { (row.age + 1).min(SETTLED_SUBSTEPS) } else { 0 };
            row.bounce = f32::MIN;
            if row.age == SETTLED_SUBSTEPS && row.push * scale > LEAST_IMPULSE {
                (row.push, row.friction) = (row.push * scale, row.friction * scale);
                sides.load(&row.anchors, row.impulse());
            } else {
                (row.push, row.friction) = (0.0, Vec3::ZERO);
            }
        }
    }

    /// Takes the rows on to this substep. They must have been prepared in this frame.
    pub fn advance(&mut self, sides: &Sides, law: &ContactLaw) {
        let stiff = sides.has_stiff_side();
        for row in &mut self.rows {
            if stiff {
                row.weigh(sides);
            }
            let gap = row.offset + row.normal.dot(sides.travel(&row.anchors));
            row.aim(sides, law, [gap; 2], self.h);
        }
    }

    /// Makes rows for these meetings, which inherit impulses by key, in a substep of `h` seconds. It changes no velocity.
    pub fn prepare(&mut self, sides: &Sides, law: &ContactLaw, meetings: &[Meeting], h: f32) {
        self.index.clear();
        let remembered = self.rows.iter().zip(0..).filter(|(row, _)| row.is_loaded() || row.age > 0);
        self.index.extend(remembered.map(|(row, index)| (row.key, index)));
        self.index.sort_unstable();
        self.prepared.clear();
        self.h = h;
        for (meeting, index) in meetings.iter().zip(0..) {
            let Meeting { key, anchors, normal, .. } = *meeting;
            let still_gap = meeting.next_gap - h * normal.dot(sides.velocity(&anchors));
            let row = ContactRow {
                key,
                anchors,
                normal,
                push: 0.0,
                friction: Vec3::ZERO,
                target: 0.0,
                bounce: f32::MIN,
                offset: still_gap - normal.dot(sides.travel(&anchors)),
                give: if law.spring.is_some() { meeting.give } else { 0.0 },
                softness: 0.0,
                mass: 0.0,
                sliding_mass: 0.0,
                meeting: index,
                age: 0,
            };
            if row.give.is_finite() {
                self.adopt(row, sides, law, [meeting.gap, still_gap]);
            }
            if let Some(spring) = law.spring.filter(|_| meeting.share > 0.0) {
                let softness = 1.0 / (h * (h * spring.stiffness + spring.damping) * meeting.share);
                let softness = math::max(softness, f32::MIN_POSITIVE);
                self.adopt(ContactRow { key: key | SPRING_KEY, softness, ..row }, sides, law, [meeting.gap, still_gap]);
            }
        }
    }

    #[inline]
    fn adopt(&mut self, mut row: ContactRow, sides: &Sides, law: &ContactLaw, gaps: [f32; 2]) {
        if !row.weigh(sides) {
            return;
        }
        if let Ok(found) = self.index.binary_search_by_key(&row.key, |&(key, _)| key) {
            let old = &self.rows[self.index[found].1 as usize];
            if old.normal.dot(row.normal) > 0.0 {
                let impulse = old.impulse();
                row.push = math::max(impulse.dot(row.normal), 0.0);
                row.friction = if row.is_loaded() { impulse - row.normal * row.push } else { Vec3::ZERO };
                (row.age, row.bounce) = (old.age, old.bounce);
            }
        }
        row.aim(sides, law, gaps, self.h);
        self.prepared.push(row);
    }

    /// Takes back the old rows' impulses, and applies those that the prepared rows have inherited.
    pub fn replace(&mut self, sides: &mut Sides) {
        self.rows.iter().filter(|row| row.is_loaded()).for_each(|row| sides.push(&row.anchors, -row.impulse()));
        std::mem::swap(&mut self.rows, &mut self.prepared);
        self.rows.iter().filter(|row| row.is_loaded()).for_each(|row| sides.push(&row.anchors, row.impulse()));
    }

    /// Corrects each row once, last first if `backwards`. Returns the greatest correction, in m/s.
    pub fn solve(&mut self, sides: &mut Sides, law: &ContactLaw, backwards: bool) -> f32 {
        let (count, mut greatest) = (self.rows.len(), 0.0);
        for index in 0..count {
            let row = &mut self.rows[if backwards { count - 1 - index } else { index }];
            greatest = math::max(row.solve(sides, law), greatest);
        }
        greatest.sqrt()
    }
}
