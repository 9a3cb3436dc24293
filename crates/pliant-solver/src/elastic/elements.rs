//! What the integrators need from a mesh of finite elements.

use glam::{DMat3, Vec3};

use crate::shell::Shell;
use crate::volume::Volume;
use crate::{Cpu, Row};

/// A mesh of finite elements with its material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Elements {
    /// Tetrahedra.
    Volume(Volume),
    /// Triangles that stretch and bend.
    Shell(Shell),
}

impl Elements {
    /// Each vertex's mass in kg. A vertex that no element holds has none.
    pub fn masses(&self) -> &[f32] {
        self.model().masses()
    }

    pub(super) fn model(&self) -> &dyn Model {
        match self {
            Self::Volume(volume) => volume,
            Self::Shell(shell) => shell,
        }
    }

    pub(super) fn model_mut(&mut self) -> &mut dyn Model {
        match self {
            Self::Volume(volume) => volume,
            Self::Shell(shell) => shell,
        }
    }
}

impl From<Volume> for Elements {
    fn from(volume: Volume) -> Self {
        Self::Volume(volume)
    }
}

impl From<Shell> for Elements {
    fn from(shell: Shell) -> Self {
        Self::Shell(shell)
    }
}

/// What forces are wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// To be applied as they are. An element that is more than `headroom` times stiffer than at rest is weakened to that.
    Local { headroom: f32 },
    /// To be solved for. Rounding leaves each element a torque of 1e-7 of its modulus, which a steel body's weight would
    /// not outweigh, so that is taken out.
    Global,
}

pub(crate) trait Model {
    /// The vertices at rest, in metres.
    fn rest(&self) -> &[Vec3];

    /// Each vertex's mass, in kg.
    fn masses(&self) -> &[f32];

    /// The width of a typical element, in metres.
    fn element_size(&self) -> f32;

    /// The fastest vibration at rest, in rad/s.
    fn frequency(&self) -> f32;

    /// The seconds by which stress runs ahead of strain. A vibration of frequency `ω` gets the damping ratio `ω / 2` times this.
    fn elastic_damping(&self) -> f32;

    /// Adds to `forces` what the elements exert at `points`, and returns how many times stiffer than at rest the
    /// stiffest one is.
    fn add_forces(&mut self, cpu: Cpu, points: &[Row], purpose: Purpose, forces: &mut [Row]) -> f32;

    /// Whether it bends so much more readily than it stretches that its stiffness changes with its shape.
    fn is_thin(&self) -> bool;

    /// Calls `add` with terms that sum to the stiffness matrix in N/m: a row vertex, a column vertex and their block.
    /// Which pairs it names depends on the mesh alone. Only a thin body is asked in any `shape` but its rest shape.
    fn stiffness(&self, shape: &[Vec3], add: &mut dyn FnMut(u32, u32, DMat3));
}
