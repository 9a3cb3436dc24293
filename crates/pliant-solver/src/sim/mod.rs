//! A cloth that needs no world: the kernels, in the order of a world's substep, behind an interface that can be kept.

mod settings;

use std::sync::Arc;

use glam::Vec3;
use pliant_fabric::Fabric;
use pliant_geometry::{Aabb, Pose, Scalar, ShadingInput, Shape, VertexBuffer, math};
use pliant_material::CombinedMaterial;

pub use self::settings::{ClothSettings, SimError};
use self::settings::{LARGE, check};
use crate::cloth::{Air, Airflow, ClothLayout, ClothSolver};
use crate::obstacle::{Course, Form, Obstacle, Obstacles};
use crate::{Cpu, Particles, Row, Simd, Substep};

/// Keeps rounding from tipping a count that is meant to be whole over to the next.
const ROUNDING_SLACK: f32 = 1e-3;

/// One cloth with its pins, its air and shapes that it cannot push, for an engine with a loop of its own.
///
/// Positions are `f32`, in the space of the fabric's mesh, and vertices have that mesh's numbers. A clone shares all
/// that was derived from the fabric, so make one and clone it for each further cloth.
#[derive(Clone, Debug)]
pub struct ClothSim {
    fabric: Fabric,
    layout: Arc<ClothLayout>,
    settings: ClothSettings,
    simd: Simd,
    particles: Particles,
    solver: ClothSolver,
    airflow: Airflow,
    /// Each pinned particle, in rising order, and where it is to be when the frame ends.
    pins: Vec<(u32, Vec3)>,
    /// The shapes of the coming frame.
    shapes: Vec<MovingShape>,
    obstacles: Obstacles,
    next: Substep,
    substeps: u32,
    shading_scratch: Vec<[f32; 3]>,
}

#[derive(Clone, Debug)]
struct MovingShape {
    shape: Shape,
    poses: [Pose; 2],
    material: CombinedMaterial,
}

impl ClothSim {
    /// A cloth at rest where its fabric is, that weighs `area_density` kg/m²: about 0.05 for silk and 0.4 for denim.
    ///
    /// # Errors
    ///
    /// Unless the density is from 1e-6 to 1e6.
    pub fn new(fabric: &Fabric, area_density: f32) -> Result<Self, SimError> {
        check("area density", &[area_density], LARGE.recip()..=LARGE)?;
        let (layout, rest) = (Arc::new(ClothLayout::new(fabric)), fabric.rest_positions());
        let mut solver = ClothSolver::new(layout.clone());
        solver.weigh(&fabric.masses(area_density).collect::<Vec<_>>());
        let pinned = (0..).zip(rest).filter(|&(particle, _)| fabric.pinned()[particle as usize]);
        Ok(Self {
            fabric: fabric.clone(),
            layout,
            settings: ClothSettings::default(),
            simd: Simd::detect(),
            particles: Particles::new(rest.iter().copied().zip(fabric.inverse_masses(area_density))),
            solver,
            airflow: Airflow::default(),
            pins: pinned.map(|(particle, &position)| (particle, position.into())).collect(),
            shapes: Vec::new(),
            obstacles: Obstacles::default(),
            next: Substep { index: 0, h: 0.0 },
            substeps: 0,
            shading_scratch: vec![[0.0; 3]; fabric.shading().scratch_len()],
        })
    }

    /// The fabric that it was made from.
    pub fn fabric(&self) -> &Fabric {
        &self.fabric
    }

    /// What it is made of, and what acts on it.
    pub fn settings(&self) -> ClothSettings {
        self.settings
    }

    /// Changes those, from the next substep on.
    ///
    /// # Errors
    ///
    /// If a number is out of range.
    pub fn set_settings(&mut self, settings: ClothSettings) -> Result<(), SimError> {
        settings.validate()?;
        (self.settings, self.solver.stiffness, self.solver.tethers) = (settings, settings.stiffness, settings.tethers);
        Ok(())
    }

