//! Thin shells: triangles that stretch as a `membrane` and bend at their `hinges`.
//!
//! Both energies are integrals over the surface, so a finer mesh of one material is the same material.

mod bending;
mod hinges;
mod membrane;

use std::sync::Arc;

use glam::{DMat3, Vec3};
use hinges::{Couplings, Hinges};
use membrane::Membrane;
use pliant_simd::Block;

use crate::elastic::scatter::Scatter;
use crate::elastic::stiffness::Stiffness;
use crate::elastic::{Model, Purpose};
use crate::{Cpu, Row};

/// A triangle is a line if its area is under this share of its longest edge squared: its strain would be rounding.
const THIN: f64 = 1e-6;

/// An element crushed below this share of its size has no directions to trust, and counts with its stiffness at rest.
const CRUSHED: f64 = 0.2;

/// What a shell is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    /// In kg/m²; above zero.
    pub area_density: f32,
    /// Young's modulus times the thickness, in N/m; above zero.
    pub stretch_modulus: f32,
    /// In N·m; zero or more. A uniform plate has `E t³ / 12 (1 - ν²)`.
    pub bending_modulus: f32,
    /// From zero to below one half.
    pub poisson_ratio: f32,
    /// In seconds; zero or more. A vibration of `ω` rad/s gets the damping ratio `ω / 2` times this.
    pub elastic_damping: f32,
}

#[derive(Debug)]
struct Mesh {
    rest: Vec<Vec3>,
    /// Each vertex's share of the area.
    vertex_areas: Vec<f32>,
    element_size: f32,
    membrane: Membrane,
    hinges: Hinges,
}

/// What depends on the Poisson ratio as well as the mesh.
#[derive(Debug)]
struct Tuning {
    couplings: Couplings,
    /// The squares of the fastest frequencies of stretching and bending, at unit moduli and density.
    eigenvalues: [f64; 2],
}

impl Tuning {
    fn new(mesh: &Mesh, poisson_ratio: f32) -> Arc<Self> {
        let (count, couplings) = (mesh.rest.len(), mesh.hinges.couplings(&mesh.rest, poisson_ratio));
        let stretching =
            Stiffness::assemble(count, |add| mesh.membrane.stiffness([&mesh.rest; 2], lame(1.0, poisson_ratio), add));
        let bending = Stiffness::assemble(count, |add| mesh.hinges.stiffness([&mesh.rest; 2], &couplings, 1.0, add));
        let eigenvalues = [stretching, bending].map(|stiffness| stiffness.greatest_eigenvalue(&mesh.vertex_areas));
        Arc::new(Self { couplings, eigenvalues })
    }
}

/// Triangles of one material, whose rest shape may be curved. Clones share the mesh.
#[derive(Clone, Debug)]
pub struct Shell {
    mesh: Arc<Mesh>,
    tuning: Arc<Tuning>,
    sheet: Sheet,
    masses: Vec<f32>,
    angles: Vec<Block>,
    triangle_forces: Scatter<3>,
    hinge_forces: Scatter<4>,
}

impl Shell {
    /// Takes the vertices at rest, in metres, and triangles of any winding. Those with no area are left out.
    ///
    /// # Panics
    /// If a triangle names a vertex that is not there.
    pub fn new(rest: &[[f32; 3]], triangles: &[[u32; 3]], sheet: Sheet) -> Self {
        let rest: Vec<Vec3> = rest.iter().map(|&point| point.into()).collect();
        let (mut kept, mut vertex_areas, mut total) = (Vec::new(), vec![0.0; rest.len()], 0.0);
        for &corners in triangles {
            let [a, b, c] = corners.map(|corner| rest[corner as usize].as_dvec3());
            let area = (b - a).cross(c - a).length() / 2.0;
            if [b - a, c - b, a - c].iter().all(|edge| area > THIN * edge.length_squared()) {
                corners.iter().for_each(|&corner| vertex_areas[corner as usize] += (area / 3.0) as f32);
                total += area;
                kept.push(corners);
            }
        }
        let element_size = (2.0 * total / kept.len().max(1) as f64).sqrt() as f32;
        let (hinges, membrane) = (Hinges::new(&rest, &kept), Membrane::new(&rest, kept));
        let mesh = Mesh { rest, vertex_areas, element_size, membrane, hinges };
        Self {
            tuning: Tuning::new(&mesh, sheet.poisson_ratio),
            sheet,
            masses: mesh.vertex_areas.iter().map(|area| area * sheet.area_density).collect(),
            angles: vec![Block::ZERO; mesh.hinges.batches.len()],
            triangle_forces: Scatter::new(mesh.membrane.vertices.len()),
            hinge_forces: Scatter::new(mesh.hinges.batches.len()),
            mesh: Arc::new(mesh),
        }
    }

