//! A dynamic body's mass, centre of mass and inertia, which always come from its shapes.

use glam::Vec3;
use pliant_geometry::MassProperties;
use pliant_solver::rigid::Inertia;

use crate::collider::Solid;
use crate::error::Result;
use crate::{BodyKind, Error, check};

/// The density of water, in kg/m³.
pub(super) const DEFAULT_DENSITY: f32 = 1000.0;
/// The range of masses, in kg, and of moments of inertia, in kg·m², whose products with speeds stay within `f32`.
const MASSES: std::ops::RangeInclusive<f32> = 1e-12..=1e15;
const MOMENTS: std::ops::RangeInclusive<f32> = 1e-24..=1e27;

/// What the user said about the mass.
#[derive(Clone, Copy, Debug)]
pub(super) enum MassSource {
    Density(f32),
    Total(f32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mass {
    pub total: f32,
    /// In the body's frame, as is the inertia.
    pub center: Vec3,
    pub inertia: Inertia,
}

impl MassSource {
    /// The mass of a body of this kind. Each shape comes with whether it is a trigger; those count only if all are.
    pub fn weigh<'a>(
        self,
        kind: BodyKind,
        shapes: impl Iterator<Item = (&'a Solid, bool)> + Clone,
    ) -> Result<Option<Mass>> {
        let density = match self {
            Self::Density(density) => check::positive("density", density)?,
            Self::Total(mass) => check::positive("mass", mass).map(|_| DEFAULT_DENSITY)?,
        };
        if kind != BodyKind::Dynamic {
            return Ok(None);
        }
        let only_triggers = shapes.clone().all(|(_, trigger)| trigger);
        let mut sum = MassProperties::ZERO;
        for (solid, trigger) in shapes {
            let part = solid.shape.mass_properties(solid.density.unwrap_or(density));
            let part = part.ok_or(Error::MasslessShape(solid.shape.name()))?;
            if only_triggers || !trigger {
                sum = sum + part.transformed(&solid.local);
            }
        }
        if let Self::Total(mass) = self {
            sum = sum.with_mass(mass);
        }
        check::that("mass", sum.mass, MASSES.contains(&sum.mass), "within the limits of 1e-12 to 1e15 kg")?;
        let inertia = Inertia::new(&sum);
        for moment in inertia.moments().to_array() {
            check::that("inertia", moment, MOMENTS.contains(&moment), "within the limits of 1e-24 to 1e27 kg·m²")?;
        }
        Ok(Some(Mass { total: sum.mass, center: sum.center, inertia }))
    }
}
