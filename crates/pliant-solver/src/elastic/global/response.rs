//! How coupling rows see a stiff body.
//!
//! The true answer to an impulse is `(M + h² K)⁻¹`, which moves every particle and is too dear for a row. Rows get the
//! rigid part exactly, so that the body lands hard, and for the rest one compliance per particle. No fixed compliance
//! will do: too little and a patch of rows overshoots together, too much and the rows learn their load slowly. So a
//! particle first gets a bound that no load can exceed. Once rows hold it, it gets what their impulses really caused.
//!
//! After the rows, their impulses go through the factorisation once. The particles still end where the rows wanted
//! them, so that nothing passes through anything, and the difference is kept as a *dent* that the elements do not see.
//! Were it strain, a stiff body would throw it off in one substep, and leap. A dent has no mass and closes gently.
//! Only a bulge towards its load closes at once, or the rows would go on pushing a body that has left, and it would hop.

use glam::Vec3;
use pliant_geometry::math::{max, min};
use pliant_simd::Row;
use pliant_state::state;

use super::inverse::Inverse;
use crate::elastic::field::{self, row, xyz};
use crate::elastic::inertia::{Inertia, Mobility, Motion};
use crate::{ParticlesMut, ParticlesRef};

/// The greatest share of its dent that a held particle loses in a substep, some time after an impact...
const RECOVERY: f32 = 0.032;

/// ...and the share in the long run. A closing dent pushes, and always a little late, so any more would set a stack rocking.
const LASTING_RECOVERY: f32 = 0.001;

/// Substeps after an impact at which recovery is greatest. Under the impact's own load, it would throw the body.
const RECOVERY_PEAK: f32 = 80.0;

/// Substeps after which it is over. It has then left `e⁻¹⁰` of the dent.
const RECOVERY_END: f32 = 640.0;

/// A dent that deepens by this share of an element in one substep is an impact.
const IMPACT: f32 = 0.005;

/// Substeps for which a particle counts as held after its last impulse, so that a flickering contact stays held.
const HOLD: f32 = 16.0;

/// The compliance that rows get, over the one that was measured: the next load will differ a little.
const MARGIN: f32 = 1.25;

/// The share of the measured compliance that outlasts a substep, since the softest way to load a body shows only at times.
const MEMORY: f32 = 0.95;

/// Dents below this, in metres, vanish, so that they never reach the denormals.
const LEAST_DENT: f32 = 1e-12;

/// A stiff body as coupling rows see it during one substep: a rigid body whose particles each give a little.
#[derive(Clone, Debug)]
pub struct Response {
    points: Vec<Point>,
    mobility: Mobility,
    motion: Motion,
    /// What impulses on the bare particles expected: each times the change of velocity that it made, in J.
    direct_work: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Point {
    /// Before any row.
    velocity: Vec3,
    /// The sum of the rows' impulses.
    impulse: Vec3,
    arm: Vec3,
    /// In 1/kg.
    compliance: f32,
}

impl Response {
    pub(super) fn new(rows: usize) -> Self {
        Self {
            points: vec![Point::default(); rows],
            mobility: Mobility::NONE,
            motion: Motion::default(),
            direct_work: 0.0,
        }
    }

    /// A particle's velocity in m/s, with the impulses so far.
    #[inline]
    pub fn velocity(&self, particle: u32) -> Vec3 {
        let point = &self.points[particle as usize];
        point.velocity + point.impulse * point.compliance + self.motion.at(point.arm)
    }

    /// Adds to a copy of the particles' velocities what the impulses so far will do to them.
    pub fn add_changes(&self, velocities: &mut [Row]) {
        for (velocity, point) in velocities.iter_mut().zip(&self.points) {
            *velocity = row(xyz(*velocity) + point.impulse * point.compliance + self.motion.at(point.arm));
        }
    }

