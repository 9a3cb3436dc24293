//! Sixteen contacts as the kernels want them.

use bytemuck::Zeroable;
use glam::Vec3;
use pliant_geometry::math;
use pliant_simd::{Block, Indices, LANES};

use super::{Contact, ContactMemory, Footprint, Grip, Spring};
use crate::rigid::{BodyIndex, Softness};

/// Keeps the compliance of a vanishingly weak spring finite.
const LEAST_SPRING: f32 = 1e-25;
/// What spare lanes hold.
const NO_FOOTPRINT: Footprint = Footprint {
    normal: Vec3::Y,
    arms: [Vec3::ZERO; 2],
    offsets: [Vec3::ZERO; 4],
    count: 1,
    memory: ContactMemory {
        separations: [1.0; 4],
        forces: [0.0; 4],
        grip: Grip { force: Vec3::ZERO, torque: 0.0, creep: Vec3::ZERO, twist: 0.0 },
    },
};

/// The two bodies of a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ends {
    pub bodies: [BodyIndex; 2],
    pub dynamic: [bool; 2],
}

/// A symmetric matrix: its diagonal, then the entries xy, xz and yz.
pub(super) type Symmetric = [[Block; 3]; 2];

/// One of the two bodies in each lane.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Side {
    pub arm: [Block; 3],
    pub inverse_mass: [Block; 3],
    pub inverse_inertia: Symmetric,
}

/// One of the four points in each lane.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Point {
    /// The torque about t and u of a unit normal force here.
    pub lever: [Block; 2],
    /// As the frame began.
    pub separation: Block,
    pub mass: Block,
    pub hardness: Block,
    pub impulse: Block,
    /// The sum of `impulse` over the substeps.
    pub total: Block,
}

/// Triples are (along n, about t, about u) for pressing, and (along t, along u, about n) for gripping.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub(super) struct ContactBlock {
    pub header: Header,
    pub normal: [Block; 3],
    pub tangent: [Block; 3],
    pub sides: [Side; 2],
    pub points: [Point; 4],
    pub grip: [Block; 3],
    /// How the pressing velocities answer a pressing impulse.
    pub pressing_response: Symmetric,
    /// How the gripping velocities answer a pressing impulse, by columns.
    pub cross_response: [[Block; 3]; 3],
    /// How the gripping velocities answer a gripping impulse.
    pub gripping_response: Symmetric,
    pub sliding_mass: Block,
    pub twisting_mass: Block,
    pub friction: Block,
    /// The mean distance of the points from the centre, with which friction resists a twist.
    pub radius: Block,
    /// The bias for each metre of overlap.
    pub rate: Block,
    /// Above zero where the contact is compliant.
    pub springy: Block,
    /// The pressing displacement since the frame began.
    pub pressed: [Block; 3],
    /// The gripping displacement since the contact last slid.
    pub creep: [Block; 3],
    /// `creep`, less the gripping displacement since the frame began.
    pub creep_offset: [Block; 3],
    /// The sum of the sideways part of `grip` over the substeps.
    pub grip_total: [Block; 2],
    pub slip: Block,
    pub restitution: Block,
    /// The pressing velocities before this substep's impulses.
    pub approach: [Block; 3],
}

/// What a block is derived from, and does not keep.
pub(super) struct Sources<'a> {
    pub footprints: [&'a Footprint; LANES],
    /// The first row of the body whose mass each side has.
    pub masses: [Indices; 2],
    pub count: Block,
    pub slop: Block,
    /// A point's compliance is its response times the first of these, plus the second.
    pub compliance: [Block; 2],
}

/// What is not a number in each lane.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub(super) struct Header {
    /// Each side's first row.
    pub rows: [Indices; 2],
    /// A bit for each lane in which that side is dynamic.
    pub dynamic: [u16; 2],
    /// The lanes in use, from the first.
    pub lanes: usize,
    /// The most points in a lane.
    pub points: usize,
    pub bounces: bool,
}

impl ContactBlock {
    /// Whether some lane has restitution.
    pub fn bounces(&self) -> bool {
        self.header.bounces
    }

    /// Takes the bodies and materials of up to sixteen contacts. `prepare` derives the rest.
    ///
    /// Spare lanes read the world's rows, write none, and are never asked.
    #[inline]
    pub fn fill<'a>(&mut self, h: f32, contacts: impl Iterator<Item = (Ends, Contact<'a>)>) -> Sources<'a> {
        let (mut header, rigid) = (Header::default(), Softness::contact(h));
        let [mut rows, mut masses] = [[[BodyIndex::WORLD.first_row(); LANES]; 2]; 2];
        let (mut footprints, [mut count, mut slop]) = ([&NO_FOOTPRINT; LANES], [Block::splat(1.0); 2]);
        let mut compliance = [Block::splat(1.0 / rigid.hardness - 1.0), Block::ZERO];
        (self.rate, self.springy) = (Block::splat(rigid.rate), Block::ZERO);
        for (lane, (ends, contact)) in (0..LANES).zip(contacts) {
            for side in 0..2 {
                rows[side][lane] = ends.bodies[side].first_row();
                masses[side][lane] =
                    if contact.unmoved[side] { BodyIndex::WORLD.first_row() } else { rows[side][lane] };
                header.dynamic[side] |= u16::from(ends.dynamic[side]) << lane;
            }
            (footprints[lane], count[lane], slop[lane]) =
                (contact.footprint, contact.footprint.count as f32, contact.slop);
            (self.friction[lane], self.restitution[lane]) = (contact.friction, contact.restitution);
            if let Some(Spring { stiffness, damping, per_mass }) = contact.spring {
                let resistance = math::clamp(h * stiffness + damping, LEAST_SPRING, f32::MAX);
                let give = 1.0 / (h * resistance);
                [compliance[0][lane], compliance[1][lane]] = if per_mass { [give, 0.0] } else { [0.0, give] };
                (self.rate[lane], self.springy[lane]) = (stiffness / resistance, 1.0);
            }
            header.lanes += 1;
            header.points = header.points.max(contact.footprint.count);
            header.bounces |= contact.restitution > 0.0;
        }
        self.header = Header { rows: rows.map(Indices::new), ..header };
        Sources { footprints, masses: masses.map(Indices::new), count, slop, compliance }
    }
}
