//! Continuous collision.

use pliant::glam::Vec3;
use pliant::{CombineMode, Material, RigidBody, Shape};

use crate::support::*;

fn walls() -> [Shape; 2] {
    let corners = [[0.0, -4.0, -4.0], [0.0, 4.0, -4.0], [0.0, 4.0, 4.0], [0.0, -4.0, 4.0]];
    [Shape::cuboid([0.02, 8.0, 8.0]).unwrap(), Shape::triangle_mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap()]
}

#[test]
fn no_bullet_passes_a_thin_wall() -> Outcome {
    for wall in walls() {
        for bullet in [Shape::sphere(0.005)?, Shape::cuboid([0.05, 0.02, 0.03])?, Shape::capsule(0.01, 0.2)?] {
            for (speed, spin) in [(31.0, 0.0), (157.0, 0.0), (173.0, 40.0), (900.0, 300.0), (5000.0, 0.0)] {
                let mut world = space();
                world.add(RigidBody::fixed(&wall).position([10.0, 0.0, 0.0]))?;
                let body =
                    RigidBody::dynamic(&bullet).velocity([speed, 0.0, 0.0]).angular_velocity([0.0, 0.3 * spin, spin]);
                let (id, mut farthest) = (world.add(body)?, 0.0f64);
                for _ in 0..30 {
                    world.step(DT)?;
                    let place = world.body(id)?.position();
                    if place.y.abs().max(place.z.abs()) > 3.8 {
                        break;
                    }
                    farthest = farthest.max(place.x);
                }
                let name = (bullet.name(), wall.name());
                assert!(farthest < 10.0 && (spin > 0.0 || farthest > 9.9), "{name:?} at {speed} m/s got to {farthest}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_bullet_hands_its_momentum_to_a_thin_free_plate() -> Outcome {
    let mut world = space();
    let plate = world.add(block([0.01, 1.0, 1.0], [7.0, 0.0, 0.0]).mass(0.99))?;
    world.add(ball(0.005, [0.0; 3]).mass(0.01).velocity([400.0, 0.0, 0.0]))?;
    run(&mut world, 10);
    assert_near(world.body(plate)?.velocity().x, 4.0, 0.02);
    Ok(())
}

#[test]
fn a_near_miss_is_not_deflected() -> Outcome {
    for post in [Shape::sphere(0.5)?, Shape::cuboid([1.0; 3])?] {
        let mut world = space();
        world.add(RigidBody::fixed(post).position([10.0, 0.0, 0.0]))?;
        let id = world.add(ball(0.03, [0.0, 0.54, 0.0]).velocity([170.0, 0.0, 0.0]))?;
        run(&mut world, 10);
        assert_eq!(world.body(id)?.velocity(), Vec3::X * 170.0);
    }
    Ok(())
}

#[test]
fn a_ricochet_stays_between_two_walls() -> Outcome {
    for wall in walls() {
        let mut world = space();
        let steel = world.add(Material::builder().restitution(1.0).restitution_combine(CombineMode::Max).build()?)?;
        for x in [-0.5, 0.5] {
            world.add(RigidBody::fixed(&wall).position([x, 0.0, 0.0]))?;
        }
        let id = world.add(ball(0.02, [0.0; 3]).velocity([300.0, 0.0, 0.0]).material(steel))?;
        for _ in 0..60 {
            world.step(DT)?;
            assert_small(world.body(id)?.position().x, 0.5);
            assert_small(world.body(id)?.velocity().length(), 301.0);
        }
    }
    Ok(())
}

#[test]
fn a_fast_kinematic_bat_does_not_miss() -> Outcome {
    let mut world = space();
    let bat = world.add(RigidBody::kinematic(Shape::cuboid([0.02, 1.0, 1.0])?).velocity([90.0, 0.0, 0.0]))?;
    let id = world.add(ball(0.03, [4.0, 0.0, 0.0]))?;
    run(&mut world, 10);
    assert!(world.body(id)?.position().x > world.body(bat)?.position().x);
    assert_near(world.body(id)?.velocity().x, 90.0, 0.01);
    Ok(())
}
