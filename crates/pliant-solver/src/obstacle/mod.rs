//! Particles against shapes that nothing can push: static and kinematic spheres, capsules, boxes and planes.
//!
//! Such a contact has one free side, so it needs no row, no search and no colouring. Every block of particles is tested
//! against the few obstacles near the deformable, in every substep, and nothing can be missed.

mod contact;
mod exempt;
mod form;
mod primitive;

use glam::{Quat, Vec3};
use pliant_geometry::{Aabb, Isometry, Shape, math};
use pliant_material::CombinedMaterial;
use pliant_simd::{LANES, Row};
use pliant_state::state;

use self::contact::{Placed, Tally};
pub use self::exempt::Exempt;
pub use self::form::Form;
use self::primitive::Primitive;
use crate::{Cpu, Particles, ParticlesMut};

/// Particles in one task: about five microseconds of work near an obstacle.
const PARTICLES_PER_TASK: usize = 1024;

/// The share of the last push with which a substep begins. All of it would ring, as the contact is rigid.
const WARM_START: f32 = 0.8;

/// How a shape moves over one frame, in a deformable's coordinates: its actor travels and turns at a steady rate.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    /// The shape's origin when the frame begins, in metres.
    pub position: Vec3,
    /// Its rotation then.
    pub rotation: Quat,
    /// The point that it turns about then, in metres.
    pub pivot: Vec3,
    /// The pivot's velocity, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
}

impl Course {
    /// A shape that stays where it is.
    pub fn still(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation, pivot: position, velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO }
    }

    /// The shape's place `time` seconds into the frame.
    fn at(&self, time: f32) -> Isometry {
        if self.angular_velocity == Vec3::ZERO {
            return Isometry::new(self.position + self.velocity * time, self.rotation);
        }
        let turn = math::from_scaled_axis(self.angular_velocity * time);
        let position = self.pivot + self.velocity * time + math::rotate(turn, self.position - self.pivot);
        Isometry::new(position, math::mul(turn, self.rotation))
    }
}

/// One shape near a deformable, for one frame.
#[derive(Clone, Debug)]
pub struct Obstacle {
    primitive: Primitive,
    bounds: Aabb,
    course: Course,
    material: CombinedMaterial,
    skin: f32,
    exempt: Exempt,
    /// Whether it is one of many that overlap and pass through each other, as a character's limbs do.
    is_limb: bool,
    touch: Touch,
}

impl Obstacle {
    /// Whether `shape` can be an obstacle: hulls and meshes cannot.
    pub fn supports(shape: &Shape) -> bool {
        Primitive::of(shape).is_some()
    }

    /// A shape that particles keep `skin` metres from; `None` unless it is [supported](Self::supports).
    pub fn new(shape: &Shape, course: Course, material: CombinedMaterial, skin: f32) -> Option<Self> {
        let (primitive, bounds) = (Primitive::of(shape)?, shape.local_bounds());
        Some(Self {
            primitive,
            bounds,
            course,
            material,
            skin,
            exempt: Exempt::default(),
            is_limb: false,
            touch: Touch::default(),
        })
    }

    /// Carries over [`Touch::mass`] from the last frame. A compliant contact shares its one spring among that mass.
    pub fn touched_by(mut self, mass: f32) -> Self {
        self.touch.mass = mass;
        self
    }

    /// Lets these particles pass through it.
    pub fn ignoring(self, exempt: Exempt) -> Self {
        Self { exempt, ..self }
    }

    /// What has happened so far in this frame.
    pub fn touch(&self) -> &Touch {
        &self.touch
    }
}

/// What an obstacle has done to the particles in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The impulse on the particles, in N·s.
    pub impulse: Vec3,
    /// Its moment about the deformable's origin, in N·m·s.
    pub angular_impulse: Vec3,
    /// The mass of the particles that touched in the last substep, in kg.
    pub mass: f32,
}

/// The obstacles near one deformable, and how they last held its particles.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    /// Refill this for each frame.
    pub near: Vec<Obstacle>,
    placed: Vec<Placed>,
    shards: Vec<Shard>,
    h: f32,
}

state!(Obstacles { memory: [shards, h], cache: [near, placed] });

