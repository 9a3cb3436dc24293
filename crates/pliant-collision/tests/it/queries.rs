//! Distances, casts and sweeps against their definitions.

use glam::{DVec3, Vec3};
use pliant_collision::{
    Placed, Sweep, cast_ray, cast_shape, closest_points, overlaps, signed_distance, time_of_impact,
};
use pliant_geometry::{Pose, Shape, Triangle, math};
use proptest::prelude::*;

use crate::seeded;
use crate::solids::{FAR, Solid, corners, cube, direction, girth, pair, point, rotation, solid};

fn distance(a: &Solid, b: &Solid) -> f32 {
    closest_points(a.placed(), b.placed(), f32::INFINITY).unwrap().distance
}

/// The same surface as a convex hull's, as a mesh.
fn crust(hull: &Shape) -> Shape {
    let pliant_geometry::ShapeKind::ConvexHull(hull) = hull.kind() else { unreachable!() };
    Shape::triangle_mesh(&Vec::from_iter(hull.vertices().iter().map(Vec3::to_array)), &Vec::from_iter(hull.triangles()))
        .unwrap()
}

#[test]
fn a_shape_that_rests_on_the_floor_can_be_cast_along_it() {
    let (floor, block) = (Solid::new(cube(10.0), [0.0, -5.0, 0.0]), Solid::new(cube(1.0), [0.0, 0.5, 0.0]));
    let cast =
        |direction| cast_shape(block.placed(), direction, 3.0, floor.placed()).map(|hit| (hit.distance, hit.normal));
    assert_eq!([Vec3::X, Vec3::Y, -Vec3::Y].map(cast), [None, None, Some((0.0, Vec3::Y))]);
}

#[test]
fn planes_and_meshes_can_be_queried_against_each_other() {
    let (plane, shell) = (Solid::new(Shape::plane(), FAR), crust(&Shape::convex_hull(&corners(Vec3::ONE)).unwrap()));
    let (low, high) = (Solid::new(shell.clone(), FAR + DVec3::Y), Solid::new(shell, FAR + DVec3::Y * 4.0));
    assert_eq!([distance(&plane, &low), distance(&low, &plane), distance(&low, &high)], [0.5, 0.5, 2.0]);
    let drop = |a: &Solid, b: &Solid| cast_shape(a.placed(), -Vec3::Y, 9.0, b.placed()).map(|hit| hit.distance);
    assert_eq!([drop(&high, &plane), drop(&high, &low), drop(&plane, &low)], [Some(3.5), Some(2.0), None]);
    let ceiling = plane.moved(Vec3::Y).turned([std::f32::consts::PI, 0.0, 0.0]);
    assert!(!overlaps(plane.placed(), ceiling.placed()) && overlaps(plane.placed(), plane.moved(Vec3::Y).placed()));
}