    /// Applies an impulse, in N·s, to a particle.
    #[inline]
    pub fn apply(&mut self, particle: u32, impulse: Vec3) {
        let point = &mut self.points[particle as usize];
        point.impulse += impulse;
        let change = self.mobility.motion(impulse, point.arm.cross(impulse));
        self.motion.linear += change.linear;
        self.motion.angular += change.angular;
    }

    /// The inverse mass, in 1/kg, of a weighted sum of distinct particles along a unit `direction`.
    #[inline]
    pub fn inverse_mass(&self, particles: &[u32], weights: &[f32], direction: Vec3) -> f32 {
        let (mut local, mut share, mut arm) = (0.0, 0.0, Vec3::ZERO);
        for (&particle, &weight) in particles.iter().zip(weights) {
            let point = &self.points[particle as usize];
            local += weight * weight * point.compliance;
            share += weight;
            arm += point.arm * weight;
        }
        let lever = arm.cross(direction);
        local + share * share * self.mobility.inverse_mass + lever.dot(self.mobility.inverse_inertia * lever)
    }

    /// The share of `deformation` on which the impulses do no more work than the rows expected. Where the measured
    /// compliance was too low, as on a fin that has just come down, the rest would be energy from nowhere.
    pub(super) fn expected_share(&self, deformation: &[Row]) -> f32 {
        let (mut expected, mut work) = (self.direct_work, 0.0);
        for (point, &velocity) in self.points.iter().zip(deformation) {
            expected += point.impulse.length_squared() * point.compliance;
            work += point.impulse.dot(xyz(velocity));
        }
        if work > expected { expected / work } else { 1.0 }
    }

    pub(super) fn open(&mut self, inertia: &Inertia, inverse: &Inverse, dents: &Dents, particles: ParticlesRef) {
        (self.mobility, self.motion, self.direct_work) = (inertia.mobility(), Motion::default(), 0.0);
        for (particle, point) in self.points.iter_mut().enumerate() {
            let mut compliance = inverse.softest_share() * particles.positions[particle][3];
            if dents.holds(particle) {
                compliance = min(dents.softness * inverse.own_compliance(particle), compliance);
            }
            let (velocity, arm) = (xyz(particles.velocities[particle]), inertia.arm(particle));
            *point = Point { velocity, impulse: Vec3::ZERO, arm, compliance };
        }
    }

    /// Writes the `velocities` that rows expect and all their `impulses`, counting changes that were made directly to the
    /// particles. Says whether there were any.
    pub(super) fn close(&mut self, inertia: &Inertia, velocities: &mut [Row], impulses: &mut [Row]) -> bool {
        let mut pushed = false;
        for (particle, &mass) in inertia.masses().iter().enumerate() {
            let point = &mut self.points[particle];
            if mass == 0.0 {
                (point.impulse, impulses[particle]) = (Vec3::ZERO, [0.0; 4]);
                continue;
            }
            let direct = xyz(velocities[particle]) - point.velocity;
            let impulse = point.impulse + direct * mass;
            self.direct_work += direct.length_squared() * mass;
            pushed |= impulse != Vec3::ZERO;
            impulses[particle] = row(impulse);
            velocities[particle] = row(self.velocity(particle as u32) + direct);
        }
        pushed
    }
}

/// What a stiff body remembers of its rows.
#[derive(Clone, Debug, Default)]
pub(in crate::elastic) struct Dents {
    /// How far each particle is from where the elements have it, then the substeps for which it stays held. Empty until
    /// the first push.
    rows: Vec<Row>,
    /// The sum of the rows' impulses on each particle since it has been held, in N·s: what they warm start it with.
    loads: Vec<Row>,
    /// The measured compliance of the held particles, over what each would have with its neighbours fixed.
    softness: f32,
    /// Substeps since the last impact, up to [`RECOVERY_END`].
    age: f32,
}

state!(Dents { memory: [rows, loads, softness, age] });

impl Dents {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.loads.clear();
        (self.softness, self.age) = (0.0, 0.0);
    }

    pub fn suits(&self, rows: usize) -> bool {
        (self.rows.is_empty() || self.rows.len() == rows) && self.loads.len() == self.rows.len()
    }