    /// Chooses the instructions, which are at first the widest that the CPU has. No choice changes a result.
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }

    /// Sends a pinned vertex to `target`, in metres. It travels there steadily over the next frame.
    ///
    /// # Errors
    ///
    /// If the vertex is no pin, the target is not within 1e6 m, or a frame is unfinished.
    pub fn set_pin_target(&mut self, vertex: u32, target: impl Into<[f32; 3]>) -> Result<(), SimError> {
        let target = target.into();
        self.check_finished()?;
        check("pin target", &target, -LARGE..=LARGE)?;
        let particle = self.fabric.particle_of().get(vertex as usize);
        let pin = particle.and_then(|particle| self.pins.binary_search_by_key(particle, |pin| pin.0).ok());
        self.pins[pin.ok_or(SimError::NotPinned(vertex))?].1 = target.into();
        Ok(())
    }

    /// Makes a shape push the vertices during the next frame, in which it moves from the first pose to the second.
    /// Add it again for each frame, and in the same order.
    ///
    /// # Errors
    ///
    /// If it is a triangle mesh, or a pose is no rigid transform within 1e6 m.
    pub fn add_obstacle(
        &mut self,
        shape: &Shape,
        poses: [Pose; 2],
        material: CombinedMaterial,
    ) -> Result<(), SimError> {
        for pose in &poses {
            check("position", &pose.translation.as_vec3().to_array(), -LARGE..=LARGE)?;
            if !pose.is_rigid() {
                return Err(SimError::InvalidRotation(pose.rotation.to_array()));
            }
        }
        if !Obstacle::supports(shape) && Form::of(shape).is_none() {
            return Err(SimError::UnsuitableShape(shape.name()));
        }
        self.shapes.push(MovingShape { shape: shape.clone(), poses: poses.map(|pose| pose.normalized()), material });
        Ok(())
    }

    /// Simulates a frame of `dt` seconds: [`begin_frame`](Self::begin_frame), and all its substeps.
    ///
    /// # Errors
    ///
    /// As for `begin_frame`.
    pub fn step(&mut self, dt: f32) -> Result<(), SimError> {
        self.begin_frame(dt)?;
        (0..self.substeps).for_each(|_| self.substep());
        Ok(())
    }

    /// Begins a frame of `dt` seconds, and chooses its number of substeps from the stiffness and the load.
    ///
    /// # Errors
    ///
    /// Unless `dt` is from a microsecond to a second, and the last frame is finished.
    pub fn begin_frame(&mut self, dt: f32) -> Result<(), SimError> {
        self.check_finished()?;
        check("frame time", &[dt], LARGE.recip()..=1.0)?;
        self.substeps = ((self.solver.substep_rate() * dt - ROUNDING_SLACK).ceil() as u32).max(1);
        self.next = Substep { index: 0, h: dt / self.substeps as f32 };
        self.solver.begin_frame(self.next.h);

        let rows = self.particles.rows_mut();
        for &(particle, target) in &self.pins {
            let way = target - Vec3::from_slice(&rows.positions[particle as usize]);
            (way / dt).write_to_slice(&mut rows.velocities[particle as usize]);
        }

        let (near, skin) = (&mut self.obstacles.near, 0.5 * self.settings.thickness);
        let old = near.len();
        for (index, shape) in self.shapes.drain(..).enumerate() {
            let touching_mass = if index < old { near[index].touch().mass } else { 0.0 };
            near.extend(shape.obstacle(dt, skin).map(|obstacle| obstacle.touched_by(touching_mass)));
        }
        near.drain(..old);
        Ok(())
    }

    /// How many times [`substep`](Self::substep) must still be called to finish the frame.
    pub fn substeps_left(&self) -> u32 {
        self.substeps - self.next.index
    }

    /// Takes the frame's next substep, if it has one left.
    pub fn substep(&mut self) {
        if self.substeps_left() == 0 {
            return;
        }
        let ClothSettings { gravity, wind, air_density, drag, lift, damping, .. } = self.settings;
        let (cpu, Substep { index, h }) = (Cpu::serial(self.simd), self.next);
        let (rows, kick) = (&mut self.particles.rows_mut(), Vec3::from(gravity) * h);

        rows.predict(cpu, libm::expf(-damping * h), kick);
        let air = Air::new(air_density, wind, drag, lift).after_kick(kick);
        self.airflow.blow(cpu, &self.layout, rows, &air, self.next);
        self.obstacles.warm_start(rows, h);
        self.solver.solve(cpu, rows);
        self.obstacles.solve(cpu, rows, index as f32 * h);
        self.obstacles.tally();
        rows.integrate(cpu, h);

        self.next.index += 1;
        if self.next.index == self.substeps {
            self.pins.iter().for_each(|&(pin, target)| target.write_to_slice(&mut rows.positions[pin as usize]));
            self.solver.end_frame(cpu, rows.as_ref(), h * self.substeps as f32);
        }
    }

    /// Each vertex's position, in metres.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.by_vertex(self.particles.positions())
    }

    /// Each vertex's velocity, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.by_vertex(self.particles.velocities())
    }

    /// Writes each vertex's position, normal and tangent into your buffer, as far as its layout has them, and gives the
    /// bounds. It allocates nothing.
    ///
    /// # Errors
    ///
    /// If the layout is invalid or the buffer is too short.
    pub fn write_vertices<T: Scalar>(&mut self, buffer: VertexBuffer<T>) -> Result<Aabb, SimError> {
        let input = ShadingInput::new(self.particles.positions());
        Ok(self.fabric.shading().write(input, buffer, &mut self.shading_scratch)?)
    }

    fn by_vertex(&self, rows: &[Row]) -> impl ExactSizeIterator<Item = Vec3> {
        self.fabric.particle_of().iter().map(|&particle| Vec3::from_slice(&rows[particle as usize]))
    }

    fn check_finished(&self) -> Result<(), SimError> {
        match self.substeps_left() {
            0 => Ok(()),
            left => Err(SimError::FrameUnfinished(left)),
        }
    }
}

impl MovingShape {
    fn obstacle(&self, dt: f32, skin: f32) -> Option<Obstacle> {
        let [from, to] = self.poses;
        let course = Course {
            velocity: (to.translation - from.translation).as_vec3() / dt,
            angular_velocity: math::to_scaled_axis(math::mul(to.rotation, from.rotation.conjugate())) / dt,
            ..Course::still(from.translation.as_vec3(), from.rotation)
        };
        Obstacle::new(&self.shape, course, self.material, skin)
            .or_else(|| Some(Form::of(&self.shape)?.obstacle(course, self.material, skin)))
    }
}
