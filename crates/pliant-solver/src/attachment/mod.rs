//! Attachments: pairs of points that are held together.
//!
//! Each pair is one three-dimensional row, solved after the interiors so that it has the last word. That alone is not
//! enough for two of the three kinds of interior:
//!
//! - A stiff body must feel its load while it is solved, so its rows are warm started.
//! - A fabric would pull a light particle straight back out from under a heavy load, and a warm start that learnt the
//!   load from that would never settle. So for its solve, the attached particle *borrows* the mass of what it is tied to
//!   (`loan`), and the fabric carries the load itself.
//!
//! A substep is [`warm_start`](Ties::warm_start), the finite-element interiors, [`hold`](Ties::hold), the fabrics,
//! [`repay`](Ties::repay), the rigid bodies' own rows, [`follow`](Ties::follow), the deformables' contacts, and
//! [`settle`](Ties::settle).

mod holder;
mod loan;
mod row;

use std::ops::Range;

use glam::Vec3;
use pliant_geometry::math;

pub use self::holder::{Glide, Holder, Place, Weave};
use self::loan::Bank;
use self::row::Row;
use crate::Substep;
use crate::coupling::{End, Movers, ParticleSet};

/// Rows that share a particle or a body are solved again, at most this often...
const MOST_PASSES: u32 = 8;
/// ...until no pair parts faster than this, in m/s.
const TOLERANCE: f32 = 1e-3;

/// How far a load may pull a fabric's attached particle from its neighbours, as a share of their spacing.
const ALLOWED_STRETCH: f32 = 0.02;

/// How all pairs of one attachment behave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TieLaw {
    /// Of each pair, in N/m; infinite to hold it exactly.
    pub stiffness: f32,
    /// Of each pair's spring, in N·s/m.
    pub damping: f32,
    /// The most that each pair pulls with, in newtons.
    pub max_force: f32,
    /// It lets go once its total impulse in this frame passes this, in N·s.
    pub breaking_impulse: f32,
}

/// One pair of points, as a frame begins.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    /// On each side.
    pub places: [Place; 2],
    /// What [`TieOutcome::pairs`] last gave to remember.
    pub memory: Vec3,
}

#[derive(Clone, Debug)]
struct Tie {
    holders: [Holder; 2],
    law: TieLaw,
    rows: Range<usize>,
    /// Whether a side is stiff in this frame.
    is_warm: bool,
    /// The side whose particles may borrow mass from the other.
    borrower: Option<usize>,
    is_firm: bool,
    is_broken: bool,
}

impl Tie {
    fn ends(&self) -> [End; 2] {
        self.holders.map(|holder| End { mover: holder.mover(), yields: true })
    }

    fn has_fabric(&self) -> bool {
        self.holders.iter().any(|holder| holder.weave().is_some())
    }

    fn solve(&self, rows: &mut [Row], movers: &mut Movers<impl ParticleSet>) {
        let rows = &mut rows[self.rows.clone()];
        movers.with_sides(&self.ends(), |sides| {
            for pass in 0..MOST_PASSES {
                let mut worst = 0.0;
                for index in 0..rows.len() {
                    let row = &mut rows[if pass % 2 == 0 { index } else { rows.len() - 1 - index }];
                    worst = math::max(row.solve(sides), worst);
                }
                if worst <= TOLERANCE * TOLERANCE || rows.len() == 1 {
                    break;
                }
            }
        });
    }
}

/// The attachments of one island during one frame.
#[derive(Clone, Debug, Default)]
pub struct Ties {
    ties: Vec<Tie>,
    rows: Vec<Row>,
    bank: Bank,
    h: f32,
}

impl Ties {
    /// Drops all attachments and keeps the memory. The next frame's substeps last `h` seconds.
    pub fn begin(&mut self, h: f32) {
        self.ties.clear();
        self.rows.clear();
        self.h = h;
    }

    /// Adds an attachment, once the interiors have begun their frame. Returns whether it is *firm*: whether it holds its
    /// points as pins are held, exactly and to something that no force moves.
    pub fn add(
        &mut self,
        movers: &mut Movers<impl ParticleSet>,
        holders: [Holder; 2],
        law: TieLaw,
        pins: impl Iterator<Item = Pin>,
    ) -> bool {
        let first = self.rows.len();
        self.rows.extend(pins.map(|pin| Row::new(pin.places, pin.memory * self.h)));
        let borrower = loan::borrower(&holders, &self.rows[first..], movers);
        let is_warm = holders.iter().any(|holder| holder.is_stiff(movers))
            && (borrower.is_none() || law.max_force == f32::INFINITY);
        let is_firm = [law.stiffness, law.max_force] == [f32::INFINITY; 2]
            && holders
                .iter()
                .any(|holder| matches!(*holder, Holder::Frame { body, .. } if !movers.bodies.is_dynamic(body)));
        self.ties.push(Tie {
            holders,
            law,
            rows: first..self.rows.len(),
            is_warm,
            borrower,
            is_firm,
            is_broken: false,
        });
        is_firm
    }

