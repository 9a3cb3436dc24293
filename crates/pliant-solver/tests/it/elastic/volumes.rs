//! Whole volumes against the theory of bars and beams.

use glam::Vec3;
use pliant_solver::elastic::Elements;
use pliant_solver::volume::Law;

use super::rig::{G, LAWS, Rig, assert_near, brick, solid};

fn hanging_bar(law: Law, modulus: f32, length: f32) -> Rig {
    let mesh = brick([0.1 * length, length, 0.1 * length], [1, 10, 1]);
    Rig::volume(&mesh, solid(law, modulus, 0.0)).pinned(|x| x.y > 0.999 * length).damped(20.0)
}

fn extension(rig: &Rig) -> f32 {
    -rig.displacement(|x| x.y == 0.0).y
}

#[test]
fn a_bar_stretches_by_its_modulus_at_any_size() {
    for law in LAWS {
        for (modulus, length) in [(1e4, 0.01), (1e6, 1.0), (1e8, 1.0), (1e9, 1.0), (2e11, 100.0)] {
            let mut rig = hanging_bar(law, modulus, length);
            rig.run(1.5);
            assert_near(extension(&rig), 1000.0 * G * length * length / (2.0 * modulus), 0.03, (law, modulus));
            assert_eq!(rig.failed_frames, 0);
        }
    }
}

#[test]
fn the_material_is_the_same_at_any_frame_rate_and_substep_count() {
    for (rate, substeps) in [(30.0, 1), (60.0, 1), (60.0, 5), (60.0, 40), (144.0, 2), (500.0, 8)] {
        let mut rig = Rig { dt: 1.0 / rate, substeps: Some(substeps), ..hanging_bar(Law::Corotational, 1e6, 1.0) };
        rig.run(1.0);
        assert_near(extension(&rig), 1000.0 * G / 2e6, 0.01, (rate, substeps));
    }
}

#[test]
fn material_and_pins_can_change() {
    let mut rig = hanging_bar(Law::Corotational, 1e8, 1.0);
    rig.run(0.5);
    let Elements::Volume(volume) = rig.body.elements_mut() else { unreachable!() };
    volume.set_solid(solid(Law::NeoHookean, 2e7, 0.0));
    rig.run(0.5);
    assert_near(extension(&rig), 1000.0 * G / 4e7, 0.02, "softened");
    let mut rig = rig.placed(|x| x).pinned(|x| x.y > 0.49);
    rig.run(0.5);
    assert_near(extension(&rig), 1000.0 * G * 0.25 / 4e7, 0.05, "shortened");
}

fn cantilever(modulus: f32) -> Rig {
    Rig::volume(&brick([1.0, 0.1, 0.1], [40, 4, 4]), solid(Law::Corotational, modulus, 0.3)).pinned(|x| x.x == 0.0)
}

/// Linear tetrahedra are about 11% too stiff in bending on this mesh.
#[test]
fn a_stiff_beam_sags_as_euler_and_bernoulli_say() {
    for modulus in [1e8, 1e10] {
        let mut rig = Rig { substeps: Some(1), ..cantilever(modulus).damped(20.0) };
        rig.run(0.6);
        let theory = 10.0 * G / (8.0 * modulus * 1e-4 / 12.0);
        assert_near(-rig.displacement(|x| x.x > 0.999).y, 0.9 * theory, 0.05, modulus);
        assert_eq!(rig.failed_frames, 0);
    }
}

#[test]
fn a_free_body_keeps_its_momenta_and_its_spin() {
    for (law, modulus) in LAWS.into_iter().flat_map(|law| [2e4, 1e6, 1e8, 2e11].map(|modulus| (law, modulus))) {
        let velocity =
            |x: Vec3| Vec3::new(0.1, 0.0, 0.05) + Vec3::new(1.0, 2.0, 8.0).cross(x - Vec3::new(0.2, 0.1, 0.05));
        let mut rig =
            Rig::volume(&brick([0.4, 0.2, 0.1], [4, 2, 1]), solid(law, modulus, 0.4)).weightless().moving(velocity);
        let (before, energy) = (rig.momenta(), rig.kinetic_energy());
        rig.run(3.0);
        for (after, before) in rig.momenta().into_iter().zip(before) {
            assert!(after.distance(before) < 1e-3 * before.length(), "{law:?} {modulus}: {before} became {after}");
        }
        assert_near(rig.kinetic_energy(), energy, 0.1, (law, modulus));
        assert_eq!(rig.failed_frames, 0, "{law:?} {modulus}");
    }
}

