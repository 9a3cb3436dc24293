//! An island's encounters in one substep.

use glam::DVec3;
use pliant_collision::deformable::Window;
use pliant_solver::coupling::{Movers, Sides};
use pliant_solver::rigid::Bodies;
use pliant_solver::{Cpu, Substep};

use super::Encounters;
use super::encounter::Encounter;
use super::look::Sight;
use crate::Actors;
use crate::deformable::Deformable;
use crate::pair::Pairs;
use crate::threads::each;

/// The most looks in a substep. Each further one follows an impact through one more layer.
const MOST_LOOKS: u32 = 3;

/// Rows may carry the sides this many times the slack before they look again in the same substep. Sheets that were
/// not reported are then still half their thickness apart.
const OFF_COURSE: f32 = 2.0;

/// The most sweeps after a look.
const MOST_SWEEPS: u32 = 6;

/// Sweeps end when none moves anything by more than this share of the slack.
const SETTLED: f32 = 0.02;

/// The same on a stiff body, which has no give to hide an error in.
const SETTLED_IF_STIFF: f32 = 1e-4;

/// The same for a load on a taut sheet, and the most rows that are solved to get there.
const REFINED: f32 = 1e-3;
const REFINING_BUDGET: usize = 128;

/// Sheets are searched for crossings if a row leaves them overlapping by this share of what they can give.
const DANGEROUS: f32 = 0.6;

/// An island in one substep, apart from its encounters.
pub(crate) struct Stage<'a> {
    pub cpu: Cpu<'a>,
    pub actors: &'a Actors,
    pub pairs: &'a Pairs,
    pub deformables: &'a mut [Box<Deformable>],
    pub bodies: &'a mut Bodies,
    pub origin: DVec3,
    pub substep: Substep,
    /// How many substeps the frame has.
    pub substeps: u32,
}

impl Stage<'_> {
    pub(super) fn movers(&mut self) -> Movers<'_, Box<Deformable>> {
        Movers { sets: self.deformables, bodies: self.bodies }
    }

    pub(super) fn sight(&self) -> Sight<'_> {
        let Self { actors, pairs, .. } = *self;
        Sight { cpu: self.cpu, actors, pairs, deformables: self.deformables, bodies: self.bodies, h: self.substep.h }
    }

    /// Sweeps the surfaces that these encounters are about to look at.
    pub(super) fn follow<'e>(&mut self, encounters: impl Iterator<Item = &'e Encounter>) {
        for index in encounters.flat_map(|encounter| encounter.terms.deformables()) {
            self.deformables[index].boundary.watched = true;
        }
        let (cpu, origin, h, mut window) =
            (self.cpu, self.origin, self.substep.h, Window::of(self.substep.index, self.substeps));
        if !self.deformables.iter().any(|own| own.is_sheet()) {
            window = window.brief();
        }
        cpu.for_each_chunk(self.deformables, 1, |_, own| {
            if std::mem::take(&mut own[0].boundary.watched) {
                own[0].follow(cpu.simd, origin, window, h);
            }
        });
    }
}

impl Deformable {
    /// Meets its obstacles, `time` seconds into the frame, and gets ready for its encounters while it is in the cache.
    pub fn brace(&mut self, cpu: Cpu, time: f32) {
        self.meet_obstacles(cpu, time);
        if self.boundary.engaged {
            self.sense(cpu.simd);
        }
    }
}

impl Encounters {
    /// Applies the impulses that the last substep ended with.
    pub fn warm_start(&mut self, stage: &mut Stage) {
        let h = stage.substep.h;
        self.in_turns(stage, |own, _| own.rows.rows().len(), |own, sides| own.rows.warm_start(sides, own.carried, h));
    }

    /// Lends `work` the sides of each encounter that has any `rows` to work on, side by side where they share none.
    fn in_turns(
        &mut self,
        stage: &mut Stage,
        rows: impl Fn(&Encounter, &[Box<Deformable>]) -> usize,
        work: impl Fn(&mut Encounter, &mut Sides) + Sync,
    ) {
        let pair = |own: &Encounter, deformables: &[Box<Deformable>]| {
            Some(rows(own, deformables)).filter(|&rows| rows > 0).map(|rows| (own.terms.ends(), rows))
        };
        self.turns.run(stage.cpu, stage.movers(), &mut self.list[..self.count], pair, work);
    }

    /// Changes velocities so that nothing passes through anything. The deformables must have been [braced](Deformable::brace).
    pub fn solve(&mut self, stage: &mut Stage) {
        let h = stage.substep.h;
        for encounter in self.in_use() {
            encounter.drift += h * encounter.relative_speed(stage.deformables, stage.bodies);
            encounter.looks = encounter.drift > encounter.terms.slack;
        }
        let kept_rows = |own: &Encounter, _: &[_]| if own.looks { 0 } else { own.rows.rows().len() };
        self.in_turns(stage, kept_rows, |own, sides| own.rows.advance(sides, &own.terms.law));
        for _ in 0..MOST_LOOKS {
            self.look(stage);
            self.sweep(stage);
            if !self.is_off_course(stage) {
                break;
            }
        }
        if self.in_use().iter().any(|encounter| encounter.may_cross(stage)) {
            self.zones.keep_apart(&mut self.list[..self.count], stage);
        }
        self.in_use().iter_mut().filter(|own| own.terms.pair.is_some()).for_each(Encounter::tally);
    }

