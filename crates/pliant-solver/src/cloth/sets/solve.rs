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

pub(super) struct Input<'a> {
    pub positions: &'a [Row],
    pub laws: [Law; KINDS],
    pub h: f32,
}

/// What passes from one loop to the next, for one batch.
#[derive(Clone, Copy, Default)]
struct Measure {
    /// `e`, and then `p`.
    vector: [Block; 3],
    inverse_mass: Block,
    /// The rows of both ends. Nothing else in the set moves them, so they are gathered only once.
    ends: [[Block; 4]; 2],
}

kernel!(pub(super) fn solve = solve_lanes(patch: &Patch, input: &Input<'_>, velocities: &[Cell<Row>]));

#[inline(always)]
fn solve_lanes<L: Lanes>(patch: &Patch, input: &Input, velocities: &[Cell<Row>]) {
    let (positions, h) = (&input.positions[..velocities.len()], input.h);
    let [x, y, z, _] = positions[patch.middle as usize];
    let middle = [x, y, z, 0.0];

    let mut buffer = Buffer([[0.0; 4]; SLOTS]);
    for (row, &particle) in buffer.0.iter_mut().zip(&patch.particles) {
        *row = plus(minus(positions[particle as usize], middle), velocities[particle as usize].get(), h);
    }
    let mut measures = [Measure::default(); BATCHES_PER_SET];
    for (links, law) in patch.kinds.iter().zip(&input.laws) {
        if !law.compliance.is_off() {
            correct::<L>(links, law, &mut buffer, &mut measures);
        }
    }
    let rate = 1.0 / h;
    for (after, &particle) in buffer.0.iter().zip(&patch.particles) {
        let velocity = velocities[particle as usize].get();
        let before = plus(minus(positions[particle as usize], middle), velocity, h);
        velocities[particle as usize].set(plus(velocity, minus(*after, before), rate));
    }
}

#[inline(always)]
fn minus(a: Row, b: Row) -> Row {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]]
}

#[inline(always)]
fn plus(a: Row, b: Row, times: f32) -> Row {
    [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times, a[3] + b[3] * times]
}

#[inline(always)]
fn correct<L: Lanes>(links: &Batches, law: &Law, buffer: &mut Buffer, measures: &mut [Measure; BATCHES_PER_SET]) {
    // Makes the difference of two rows carry the sum of their inverse masses.
    let flip_mass = Rows::<L>::splat([1.0, 1.0, 1.0, -1.0]);
    let mut batches = &links.batches[..];
    for &count in &links.sets {
        let set;
        (set, batches) = batches.split_at(count.into());
        for (Batch { ends: [a, b], .. }, measure) in set.iter().zip(&mut *measures) {
            for part in L::parts() {
                let (near, far) = (buffer.gather(a, part), buffer.gather(b, part));
                near.save(&mut measure.ends[0], part);
                far.save(&mut measure.ends[1], part);
                let (vector, inverse_mass) = (far - near * flip_mass).columns();
                vector.store(&mut measure.vector, part);
                inverse_mass.store(&mut measure.inverse_mass, part);
            }
        }
        for (batch, measure) in set.iter().zip(&mut *measures) {
            for part in L::parts() {
                let vector = Vec3::load(&measure.vector, part);
                let (code, inverse_mass) = (L::load(&batch.codes, part), L::load(&measure.inverse_mass, part));
                (vector * pull_per_length(law, code, vector.length_squared(), inverse_mass))
                    .store(&mut measure.vector, part);
            }
        }
        for (Batch { ends: [a, b], .. }, measure) in set.iter().zip(&*measures) {
            for part in L::parts() {
                let pull = Rows::from_columns(Vec3::load(&measure.vector, part), L::zero());
                let near = Rows::restore(&measure.ends[0], part);
                buffer.scatter(a, part, near + pull * near.spread_fourth());
                let far = Rows::restore(&measure.ends[1], part);
                buffer.scatter(b, part, far - pull * far.spread_fourth());
            }
        }
    }
}

#[inline(always)]
fn pull_per_length<L: Lanes>(law: &Law, code: L, square: L, inverse_mass: L) -> L {
    let (square, shortest) = (square + TINY_SQUARE, 1.0 - law.slack);
    if law.compliance.is_rigid() {
        let rest_square = code * code;
        let wanted = square.clamp(rest_square * (shortest * shortest), rest_square);
        ((square - wanted) / ((square + wanted) * inverse_mass)).keep(inverse_mass.gt(L::zero()))
    } else {
        let ((compliance, acts), length) = (law.compliance.of(code), square.sqrt());
        let softness = inverse_mass + compliance;
        let excess = length - length.clamp(code.abs() * shortest, code.abs());
        (excess / (length * softness)).keep(acts & inverse_mass.gt(L::zero()))
    }
}
