//! Linear tetrahedra.
//!
//! A tetrahedron's edges from its first corner are the columns of `D`, and of `D₀` at rest. Its deformation is
//! `F = D D₀⁻¹`, whichever way it is wound. A [`Law`] turns that into the stress `P`, and the forces on the other three
//! corners are the columns of `-V P D₀⁻ᵀ`, with `V` the volume at rest (Sifakis and Barbič 2012).

mod fans;
mod forces;
mod law;
mod mesh;
mod supple;

use std::sync::Arc;

use glam::{DMat3, Vec3};
pub use law::Law;
use law::Stress;
pub use mesh::VolumeLayout;
use pliant_state::record;
use supple::Supple;

use crate::elastic::scatter::Scatter;
use crate::elastic::stiffness::Stiffness;
use crate::elastic::{Model, Purpose};
use crate::{Cpu, Row};

/// What a volume is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// How stress follows from strain.
    pub law: Law,
    /// In kg/m³; above zero.
    pub density: f32,
    /// In Pa; above zero.
    pub youngs_modulus: f32,
    /// From zero to below one half.
    pub poisson_ratio: f32,
    /// In seconds; zero or more. A vibration of `ω` rad/s gets the damping ratio `ω / 2` times this.
    pub elastic_damping: f32,
}

record!(Solid { law, density, youngs_modulus, poisson_ratio, elastic_damping });

/// Tetrahedra of one material. Clones share the mesh.
#[derive(Clone, Debug)]
pub struct Volume {
    mesh: Arc<VolumeLayout>,
    solid: Solid,
    masses: Vec<f32>,
    /// The square of the fastest frequency at unit modulus and density.
    eigenvalue: f64,
    scatter: Scatter<4>,
    supple: Supple,
}

impl Volume {
    /// Takes the vertices at rest, in metres, and tetrahedra of any winding. Flat ones are left out.
    ///
    /// # Panics
    /// If a tetrahedron names a vertex that is not there.
    pub fn new(rest: &[[f32; 3]], tetrahedra: &[[u32; 4]], solid: Solid) -> Self {
        Self::with_layout(Arc::new(VolumeLayout::new(rest, tetrahedra)), solid)
    }

    /// A volume that shares its rest shape with others.
    pub fn with_layout(mesh: Arc<VolumeLayout>, solid: Solid) -> Self {
        let (eigenvalue, scatter) = (eigenvalue(&mesh, solid.poisson_ratio), Scatter::new(mesh.batches.len()));
        let masses = mesh.vertex_volumes.iter().map(|volume| volume * solid.density).collect();
        Self { supple: Supple::new(&mesh.fans), mesh, solid, masses, eigenvalue, scatter }
    }

    /// The material.
    pub fn solid(&self) -> Solid {
        self.solid
    }

    /// Changes the material. After a change of density, give the particles their new [`masses`](Self::masses).
    ///
    /// A new Poisson ratio costs about as much as a new volume; all else is cheap.
    pub fn set_solid(&mut self, solid: Solid) {
        if solid.poisson_ratio != self.solid.poisson_ratio {
            self.eigenvalue = eigenvalue(&self.mesh, solid.poisson_ratio);
        }
        self.masses.iter_mut().zip(&self.mesh.vertex_volumes).for_each(|(mass, volume)| *mass = volume * solid.density);
        self.solid = solid;
    }

    /// Each vertex's mass in kg: a quarter of each tetrahedron that holds it.
    pub fn masses(&self) -> &[f32] {
        &self.masses
    }

    /// Calls `visit` with the number of each tetrahedron that is not flat at rest, in no set order, and its true
    /// (Cauchy) stress at `positions`: in Pa, along their axes, as xx, yy, zz, xy, yz, zx. Tension is positive.
    pub fn stresses(&self, simd: crate::Simd, positions: &[Row], mut visit: impl FnMut(u32, [f32; 6])) {
        let stress = Stress::new(self.solid, Purpose::Global);
        for ((batch, vertices), sources) in self.mesh.batches.iter().zip(&self.mesh.vertices).zip(&self.mesh.sources) {
            let blocks = forces::true_stress(simd, batch, vertices, positions, stress);
            for (lane, source) in sources.iter().enumerate() {
                if let Some(source) = *source {
                    visit(source, blocks.each_ref().map(|block| block[lane]));
                }
            }
        }
    }
}

fn eigenvalue(mesh: &VolumeLayout, poisson_ratio: f32) -> f64 {
    let stiffness = Stiffness::assemble(mesh.rest.len(), |add| mesh.stiffness(law::lame(1.0, poisson_ratio), add));
    stiffness.greatest_eigenvalue(&mesh.vertex_volumes)
}

impl Model for Volume {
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
        (self.eigenvalue * f64::from(self.solid.youngs_modulus) / f64::from(self.solid.density)).sqrt() as f32
    }

    fn elastic_damping(&self) -> f32 {
        self.solid.elastic_damping
    }

    fn add_forces(&mut self, cpu: Cpu, points: &[Row], purpose: Purpose, forces: &mut [Row]) -> f32 {
        let (mesh, stress) = (&*self.mesh, Stress::new(self.solid, purpose));
        if purpose != Purpose::Global {
            return self.supple.add(cpu, &mesh.fans, points, stress, forces);
        }
        self.scatter.add(cpu, &mesh.vertices, forces, |first, corners| {
            forces::corner_forces(cpu.simd, &mesh.batches[first..], &mesh.vertices[first..], points, stress, corners);
        })
    }

    fn is_thin(&self) -> bool {
        false
    }

    fn stiffness(&self, _shape: &[Vec3], add: &mut dyn FnMut(u32, u32, DMat3)) {
        self.mesh.stiffness(law::lame(self.solid.youngs_modulus, self.solid.poisson_ratio), add);
    }
}
