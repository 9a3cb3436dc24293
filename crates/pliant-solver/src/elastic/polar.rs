//! The rotation nearest to a matrix, with no decomposition and no memory of the last one.
//!
//! Let `F = R S` have the singular values `σ`, the least of which carries the sign of the determinant `J`. Their sum `s`
//! is the greatest root of a quartic in `F`'s invariants (Lin, Chitalu and Komura 2022), and gives `R` directly:
//!
//! ```text
//! (s² - |F|²)² = 8 J s + 4 |cof F|²
//! R = (F + cof(s F + cof F) / D) / s      D = (σ₁ + σ₂)(σ₂ + σ₃)(σ₃ + σ₁) = s (s² - |F|²) / 2 - J
//! ```
//!
//! That fails near a line or a mirror image, where `D` vanishes. There, Newton's iteration for the polar factor takes over,
//! in Frobenius scaling (Higham 1986) and with the cofactors in place of the inverse:
//!
//! ```text
//! X ← (√3 / 2) (X / |X| + cof X / |cof X|)
//! ```
//!
//! Each step changes only the singular values, and keeps the sum of any two positive. So a flat or inverted matrix also
//! ends at a rotation: the one that turns its thinnest axis back out.

use pliant_simd::{Lanes, Mask, Mat3};

/// Newton steps towards the quartic's root. They reach it while no singular value is over about three times another.
pub(crate) const ROOT_STEPS: usize = 3;

/// They have, if the last was under this share of the root: the next would be under 1e-7.
const ROOT_TOLERANCE: f32 = 2e-4;

/// The closed form keeps its digits while `D` is over this share of `|F|² s`. A rotation has 8/9.
const LEAST_ROUNDNESS: f32 = 0.1;

/// Below this `|F|²`, its fourth power would leave the range of `f32`.
const LEAST_SIZE: f32 = 1e-6;

/// A step of the iteration is the last if the singular values' variance was under half of this. It leaves an error of about 1e-6.
const TOLERANCE: f32 = 4e-6;

/// A flat matrix takes five. Only a near mirror image, which has no best rotation, takes all.
const MOST_STEPS: usize = 12;

/// A matrix whose second singular value is under about this share of its first is a line, with no rotation of its own.
const THINNEST: f32 = 1e-5;

/// What a line or a point gets added to choose one: a rotation that shares no symmetry with any grid.
const NUDGE: [[f32; 3]; 3] = [[0.36, -0.8, 0.48], [0.48, 0.6, 0.64], [-0.8, 0.0, 0.6]];

/// All that a rotation on either side leaves of a matrix: `|F|²`, `|cof F|²` and `J`.
#[derive(Clone, Copy)]
pub(crate) struct Invariants<L> {
    pub size: L,
    pub cofactor_size: L,
    pub volume: L,
}

/// The search for `s`, which takes [`ROOT_STEPS`].
#[derive(Clone, Copy)]
pub(crate) struct Root<L> {
    pub sum: L,
    step: L,
}

impl<L: Lanes> Root<L> {
    /// No sum is greater, and from above Newton's method never overshoots.
    #[inline(always)]
    pub fn new(Invariants { size, .. }: Invariants<L>) -> Self {
        Self { sum: (size * 3.0).sqrt(), step: L::zero() }
    }

    #[inline(always)]
    pub fn improve(&mut self, Invariants { size, cofactor_size, volume }: Invariants<L>) {
        let (sum, twice_volume) = (self.sum, volume + volume);
        let pairs = (sum * sum - size) * 0.5;
        self.step = (pairs * pairs - (twice_volume * sum + cofactor_size)) / ((sum + sum) * pairs - twice_volume);
        self.sum -= self.step;
    }

    /// `D`, and whether the closed form holds.
    #[inline(always)]
    pub fn product(self, Invariants { size, volume, .. }: Invariants<L>) -> (L, L::Mask) {
        let Self { sum, step } = self;
        let product = sum * (sum * sum - size) * 0.5 - volume;
        (
            product,
            step.lt(sum * ROOT_TOLERANCE) & product.gt(size * sum * LEAST_ROUNDNESS) & size.gt(L::splat(LEAST_SIZE)),
        )
    }
}

/// A matrix on its way to its nearest rotation. Each stage is one long chain of dependent operations, so a kernel does
/// well to take several matrices through one before the next.
#[derive(Clone, Copy)]
pub(crate) struct Polar<L: Lanes> {
    pub matrix: Mat3<L>,
    cofactors: Mat3<L>,
    size: L,
    cofactor_size: L,
    /// `J`
    pub volume: L,
    /// `s`, `1 / s` and `1 / D`.
    sum: L,
    inverse_sum: L,
    inverse_product: L,
    solved: L::Mask,
}