#[test]
fn a_thick_triangle_is_met_half_a_thickness_early() {
    let sheet = Placed::triangle(Triangle([Vec3::X, Vec3::Z, -Vec3::X - Vec3::Z]), 0.001, FAR);
    let hit = cast_ray(sheet, FAR + DVec3::Y, -Vec3::Y, f32::INFINITY).unwrap();
    assert!((hit.distance - 0.999).abs() < 1e-6 && hit.normal.abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn a_spinning_rod_strikes_a_ball_that_neither_end_pose_touches() {
    let (rod, ball) = (Shape::capsule(0.01, 4.0).unwrap(), Shape::sphere(0.09).unwrap());
    let spin = Sweep::new(&rod, Pose::IDENTITY, Pose::from_rotation(math::from_angles([0.0, 0.0, -2.5])));
    let spot = Pose::from_translation([1.0, 0.0, 0.0]);
    let impact = time_of_impact(&spin, &Sweep::new(&ball, spot, spot), 0.0).unwrap();
    assert!((impact.fraction * 2.5 - 0.1f32.acos()).abs() < 1e-3 && impact.normal.y < -0.99);
}

#[test]
fn sliding_in_contact_is_no_impact_but_sinking_is() {
    let (floor, block) = (Shape::plane(), cube(1.0));
    let impact = |end: [f64; 3]| {
        let slide = Sweep::new(&block, Pose::from_translation([0.0, 0.49, 0.0]), Pose::from_translation(end));
        time_of_impact(&slide, &Sweep::new(&floor, Pose::IDENTITY, Pose::IDENTITY), 0.1)
    };
    assert_eq!(impact([50.0, 0.48, 0.0]), None);
    assert!((impact([50.0, -0.51, 0.0]).unwrap().fraction - 0.1).abs() < 0.005);
}

proptest! {
    #![proptest_config(seeded(1000))]

    /// A gap along the normal that equals the distance between two surface points proves a positive distance.
    /// A depth must also be no more than that along any other direction.
    #[test]
    fn closest_points_prove_themselves((a, b) in pair(), tries in prop::collection::vec(direction(), 30)) {
        let (found, tolerance) = (closest_points(a.placed(), b.placed(), f32::INFINITY).unwrap(), 1e-3 * girth(&a, &b));
        prop_assert!((a.gap_along(&b, found.normal.as_dvec3()) - found.distance).abs() < tolerance);
        prop_assert!(a.distance_to(found.points[0]).abs() < tolerance && b.distance_to(found.points[1]).abs() < tolerance);
        for axis in tries.iter().flat_map(|&way| [way, found.normal + way * 0.01]) {
            prop_assert!(a.gap_along(&b, axis.as_dvec3()) < found.distance + tolerance);
        }
        prop_assert!((distance(&b, &a) - found.distance).abs() < tolerance);
        prop_assert!(found.distance.abs() < tolerance || overlaps(a.placed(), b.placed()) == (found.distance < 0.0));
    }

    #[test]
    fn a_point_is_as_far_as_a_small_ball(solid in solid(1.0), offset in point()) {
        let ball = Solid::new(Shape::sphere(0.01).unwrap(), solid.pose.transform_point(offset));
        let found = signed_distance(&solid.shape, offset, f32::INFINITY).unwrap();
        prop_assert!((found.distance - 0.01 - distance(&solid, &ball)).abs() < 1e-5 && found.normal.is_normalized());
        prop_assert!(solid.distance_to(solid.pose.transform_point(found.point)).abs() < 1e-5);
        prop_assert_eq!(signed_distance(&solid.shape, offset, found.distance - 1e-3), None);
    }

    #[test]
    fn a_ray_stops_at_the_first_surface(solid in solid(1.0), start in point(), way in direction()) {
        let origin = FAR + (start * 0.5 - way * 1.5).as_dvec3();
        let hit = cast_ray(solid.placed(), origin, way, 3.0);
        let (clear, at) = (hit.map_or(3.0, |hit| hit.distance), |t: f32| solid.distance_to(origin + (way * t).as_dvec3()));
        prop_assert!(clear == 0.0 || (0..100).all(|k| at(clear * k as f32 / 100.0) > -1e-5));
        if let Some(hit) = hit {
            prop_assert!(at(clear) < 1e-4 && hit.normal.dot(way) < 0.0);
            let off = hit.point + hit.normal.as_dvec3() * 0.1;
            prop_assert!(clear == 0.0 || (solid.distance_to(off) - 0.1).abs() < 1e-4);
        }
    }

    #[test]
    fn a_cast_stops_at_the_first_touch((a, b) in pair(), way in direction()) {
        let (range, tolerance) = (2.0 * (a.shape.outer_radius() + b.shape.outer_radius()), 1e-3 * girth(&a, &b));
        let a = a.moved(way * -0.5 * range);
        let hit = cast_shape(a.placed(), way, range, b.placed());
        let (clear, at) = (hit.map_or(range, |hit| hit.distance), |t: f32| distance(&a.moved(way * t), &b));
        prop_assert!(clear == 0.0 || (0..=20).all(|k| at(clear * k as f32 / 20.0) > -tolerance));
        prop_assert!(hit.is_none_or(|hit| at(clear) < tolerance && b.distance_to(hit.point).abs() < tolerance));
    }

    #[test]
    fn a_hulls_crust_is_met_where_the_hull_is(a in solid(0.3), size in point(), turn in rotation(), way in direction()) {
        let hull = Solid { shape: Shape::convex_hull(&corners(size.abs() + 0.5)).unwrap(), pose: Pose::new(FAR, turn) };
        let (mesh, a) = (Solid { shape: crust(&hull.shape), ..hull }, a.moved(way * -3.0));
        let measures = |b: &Solid| [
            Some(distance(&a, b)),
            Some(b.distance_to(a.pose.translation)),
            cast_ray(b.placed(), a.pose.translation, way, 9.0).map(|hit| hit.distance),
            cast_shape(a.placed(), way, 9.0, b.placed()).map(|hit| hit.distance),
            cast_shape(b.placed(), -way, 9.0, a.placed()).map(|hit| hit.distance),
        ].map(|measure| measure.unwrap_or(-1.0));
        let (expected, found) = (measures(&hull), measures(&mesh));
        prop_assert!((0..5).all(|k| (expected[k] - found[k]).abs() < 1e-3), "{found:?} is not {expected:?}");
    }

    #[test]
    fn an_impact_is_never_late(a in solid(1.0), b in solid(1.0), way in direction(), ends in [rotation(), rotation()], kind in 0..3) {
        let wall = Shape::triangle_mesh(&[[2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [-2.0, 0.0, 0.0], [0.0, 1.0, -2.0]], &[[0, 1, 2], [0, 2, 3]]);
        let b = Solid { shape: [b.shape, wall.unwrap(), Shape::plane()][kind as usize].clone(), ..b };
        let sweeps = [
            Sweep::new(&a.shape, a.moved(way * -4.0).pose, Pose::new(FAR + way.as_dvec3(), ends[0])).about(Vec3::X * 0.2),
            Sweep::new(&b.shape, b.pose, Pose::new(FAR, math::nlerp(b.pose.rotation, ends[1], 0.3))),
        ];
        let at = |t: f32| distance(&Solid { pose: sweeps[0].pose_at(t), ..a.clone() }, &Solid { pose: sweeps[1].pose_at(t), ..b.clone() });
        if at(0.0) > 0.0 {
            let impact = time_of_impact(&sweeps[0], &sweeps[1], 0.0);
            let clear = impact.map_or(1.0, |impact| impact.fraction);
            prop_assert!((0..=30).all(|k| at(clear * k as f32 / 30.0) > -1e-5));
            prop_assert!(impact.is_none() || at(clear) < 0.2 * a.shape.inner_radius());
            prop_assert_eq!(time_of_impact(&sweeps[1], &sweeps[0], 0.0).is_some(), impact.is_some());
        }
    }
}
