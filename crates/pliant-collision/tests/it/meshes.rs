//! Manifolds against triangle meshes: seams are not felt, and real edges are.

use glam::{DVec3, Vec3};
use pliant_collision::{Manifold, closest_points};
use pliant_geometry::{Shape, SurfaceMesh};
use proptest::prelude::*;

use crate::manifolds::{deepest, ids, resting_shapes};
use crate::seeded;
use crate::solids::{FAR, Solid, cube, point, solid};

/// An 8 m square around `FAR`, lifted by `height` of x and z.
fn terrain(vertices: u32, height: impl Fn(f32, f32) -> f32) -> Solid {
    let grid = SurfaceMesh::grid([8.0, 8.0], [vertices; 2]).unwrap();
    let lifted = grid.positions().iter().map(|[x, _, z]| [x - 4.0, height(x - 4.0, z - 4.0), z - 4.0]);
    Solid::new(Shape::triangle_mesh(&Vec::from_iter(lifted), grid.triangles()).unwrap(), FAR)
}

#[test]
fn a_flat_mesh_holds_shapes_as_a_plane_does() {
    for floor in [2, 9, 81].map(|vertices| terrain(vertices, |_, _| 0.0)) {
        for (body, needed) in resting_shapes() {
            for step in 0..10 {
                let body = body.moved(Vec3::new(0.125, 0.0, 0.05) * step as f32);
                let manifolds = body.collide(&floor, 0.02);
                let touching = manifolds[0].points().iter().filter(|point| point.separation < 0.0).count();
                assert_eq!((manifolds.len(), touching), (1, needed), "a {}", body.shape.name());
                assert!(manifolds[0].normal.abs_diff_eq(-Vec3::Y, 1e-5) && (deepest(&manifolds) + 0.001).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn a_box_on_fine_triangles_stands_on_its_corners() {
    let manifolds = terrain(81, |_, _| 0.0).collide(&Solid::new(cube(1.0), FAR + DVec3::new(0.03, 0.5, 0.04)), 0.02);
    let arms = manifolds[0].points().iter().map(|point| (point.position - FAR - DVec3::new(0.03, 0.0, 0.04)).length());
    assert_eq!(arms.filter(|arm| (arm - 0.5f64.sqrt()).abs() < 1e-4).count(), 4);
}

#[test]
fn a_ball_in_a_groove_touches_both_sides() {
    let ball = Solid::new(Shape::sphere(0.5).unwrap(), FAR + DVec3::new(0.0, 0.5 * 1.25f64.sqrt(), 0.3));
    let manifolds = terrain(9, |x, _| 0.5 * x.abs()).collide(&ball, 0.02);
    assert!(manifolds.len() == 2 && deepest(&manifolds).abs() < 1e-6 && ids(&manifolds)[0] != ids(&manifolds)[1]);
    assert!((manifolds[0].normal + manifolds[1].normal).normalize().abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn a_ridge_holds_a_box_straight_up_along_its_whole_length() {
    let block = Solid::new(cube(1.0), FAR + DVec3::Y * 0.499).turned([0.005, 0.0, 0.0]);
    for steepness in [0.2, 1.0, 5.0] {
        let manifolds = terrain(41, |x, _| -steepness * x.abs()).collide(&block, 0.02);
        assert!(manifolds.len() == 1 && manifolds[0].normal.abs_diff_eq(Vec3::Y, 0.01), "{manifolds:?}");
        let along: Vec<_> = manifolds[0].points().iter().map(|point| point.position.z - FAR.z).collect();
        assert!(along.iter().any(|&z| z > 0.49) && along.iter().any(|&z| z < -0.49), "{along:?}");
    }
}

#[test]
fn a_box_against_the_rim_of_a_shelf_is_pushed_back_and_not_up() {
    let block = Solid::new(cube(1.0), FAR + DVec3::new(4.49, 0.1, 0.3)).turned([0.0, 0.01, 0.0]);
    let manifolds = terrain(41, |_, _| 0.0).collide(&block, 0.02);
    assert!(!manifolds.is_empty() && manifolds.iter().all(|manifold| manifold.normal.x > 0.99), "{manifolds:?}");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_seam_of_a_flat_mesh_is_felt_from_either_side(body in solid(1.0), gap in -0.02f32..0.1, below: bool, tilt in point()) {
        let floor = terrain(17, |_, _| 0.0).turned(tilt.to_array());
        let plane = Solid { shape: Shape::plane(), ..floor };
        let up = floor.pose.transform_vector(Vec3::Y);
        let floor = if below { Solid { pose: floor.pose * pliant_geometry::Pose::from_rotation(glam::Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)), ..floor } } else { floor };
        let body = body.moved(up * (gap - deepest(&plane.collide(&body, 9.0))));
        let manifolds = floor.collide(&body, 0.2);
        prop_assert!(manifolds.len() == 1 && manifolds[0].normal.abs_diff_eq(up, 2e-3), "{manifolds:?}");
        prop_assert!((deepest(&manifolds) - gap).abs() < 1e-3, "{manifolds:?}");
    }

    #[test]
    fn rough_ground_is_met_where_it_is_nearest(body in solid(1.0), gap in -0.002f32..0.05, roughness in 0.0f32..0.6) {
        let ground = terrain(17, |x, z| roughness * (3.0 * x + z).sin() * (2.0 * z).cos());
        let body = body.moved(Vec3::Y * 3.0);
        let fall = pliant_collision::cast_shape(body.placed(), -Vec3::Y, 9.0, ground.placed()).unwrap().distance;
        let body = body.moved(Vec3::Y * (gap - fall));
        let (manifolds, nearest) = (ground.collide(&body, 0.1), closest_points(ground.placed(), body.placed(), 1.0).unwrap());
        let tolerance = 0.03 * body.shape.inner_radius();
        prop_assert!((deepest(&manifolds) - nearest.distance).abs() < tolerance, "{manifolds:?} for {nearest:?}");
        prop_assert!(manifolds.iter().flat_map(Manifold::points).all(|point| ground.distance_to(point.position) < 0.06));
        prop_assert!(ids(&manifolds).windows(2).all(|ids| ids[0] != ids[1]));
    }
}

#[test]
fn a_spike_or_a_blade_stuck_in_a_seam_is_pushed_out() {
    let spike = Shape::convex_hull(&[[0.0; 3], [0.2, 1.0, 0.2], [-0.2, 1.0, 0.2], [0.0, 1.0, -0.3]]).unwrap();
    let manifolds = terrain(9, |_, _| 0.0).collide(&Solid::new(spike, FAR + DVec3::new(0.0, -0.05, 0.5)), 0.02);
    assert!(manifolds[0].normal == Vec3::Y && (deepest(&manifolds) + 0.05).abs() < 1e-6);

    let blade = Solid::new(cube(1.0), FAR + DVec3::Y * 0.69).turned([0.0, 0.0, std::f32::consts::FRAC_PI_4]);
    let manifolds = terrain(9, |x, z| -0.1 * x.hypot(z)).collide(&blade, 0.02);
    assert!(deepest(&manifolds) < -0.01 && manifolds.iter().all(|manifold| manifold.normal.y > 0.9), "{manifolds:?}");
}