#[test]
fn a_crushed_or_inverted_cube_recovers() {
    let mesh = brick([0.3; 3], [3; 3]);
    let crushes = [[1.0, 0.1, 1.0], [1.0, 0.0, 1.0], [1.0, -0.5, 1.0], [0.0, 1.0, 0.0], [0.0; 3], [3.0, 1.0, 1.0]];
    for (law, modulus) in LAWS.into_iter().flat_map(|law| [(law, 1e5), (law, 1e8)]) {
        for crush in crushes {
            let mut rig = Rig::volume(&mesh, solid(law, modulus, 0.3))
                .weightless()
                .damped(10.0)
                .placed(|x| x * Vec3::from(crush));
            rig.run(2.0);
            let at = rig.positions();
            for corners in &mesh.1 {
                let volume = |[a, b, c, d]: [Vec3; 4]| (b - a).cross(c - a).dot(d - a);
                let (now, rest) = (corners.map(|k| at[k as usize]), corners.map(|k| rig.rest[k as usize]));
                assert_near(volume(now), volume(rest), 0.01, (law, modulus, crush));
            }
        }
    }
}

#[test]
fn a_crumpled_soft_cube_comes_to_rest() {
    for (seed, ratio) in (0..24).map(|seed| (seed as f32, [0.3, 0.35, 0.4][seed % 3])) {
        let noise = |x: Vec3| {
            Vec3::from([1.0, 2.0, 3.0].map(|k| libm::sinf(977.0 * (seed + k * x.dot(Vec3::new(1.0, 7.0, 31.0))))))
        };
        let crumple = |x: Vec3| x * Vec3::new(1.3, 0.2, 1.3) + noise(x) * Vec3::new(0.06, 0.015, 0.06);
        let rig = Rig::volume(&brick([0.3; 3], [4; 3]), solid(Law::Corotational, 1e5, ratio));
        let mut rig = rig.weightless().damped(6.0).placed(crumple);
        rig.run(1.0);
        assert!(rig.greatest_speed() < 0.5, "{seed}: moves at {}", rig.greatest_speed());
    }
}

#[test]
fn a_solve_that_fails_says_so_and_asks_for_more_substeps() {
    let scramble = |x: Vec3| Vec3::from(x.to_array().map(|c| 0.3 * libm::sinf(977.0 * c + 131.0 * x.length())));
    let mut rig = Rig::volume(&brick([0.3; 3], [4; 3]), solid(Law::NeoHookean, 1e10, 0.49)).placed(scramble);
    let calm = rig.body.substeps(rig.particles.rows(), rig.dt);
    rig.run(rig.dt);
    assert!(!rig.body.converged());
    let rig = rig.moving(|_| Vec3::ZERO);
    assert!(rig.body.substeps(rig.particles.rows(), rig.dt) > calm);
}

#[test]
fn a_still_beam_takes_one_substep_in_the_same_shape_until_it_is_struck() {
    let rig = Rig::volume(&brick([1.0, 0.1, 0.1], [20, 2, 2]), solid(Law::Corotational, 1e8, 0.3));
    let mut rig = rig.pinned(|x| x.x == 0.0).damped(10.0);
    let mut steady = Rig { substeps: Some(4), ..rig.clone() };
    let wish = |rig: &Rig| rig.body.substeps(rig.particles.rows(), rig.dt);
    rig.run(0.5);
    assert_eq!(wish(&rig), 4);
    rig.run(1.5);
    steady.run(2.0);
    assert_eq!(wish(&rig), 1);
    assert_near(rig.displacement(|x| x.x == 1.0).y, steady.displacement(|x| x.x == 1.0).y, 1e-3, "the sag");
    assert_eq!(wish(&rig.moving(|x| Vec3::Y * 0.1 * x.x)), 4);
}
