//! What a row pushes on.

use glam::{Mat3, Vec3, Vec4};
use pliant_simd::Row;
use pliant_state::{require, state};

use crate::ParticlesMut;
use crate::elastic::Response;
use crate::rigid::{Bodies, BodyIndex};

/// A deformable, as rows see it.
pub trait ParticleSet {
    /// Its particles and, if it is stiff and its interior has been solved, how it answers impulses.
    fn coupled(&mut self) -> (ParticlesMut<'_>, Option<&mut Response>);
}

/// One of the things in [`Movers`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mover {
    /// The deformable with this index.
    Particles(u32),
    /// A rigid body, dynamic or not.
    Body(BodyIndex),
    /// Motion that nothing can change.
    Prescribed {
        /// Of the point that arms start from, in m/s.
        velocity: Vec3,
        /// In rad/s.
        angular_velocity: Vec3,
    },
}

/// One end of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    /// What is there.
    pub mover: Mover,
    /// Whether this pair's impulses move it. A one-way pair has one end that does not yield.
    pub yields: bool,
}

/// A point of a side: up to four weighted particles, or an arm from a body's centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Anchor {
    particles: [u32; 4],
    weights: [f32; 4],
    count: u32,
    arm: Vec3,
}

state!(Anchor {
    kept: [particles, weights, count, arm],
    new: |_| Ok(Anchor::default()),
    check: |anchor| require(anchor.count <= 4, "an anchor has at most four particles"),
});

impl Anchor {
    /// The weighted sum of some particles. Those without weight are left out, and so are all after the fourth.
    #[inline]
    pub fn among(particles: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let mut anchor = Self::default();
        for (slot, (particle, weight)) in particles.into_iter().filter(|&(_, weight)| weight != 0.0).take(4).enumerate()
        {
            (anchor.particles[slot], anchor.weights[slot]) = (particle, weight);
            anchor.count += 1;
        }
        anchor
    }

    /// The point at `arm` metres from a body's centre, along the world's axes.
    #[inline]
    pub fn at(arm: Vec3) -> Self {
        Self { arm, ..Self::default() }
    }

    /// The particles and their weights.
    #[inline]
    pub fn particles(&self) -> impl Iterator<Item = (u32, f32)> {
        (0..self.count.min(4) as usize).map(|slot| (self.particles[slot], self.weights[slot]))
    }

    #[inline(always)]
    fn blend(&self, value: impl Fn(u32) -> Vec3) -> Vec3 {
        self.particles().fold(Vec3::ZERO, |sum, (particle, weight)| sum + value(particle) * weight)
    }

    #[inline(always)]
    fn blend_rows(&self, rows: &[Row]) -> Vec3 {
        self.particles().fold(Vec4::ZERO, |sum, (at, weight)| sum + Vec4::from(rows[at as usize]) * weight).truncate()
    }

    /// The offset from a body's centre, in metres; zero on particles.
    pub fn arm(&self) -> Vec3 {
        self.arm
    }
}

/// A rigid motion while a pair's rows run.
#[derive(Clone, Copy, Debug)]
struct Rigid {
    velocity: Vec3,
    spin: Vec3,
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
    /// How far it has moved and turned in this frame.
    travel: [Vec3; 2],
    /// The impulse and the angular impulse that it has taken.
    taken: [Vec3; 2],
}

#[derive(Debug)]
enum Side<'a> {
    Particles(ParticlesMut<'a>),
    Stiff(ParticlesMut<'a>, &'a mut Response),
    Rigid(Rigid),
    Still,
}

impl<'a> Side<'a> {
    fn of_set(set: &'a mut impl ParticleSet, is_bare: bool) -> Self {
        match set.coupled() {
            (particles, Some(response)) if !is_bare => Self::Stiff(particles, response),
            (particles, _) => Self::Particles(particles),
        }
    }

    fn of_rigid(mover: Mover, bodies: &Bodies) -> Self {
        let (velocity, spin, inverse_mass, inverse_inertia) = match mover {
            Mover::Body(body) if body != BodyIndex::WORLD => (
                bodies.velocity(body),
                bodies.angular_velocity(body),
                bodies.inverse_mass(body),
                bodies.inverse_inertia(body),
            ),
            Mover::Prescribed { velocity, angular_velocity } => (velocity, angular_velocity, Vec3::ZERO, Mat3::ZERO),
            _ => return Self::Still,
        };
        let travel =
            if let Mover::Body(body) = mover { [bodies.shift(body), bodies.sweep(body)] } else { [Vec3::ZERO; 2] };
        Self::Rigid(Rigid { velocity, spin, inverse_mass, inverse_inertia, travel, taken: [Vec3::ZERO; 2] })
    }

