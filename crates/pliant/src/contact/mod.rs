//! Contact of deformables: with rigid bodies, with each other and with themselves.
//!
//! Cloth moves too far in a frame for contacts that are found once, so they are found within the substeps. Each pair of
//! an island, and each deformable that meets itself, is an [`Encounter`]. It takes a *look* when the frame begins, which
//! sweeps both sides through the substep and makes a row for all that comes within some *slack*. It then keeps those
//! rows until the sides have moved against each other by that slack. So what rests is looked at once a frame, and what
//! is fast in every substep: more than once if the rows themselves throw it onto a new course.
//!
//! Rows are solved by a few sweeps, which need not converge. Sheets that would still cross then move as one for that
//! substep (`zones`). Particles against static and kinematic primitives need no rows (`deformable::obstacles`).

mod boundary;
mod encounter;
mod give;
mod look;
mod muster;
mod one_way;
mod pace;
mod report;
mod shove;
mod substep;
mod zones;

use pliant_solver::coupling::Turns;

pub(crate) use self::boundary::Boundary;
use self::encounter::Encounter;
pub(crate) use self::muster::{is_obstacle, muster};
pub(crate) use self::report::write_back;
pub(crate) use self::shove::widen_bounds;
pub(crate) use self::substep::Stage;
use self::zones::Zones;

/// The encounters of one island.
#[derive(Debug, Default)]
pub(crate) struct Encounters {
    /// The first `count` are in use. Those with a side that cannot yield come last, and so have the last word.
    list: Vec<Encounter>,
    count: usize,
    zones: Zones,
    turns: Turns,
}

impl Encounters {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn in_use(&mut self) -> &mut [Encounter] {
        &mut self.list[..self.count]
    }
}
