//! A distance constraint, and how stiff each kind is.

use pliant_fabric::{Constraint, Fabric, PhaseKind};
use pliant_simd::Lanes;
use pliant_state::record;

/// The stiffness of each kind of constraint, in N/m per constraint. Infinity is inextensible, and 0 is off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stiffness {
    /// Edges that run with gravity, as cooked.
    pub vertical: f32,
    /// Edges that run across gravity.
    pub horizontal: f32,
    /// The diagonals of quads.
    pub shear: f32,
    /// Pairs that skip one particle.
    pub bend: f32,
}

record!(Stiffness { vertical, horizontal, shear, bend });

impl Stiffness {
    /// A plain cotton weave: threads that do not stretch, but give on the bias and fold easily.
    pub const COTTON: Self = Self { vertical: f32::INFINITY, horizontal: f32::INFINITY, shear: 20.0, bend: 1.0 };

    /// The same with this stiffness for all edges, in N/m.
    #[must_use]
    pub const fn with_stretch(self, stretch: f32) -> Self {
        Self { vertical: stretch, horizontal: stretch, ..self }
    }

    /// The same with this stiffness for the diagonals, in N/m.
    #[must_use]
    pub const fn with_shear(self, shear: f32) -> Self {
        Self { shear, ..self }
    }

    /// The same with this stiffness against bending, in N/m.
    #[must_use]
    pub const fn with_bend(self, bend: f32) -> Self {
        Self { bend, ..self }
    }

    pub fn is_inextensible(&self) -> bool {
        self.vertical.is_infinite() && self.horizontal.is_infinite()
    }
}

impl Default for Stiffness {
    fn default() -> Self {
        Self::COTTON
    }
}

/// Two particles, and the distance in metres that they keep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub ends: [u32; 2],
    pub rest: f32,
    pub horizontal: bool,
}

impl Link {
    /// The rest length as kernels store it: negative for a horizontal link. An idle lane has 0.
    pub fn code(&self) -> f32 {
        if self.horizontal { -self.rest } else { self.rest }
    }

    pub fn other_end(&self, end: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == end)]
    }
}

/// A fabric's constraints, by kind.
#[derive(Default)]
pub(super) struct Links {
    pub stretch: Vec<Link>,
    pub shear: Vec<Link>,
    pub bend: Vec<Link>,
}

impl Links {
    pub fn of(fabric: &Fabric) -> Self {
        let mut links = Self::default();
        for Constraint { kind, particles, rest, .. } in fabric.constraints() {
            let list = match kind {
                PhaseKind::Shearing => &mut links.shear,
                PhaseKind::Bending => &mut links.bend,
                _ => &mut links.stretch,
            };
            // Kernels read a length of 0 as no link.
            let rest = rest.max(f32::MIN_POSITIVE);
            list.push(Link { ends: particles, rest, horizontal: kind == PhaseKind::Horizontal });
        }
        links
    }
}

/// `1 / (k h²)` in 1/kg, for vertical and for horizontal links: the inverse mass that a spring adds to its row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Compliance([f32; 2]);

impl Compliance {
    /// Stands for no stiffness at all. Finite, so that it can be added and divided by.
    const OFF: f32 = 1e30;

    pub fn new(vertical: f32, horizontal: f32, h: f32) -> Self {
        Self([vertical, horizontal].map(|stiffness| (1.0 / (stiffness * h * h)).min(Self::OFF)))
    }

    pub fn uniform(stiffness: f32, h: f32) -> Self {
        Self::new(stiffness, stiffness, h)
    }

    pub fn is_off(self) -> bool {
        self.0 == [Self::OFF; 2]
    }

    pub fn is_rigid(self) -> bool {
        self.0 == [0.0; 2]
    }

    /// The compliance of links with these [codes](Link::code), and which of them act.
    #[inline(always)]
    pub fn of<L: Lanes>(self, code: L) -> (L, L::Mask) {
        let compliance = L::select(code.lt(L::zero()), L::splat(self.0[1]), L::splat(self.0[0]));
        (compliance, code.abs().gt(L::zero()) & compliance.lt(L::splat(Self::OFF)))
    }
}

/// Added to a squared length, in m², so that coincident particles divide by something.
pub(super) const TINY_SQUARE: f32 = 1e-24;
