//! Shells against the theory of membranes and plates.

use glam::Vec3;
use pliant_solver::shell::Sheet;

use super::rig::{G, Rig, assert_near, patch};

fn sheet(stretch_modulus: f32, bending_modulus: f32, poisson_ratio: f32) -> Sheet {
    Sheet { area_density: 0.2, stretch_modulus, bending_modulus, poisson_ratio, elastic_damping: 0.0 }
}

#[test]
fn a_sheet_stretches_and_narrows_by_its_material_at_any_resolution() {
    for (n, modulus) in [(6, 100.0), (16, 100.0), (10, 1e4)] {
        let mesh = patch(n, |u, v| [0.2 * u, -v, 0.0]);
        let mut rig = Rig::shell(&mesh, sheet(modulus, 1e-6, 0.3)).pinned(|x| x.y == 0.0).damped(20.0);
        rig.run(1.0);
        let mean_strain = 0.2 * G / (2.0 * modulus);
        assert_near(-rig.displacement(|x| x.y == -1.0).y, mean_strain, 0.03, (n, modulus));
        let side = |at: f32| rig.displacement(|x| x.x == at && (x.y + 0.5).abs() < 0.25).x;
        assert_near(side(0.0) - side(0.2), 0.3 * mean_strain * 0.2, 0.1, (n, modulus));
    }
}

#[test]
fn a_clamped_plate_sags_by_its_bending_modulus_however_it_is_cut() {
    for (n, stretch, bending) in [(8, 1e3, 0.1), (16, 1e3, 0.1), (12, 1e8, 10.0)] {
        let (points, triangles) = patch(n, |u, v| [0.3 * u, 0.0, 0.3 * v]);
        let mut mixed = triangles.clone();
        for (quad, halves) in mixed.chunks_mut(2).enumerate().filter(|(quad, _)| quad % 3 == 0) {
            let ([a, b, c], d) = (halves[0], halves[1][2]);
            halves.copy_from_slice(&[[a, b, d], if quad % 2 == 0 { [b, c, d] } else { [b, d, c] }]);
        }
        for triangles in [triangles, mixed] {
            let cell = 0.3 / (n - 1) as f32;
            let rig = Rig::shell(&(points.clone(), triangles), sheet(stretch, bending, 0.0));
            let mut rig = rig.pinned(|x| x.z < 1.5 * cell).damped(30.0);
            rig.run(0.6);
            // The clamp acts midway between the two pinned rows.
            let theory = 0.2 * G * (0.3 - cell / 2.0).powi(4) / (8.0 * bending);
            assert_near(-rig.displacement(|x| x.z > 0.299).y, theory, 0.06, (n, bending));
            assert_eq!(rig.failed_frames, 0);
        }
    }
}

/// Navier's series gives `0.00406 q a⁴ / D` at the middle, for any Poisson ratio.
#[test]
fn a_supported_plate_sags_as_navier_says() {
    for ratio in [0.0, 0.3] {
        let rig = Rig::shell(&patch(17, |u, v| [u, 0.0, v]), sheet(1e3, 10.0, ratio));
        let mut rig = rig.pinned(|x| x.x % 1.0 == 0.0 || x.z % 1.0 == 0.0).damped(30.0);
        rig.run(0.3);
        assert_near(-rig.displacement(|x| x.x == 0.5 && x.z == 0.5).y, 0.00406 * 0.2 * G / 10.0, 0.05, ratio);
    }
}

#[test]
fn a_flattened_shell_returns_to_its_curve() {
    let half_pipe = patch(9, |u, v| [0.1 * libm::sinf(3.0 * u), 0.1 * libm::cosf(3.0 * u), 0.3 * v]);
    for (stretch, bending) in [(100.0, 1e-3), (1e5, 1.0)] {
        let unroll = |x: Vec3| Vec3::new(0.1 * libm::atan2f(x.x, x.y), 0.0, x.z);
        let mut rig = Rig::shell(&half_pipe, sheet(stretch, bending, 0.3)).weightless().damped(15.0).placed(unroll);
        assert!(rig.distortion() > 0.09);
        rig.run(2.0);
        assert!(rig.distortion() < 1e-3, "{stretch}: {}", rig.distortion());
    }
}

#[test]
fn a_free_shell_keeps_its_momenta() {
    for (stretch, bending) in [(50.0, 1e-4), (1e6, 1.0)] {
        let rig = Rig::shell(&patch(6, |u, v| [u - 0.5, 0.3 * u * v, v - 0.5]), sheet(stretch, bending, 0.3));
        let mut rig = rig.weightless().moving(|x| Vec3::X * 0.1 + Vec3::new(1.0, 3.0, 0.5).cross(x));
        let before = rig.momenta();
        rig.run(2.0);
        for (after, before) in rig.momenta().into_iter().zip(before) {
            assert!(after.distance(before) < 1e-3 * before.length(), "{stretch}: {before} became {after}");
        }
    }
}

/// Paper is the hard case: it stretches a million times less readily than it bends.
#[test]
fn a_sheet_of_paper_swings_down_and_keeps_its_length() {
    let mut rig = Rig::shell(&patch(10, |u, v| [0.3 * u, 0.0, 0.3 * v]), sheet(3e5, 3e-4, 0.2))
        .pinned(|x| x.z == 0.0)
        .damped(6.0);
    rig.run(2.5);
    let hem = rig.displacement(|x| x.z > 0.299);
    assert!(hem.distance(Vec3::new(0.0, -0.3, -0.3)) < 0.003, "{hem}");
    assert_eq!(rig.failed_frames, 0);
}
