//! What a lone cloth can be told, and why that may be refused.

use std::ops::RangeInclusive;

use pliant_geometry::ShadingError;

use crate::Stiffness;

/// The greatest distance in metres, speed in m/s, acceleration in m/s² and rate in 1/s. Its square fits in `f32`.
pub(super) const LARGE: f32 = 1e6;
/// The greatest drag or lift coefficient, and the densest air in kg/m³.
const MAX_AIR: f32 = 1e3;

/// What a [`ClothSim`](crate::ClothSim) is made of, and what acts on it. Change the fields of the default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClothSettings {
    /// In m/s²; 9.81 along -y at first.
    pub gravity: [f32; 3],
    /// In m/s; still at first.
    pub wind: [f32; 3],
    /// In kg/m³; 1.2 at first.
    pub air_density: f32,
    /// The drag coefficient; 1 at first.
    pub drag: f32,
    /// The lift coefficient; 0 at first. A flag needs about 1 to flutter.
    pub lift: f32,
    /// Velocity decays as `exp(-damping * t)`; 0 at first, and 1 to 3 to settle within seconds.
    pub damping: f32,
    /// Cotton's at first.
    pub stiffness: Stiffness,
    /// Whether the fabric's tethers act, as they do at first.
    pub tethers: bool,
    /// In metres; 2 mm at first. The cloth rests half of this off an obstacle.
    pub thickness: f32,
}

impl Default for ClothSettings {
    fn default() -> Self {
        Self {
            gravity: [0.0, -9.81, 0.0],
            wind: [0.0; 3],
            air_density: 1.2,
            drag: 1.0,
            lift: 0.0,
            damping: 0.0,
            stiffness: Stiffness::COTTON,
            tethers: true,
            thickness: 0.002,
        }
    }
}

impl ClothSettings {
    pub(super) fn validate(&self) -> Result<(), SimError> {
        let Stiffness { vertical, horizontal, shear, bend } = self.stiffness;
        check("gravity", &self.gravity, -LARGE..=LARGE)?;
        check("wind", &self.wind, -LARGE..=LARGE)?;
        check("air density", &[self.air_density], 0.0..=MAX_AIR)?;
        check("drag", &[self.drag], 0.0..=MAX_AIR)?;
        check("lift", &[self.lift], 0.0..=MAX_AIR)?;
        check("damping", &[self.damping], 0.0..=LARGE)?;
        check("stiffness", &[vertical, horizontal, shear, bend], 0.0..=f32::INFINITY)?;
        check("thickness", &[self.thickness], LARGE.recip()..=LARGE)
    }
}

/// Why a [`ClothSim`](crate::ClothSim) refused a call. It is then as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// A number is out of its range.
    #[error("the {name} must be from {:?} to {:?}, not {value:?}", range.start(), range.end())]
    InvalidValue {
        /// Which number.
        name: &'static str,
        /// What was given.
        value: f32,
        /// What is allowed.
        range: RangeInclusive<f32>,
    },
    /// A pose's rotation is not a unit quaternion.
    #[error("the rotation {0:?} is not a unit quaternion")]
    InvalidRotation([f32; 4]),
    /// A target was given for a vertex that is not a pin of the fabric.
    #[error("vertex {0} is not pinned")]
    NotPinned(u32),
    /// The shape cannot be an obstacle.
    #[error("a {0} cannot be an obstacle; use a sphere, capsule, box, plane or convex hull")]
    UnsuitableShape(&'static str),
    /// A frame has substeps left, and only they may come next.
    #[error("the frame has {0} substeps left")]
    FrameUnfinished(u32),
    /// The vertex buffer does not suit its layout or the cloth.
    #[error(transparent)]
    Shading(#[from] ShadingError),
}

pub(super) fn check(name: &'static str, values: &[f32], range: RangeInclusive<f32>) -> Result<(), SimError> {
    match values.iter().find(|value| !range.contains(value)) {
        Some(&value) => Err(SimError::InvalidValue { name, value, range }),
        None => Ok(()),
    }
}
