//! Solves whole threads at once, as two tridiagonal systems.
//!
//! Particle `i` has inverse mass `wᵢ`. At the predicted positions, link `i` to particle `i + 1` has direction `nᵢ`,
//! length `lᵢ`, excess length `Cᵢ` and compliance `α`. First, the tensions `λ` (in kg·m) that close every link together:
//!
//! ```text
//! (wᵢ + wᵢ₊₁ + α) λᵢ - wᵢ (nᵢ₋₁·nᵢ) λᵢ₋₁ - wᵢ₊₁ (nᵢ·nᵢ₊₁) λᵢ₊₁ = Cᵢ
//! ```
//!
//! Applying `fᵢ = λᵢ nᵢ - λᵢ₋₁ nᵢ₋₁` directly would overshoot sideways under load, because a taut thread is a stiff
//! string. So the displacements `Δ` come from a second system, in which tension is implicit (the geometric stiffness of
//! Tournier et al., "Stable Constrained Dynamics", 2015), with `kᵢ = |λᵢ| / lᵢ`:
//!
//! ```text
//! Δᵢ / wᵢ + kᵢ₋₁ (Δᵢ - Δᵢ₋₁) + kᵢ (Δᵢ - Δᵢ₊₁) = fᵢ
//! ```
//!
//! The second is eliminated backwards, during the first one's back substitution, which saves a pass.

use std::cell::Cell;

use arrayvec::ArrayVec;
use pliant_simd::{Lanes, Part, Row, Rows, Vec3, kernel};

use super::LONGEST;
use super::pack::{Bundles, Rung};
use crate::cloth::link::{Compliance, TINY_SQUARE};

/// Compliance as a share of a link's own inverse mass. A straight thread between two pins is singular without it.
const RELATIVE_COMPLIANCE: f32 = 1e-6;

pub(super) struct Input<'a> {
    pub positions: &'a [Row],
    pub links: Compliance,
    pub bends: Compliance,
    pub h: f32,
}

/// The working values of one knot. Each pass overwrites what the next no longer needs.
#[derive(Clone, Copy)]
struct Bead<L> {
    inverse_mass: L,
    /// The displacement that bending asks for.
    shift: Vec3<L>,
    /// The link that arrives from the knot before: its predicted vector, then its direction. At last, this knot's
    /// displacement if the one before stayed still.
    link: Vec3<L>,
    inverse_length: L,
    /// That link's tension, were all later ones zero.
    tension: L,
    /// The share of this link's tension that the one before feels, and then of the displacement before that this takes.
    coupling: L,
}

