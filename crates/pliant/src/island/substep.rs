//! The stages that an island goes through; `step.rs` has their order.
//!
//! Every stage but `integrate` changes only velocities. Joints come before contacts, so that contacts have the last word.

use pliant_schedule::Round;
use pliant_solver::Cpu;

use super::Island;
use crate::joint::Joints;
use crate::pair::Pairs;
use crate::settings::Settings;
use crate::threads::Threads;
use crate::{Actors, Frame};

/// Makes an inner job of a stage, which is given the instructions and threads for its kernels.
pub(crate) fn stage(run: fn(&mut Island, Cpu, &Round)) -> impl Fn(&mut Island, &Round) {
    move |island, round| run(island, Threads(round.workers()).cpu(round.read::<Settings>().simd), round)
}

impl Island {
    /// Settles the number of substeps, and makes the rows.
    pub fn prepare(&mut self, cpu: Cpu, round: &Round) {
        let (frame, pairs) = (round.read::<Frame>(), &round.read::<Pairs>().active);
        self.wish(self.rigid_rate());
        self.substeps = frame.substeps(round.read(), self.rate);
        self.h = frame.dt / self.substeps as f32;
        self.bodies.prepare(self.h);

        let Self { bodies, links, patches, ties, .. } = self;
        let ends = patches.iter().map(|&(link, _)| links[link as usize].bodies);
        self.contacts.prepare(cpu, bodies, ends, |number| {
            let (link, patch) = (links[patches[number].0 as usize], patches[number].1 as usize);
            pairs[link.pair].rigid.patches[patch].contact(&pairs[link.pair], bodies, link.bodies)
        });
        let (joints, actors) = (round.read::<Joints>(), round.read::<Actors>());
        self.joints.prepare(bodies, ties.iter().map(|&(id, ends)| joints[id].to_solve(actors, ends)));
    }

    /// Gravity, forces and damping.
    pub fn predict(&mut self, cpu: Cpu, _: &Round) {
        self.bodies.predict(cpu);
    }

    /// The impulses that the last substep ended with.
    pub fn warm_start(&mut self, cpu: Cpu, _: &Round) {
        self.contacts.warm_start(cpu, &mut self.bodies);
        self.joints.warm_start(&mut self.bodies);
    }

    /// The rows between actors, with the bias that closes their errors.
    pub fn couple(&mut self, cpu: Cpu, _: &Round) {
        self.joints.solve(&mut self.bodies);
        self.contacts.solve(cpu, &mut self.bodies);
    }

    /// Velocities move positions.
    pub fn integrate(&mut self, cpu: Cpu, _: &Round) {
        self.bodies.integrate(cpu);
    }

    /// The rows again, without their bias.
    pub fn relax(&mut self, cpu: Cpu, _: &Round) {
        self.joints.relax(&mut self.bodies);
        self.contacts.relax(cpu, &mut self.bodies);
    }
}