    /// The material.
    pub fn sheet(&self) -> Sheet {
        self.sheet
    }

    /// Changes the material. After a change of density, give the particles their new [`masses`](Self::masses).
    ///
    /// A new Poisson ratio costs about as much as a new shell; all else is cheap.
    pub fn set_sheet(&mut self, sheet: Sheet) {
        if sheet.poisson_ratio != self.sheet.poisson_ratio {
            self.tuning = Tuning::new(&self.mesh, sheet.poisson_ratio);
        }
        self.masses.iter_mut().zip(&self.mesh.vertex_areas).for_each(|(mass, area)| *mass = area * sheet.area_density);
        self.sheet = sheet;
    }

    /// Each vertex's share of the area, in m².
    pub fn vertex_areas(&self) -> &[f32] {
        &self.mesh.vertex_areas
    }

    /// Each vertex's mass in kg: a third of each triangle that holds it.
    pub fn masses(&self) -> &[f32] {
        &self.masses
    }
}

/// Lamé's `λ` and `μ` in plane stress, in the modulus's unit.
fn lame(stretch_modulus: f32, poisson_ratio: f32) -> [f64; 2] {
    let (modulus, ratio) = (f64::from(stretch_modulus), f64::from(poisson_ratio));
    [modulus * ratio / (1.0 - ratio * ratio), modulus / (2.0 * (1.0 + ratio))]
}

impl Model for Shell {
    fn rest(&self) -> &[Vec3] {
        &self.mesh.rest
    }

    fn masses(&self) -> &[f32] {
        &self.masses
    }

    fn element_size(&self) -> f32 {
        self.mesh.element_size
    }

    fn frequency(&self) -> f32 {
        // Where the shell folds, stretching and bending can pull the same way.
        let [stretching, bending] = self.tuning.eigenvalues;
        let sum = stretching * f64::from(self.sheet.stretch_modulus) + bending * f64::from(self.sheet.bending_modulus);
        (sum / f64::from(self.sheet.area_density)).sqrt() as f32
    }

    fn elastic_damping(&self) -> f32 {
        self.sheet.elastic_damping
    }

    fn add_forces(&mut self, cpu: Cpu, points: &[Row], _purpose: Purpose, forces: &mut [Row]) -> f32 {
        let Mesh { membrane, hinges, .. } = &*self.mesh;
        let lame = lame(self.sheet.stretch_modulus, self.sheet.poisson_ratio).map(|parameter| parameter as f32);
        self.triangle_forces.add(cpu, &membrane.vertices, forces, |first, corners| {
            membrane::corner_forces(cpu.simd, membrane, first, points, lame, corners);
        });
        if self.sheet.bending_modulus > 0.0 {
            cpu.for_each_chunk(&mut self.angles, bending::BATCHES_PER_TASK, |first, angles| {
                bending::angles(cpu.simd, hinges, first, points, angles);
            });
            let (couplings, angles) = (&self.tuning.couplings, bytemuck::cast_slice(&self.angles));
            let bent = bending::Bent { hinges, couplings, angles, modulus: self.sheet.bending_modulus };
            self.hinge_forces.add(cpu, &hinges.vertices, forces, |first, corners| {
                bending::corner_forces(cpu.simd, bent, first, points, corners);
            });
        }
        1.0
    }

    fn is_thin(&self) -> bool {
        true
    }

    fn stiffness(&self, shape: &[Vec3], add: &mut dyn FnMut(u32, u32, DMat3)) {
        let Mesh { rest, membrane, hinges, .. } = &*self.mesh;
        membrane.stiffness([rest, shape], lame(self.sheet.stretch_modulus, self.sheet.poisson_ratio), add);
        hinges.stiffness([rest, shape], &self.tuning.couplings, f64::from(self.sheet.bending_modulus), add);
    }
}
