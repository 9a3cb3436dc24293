//! Cloth as a thin shell of finite elements, in place of the fabric's constraints.

use pliant_solver::elastic::{Elastic, Elements};
use pliant_solver::shell::{Sheet, Shell};

use super::Textile;
use crate::error::Result;
use crate::hash::Digest;
use crate::{Fabric, check};

/// The greatest bending modulus, in N·m: that of a steel plate a few metres thick.
const MAX_BENDING_MODULUS: f32 = 1e12;

/// What a finite-element cloth is made of. With its thickness, that sets how it stretches and bends on any mesh.
///
/// ```
/// use pliant::{Cloth, CookOptions, Fabric, ShellMaterial, SurfaceMesh, World};
///
/// let fabric = Fabric::cook(&SurfaceMesh::grid([0.3, 0.3], [10, 10])?, &CookOptions::new())?;
/// let rubber = ShellMaterial::new(2e6).poisson_ratio(0.45);
/// World::new().add(Cloth::new(&fabric).shell(rubber).thickness(0.003).area_density(3.3))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct ShellMaterial {
    /// Its stiffness, in Pa.
    pub youngs_modulus: f32,
    /// How much it narrows as it is stretched, from 0 to below 0.5.
    pub poisson_ratio: f32,
    /// In N·m. `None` is that of a uniform plate of thickness t: `E t³ / 12 (1 - ν²)`.
    pub bending_modulus: Option<f32>,
    /// In seconds, as [`SoftBody::elastic_damping`](crate::SoftBody::elastic_damping).
    pub elastic_damping: f32,
}

impl ShellMaterial {
    /// A uniform plate of this Young's modulus, in Pa, and a Poisson ratio of 0.3.
    pub fn new(youngs_modulus: f32) -> Self {
        Self { youngs_modulus, poisson_ratio: 0.3, bending_modulus: None, elastic_damping: 0.0 }
    }

    /// Sets the Poisson ratio.
    pub fn poisson_ratio(self, poisson_ratio: f32) -> Self {
        Self { poisson_ratio, ..self }
    }

    /// Sets the bending modulus, in N·m. Woven cloth bends far more readily than a plate: cotton has about 1e-5.
    pub fn bending_modulus(self, modulus: f32) -> Self {
        Self { bending_modulus: Some(modulus), ..self }
    }

    /// Sets what calms its vibrations without slowing its fall, in seconds.
    pub fn elastic_damping(self, elastic_damping: f32) -> Self {
        Self { elastic_damping, ..self }
    }

    /// The solver's numbers, for a unit density.
    fn sheet(self, thickness: f32) -> Result<Sheet> {
        let stretch_modulus = check::youngs_modulus(self.youngs_modulus)? * thickness;
        let poisson_ratio = check::poisson_ratio(self.poisson_ratio)?;
        let plate = stretch_modulus * thickness * thickness / (12.0 * (1.0 - poisson_ratio * poisson_ratio));
        let bending_modulus = check::not_negative("bending modulus", self.bending_modulus.unwrap_or(plate))?;
        check::within("bending modulus", bending_modulus, MAX_BENDING_MODULUS)?;
        let elastic_damping = check::elastic_damping(self.elastic_damping)?;
        Ok(Sheet { area_density: 1.0, stretch_modulus, bending_modulus, poisson_ratio, elastic_damping })
    }
}

/// The finite elements of a cloth.
#[derive(Clone, Debug)]
pub(crate) struct Plate {
    pub material: ShellMaterial,
    pub elastic: Elastic,
}

impl Plate {
    /// It must be [weighed](Self::weigh) before it is stepped.
    pub fn new(fabric: &Fabric, material: ShellMaterial, thickness: f32) -> Result<Box<Self>> {
        Ok(Box::new(Self { material, elastic: Elastic::new(shell_of(fabric, material.sheet(thickness)?)) }))
    }

    /// Takes the density of its lightest part, since that vibrates fastest.
    pub fn weigh(&mut self, masses: &[f32]) {
        let shell = self.shell();
        let areas = shell.vertex_areas().iter().zip(masses).filter(|&(&area, &mass)| area > 0.0 && mass > 0.0);
        let area_density = areas.map(|(area, mass)| mass / area).reduce(pliant_geometry::math::min).unwrap_or(1.0);
        self.set_sheet(Sheet { area_density, ..shell.sheet() });
    }

    /// Takes the rest shape of `fabric`.
    pub fn reshape(&mut self, fabric: &Fabric) {
        self.elastic = Elastic::new(shell_of(fabric, self.shell().sheet()));
    }

    pub fn is_made_like(&self, other: &Self) -> bool {
        self.material == other.material && self.shell().sheet() == other.shell().sheet()
    }

    pub fn digest(&self, digest: &mut Digest) {
        let Sheet { area_density, stretch_modulus, bending_modulus, poisson_ratio, elastic_damping } =
            self.shell().sheet();
        digest.numbers(&[area_density, stretch_modulus, bending_modulus, poisson_ratio, elastic_damping]);
    }

    fn shell(&self) -> &Shell {
        match self.elastic.elements() {
            Elements::Shell(shell) => shell,
            _ => unreachable!("a cloth's elements are triangles"),
        }
    }

    fn set_sheet(&mut self, sheet: Sheet) {
        if sheet != self.shell().sheet()
            && let Elements::Shell(shell) = self.elastic.elements_mut()
        {
            shell.set_sheet(sheet);
        }
    }
}

impl Textile {
    /// Makes it a shell of `material`, or with `None` a fabric. It must then be weighed.
    pub(super) fn set_shell(&mut self, material: Option<ShellMaterial>, thickness: f32) -> Result<()> {
        match (&mut self.plate, material) {
            (Some(plate), Some(material)) => {
                plate.set_sheet(Sheet {
                    area_density: plate.shell().sheet().area_density,
                    ..material.sheet(thickness)?
                });
                plate.material = material;
            }
            _ => self.plate = material.map(|material| Plate::new(&self.fabric, material, thickness)).transpose()?,
        }
        self.solver.forget();
        Ok(())
    }
}

fn shell_of(fabric: &Fabric, sheet: Sheet) -> Shell {
    let scaled = |point: &[f32; 3]| point.map(|coordinate| coordinate * fabric.rest_scale());
    Shell::new(&fabric.rest_positions().iter().map(scaled).collect::<Vec<_>>(), fabric.triangles(), sheet)
}
