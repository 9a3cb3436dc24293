//! A fabric's public view and exchange form.

use std::fmt;
use std::ops::Range;

use pliant_geometry::MAX_VERTICES;

use crate::FabricError;
use crate::error::{check_amounts, check_length, check_limit, check_range};

/// The most distance constraints that a fabric may have.
pub const MAX_CONSTRAINTS: usize = 1 << 28;
/// The most tethers that a fabric may have.
pub const MAX_TETHERS: usize = 1 << 27;

/// What a distance constraint resists, which decides the stiffness that it gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PhaseKind {
    /// Stretch of an edge that lies within 45° of gravity.
    Vertical = 1,
    /// Stretch of any other edge.
    Horizontal = 2,
    /// Folding, between the far ends of two edges in line.
    Bending = 3,
    /// Skewing, along a quad's diagonal.
    Shearing = 4,
}

impl PhaseKind {
    /// All kinds, in the order of their numbers in files.
    pub const ALL: [Self; 4] = [Self::Vertical, Self::Horizontal, Self::Bending, Self::Shearing];

    /// The kind's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertical => "vertical",
            Self::Horizontal => "horizontal",
            Self::Bending => "bending",
            Self::Shearing => "shearing",
        }
    }

    pub(crate) fn from_number(number: u32) -> Result<Self, FabricError> {
        let kind = Self::ALL.into_iter().find(|&kind| kind as u32 == number);
        kind.ok_or_else(|| FabricError::invalid_value("a phase's type", "1, 2, 3 or 4", number))
    }
}

impl fmt::Display for PhaseKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Gives one set of constraints its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Phase {
    /// The kind of every constraint in the set.
    pub kind: PhaseKind,
    /// The set's index.
    pub set: u32,
}

/// One distance constraint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constraint {
    /// What it resists.
    pub kind: PhaseKind,
    /// The two particles that it joins.
    pub particles: [u32; 2],
    /// Their distance at rest, in metres.
    pub rest: f32,
}

/// The arrays of a fabric, laid out as in PhysX, without a mesh or pins.
///
/// Fill one in for [`Fabric::from_arrays`](crate::Fabric::from_arrays), or read one with
/// [`from_physx`](Self::from_physx).
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FabricArrays {
    /// The number of particles, N.
    pub particles: usize,
    /// The kind of each set. A set without a phase is not solved.
    pub phases: Vec<Phase>,
    /// Where each set's constraints end: set j is `sets[j - 1]..sets[j]`, from 0.
    pub sets: Vec<u32>,
    /// Two particles for each constraint.
    pub indices: Vec<u32>,
    /// A length for each constraint, in metres.
    pub rest_values: Vec<f32>,
    /// A multiple of N anchors. Tether i holds particle `i % N`.
    pub tether_anchors: Vec<u32>,
    /// A length for each tether, in metres.
    pub tether_lengths: Vec<f32>,
}

impl FabricArrays {
    /// Checks all that can be checked without a mesh and pins.
    pub fn validate(&self) -> Result<(), FabricError> {
        let (particles, constraints, tethers) = (self.particles, self.rest_values.len(), self.tether_anchors.len());
        if particles == 0 {
            return Err(FabricError::invalid_value("the number of particles", "at least 1", particles));
        }
        check_limit("particles", particles, MAX_VERTICES)?;
        check_limit("constraints", constraints, MAX_CONSTRAINTS)?;
        check_limit("tethers", tethers, MAX_TETHERS)?;

        if let Some(set) = self.sets.windows(2).position(|pair| pair[1] < pair[0]) {
            let what = format!("the end of set {}", set + 1);
            return Err(FabricError::invalid_value(what, "at least that of the set before", self.sets[set + 1]));
        }
        check_length("rest values", constraints, self.sets.last().map_or(0, |&end| end as usize))?;
        check_length("particle indices", self.indices.len(), 2 * constraints)?;
        for phase in &self.phases {
            check_range("a phase's set", &[phase.set], self.sets.len(), "sets")?;
        }
        check_range("particle index", &self.indices, particles, "particles")?;
        if let Some((at, pair)) = self.pairs().iter().enumerate().find(|(_, [a, b])| a == b) {
            return Err(FabricError::invalid_value(
                format!("constraint {at}"),
                "between two different particles",
                pair,
            ));
        }
        check_amounts("rest value", &self.rest_values)?;

        if tethers % particles != 0 {
            return Err(FabricError::invalid_value(
                "the number of tethers",
                "a multiple of that of particles",
                tethers,
            ));
        }
        check_length("tether lengths", self.tether_lengths.len(), tethers)?;
        check_range("tether anchor", &self.tether_anchors, particles, "particles")?;
        check_amounts("tether length", &self.tether_lengths)
    }

    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        self.indices.as_chunks().0
    }

    pub(crate) fn set_range(&self, set: usize) -> Range<usize> {
        set.checked_sub(1).map_or(0, |before| self.sets[before] as usize)..self.sets[set] as usize
    }

    /// The constraints of every set that has a phase, once each, with the kind of the set's first phase.
    pub(crate) fn constraints(&self) -> impl Iterator<Item = Constraint> {
        let mut seen = vec![false; self.sets.len()];
        let first_uses =
            self.phases.iter().filter(move |phase| !std::mem::replace(&mut seen[phase.set as usize], true));
        first_uses.flat_map(move |&Phase { kind, set }| {
            let constraint = move |at| Constraint { kind, particles: self.pairs()[at], rest: self.rest_values[at] };
            self.set_range(set as usize).map(constraint)
        })
    }
}
