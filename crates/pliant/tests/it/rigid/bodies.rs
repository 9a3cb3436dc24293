//! Mass, free motion, forces, locks and kinematic targets.

use std::f32::consts::PI;

use pliant::glam::{DVec3, Mat3, Vec3};
use pliant::{AxisLocks, BodyKind, BodyShape, Pose, RigidBody, Shape, World, math};

use crate::support::*;

#[test]
fn mass_comes_from_the_shapes_and_inertia_follows_a_changed_mass() -> Outcome {
    let mut world = space();
    let weight = |x, density| BodyShape::new(Shape::sphere(0.5).unwrap()).position([x, 0.0, 0.0]).density(density);
    let id = world.add(RigidBody::dynamic(weight(0.0, 300.0)).shape(weight(4.0, 100.0)).user_data(7))?;
    let small = 100.0 * PI / 6.0;
    assert_near(world.body(id)?.mass(), 4.0 * small, 1e-5);
    assert_small(world.body(id)?.center_of_mass().distance(DVec3::X), 1e-6);

    world.body_mut(id)?.set_mass(8.0)?;
    let (own, parallel) = (0.4 * 8.0 * 0.25, 6.0 * 1.0 + 2.0 * 9.0);
    let expected = Mat3::from_diagonal(Vec3::new(own, own + parallel, own + parallel));
    assert!(world.body(id)?.inertia().unwrap().abs_diff_eq(expected, 1e-4));

    world.remove_shape(id, 0)?;
    assert_small(world.body(id)?.center_of_mass().distance(4.0 * DVec3::X), 1e-6);
    assert_eq!(world.user_data(id)?, 7);
    Ok(())
}

#[test]
fn a_free_fall_is_the_same_near_and_far_from_the_origin() -> Outcome {
    for start in [0.0, 1e7] {
        let mut world = World::new();
        let id = world.add(ball(0.1, [start; 3]).gravity_scale(0.5))?;
        run(&mut world, 60);
        assert_near(f64::from(start) - world.body(id)?.position().y, G / 4.0, 0.005);
    }
    Ok(())
}

#[test]
fn a_force_lasts_one_frame_however_long_and_an_impulse_acts_at_once() -> Outcome {
    for dt in [DT, 0.25] {
        let mut world = space();
        let id = world.add(ball(0.5, [0.0; 3]).mass(10.0))?;
        world.body_mut(id)?.add_force([20.0, 0.0, 0.0])?;
        world.body_mut(id)?.add_torque([0.0, 3.0, 0.0])?;
        (0..2).try_for_each(|_| world.step(dt))?;
        assert_near(world.body(id)?.velocity().x, 2.0 * dt, 1e-5);
        assert_near(world.body(id)?.angular_velocity().y, 3.0 * dt, 1e-5);

        let rim = world.body(id)?.position() + 0.5 * DVec3::Y;
        world.body_mut(id)?.apply_impulse_at([0.0, 0.0, 5.0], rim)?;
        assert_near(world.body(id)?.velocity().z, 0.5, 1e-6);
        assert_near(world.body(id)?.angular_velocity().x, 2.5, 1e-5);
    }
    Ok(())
}

#[test]
fn damping_decays_exponentially() -> Outcome {
    let mut world = space();
    let id = world.add(
        ball(1.0, [0.0; 3]).velocity(Vec3::X).angular_velocity(Vec3::Y).linear_damping(2.0).angular_damping(0.5),
    )?;
    run(&mut world, 60);
    assert_near(world.body(id)?.velocity().x, (-2f32).exp(), 1e-4);
    assert_near(world.body(id)?.angular_velocity().y, (-0.5f32).exp(), 1e-4);
    Ok(())
}

#[test]
fn a_tumbling_box_flips_and_keeps_its_momentum_and_energy() -> Outcome {
    let mut world = space();
    let id = world.add(block([1.0, 0.5, 0.1], [0.0; 3]).angular_velocity([0.1, 8.0, 0.1]))?;
    let measure = |world: &World| {
        let body = world.body(id).unwrap();
        let momentum = body.inertia().unwrap() * body.angular_velocity();
        (momentum, momentum.dot(body.angular_velocity()), body.pose().transform_vector(Vec3::Y).y)
    };
    let ((momentum, energy, _), mut lowest) = (measure(&world), 1.0f32);
    for _ in 0..300 {
        world.step(DT)?;
        let now = measure(&world);
        assert_small(now.0.distance(momentum), 1e-3 * momentum.length());
        assert_near(now.1, energy, 2e-3);
        lowest = lowest.min(now.2);
    }
    assert!(lowest < -0.9, "a spin about the middle axis is unstable");
    Ok(())
}

