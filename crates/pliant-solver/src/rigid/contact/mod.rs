//! Contacts between rigid bodies, sixteen at a time.
//!
//! The points of a contact share a plane, so all that they do to the bodies is one wrench at the contact's centre. In
//! the frame of the normal n and the tangents t and u it has two halves: *pressing* (force along n, torque about t and
//! u) and *gripping* (force along t and u, torque about n). The kernels reduce the two bodies to the six velocities
//! that match, solve every point and the friction against those alone, and go back to the bodies once.

mod block;
mod colors;
mod kernels;

use glam::Vec3;

use self::block::ContactBlock;
use self::colors::Colors;
use self::kernels::Pass;
use super::{Bodies, BodyIndex};
use crate::Cpu;

/// Blocks that one thread prepares at a time: a few microseconds of work.
const BLOCKS_PER_TASK: usize = 4;

/// Up to four points with one normal, between two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// A unit vector from the first body to the second.
    pub normal: Vec3,
    /// The contact's centre, where friction acts, in metres from each body's centre.
    pub arms: [Vec3; 2],
    /// The points; only the first `count` are read.
    pub points: [ContactPoint; 4],
    /// How many points there are.
    pub count: usize,
    /// The greatest ratio of sideways to normal force.
    pub friction: f32,
    /// The share of its approach speed with which a point leaves.
    pub restitution: f32,
    /// What each point presses with, if the contact is compliant.
    pub spring: Option<Spring>,
    /// The friction that the last frame ended with.
    pub grip: Grip,
    /// The sides that push and feel nothing.
    pub unmoved: [bool; 2],
}

/// One point of a [`Contact`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactPoint {
    /// From the contact's centre, in metres.
    pub offset: Vec3,
    /// The gap as the frame begins, in metres; negative where the bodies overlap.
    pub separation: f32,
    /// The normal force that the last frame ended with, in newtons.
    pub force: f32,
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

/// What a frame did to a [`Contact`].
#[derive(Clone, Copy, Debug)]
pub struct ContactOutcome {
    /// Each point's normal force at the end, in newtons, to start the next frame from.
    pub forces: [f32; 4],
    /// The friction at the end, likewise.
    pub grip: Grip,
    /// Each point's normal impulse over the frame, in N·s.
    pub impulses: [f32; 4],
    /// The friction's impulse on the second body over the frame, in N·s.
    pub friction_impulse: Vec3,
    /// Each point's gap at the end, in metres.
    pub separations: [f32; 4],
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
    h: f32,
}

impl Contacts {
    /// Starts a frame, after [`Bodies::prepare`].
    ///
    /// `pairs` gives the two bodies of each contact, and `describe` the rest, by its number in that order.
    pub fn prepare(
        &mut self,
        cpu: Cpu,
        bodies: &Bodies,
        pairs: impl Iterator<Item = [BodyIndex; 2]>,
        describe: impl Fn(usize) -> Contact + Sync,
    ) {
        let h = bodies.substep();
        self.h = h;
        self.colors.assign(bodies, pairs);
        let (colors, used) = (&self.colors, self.colors.block_count());
        if self.blocks.len() < used {
            self.blocks.resize_with(used, bytemuck::Zeroable::zeroed);
        }
        cpu.for_each_chunk(&mut self.blocks[..used], BLOCKS_PER_TASK, |first, blocks| {
            for (index, block) in (first..).zip(blocks) {
                block.fill(bodies, h, colors.members(index).map(|(number, pair)| (pair, describe(number))));
                kernels::prepare(cpu.simd, block);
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

    /// What the substeps so far did to the contact of this number.
    #[inline]
    pub fn outcome(&self, number: usize) -> ContactOutcome {
        let (block, lane) = self.colors.place(number);
        self.blocks[block].outcome(lane, self.h)
    }

    fn run(&mut self, cpu: Cpu, bodies: &mut Bodies, pass: Pass) {
        self.colors.run(cpu, bodies, &mut self.blocks, pass, self.h);
    }
}
