//! Every shape against every other, triangle meshes and compounds.

use std::f32::consts::FRAC_PI_2;

use pliant::glam::Vec3;
use pliant::{BodyShape, FilterData, Material, RigidBody, Shape, SurfaceMesh, World, math};

use crate::support::*;

fn hull_box([x, y, z]: [f32; 3]) -> Shape {
    let corner =
        |k: u32| [(x, 1), (y, 2), (z, 4)].map(|(side, bit)| if k & bit == 0 { -0.5 * side } else { 0.5 * side });
    Shape::convex_hull(&Vec::from_iter((0..8).map(corner))).unwrap()
}

/// Each is 0.4 m high.
fn movers() -> [BodyShape; 4] {
    let lying = BodyShape::new(Shape::capsule(0.2, 0.5).unwrap()).rotation(math::from_angles([FRAC_PI_2, 0.0, 0.0]));
    [
        Shape::sphere(0.2).unwrap().into(),
        Shape::cuboid([0.6, 0.4, 0.5]).unwrap().into(),
        lying,
        hull_box([0.6, 0.4, 0.5]).into(),
    ]
}

/// 12 m square around the origin, in cells of 0.3 m.
fn mesh_floor() -> BodyShape {
    let grid = SurfaceMesh::grid([12.0, 12.0], [41, 41]).unwrap();
    BodyShape::new(Shape::triangle_mesh(grid.positions(), grid.triangles()).unwrap()).position([-6.0, 0.0, -6.0])
}

#[test]
fn every_shape_comes_to_rest_on_every_floor() -> Outcome {
    let sunk = |shape| BodyShape::new(shape).position([0.0, -0.5, 0.0]);
    for floor in
        [Shape::plane().into(), sunk(Shape::cuboid([9.0, 1.0, 9.0])?), sunk(hull_box([9.0, 1.0, 9.0])), mesh_floor()]
    {
        for mover in movers() {
            let mut world = World::new();
            world.add(RigidBody::fixed(floor.clone()))?;
            let id = world.add(RigidBody::dynamic(mover).position([0.1, 1.0, 0.07]).mass(3.0))?;
            run(&mut world, 90);
            assert_near(world.body(id)?.position().y, 0.2, 0.005);
            assert_near(world.contacts_of(id)?.map(|contact| contact.force().y).sum::<f32>(), 3.0 * G, 0.01);
            assert!(world.is_sleeping(id)?, "{floor:?}");
        }
    }
    Ok(())
}

#[test]
fn nothing_bumps_on_a_meshs_inner_edges() -> Outcome {
    let floor = mesh_floor();
    for mover in movers() {
        for velocity in [Vec3::new(4.0, 0.0, 1.3), Vec3::new(-0.5, 0.0, 0.0), Vec3::new(3.0, 0.0, 3.0)] {
            let mut world = World::new();
            let ice = world.add(Material::builder().disable_friction(true).build()?)?;
            world.add(RigidBody::fixed(floor.clone()).material(ice))?;
            let id = world.add(RigidBody::dynamic(mover.clone()).position([0.0, 0.2, 0.0]).velocity(velocity))?;
            for _ in 0..60 {
                world.step(DT)?;
                assert_small(world.body(id)?.velocity().distance(velocity), 0.02);
                assert_small(world.body(id)?.position().y - 0.2, 5e-4);
            }
        }
    }
    Ok(())
}

#[test]
fn boxes_come_to_rest_on_uneven_ground_without_sinking_into_its_ridges() -> Result<(), Box<dyn std::error::Error>> {
    let height = |x: f32, z: f32| 0.08 * (3.0 * x).sin() * (2.0 * z).cos();
    let grid = SurfaceMesh::grid([12.0, 12.0], [31, 31])?;
    let vertices = Vec::from_iter(grid.positions().iter().map(|&[x, _, z]| [x, height(x, z), z]));
    let mut world = World::new();
    world.add(RigidBody::fixed(Shape::triangle_mesh(&vertices, grid.triangles())?))?;
    let boxes = Vec::from_iter((0..36).map(|k| {
        let (size, place) = ([[0.4, 0.3, 0.25], [0.7, 0.03, 0.2], [1.2, 0.3, 0.9]][k % 3], [k % 6, k / 6]);
        let [x, z] = place.map(|index| 1.5 + 1.77 * index as f32);
        world.add(block(size, [x, 0.3, z]).rotation(math::from_angles([0.0, k as f32, 0.0]))).unwrap()
    }));
    run(&mut world, 240);
    assert_eq!(boxes.iter().filter(|&&id| !world.is_sleeping(id).unwrap()).count(), 0);
    world.contacts().flat_map(|contact| contact.points()).for_each(|point| assert_small(point.separation, 1e-3));
    Ok(())
}

#[test]
fn a_fast_roller_keeps_its_speed() -> Outcome {
    for speed in [1.0, 10.0, 20.0, 40.0] {
        let (mut world, _) = with_floor();
        let roller = RigidBody::dynamic(movers()[2].clone()).position([0.0, 0.2, 0.0]);
        let id = world.add(roller.velocity([speed, 0.0, 0.0]).angular_velocity([0.0, 0.0, -speed / 0.2]))?;
        run(&mut world, 300);
        assert_near(world.body(id)?.velocity().x, speed, 0.01);
    }
    Ok(())
}

#[test]
fn a_kinematic_mesh_lifts_what_lies_on_it() -> Outcome {
    let mut world = World::new();
    world.add(RigidBody::kinematic(mesh_floor()).velocity([0.0, 1.0, 0.0]))?;
    let id = world.add(block([0.4; 3], [0.0, 0.2, 0.0]))?;
    run(&mut world, 60);
    assert_near(world.body(id)?.position().y, 1.2, 0.002);
    Ok(())
}

#[test]
fn each_shape_of_a_compound_has_its_own_material_and_filter() -> Outcome {
    let (mut world, _) = with_floor();
    let foam = world.add(Material::builder().restitution(-1000.0).damping(60.0).build()?)?;
    let foot = |x, y| BodyShape::new(Shape::sphere(0.2).unwrap()).position([x, y, 0.0]);
    let ghost = foot(0.0, -0.2).filter(FilterData::new(1, 0));
    let body = RigidBody::dynamic(foot(-1.0, 0.2)).shape(foot(1.0, 0.2).material(foam)).shape(ghost);
    let id = world.add(body.mass(4.0))?;
    run(&mut world, 180);
    let heights = Vec::from_iter(world.body(id)?.shapes().map(|shape| shape.pose().translation.y));
    assert_near(heights[0], 0.2, 0.002);
    assert_near(0.2 - heights[1], 2.0 * G / 1000.0, 0.02);
    assert!(world.contacts_of(id)?.all(|contact| contact.shapes()[0] != 2));
    Ok(())
}