    /// Measures the gaps, and loads the stiff bodies with the last substep's impulses.
    pub fn warm_start(&mut self, movers: &mut Movers<impl ParticleSet>, substep: Substep) {
        for tie in whole(&self.ties) {
            let rows = &mut self.rows[tie.rows.clone()];
            rows.iter_mut().for_each(|row| row.begin(tie.is_warm));
            for (side, holder) in tie.holders.iter().enumerate() {
                holder.locate(side, rows, movers, substep);
            }
            if tie.is_warm {
                movers
                    .with_sides(&tie.ends(), |sides| rows.iter().for_each(|row| sides.load(&row.anchors, row.impulse)));
            }
        }
    }

    /// Solves every row, and lends the fabrics' particles their partners' mass. [`repay`](Self::repay) must follow.
    pub fn hold(&mut self, movers: &mut Movers<impl ParticleSet>) {
        for tie in whole(&self.ties) {
            let rows = &mut self.rows[tie.rows.clone()];
            movers.with_sides(&tie.ends(), |sides| rows.iter_mut().for_each(|row| row.aim(sides, tie, self.h)));
        }
        whole(&self.ties).for_each(|tie| tie.solve(&mut self.rows, movers));
        self.bank.lend(&self.ties, &self.rows, movers);
    }

    /// Takes the mass back, and with it the momentum that the fabrics have given it.
    pub fn repay(&mut self, movers: &mut Movers<impl ParticleSet>) {
        if self.bank.repay(&self.ties, &mut self.rows, movers) {
            whole(&self.ties).filter(|tie| !tie.has_fabric()).for_each(|tie| tie.solve(&mut self.rows, movers));
        }
    }

    /// Solves the fabrics' rows again. Their particles are light, so this hardly undoes what holds a rigid body.
    pub fn follow(&mut self, movers: &mut Movers<impl ParticleSet>) {
        whole(&self.ties).filter(|tie| tie.has_fabric()).for_each(|tie| tie.solve(&mut self.rows, movers));
    }

    /// Ends a substep. Firm attachments prevail over contacts, as pins do, and those that have taken too much let go.
    pub fn settle(&mut self, movers: &mut Movers<impl ParticleSet>) {
        whole(&self.ties).filter(|tie| tie.is_firm).for_each(|tie| tie.solve(&mut self.rows, movers));
        for tie in self.ties.iter_mut().filter(|tie| !tie.is_broken) {
            let rows = &mut self.rows[tie.rows.clone()];
            rows.iter_mut().for_each(|row| row.sum += row.impulse);
            tie.is_broken = rows.iter().map(|row| row.sum).sum::<Vec3>().length() > tie.law.breaking_impulse;
        }
    }

    /// What became of the attachment that was added as the `number`-th.
    pub fn outcome(&self, number: usize) -> TieOutcome<'_> {
        let tie = &self.ties[number];
        TieOutcome { tie, rows: &self.rows[tie.rows.clone()], h: self.h }
    }
}

fn whole(ties: &[Tie]) -> impl Iterator<Item = &Tie> {
    ties.iter().filter(|tie| !tie.is_broken)
}

/// One attachment after its frame.
#[derive(Clone, Copy, Debug)]
pub struct TieOutcome<'a> {
    tie: &'a Tie,
    rows: &'a [Row],
    h: f32,
}

impl TieOutcome<'_> {
    /// Whether it has let go.
    pub fn is_broken(&self) -> bool {
        self.tie.is_broken
    }

    /// For each pair, its impulse on the first side over the frame in N·s, and its [`Pin::memory`].
    pub fn pairs(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.rows.iter().map(|row| (row.sum, if self.tie.is_warm { row.impulse / self.h } else { Vec3::ZERO }))
    }

    /// The substeps a second at which the last load would not stretch a fabric visibly.
    ///
    /// A force `F` on a particle that has the mass `m` while its fabric is solved leaves it `F h² / m` out of place.
    pub fn needed_rate(&self) -> f32 {
        let spacing = self.tie.holders.iter().filter_map(Holder::weave).map(|weave| weave.spacing);
        let Some(spacing) = spacing.reduce(math::min) else { return 0.0 };
        let jolt = self.rows.iter().map(|row| row.impulse.length() * row.fabric_mobility).fold(0.0, math::max);
        (jolt / (self.h * ALLOWED_STRETCH * spacing)).sqrt()
    }
}