/// One task's share of the particles.
#[derive(Clone, Debug, Default)]
struct Shard {
    /// The blocks that were touched in the last substep, in order, and the velocity that each particle was given.
    held: Vec<(usize, [Row; LANES])>,
    held_before: Vec<(usize, [Row; LANES])>,
    tallies: Vec<Tally>,
}

state!(Shard { memory: [held], cache: [held_before, tallies], new: |_| Ok(Shard::default()) });

impl Obstacles {
    /// Gives particles the push that they needed in the last substep, so that the interior solve sees its support.
    ///
    /// [`solve`](Self::solve) must follow in the same substep, of `h` seconds.
    pub fn warm_start(&mut self, particles: &mut ParticlesMut, h: f32) {
        if self.near.is_empty() {
            return self.forget();
        }
        let share = WARM_START * h / self.h;
        self.h = h;
        for (shard, velocities) in self.shards.iter_mut().zip(particles.velocities.chunks_mut(PARTICLES_PER_TASK)) {
            for (block, pushes) in &mut shard.held {
                let velocities = velocities.as_chunks_mut::<LANES>().0[*block].as_flattened_mut();
                for (velocity, push) in velocities.iter_mut().zip(pushes.as_flattened_mut()) {
                    *push *= share;
                    *velocity += *push;
                }
            }
        }
    }

    /// Changes velocities so that no particle enters an obstacle in the substep that begins `time` seconds into the frame.
    ///
    /// It may be repeated after other rows, and [`tally`](Self::tally) must follow the last time.
    pub fn solve(&mut self, cpu: Cpu, particles: &mut ParticlesMut, time: f32) {
        if self.near.is_empty() {
            return;
        }
        self.placed.clear();
        self.placed.extend(self.near.iter().map(|obstacle| Placed::new(obstacle, time, self.h)));
        let (positions, placed, h) = (&*particles.positions, &self.placed, self.h);
        self.shards.resize_with(positions.len().div_ceil(PARTICLES_PER_TASK), Shard::default);
        cpu.for_each_chunk_beside(
            particles.velocities,
            PARTICLES_PER_TASK,
            &mut self.shards,
            |first, velocities, shard| {
                std::mem::swap(&mut shard.held, &mut shard.held_before);
                shard.held.clear();
                shard.held.reserve(velocities.len() / LANES);
                shard.tallies.clear();
                shard.tallies.resize(placed.len(), Tally::default());
                contact::solve(
                    cpu.simd,
                    &contact::Input { placed, positions: &positions[first..], first_block: first / LANES, h },
                    velocities,
                    shard,
                );
            },
        );
    }

    /// Adds what the substep's last [`solve`](Self::solve) did to each obstacle's [`Touch`].
    pub fn tally(&mut self) {
        for (index, obstacle) in self.near.iter_mut().enumerate() {
            obstacle.touch.mass = 0.0;
            self.shards.iter().for_each(|shard| shard.tallies[index].add_to(&mut obstacle.touch));
        }
    }

    /// The particles that were pushed in the last substep, and each one's change of velocity in m/s.
    pub fn pushes(&self) -> impl Iterator<Item = (u32, Vec3)> {
        let blocks =
            self.shards.iter().zip((0..).step_by(PARTICLES_PER_TASK)).flat_map(|(shard, first)| {
                shard.held.iter().map(move |(block, pushes)| (first + block * LANES, pushes))
            });
        let pushes =
            blocks.flat_map(|(first, pushes)| (first as u32..).zip(pushes.iter().map(|push| Vec3::from_slice(push))));
        pushes.filter(|(_, push)| *push != Vec3::ZERO)
    }

    /// Whether all that it remembers is about the first `particles`, as it must be after it is read from a file.
    pub fn suits(&self, particles: usize) -> bool {
        self.shards.iter().enumerate().all(|(number, shard)| {
            let rows = Particles::padded(particles).saturating_sub(number * PARTICLES_PER_TASK).min(PARTICLES_PER_TASK);
            shard.held.iter().all(|&(block, _)| block < rows / LANES)
        }) && self.pushes().all(|(particle, _)| (particle as usize) < particles)
    }

    /// Forgets how the particles were held, as when they are put somewhere else.
    pub fn forget(&mut self) {
        self.shards.iter_mut().for_each(|shard| shard.held.clear());
    }
}
