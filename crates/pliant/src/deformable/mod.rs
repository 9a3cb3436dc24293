//! What cloth and soft bodies share: particles, pins, forces, and their way through the step.
//!
//! Only a deformable's [`Interior`] knows what holds it together. Contact, attachments, sleep and read-back see particles.

mod interior;
mod load;
mod motion;
mod obstacles;
mod settle;
mod stored;
mod trigger;
mod view;

use glam::{DVec3, Vec3};
use pliant_solver::coupling::ParticleSet;
use pliant_solver::elastic::Response;
use pliant_solver::obstacle::Obstacles;
use pliant_solver::{Particles, ParticlesMut, Spans};

pub(crate) use self::interior::Interior;
pub use self::load::Spot;
pub(crate) use self::motion::{predict_bounds, write_back};
pub(crate) use self::obstacles::report_touches;
pub(crate) use self::trigger::test_triggers;
pub use self::view::{DeformableMut, DeformableRef, Space};
use crate::actor::{Actor, component};
use crate::character::Nearby;
use crate::collider::{Collider, ColliderId};
use crate::contact::Boundary;
use crate::error::Result;
use crate::hash::Digest;
use crate::wear::Wear;
use crate::{ActorId, Actors, Attributes, Error, FilterData, FilterObject, MaterialId, Pose, World, check};

/// The lightest and the heaviest particle, in kg. Products of two inverse masses stay normal `f32`s.
const MASS_RANGE: std::ops::RangeInclusive<f32> = 1e-15..=1e15;

/// The component of a cloth or soft body. It is empty from `"islands"` to `"move deformables"`, while an island has it.
#[derive(Clone, Debug)]
pub(crate) struct Home(pub Option<Box<Deformable>>);

impl Home {
    pub fn get(&self) -> Option<&Deformable> {
        self.0.as_deref()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Deformable {
    pub actor: ActorId,
    pub collider: ColliderId,
    /// Where it was placed. Local space is this frame.
    pub frame: Pose,
    /// What the particles' positions are offsets from. It follows them between steps, to keep the offsets small.
    pub origin: DVec3,
    pub particles: Particles,
    /// Each particle's own mass in kg, pinned or not.
    pub masses: Vec<f32>,
    pub mass: f32,
    /// Sorted by particle.
    pub pins: Vec<Pin>,
    pub interior: Interior,
    /// How far its surface keeps from others', in metres.
    pub skin: f32,
    /// The ranges of its positions and velocities.
    pub spans: Spans,
    pub boundary: Boundary,
    pub obstacles: Obstacles,
    pub nearby: Nearby,
    /// How its parent wears it, if it has one.
    pub wear: Option<Box<Wear>>,
    pub max_substeps: u32,
    /// For each of the obstacles, its pair's place among the active ones.
    obstacle_pairs: Vec<usize>,
    /// Whether every solve of the last frame met its tolerance.
    converged: bool,
    /// For how many seconds it has lain nearly still.
    lingered: f32,
    /// Whether its numbers have overflowed in this run.
    overflowed: bool,
    /// In 1/s.
    damping: f32,
    gravity_scale: f32,
    /// What was applied since the last frame: to the whole, and to single particles.
    force: Vec3,
    forces: Vec<(u32, Vec3)>,
}

/// A particle that goes where it is told.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub particle: u32,
    /// Where it is to be, in the world, when the next frame ends.
    pub target: DVec3,
}

/// The settings that every deformable's description has.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub damping: f32,
    pub gravity_scale: f32,
    pub material: Option<MaterialId>,
    pub filter: FilterData,
    pub user_data: u64,
    pub can_sleep: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            damping: 0.0,
            gravity_scale: 1.0,
            material: None,
            filter: FilterData::DEFAULT,
            user_data: 0,
            can_sleep: true,
        }
    }
}

