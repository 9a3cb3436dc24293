use std::collections::BTreeSet;
use std::f64::consts::TAU;

use pliant_fabric::{CookOptions, Fabric, PhaseKind, SurfaceMesh};
use proptest::prelude::*;

use crate::meshes::{cook, distance, quads, soup, upright};
use crate::{refused, seeded};

/// Vertical, horizontal, bending, shearing.
fn counts(fabric: &Fabric) -> [usize; 4] {
    PhaseKind::ALL.map(|kind| fabric.constraints().filter(|constraint| constraint.kind == kind).count())
}

#[test]
fn a_hanging_grid_has_its_constraints_whatever_its_cells() {
    for [width, height] in [[1.0, 1.0], [0.05, 3.0], [7.0, 0.1]] {
        let mesh = quads([4, 4], |i, j| [i * width, -j * height, 0.0]);
        assert_eq!(counts(&cook(&mesh, 0..4)), [12, 9, 14, 18]);
        assert_eq!(cook(&mesh.triangulated(), 0..4).arrays(), cook(&mesh, 0..4).arrays());
    }
}

#[test]
fn gravity_and_rotation_decide_what_is_vertical() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    for options in [CookOptions::new().gravity([9.81, 0.0, 0.0]), CookOptions::new().rotation([0.0, 0.0, half, half])] {
        assert_eq!(counts(&Fabric::cook(&upright(4), &options.pin(0..4)).unwrap()), [9, 12, 14, 18]);
    }
}

#[test]
fn skewed_quads_are_quads_but_equilateral_triangles_are_not() {
    let rhombi = quads([5, 5], |i, j| [i - 0.5 * j, 0.0, 0.75f64.sqrt() * j]);
    assert_eq!(counts(&cook(&rhombi, [])), [0, 40, 30, 32]);
    let fabric = cook(&rhombi.triangulated(), []);
    assert_eq!(counts(&fabric), [0, 56, 39, 0]);
    assert!(fabric.constraints().all(|c| (c.rest - if c.kind == PhaseKind::Bending { 2.0 } else { 1.0 }).abs() < 1e-5));
}

#[test]
fn bending_follows_the_grid_around_a_coarse_tube() {
    let tube = quads([6, 3], |i, j| [(i % 5.0 * TAU / 5.0).cos(), j, (i % 5.0 * TAU / 5.0).sin()]);
    assert_eq!(counts(&cook(&tube, [])), [10, 15, 15 + 5, 20]);
}

#[test]
fn the_hub_of_a_fan_gets_a_set_for_every_spoke() {
    let rim = (0..200).map(|k| [(k as f32 * 0.0314).cos(), 0.0, (k as f32 * 0.0314).sin()]);
    let points: Vec<_> = rim.chain([[0.0; 3]]).collect();
    let fan = SurfaceMesh::from_polygons(points, (0..200).map(|k| [200, k, (k + 1) % 200])).unwrap();
    let fabric = cook(&fan, [0]);
    assert_eq!(counts(&fabric), [0, 400, 200, 0]);
    assert_sets_are_independent(&fabric);
}

#[test]
fn pins_are_chosen_in_four_ways_that_add_up() {
    let mut colors = vec![[1.0; 4]; 9];
    colors[4] = [0.95, 0.02, 0.0, 1.0];
    let mut inverse_masses = [4.0; 9];
    inverse_masses[6] = 0.0;
    let options = CookOptions::new().scale([2.0; 3]).pin([8]).pin_region([1.0, 0.0, 0.0], [9.0, 0.0, 0.0]);
    let options = options.pin_painted([1.0, 0.0, 0.0], 0.1).inverse_masses(inverse_masses);
    let fabric = Fabric::cook(&upright(3).with_colors(colors).unwrap(), &options).unwrap();
    assert_eq!(fabric.pins().collect::<Vec<_>>(), [1, 2, 4, 6, 8]);
    assert_eq!(fabric.inverse_masses(0.2).collect::<Vec<_>>(), [4.0, 0.0, 0.0, 4.0, 0.0, 4.0, 0.0, 4.0, 0.0]);
    assert_eq!(fabric.areas().iter().sum::<f32>(), 16.0);
}

