//! The rigid bodies of one island, as every family of rows sees them.

use glam::{BVec3, Mat3, Quat, Vec3};
use pliant_geometry::math;
use pliant_simd::Row;

use super::Inertia;
use super::inertia::small_rotation;
use crate::Cpu;

/// Speeds below this, in m/s or rad/s, become zero, so that a decay never reaches the denormals.
const TINY_SPEED: f32 = 1e-12;
/// Below this angular speed, in rad/s, a body turns steadily: it would take minutes to start tumbling.
const TUMBLING_SPEED: f32 = 0.01;
/// Bodies that one thread moves at a time: a few microseconds of work.
const BODIES_PER_TASK: usize = 256;

/// What changes in a substep fills one cache line of rows for each body, in this order.
pub(super) const VELOCITY: usize = 0;
pub(super) const ANGULAR_VELOCITY: usize = 1;
/// The sum of velocity times substep since the frame began.
pub(super) const SHIFT: usize = 2;
/// The sum of angular velocity times substep since the frame began.
pub(super) const SWEEP: usize = 3;
type Motion = [Row; 4];

/// A body's place in its [`Bodies`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BodyIndex(u32);

impl BodyIndex {
    /// The body that never moves, centred on the island's origin. It stands for the world and all static bodies.
    pub const WORLD: Self = Self(0);

    #[inline]
    pub(crate) fn get(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(super) fn first_row(self) -> u32 {
        self.0 * 4
    }
}

/// A dynamic body as a frame begins. Directions are along the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// The centre of mass, in metres from the island's origin.
    pub center: Vec3,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// In 1/kg along each axis; zero along a locked one.
    pub inverse_mass: Vec3,
    /// About the centre of mass.
    pub inertia: Inertia,
    /// The axes that it cannot turn about.
    pub locked_rotation: BVec3,
    /// From gravity and forces, in m/s².
    pub acceleration: Vec3,
    /// In N·m.
    pub torque: Vec3,
    /// The rates at which its velocity and its angular velocity decay, in 1/s.
    pub damping: [f32; 2],
}

/// What rows need of a body besides its motion.
#[derive(Clone, Copy, Debug)]
struct Mass {
    /// `None` for a body that impulses do not move.
    dynamic: Option<Dynamic>,
    start: Vec3,
    turned: Quat,
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
}

#[derive(Clone, Copy, Debug)]
struct Dynamic {
    inertia: Inertia,
    locked_rotation: BVec3,
    acceleration: Vec3,
    torque: Vec3,
    damping: [f32; 2],
    /// The shares that damping leaves after a substep.
    retained: [f32; 2],
}

/// The rigid bodies of one island during one frame.
///
/// An *arm* is a point's offset from a body's centre, along the world's axes. Methods panic on another set's index.
#[derive(Clone, Debug)]
pub struct Bodies {
    motions: Vec<Motion>,
    masses: Vec<Mass>,
    /// As the frame began: the inverse mass, the diagonal of the inverse inertia, and its entries xy, xz and yz.
    inverse_masses: Vec<[Row; 4]>,
    /// The driven bodies that accelerate.
    ramps: Vec<(BodyIndex, [Vec3; 2])>,
    h: f32,
}

impl Default for Bodies {
    fn default() -> Self {
        let mut bodies =
            Self { motions: Vec::new(), masses: Vec::new(), inverse_masses: Vec::new(), ramps: Vec::new(), h: 0.0 };
        bodies.add_driven(Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        bodies
    }
}

impl Bodies {
    /// Drops all but [`BodyIndex::WORLD`], and keeps the memory.
    pub fn clear(&mut self) {
        self.motions.truncate(1);
        self.masses.truncate(1);
        self.ramps.clear();
    }

    /// Adds a body that impulses move.
    #[inline]
    pub fn add(&mut self, body: &Body) -> BodyIndex {
        let Body { inertia, locked_rotation, acceleration, torque, damping, .. } = *body;
        let index = self.add_driven(body.center, body.velocity, body.angular_velocity);
        let mass = &mut self.masses[index.get()];
        mass.dynamic = Some(Dynamic { inertia, locked_rotation, acceleration, torque, damping, retained: [1.0; 2] });
        mass.inverse_mass = body.inverse_mass;
        mass.inverse_inertia = inertia.inverse(locked_rotation);
        index
    }

