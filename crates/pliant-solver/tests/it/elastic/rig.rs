//! The least loop that steps a mesh of finite elements, and the meshes to step.

use glam::{DVec3, Vec3};
use pliant_solver::elastic::{Elastic, Elements};
use pliant_solver::shell::{Sheet, Shell};
use pliant_solver::volume::{Law, Solid, Volume};
use pliant_solver::{Cpu, Particles, Row, Simd};

pub const G: f32 = 9.81;
pub const LAWS: [Law; 2] = [Law::Corotational, Law::NeoHookean];

pub fn solid(law: Law, youngs_modulus: f32, poisson_ratio: f32) -> Solid {
    Solid { law, density: 1000.0, youngs_modulus, poisson_ratio, elastic_damping: 0.0 }
}

/// A box from the origin to `size`, five tetrahedra to a cell.
pub fn brick(size: [f32; 3], cells: [u32; 3]) -> (Vec<[f32; 3]>, Vec<[u32; 4]>) {
    let grid = |[nx, ny, nz]: [u32; 3]| (0..nx * ny * nz).map(move |n| [n % nx, n / nx % ny, n / (nx * ny)]);
    let points = grid(cells.map(|n| n + 1)).map(|at| [0, 1, 2].map(|k| size[k] * at[k] as f32 / cells[k] as f32));
    let cut = |[x, y, z]: [u32; 3]| {
        let vertex = move |corner: u32| {
            let corner = corner ^ ((x + y + z) % 2);
            x + (corner & 1) + (cells[0] + 1) * (y + (corner >> 1 & 1) + (cells[1] + 1) * (z + (corner >> 2)))
        };
        [[0, 1, 2, 4], [3, 1, 2, 7], [5, 1, 4, 7], [6, 2, 4, 7], [1, 2, 4, 7]].map(|corners| corners.map(vertex))
    };
    (points.collect(), grid(cells).flat_map(cut).collect())
}

/// `n` by `n` vertices, each at `place` of two numbers from 0 to 1.
pub fn patch(n: u32, place: impl Fn(f32, f32) -> [f32; 3]) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let share = |i: u32| i as f32 / (n - 1) as f32;
    let quads = (0..n * (n - 1)).filter(|v| v % n < n - 1);
    let triangles = quads.flat_map(|v| [[v, v + n, v + n + 1], [v, v + n + 1, v + 1]]);
    ((0..n * n).map(|v| place(share(v % n), share(v / n))).collect(), triangles.collect())
}

pub fn xyz(row: &Row) -> Vec3 {
    Vec3::from_slice(row)
}

#[track_caller]
pub fn assert_near(got: f32, want: f32, share: f32, what: impl std::fmt::Debug) {
    assert!((got - want).abs() <= share * want.abs(), "{what:?}: {got} is not {want} within {share}");
}

#[derive(Clone)]
pub struct Rig {
    pub rest: Vec<Vec3>,
    pub body: Elastic,
    pub particles: Particles,
    pub cpu: Cpu<'static>,
    pub gravity: Vec3,
    pub damping: f32,
    pub dt: f32,
    /// `None` grants the body's wish.
    pub substeps: Option<u32>,
    pub failed_frames: u32,
}

impl Rig {
    fn new(rest: &[[f32; 3]], elements: Elements) -> Self {
        Self {
            rest: rest.iter().map(|&point| point.into()).collect(),
            particles: Particles::new(rest.iter().zip(elements.masses()).map(|(&point, mass)| (point, 1.0 / mass))),
            body: Elastic::new(elements),
            cpu: Cpu::serial(Simd::detect()),
            gravity: Vec3::NEG_Y * G,
            damping: 0.0,
            dt: 1.0 / 60.0,
            substeps: None,
            failed_frames: 0,
        }
    }

    pub fn volume((rest, tetrahedra): &(Vec<[f32; 3]>, Vec<[u32; 4]>), solid: Solid) -> Self {
        Self::new(rest, Volume::new(rest, tetrahedra, solid).into())
    }

    pub fn shell((rest, triangles): &(Vec<[f32; 3]>, Vec<[u32; 3]>), sheet: Sheet) -> Self {
        Self::new(rest, Shell::new(rest, triangles, sheet).into())
    }

