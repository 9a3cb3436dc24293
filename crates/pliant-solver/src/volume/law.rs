//! From deformation `F` to first Piola-Kirchhoff stress `P`.

use pliant_simd::{Lanes, Mask, Mat3};
use pliant_state::choice;

use super::Solid;
use crate::elastic::Purpose;
use crate::elastic::polar::{Invariants, Polar, Root, inner, nearest_rotation, select};

/// The share of its volume below which a neo-Hookean element resists no harder, so that it can pass through zero.
const LEAST_VOLUME: f32 = 0.2;

/// `|F|²` below which a neo-Hookean element is also pushed apart along its nearest rotation: half its size every way.
/// Without that push, a point would be a stable shape.
const COLLAPSED: f32 = 0.75;

/// How much stiffer a corotational element counts as while it is inside out. Its force jumps on the way through, and at the
/// usual substep a corner that swings to and fro through it would never come to rest.
const INVERTED_STIFFENING: f32 = 2.0;

/// How a solid's stress follows from its strain. The two agree while strains are small.
///
/// Below, `F` is the deformation, `R` its rotation, `J` its determinant, and `λ` and `μ` are Lamé's parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Law {
    /// Hooke's law in each element's own turned frame: `P = 2 μ (F - R) + λ tr(Rᵀ F - I) R`.
    #[default]
    Corotational,
    /// Rubber and flesh, which yield in tension, harden in compression and keep their volume at any strain:
    /// `P = μ (F - F⁻ᵀ) + λ (J - 1) J F⁻ᵀ`.
    NeoHookean,
}

choice!(Law { Corotational, NeoHookean });

/// Lamé's `λ` and `μ`, in the modulus's unit.
pub(super) fn lame(youngs_modulus: f32, poisson_ratio: f32) -> [f64; 2] {
    let (modulus, ratio) = (f64::from(youngs_modulus), f64::from(poisson_ratio));
    [modulus * ratio / ((1.0 + ratio) * (1.0 - 2.0 * ratio)), modulus / (2.0 * (1.0 + ratio))]
}

/// A stress as the sum of the derivatives by `F` of `|F|² / 2`, `|cof F|² / 2` and `J`, each times one of these.
#[derive(Clone, Copy)]
pub(super) struct Slopes<L: Lanes> {
    pub size: L,
    pub cofactor_size: L,
    pub volume: L,
    /// How many times stiffer than at rest the element is.
    pub stiffening: L,
    /// Whether it is far enough from being crushed for that sum to be its stress.
    pub valid: L::Mask,
}

impl<L: Lanes> Slopes<L> {
    #[inline(always)]
    pub fn none() -> Self {
        let zero = L::zero();
        Self { size: zero, cofactor_size: zero, volume: zero, stiffening: zero, valid: zero.lt(zero) }
    }
}

/// A law with its numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stress {
    pub law: Law,
    lambda: f32,
    mu: f32,
    purpose: Purpose,
}

impl Stress {
    pub fn new(solid: Solid, purpose: Purpose) -> Self {
        let [lambda, mu] = lame(solid.youngs_modulus, solid.poisson_ratio).map(|parameter| parameter as f32);
        Self { law: solid.law, lambda, mu, purpose }
    }

    /// `weight P`, and how many times stiffer than at rest the element is.
    #[inline(always)]
    pub fn at<L: Lanes>(self, f: Mat3<L>, weight: L) -> (Mat3<L>, L) {
        match self.law {
            Law::Corotational => {
                let mut polar = Polar::new(f);
                polar.solve();
                self.corotational(&polar, weight)
            }
            Law::NeoHookean => self.neo_hookean(f, weight),
        }
    }

    /// As [`at`](Self::at), by the corotational law, for a deformation that has been solved.
    #[inline(always)]
    pub fn corotational<L: Lanes>(self, f: &Polar<L>, weight: L) -> (Mat3<L>, L) {
        let shear = weight * (2.0 * self.mu);
        let stress = f.blend(
            shear,
            #[inline(always)]
            |stretches| (stretches - 3.0) * (weight * self.lambda) - shear,
        );
        (
            self.fit_for_purpose(stress, f.matrix),
            L::select(f.volume.lt(L::zero()), L::splat(INVERTED_STIFFENING), L::splat(1.0)),
        )
    }

