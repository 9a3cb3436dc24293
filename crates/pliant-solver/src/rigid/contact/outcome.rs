//! The way out of a block.

use pliant_simd::{LANES, Lanes, Part, Row, Rows, Vec3, kernel};

use super::ContactOutcome;
use super::block::ContactBlock;
use super::kernels::lever;

/// Values below this are not carried to the next frame, so that a decay never reaches the denormals.
const TINY: f32 = 1e-25;

kernel!(pub(super) fn read = read_lanes(blocks: &[ContactBlock], outcomes: &mut [[ContactOutcome; LANES]], h: f32));

#[inline(always)]
fn read_lanes<L: Lanes>(blocks: &[ContactBlock], outcomes: &mut [[ContactOutcome; LANES]], h: f32) {
    for (block, outcomes) in blocks.iter().zip(outcomes) {
        for part in L::parts() {
            if part.first() < block.header.lanes {
                read_part(block, &mut outcomes[part.first()..][..L::WIDTH], part, 1.0 / h);
            }
        }
    }
}

#[inline(always)]
fn read_part<L: Lanes>(block: &ContactBlock, outcomes: &mut [ContactOutcome], part: Part<L>, rate: f32) {
    let (normal, t) = (Vec3::load(&block.normal, part), Vec3::load(&block.tangent, part));
    let (u, pressed) = (normal.cross(t), Vec3::load(&block.pressed, part));
    let [mut gaps, mut forces, mut impulses] = [[L::zero(); 4]; 3];
    let (mut pressure, mut load) = (L::zero(), L::zero());
    for (k, point) in block.points.iter().enumerate().take(block.header.points) {
        let mass = L::load(&point.mass, part);
        gaps[k] = L::load(&point.separation, part) + pressed.dot(lever(point, part));
        (forces[k], impulses[k]) = (L::load(&point.impulse, part).flush(TINY) * rate, L::load(&point.total, part));
        (pressure, load) = (pressure + impulses[k], (forces[k] / mass).keep(mass.gt(L::zero())).max(load));
    }
    put(outcomes, gaps, |outcome, row| outcome.memory.separations = row);
    put(outcomes, forces, |outcome, row| outcome.memory.forces = row);
    put(outcomes, impulses, |outcome, row| outcome.impulses = row);

    let (grip, creep) = (Vec3::<L>::load(&block.grip, part), Vec3::<L>::load(&block.creep, part));
    let force = t * (grip.x.flush(TINY) * rate) + u * (grip.y.flush(TINY) * rate);
    put(outcomes, [force.x, force.y, force.z, grip.z.flush(TINY) * rate], |outcome, [x, y, z, torque]| {
        (outcome.memory.grip.force, outcome.memory.grip.torque) = ([x, y, z].into(), torque);
    });
    let crept = t * creep.x.flush(TINY) + u * creep.y.flush(TINY);
    put(outcomes, [crept.x, crept.y, crept.z, creep.z.flush(TINY)], |outcome, [x, y, z, twist]| {
        (outcome.memory.grip.creep, outcome.memory.grip.twist) = ([x, y, z].into(), twist);
    });
    let impulse = normal * pressure + t * L::load(&block.grip_total[0], part) + u * L::load(&block.grip_total[1], part);
    put(outcomes, [impulse.x, impulse.y, impulse.z, load], |outcome, [x, y, z, load]| {
        (outcome.impulse, outcome.load) = ([x, y, z].into(), load);
    });
    outcomes.iter_mut().zip(&block.slip[part.first()..]).for_each(|(outcome, &slip)| outcome.slip = slip);
}

/// Gives each lane's outcome its four numbers.
#[inline(always)]
fn put<L: Lanes>(outcomes: &mut [ContactOutcome], [x, y, z, fourth]: [L; 4], set: impl Fn(&mut ContactOutcome, Row)) {
    Rows::from_columns(Vec3::new(x, y, z), fourth).for_each(
        #[inline(always)]
        |lane, row| set(&mut outcomes[lane], row),
    );
}