#[test]
fn seams_are_welded_and_the_users_numbers_kept() {
    let mesh = SurfaceMesh::merge(&[upright(2), quads([2, 2], |i, j| [i + 1.0, -j, 0.0]), upright(2)]).unwrap();
    let fabric = cook(&mesh, [4]);
    assert_eq!(fabric.particle_of(), [0, 1, 2, 3, 1, 4, 3, 5, 0, 1, 2, 3]);
    assert_eq!(fabric.pins().collect::<Vec<_>>(), [1]);
    assert_eq!(fabric.source_triangles(), [0, 1, 2, 3]);
    assert_eq!(fabric.triangles_by_vertex().nth(2), Some([4, 6, 7]));
    assert_eq!(fabric.triangle_particles(5), Some([0, 3, 1]));
    assert!(fabric.unpinned_pieces().is_empty());
    let apart = Fabric::cook(&mesh, &CookOptions::new().no_welding().pin([4])).unwrap();
    assert_eq!(apart.unpinned_pieces(), [0, 8]);
}

#[test]
fn a_mirror_turns_the_triangles_but_not_the_users_corners() {
    let fabric = Fabric::cook(&upright(2), &CookOptions::new().scale([-1.0, 1.0, 1.0])).unwrap();
    assert_eq!((fabric.triangles()[0], fabric.triangle_particles(0)), ([0, 3, 2], Some([0, 2, 3])));
}

#[test]
fn bad_options_are_refused_by_name() {
    let with = |options: CookOptions| Fabric::cook(&upright(4), &options);
    refused(with(CookOptions::new().pin([16])), "pin 16");
    refused(with(CookOptions::new().scale([1.0, 0.0, 1.0])), "scale");
    refused(with(CookOptions::new().scale([1e-25; 3])), "limit");
    refused(with(CookOptions::new().rotation([f32::NAN; 4])), "rotation");
    refused(with(CookOptions::new().gravity([f32::NAN; 3])), "gravity");
    refused(with(CookOptions::new().weld_tolerance(-1.0)), "tolerance");
    refused(with(CookOptions::new().weld_tolerance(0.99)), "no triangles");
    refused(with(CookOptions::new().pin_region([1.0; 3], [0.0; 3])), "region");
    refused(with(CookOptions::new().pin_painted([0.0; 3], 0.5)), "no vertex colours");
    refused(with(CookOptions::new().inverse_masses([1.0; 3])), "16");
    refused(with(CookOptions::new().inverse_masses([-1.0; 16])), "inverse mass 0");
}

fn assert_sets_are_independent(fabric: &Fabric) {
    for phase in fabric.phases() {
        let range = fabric.set_range(phase.set).unwrap();
        let members = &fabric.indices()[2 * range.start..2 * range.end];
        let mut seen = BTreeSet::new();
        assert!(members.iter().all(|&particle| fabric.pinned()[particle as usize] || seen.insert(particle)));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_mesh_cooks_by_the_rules(mesh in soup(), pins in prop::collection::vec(0u32..30, 0..12)) {
        let fabric = cook(&mesh, pins);
        assert_sets_are_independent(&fabric);
        let held = |pair: [u32; 2]| pair.iter().all(|&particle| fabric.pinned()[particle as usize]);
        let mut pairs = BTreeSet::new();
        for constraint in fabric.constraints() {
            let [a, b] = constraint.particles;
            prop_assert!(pairs.insert([a.min(b), a.max(b)]) && !held([a, b]));
            prop_assert!((constraint.rest - distance(&fabric, a, b)).abs() < 1e-6);
        }
        for [a, b] in fabric.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            prop_assert!(held([a, b]) || pairs.contains(&[a.min(b), a.max(b)]));
        }
    }
}
