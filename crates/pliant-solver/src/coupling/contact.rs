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

use glam::Vec3;
use pliant_geometry::math;

use super::{Anchor, Sides};

/// The share of an overlap that a row undoes in one substep.
const RECOVERY: f32 = 0.25;

/// Impacts slower than this, in m/s, do not bounce, so that things come to rest.
const BOUNCE_SPEED: f32 = 1.0;

/// A row's impulse is carried into the next substep once it has pushed in this many in a row. An impact is over by
/// then: applied a second time, it would throw the two sides apart.
const SETTLED_SUBSTEPS: u8 = 3;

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
    softness: f32,
    mass: f32,
    sliding_mass: f32,
    /// The index of its meeting.
    meeting: u32,
    /// How many substeps before this one it has pushed in without a break.
    age: u8,
}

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

    /// How much faster, in m/s, the sides must part to keep it. A spring asks for nothing.
    pub fn lacking_speed(&self, sides: &Sides) -> f32 {
        if self.softness > 0.0 { 0.0 } else { self.target - self.normal.dot(sides.velocity(&self.anchors)) }
    }

    /// Returns by how much the normal speed changed.
    #[inline]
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
        let change = push - self.push;
        sides.push(&self.anchors, self.normal * change + (friction - self.friction));
        (self.push, self.friction) = (push, friction);
        change.abs() / self.mass
    }
}

/// The contacts of one pair. Their impulses are state.
///
/// A substep is [`warm_start`](Self::warm_start) before the interiors. After them it is [`prepare`](Self::prepare) for
/// every pair, [`replace`](Self::replace) for every pair, and [`solve`](Self::solve) as often as needed; these three
/// may be repeated.
#[derive(Clone, Debug, Default)]
pub struct ContactRows {
    rows: Vec<ContactRow>,
    prepared: Vec<ContactRow>,
    /// The keys of the loaded rows and their indices, sorted.
    index: Vec<(u64, u32)>,
    /// The substep that the impulses belong to, in seconds.
    h: f32,
}

impl ContactRows {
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
        self.rows.retain_mut(|row| {
            if !row.is_loaded() {
                return false;
            }
            (row.age, row.bounce) = ((row.age + 1).min(SETTLED_SUBSTEPS), f32::MIN);
            let scale = if row.age == SETTLED_SUBSTEPS { scale } else { 0.0 };
            (row.push, row.friction) = (row.push * scale, row.friction * scale);
            if row.is_loaded() {
                sides.load(&row.anchors, row.impulse());
            }
            true
        });
    }

    /// Makes rows for these meetings, which inherit impulses by key. It changes no velocity.
    pub fn prepare(&mut self, sides: &Sides, law: &ContactLaw, meetings: impl Iterator<Item = Meeting>) {
        self.index.clear();
        self.index.extend(self.rows.iter().zip(0..).map(|(row, index)| (row.key, index)));
        self.index.sort_unstable();
        self.prepared.clear();
        let h = self.h;
        for (meeting, index) in meetings.zip(0..) {
            let Some(row) = bare_row(sides, &meeting, index) else { continue };
            let speed = row.normal.dot(sides.velocity(&row.anchors));
            // The gap that the substep would end with at no normal speed.
            let still_gap = meeting.next_gap - h * speed;
            let give = if law.spring.is_some() { meeting.give } else { 0.0 };
            if give.is_finite() {
                let overlap = math::max(-meeting.gap - give, 0.0);
                let wanted = math::min(RECOVERY * overlap, law.escape_speed * h) - overlap - give;
                let bounces = law.restitution > 0.0 && meeting.next_gap < 0.0 && speed < -BOUNCE_SPEED;
                let bounce = if bounces { -law.restitution * speed } else { f32::MIN };
                self.adopt(ContactRow { target: (wanted - still_gap) / h, bounce, ..row });
            }
            if let Some(spring) = law.spring.filter(|_| meeting.share > 0.0) {
                let gain = h * spring.stiffness + spring.damping;
                let softness = 1.0 / (h * gain * meeting.share);
                let (target, mass) = (-spring.stiffness * still_gap / gain, 1.0 / (1.0 / row.mass + softness));
                if mass > 0.0 {
                    self.adopt(ContactRow { key: row.key | SPRING_KEY, target, softness, mass, ..row });
                }
            }
        }
    }

    #[inline]
    fn adopt(&mut self, mut row: ContactRow) {
        if let Ok(found) = self.index.binary_search_by_key(&row.key, |&(key, _)| key) {
            let old = &self.rows[self.index[found].1 as usize];
            if old.normal.dot(row.normal) > 0.0 {
                let impulse = old.impulse();
                row.push = math::max(impulse.dot(row.normal), 0.0);
                row.friction = if row.is_loaded() { impulse - row.normal * row.push } else { Vec3::ZERO };
                row.age = old.age;
                if old.age > 0 || old.is_loaded() {
                    row.bounce = old.bounce;
                }
            }
        }
        row.target = math::max(row.target, row.bounce);
        self.prepared.push(row);
    }

    /// Takes back the old rows' impulses, and applies those that the prepared rows have inherited.
    pub fn replace(&mut self, sides: &mut Sides) {
        self.rows.iter().filter(|row| row.is_loaded()).for_each(|row| sides.push(&row.anchors, -row.impulse()));
        std::mem::swap(&mut self.rows, &mut self.prepared);
        self.rows.iter().filter(|row| row.is_loaded()).for_each(|row| sides.push(&row.anchors, row.impulse()));
    }

    /// Corrects each row once, last first if `backwards`. Returns the greatest change of a normal speed, in m/s.
    pub fn solve(&mut self, sides: &mut Sides, law: &ContactLaw, backwards: bool) -> f32 {
        let (count, mut greatest) = (self.rows.len(), 0.0);
        for index in 0..count {
            let row = &mut self.rows[if backwards { count - 1 - index } else { index }];
            greatest = math::max(row.solve(sides, law), greatest);
        }
        greatest
    }
}

/// A rigid row with no target or impulse; `None` if nothing there can move.
#[inline]
fn bare_row(sides: &Sides, meeting: &Meeting, index: u32) -> Option<ContactRow> {
    let Meeting { key, anchors, normal, .. } = *meeting;
    let along = sides.inverse_mass(&anchors, normal);
    // One mass for every direction of sliding keeps friction opposed to it.
    let across = if sides.is_isotropic() {
        along
    } else {
        let (first, second) = math::tangents(normal);
        math::max(sides.inverse_mass(&anchors, first), sides.inverse_mass(&anchors, second))
    };
    (along > 0.0).then(|| ContactRow {
        key,
        anchors,
        normal,
        push: 0.0,
        friction: Vec3::ZERO,
        target: 0.0,
        bounce: f32::MIN,
        softness: 0.0,
        mass: 1.0 / along,
        sliding_mass: if across > 0.0 { 1.0 / across } else { 0.0 },
        meeting: index,
        age: 0,
    })
}
