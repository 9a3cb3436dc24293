use std::f64::consts::{PI, TAU};

use pliant_fabric::{CookOptions, Fabric, SurfaceMesh, TetherKind};
use pliant_geometry::glam::{DVec3, Vec2, Vec3};
use proptest::prelude::*;

use crate::meshes::{cook, distance, irregular, noise, quads, soup, upright};
use crate::seeded;

/// Each tether's particle, anchor and length.
fn tethers(fabric: &Fabric) -> impl Iterator<Item = (u32, u32, f32)> {
    let particles = (0..fabric.particle_count() as u32).cycle();
    particles
        .zip(fabric.tether_anchors())
        .zip(fabric.tether_lengths())
        .map(|((p, &anchor), &length)| (p, anchor, length))
}

#[track_caller]
fn assert_close(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-5 * expected, "{found} is not {expected}");
}

#[test]
fn a_flat_sheet_has_straight_tethers_to_its_nearest_pins() {
    let tilted = |i: f64, j: f64| [0.6 * i + 5.0, 0.48 * i - 0.8 * j, 0.64 * i + 0.6 * j];
    let thin = |i: f64, j: f64| [0.05 * i + 0.3 * j, j, 0.0];
    for mesh in [quads([40, 30], tilted), irregular([40, 30], tilted), irregular([40, 30], thin)] {
        for pins in [vec![0], vec![615], (0..40).collect(), (10..20).collect()] {
            let fabric = cook(&mesh, pins.clone());
            assert_eq!(fabric.tether_anchors().len(), 1200);
            for (particle, anchor, length) in tethers(&fabric) {
                assert_close(length, distance(&fabric, particle, anchor));
                assert_close(length, pins.iter().map(|&pin| distance(&fabric, particle, pin)).fold(f32::MAX, f32::min));
            }
        }
    }
}

#[test]
fn a_folded_sheet_has_the_tethers_of_the_flat_one() {
    let pleated = quads([30, 20], |i, j| [0.28 * i, -j, 0.96 * (i % 2.0)]);
    for (particle, _, length) in tethers(&cook(&pleated, [0])) {
        assert_close(length, Vec2::new((particle % 30) as f32, (particle / 30) as f32).length());
    }
    let straight = Fabric::cook(&pleated, &CookOptions::new().pin([0]).tethers(TetherKind::Straight)).unwrap();
    assert_close(straight.tether_lengths()[28], 0.28 * 28.0);
}

#[test]
fn tethers_go_the_short_way_round_a_tube() {
    let tube = quads([13, 20], |i, j| [(i % 12.0 * TAU / 12.0).cos(), -0.3 * j, (i % 12.0 * TAU / 12.0).sin()]);
    let side = 2.0 * (PI / 12.0).sin() as f32;
    for (particle, _, length) in tethers(&cook(&tube, [0])) {
        let (around, down) = ((particle % 12).min(12 - particle % 12), particle / 12);
        assert_close(length, Vec2::new(side * around as f32, 0.3 * down as f32).length());
    }
}

#[test]
fn tethers_bend_round_a_notch() {
    let square = upright(21);
    let kept = square.polygons().filter(|quad| quad[0] % 21 < 10 || quad[0] / 21 >= 10);
    let fabric = cook(&SurfaceMesh::from_polygons(square.positions(), kept).unwrap(), [2]);
    let corner = 10 * 21 + 10;
    for (particle, anchor, length) in tethers(&fabric) {
        let (x, y) = (particle % 21, particle / 21);
        if x > 10 && y < 10 {
            assert_eq!((anchor, length), (particle, 0.0));
        } else if x > 10 && 10 * (x - 2) > 8 * y {
            assert_close(length, distance(&fabric, 2, corner) + distance(&fabric, corner, particle));
        } else {
            assert_close(length, distance(&fabric, 2, particle));
        }
    }
}

#[test]
fn tethers_on_a_globe_are_great_circles() {
    let globe = quads([97, 49], |i, j| {
        let (around, down) = (i % 96.0 * TAU / 96.0, j * PI / 48.0);
        let ring = if j % 48.0 == 0.0 { 0.0 } else { down.sin() };
        [ring * around.cos(), down.cos(), ring * around.sin()]
    });
    let fabric = cook(&globe, [20 * 97 + 48]);
    let point = |particle: u32| Vec3::from(fabric.rest_positions()[particle as usize]).as_dvec3();
    for (particle, anchor, length) in tethers(&fabric) {
        let arc = DVec3::angle_between(point(particle), point(anchor));
        // Flat facets are up to 0.1% shorter than the arcs over them, and the manual allows tethers 0.4% more.
        assert!((0.999 * arc - 1e-7..=1.004 * arc + 1e-7).contains(&f64::from(length)), "{length} for {arc}");
    }
}