    /// Gives new rows to the encounters that want them.
    fn look(&mut self, stage: &mut Stage) {
        let encounters = self.in_use();
        if !encounters.iter().any(|encounter| encounter.looks) {
            return;
        }
        stage.follow(encounters.iter().filter(|encounter| encounter.looks));
        let sight = stage.sight();
        stage.cpu.for_each_chunk(encounters, 1, |_, own| {
            if own[0].looks {
                own[0].look(sight);
            }
        });
        for Encounter { terms, .. } in encounters.iter().filter(|own| own.looks && !own.rows.rows().is_empty()) {
            terms.deformables().into_iter().for_each(|index| stage.deformables[index].boundary.pushed = true);
        }
        let h = stage.substep.h;
        let new_rows =
            |own: &Encounter, _: &[_]| if own.looks { own.rows.rows().len().max(own.meetings.len()) } else { 0 };
        self.in_turns(stage, new_rows, |own, sides| own.rows.prepare(sides, &own.terms.law, &own.meetings, h));
        self.in_turns(stage, new_rows, |own, sides| own.rows.replace(sides));
    }

    /// Solves all rows once, and then again those of the deformables that have not settled.
    fn sweep(&mut self, stage: &mut Stage) {
        let (Substep { index, h }, cpu) = (stage.substep, stage.cpu);
        stage.deformables.iter_mut().for_each(|own| own.boundary.unsettled = 0);
        for sweep in 1..=MOST_SWEEPS {
            let settled = self.solve_rows(stage, sweep, true) & self.solve_rows(stage, sweep, false);
            each(cpu, stage.deformables, |own| {
                if std::mem::take(&mut own.boundary.pushed) {
                    own.boundary.changed = true;
                    own.meet_obstacles(cpu, index as f32 * h);
                }
            });
            if settled {
                break;
            }
        }
    }

    /// One sweep over the encounters whose second side `yields`, or else over the others. Says whether all have settled.
    fn solve_rows(&mut self, stage: &mut Stage, sweep: u32, yields: bool) -> bool {
        let h = stage.substep.h;
        let due_rows = |Encounter { terms, rows, .. }: &Encounter, deformables: &[Box<Deformable>]| {
            let is_stirred = |index: usize| {
                let own = &deformables[index].boundary;
                own.unsettled + 1 >= sweep || (own.pushed && !yields)
            };
            if terms.yields[1] == yields && terms.deformables().into_iter().any(is_stirred) {
                rows.rows().len()
            } else {
                0
            }
        };
        self.in_turns(stage, due_rows, |own, sides| {
            let settled = if sides.has_stiff_side() { SETTLED_IF_STIFF } else { SETTLED } * own.terms.slack;
            // Every substep begins the same way round. Taking turns would shake a stack at its fastest vibration.
            own.unrest = own.rows.solve(sides, &own.terms.law, sweep.is_multiple_of(2)) * h / settled;
            if own.carried == 0.0 && sweep == 1 {
                own.refine(sides, h);
            }
        });
        let mut settled = true;
        for Encounter { terms, unrest, .. } in self.in_use().iter_mut().filter(|own| own.unrest > 0.0) {
            let is_unsettled = std::mem::take(unrest) > 1.0;
            settled &= !is_unsettled;
            for index in terms.deformables() {
                let own = &mut stage.deformables[index].boundary;
                (own.pushed, own.unsettled) = (true, if is_unsettled { sweep } else { own.unsettled });
            }
        }
        settled
    }

    /// Marks the encounters whose sides the rows have turned so far that they must look again, and says if there are any.
    fn is_off_course(&mut self, stage: &mut Stage) -> bool {
        let simd = stage.cpu.simd;
        each(stage.cpu, stage.deformables, |own| {
            if own.boundary.changed { own.sense_jolt(simd) } else { own.boundary.jolt = 0.0 }
        });
        let mut any = false;
        for encounter in self.in_use() {
            let drift = encounter.drift + stage.substep.h * encounter.jolt(stage.deformables, stage.bodies);
            encounter.looks = drift > OFF_COURSE * encounter.terms.slack;
            // What is left of a solid's jolt shows in its next substep, and it can sink in meanwhile.
            if encounter.terms.has_sheet(stage.deformables) {
                encounter.drift = drift;
            }
            any |= encounter.looks;
        }
        any
    }
}

impl Encounter {
    /// Solves on, within a budget, rows that begin every substep from nothing. What they left would rock their load.
    fn refine(&mut self, sides: &mut Sides, h: f32) {
        for sweep in 0..REFINING_BUDGET / self.rows.rows().len() {
            if self.rows.solve(sides, &self.terms.law, sweep.is_multiple_of(2)) * h < REFINED * self.terms.slack {
                break;
            }
        }
    }

    fn may_cross(&self, stage: &mut Stage) -> bool {
        let (h, rows) = (stage.substep.h, self.rows.rows());
        self.terms.is_between_sheets(stage.deformables)
            && (self.looks
                || stage.movers().with_sides(&self.terms.ends(), |sides| {
                    rows.iter().any(|row| row.next_gap(sides, h) < -DANGEROUS * self.meetings[row.meeting()].give)
                }))
    }
}
