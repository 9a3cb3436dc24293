//! Corrects links one set after another (Macklin et al., "Small Steps in Physics Simulation", 2019).
//!
//! A link with predicted vector `e`, length `l`, wanted length `r`, compliance `α` and inverse masses `wₐ`, `w_b` moves
//! its ends by `wₐ p` and `-w_b p`, where
//!
//! ```text
//! p = e (1 - r / l) / (wₐ + w_b + α)
//! ```
//!
//! An inextensible link uses `(l² - r²) / (l² + r²)` for `1 - r / l`. It needs no root, and pulls a little harder on
//! links that are far too long. Springs keep the exact form, and so their real stiffness.
//!
//! A set is measured, divided and moved in three short loops. As one loop, its chain of dependent instructions is longer
//! than a CPU looks ahead, and it runs at a third of the speed.

use std::cell::Cell;

use pliant_simd::{Block, Lanes, Row, Rows, Vec3, kernel};

use super::buffer::{Buffer, SLOTS};
use super::pack::{BATCHES_PER_SET, Batch, Batches, Patch};
use super::{KINDS, Law};
use crate::cloth::link::TINY_SQUARE;

/// What passes from one loop to the next, for one batch.
#[derive(Clone, Copy, Default)]
struct Measure {
    /// `e`, and then `p`.
    vector: [Block; 3],
    inverse_mass: Block,
}

kernel!(pub(super) fn solve = solve_lanes(patch: &Patch, laws: [Law; KINDS], predicted: &[Cell<Row>]));

#[inline(always)]
fn solve_lanes<L: Lanes>(patch: &Patch, laws: [Law; KINDS], predicted: &[Cell<Row>]) {
    let mut buffer = Buffer([[0.0; 4]; SLOTS]);
    buffer.0.iter_mut().zip(&patch.particles).for_each(|(row, &particle)| *row = predicted[particle as usize].get());
    let mut measures = [Measure::default(); BATCHES_PER_SET];
    for (links, law) in patch.kinds.iter().zip(laws) {
        if law.compliance.is_rigid() {
            correct::<L>(
                links,
                &mut buffer,
                &mut measures,
                #[inline(always)]
                |code, square, mass| law.rigid_pull(code, square, mass),
            );
        } else if !law.compliance.is_off() {
            correct::<L>(
                links,
                &mut buffer,
                &mut measures,
                #[inline(always)]
                |code, square, mass| law.spring_pull(code, square, mass),
            );
        }
    }
    buffer.0.iter().zip(&patch.particles).for_each(|(&row, &particle)| predicted[particle as usize].set(row));
}

/// `pull_per_length` gives `p / e` from a link's code, its squared length and `wₐ + w_b`.
#[inline(always)]
fn correct<L: Lanes>(
    links: &Batches,
    buffer: &mut Buffer,
    measures: &mut [Measure; BATCHES_PER_SET],
    pull_per_length: impl Fn(L, L, L) -> L,
) {
    // Makes the difference of two rows carry the sum of their inverse masses.
    let flip_mass = Rows::<L>::splat([1.0, 1.0, 1.0, -1.0]);
    let mut batches = &links.batches[..];
    for &count in &links.sets {
        let set;
        (set, batches) = batches.split_at(count.into());
        for (Batch { ends: [a, b], .. }, measure) in set.iter().zip(&mut *measures) {
            for part in L::parts() {
                let (vector, inverse_mass) = (buffer.gather(b, part) - buffer.gather(a, part) * flip_mass).columns();
                vector.store(&mut measure.vector, part);
                inverse_mass.store(&mut measure.inverse_mass, part);
            }
        }
        for (batch, measure) in set.iter().zip(&mut *measures) {
            for part in L::parts() {
                let vector = Vec3::load(&measure.vector, part);
                let (code, inverse_mass) = (L::load(&batch.codes, part), L::load(&measure.inverse_mass, part));
                let pull = pull_per_length(code, vector.length_squared() + TINY_SQUARE, inverse_mass);
                (vector * pull).store(&mut measure.vector, part);
            }
        }
        for (Batch { ends: [a, b], .. }, measure) in set.iter().zip(&*measures) {
            for part in L::parts() {
                let pull = Rows::from_columns(Vec3::load(&measure.vector, part), L::zero());
                buffer.pull(a, part, pull);
                buffer.pull(b, part, Rows::splat([-0.0; 4]) - pull);
            }
        }
    }
}

impl Law {
    #[inline(always)]
    fn rigid_pull<L: Lanes>(self, code: L, square: L, inverse_mass: L) -> L {
        let (rest_square, shortest) = (code * code, 1.0 - self.slack);
        let wanted = square.clamp(rest_square * (shortest * shortest), rest_square);
        ((square - wanted) / ((square + wanted) * inverse_mass)).keep(inverse_mass.gt(L::zero()))
    }

    #[inline(always)]
    fn spring_pull<L: Lanes>(self, code: L, square: L, inverse_mass: L) -> L {
        let ((compliance, acts), length) = (self.compliance.of(code), square.sqrt());
        let excess = length - length.clamp(code.abs() * (1.0 - self.slack), code.abs());
        (excess / (length * (inverse_mass + compliance))).keep(acts & inverse_mass.gt(L::zero()))
    }
}
