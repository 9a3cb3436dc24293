//! The way into a block: footprints and masses are turned into lanes, and responses are derived from them.

use pliant_simd::{Lanes, Mat3, Part, Row, Rows, Vec3, kernel};

use super::Footprint;
use super::block::{ContactBlock, Sources};
use super::kernels::{View, lever};

/// The gap of a point that does not exist, in metres: too wide ever to close.
const ABSENT: f32 = 1e12;
/// A response below this share of the bodies' greatest means that locks forbid the motion.
const LOCKED_RESPONSE: f32 = 1e-6;

kernel!(pub(super) fn prepare = prepare_lanes(block: &mut ContactBlock, sources: &Sources<'_>, masses: &[Row], h: f32));

#[inline(always)]
fn prepare_lanes<L: Lanes>(block: &mut ContactBlock, sources: &Sources, masses: &[Row], h: f32) {
    for part in L::parts() {
        if part.first() >= block.header.lanes {
            break;
        }
        for (side, rows) in block.sides.iter_mut().zip(&sources.masses) {
            Rows::gather(masses, rows, part).xyz().store(&mut side.inverse_mass, part);
            Rows::gather(&masses[1..], rows, part).xyz().store(&mut side.inverse_inertia[0], part);
            Rows::gather(&masses[2..], rows, part).xyz().store(&mut side.inverse_inertia[1], part);
        }
        take_footprints(block, sources, part, h);
        View::new(block, part).derive(sources);
    }
}

#[inline(always)]
fn take_footprints<L: Lanes>(block: &mut ContactBlock, sources: &Sources, part: Part<L>, h: f32) {
    let normal = sources.vector(part, |footprint| footprint.normal);
    let t = tangent(normal);
    let u = normal.cross(t);
    normal.store(&mut block.normal, part);
    t.store(&mut block.tangent, part);

    let mut gaps = sources.numbers(part, |footprint| footprint.memory.separations);
    let mut forces = sources.numbers(part, |footprint| footprint.memory.forces);
    let (count, mut offsets) = (L::load(&sources.count, part), [Vec3::zero(); 4]);
    let (mut least, mut load) = (L::splat(ABSENT), L::zero());
    for k in 0..4 {
        let present = count.gt(L::splat(k as f32));
        (gaps[k], forces[k]) = (L::select(present, gaps[k], L::splat(ABSENT)), forces[k].keep(present));
        (least, load) = (least.min(gaps[k]), load + forces[k]);
        if k < block.header.points {
            offsets[k] = sources.vector(part, |footprint| footprint.offsets[k]).keep(present);
        }
    }

    // Friction acts at the centre of pressure, or else of the nearest points.
    let (mut total, mut center, mut center_gap) = (L::zero(), Vec3::zero(), L::zero());
    for k in 0..4 {
        let nearness = L::splat(1.0) / (L::load(&sources.slop, part) + (gaps[k] - least));
        let weight = L::select(load.gt(L::zero()), forces[k], nearness.keep(count.gt(L::splat(k as f32))));
        (total, center, center_gap) = (total + weight, center + offsets[k] * weight, center_gap + gaps[k] * weight);
    }
    let share = L::splat(1.0) / total;
    let (center, across) = (center * share, normal * (center_gap * share * 0.5));
    (sources.vector(part, |footprint| footprint.arms[0]) + center - across).store(&mut block.sides[0].arm, part);
    (sources.vector(part, |footprint| footprint.arms[1]) + center + across).store(&mut block.sides[1].arm, part);
    for (k, point) in block.points.iter_mut().enumerate() {
        let offset = (offsets[k] - center).keep(count.gt(L::splat(k as f32)));
        offset.dot(u).store(&mut point.lever[0], part);
        (-offset.dot(t)).store(&mut point.lever[1], part);
        gaps[k].store(&mut point.separation, part);
        (forces[k] * h).store(&mut point.impulse, part);
    }

    let (force, torque) =
        sources.rows(part, |own| own.memory.grip.force.extend(own.memory.grip.torque).into()).columns();
    let (creep, twist) = sources.rows(part, |own| own.memory.grip.creep.extend(own.memory.grip.twist).into()).columns();
    (Vec3::new(force.dot(t), force.dot(u), torque) * L::splat(h)).store(&mut block.grip, part);
    Vec3::new(creep.dot(t), creep.dot(u), twist).store(&mut block.creep, part);
}

impl Sources<'_> {
    #[inline(always)]
    fn rows<L: Lanes>(&self, part: Part<L>, read: impl Fn(&Footprint) -> Row) -> Rows<L> {
        Rows::from_fn(
            #[inline(always)]
            |lane| read(self.footprints[part.first() + lane]),
        )
    }

    #[inline(always)]
    fn vector<L: Lanes>(&self, part: Part<L>, read: impl Fn(&Footprint) -> glam::Vec3) -> Vec3<L> {
        self.rows(part, |footprint| read(footprint).extend(0.0).into()).xyz()
    }

    #[inline(always)]
    fn numbers<L: Lanes>(&self, part: Part<L>, read: impl Fn(&Footprint) -> Row) -> [L; 4] {
        let (Vec3 { x, y, z }, fourth) = self.rows(part, read).columns();
        [x, y, z, fourth]
    }
}

impl<L: Lanes> View<'_, L> {
    /// Derives responses and masses, and clears what a frame sums up.
    #[inline(always)]
    fn derive(&mut self, sources: &Sources) {
        let (part, none, one) = (self.part, [0.0; 3], L::splat(1.0));
        let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let (push, tilt_t, tilt_u) = (self.response(x, none), self.response(y, none), self.response(z, none));
        let (slide_t, slide_u) = (self.response(none, x).gripping, self.response(none, y).gripping);
        let twist = self.response(none, z).gripping.z;
        let pressing = Mat3::new(push.pressing, tilt_t.pressing, tilt_u.pressing);
        let least = (pressing.x.x + slide_t.x + slide_u.y) * LOCKED_RESPONSE;
        let least_turning = (pressing.y.y + pressing.z.z + twist) * LOCKED_RESPONSE;

        let block = &mut *self.block;
        Vec3::new(pressing.x.x, pressing.y.y, pressing.z.z).store(&mut block.pressing_response[0], part);
        Vec3::new(pressing.x.y, pressing.x.z, pressing.y.z).store(&mut block.pressing_response[1], part);
        Mat3::new(push.gripping, tilt_t.gripping, tilt_u.gripping).store(&mut block.cross_response, part);
        Vec3::new(slide_t.x, slide_u.y, twist).store(&mut block.gripping_response[0], part);
        Vec3::new(slide_t.y, slide_t.z, slide_u.z).store(&mut block.gripping_response[1], part);
        mass(slide_t.x.max(slide_u.y) + slide_t.y.abs(), least).store(&mut block.sliding_mass, part);
        mass(twist, least_turning).store(&mut block.twisting_mass, part);

        let (relative, absolute) = (L::load(&sources.compliance[0], part), L::load(&sources.compliance[1], part));
        let (mut distances, mut moment, mut load) = (L::zero(), L::zero(), L::zero());
        for point in &mut block.points[..block.header.points] {
            let lever = lever(point, part);
            let mass = mass(lever.dot(pressing * lever), least);
            let impulse = L::load(&point.impulse, part).keep(mass.gt(L::zero()));
            let distance = (lever.y * lever.y + lever.z * lever.z).sqrt();
            (distances, moment, load) = (distances + distance, moment + distance * impulse, load + impulse);
            mass.store(&mut point.mass, part);
            impulse.store(&mut point.impulse, part);
            (one / (one + relative + absolute * mass)).store(&mut point.hardness, part);
            L::zero().store(&mut point.total, part);
        }
        L::select(load.gt(L::zero()), moment / load, distances / L::load(&sources.count, part))
            .store(&mut block.radius, part);
        Vec3::load(&block.creep, part).store(&mut block.creep_offset, part);
        Vec3::zero().store(&mut block.pressed, part);
        L::zero().store(&mut block.grip_total[0], part);
        L::zero().store(&mut block.grip_total[1], part);
    }
}

/// A unit vector across `normal`, without a branch (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
#[inline(always)]
fn tangent<L: Lanes>(Vec3 { x, y, z }: Vec3<L>) -> Vec3<L> {
    let sign = L::select(z.lt(L::zero()), L::splat(-1.0), L::splat(1.0));
    let factor = -(sign * x) / (sign + z);
    Vec3::new(x * factor + 1.0, y * factor, -(sign * x))
}

/// The inverse of `response`, or zero where that is no more than `least`.
#[inline(always)]
fn mass<L: Lanes>(response: L, least: L) -> L {
    (L::splat(1.0) / response).keep(response.gt(least))
}
