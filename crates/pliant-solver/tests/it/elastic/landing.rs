//! Stiff bodies against coupling rows: a floor of warm-started rows with friction.

use glam::{Mat3, Vec3};
use pliant_solver::Particles;
use pliant_solver::elastic::Elastic;
use pliant_solver::volume::Law;

use super::rig::{G, Rig, Rows, assert_near, brick, solid, xyz};

/// The share of an overlap that a row removes in a substep.
const RECOVERY: f32 = 0.2;
const SWEEPS: usize = 4;
const FRICTION: f32 = 0.6;

struct Floor {
    /// On each particle.
    forces: Vec<Vec3>,
}

impl Rows for Floor {
    fn warm_start(&mut self, particles: &mut Particles, h: f32) {
        let rows = particles.rows_mut();
        for ((velocity, position), force) in rows.velocities.iter_mut().zip(&*rows.positions).zip(&self.forces) {
            (xyz(velocity) + force * (h * position[3])).write_to_slice(velocity);
        }
    }

    fn solve(&mut self, body: &mut Elastic, particles: &mut Particles, h: f32) {
        let response = body.response_mut().expect("the body is stiff");
        for _ in 0..SWEEPS {
            for (particle, (force, position)) in (0..).zip(self.forces.iter_mut().zip(particles.positions())) {
                let (gap, before) = (position[1], *force * h);
                let masses = Vec3::from(Vec3::AXES.map(|axis| 1.0 / response.inverse_mass(&[particle], &[1.0], axis)));
                let recovery = if gap > 0.0 { 1.0 } else { RECOVERY };
                let velocity = response.velocity(particle).y + recovery * gap / h;
                let push = (before.y - masses.y * velocity).max(0.0);
                response.apply(particle, Vec3::Y * (push - before.y));
                let grip = (before - masses.x.min(masses.z) * response.velocity(particle)).with_y(0.0);
                let grip = grip.clamp_length_max(FRICTION * push);
                response.apply(particle, grip - before.with_y(0.0));
                *force = grip.with_y(push) / h;
            }
        }
    }
}

/// A tilted brick with one corner at `height` above its floor.
fn poised(size: [f32; 3], modulus: f32, tilt: f32, height: f32) -> (Rig, Floor) {
    let cells = size.map(|side| (side / 0.06).ceil() as u32);
    let turn = Mat3::from_rotation_x(-tilt) * Mat3::from_rotation_z(0.8 * tilt);
    let rig = Rig::volume(&brick(size, cells), solid(Law::Corotational, modulus, 0.35));
    let rig = Rig { substeps: Some(4), ..rig.placed(|x| turn * x + Vec3::Y * height) };
    let floor = Floor { forces: vec![Vec3::ZERO; rig.rest.len()] };
    (rig, floor)
}

/// Drops a brick by `height`, and returns it with the floor's force, and the least height of any vertex on the way.
fn drop(size: [f32; 3], modulus: f32, tilt: f32, height: f32) -> (Rig, f32, f32) {
    let ((mut rig, mut floor), mut lowest) = (poised(size, modulus, tilt, height), 0.0);
    for _ in 0..180 {
        rig.frame(&mut floor);
        lowest = rig.positions().iter().fold(lowest, |lowest: f32, point| lowest.min(point.y));
    }
    (rig, floor.forces.iter().map(|force| force.y).sum(), lowest)
}

#[test]
fn stiff_bodies_land_and_come_to_rest() {
    for size in [[0.24; 3], [0.9, 0.06, 0.12]] {
        for (modulus, tilt) in [1e6, 1e8, 2e11].into_iter().flat_map(|modulus| [(modulus, 0.0), (modulus, 0.5)]) {
            let (rig, force, lowest) = drop(size, modulus, tilt, 0.3);
            let what = (size, modulus, tilt);
            assert_near(force, 1000.0 * G * size.iter().product::<f32>(), 0.01, what);
            // In the substep of the impact, it would fall by twice as much.
            assert!(lowest > -0.005, "{what:?}: sank to {lowest}");
            assert!(rig.greatest_speed() < 0.005, "{what:?}: moves at {}", rig.greatest_speed());
            assert!(rig.distortion() < 1e-5 + 2e3 / modulus, "{what:?}: distorted by {}", rig.distortion());
        }
    }
}

#[test]
fn a_tumbling_body_gains_no_energy_from_the_floor() {
    let energy = |rig: &Rig| {
        let weights = rig.positions().into_iter().zip(rig.body.elements().masses());
        rig.kinetic_energy() + weights.map(|(point, mass)| mass * G * point.y).sum::<f32>()
    };
    for (modulus, tilt) in [1e6, 3e6].into_iter().flat_map(|modulus| [0.3, 0.6, 0.7].map(|tilt| (modulus, tilt))) {
        let (mut rig, mut floor) = poised([0.24; 3], modulus, tilt, 0.4);
        let (first, mut least, mut flight) = (energy(&rig), f32::INFINITY, 0);
        for frame in 0..180 {
            rig.frame(&mut floor);
            flight = if floor.forces.iter().all(|force| force.y == 0.0) { flight + 1 } else { 0 };
            // By then it has stopped ringing, and none of its energy is elastic.
            if flight > 2 {
                least = least.min(energy(&rig));
                assert!(energy(&rig) < least + 0.05 * first, "{modulus}, {tilt}: gained in frame {frame}");
            }
        }
    }
}