    /// As [`at`](Self::at), by the neo-Hookean law.
    #[inline(always)]
    pub fn neo_hookean<L: Lanes>(self, f: Mat3<L>, weight: L) -> (Mat3<L>, L) {
        let cofactors = f.cofactors();
        let invariants =
            Invariants { size: inner(f, f), cofactor_size: inner(cofactors, cofactors), volume: f.x.dot(cofactors.x) };
        let Slopes { size: shear, volume: tension, stiffening, .. } = self.neo_hookean_slopes(invariants, weight);
        let mut stress = f * shear + cofactors * tension;
        let collapsed = invariants.size.lt(L::splat(COLLAPSED));
        if collapsed.any() {
            let push = (invariants.size * (1.0 / COLLAPSED) - 1.0) * (shear + shear);
            stress = select(collapsed, stress + nearest_rotation(f) * push, stress);
        }
        (self.fit_for_purpose(stress, f), stiffening)
    }

    /// The slopes of `weight P`, which are zero where they are not valid. Only the corotational law needs `root` found.
    #[inline(always)]
    pub fn slopes<L: Lanes>(self, invariants: Invariants<L>, root: Root<L>, weight: L) -> Slopes<L> {
        if self.law == Law::NeoHookean {
            let slopes = self.neo_hookean_slopes(invariants, weight);
            return Slopes { size: slopes.size.keep(slopes.valid), volume: slopes.volume.keep(slopes.valid), ..slopes };
        }
        // The energy is `μ |F|² - 2 μ s + λ (s - 3)² / 2`, and the quartic of `s` gives its derivatives.
        let (sum, (product, valid), shear) = (root.sum, root.product(invariants), weight * (2.0 * self.mu));
        let share = ((sum - 3.0) * (weight * self.lambda) - shear) / product;
        Slopes {
            size: (shear + share * (sum * sum - invariants.size) * 0.5).keep(valid),
            cofactor_size: share.keep(valid),
            volume: (share * sum).keep(valid),
            stiffening: L::select(invariants.volume.lt(L::zero()), L::splat(INVERTED_STIFFENING), L::splat(1.0)),
            valid,
        }
    }

    #[inline(always)]
    fn neo_hookean_slopes<L: Lanes>(self, invariants: Invariants<L>, weight: L) -> Slopes<L> {
        let Self { lambda, mu, .. } = self;
        let Invariants { size, cofactor_size, volume } = invariants;
        let inverse_volume = L::splat(1.0) / volume.max(L::splat(LEAST_VOLUME));
        let tension = (volume - 1.0) * lambda - inverse_volume * mu;

        // The terms of the energy's second derivative, each averaged over directions.
        let bulk = (inverse_volume * inverse_volume * mu + lambda) * cofactor_size * (1.0 / 3.0);
        let twist = (tension + mu).abs() * (size * (1.0 / 3.0)).sqrt();
        let stiffening = (bulk + twist + mu) * (1.0 / (lambda + 2.0 * mu));
        let weight = match self.purpose {
            Purpose::Local { headroom } => weight * (L::splat(headroom) / stiffening).min(L::splat(1.0)),
            Purpose::Global => weight,
        };
        let valid = size.ge(L::splat(COLLAPSED));
        Slopes { size: weight * mu, cofactor_size: L::zero(), volume: weight * tension, stiffening, valid }
    }

    #[inline(always)]
    fn fit_for_purpose<L: Lanes>(self, stress: Mat3<L>, f: Mat3<L>) -> Mat3<L> {
        if self.purpose == Purpose::Global { without_torque(stress, f) } else { stress }
    }
}

/// Exact for a small strain. At a large one, the torque is too small a share of the stress to matter.
#[inline(always)]
fn without_torque<L: Lanes>(stress: Mat3<L>, f: Mat3<L>) -> Mat3<L> {
    let torque = f.x.cross(stress.x) + f.y.cross(stress.y) + f.z.cross(stress.z);
    let turn = torque * (L::splat(1.5) / inner(f, f).max(L::splat(3.0)));
    stress - Mat3::new(turn.cross(f.x), turn.cross(f.y), turn.cross(f.z))
}