    pub fn write_state(&self, write: &mut dyn FnMut(&[f32])) {
        write(self.rows.as_flattened());
        write(self.loads.as_flattened());
        write(&[self.softness, self.age]);
    }

    fn holds(&self, particle: usize) -> bool {
        self.rows.get(particle).is_some_and(|dent| dent[3] > 0.0)
    }

    pub fn smooth_out(&self, positions: &[Row], smooth: &mut [Row]) {
        smooth.copy_from_slice(positions);
        field::add(smooth, -1.0, &self.rows);
    }

    /// Adds the velocities at which dents close, and turn with a body that has this `spin`.
    pub(super) fn recover(&self, h: f32, spin: Vec3, velocities: &mut [Row]) {
        let phase = min(self.age / RECOVERY_PEAK, (RECOVERY_END - self.age) / (RECOVERY_END - RECOVERY_PEAK));
        let recovery = max(RECOVERY * phase, LASTING_RECOVERY);
        for ((velocity, &dent), &load) in velocities.iter_mut().zip(&self.rows).zip(&self.loads) {
            let (depth, load) = (xyz(dent), xyz(load));
            let mut kept = Vec3::ZERO;
            if dent[3] > 0.0 {
                let bulge = depth.dot(load) / max(load.length_squared(), f32::MIN_POSITIVE);
                kept = (depth - load * min(bulge, 0.0)) * (1.0 - recovery);
            }
            let swing = spin.cross(kept);
            *velocity = row(xyz(*velocity) + (kept - depth) / h + swing + spin.cross(swing) * (0.5 * h));
        }
    }

    /// Notes which particles the rows pushed, and how those really gave: by `deformation`.
    pub(super) fn learn(&mut self, response: &Response, inverse: &Inverse, deformation: &[Row]) {
        self.rows.resize(deformation.len(), [0.0; 4]);
        self.loads.resize(deformation.len(), [0.0; 4]);
        let (mut load, mut give) = (0.0, 0.0);
        for (particle, (dent, point)) in self.rows.iter_mut().zip(&response.points).enumerate() {
            let sum = &mut self.loads[particle];
            *sum = row(if dent[3] > 0.0 { xyz(*sum) + point.impulse } else { point.impulse });
            if point.impulse != Vec3::ZERO {
                dent[3] = HOLD;
            }
            let own = f64::from(inverse.own_compliance(particle));
            if dent[3] > 0.0 && own > 0.0 {
                load += point.impulse.as_dvec3().length_squared() * own;
                give += xyz(deformation[particle]).as_dvec3().length_squared() / own;
            }
        }
        if load > 0.0 {
            self.softness = max(MARGIN * (give / load).sqrt() as f32, MEMORY * self.softness);
        }
    }

    /// Gives the particles their `true_velocities`, and dents them so that they still end where they were heading.
    pub(super) fn absorb(&mut self, h: f32, element_size: f32, true_velocities: &[Row], particles: &mut ParticlesMut) {
        self.age = if self.rows.is_empty() { 0.0 } else { min(self.age + 1.0, RECOVERY_END) };
        for (particle, dent) in self.rows.iter_mut().enumerate() {
            let shift = (xyz(particles.velocities[particle]) - xyz(true_velocities[particle])) * h;
            let position = &mut particles.positions[particle];
            let moved = xyz(*position) + shift;
            // What rounding took from the shift must not be counted, or it would become strain.
            let depth = xyz(*dent) + (moved - xyz(*position));
            let depth = if depth.abs().max_element() < LEAST_DENT { Vec3::ZERO } else { depth };
            if shift.dot(depth) > IMPACT * element_size * depth.length() {
                self.age = 0.0;
            }
            *position = [moved.x, moved.y, moved.z, position[3]];
            *dent = [depth.x, depth.y, depth.z, max(dent[3] - 1.0, 0.0)];
        }
        particles.velocities.copy_from_slice(true_velocities);
    }
}
