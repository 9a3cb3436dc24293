//! Lends attached particles the mass of what they are tied to, for as long as their interior is solved.
//!
//! The rows have just given a particle of mass `m` its partner's velocity. With `ρ` more it is solved like any other,
//! and its velocity changes by `Δv`. Of the impulse `(m + ρ) Δv` that the interior gave, the particle keeps `m Δv` and
//! the partner gets `ρ Δv`, so momentum is kept.
//!
//! All particles are solved at once, so together they must not seem heavier than the partner is in any of its motions,
//! or they would overshoot. `1 / ρ` is therefore a bound on the greatest eigenvalue of the partner's response at all its
//! points (mass splitting: Tonge et al., "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation", 2012), plus
//! the row's softness.

use glam::{Mat3, Vec3};
use pliant_geometry::math;

use super::row::Row;
use super::{Holder, Make, Tie, Turn};
use crate::coupling::{Anchor, Movers, ParticleSet};

/// An immovable partner lends this many times the mass that hangs from it. That is as good as a pin, and yet the
/// particle moves by enough for `f32` to tell the force.
const FIRMNESS: f32 = 16.0;

/// The same for a stiff body, whose own sag would be lost beside that give: it is a lever on a small patch of points.
/// Rounding then costs about 1% of its weight in the force, for each m/s of the partner's speed.
const STIFF_FIRMNESS: f32 = 2048.0;

/// Borrowed mass acts at an element's corners and not at the point within it. That goes unseen only if each corner is
/// less than this share of the deformable; and a coarser one has particles heavy enough to do without.
const SMALL_CORNER: f32 = 0.0125;

/// A weight may be this far below zero for its point to count as within its element.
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

/// Whether every point of this side is a vertex, or lies within a small element.
pub(super) fn can_borrow(holder: &Holder, side: usize, rows: &[Row], movers: &mut Movers<impl ParticleSet>) -> bool {
    let Holder::Particles { set, matter, .. } = *holder else { return false };
    let positions = &*movers.sets[set as usize].coupled().0.positions;
    rows.iter().flat_map(|row| row.anchors[side].particles()).all(|(particle, weight)| {
        let inverse_mass = positions[particle as usize][3];
        let is_small = inverse_mass == 0.0 || 1.0 / inverse_mass < SMALL_CORNER * matter.mass;
        weight == 1.0 || (weight > -ROUNDING && is_small)
    })
}

/// Works out how much each row may borrow.
#[derive(Clone, Debug, Default)]
pub(super) struct Assessor {
    /// For each deformable and then each body: the bound on its response, in 1/kg.
    responses: Vec<f32>,
    /// For each deformable, the mass that movable partners lend it.
    burdens: Vec<f32>,
}

impl Assessor {
    /// Sets the loans of the rows that are solved around a stiff body, or else those of the others.
    pub fn assess(&mut self, ties: &[Tie], rows: &mut [Row], movers: &mut Movers<impl ParticleSet>, is_around: bool) {
        let sets = movers.sets.len();
        let account = |holder: &Holder| match *holder {
            Holder::Particles { set, .. } => set as usize,
            Holder::Frame { body, .. } => sets + body.get(),
        };
        let whole = ties.iter().filter(|tie| !tie.is_broken);
        let borrowing = whole.filter_map(|tie| tie.borrower.map(|side| (tie, side, account(&tie.holders[1 - side]))));
        let due = borrowing.clone().filter(|(tie, ..)| (tie.turn == Turn::Around) == is_around);
        if due.clone().next().is_none() {
            return;
        }
        self.responses.clear();
        self.responses.resize(borrowing.clone().map(|(.., lender)| lender + 1).max().unwrap_or(0), 0.0);
        for (tie, side, lender) in borrowing {
            self.responses[lender] += response(&tie.holders[1 - side], 1 - side, &rows[tie.rows.clone()], movers);
        }
        self.burdens.clear();
        self.burdens.resize(sets, 0.0);
        for (tie, side, lender) in due.clone().filter(|&(.., lender)| self.responses[lender] > 0.0) {
            self.burdens[account(&tie.holders[side])] += tie.rows.len() as f32 / self.responses[lender];
        }
        for (tie, side, lender) in due {
            let (hanging, response) =
                (tie.holders[side].mass() + self.burdens[account(&tie.holders[side])], self.responses[lender]);
            let firmness = if is_around { STIFF_FIRMNESS } else { FIRMNESS };
            // Of a patch of n points, about √n lie on the rim that takes the load.
            let most = if response > 0.0 { f32::MAX } else { firmness * hanging / (tie.rows.len() as f32).sqrt() };
            for row in &mut rows[tie.rows.clone()] {
                let loan = math::min(1.0 / (response + row.softness), most);
                // Rounding must not change a stiff body's masses from frame to frame, or it would factorise each time.
                row.loan = if is_around { f32::from_bits(loan.to_bits() & (u32::MAX << 18)) } else { loan };
            }
        }
    }
}

