//! One attachment, and the way in which it is coupled to its interiors.

use std::ops::Range;

use pliant_geometry::math;

use super::holder::{Holder, Make};
use super::row::Row;
use super::{loan, together};
use crate::coupling::{End, Movers, ParticleSet, Sides};

/// Rows that share a particle or a body are solved again, at most this often...
const MOST_PASSES: u32 = 8;
/// ...until no pair parts faster than this, in m/s.
const TOLERANCE: f32 = 1e-3;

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

/// When an attachment's rows are solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    /// After the finite elements, and both before and after the fabrics.
    Plain,
    /// The same, from the last substep's impulses, and through a stiff body's response.
    Warm,
    /// Before a stiff body is solved and after it has finished, on its bare particles.
    Around,
}

#[derive(Clone, Debug)]
pub(super) struct Tie {
    pub holders: [Holder; 2],
    pub law: TieLaw,
    pub rows: Range<usize>,
    pub turn: Turn,
    /// The side whose particles borrow mass from the other.
    pub borrower: Option<usize>,
    /// Whether it holds its points as pins are held: exactly, and to something that no force moves.
    pub is_firm: bool,
    pub is_broken: bool,
}

impl Tie {
    /// Its rows, which begin at `first`, must have been located.
    pub fn new(
        holders: [Holder; 2],
        law: TieLaw,
        rows: &[Row],
        first: usize,
        movers: &mut Movers<impl ParticleSet>,
    ) -> Self {
        let (turn, borrower) = arrange(&holders, law.max_force.is_finite(), rows, movers);
        let is_fixed =
            |holder: &Holder| matches!(*holder, Holder::Frame { body, .. } if !movers.bodies.is_dynamic(body));
        let is_firm = [law.stiffness, law.max_force] == [f32::INFINITY; 2] && holders.iter().any(is_fixed);
        Self { holders, law, rows: first..first + rows.len(), turn, borrower, is_firm, is_broken: false }
    }

    pub fn has_fabric(&self) -> bool {
        self.holders.iter().any(|holder| holder.make() == Some(Make::Fabric))
    }

    /// Lends `work` the two sides. Impulses do not move the `passive` one.
    pub fn with_sides(
        &self,
        movers: &mut Movers<impl ParticleSet>,
        passive: Option<usize>,
        work: impl FnOnce(&mut Sides),
    ) {
        let ends = [0, 1].map(|side| End { mover: self.holders[side].mover(), yields: passive != Some(side) });
        if self.turn == Turn::Around { movers.with_bare_sides(&ends, work) } else { movers.with_sides(&ends, work) }
    }

    pub fn solve(&self, rows: &mut [Row], movers: &mut Movers<impl ParticleSet>) {
        let rows = &mut rows[self.rows.clone()];
        self.with_sides(movers, None, |sides| {
            if self.turn == Turn::Warm && rows.len() > 1 && self.law.max_force == f32::INFINITY {
                together::solve(rows, sides, TOLERANCE);
            }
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

/// Chooses the turn, and the side that borrows.
fn arrange(
    holders: &[Holder; 2],
    is_limited: bool,
    rows: &[Row],
    movers: &mut Movers<impl ParticleSet>,
) -> (Turn, Option<usize>) {
    let side_of = |make| holders.iter().position(|holder| holder.make() == Some(make));
    let (shell, volume) = (side_of(Make::StiffShell), side_of(Make::StiffVolume));
    let can_borrow = [0, 1].map(|side| loan::can_borrow(&holders[side], side, rows, movers));
    let responses = [0, 1].map(|side| loan::response(&holders[side], side, rows, movers));

    // A stiff body factorises its masses, so it takes only the steady loan that a rigid body can make.
    let steady = shell.or(volume).filter(|&side| can_borrow[side] && !is_limited && holders[1 - side].make().is_none());
    // Two fabrics are solved at once, so one has mass to lend only where it is pinned.
    let fabric = (0..2).find(|&side| {
        let is_fabric = |side: usize| holders[side].make() == Some(Make::Fabric);
        is_fabric(side) && can_borrow[side] && (!is_fabric(1 - side) || responses[1 - side] == 0.0)
    });
    let is_outweighed = |side: usize| rows.len() as f32 >= holders[side].mass() * responses[1 - side];
    match (shell, volume) {
        (None, None) => (Turn::Plain, fabric),
        (Some(_), _) => (Turn::Around, steady),
        _ if steady.is_some_and(is_outweighed) => (Turn::Around, steady),
        // A warm start rings unless the fabric, too, answers with the load's mass.
        _ if side_of(Make::Fabric).is_some() && (fabric.is_none() || is_limited) => (Turn::Around, None),
        _ => (Turn::Warm, fabric),
    }
}
