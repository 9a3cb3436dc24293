//! Each law against its closed form, and every instruction set against one lane.

use glam::{Mat3, Vec3};
use pliant_solver::elastic::Elements;
use pliant_solver::shell::Sheet;
use pliant_solver::volume::Law;
use pliant_solver::{Cpu, Simd, Spread};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::rig::{LAWS, Rig, assert_near, brick, patch, solid};

const MODULUS: f32 = 1e5;
const RATIO: f32 = 0.3;
const LAMBDA: f32 = MODULUS * RATIO / ((1.0 + RATIO) * (1.0 - 2.0 * RATIO));
const MU: f32 = MODULUS / (2.0 * (1.0 + RATIO));

/// The true stress along each principal axis, for these stretches along them.
fn principal_stresses(law: Law, stretches: Vec3) -> Vec3 {
    let volume = stretches.element_product();
    match law {
        Law::NeoHookean => MU * (stretches * stretches - 1.0) / volume + LAMBDA * (volume - 1.0),
        _ => (2.0 * MU * (stretches - 1.0) + LAMBDA * (stretches.element_sum() - 3.0)) * stretches / volume,
    }
}

fn stresses(rig: &Rig) -> Vec<Mat3> {
    let Elements::Volume(volume) = rig.body.elements() else { unreachable!() };
    let mut all = Vec::new();
    volume.stresses(rig.cpu.simd, rig.particles.positions(), |_, [xx, yy, zz, xy, yz, zx]| {
        all.push(Mat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]));
    });
    all
}

fn rotation() -> impl Strategy<Value = Mat3> {
    [-3.2f32..3.2, -3.2f32..3.2, -3.2f32..3.2]
        .prop_map(|angles| pliant_geometry::math::to_matrix(pliant_geometry::math::from_angles(angles)))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn stress_follows_the_law_along_any_axes(
        stretches in [0.7f32..1.3, 0.7f32..1.3, 0.7f32..1.3], before in rotation(), after in rotation(),
    ) {
        for law in LAWS {
            let deformation = after * Mat3::from_diagonal(stretches.into()) * before;
            let rig = Rig::volume(&brick([1.0, 2.0, 0.5], [1; 3]), solid(law, MODULUS, RATIO)).placed(|x| deformation * x);
            let want = after * Mat3::from_diagonal(principal_stresses(law, stretches.into())) * after.transpose();
            let got = stresses(&rig);
            prop_assert_eq!(got.len(), 5);
            prop_assert!(got.iter().all(|got| got.abs_diff_eq(want, 1e-4 * MODULUS)), "{:?}: {} for {}", law, got[0], want);
        }
    }
}

/// Held at both ends of one axis and free across it, a long bar is in uniaxial stress at its middle.
#[test]
fn a_bar_at_thirty_percent_strain_narrows_and_pulls_by_its_law() {
    for (law, substeps) in LAWS.into_iter().flat_map(|law| [(law, None), (law, Some(1))]) {
        let stretch = 1.3;
        let lateral_stress = |width: f32| principal_stresses(law, Vec3::new(stretch, width, width)).y;
        let width = (5000..10000).map(|n| n as f32 / 1e4).find(|&width| lateral_stress(width) > 0.0).unwrap();

        let rig =
            Rig::volume(&brick([1.0, 0.1, 0.1], [10, 1, 1]), solid(law, MODULUS, RATIO)).weightless().damped(20.0);
        let is_end = |x: Vec3| x.x == 0.0 || x.x == 1.0;
        let squeeze = |x: Vec3| if is_end(x) { width } else { 1.0 };
        let middle = Vec3::new(0.0, 0.05, 0.05);
        let mut rig = rig.pinned(is_end).placed(|x| (x - middle) * Vec3::new(stretch, squeeze(x), squeeze(x)) + middle);
        rig.substeps = substeps;
        rig.run(1.5);

        let want = principal_stresses(law, Vec3::new(stretch, width, width)).x;
        stresses(&rig).iter().for_each(|stress| assert_near(stress.x_axis.x, want, 0.005, (law, substeps)));
        assert_near(rig.displacement(|x| x.y > 0.0 && !is_end(x)).y, 0.05 * (width - 1.0), 0.01, (law, substeps));
    }
}

/// Runs tasks last to first, as threads might.
struct Backwards;

#[expect(unsafe_code)]
// SAFETY: a plain loop calls each index once, and is over when it returns.
unsafe impl Spread for Backwards {
    fn for_each(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(task);
    }
}

#[test]
fn lanes_and_threads_change_no_bit() {
    let crumple = |x: Vec3| x + 0.08 * Vec3::from(x.to_array().map(|c| libm::sinf(40.0 * (c + x.element_sum()))));
    let sheet = Sheet {
        area_density: 0.2,
        stretch_modulus: 10.0,
        bending_modulus: 1e-4,
        poisson_ratio: 0.3,
        elastic_damping: 0.0,
    };
    let mut rigs = LAWS.map(|law| Rig::volume(&brick([0.5; 3], [3; 3]), solid(law, 1e5, 0.4))).to_vec();
    rigs.push(Rig::shell(&patch(7, |u, v| [u, u * v, v]), sheet));
    let mut rigs: Vec<Rig> =
        rigs.iter().flat_map(|rig| [rig.clone(), Rig { substeps: Some(1), ..rig.clone() }]).collect();
    rigs.push(Rig::volume(&brick([2.0; 3], [10; 3]), solid(Law::Corotational, 1e4, 0.3)));

    for rig in rigs {
        let end = |cpu| {
            let mut rig = Rig { cpu, ..rig.clone().placed(crumple) };
            rig.run(0.05);
            assert!(rig.greatest_speed().is_finite());
            rig.particles
        };
        let reference = end(Cpu::serial(Simd::SCALAR));
        for simd in Simd::available() {
            assert!(end(Cpu::new(simd, &Backwards)) == reference, "{}", simd.name());
        }
    }
}