#[test]
fn locks_keep_a_body_in_its_plane_through_contacts() -> Outcome {
    let (mut world, _) = with_floor();
    let locks = AxisLocks::TRANSLATION_Z | AxisLocks::ROTATION_X | AxisLocks::ROTATION_Y;
    world.add(RigidBody::fixed(Shape::sphere(0.5)?).position([0.3, 0.0, 0.2]))?;
    let id = world.add(block([0.4; 3], [-0.1, 1.5, 0.0]).locks(locks).velocity([0.0, 0.0, 5.0]))?;
    run(&mut world, 180);
    let pose = world.body(id)?.pose();
    assert_eq!((pose.translation.z, pose.rotation.x, pose.rotation.y), (0.0, 0.0, 0.0));
    assert_near(pose.translation.y, 0.2, 0.01);
    Ok(())
}

#[test]
fn a_kinematic_platform_reaches_its_targets_and_carries_a_stack_without_jitter() -> Outcome {
    for rate in [30.0, 60.0] {
        let mut world = World::new();
        let platform = world.add(RigidBody::kinematic(Shape::cuboid([3.0, 0.2, 3.0])?).position([0.0, -0.1, 0.0]))?;
        let boxes = [0.1, 0.3, 0.5].map(|y| world.add(block([1.0, 0.2, 1.0], [0.5, y, 0.0])).unwrap());
        for frame in 1..=3 * rate as u32 {
            let wave = 1.0 - (2.0 * f64::from(frame) / rate).cos();
            let target =
                Pose::new([0.3 * wave, 0.3 * wave - 0.1, 0.0], math::from_angles([0.0, 0.3 * wave as f32, 0.0]));
            world.body_mut(platform)?.set_target(target)?;
            world.step(1.0 / rate as f32)?;
            assert_small(world.body(platform)?.position().distance(target.translation), 1e-12);
            let offset = target.inverse_transform_point(world.body(boxes[2])?.position());
            assert_small(offset.y - 0.6, 0.002);
            assert_small(offset.distance(Vec3::new(0.5, 0.6, 0.0)), 0.003);
        }
    }
    Ok(())
}

#[test]
fn a_kinematic_body_that_starts_or_turns_back_at_once_strikes_with_its_own_speed() -> Outcome {
    let mut world = space();
    let piston = world.add(RigidBody::kinematic(Shape::cuboid([1.0; 3])?))?;
    let [right, left] = [1.0, -1.0].map(|x| world.add(ball(0.5, [x, 0.0, 0.0])).unwrap());
    for x in [0.05, 0.1, 0.0, -0.1] {
        world.body_mut(piston)?.set_target(Pose::from_translation([x, 0.0, 0.0]))?;
        world.step(DT)?;
    }
    assert_near(world.body(right)?.velocity().x, 3.0, 0.01);
    assert_near(world.body(left)?.velocity().x, -6.0, 0.01);
    Ok(())
}

#[test]
fn a_turntable_keeps_its_load_until_friction_cannot() -> Outcome {
    // Friction holds up to the square root of 0.5 g / r, which is 2.2 rad/s.
    for (spin, holds) in [(0.5, true), (1.8, true), (2.5, false)] {
        let mut world = World::new();
        world.add(RigidBody::kinematic(Shape::cuboid([9.0, 0.2, 9.0])?).angular_velocity([0.0, spin, 0.0]))?;
        let id = world
            .add(block([0.2; 3], [1.0, 0.2, 0.0]).velocity([0.0, 0.0, -spin]).angular_velocity([0.0, spin, 0.0]))?;
        run(&mut world, 300);
        let drift = world.body(id)?.position().with_y(0.0).length() - 1.0;
        assert_eq!(drift.abs() < 0.005, holds, "{drift} m at {spin} rad/s");
    }
    Ok(())
}

#[test]
fn a_body_can_change_its_kind() -> Outcome {
    let (mut world, _) = with_floor();
    let shelf = world.add(RigidBody::fixed(Shape::cuboid([1.0; 3])?).position([0.0, 2.0, 0.0]))?;
    let vase = world.add(block([0.2; 3], [0.0, 2.6, 0.0]))?;
    run(&mut world, 60);
    assert!(world.is_sleeping(vase)?);
    world.set_body_kind(shelf, BodyKind::Dynamic)?;
    run(&mut world, 120);
    assert_near(world.body(vase)?.position().y, 1.1, 0.005);

    world.set_body_kind(shelf, BodyKind::Kinematic)?;
    world.body_mut(shelf)?.set_velocity([0.0, 0.5, 0.0])?;
    run(&mut world, 60);
    assert_near(world.body(vase)?.position().y, 1.6, 0.005);
    Ok(())
}