    pub fn damped(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    pub fn weightless(self) -> Self {
        Self { gravity: Vec3::ZERO, ..self }
    }

    pub fn pinned(mut self, chosen: impl Fn(Vec3) -> bool) -> Self {
        for (position, &rest) in self.particles.rows_mut().positions.iter_mut().zip(&self.rest) {
            position[3] = if chosen(rest) { 0.0 } else { position[3] };
        }
        self
    }

    /// Moves each vertex to `place` of its rest position.
    pub fn placed(mut self, place: impl Fn(Vec3) -> Vec3) -> Self {
        for (position, &rest) in self.particles.rows_mut().positions.iter_mut().zip(&self.rest) {
            place(rest).write_to_slice(position);
        }
        self
    }

    pub fn moving(mut self, velocity_at: impl Fn(Vec3) -> Vec3) -> Self {
        for (velocity, &rest) in self.particles.rows_mut().velocities.iter_mut().zip(&self.rest) {
            velocity_at(rest).write_to_slice(velocity);
        }
        self
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / self.dt).round() as u32).for_each(|_| self.frame(&mut ()));
    }

    pub fn frame(&mut self, rows: &mut dyn Rows) {
        let substeps = self.substeps.unwrap_or_else(|| self.body.substeps(self.particles.rows(), self.dt));
        let (cpu, h) = (self.cpu, self.dt / substeps as f32);
        self.body.begin(cpu, self.particles.rows(), h);
        for _ in 0..substeps {
            self.particles.rows_mut().predict(cpu, libm::expf(-self.damping * h), self.gravity * h);
            rows.warm_start(&mut self.particles, h);
            self.body.solve(cpu, &mut self.particles.rows_mut());
            rows.solve(&mut self.body, &mut self.particles, h);
            self.body.finish(cpu, &mut self.particles.rows_mut());
            self.particles.rows_mut().integrate(cpu, h);
        }
        self.failed_frames += u32::from(!self.body.converged());
    }

    pub fn positions(&self) -> Vec<Vec3> {
        self.particles.positions().iter().map(xyz).collect()
    }

    /// The mean displacement of the vertices that `chosen` picks by their rest positions.
    pub fn displacement(&self, chosen: impl Fn(Vec3) -> bool) -> Vec3 {
        let moves: Vec<Vec3> = self
            .positions()
            .iter()
            .zip(&self.rest)
            .filter(|(_, rest)| chosen(**rest))
            .map(|(at, rest)| at - rest)
            .collect();
        moves.iter().sum::<Vec3>() / moves.len() as f32
    }

    /// The greatest change from rest in the distance between any two vertices.
    pub fn distortion(&self) -> f32 {
        let points: Vec<(Vec3, Vec3)> = self.positions().into_iter().zip(self.rest.iter().copied()).collect();
        let changes = points.iter().flat_map(|a| points.iter().map(|b| (a.0.distance(b.0) - a.1.distance(b.1)).abs()));
        changes.max_by(f32::total_cmp).unwrap()
    }

    pub fn greatest_speed(&self) -> f32 {
        self.particles.velocities().iter().map(|velocity| xyz(velocity).length()).max_by(f32::total_cmp).unwrap()
    }

    fn mass_points(&self) -> impl Iterator<Item = (f64, DVec3, DVec3)> {
        let rows = self.particles.positions().iter().zip(self.particles.velocities());
        rows.zip(self.body.elements().masses()).map(|((x, v), &m)| (m.into(), xyz(x).as_dvec3(), xyz(v).as_dvec3()))
    }

    /// Linear, and angular about the origin.
    pub fn momenta(&self) -> [DVec3; 2] {
        [self.mass_points().map(|(m, _, v)| m * v).sum(), self.mass_points().map(|(m, x, v)| m * x.cross(v)).sum()]
    }

    pub fn kinetic_energy(&self) -> f32 {
        self.mass_points().map(|(m, _, v)| 0.5 * m * v.length_squared()).sum::<f64>() as f32
    }
}

/// Coupling rows; by default there are none.
pub trait Rows {
    fn warm_start(&mut self, _particles: &mut Particles, _h: f32) {}
    fn solve(&mut self, _body: &mut Elastic, _particles: &mut Particles, _h: f32) {}
}

impl Rows for () {}