/// Distances through a graph of `STEPS + 1` points on each edge: real paths, which approach the shortest from above.
fn reference_distances(fabric: &Fabric, from: u32) -> Vec<f32> {
    const STEPS: u32 = 24;
    let mut nodes = std::collections::BTreeMap::new();
    let mut faces = Vec::new();
    for &[a, b, c] in fabric.triangles() {
        let mut face = Vec::new();
        for (low, high) in [[a, b], [b, c], [c, a]].map(|[p, q]| (p.min(q), p.max(q))) {
            for step in 0..=STEPS {
                let key =
                    [(step == 0, low), (step == STEPS, high)].iter().find(|end| end.0).map(|end| (end.1, end.1, 0));
                let fresh = nodes.len();
                let [p, q] = [low, high].map(|end| Vec3::from(fabric.rest_positions()[end as usize]));
                let node = *nodes.entry(key.unwrap_or((low, high, step))).or_insert(fresh);
                face.push((node, p.lerp(q, step as f32 / STEPS as f32)));
            }
        }
        faces.push(face);
    }
    let mut best = vec![f32::INFINITY; nodes.len()];
    best[nodes[&(from, from, 0)]] = 0.0;
    let mut before = Vec::new();
    while before != best {
        before = best.clone();
        for face in &faces {
            for (&(a, p), &(b, q)) in face.iter().flat_map(|a| face.iter().map(move |b| (a, b))) {
                best[b] = best[b].min(best[a] + p.distance(q));
            }
        }
    }
    (0..fabric.particle_count() as u32).map(|particle| best[nodes[&(particle, particle, 0)]]).collect()
}

#[test]
fn tethers_on_rough_ground_match_a_fine_graph() {
    let fabric = cook(&irregular([16, 16], |i, j| [i, 0.7 * noise(i, j), j]), [0]);
    for ((_, _, length), reference) in tethers(&fabric).zip(reference_distances(&fabric, 0)) {
        assert!((length - reference).abs() <= 2e-3 * reference, "{length} for {reference}");
    }
}

#[test]
fn a_particle_is_tied_to_the_four_nearest_groups() {
    let pins: Vec<_> = (0..400).filter(|v| v % 20 % 3 == 0 && v / 20 % 6 == 1).collect();
    let fabric = cook(&irregular([20, 20], |i, j| [i, -j, 0.0]), pins.clone());
    assert_eq!(fabric.tether_anchors().len(), 4 * 400);
    for (tether, (particle, anchor, length)) in tethers(&fabric).enumerate() {
        let mut distances: Vec<_> = pins.iter().map(|&pin| distance(&fabric, particle, pin)).collect();
        distances.sort_by(f32::total_cmp);
        assert_close(length, if pins.contains(&particle) { 0.0 } else { distances[tether / 400] });
        assert_close(length, distance(&fabric, particle, anchor));
    }
}

#[test]
fn tethers_stay_on_their_own_piece() {
    let mesh = SurfaceMesh::merge(&[upright(3), quads([2, 2], |i, j| [i, -j, 0.01])]).unwrap();
    let fabric = cook(&mesh, [0, 2]);
    assert_eq!(fabric.tether_anchors().len(), 2 * 13);
    assert!(tethers(&fabric).filter(|tether| tether.0 >= 9).all(|(p, anchor, length)| (anchor, length) == (p, 0.0)));
    assert!(cook(&mesh, []).tether_anchors().is_empty());
}

#[test]
fn any_particles_can_be_anchors() {
    let tethers = cook(&upright(5), 0..5).tethers_to(&[24]).unwrap();
    assert_eq!(tethers.anchors, [24; 25]);
    assert_close(tethers.lengths[1], 5.0);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn tethers_lie_between_the_straight_line_and_the_way_along_edges(mesh in soup(), pin in 0u32..30) {
        let fabric = cook(&mesh, [pin]);
        let mut along_edges = vec![f32::INFINITY; fabric.particle_count()];
        along_edges[fabric.particle_of()[pin as usize] as usize] = 0.0;
        for _ in 0..fabric.particle_count() {
            for [a, b] in fabric.triangles().iter().flat_map(|t| (0..9).map(|k| [t[k / 3], t[k % 3]])) {
                along_edges[a as usize] = along_edges[a as usize].min(along_edges[b as usize] + distance(&fabric, a, b));
            }
        }
        for ((particle, anchor, length), longest) in tethers(&fabric).zip(along_edges) {
            prop_assert_eq!(anchor == particle, longest == 0.0 || longest.is_infinite());
            prop_assert!(distance(&fabric, particle, anchor) <= length * 1.00001 && length <= longest * 1.00001);
        }
    }
}
