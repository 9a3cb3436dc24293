//! Contacts between rigid bodies, sixteen at a time.
//!
//! The points of a contact share a plane, so all that they do to the bodies is one wrench at the contact's centre. In
//! the frame of the normal n and the tangents t and u it has two halves: *pressing* (force along n, torque about t and
//! u) and *gripping* (force along t and u, torque about n). The kernels reduce the two bodies to the six velocities
//! that match, solve every point and the friction against those alone, and go back to the bodies once.

mod block;
mod colors;
mod kernels;
mod outcome;
mod prepare;
mod sweep;

use glam::Vec3;
use pliant_simd::LANES;
use pliant_state::{record, require, state};

use self::block::ContactBlock;
use self::colors::Colors;
use self::kernels::Pass;
use super::{Bodies, BodyIndex};
use crate::Cpu;

/// Blocks that one thread prepares at a time: a few microseconds of work.
const BLOCKS_PER_TASK: usize = 4;

/// Up to four points with one normal, between two bodies. Directions are along the world's axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// A unit vector from the first body to the second.
    pub normal: Vec3,
    /// What the offsets start from, in metres from each body's centre.
    pub arms: [Vec3; 2],
    /// Each point, midway between the surfaces, in metres.
    pub offsets: [Vec3; 4],
    /// How many points there are. What is given for the others must be finite, and is ignored.
    pub count: usize,
    /// What changes from frame to frame.
    pub memory: ContactMemory,
}

state!(Footprint {
    kept: [normal, arms, offsets, count, memory],
    new: |_| Ok(Footprint::default()),
    check: |footprint| require((1..=4).contains(&footprint.count), "a patch has one to four points"),
});

/// What a contact carries from one frame to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactMemory {
    /// Each point's gap, in metres; negative where the bodies overlap.
    pub separations: [f32; 4],
    /// Each point's normal force, in newtons.
    pub forces: [f32; 4],
    /// The friction.
    pub grip: Grip,
}

record!(ContactMemory { separations, forces, grip });

/// A contact as a frame begins.
#[derive(Clone, Copy, Debug)]
pub struct Contact<'a> {
    /// Where it is, and what the last frame left.
    pub footprint: &'a Footprint,
    /// Gaps that differ by less than this count as equal, in metres; above 0.
    pub slop: f32,
    /// The greatest ratio of sideways to normal force.
    pub friction: f32,
    /// The share of its approach speed with which a point leaves.
    pub restitution: f32,
    /// What each point presses with, if the contact is compliant.
    pub spring: Option<Spring>,
    /// The sides that push and feel nothing.
    pub unmoved: [bool; 2],
}

/// A push-only spring at each point of a compliant contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// In N/m, or in 1/s² if it is per unit of mass.
    pub stiffness: f32,
    /// In N·s/m, or in 1/s if it is per unit of mass.
    pub damping: f32,
    /// Whether both are per unit of the point's effective mass.
    pub per_mass: bool,
}

/// What friction carries from one frame to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grip {
    /// On the second body, in newtons.
    pub force: Vec3,
    /// On the second body, about the normal, in N·m.
    pub torque: f32,
    /// How far the second body has crept since it last slid, in metres. Friction pulls it back.
    pub creep: Vec3,
    /// The same about the normal, in radians.
    pub twist: f32,
}

record!(Grip { force, torque, creep, twist });

/// What a frame did to a [`Contact`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactOutcome {
    /// To start the next frame from.
    pub memory: ContactMemory,
    /// Each point's normal impulse over the frame, in N·s.
    pub impulses: [f32; 4],
    /// The whole impulse on the second body over the frame, friction included, in N·s.
    pub impulse: Vec3,
    /// How fast the surfaces slide at the end, in m/s.
    pub slip: f32,
    /// The greatest force at the end over its point's effective mass, in m/s².
    pub load: f32,
}

/// The contacts of one island during one frame.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    colors: Colors,
    /// May be longer than the colours need: its memory is kept between frames.
    blocks: Vec<ContactBlock>,
    /// For each block, by lane.
    outcomes: Vec<[ContactOutcome; LANES]>,
    h: f32,
}

impl Contacts {
    /// Starts a frame, after [`Bodies::prepare`].
    ///
    /// `pairs` gives the two bodies of each contact, and `describe` the rest, by its number in that order.
    pub fn prepare<'a>(
        &mut self,
        cpu: Cpu,
        bodies: &Bodies,
        pairs: impl Iterator<Item = [BodyIndex; 2]> + Clone,
        describe: impl Fn(usize) -> Contact<'a> + Sync,
    ) {
        let h = bodies.substep();
        self.h = h;
        self.colors.assign(bodies, pairs);
        let (colors, used) = (&self.colors, self.colors.block_count());
        if self.blocks.len() < used {
            self.blocks.resize_with(used, bytemuck::Zeroable::zeroed);
            self.outcomes.resize_with(used, Default::default);
        }
        cpu.for_each_chunk(&mut self.blocks[..used], BLOCKS_PER_TASK, |first, blocks| {
            for (index, block) in (first..).zip(blocks) {
                let sources = block.fill(h, colors.members(index).map(|(number, pair)| (pair, describe(number))));
                prepare::prepare(cpu.simd, block, &sources, bodies.inverse_masses(), h);
            }
        });
    }

    /// Applies the impulses that the last substep ended with.
    pub fn warm_start(&mut self, cpu: Cpu, bodies: &mut Bodies) {
        // Approach speeds must be read before any impulse disturbs them.
        if self.blocks[..self.colors.block_count()].iter().any(ContactBlock::bounces) {
            self.run(cpu, bodies, Pass::Approach);
        }
        self.run(cpu, bodies, Pass::WarmStart);
    }

    /// Changes the velocities so that, after the substep, gaps are not crossed and overlaps are smaller.
    pub fn solve(&mut self, cpu: Cpu, bodies: &mut Bodies) {
        self.run(cpu, bodies, Pass::Solve);
    }

    /// After the bodies have moved, takes back the speed that pushed overlaps apart, and lets impacts bounce.
    pub fn relax(&mut self, cpu: Cpu, bodies: &mut Bodies) {
        self.run(cpu, bodies, Pass::Relax);
    }

    /// Ends the frame, after its last substep.
    pub fn finish(&mut self, cpu: Cpu) {
        let (used, h) = (self.colors.block_count(), self.h);
        let (blocks, outcomes) = (&mut self.blocks[..used], &mut self.outcomes[..used]);
        cpu.for_each_chunk_pair(blocks, outcomes, 4 * BLOCKS_PER_TASK, |_, blocks, outcomes| {
            outcome::read(cpu.simd, blocks, outcomes, h);
        });
    }

    /// What the [finished](Self::finish) frame did to the contact of this number.
    #[inline]
    pub fn outcome(&self, number: usize) -> &ContactOutcome {
        let (block, lane) = self.colors.place(number);
        &self.outcomes[block][lane]
    }

    fn run(&mut self, cpu: Cpu, bodies: &mut Bodies, pass: Pass) {
        self.colors.run(cpu, bodies, &mut self.blocks, pass, self.h);
    }
}