/// What has been lent, and not yet repaid.
#[derive(Clone, Debug, Default)]
pub(super) struct Loans(Vec<Loan>);

impl Loans {
    pub fn lend<'a>(
        &mut self,
        ties: impl Iterator<Item = (usize, &'a Tie)>,
        rows: &[Row],
        movers: &mut Movers<impl ParticleSet>,
    ) {
        for (number, tie) in ties {
            let Some((side, Holder::Particles { set, .. })) = tie.borrower.map(|side| (side, tie.holders[side])) else {
                continue;
            };
            let (set, particles) = (set as usize, movers.sets[set as usize].coupled().0);
            for row in tie.rows.clone() {
                for (particle, weight) in rows[row].anchors[side].particles() {
                    let (particle, mass) = (particle as usize, rows[row].loan * math::max(weight, 0.0));
                    let (inverse_mass, velocity) =
                        (particles.positions[particle][3], Vec3::from_slice(&particles.velocities[particle]));
                    self.0.push(Loan { tie: number, row, set, particle, mass, inverse_mass, velocity });
                    particles.positions[particle][3] = inverse_mass / (1.0 + inverse_mass * mass);
                }
            }
        }
    }

    /// Returns whether anything had been lent.
    pub fn repay(&mut self, ties: &[Tie], rows: &mut [Row], movers: &mut Movers<impl ParticleSet>) -> bool {
        // Last first, since a particle may have several. `velocity` becomes its change.
        for loan in self.0.iter_mut().rev() {
            let particles = movers.sets[loan.set].coupled().0;
            particles.positions[loan.particle][3] = loan.inverse_mass;
            loan.velocity = Vec3::from_slice(&particles.velocities[loan.particle]) - loan.velocity;
        }
        for loans in self.0.chunk_by(|a, b| a.tie == b.tie) {
            let tie = &ties[loans[0].tie];
            tie.with_sides(movers, tie.borrower, |sides| {
                for loan in loans {
                    let impulse = loan.velocity * if tie.borrower == Some(0) { -loan.mass } else { loan.mass };
                    sides.push(&rows[loan.row].anchors, impulse);
                    rows[loan.row].impulse += impulse;
                }
            });
        }
        self.0.drain(..).next().is_some()
    }
}

/// Tells the rows how readily their points move while the loans last, on the sides whose interiors undo a row's work.
pub(super) fn note_mobility(tie: &Tie, rows: &mut [Row], movers: &mut Movers<impl ParticleSet>) {
    let rows = &mut rows[tie.rows.clone()];
    rows.iter_mut().for_each(|row| row.mobility = 0.0);
    for (side, holder) in tie.holders.iter().enumerate() {
        let Holder::Particles { set, matter, .. } = *holder else { continue };
        if matter.make == Make::Fabric || (matter.make != Make::Supple && tie.turn == Turn::Around) {
            let positions = &*movers.sets[set as usize].coupled().0.positions;
            for row in &mut *rows {
                let terms =
                    row.anchors[side].particles().map(|(at, weight)| weight * weight * positions[at as usize][3]);
                row.mobility = math::max(terms.sum(), row.mobility);
            }
        }
    }
}

/// A bound on how much any pattern of unit impulses at one side's points moves them, in 1/kg.
pub(super) fn response(holder: &Holder, side: usize, rows: &[Row], movers: &mut Movers<impl ParticleSet>) -> f32 {
    let anchors = rows.iter().map(|row| row.anchors[side]);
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
