//! Lends a fabric's attached particles the mass of what they are tied to, for the length of the fabric's solve.
//!
//! The rows have just given a particle of mass `m` its partner's velocity. With `ρ` more it is solved like any other,
//! and its velocity changes by `Δv`. Of the impulse `(m + ρ) Δv` that the fabric gave, the particle keeps `m Δv` and
//! the partner gets `ρ Δv`, so momentum is kept.
//!
//! All particles are solved at once, so together they must not seem heavier than the partner is in any of its motions,
//! or they would overshoot. `1 / ρ` is therefore a bound on the greatest eigenvalue of the partner's response at all its
//! points (mass splitting: Tonge et al., "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation", 2012), plus
//! the row's softness.

use glam::{Mat3, Vec3};
use pliant_geometry::math;

use super::row::Row;
use super::{Holder, Tie};
use crate::coupling::{Anchor, Movers, ParticleSet};

/// An immovable partner lends this many times the mass that hangs from it. That is as good as a pin, and yet the
/// particle moves by enough for `f32` to tell the force.
const FIRMNESS: f32 = 16.0;

/// Borrowed mass acts at a triangle's corners and not at the point within it. That goes unseen only if the triangle
/// is less than this share of the cloth; and a coarser cloth has particles heavy enough to do without.
const SMALL_TRIANGLE: f32 = 0.03;

/// A weight may be this far below zero for its point to count as within its triangle.
const ROUNDING: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
struct Loan {
    tie: usize,
    row: usize,
    set: usize,
    particle: usize,
    /// In kg.
    mass: f32,
    /// The particle's, before the loan.
    inverse_mass: f32,
    velocity: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bank {
    loans: Vec<Loan>,
    /// For each deformable and then each body: the bound on its response, in 1/kg.
    responses: Vec<f32>,
    /// For each deformable, the mass that movable partners lend it.
    burdens: Vec<f32>,
}

/// The side that is a fabric, if the other has mass to lend. Two fabrics are solved at once, so neither has.
pub(super) fn borrower(holders: &[Holder; 2], rows: &[Row], movers: &mut Movers<impl ParticleSet>) -> Option<usize> {
    (0..2).find(|&side| {
        let Holder::Particles { set, weave: Some(weave), .. } = holders[side] else { return false };
        let positions = &*movers.sets[set as usize].coupled().0.positions;
        let is_fine = |(particle, weight): (u32, f32)| {
            let inverse_mass = positions[particle as usize][3];
            weight == 1.0
                || (weight > -ROUNDING && (inverse_mass == 0.0 || 3.0 / inverse_mass < SMALL_TRIANGLE * weave.mass))
        };
        let partner = &holders[1 - side];
        rows.iter().all(|row| row.anchors[side].particles().all(is_fine))
            && (partner.weave().is_none()
                || response(partner, rows.iter().map(|row| row.anchors[1 - side]), movers) == 0.0)
    })
}

impl Bank {
    pub fn lend(&mut self, ties: &[Tie], rows: &[Row], movers: &mut Movers<impl ParticleSet>) {
        let sets = movers.sets.len();
        let account = |holder: &Holder| match *holder {
            Holder::Particles { set, .. } => set as usize,
            Holder::Frame { body, .. } => sets + body.get(),
        };
        let borrowing = || {
            let whole = ties.iter().enumerate().filter(|(_, tie)| !tie.is_broken);
            whole.filter_map(|(number, tie)| tie.borrower.map(|side| (number, tie, side, &tie.holders[1 - side])))
        };
        self.responses.clear();
        self.responses.resize(borrowing().map(|(.., lender)| account(lender) + 1).max().unwrap_or(0), 0.0);
        for (_, tie, side, lender) in borrowing() {
            let anchors = rows[tie.rows.clone()].iter().map(|row| row.anchors[1 - side]);
            self.responses[account(lender)] += response(lender, anchors, movers);
        }
        self.burdens.clear();
        self.burdens.resize(sets, 0.0);
        for (_, tie, side, lender) in borrowing().filter(|(.., lender)| self.responses[account(lender)] > 0.0) {
            self.burdens[account(&tie.holders[side])] += tie.rows.len() as f32 / self.responses[account(lender)];
        }

        for (number, tie, side, lender) in borrowing() {
            let (set, response) = (account(&tie.holders[side]), self.responses[account(lender)]);
            let hanging = tie.holders[side].weave().map_or(0.0, |weave| weave.mass) + self.burdens[set];
            // Of a patch of n points, about √n lie on the rim that takes the load.
            let firm = FIRMNESS * hanging / (tie.rows.len() as f32).sqrt();
            let particles = movers.sets[set].coupled().0;
            for row in tie.rows.clone() {
                let mass = 1.0 / (response + rows[row].softness);
                let mass = if response > 0.0 { mass } else { math::min(mass, firm) };
                for (particle, weight) in rows[row].anchors[side].particles() {
                    let (particle, mass) = (particle as usize, mass * math::max(weight, 0.0));
                    let (inverse_mass, velocity) = (particles.positions[particle][3], &particles.velocities[particle]);
                    let velocity = Vec3::from_slice(velocity);
                    self.loans.push(Loan { tie: number, row, set, particle, mass, inverse_mass, velocity });
                    particles.positions[particle][3] = inverse_mass / (1.0 + inverse_mass * mass);
                }
            }
        }
    }

