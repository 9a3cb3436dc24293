//! Sixteen contacts as the kernels want them, and the way in and out of that layout.

use bytemuck::Zeroable;
use glam::{Mat3, Vec3};
use pliant_geometry::math;
use pliant_simd::{Block, Indices, LANES};

use super::{Contact, ContactOutcome, Grip, Spring};
use crate::rigid::{Bodies, BodyIndex, Softness};

/// The gap of a point that does not exist, in metres: too wide ever to close.
const ABSENT: f32 = 1e12;
/// Keeps the compliance of a vanishingly weak spring finite.
const LEAST_SPRING: f32 = 1e-25;
/// Values below this are not carried to the next frame, so that a decay never reaches the denormals.
const TINY: f32 = 1e-25;

/// The two bodies of a contact.
#[derive(Clone, Copy, Debug)]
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
    /// How the twist answers an impulse along t and along u.
    pub twist_response: [Block; 2],
    pub sliding_mass: Block,
    pub twisting_mass: Block,
    pub friction: Block,
    /// The mean distance of the points from the centre, with which friction resists a twist.
    /// Until it is derived, this holds one over the number of points.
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

    /// Takes up to sixteen contacts. `kernels::prepare` derives the rest.
    ///
    /// Spare lanes keep whatever they held: they read the world's rows, write none, and are never asked.
    #[inline]
    pub fn fill(&mut self, bodies: &Bodies, h: f32, contacts: impl Iterator<Item = (Ends, Contact)>) {
        let (mut header, mut rows) = (Header::default(), [[BodyIndex::WORLD.first_row(); LANES]; 2]);
        let rigid = Softness::contact(h);
        for (lane, (ends, contact)) in (0..LANES).zip(contacts) {
            for (index, side) in self.sides.iter_mut().enumerate() {
                rows[index][lane] = ends.bodies[index].first_row();
                header.dynamic[index] |= u16::from(ends.dynamic[index]) << lane;
                let felt = if contact.unmoved[index] { BodyIndex::WORLD } else { ends.bodies[index] };
                set(&mut side.arm, lane, contact.arms[index]);
                set(&mut side.inverse_mass, lane, bodies.inverse_mass(felt));
                set_symmetric(&mut side.inverse_inertia, lane, bodies.inverse_inertia(felt));
            }
            self.fill_geometry(lane, &contact, h);
            self.fill_material(lane, &contact, rigid, h);
            header.lanes += 1;
            header.points = header.points.max(contact.count);
            header.bounces |= contact.restitution > 0.0;
        }
        self.header = Header { rows: rows.map(Indices::new), ..header };
    }

    #[inline]
    fn fill_geometry(&mut self, lane: usize, contact: &Contact, h: f32) {
        let (t, u) = math::tangents(contact.normal);
        set(&mut self.normal, lane, contact.normal);
        set(&mut self.tangent, lane, t);
        for (index, (target, point)) in self.points.iter_mut().zip(&contact.points).enumerate() {
            let present = index < contact.count;
            target.lever[0][lane] = if present { point.offset.dot(u) } else { 0.0 };
            target.lever[1][lane] = if present { -point.offset.dot(t) } else { 0.0 };
            target.separation[lane] = if present { point.separation } else { ABSENT };
            target.impulse[lane] = if present { point.force * h } else { 0.0 };
        }
        let Grip { force, torque, creep, twist } = contact.grip;
        set(&mut self.grip, lane, Vec3::new(force.dot(t), force.dot(u), torque) * h);
        set(&mut self.creep, lane, Vec3::new(creep.dot(t), creep.dot(u), twist));
        self.radius[lane] = 1.0 / contact.count as f32;
    }

    #[inline]
    fn fill_material(&mut self, lane: usize, contact: &Contact, rigid: Softness, h: f32) {
        let (rate, compliance) = match contact.spring {
            None => (rigid.rate, [1.0 / rigid.hardness - 1.0, 0.0]),
            Some(Spring { stiffness, damping, per_mass }) => {
                let resistance = math::clamp(h * stiffness + damping, LEAST_SPRING, f32::MAX);
                let compliance = 1.0 / (h * resistance);
                (stiffness / resistance, if per_mass { [compliance, 0.0] } else { [0.0, compliance] })
            }
        };
        self.rate[lane] = rate;
        [self.compliance[0][lane], self.compliance[1][lane]] = compliance;
        self.springy[lane] = if contact.spring.is_some() { 1.0 } else { 0.0 };
        self.friction[lane] = contact.friction;
        self.restitution[lane] = contact.restitution;
    }

    #[inline]
    pub fn outcome(&self, lane: usize, h: f32) -> ContactOutcome {
        let lane = lane % LANES;
        let (t, rate) = (get(&self.tangent, lane), 1.0 / h);
        let u = get(&self.normal, lane).cross(t);
        let flushed = |value: f32| if value.abs() < TINY { 0.0 } else { value };
        let (grip, creep) = (get(&self.grip, lane).map(flushed) * rate, get(&self.creep, lane).map(flushed));
        let pressed = get(&self.pressed, lane);
        let mut outcome = ContactOutcome {
            forces: [0.0; 4],
            grip: Grip {
                force: t * grip.x + u * grip.y,
                torque: grip.z,
                creep: t * creep.x + u * creep.y,
                twist: creep.z,
            },
            impulses: [0.0; 4],
            friction_impulse: t * self.grip_total[0][lane] + u * self.grip_total[1][lane],
            separations: [ABSENT; 4],
            slip: self.slip[lane],
            load: 0.0,
        };
        for (index, point) in self.points.iter().enumerate().take(self.header.points) {
            let gap = point.separation[lane] + pressed.dot(Vec3::new(1.0, point.lever[0][lane], point.lever[1][lane]));
            let force = flushed(point.impulse[lane]) * rate;
            (outcome.forces[index], outcome.impulses[index]) = (force, point.total[lane]);
            outcome.separations[index] = gap;
            if force > outcome.load * point.mass[lane] && point.mass[lane] > 0.0 {
                outcome.load = force / point.mass[lane];
            }
        }
        outcome
    }
}

#[inline]
fn get([x, y, z]: &[Block; 3], lane: usize) -> Vec3 {
    Vec3::new(x[lane], y[lane], z[lane])
}

#[inline]
fn set([x, y, z]: &mut [Block; 3], lane: usize, value: Vec3) {
    [x[lane], y[lane], z[lane]] = value.to_array();
}

#[inline]
fn set_symmetric([diagonal, rest]: &mut Symmetric, lane: usize, Mat3 { x_axis, y_axis, z_axis }: Mat3) {
    set(diagonal, lane, Vec3::new(x_axis.x, y_axis.y, z_axis.z));
    set(rest, lane, Vec3::new(x_axis.y, x_axis.z, y_axis.z));
}
