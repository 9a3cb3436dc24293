//! The stages that an island goes through; `step.rs` has their order.
//!
//! Every stage but `integrate` changes only velocities. Joints come before contacts, so that contacts have the last word.

use pliant_schedule::Round;
use pliant_solver::attachment::Ties;
use pliant_solver::coupling::Movers;
use pliant_solver::{Cpu, Substep};

use super::Island;
use crate::contact::{self, Encounters, Stage};
use crate::deformable::Interior;
use crate::joint::Joints;
use crate::pair::Pairs;
use crate::settings::Settings;
use crate::threads::{Threads, each};
use crate::{Actors, Frame};

/// Makes an inner job of a stage, which is given the instructions and threads for its kernels.
pub(crate) fn stage(run: fn(&mut Island, Cpu, &Round)) -> impl Fn(&mut Island, &Round) {
    move |island, round| run(island, Threads(round.workers()).cpu(round.read::<Settings>().simd), round)
}

impl Island {
    /// Settles the number of substeps, and makes the rows.
    pub fn prepare(&mut self, cpu: Cpu, round: &Round) {
        let (frame, pairs) = (round.read::<Frame>(), &round.read::<Pairs>().active);
        self.wish_for_bodies(frame.dt);
        self.gather_obstacles(round.read(), round.read(), frame.dt);
        self.substeps = frame.substeps(round.read(), self.rate).min(self.max_substeps());
        self.h = frame.dt / self.substeps as f32;
        self.bodies.prepare(self.h);
        self.prepare_attachments(round.read(), round.read(), frame);
        let (h, movers) = (self.h, &mut Movers { sets: &mut self.deformables, bodies: &mut self.bodies });
        self.bonds.begin_frame(movers, |all| each(cpu, all, |own| own.begin_frame(cpu, h)));

        let Self { bodies, links, patches, ties, .. } = self;
        let ends = patches.iter().map(|&(link, _)| links[link as usize].bodies);
        self.contacts.prepare(cpu, bodies, ends, |number| {
            let (link, patch) = (links[patches[number].0 as usize], patches[number].1 as usize);
            pairs[link.pair].rigid.patches[patch].contact(&pairs[link.pair], bodies, link.bodies)
        });
        let (joints, actors) = (round.read::<Joints>(), round.read::<Actors>());
        self.joints.prepare(bodies, ties.iter().map(|&(id, ends)| joints[id].to_solve(actors, ends)));
    }

    /// Only deformables can be capped, and the highest cap holds for all.
    fn max_substeps(&self) -> u32 {
        let cap = self.deformables.iter().map(|deformable| deformable.max_substeps).max();
        cap.filter(|_| self.deformables.len() == self.members.len()).unwrap_or(u32::MAX)
    }

    /// Tells each deformable of the static and kinematic shapes near it, and takes its wish for substeps.
    fn gather_obstacles(&mut self, pairs: &Pairs, actors: &Actors, dt: f32) {
        self.deformables.iter_mut().for_each(|deformable| deformable.clear_obstacles());
        for index in 0..if self.deformables.is_empty() { 0 } else { self.links.len() } {
            let (link, pair) = (self.links[index], &pairs.active[self.links[index].pair]);
            for (side, other) in [(0, 1), (1, 0)] {
                if let Some(own) = link.deformables[side]
                    && contact::is_obstacle(&self.deformables[own as usize], pair, side, actors)
                {
                    let solid = actors.colliders.solid(pair.colliders[other]);
                    let filters = pairs.element_filters.between(pair.actors[side], pair.actors[other]);
                    let exempt = filters.map(|filters| filters.particles()).unwrap_or_default();
                    let rate = self.deformables[own as usize].add_obstacle(link.pair, pair, solid, exempt, dt);
                    self.wish(rate.unwrap_or(0.0));
                }
            }
        }
        for index in 0..self.deformables.len() {
            let rate = self.deformables[index].substep_rate(dt).max(self.deformables[index].add_nearby());
            self.wish(rate);
        }
    }

    /// Gravity, forces, damping and air.
    pub fn predict(&mut self, cpu: Cpu, round: &Round) {
        self.bodies.predict(cpu);
        let substep = Substep { index: round.index(), h: self.h };
        each(cpu, &mut self.deformables, |own| own.predict(cpu, round.read(), substep));
    }

    /// The impulses that the last substep ended with.
    pub fn warm_start(&mut self, cpu: Cpu, round: &Round) {
        self.contacts.warm_start(cpu, &mut self.bodies);
        self.joints.warm_start(&mut self.bodies);
        each(cpu, &mut self.deformables, |own| own.warm_start(self.h));
        self.with_encounters(cpu, round, Encounters::warm_start);
        let substep = Substep { index: round.index(), h: self.h };
        self.with_bonds(|bonds, movers| bonds.begin_substep(movers, substep));
    }

    /// What holds each deformable together. Fabrics come last, with the mass of what is attached to them.
    pub fn interiors(&mut self, cpu: Cpu, _: &Round) {
        let h = self.h;
        let solve = |deformables: &mut _, is_due: fn(&Interior) -> bool| {
            each(cpu, deformables, |own| {
                if is_due(&own.interior) {
                    own.solve_interior(cpu, h);
                }
            });
        };
        if self.held.is_empty() {
            return solve(&mut self.deformables, |_| true);
        }
        solve(&mut self.deformables, |interior| !interior.is_fabric());
        self.with_bonds(Ties::hold);
        solve(&mut self.deformables, Interior::is_fabric);
        self.with_bonds(Ties::repay);
    }

    /// The rows between actors, with the bias that closes their errors.
    pub fn couple(&mut self, cpu: Cpu, round: &Round) {
        self.joints.solve(&mut self.bodies);
        self.contacts.solve(cpu, &mut self.bodies);
        self.with_bonds(Ties::follow);
        let time = round.index() as f32 * self.h;
        each(cpu, &mut self.deformables, |own| own.brace(cpu, time));
        self.with_encounters(cpu, round, Encounters::solve);
    }

    fn with_encounters(&mut self, cpu: Cpu, round: &Round, work: fn(&mut Encounters, &mut Stage)) {
        let Self { encounters, deformables, bodies, origin, substeps, h, .. } = self;
        if !encounters.is_empty() {
            let (actors, pairs, substep) = (round.read(), round.read(), Substep { index: round.index(), h: *h });
            let (origin, substeps) = (*origin, *substeps);
            work(encounters, &mut Stage { cpu, actors, pairs, deformables, bodies, origin, substep, substeps });
        }
    }

    /// Velocities move positions.
    pub fn integrate(&mut self, cpu: Cpu, _: &Round) {
        if self.held.is_empty() {
            // Nothing comes between the two, so each deformable is fetched once.
            self.bodies.integrate(cpu);
            return each(cpu, &mut self.deformables, |own| {
                own.finish_substep(cpu);
                own.integrate(cpu, self.h);
            });
        }
        each(cpu, &mut self.deformables, |own| own.finish_substep(cpu));
        self.with_bonds(Ties::end_substep);
        self.bodies.integrate(cpu);
        each(cpu, &mut self.deformables, |own| own.integrate(cpu, self.h));
    }

    /// The rows again, without their bias.
    pub fn relax(&mut self, cpu: Cpu, _: &Round) {
        self.joints.relax(&mut self.bodies);
        self.contacts.relax(cpu, &mut self.bodies);
    }

    /// Measures the result.
    pub fn finish(&mut self, cpu: Cpu, round: &Round) {
        self.contacts.finish(cpu);
        each(cpu, &mut self.deformables, |own| own.end_frame(cpu, round.read(), round.read()));
    }
}