/// Gives a description with a `placement` field the setters for it.
macro_rules! placement_setters {
    () => {
        /// Where its mesh's origin is in the world, in metres.
        pub fn position(mut self, position: impl Into<[f64; 3]>) -> Self {
            self.placement.pose.translation = position.into().into();
            self
        }

        /// How its mesh is turned, as a unit quaternion x, y, z, w.
        pub fn rotation(mut self, rotation: impl Into<[f32; 4]>) -> Self {
            self.placement.pose.rotation = glam::Quat::from_array(rotation.into());
            self
        }

        /// Its position and rotation at once.
        pub fn pose(mut self, pose: $crate::Pose) -> Self {
            self.placement.pose = pose;
            self
        }

        /// The velocity that it starts with, in m/s.
        pub fn velocity(mut self, velocity: impl Into<[f32; 3]>) -> Self {
            self.placement.velocity = velocity.into().into();
            self
        }

        /// The spin that it starts with, about its centre of mass, in rad/s.
        pub fn angular_velocity(mut self, angular_velocity: impl Into<[f32; 3]>) -> Self {
            self.placement.angular_velocity = angular_velocity.into().into();
            self
        }

        /// Its velocity decays as `exp(-damping * t)`; 0 at first, and 1 to 3 to settle within seconds.
        pub fn damping(mut self, damping: f32) -> Self {
            self.placement.damping = damping;
            self
        }

        /// The factor on the world's gravity; 1 at first.
        pub fn gravity_scale(mut self, scale: f32) -> Self {
            self.placement.gravity_scale = scale;
            self
        }

        /// Its contact material; `None` is the default one.
        pub fn material(mut self, material: impl Into<Option<$crate::MaterialId>>) -> Self {
            self.placement.material = material.into();
            self
        }

        /// Its filter data, which for the default shader are its group and mask.
        pub fn filter(mut self, data: impl Into<$crate::FilterData>) -> Self {
            self.placement.filter = data.into();
            self
        }

        /// A number of yours to keep with it.
        pub fn user_data(mut self, data: u64) -> Self {
            self.placement.user_data = data;
            self
        }

        /// Whether it may fall asleep, as it may at first.
        pub fn can_sleep(mut self, can_sleep: bool) -> Self {
            self.placement.can_sleep = can_sleep;
            self
        }
    };
}

pub(crate) use placement_setters;

/// What a new deformable is made of.
pub(crate) struct Matter<'a> {
    /// In its own frame, in metres.
    pub rest_positions: &'a [[f32; 3]],
    /// In kg. A particle without mass stays put.
    pub masses: Vec<f32>,
    pub pinned: &'a [bool],
    pub interior: Interior,
    pub skin: f32,
}

impl Placement {
    /// Checks the settings, and adds the deformable to the world.
    pub fn spawn(self, world: &mut World, matter: Matter) -> Result<ActorId> {
        let frame = check::pose(self.pose)?;
        let velocity = check::speed("velocity", self.velocity)?;
        let spin = check::speed("angular velocity", self.angular_velocity)?;
        let damping = check::not_negative("damping", self.damping)?;
        let gravity_scale = check::gravity_scale(self.gravity_scale)?;
        let material = world.materials.check(self.material)?;
        let Matter { rest_positions, masses, pinned, interior, skin } = matter;
        check_masses(&masses)?;

        let total = masses.iter().map(|&mass| f64::from(mass)).sum::<f64>();
        let moments =
            rest_positions.iter().zip(&masses).map(|(&point, &mass)| Vec3::from(point).as_dvec3() * f64::from(mass));
        let center = if total > 0.0 { (moments.sum::<DVec3>() / total).as_vec3() } else { Vec3::ZERO };
        let arms = rest_positions.iter().map(|&point| frame.transform_vector(Vec3::from(point) - center));
        let mut particles = Particles::new(arms.clone().map(|arm| (arm.into(), 0.0)));
        for ((row, arm), &mass) in particles.rows_mut().velocities.iter_mut().zip(arms).zip(&masses) {
            *row = if mass > 0.0 { (velocity + spin.cross(arm)).extend(0.0).into() } else { [0.0; 4] };
        }

        interior.carry_riders(&mut particles.rows_mut());

        let (kind, boundary) = (interior.kind(), Boundary::new(&interior, rest_positions, &mut world.actors));
        let actor = world.actors.spawn(kind, (Home(None),));
        let filter = FilterObject::new(Attributes::new(kind), self.filter);
        let collider = world.actors.attach(Collider::new(actor, filter, material, None));
        let mut deformable = Deformable {
            frame,
            origin: frame.transform_point(center),
            masses,
            damping,
            gravity_scale,
            ..Deformable::new((actor, collider), particles, interior, boundary, skin)
        };
        deformable.set_pinned(pinned);
        world.actors.colliders.set_extent(deformable.collider, deformable.bounds());
        component::<Home>(&mut world.actors.ecs, actor).0 = Some(Box::new(deformable));
        let common = component::<Actor>(&mut world.actors.ecs, actor);
        (common.user_data, common.can_sleep) = (self.user_data, self.can_sleep);
        Ok(actor)
    }
}

