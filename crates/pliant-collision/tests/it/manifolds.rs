//! Manifolds between convex shapes and planes.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DVec3, Vec3};
use pliant_collision::{Manifold, closest_points};
use pliant_geometry::{Pose, Shape, math};
use proptest::prelude::*;

use crate::seeded;
use crate::solids::{FAR, Solid, corners, cube, drum, girth, pair, solid};

pub fn ids(manifolds: &[Manifold]) -> Vec<u64> {
    let mut ids: Vec<_> = manifolds.iter().flat_map(Manifold::points).map(|point| point.id).collect();
    ids.sort_unstable();
    ids
}

pub fn deepest(manifolds: &[Manifold]) -> f32 {
    manifolds.iter().flat_map(Manifold::points).map(|point| point.separation).fold(f32::INFINITY, f32::min)
}

/// Shapes that lie still with their origin 0.5 m up, and the points that it takes to hold them.
pub fn resting_shapes() -> [(Solid, usize); 6] {
    let at_rest = |shape| Solid::new(shape, FAR + DVec3::Y * 0.499);
    [
        (at_rest(Shape::sphere(0.5).unwrap()), 1),
        (at_rest(Shape::capsule(0.5, 0.8).unwrap()).turned([FRAC_PI_2, 0.3, 0.0]), 2),
        (at_rest(cube(1.0)), 4),
        (at_rest(Shape::convex_hull(&corners(Vec3::ONE)).unwrap()).turned([0.0, 0.5, 0.0]), 4),
        (at_rest(drum(200)), 4),
        (at_rest(cube(0.5f32.sqrt())).turned([FRAC_PI_4, 0.0, 0.0]), 2),
    ]
}

#[test]
fn resting_shapes_get_the_points_they_need_and_keep_their_ids() {
    let below = |shape| Solid::new(shape, FAR - DVec3::Y * 0.5);
    let floors = [
        Solid::new(Shape::plane(), FAR),
        below(cube(1.0)),
        below(drum(100)),
        below(Shape::cuboid([100.0, 1.0, 100.0]).unwrap()),
    ];
    for (floor, (body, needed)) in floors.iter().flat_map(|floor| resting_shapes().map(|body| (floor, body))) {
        let what = format!("a {} on a {}", body.shape.name(), floor.shape.name());
        let manifolds = floor.collide(&body, 0.01);
        assert_eq!(ids(&manifolds).len(), needed, "{what}");
        assert!(manifolds[0].normal.abs_diff_eq(Vec3::Y, 1e-5), "{what}");
        assert!(manifolds[0].points().iter().all(|point| (point.separation + 0.001).abs() < 1e-5), "{what}");
        assert!(body.collide(floor, 0.01)[0].normal.abs_diff_eq(-Vec3::Y, 1e-5), "{what}");
        for wobble in [Vec3::X, -Vec3::X, Vec3::Z, Vec3::NEG_ONE].map(|way| way * 1e-6) {
            let pose = body.pose * Pose::new(wobble.as_dvec3(), math::from_scaled_axis(wobble));
            assert_eq!(ids(&floor.collide(&Solid { pose, ..body.clone() }, 0.01)), ids(&manifolds), "{what}");
        }
    }
}

#[test]
fn capsules_side_by_side_touch_at_both_ends_and_crossed_ones_once() {
    let capsule = |position| Solid::new(Shape::capsule(0.1, 2.0).unwrap(), position);
    let manifolds = capsule([0.0; 3]).collide(&capsule([0.2, 0.5, 0.0]), 0.01);
    let mut heights: Vec<_> = manifolds[0].points().iter().map(|point| point.position.y).collect();
    heights.sort_by(f64::total_cmp);
    assert_eq!(heights, [-0.5, 1.0]);
    let crossed = capsule([0.0; 3]).collide(&capsule([0.0; 3]).turned([1.0, 0.0, 0.0]), 0.01);
    assert_eq!((ids(&crossed).len(), deepest(&crossed), crossed[0].normal.x.abs()), (1, -0.2, 1.0));
}

#[test]
fn a_box_does_not_catch_on_the_next_floor_tile() {
    let (tile, block) = (Solid::new(cube(1.0), [0.0; 3]), Solid::new(cube(1.0), [-1.02, 0.999, 0.0]));
    assert_eq!(tile.collide(&block, 0.05), []);
    assert_eq!(tile.collide(&block.moved(Vec3::X * 0.05), 0.05)[0].normal, Vec3::Y);
    assert_eq!(tile.collide(&block.moved(Vec3::Y * -0.05), 0.05)[0].normal, -Vec3::X);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_manifold_lies_on_both_shapes_and_holds_their_gap((a, b) in pair(), gap in -0.2f32..0.4) {
        // Slide the two until they nearly touch, as pairs in a simulation do.
        let (start, thin) = (closest_points(a.placed(), b.placed(), f32::INFINITY).unwrap(), a.shape.inner_radius().min(b.shape.inner_radius()));
        let b = b.moved(start.normal * (gap * thin - start.distance));
        let distance = closest_points(a.placed(), b.placed(), f32::INFINITY).unwrap().distance;
        let (manifolds, tolerance) = (a.collide(&b, 0.3 * thin), 0.03 * thin + 1e-4 * girth(&a, &b));
        let grazes = a.shape.name() == "box" && b.shape.name() == "box" && distance > -tolerance;
        prop_assert!(manifolds.len() == 1 || distance > 0.3 * thin - tolerance || grazes);
        for manifold in &manifolds {
            prop_assert!((deepest(&manifolds) - distance).abs() < tolerance, "{} is not {distance}", deepest(&manifolds));
            prop_assert!(manifold.normal.dot(start.normal) > 0.0 || distance < tolerance);
            for point in manifold.points() {
                let half = (manifold.normal * 0.5 * point.separation).as_dvec3();
                let off = [a.distance_to(point.position - half), b.distance_to(point.position + half)];
                prop_assert!(off.iter().all(|&off| off < tolerance + point.separation.max(0.0)), "{off:?} of {tolerance} in {manifold:?}");
            }
            prop_assert!(ids(&manifolds).windows(2).all(|ids| ids[0] != ids[1]));
        }
    }

    #[test]
    fn a_plane_finds_the_lowest_point_far_from_its_origin(body in solid(0.02), height in -0.02f64..0.02) {
        let plane = Solid::new(Shape::plane(), [0.0, FAR.y + height, 0.0]);
        let (points, radius) = body.core();
        let expected = points.iter().map(|point| point.y - radius - FAR.y - height).fold(f64::MAX, f64::min);
        prop_assert!((f64::from(deepest(&plane.collide(&body, 1.0))) - expected).abs() < 2e-3 * 0.02);
    }
}