kernel!(pub(super) fn solve = solve_lanes(bundles: &Bundles, input: &Input<'_>, velocities: &[Cell<Row>]));

#[inline(always)]
fn solve_lanes<L: Lanes>(bundles: &Bundles, input: &Input, velocities: &[Cell<Row>]) {
    let mut beads = ArrayVec::<Bead<L>, LONGEST>::new();
    for bundle in &bundles.0 {
        let (rungs, zero) = (&bundle.rungs[..], L::zero());
        let blank = Bead {
            inverse_mass: zero,
            shift: Vec3::zero(),
            link: Vec3::zero(),
            inverse_length: zero,
            tension: zero,
            coupling: zero,
        };
        beads.extend(std::iter::repeat_n(blank, rungs.len().saturating_sub(beads.len())));
        for part in L::parts() {
            // No link arrives at the first.
            beads[0] = blank;
            let beads = &mut beads[..rungs.len()];
            let bent = bundle.has_bends && !input.bends.is_off();
            if bent {
                gather(rungs, input, velocities, part, beads, true);
                bend(rungs, input.bends, part, beads);
                measure(rungs, part, beads, true);
            } else {
                gather(rungs, input, velocities, part, beads, false);
                measure(rungs, part, beads, false);
            }
            if input.links.is_rigid() {
                eliminate_tensions(rungs, None, part, beads);
            } else {
                eliminate_tensions(rungs, Some(input.links), part, beads);
            }
            eliminate_displacements(beads);
            if bent {
                scatter(rungs, input.h, velocities, part, beads, true);
            } else {
                scatter(rungs, input.h, velocities, part, beads, false);
            }
        }
    }
}

#[inline(always)]
fn gather<L: Lanes>(
    rungs: &[Rung],
    input: &Input,
    velocities: &[Cell<Row>],
    part: Part<L>,
    beads: &mut [Bead<L>],
    bent: bool,
) {
    let (mut last_position, mut last_velocity) = (Vec3::zero(), Vec3::zero());
    for (bead, rung) in beads.iter_mut().zip(rungs) {
        let (position, inverse_mass) = Rows::gather(input.positions, &rung.particles, part).columns();
        let velocity = Rows::gather(velocities, &rung.particles, part).xyz();
        (bead.inverse_mass, bead.link) =
            (inverse_mass, (position - last_position) + (velocity - last_velocity) * input.h);
        if bent {
            bead.shift = Vec3::zero();
        }
        (last_position, last_velocity) = (position, velocity);
    }
}

/// Corrects each pair of knots `i` and `i + 2`: first those that begin at the first two knots of every four, then the rest.
#[inline(always)]
fn bend<L: Lanes>(rungs: &[Rung], compliance: Compliance, part: Part<L>, beads: &mut [Bead<L>]) {
    let (pairs, compliance) = (beads.len() - 2, compliance.of(L::zero()).0);
    for round in [0, 2] {
        for start in (round..pairs).step_by(4) {
            for first in start..pairs.min(start + 2) {
                let [near, middle, far] = &mut beads[first..first + 3] else { unreachable!() };
                let rest = L::load(&rungs[first].bend, part);
                let span = (middle.link + far.link) + (far.shift - near.shift);
                let length = (span.length_squared() + TINY_SQUARE).sqrt();
                let softness = near.inverse_mass + far.inverse_mass + compliance;
                let pull = span * ((length - rest) / (length * softness)).keep(rest.min(softness).gt(L::zero()));
                near.shift += pull * near.inverse_mass;
                far.shift -= pull * far.inverse_mass;
            }
        }
    }
}

/// Each link's length and excess length.
#[inline(always)]
fn measure<L: Lanes>(rungs: &[Rung], part: Part<L>, beads: &mut [Bead<L>], bent: bool) {
    let [first, rest @ ..] = beads else { return };
    let mut last_shift = first.shift;
    for (bead, rung) in rest.iter_mut().zip(rungs) {
        if bent {
            bead.link += bead.shift - last_shift;
            last_shift = bead.shift;
        }
        let length = (bead.link.length_squared() + TINY_SQUARE).sqrt();
        bead.inverse_length = L::splat(1.0) / length;
        bead.tension = length - L::load(&rung.link, part).abs();
    }
}

/// The forward sweep of the first system. Rigid links have no `compliance`.
#[inline(always)]
fn eliminate_tensions<L: Lanes>(rungs: &[Rung], compliance: Option<Compliance>, part: Part<L>, beads: &mut [Bead<L>]) {
    let [first, rest @ ..] = beads else { return };
    let (mut last_direction, mut last_inverse_mass) = (Vec3::zero(), first.inverse_mass);
    let (mut last_inverse_pivot, mut last_excess) = (L::zero(), L::zero());
    for (bead, rung) in rest.iter_mut().zip(rungs) {
        let code = L::load(&rung.link, part);
        let (mut diagonal, mut acts) =
            ((last_inverse_mass + bead.inverse_mass) * (1.0 + RELATIVE_COMPLIANCE), code.abs().gt(L::zero()));
        if let Some(compliance) = compliance {
            let (compliance, is_on) = compliance.of(code);
            (diagonal, acts) = (diagonal + compliance, is_on);
        }
        bead.link = bead.link * bead.inverse_length;
        let off_diagonal = last_inverse_mass * last_direction.dot(bead.link);
        let one = L::splat(1.0).keep(acts & diagonal.gt(L::zero()));
        bead.coupling = off_diagonal * last_inverse_pivot;
        let pivot = diagonal - (off_diagonal * off_diagonal) * last_inverse_pivot;
        last_inverse_pivot = one / pivot.max(diagonal * RELATIVE_COMPLIANCE + f32::MIN_POSITIVE);
        last_excess = bead.tension + bead.coupling * last_excess;
        bead.tension = last_excess * last_inverse_pivot;
        (last_direction, last_inverse_mass) = (bead.link, bead.inverse_mass);
    }
}

/// The back substitution of the first system, and the backward sweep of the second.
#[inline(always)]
fn eliminate_displacements<L: Lanes>(beads: &mut [Bead<L>]) {
    // What the knots after this one hand back to it: tension, force, and the stiffness with which they hold it.
    let (mut tension_after, mut force_after, mut stiffness_after) = (L::zero(), Vec3::zero(), L::zero());
    for bead in beads.iter_mut().rev() {
        let tension = bead.tension + tension_after;
        tension_after = bead.coupling * tension;

        let (pull, stiffness) = (bead.link * tension, tension.abs() * bead.inverse_length);
        let own = bead.inverse_mass * stiffness;
        let pivot = bead.inverse_mass * stiffness_after + (own + 1.0);
        // Two divisions side by side, so that the next knot waits for one and for no product after it.
        stiffness_after = (own * stiffness_after + stiffness) / pivot;
        let mobility = bead.inverse_mass / pivot;
        let displacement = (force_after - pull) * mobility;
        bead.link = displacement;
        bead.coupling = stiffness * mobility;
        force_after = pull + displacement * stiffness;
    }
}

/// The forward substitution of the second system.
#[inline(always)]
fn scatter<L: Lanes>(rungs: &[Rung], h: f32, velocities: &[Cell<Row>], part: Part<L>, beads: &[Bead<L>], bent: bool) {
    let (mut displacement, rate) = (Vec3::zero(), 1.0 / h);
    for (bead, rung) in beads.iter().zip(rungs) {
        displacement = bead.link + displacement * bead.coupling;
        let moved = if bent { displacement + bead.shift } else { displacement };
        Rows::from_columns(moved * rate, L::zero()).add_to(velocities, &rung.particles, part);
    }
}