    /// Adds a body that keeps its velocity, in m/s, and its angular velocity about `center`, in rad/s, whatever hits it.
    #[inline]
    pub fn add_driven(&mut self, center: Vec3, velocity: Vec3, angular_velocity: Vec3) -> BodyIndex {
        self.motions.push([row(velocity), row(angular_velocity), [0.0; 4], [0.0; 4]]);
        self.masses.push(Mass {
            dynamic: None,
            start: center,
            turned: Quat::IDENTITY,
            inverse_mass: Vec3::ZERO,
            inverse_inertia: Mat3::ZERO,
        });
        BodyIndex(self.masses.len() as u32 - 1)
    }

    /// Gives a driven body a steady acceleration and angular acceleration. Its velocities are then those at the start.
    #[inline]
    pub fn accelerate_driven(&mut self, body: BodyIndex, accelerations: [Vec3; 2]) {
        self.ramps.push((body, accelerations));
    }

    /// Whether impulses move the body.
    #[inline]
    pub fn is_dynamic(&self, body: BodyIndex) -> bool {
        self.masses[body.get()].dynamic.is_some()
    }

    /// Where its centre is now, in metres from the island's origin.
    #[inline]
    pub fn center(&self, body: BodyIndex) -> Vec3 {
        self.masses[body.get()].start + self.shift(body)
    }

    /// How far its centre has moved since the frame began, in metres.
    #[inline]
    pub fn shift(&self, body: BodyIndex) -> Vec3 {
        vector(self.motions[body.get()][SHIFT])
    }

    /// The sum of its angular velocity times the substep since the frame began, in radians.
    #[inline]
    pub fn sweep(&self, body: BodyIndex) -> Vec3 {
        vector(self.motions[body.get()][SWEEP])
    }

    /// How it has turned about its centre since the frame began.
    #[inline]
    pub fn turned(&self, body: BodyIndex) -> Quat {
        self.masses[body.get()].turned
    }

    /// Where the point of the body that began the frame at `start` is now, both in metres from the island's origin.
    #[inline]
    pub fn carry(&self, body: BodyIndex, start: Vec3) -> Vec3 {
        self.center(body) + math::rotate(self.turned(body), start - self.masses[body.get()].start)
    }

    /// Of its centre, in m/s.
    #[inline]
    pub fn velocity(&self, body: BodyIndex) -> Vec3 {
        vector(self.motions[body.get()][VELOCITY])
    }

    /// In rad/s.
    #[inline]
    pub fn angular_velocity(&self, body: BodyIndex) -> Vec3 {
        vector(self.motions[body.get()][ANGULAR_VELOCITY])
    }

    /// The velocity of the point at `arm`, in m/s.
    #[inline]
    pub fn velocity_at(&self, body: BodyIndex, arm: Vec3) -> Vec3 {
        self.velocity(body) + self.angular_velocity(body).cross(arm)
    }

    /// In 1/kg along each axis; zero along a locked one, and for a body that is not dynamic.
    #[inline]
    pub fn inverse_mass(&self, body: BodyIndex) -> Vec3 {
        self.masses[body.get()].inverse_mass
    }

    /// As the body now lies, in 1/(kg·m²); zero for a body that is not dynamic.
    #[inline]
    pub fn inverse_inertia(&self, body: BodyIndex) -> Mat3 {
        self.masses[body.get()].inverse_inertia
    }

    /// The change in the velocity at `arm` for each N·s of impulse there, in 1/kg.
    #[inline]
    pub fn response(&self, body: BodyIndex, arm: Vec3) -> Mat3 {
        let Mass { inverse_mass, inverse_inertia, .. } = self.masses[body.get()];
        let [x, y, z] = Vec3::AXES.map(|axis| inverse_mass * axis + (inverse_inertia * arm.cross(axis)).cross(arm));
        Mat3::from_cols(x, y, z)
    }

    /// Applies an impulse, in N·s, at `arm`.
    #[inline]
    pub fn push_at(&mut self, body: BodyIndex, impulse: Vec3, arm: Vec3) {
        self.push(body, impulse, arm.cross(impulse));
    }

    /// Applies an impulse at the centre, in N·s, and an angular impulse, in N·m·s.
    #[inline]
    pub fn push(&mut self, body: BodyIndex, impulse: Vec3, angular_impulse: Vec3) {
        let (motion, mass) = (&mut self.motions[body.get()], &self.masses[body.get()]);
        if mass.dynamic.is_some() {
            add(&mut motion[VELOCITY], mass.inverse_mass * impulse);
            add(&mut motion[ANGULAR_VELOCITY], mass.inverse_inertia * angular_impulse);
        }
    }

