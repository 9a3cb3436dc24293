//! What cooking takes beside the mesh.

use pliant_geometry::glam::{DVec3, Mat3, Quat, Vec3};
use pliant_geometry::{SurfaceMesh, Weld, math};

use crate::error::{check_amounts, check_length, check_range};
use crate::{FabricError, TetherKind};

/// How far a rotation's squared length may be from 1. Quaternions typed with four digits pass.
const UNIT_TOLERANCE: f32 = 1e-3;

/// How to cook a mesh. Values are checked when it is cooked. Every way of choosing pins adds to the others.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct CookOptions {
    scale: [f32; 3],
    rotation: [f32; 4],
    gravity: [f32; 3],
    weld_tolerance: Option<f32>,
    pins: Vec<u32>,
    pin_regions: Vec<[[f32; 3]; 2]>,
    pin_colors: Vec<([f32; 3], f32)>,
    pub(crate) inverse_masses: Option<Vec<f32>>,
    pub(crate) tethers: TetherKind,
}

impl Default for CookOptions {
    fn default() -> Self {
        Self {
            scale: [1.0; 3],
            rotation: Quat::IDENTITY.to_array(),
            gravity: [0.0, -1.0, 0.0],
            weld_tolerance: Some(Weld::DEFAULT_TOLERANCE),
            pins: Vec::new(),
            pin_regions: Vec::new(),
            pin_colors: Vec::new(),
            inverse_masses: None,
            tethers: TetherKind::default(),
        }
    }
}

impl CookOptions {
    /// No pins, gravity along -y, the default weld, and geodesic tethers.
    pub fn new() -> Self {
        Self::default()
    }

    /// A scale along x, y and z, baked into the rest positions before anything else. A negative one mirrors.
    pub fn scale(mut self, scale: impl Into<[f32; 3]>) -> Self {
        self.scale = scale.into();
        self
    }

    /// A unit quaternion x, y, z, w, baked into the rest positions after the scale.
    pub fn rotation(mut self, rotation: impl Into<[f32; 4]>) -> Self {
        self.rotation = rotation.into();
        self
    }

    /// The direction of gravity, at any length, which tells vertical edges from horizontal ones. Zero means -y.
    pub fn gravity(mut self, gravity: impl Into<[f32; 3]>) -> Self {
        self.gravity = gravity.into();
        self
    }

    /// Welds vertices within this share of the mesh's diagonal; 1e-6 by default.
    pub fn weld_tolerance(mut self, tolerance: f32) -> Self {
        self.weld_tolerance = Some(tolerance);
        self
    }

    /// Keeps every vertex as a particle of its own, for layers that touch but are not sewn.
    pub fn no_welding(mut self) -> Self {
        self.weld_tolerance = None;
        self
    }

    /// Pins source vertices by index.
    pub fn pin(mut self, vertices: impl IntoIterator<Item = u32>) -> Self {
        self.pins.extend(vertices);
        self
    }

    /// Pins the vertices that are inside a box, or on it, after the scale and rotation.
    pub fn pin_region(mut self, min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Self {
        self.pin_regions.push([min.into(), max.into()]);
        self
    }

    /// Pins the vertices whose red, green and blue are each within `tolerance` of `color`.
    pub fn pin_painted(mut self, color: impl Into<[f32; 3]>, tolerance: f32) -> Self {
        self.pin_colors.push((color.into(), tolerance));
        self
    }

    /// An inverse mass in 1/kg for each source vertex, in place of masses by area. 0 pins the vertex.
    /// Welded vertices are one particle, which takes the first of their values that is not 0.
    pub fn inverse_masses(mut self, inverse_masses: impl Into<Vec<f32>>) -> Self {
        self.inverse_masses = Some(inverse_masses.into());
        self
    }

    /// How tethers are measured.
    pub fn tethers(mut self, kind: TetherKind) -> Self {
        self.tethers = kind;
        self
    }

    pub(crate) fn bake(&self, mesh: &SurfaceMesh) -> Result<SurfaceMesh, FabricError> {
        let length_squared: f32 = self.rotation.iter().map(|x| x * x).sum();
        if !(1.0 - UNIT_TOLERANCE..=1.0 + UNIT_TOLERANCE).contains(&length_squared) {
            return Err(FabricError::invalid_value("the rotation", "a finite quaternion of length 1", self.rotation));
        }
        let rotation = math::to_matrix(math::normalize(Quat::from_array(self.rotation)));
        let scaled = mesh.scaled(self.scale)?;
        Ok(if rotation == Mat3::IDENTITY { scaled } else { scaled.transformed(rotation, [0.0; 3])? })
    }

    pub(crate) fn mirrors(&self) -> bool {
        mirrors(self.scale)
    }

    pub(crate) fn weld(&self, mesh: &SurfaceMesh) -> Result<Weld, FabricError> {
        Ok(match self.weld_tolerance {
            Some(tolerance) => Weld::with_tolerance(mesh, tolerance)?,
            None => Weld::unmerged(mesh),
        })
    }

    pub(crate) fn down(&self) -> Result<DVec3, FabricError> {
        let gravity = Vec3::from(self.gravity).as_dvec3();
        if !gravity.is_finite() {
            return Err(FabricError::invalid_value("gravity", "finite", self.gravity));
        }
        Ok(gravity.normalize_or(DVec3::NEG_Y))
    }

    /// The pinned source vertices of the baked mesh, in no order and perhaps repeated; and whether some region
    /// or colour chose none.
    pub(crate) fn pinned_vertices(&self, mesh: &SurfaceMesh) -> Result<(Vec<u32>, bool), FabricError> {
        let vertices = mesh.positions().len();
        check_range("pin", &self.pins, vertices, "vertices")?;
        let (mut pins, mut missed) = (self.pins.clone(), false);
        let mut pin_where = |chosen: &dyn Fn(usize) -> bool| {
            let before = pins.len();
            pins.extend((0..vertices).filter(|&v| chosen(v)).map(|v| v as u32));
            pins.len() > before
        };
        for &[min, max] in &self.pin_regions {
            if !(0..3).all(|axis| min[axis] <= max[axis]) {
                return Err(FabricError::invalid_value("a pin region", "a min that is at most its max", [min, max]));
            }
            missed |= !pin_where(&|v| (0..3).all(|axis| (min[axis]..=max[axis]).contains(&mesh.positions()[v][axis])));
        }
        for &(color, tolerance) in &self.pin_colors {
            check_amounts("pin colour channel", &color)?;
            if !(tolerance.is_finite() && tolerance >= 0.0) {
                return Err(FabricError::invalid_value("a pin colour's tolerance", "finite and at least 0", tolerance));
            }
            let colors = mesh.colors().ok_or(FabricError::NoVertexColors)?;
            missed |= !pin_where(&|v| (0..3).all(|channel| (colors[v][channel] - color[channel]).abs() <= tolerance));
        }
        if let Some(inverse_masses) = &self.inverse_masses {
            check_length("inverse masses", inverse_masses.len(), vertices)?;
            check_amounts("inverse mass", inverse_masses)?;
            pin_where(&|v| inverse_masses[v] == 0.0);
        }
        Ok((pins, missed))
    }
}

pub(crate) fn mirrors(scale: [f32; 3]) -> bool {
    scale.iter().filter(|factor| **factor < 0.0).count() % 2 == 1
}
