//! Attachments: pairs of points that are held together.
//!
//! Each pair is one three-dimensional row, solved after the interiors so that it has the last word. That is enough for
//! finite elements whose forces are applied directly. The other interiors would pull a light particle straight back out
//! from under a heavy load, and a warm start that learnt the load from that would ring. So while they are solved, an
//! attached particle *borrows* the mass of what it is tied to (`loan`), and they carry the load themselves. Only a stiff
//! volume that outweighs its partner, or is tied to another deformable, gets warm-started rows instead (`tie`).
//!
//! | In a substep | Comes after |
//! |---|---|
//! | [`begin_substep`](Ties::begin_substep) | prediction and the other warm starts |
//! | [`hold`](Ties::hold) | the finite-element interiors |
//! | [`repay`](Ties::repay) | the fabrics |
//! | [`follow`](Ties::follow) | the rigid bodies' own rows |
//! | [`end_substep`](Ties::end_substep) | contact, and the stiff bodies' finish; integration follows |

mod holder;
mod loan;
mod row;
mod tie;
mod together;

use glam::Vec3;
use pliant_geometry::math;

pub use self::holder::{Glide, Holder, Make, Matter, Place};
use self::loan::{Assessor, Loans};
use self::row::Row;
pub use self::tie::TieLaw;
use self::tie::{Tie, Turn};
use crate::Substep;
use crate::coupling::{Movers, ParticleSet};

/// How far a load may pull an attached particle from its neighbours, as a share of their spacing.
const ALLOWED_STRETCH: f32 = 0.02;

/// The substeps a second that a stiff body keeps while it borrows. It would sag as it slowed down to rest.
const LEAST_RATE_AROUND: f32 = 240.0;

/// One pair of points, as a frame begins.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    /// On each side.
    pub places: [Place; 2],
    /// What [`TieOutcome::pairs`] last gave to remember.
    pub memory: Vec3,
}

/// The attachments of one island during one frame.
#[derive(Clone, Debug, Default)]
pub struct Ties {
    ties: Vec<Tie>,
    rows: Vec<Row>,
    assessor: Assessor,
    to_fabrics: Loans,
    to_stiff_bodies: Loans,
    h: f32,
}

impl Ties {
    /// Drops all attachments and keeps the memory. The next frame's substeps last `h` seconds.
    pub fn clear(&mut self, h: f32) {
        self.ties.clear();
        self.rows.clear();
        self.h = h;
    }

    /// Adds an attachment. Returns whether it is *firm*: whether it holds its points as pins are held, exactly and to
    /// something that no force moves.
    pub fn add(
        &mut self,
        movers: &mut Movers<impl ParticleSet>,
        holders: [Holder; 2],
        law: TieLaw,
        pins: impl Iterator<Item = Pin>,
    ) -> bool {
        let (first, h) = (self.rows.len(), self.h);
        self.rows.extend(pins.map(|pin| Row::new(pin.places, pin.memory * h, &law, h)));
        let rows = &mut self.rows[first..];
        (0..2).for_each(|side| holders[side].locate(side, rows, movers, Substep { index: 0, h }));
        self.ties.push(Tie::new(holders, law, rows, first, movers));
        self.ties.last().is_some_and(|tie| tie.is_firm)
    }

    /// Runs `begin_interiors` while the stiff bodies have the masses that they will be solved with.
    pub fn begin_frame<S: ParticleSet>(&mut self, movers: &mut Movers<S>, begin_interiors: impl FnOnce(&mut [S])) {
        self.assessor.assess(&self.ties, &mut self.rows, movers, true);
        self.to_stiff_bodies.lend(around(&self.ties, true), &self.rows, movers);
        begin_interiors(movers.sets);
        self.to_stiff_bodies.repay(&self.ties, &mut self.rows, movers);
    }