    /// Starts a frame with substeps of `h` seconds, once all bodies are added.
    pub fn prepare(&mut self, h: f32) {
        self.h = h;
        // Each substep then has the velocity of its middle.
        self.ramp(-0.5 * h);
        self.inverse_masses.clear();
        self.inverse_masses.extend(self.masses.iter().map(|Mass { inverse_mass, inverse_inertia, .. }| {
            let Mat3 { x_axis: x, y_axis: y, z_axis: z } = inverse_inertia;
            [row(*inverse_mass), [x.x, y.y, z.z, 0.0], [x.y, x.z, y.z, 0.0], [0.0; 4]]
        }));
        for body in self.masses.iter_mut().filter_map(|mass| mass.dynamic.as_mut()) {
            body.retained = body.damping.map(|rate| if rate > 0.0 { libm::expf(-rate * h) } else { 1.0 });
        }
    }

    /// Lets damping, gravity and forces act for a substep.
    pub fn predict(&mut self, cpu: Cpu) {
        let h = self.h;
        self.ramp(h);
        self.for_each(cpu, |motion, mass| {
            let Some(Dynamic { acceleration, torque, retained: [linear, angular], .. }) = mass.dynamic else { return };
            let spin_up = mass.inverse_inertia * torque;
            motion[VELOCITY] = flushed(vector(motion[VELOCITY]) * linear + acceleration * h);
            motion[ANGULAR_VELOCITY] = flushed(vector(motion[ANGULAR_VELOCITY]) * angular + spin_up * h);
        });
    }

    /// Moves and turns every body for a substep.
    pub fn integrate(&mut self, cpu: Cpu) {
        let h = self.h;
        self.for_each(cpu, |motion, mass| {
            let (velocity, spin) = (vector(motion[VELOCITY]), vector(motion[ANGULAR_VELOCITY]));
            add(&mut motion[SHIFT], velocity * h);
            add(&mut motion[SWEEP], spin * h);
            match mass.dynamic {
                Some(Dynamic { inertia, locked_rotation, .. })
                    if !inertia.is_round()
                        && !locked_rotation.any()
                        && spin.length_squared() > TUMBLING_SPEED * TUMBLING_SPEED =>
                {
                    let (turn, spin) = inertia.rotated(mass.turned).tumble(spin, h);
                    mass.turned = math::normalize(math::mul(turn, mass.turned));
                    mass.inverse_inertia = inertia.rotated(mass.turned).inverse(locked_rotation);
                    motion[ANGULAR_VELOCITY] = row(spin);
                }
                _ => mass.turned = math::mul(small_rotation(spin * h), mass.turned),
            }
        });
    }

    /// How many there are, the world included.
    pub(super) fn count(&self) -> usize {
        self.masses.len()
    }

    pub(super) fn rows_mut(&mut self) -> &mut [Row] {
        self.motions.as_flattened_mut()
    }

    /// Four rows for each body, like its motion.
    pub(super) fn inverse_masses(&self) -> &[Row] {
        self.inverse_masses.as_flattened()
    }

    pub(super) fn substep(&self) -> f32 {
        self.h
    }

    fn ramp(&mut self, time: f32) {
        for &(body, [linear, angular]) in &self.ramps {
            add(&mut self.motions[body.get()][VELOCITY], linear * time);
            add(&mut self.motions[body.get()][ANGULAR_VELOCITY], angular * time);
        }
    }

    /// Visits all but the world.
    #[inline]
    fn for_each(&mut self, cpu: Cpu, visit: impl Fn(&mut Motion, &mut Mass) + Sync) {
        cpu.for_each_chunk_pair(
            &mut self.motions[1..],
            &mut self.masses[1..],
            BODIES_PER_TASK,
            |_, motions, masses| {
                motions.iter_mut().zip(masses).for_each(|(motion, mass)| visit(motion, mass));
            },
        );
    }
}

#[inline]
fn vector([x, y, z, _]: Row) -> Vec3 {
    Vec3::new(x, y, z)
}

#[inline]
fn row(vector: Vec3) -> Row {
    [vector.x, vector.y, vector.z, 0.0]
}

#[inline]
fn add(target: &mut Row, change: Vec3) {
    *target = row(vector(*target) + change);
}

#[inline]
fn flushed(speed: Vec3) -> Row {
    row(speed).map(|component| if component.abs() < TINY_SPEED { 0.0 } else { component })
}
