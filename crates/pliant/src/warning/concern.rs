//! The kinds of warning, and what each says.

use std::fmt;

use super::{Subject, Warning};
use crate::ActorId;

/// What a [`Warning`] has found. It displays as what is amiss and what to do about it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Concern {
    /// A value is so far from the usual that it is probably not in SI units.
    #[non_exhaustive]
    Units {
        /// What it measures.
        quantity: Quantity,
        /// In SI units.
        value: f32,
    },
    /// A pin region or a pin colour that the fabric was cooked with chose no vertex.
    EmptyPinRegion,
    /// The mesh is pinned, but nothing holds some of its pieces.
    #[non_exhaustive]
    LoosePiece {
        /// A vertex of the first such piece.
        vertex: u32,
        /// How many there are.
        pieces: usize,
    },
    /// An element filter has no groups.
    EmptyFilter,
    /// The actor starts deep inside one that it collides with.
    #[non_exhaustive]
    DeepStart {
        /// That one.
        other: ActorId,
        /// At least so far, in metres.
        depth: f32,
    },
    /// Two points that an attachment holds exactly together start far apart.
    #[non_exhaustive]
    FarPoints {
        /// The first such pair's number.
        pair: usize,
        /// In metres.
        gap: f32,
    },
    /// A joint or an attachment ties the actor to a far heavier one.
    #[non_exhaustive]
    MassRatio {
        /// That one.
        heavy: ActorId,
        /// Its mass over the actor's.
        ratio: f32,
    },
    /// A set number of substeps, or a cap on them, has left inextensible cloth stretched.
    #[non_exhaustive]
    TooFewSubsteps {
        /// That number.
        substeps: u32,
        /// The mean stretch of its edges, as a share of their length.
        stretch: f32,
    },
    /// A finite-element solve stopped short of its tolerance.
    #[non_exhaustive]
    Unconverged {
        /// How many steps the world had taken.
        step: u64,
    },
    /// Its numbers overflowed, so it was frozen: a body was made static, or all of a deformable's vertices were pinned.
    Frozen,
    /// A Poisson ratio is so near to 0.5 that the tetrahedra lock.
    Locking,
    /// Some of a soft body's tetrahedra have no volume.
    #[non_exhaustive]
    FlatTetrahedra {
        /// The first of them.
        first: u32,
        /// How many there are.
        count: usize,
    },
    /// A soft body's surface or collision mesh reaches far outside its simulated tetrahedra.
    #[non_exhaustive]
    Overhang {
        /// In metres.
        distance: f32,
    },
}

/// What a value in the wrong [units](Concern::Units) measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// The longest side of a mesh's bounds.
    Size,
    /// The strength of gravity.
    Gravity,
    /// A fabric's mass over its area.
    AreaDensity,
    /// A cloth's thickness.
    Thickness,
    /// Young's modulus.
    Modulus,
}

impl Concern {
    /// The name of its kind, such as `deep_start`. Events in `tracing` have it as their field `kind`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Units { .. } => "units",
            Self::EmptyPinRegion => "empty_pin_region",
            Self::LoosePiece { .. } => "loose_piece",
            Self::EmptyFilter => "empty_filter",
            Self::DeepStart { .. } => "deep_start",
            Self::FarPoints { .. } => "far_points",
            Self::MassRatio { .. } => "mass_ratio",
            Self::TooFewSubsteps { .. } => "too_few_substeps",
            Self::Unconverged { .. } => "unconverged",
            Self::Frozen => "frozen",
            Self::Locking => "locking",
            Self::FlatTetrahedra { .. } => "flat_tetrahedra",
            Self::Overhang { .. } => "overhang",
        }
    }

    /// What is amiss and what to do about it, with your own `name` for any other actor that it mentions.
    pub fn advice(&self, name: impl Fn(ActorId) -> String) -> String {
        match *self {
            Self::Units { quantity, value } => quantity.advice(value),
            Self::EmptyPinRegion => "a pin region or colour holds no vertex; a region is in the mesh's own frame, \
                 after the scale and rotation that it is cooked with"
                .into(),
            Self::LoosePiece { vertex, pieces } => format!(
                "the piece with vertex {vertex} has no pin, and will fall ({pieces} in all); pin it, or close its seam"
            ),
            Self::EmptyFilter => {
                "the filter has no groups, so it covers nothing; for all elements, give one side the counts [0]".into()
            }
            Self::DeepStart { other, depth } => format!(
                "it starts {depth:.3} m deep or more in {}, and may be flung out or stay stuck; move them apart, or set a mask",
                name(other)
            ),
            Self::FarPoints { pair, gap } => format!(
                "the two points of pair {pair} start {gap:.3} m apart, and will be pulled together; check them: \
                 a rigid body's points are in its own frame, and the world's in the world's"
            ),
            Self::MassRatio { heavy, ratio } => format!(
                "it is tied to {}, which is {ratio:.0} times as heavy, so it may stretch or step slowly; check both \
                 masses, or make the heavy one kinematic",
                name(heavy)
            ),
            Self::TooFewSubsteps { substeps, stretch } => format!(
                "it is inextensible, but has stretched by {:.0}% with its substeps held to {substeps}; raise that \
                 number, or let the engine choose",
                100.0 * stretch
            ),
            Self::Unconverged { step } => format!(
                "its solve first fell short in step {step}, so it lagged behind its forces; if that shows, set more \
                 substeps or lower its modulus"
            ),
            Self::Frozen => {
                "its numbers overflowed, so it has been frozen in place; look for a huge force, stiffness or \
                 mass ratio on it or on what it touches"
                    .into()
            }
            Self::Locking => "its Poisson ratio is so near to 0.5 that it bends too little and steps slowly; 0.45 to \
                 0.49 suits rubber and flesh"
                .into(),
            Self::FlatTetrahedra { first, count } => {
                format!("tetrahedron {first} is flat, and holds nothing together ({count} in all); mesh it again")
            }
            Self::Overhang { distance } => format!(
                "its surface or collision mesh reaches {distance:.4} m outside the simulated tetrahedra, and will \
                 swing about there; raise the resolution, or check that the meshes line up"
            ),
        }
    }

    pub(crate) fn about(self, subject: impl Into<Subject>) -> Warning {
        Warning { subject: subject.into(), concern: self }
    }

    /// Whether two of its kind about one subject are two mistakes.
    pub(super) fn may_recur(&self) -> bool {
        matches!(self, Self::Units { .. })
    }
}

impl Quantity {
    fn advice(self, value: f32) -> String {
        match self {
            Self::Size if value > 1.0 => format!(
                "it is {value:.1} m across, so its units may be wrong; check its scale: 0.01 suits centimetres, and \
                 0.001 millimetres"
            ),
            Self::Size => {
                format!("it is {:.3} mm across, so its units may be wrong; give it a scale to metres", 1e3 * value)
            }
            Self::Gravity => format!("gravity is {value:.0} m/s², so its units may be wrong; on Earth it is 9.81"),
            Self::AreaDensity => format!(
                "it weighs {value:.0} kg/m², so its units may be wrong; for a fabric of 200 g/m², the area density is 0.2"
            ),
            Self::Thickness => format!("it is {value} m thick, so its units may be wrong; write 0.002 for 2 mm"),
            Self::Modulus => format!(
                "its Young's modulus is {value} Pa, so its units may be wrong; write 1e6 for each MPa, and 1e9 for each GPa"
            ),
        }
    }
}

impl fmt::Display for Concern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.advice(|actor| format!("{actor:?}")))
    }
}