    /// Returns whether anything had been lent.
    pub fn repay(&mut self, ties: &[Tie], rows: &mut [Row], movers: &mut Movers<impl ParticleSet>) -> bool {
        ties.iter().for_each(|tie| note_mobility(tie, rows, movers));
        let had_loans = !self.loans.is_empty();
        // Last first, since a particle may have several. `velocity` becomes its change.
        for loan in self.loans.iter_mut().rev() {
            let particles = movers.sets[loan.set].coupled().0;
            particles.positions[loan.particle][3] = loan.inverse_mass;
            loan.velocity = Vec3::from_slice(&particles.velocities[loan.particle]) - loan.velocity;
        }
        for loans in self.loans.chunk_by(|a, b| a.tie == b.tie) {
            let (tie, mut ends) = (&ties[loans[0].tie], ties[loans[0].tie].ends());
            let Some(side) = tie.borrower else { continue };
            ends[side].yields = false;
            movers.with_sides(&ends, |sides| {
                for loan in loans {
                    let impulse = loan.velocity * if side == 0 { -loan.mass } else { loan.mass };
                    sides.push(&rows[loan.row].anchors, impulse);
                    rows[loan.row].impulse += impulse;
                }
            });
        }
        self.loans.clear();
        had_loans
    }
}

/// Tells the rows how readily their fabric's points move, while the loans last.
fn note_mobility(tie: &Tie, rows: &mut [Row], movers: &mut Movers<impl ParticleSet>) {
    let rows = &mut rows[tie.rows.clone()];
    rows.iter_mut().for_each(|row| row.fabric_mobility = 0.0);
    for (side, holder) in tie.holders.iter().enumerate() {
        let Holder::Particles { set, weave: Some(_), .. } = *holder else { continue };
        let positions = &*movers.sets[set as usize].coupled().0.positions;
        for row in &mut *rows {
            let terms = row.anchors[side].particles().map(|(at, weight)| weight * weight * positions[at as usize][3]);
            row.fabric_mobility = math::max(terms.sum(), row.fabric_mobility);
        }
    }
}

/// A bound on how much any pattern of unit impulses at `anchors` moves them, in 1/kg.
fn response(holder: &Holder, anchors: impl Iterator<Item = Anchor>, movers: &mut Movers<impl ParticleSet>) -> f32 {
    match *holder {
        Holder::Frame { body, .. } if movers.bodies.is_dynamic(body) => {
            let (mut count, mut spread) = (0.0, Mat3::ZERO);
            for arm in anchors.map(|anchor| anchor.arm()) {
                count += 1.0;
                spread +=
                    Mat3::IDENTITY * arm.length_squared() - Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            }
            // The root of the sum of the eigenvalues' squares is at most √3 times the greatest.
            let turning = (movers.bodies.inverse_inertia(body) * spread).as_dmat3();
            let square = turning * turning;
            let trace = (square.x_axis.x + square.y_axis.y + square.z_axis.z).abs().sqrt() as f32;
            count * movers.bodies.inverse_mass(body).max_element() + trace
        }
        Holder::Frame { .. } => 0.0,
        Holder::Particles { set, crowding, .. } => match movers.sets[set as usize].coupled() {
            (_, Some(response)) => {
                let at = |anchor: Anchor| {
                    let (mut particles, mut weights) = ([0; 4], [0.0; 4]);
                    anchor.particles().enumerate().for_each(|(slot, term)| (particles[slot], weights[slot]) = term);
                    Vec3::from(Vec3::AXES.map(|axis| response.inverse_mass(&particles, &weights, axis))).length()
                };
                anchors.map(at).sum()
            }
            (particles, None) => {
                let lightest = |most, anchor: Anchor| {
                    anchor.particles().map(|(at, _)| particles.positions[at as usize][3]).fold(most, math::max)
                };
                crowding * anchors.fold(0.0, lightest)
            }
        },
    }
}