    #[inline(always)]
    fn velocity(&self, anchor: &Anchor) -> Vec3 {
        match self {
            Self::Particles(particles) => anchor.blend_rows(particles.velocities),
            Self::Stiff(_, response) => anchor.blend(|particle| response.velocity(particle)),
            Self::Rigid(rigid) => rigid.velocity + rigid.spin.cross(anchor.arm),
            Self::Still => Vec3::ZERO,
        }
    }

    #[inline(always)]
    fn travel(&self, anchor: &Anchor) -> Vec3 {
        match self {
            Self::Particles(particles) | Self::Stiff(particles, _) => anchor.blend_rows(particles.positions),
            Self::Rigid(rigid) => rigid.travel[0] + rigid.travel[1].cross(anchor.arm),
            Self::Still => Vec3::ZERO,
        }
    }

    #[inline(always)]
    fn inverse_mass(&self, anchor: &Anchor, direction: Vec3) -> f32 {
        match self {
            Self::Particles(particles) => {
                anchor.particles().map(|(at, weight)| weight * weight * particles.positions[at as usize][3]).sum()
            }
            Self::Stiff(_, response) => {
                response.inverse_mass(&anchor.particles[..anchor.count as usize], &anchor.weights, direction)
            }
            Self::Rigid(rigid) => {
                let lever = anchor.arm.cross(direction);
                direction.dot(rigid.inverse_mass * direction) + lever.dot(rigid.inverse_inertia * lever)
            }
            Self::Still => 0.0,
        }
    }

    #[inline(always)]
    fn push(&mut self, anchor: &Anchor, impulse: Vec3) {
        match self {
            Self::Stiff(_, response) => {
                anchor.particles().for_each(|(at, weight)| response.apply(at, impulse * weight))
            }
            _ => self.load(anchor, impulse),
        }
    }

    #[inline(always)]
    fn load(&mut self, anchor: &Anchor, impulse: Vec3) {
        match self {
            Self::Particles(particles) | Self::Stiff(particles, _) => {
                for (particle, weight) in anchor.particles() {
                    let (gain, row) = (
                        weight * particles.positions[particle as usize][3],
                        &mut particles.velocities[particle as usize],
                    );
                    *row = (Vec4::from(*row) + impulse.extend(0.0) * gain).into();
                }
            }
            Self::Rigid(rigid) => {
                let angular_impulse = anchor.arm.cross(impulse);
                rigid.velocity += rigid.inverse_mass * impulse;
                rigid.spin += rigid.inverse_inertia * angular_impulse;
                rigid.taken = [rigid.taken[0] + impulse, rigid.taken[1] + angular_impulse];
            }
            Self::Still => {}
        }
    }
}

/// The two sides of a pair while its rows run. An impulse, in N·s, acts on the first, and its opposite on the second.
#[derive(Debug)]
pub struct Sides<'a> {
    sides: [Side<'a>; 2],
    /// The index of the second side: 0 if a deformable meets itself.
    second: usize,
    yields: [bool; 2],
}

impl Sides<'_> {
    /// The velocity of the first anchor less that of the second, in m/s.
    #[inline(always)]
    pub fn velocity(&self, [a, b]: &[Anchor; 2]) -> Vec3 {
        self.sides[0].velocity(a) - self.sides[self.second].velocity(b)
    }

    /// The sum of that velocity over the frame so far, in metres, plus a constant. Prescribed motion does not count.
    #[inline(always)]
    pub fn travel(&self, [a, b]: &[Anchor; 2]) -> Vec3 {
        self.sides[0].travel(a) - self.sides[self.second].travel(b)
    }

    /// Whether a side is a stiff body, whose answer to an impulse changes from substep to substep.
    #[inline]
    pub fn has_stiff_side(&self) -> bool {
        self.sides.iter().any(|side| matches!(side, Side::Stiff(..)))
    }

    /// How much that velocity changes along a unit `direction` for each unit of impulse along it, in 1/kg.
    #[inline(always)]
    pub fn inverse_mass(&self, [a, b]: &[Anchor; 2], direction: Vec3) -> f32 {
        let first = if self.yields[0] { self.sides[0].inverse_mass(a, direction) } else { 0.0 };
        first + if self.yields[1] { self.sides[self.second].inverse_mass(b, direction) } else { 0.0 }
    }

    /// Whether the [`inverse_mass`](Self::inverse_mass) is the same in every direction.
    #[inline]
    pub fn is_isotropic(&self) -> bool {
        self.sides.iter().all(|side| matches!(side, Side::Particles(_) | Side::Still))
    }

    /// Applies an impulse after the interiors are solved.
    #[inline(always)]
    pub fn push(&mut self, [a, b]: &[Anchor; 2], impulse: Vec3) {
        if self.yields[0] {
            self.sides[0].push(a, impulse);
        }
        if self.yields[1] {
            self.sides[self.second].push(b, -impulse);
        }
    }

    /// Applies an impulse before the interiors are solved, which will spread it.
    #[inline(always)]
    pub fn load(&mut self, [a, b]: &[Anchor; 2], impulse: Vec3) {
        if self.yields[0] {
            self.sides[0].load(a, impulse);
        }
        if self.yields[1] {
            self.sides[self.second].load(b, -impulse);
        }
    }
}

