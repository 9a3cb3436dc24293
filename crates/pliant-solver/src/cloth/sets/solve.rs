//! Corrects links one batch after another (Macklin et al., "Small Steps in Physics Simulation", 2019).
//!
//! A link with predicted vector `e`, length `l`, wanted length `r`, compliance `α` and inverse masses `wₐ`, `w_b` changes
//! its ends' velocities by `wₐ p` and `-w_b p`, where
//!
//! ```text
//! p = e (1 - r / l) / ((wₐ + w_b + α) h)
//! ```
//!
//! An inextensible link uses `(l² - r²) / (l² + r²)` for `1 - r / l`. It needs no root, and pulls a little harder on
//! links that are far too long. Springs keep the exact form, and so their real stiffness.

use std::cell::Cell;

use pliant_simd::{Lanes, Row, Rows, kernel};

use super::pack::Patch;
use crate::cloth::link::{Compliance, TINY_SQUARE};

pub(super) struct Input<'a> {
    pub positions: &'a [Row],
    pub compliance: Compliance,
    /// The share of its rest length at which a link begins to push.
    pub shortest: f32,
    pub h: f32,
}

kernel!(pub(super) fn solve = solve_lanes(patch: &Patch, input: &Input<'_>, velocities: &[Cell<Row>]));

#[inline(always)]
fn solve_lanes<L: Lanes>(patch: &Patch, input: &Input, velocities: &[Cell<Row>]) {
    if input.compliance.is_rigid() {
        correct::<L, true>(patch, input, velocities);
    } else {
        correct::<L, false>(patch, input, velocities);
    }
}

#[inline(always)]
fn correct<L: Lanes, const RIGID: bool>(patch: &Patch, input: &Input, velocities: &[Cell<Row>]) {
    let &Input { positions, compliance, shortest, h } = input;
    // Makes the difference of two position rows carry the sum of their inverse masses.
    let flip_mass = Rows::<L>::splat([1.0, 1.0, 1.0, -1.0]);
    for batch in &patch.0 {
        let [a, b] = &batch.ends;
        for part in L::parts() {
            let (a_position, b_position) = (Rows::gather(positions, a, part), Rows::gather(positions, b, part));
            let (a_velocity, b_velocity) = (Rows::gather(velocities, a, part), Rows::gather(velocities, b, part));
            let (vector, inverse_mass) =
                (b_position - a_position * flip_mass + (b_velocity - a_velocity) * h).columns();

            let (code, square) = (L::load(&batch.codes, part), vector.length_squared() + TINY_SQUARE);
            let pull = if RIGID {
                let rest_square = code * code;
                let wanted = square.clamp(rest_square * (shortest * shortest), rest_square);
                let pull = (square - wanted) / ((square + wanted) * (inverse_mass * h));
                pull.keep((inverse_mass * code.abs()).gt(L::zero()))
            } else {
                let ((compliance, acts), length) = (compliance.of(code), square.sqrt());
                let softness = (inverse_mass + compliance) * h;
                let pull = (length - length.clamp(code.abs() * shortest, code.abs())) / (length * softness);
                pull.keep(acts & softness.gt(L::zero()))
            };

            let impulse = Rows::from_columns(vector * pull, L::zero());
            (a_velocity + impulse * a_position.spread_fourth()).scatter(velocities, a, part);
            (b_velocity - impulse * b_position.spread_fourth()).scatter(velocities, b, part);
        }
    }
}
