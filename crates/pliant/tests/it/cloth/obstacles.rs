//! Vertices against static and kinematic primitives.

use pliant::glam::{DVec3, Quat};
use pliant::{Cloth, Collision, EventKind, Material, Pose, RigidBody, Shape};

use super::{curtain, loose, positions, vacuum};
use crate::support::{DT, G, Outcome, assert_near, assert_small, run};

#[test]
fn it_rests_half_a_thickness_off_the_floor_with_its_weight_on_it() -> Outcome {
    let mut world = vacuum();
    let floor = world.add(RigidBody::fixed(Shape::plane()))?;
    let cloth = world.add(loose(6, 0.1).thickness(0.01).collision(Collision::Vertices))?;
    let mut touches = 0;
    for _ in 0..90 {
        world.step(DT)?;
        touches += world.events().iter().filter(|event| event.kind == EventKind::TouchFound).count();
    }
    positions(&world, cloth).iter().for_each(|point| assert_near(point.y, 0.005, 0.02));
    assert_near(world.contacts_of(floor)?.map(|contact| contact.force().y).sum::<f32>(), -0.2 * G, 0.01);
    assert_eq!(touches, 1);
    assert!(world.is_sleeping(cloth)?);
    Ok(())
}

#[test]
fn friction_follows_coulomb() -> Outcome {
    for (slope, friction) in [(0.3f32, 0.5), (0.6, 0.5), (0.3, 0.0)] {
        let mut world = vacuum();
        world.set_gravity([G * slope.sin(), -G * slope.cos(), 0.0])?;
        let material = world.add(Material::builder().friction(friction).build()?)?;
        world.add(RigidBody::fixed(Shape::plane()).material(material))?;
        let cloth = world.add(loose(5, 0.001).material(material).collision(Collision::Vertices))?;
        run(&mut world, 60);
        let expected = G * (slope.sin() - friction * slope.cos()).max(0.0);
        assert_small(world.cloth(cloth)?.velocity().x - expected, 0.01);
    }
    Ok(())
}

#[test]
fn no_vertex_enters_a_primitive() -> Outcome {
    let shapes = [Shape::sphere(0.2)?, Shape::capsule(0.2, 0.4)?, Shape::cuboid([0.4; 3])?];
    for (shape, speed) in shapes.iter().flat_map(|shape| [(shape, 0.0), (shape, 40.0)]) {
        let mut world = vacuum();
        world.add(RigidBody::fixed(shape.clone()).rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)))?;
        let cloth = world.add(loose(15, 0.3).velocity([0.0, -speed, 0.0]).collision(Collision::Vertices))?;
        for _ in 0..if speed > 0.0 { 2 } else { 40 } {
            world.step(DT)?;
            // Each of the shapes holds this ball.
            assert!(positions(&world, cloth).iter().all(|point| point.length() > 0.2));
        }
        assert!(positions(&world, cloth)[15 * 15 / 2].y > 0.15, "it fell through a {} at {speed} m/s", shape.name());
    }
    Ok(())
}

#[test]
fn a_kinematic_body_pushes_it_between_frames_too() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(Cloth::new(&curtain(17)).collision(Collision::Vertices))?;
    let start = DVec3::new(0.5, -0.5, -0.3);
    let ball = world.add(RigidBody::kinematic(Shape::sphere(0.15)?).position(start))?;
    // In one frame it goes from wholly before the curtain to wholly behind.
    world.body_mut(ball)?.set_target(Pose::new(start + DVec3::Z * 0.5, Quat::IDENTITY))?;
    world.step(DT)?;
    assert!(world.cloth(cloth)?.position(17 * 17 / 2)?.z > 0.2);
    Ok(())
}

#[test]
fn triggers_see_it_come_and_go() -> Outcome {
    let mut world = vacuum();
    world.add(RigidBody::fixed(Shape::sphere(0.1)?).trigger(true))?;
    let cloth = world.add(loose(2, 0.3))?;
    let mut kinds = Vec::new();
    for _ in 0..40 {
        world.step(DT)?;
        kinds.extend(world.events().iter().map(|event| event.kind));
    }
    assert_eq!(kinds, [EventKind::TriggerEnter, EventKind::TriggerExit]);
    assert_near(world.cloth(cloth)?.velocity().y, -G * 40.0 * DT, 1e-4);
    Ok(())
}
