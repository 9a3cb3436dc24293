//! Where one side's points lie.

use std::fmt;

use crate::Pose;

/// A point that moves with a triangle (`N` = 3) or a tetrahedron (`N` = 4).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "[f32; N]: serde::Serialize", deserialize = "[f32; N]: serde::Deserialize<'de>"))
)]
pub struct ElementPoint<const N: usize> {
    /// The element's index in the user's mesh.
    pub element: u32,
    /// Barycentric weights of its corners, in the user's order. They add up to 1; negative ones reach outside it.
    pub weights: [f32; N],
}

impl<const N: usize> From<(u32, [f32; N])> for ElementPoint<N> {
    fn from((element, weights): (u32, [f32; N])) -> Self {
        Self { element, weights }
    }
}

/// The points of one side of an attachment.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Target {
    /// Vertices of a surface, or of a volume's simulation mesh.
    Vertices(Vec<u32>),
    /// Points on a surface's triangles.
    Triangles(Vec<ElementPoint<3>>),
    /// Points in the tetrahedra of a volume's *simulation* mesh.
    Tetrahedra(Vec<ElementPoint<4>>),
    /// Points at `actor pose · pose · point`: in the actor's frame, not that of its centre of mass.
    Rigid {
        /// In metres.
        points: Vec<[f32; 3]>,
        /// Where the points' frame lies in the actor's.
        pose: Pose,
    },
    /// Points at `pose · point`.
    World {
        /// In metres.
        points: Vec<[f32; 3]>,
        /// Where the points' frame lies in the world.
        pose: Pose,
    },
}

impl Target {
    /// What the points are fixed to.
    pub fn kind(&self) -> TargetKind {
        match self {
            Self::Vertices(_) => TargetKind::Vertex,
            Self::Triangles(_) => TargetKind::Triangle,
            Self::Tetrahedra(_) => TargetKind::Tetrahedron,
            Self::Rigid { .. } => TargetKind::Rigid,
            Self::World { .. } => TargetKind::World,
        }
    }

    /// How many points there are.
    pub fn point_count(&self) -> usize {
        match self {
            Self::Vertices(vertices) => vertices.len(),
            Self::Triangles(points) => points.len(),
            Self::Tetrahedra(points) => points.len(),
            Self::Rigid { points, .. } | Self::World { points, .. } => points.len(),
        }
    }

    /// The pose of a rigid or world target.
    pub fn pose(&self) -> Option<Pose> {
        match self {
            Self::Rigid { pose, .. } | Self::World { pose, .. } => Some(*pose),
            _ => None,
        }
    }

    pub(crate) fn pose_mut(&mut self) -> Option<&mut Pose> {
        match self {
            Self::Rigid { pose, .. } | Self::World { pose, .. } => Some(pose),
            _ => None,
        }
    }
}

/// What the points of a [`Target`] are fixed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TargetKind {
    /// Vertices of a surface or a volume.
    Vertex,
    /// Triangles of a surface.
    Triangle,
    /// Tetrahedra of a volume.
    Tetrahedron,
    /// A rigid body.
    Rigid,
    /// No actor.
    World,
}

impl TargetKind {
    /// Whether the points are on cloth or a soft body.
    pub const fn is_deformable(self) -> bool {
        !matches!(self, Self::Rigid | Self::World)
    }

    /// The actors that this kind suits, in words.
    pub(crate) const fn needs(self) -> &'static str {
        match self {
            Self::Vertex => "cloth or a soft body",
            Self::Triangle => "cloth",
            Self::Tetrahedron => "a soft body",
            Self::Rigid => "a rigid body",
            Self::World => "no actor",
        }
    }
}

impl fmt::Display for TargetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vertex => "vertex",
            Self::Triangle => "triangle",
            Self::Tetrahedron => "tetrahedron",
            Self::Rigid => "rigid",
            Self::World => "world",
        })
    }
}