/// Everything that the rows of one island can push.
#[derive(Debug)]
pub struct Movers<'a, S> {
    /// The deformables.
    pub sets: &'a mut [S],
    /// The rigid bodies.
    pub bodies: &'a mut Bodies,
}

impl<S: ParticleSet> Movers<'_, S> {
    /// Lends `work` the two sides of a pair, which may be one deformable twice.
    ///
    /// # Panics
    /// If an end names something that is not here.
    pub fn with_sides<T>(&mut self, ends: &[End; 2], work: impl FnOnce(&mut Sides<'_>) -> T) -> T {
        self.lend(ends, false, work)
    }

    /// The same, but a stiff body is only its particles, as it is before its solve and after its finish.
    pub(crate) fn with_bare_sides<T>(&mut self, ends: &[End; 2], work: impl FnOnce(&mut Sides<'_>) -> T) -> T {
        self.lend(ends, true, work)
    }

    fn lend<T>(&mut self, ends: &[End; 2], is_bare: bool, work: impl FnOnce(&mut Sides<'_>) -> T) -> T {
        let sets = match sets_of(ends) {
            [Some(a), Some(b)] => {
                self.sets.get_disjoint_mut([a, b]).expect("both deformables are in the island").map(Some)
            }
            [Some(a), None] => [Some(&mut self.sets[a]), None],
            [None, b] => [None, b.map(|b| &mut self.sets[b])],
        };
        let (outcome, reactions) = lend(sets, self.bodies, ends, is_bare, work);
        reactions.apply(ends, self.bodies);
        outcome
    }
}

/// The deformable at each end. One that meets itself is at the first only.
#[inline]
pub(super) fn sets_of(ends: &[End; 2]) -> [Option<usize>; 2] {
    let [a, b] = ends.map(|end| if let Mover::Particles(set) = end.mover { Some(set as usize) } else { None });
    [a, b.filter(|_| a != b)]
}

/// Lends `work` the two sides of a pair, given what [`sets_of`] names. Bodies are left as they were.
#[inline]
pub(super) fn lend<T>(
    [first, second]: [Option<&mut impl ParticleSet>; 2],
    bodies: &Bodies,
    ends: &[End; 2],
    is_bare: bool,
    work: impl FnOnce(&mut Sides<'_>) -> T,
) -> (T, Reactions) {
    let meets_itself = first.is_some() && ends[0].mover == ends[1].mover;
    let sides = [(first, ends[0]), (second, ends[1])].map(|(set, end)| match set {
        Some(set) => Side::of_set(set, is_bare),
        None => Side::of_rigid(end.mover, bodies),
    });
    let mut sides = Sides { sides, second: usize::from(!meets_itself), yields: ends.map(|end| end.yields) };
    let outcome = work(&mut sides);
    let taken = |side: &Side| if let Side::Rigid(rigid) = side { rigid.taken } else { [Vec3::ZERO; 2] };
    (outcome, Reactions(sides.sides.each_ref().map(taken)))
}

/// The impulse and the angular impulse that each end of a pair has taken, if it is a body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reactions([[Vec3; 2]; 2]);

impl Reactions {
    #[inline]
    pub fn apply(&self, ends: &[End; 2], bodies: &mut Bodies) {
        for (end, &[impulse, angular_impulse]) in ends.iter().zip(&self.0) {
            if let Mover::Body(body) = end.mover {
                bodies.push(body, impulse, angular_impulse);
            }
        }
    }
}