impl<L: Lanes> Polar<L> {
    /// The entries of `matrix` should be of order one.
    #[inline(always)]
    pub fn new(matrix: Mat3<L>) -> Self {
        let (cofactors, zero) = (matrix.cofactors(), L::zero());
        let (size, cofactor_size, volume) =
            (inner(matrix, matrix), inner(cofactors, cofactors), matrix.x.dot(cofactors.x));
        Self {
            matrix,
            cofactors,
            size,
            cofactor_size,
            volume,
            sum: zero,
            inverse_sum: zero,
            inverse_product: zero,
            solved: zero.lt(zero),
        }
    }

    /// Finds the sum of the singular values.
    #[inline(always)]
    pub fn solve(&mut self) {
        let Self { size, cofactor_size, volume, .. } = *self;
        let invariants = Invariants { size, cofactor_size, volume };
        let mut root = Root::new(invariants);
        for _ in 0..ROOT_STEPS {
            root.improve(invariants);
        }
        let (sum, (product, solved)) = (root.sum, root.product(invariants));
        let inverse = L::splat(1.0) / (sum * product);
        (self.sum, self.inverse_sum, self.inverse_product) = (sum, inverse * product, inverse * sum);
        self.solved = solved;
    }

    /// `a F + b R`, where `b` is a function of `tr(Rᵀ F)`. It must have been [solved](Self::solve).
    #[inline(always)]
    pub fn blend(&self, a: L, b: impl Fn(L) -> L) -> Mat3<L> {
        let share = b(self.sum) * self.inverse_sum;
        let closed = self.matrix * (a + share)
            + (self.matrix * self.sum + self.cofactors).cofactors() * (share * self.inverse_product);
        if self.solved.all() {
            return closed;
        }
        let rotation = iterate(self.matrix);
        select(self.solved, closed, self.matrix * a + rotation * b(inner(rotation, self.matrix)))
    }
}

/// The nearest rotation to `matrix`, whose entries should be of order one.
#[inline(always)]
pub(crate) fn nearest_rotation<L: Lanes>(matrix: Mat3<L>) -> Mat3<L> {
    let mut polar = Polar::new(matrix);
    polar.solve();
    polar.blend(
        L::zero(),
        #[inline(always)]
        |_| L::splat(1.0),
    )
}

#[inline(always)]
fn iterate<L: Lanes>(matrix: Mat3<L>) -> Mat3<L> {
    let (mut rotation, mut done) = step(matrix);
    for _ in 1..MOST_STEPS {
        if done.all() {
            break;
        }
        let (next, last) = step(rotation);
        rotation = if done.any() { select(done, rotation, next) } else { next };
        done = done | last;
    }
    rotation
}

#[inline(always)]
fn step<L: Lanes>(mut x: Mat3<L>) -> (Mat3<L>, L::Mask) {
    let mut cofactors = x.cofactors();
    let (mut size, mut cofactor_size) = (inner(x, x), inner(cofactors, cofactors));
    let least = (size + THINNEST) * THINNEST;
    let degenerate = cofactor_size.lt(least * least);
    if degenerate.any() {
        x = select(degenerate, x + Mat3::splat(NUDGE) * (size.sqrt() * 1e-2 + 1e-3), x);
        cofactors = x.cofactors();
        (size, cofactor_size) = (inner(x, x), inner(cofactors, cofactors));
    }
    let (a, b) = ((L::splat(0.75) / size).sqrt(), (L::splat(0.75) / cofactor_size).sqrt());
    let roundness = a * b * x.x.dot(cofactors.x);
    (x * a + cofactors * b, roundness.gt(L::splat(0.25 * (1.0 - TOLERANCE))))
}

/// The sum of the products of matching entries.
#[inline(always)]
pub(crate) fn inner<L: Lanes>(a: Mat3<L>, b: Mat3<L>) -> L {
    a.x.dot(b.x) + a.y.dot(b.y) + a.z.dot(b.z)
}

#[inline(always)]
pub(crate) fn select<L: Lanes>(mask: L::Mask, yes: Mat3<L>, no: Mat3<L>) -> Mat3<L> {
    use pliant_simd::Vec3;
    Mat3::new(Vec3::select(mask, yes.x, no.x), Vec3::select(mask, yes.y, no.y), Vec3::select(mask, yes.z, no.z))
}