    /// Measures the gaps, and lets the stiff bodies feel their loads.
    pub fn begin_substep(&mut self, movers: &mut Movers<impl ParticleSet>, substep: Substep) {
        for tie in self.ties.iter().filter(|tie| !tie.is_broken) {
            let rows = &mut self.rows[tie.rows.clone()];
            rows.iter_mut().for_each(|row| row.begin(tie.turn == Turn::Warm));
            (0..2).for_each(|side| tie.holders[side].locate(side, rows, movers, substep));
            if tie.turn == Turn::Warm {
                tie.with_sides(movers, None, |sides| rows.iter().for_each(|row| sides.load(&row.anchors, row.impulse)));
            }
        }
        self.aim_and_solve(movers, true);
        self.to_stiff_bodies.lend(around(&self.ties, true), &self.rows, movers);
    }

    /// Solves the other rows, and lends the fabrics' particles their partners' mass.
    pub fn hold(&mut self, movers: &mut Movers<impl ParticleSet>) {
        self.aim_and_solve(movers, false);
        self.assessor.assess(&self.ties, &mut self.rows, movers, false);
        self.to_fabrics.lend(around(&self.ties, false), &self.rows, movers);
    }

    /// Takes that mass back, and with it the momentum that the fabrics have given it.
    pub fn repay(&mut self, movers: &mut Movers<impl ParticleSet>) {
        self.ties.iter().for_each(|tie| loan::note_mobility(tie, &mut self.rows, movers));
        if self.to_fabrics.repay(&self.ties, &mut self.rows, movers) {
            self.solve(movers, |tie| tie.turn != Turn::Around && !tie.has_fabric());
        }
    }

    /// Solves the fabrics' rows again. Their particles are light, so this hardly undoes what holds a rigid body.
    pub fn follow(&mut self, movers: &mut Movers<impl ParticleSet>) {
        self.solve(movers, |tie| tie.turn != Turn::Around && tie.has_fabric());
    }

    /// Takes back what the stiff bodies have borrowed. Firm attachments prevail over contacts, as pins do, and those that
    /// have taken too much let go.
    pub fn end_substep(&mut self, movers: &mut Movers<impl ParticleSet>) {
        self.to_stiff_bodies.repay(&self.ties, &mut self.rows, movers);
        self.solve(movers, |tie| tie.turn == Turn::Around || (tie.is_firm && tie.turn == Turn::Plain));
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

    fn aim_and_solve(&mut self, movers: &mut Movers<impl ParticleSet>, is_around: bool) {
        for (_, tie) in around(&self.ties, is_around) {
            let rows = &mut self.rows[tie.rows.clone()];
            tie.with_sides(movers, None, |sides| rows.iter_mut().for_each(|row| row.aim(sides, tie, self.h)));
        }
        self.solve(movers, |tie| (tie.turn == Turn::Around) == is_around);
    }

    fn solve(&mut self, movers: &mut Movers<impl ParticleSet>, is_due: impl Fn(&Tie) -> bool) {
        self.ties.iter().filter(|tie| !tie.is_broken && is_due(tie)).for_each(|tie| tie.solve(&mut self.rows, movers));
    }
}

/// The whole attachments that are solved around a stiff body, or else the other whole ones, with their numbers.
fn around(ties: &[Tie], is_around: bool) -> impl Iterator<Item = (usize, &Tie)> {
    ties.iter().enumerate().filter(move |(_, tie)| !tie.is_broken && (tie.turn == Turn::Around) == is_around)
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
        self.rows
            .iter()
            .map(|row| (row.sum, if self.tie.turn == Turn::Warm { row.impulse / self.h } else { Vec3::ZERO }))
    }

    /// The substeps a second at which the last load would not stretch a deformable visibly.
    ///
    /// A force `F` on a particle that has the mass `m` while its interior is solved leaves it `F h² / m` out of place.
    pub fn needed_rate(&self) -> f32 {
        let spacing = self.tie.holders.iter().filter_map(Holder::matter).map(|matter| matter.spacing);
        let Some(spacing) = spacing.reduce(math::min) else { return 0.0 };
        let jolt = self.rows.iter().map(|row| row.impulse.length() * row.mobility).fold(0.0, math::max);
        let least = if self.tie.turn == Turn::Around { LEAST_RATE_AROUND } else { 0.0 };
        math::max((jolt / (self.h * ALLOWED_STRETCH * spacing)).sqrt(), least)
    }
}