/// Every mass must be 0, or one that can be computed with.
pub(crate) fn check_masses(masses: &[f32]) -> Result<()> {
    masses.iter().try_for_each(|&mass| {
        let valid = mass == 0.0 || MASS_RANGE.contains(&mass);
        check::that("mass of a vertex", mass, valid, "within the limits of 1e-15 and 1e15 kg").map(drop)
    })
}

impl Deformable {
    /// At the origin, without masses.
    fn new(
        ids: (ActorId, ColliderId),
        particles: Particles,
        interior: Interior,
        boundary: Boundary,
        skin: f32,
    ) -> Self {
        Self {
            actor: ids.0,
            collider: ids.1,
            frame: Pose::IDENTITY,
            origin: DVec3::ZERO,
            spans: particles.spans(crate::Simd::PORTABLE),
            particles,
            masses: Vec::new(),
            mass: 0.0,
            pins: Vec::new(),
            interior,
            skin,
            boundary,
            obstacles: Obstacles::default(),
            nearby: Nearby::default(),
            wear: None,
            max_substeps: u32::MAX,
            obstacle_pairs: Vec::new(),
            converged: true,
            lingered: 0.0,
            overflowed: false,
            damping: 0.0,
            gravity_scale: 1.0,
            force: Vec3::ZERO,
            forces: Vec::new(),
        }
    }

    /// A particle's position in the world.
    #[inline]
    pub fn position(&self, particle: u32) -> DVec3 {
        self.origin + Vec3::from_slice(&self.particles.positions()[particle as usize]).as_dvec3()
    }

    #[inline]
    pub fn velocity(&self, particle: u32) -> Vec3 {
        Vec3::from_slice(&self.particles.velocities()[particle as usize])
    }

    /// The box around it and its skin.
    pub fn bounds(&self) -> crate::WorldAabb {
        self.spans.positions.expanded(self.skin).offset_by(self.origin)
    }

    /// Pins exactly these particles. Old pins keep their targets, and new ones stay where they are.
    pub fn set_pinned(&mut self, pinned: &[bool]) {
        let pins = (0..).zip(pinned).filter(|(_, pinned)| **pinned).map(|(particle, _)| {
            self.pin(particle).map_or_else(|| Pin { particle, target: self.position(particle) }, |pin| self.pins[pin])
        });
        self.pins = pins.collect();
        self.update_masses();
    }

    /// A particle's place in `pins`.
    pub fn pin(&self, particle: u32) -> Option<usize> {
        self.pins.binary_search_by_key(&particle, |pin| pin.particle).ok()
    }

    /// Brings the inverse masses and the total in line with `masses` and `pins`.
    pub fn update_masses(&mut self) {
        let rows = self.particles.rows_mut().positions;
        rows.iter_mut().zip(&self.masses).for_each(|(row, &mass)| row[3] = if mass > 0.0 { 1.0 / mass } else { 0.0 });
        self.pins.iter().for_each(|pin| rows[pin.particle as usize][3] = 0.0);
        self.mass = self.masses.iter().map(|&mass| f64::from(mass)).sum::<f64>() as f32;
        self.interior.weigh(&self.masses);
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest
            .numbers(&self.origin.to_array())
            .numbers(self.particles.positions())
            .numbers(self.particles.velocities());
        digest.numbers(&[self.damping, self.gravity_scale, self.skin, self.lingered]).vectors(&[self.force]);
        for pin in &self.pins {
            digest.numbers(&pin.target.to_array());
        }
        for (particle, force) in self.forces.iter().copied().chain(self.obstacles.pushes()) {
            digest.numbers(&[particle]).vectors(&[force]);
        }
        self.boundary.digest(digest);
        digest.numbers(&[self.max_substeps]);
        self.wear.iter().for_each(|wear| wear.digest(digest));
        self.interior.digest(digest);
    }
}

impl ParticleSet for Box<Deformable> {
    fn coupled(&mut self) -> (ParticlesMut<'_>, Option<&mut Response>) {
        (self.particles.rows_mut(), self.interior.response_mut())
    }
}

impl Actors {
    /// A deformable that the user names.
    pub(crate) fn deformable_ref(&self, id: ActorId) -> Result<hecs::Ref<'_, Deformable>> {
        let home = self.get::<Home>(id).map_err(|_| self.not_deformable(id))?;
        home.get().ok_or(Error::BeingSolved(id))?;
        Ok(hecs::Ref::map(home, |home| home.get().expect("checked above")))
    }

    fn not_deformable(&self, id: ActorId) -> Error {
        if self.ecs.contains(id.0) { Error::NotDeformable(id) } else { Error::StaleActor(id) }
    }
}
