//! Joints, their limits and motors, and the forces that they report.

use std::f32::consts::TAU;

use pliant::glam::{DVec3, Vec3};
use pliant::{Joint, Motor, Reason, World};

use crate::support::*;

/// The mean time between the downward zero crossings of `measure` over ten seconds, and its last greatest value.
fn oscillation(world: &mut World, measure: impl Fn(&World) -> f64) -> (f64, f64) {
    let values = Vec::from_iter((0..600).map(|_| {
        run(world, 1);
        measure(world)
    }));
    let falls = values.windows(2).zip(0..).filter(|(pair, _)| pair[0] > 0.0 && pair[1] <= 0.0);
    let times = Vec::from_iter(falls.map(|(pair, k)| (f64::from(k) + pair[0] / (pair[0] - pair[1])) / 60.0));
    ((times[times.len() - 1] - times[0]) / (times.len() - 1) as f64, values[400..].iter().copied().fold(0.0, f64::max))
}

#[test]
fn pendulums_keep_their_period_and_their_swing() -> Outcome {
    for (arm, radius) in [(1.0, 0.1), (0.1, 0.03), (2.0, 0.01)] {
        for kind in 0..3 {
            let (mut world, (sin, cos)) = (World::new(), 0.2f32.sin_cos());
            let bob = world.add(ball(radius, [arm * sin, -arm * cos, 0.0]))?;
            let (center, own_inertia) = (world.body(bob)?.position(), 0.4 * radius * radius);
            let (joint, own_inertia) = match kind {
                0 => (Joint::ball(bob, [0.0; 3]), own_inertia),
                1 => (Joint::hinge(bob, [0.0; 3], Vec3::Z), own_inertia),
                _ => (Joint::distance(bob, center, [0.0; 3]), 0.0),
            };
            world.add(joint)?;
            let (period, swing) = oscillation(&mut world, |world| world.body(bob).unwrap().position().x);
            assert_near(period, TAU * ((arm * arm + own_inertia) / (G * arm)).sqrt() * (1.0 + 0.04 / 16.0), 0.003);
            assert_near(swing, arm * sin, 0.1);
        }
    }
    Ok(())
}

#[test]
fn a_fixed_joint_reports_the_weight_and_its_moment() -> Outcome {
    let mut world = World::new();
    let beam = world.add(block([2.0, 0.1, 0.1], [1.0, 0.0, 0.0]).mass(5.0))?;
    let lamp = world.add(ball(0.1, [2.0, 0.0, 0.0]).mass(1.0))?;
    let (root, tip) =
        (world.add(Joint::fixed(beam, [0.0; 3]))?, world.add(Joint::fixed(lamp, [2.0, 0.0, 0.0]).to(beam))?);
    run(&mut world, 120);
    assert_small(world.body(lamp)?.position().y, 0.002);
    assert_near(world.joint(root)?.force().y, 6.0 * G, 0.005);
    assert_near(world.joint(root)?.torque().z, 7.0 * G, 0.005);
    assert_near(world.joint(tip)?.force().y, G, 0.005);
    Ok(())
}

#[test]
fn a_slider_runs_along_its_axis_to_its_limit() -> Outcome {
    let mut world = World::new();
    let cart = world.add(block([0.3; 3], [0.0; 3]).mass(2.0).angular_velocity([1.0; 3]))?;
    let rail = world.add(Joint::slider(cart, [0.0; 3], [4.0, -3.0, 0.0]).limits(-1.0, 2.0))?;
    run(&mut world, 30);
    assert_near(world.body(cart)?.velocity().length(), 0.6 * G * 0.5, 1e-3);
    assert_near(world.joint(rail)?.force().length(), 0.8 * 2.0 * G, 1e-3);
    run(&mut world, 60);
    assert_near(world.joint(rail)?.coordinate(), 2.0, 1e-3);
    assert_small(world.body(cart)?.position().distance(DVec3::new(1.6, -1.2, 0.0)), 1e-3);
    assert_small(world.body(cart)?.rotation().xyz().length(), 1e-4);
    Ok(())
}

#[test]
fn a_hinge_rests_on_a_limit_that_can_be_moved() -> Outcome {
    let mut world = World::new();
    let flap = world.add(block([1.0, 0.05, 0.5], [0.5, 0.0, 0.0]).mass(4.0))?;
    let hinge = world.add(Joint::hinge(flap, [0.0; 3], Vec3::Z).limits(-0.5, 0.1))?;
    for angle in [-0.5f32, -1.0] {
        world.joint_mut(hinge)?.set_limits(angle, 0.1)?;
        run(&mut world, 90);
        assert_near(world.joint(hinge)?.coordinate(), angle, 2e-3);
        assert_near(world.joint(hinge)?.torque().z, 4.0 * G * 0.5 * angle.cos(), 0.01);
    }
    Ok(())
}

#[test]
fn a_motor_spins_a_wheel_up_with_its_greatest_torque_and_then_keeps_its_speed() -> Outcome {
    let mut world = World::new();
    let wheel = world.add(ball(0.5, [0.0; 3]).mass(10.0))?;
    let axle = world.add(Joint::hinge(wheel, [0.0; 3], Vec3::X).motor(Motor::speed(20.0).max_force(10.0)))?;
    run(&mut world, 60);
    assert_near(world.body(wheel)?.angular_velocity().x, 10.0, 1e-3);
    run(&mut world, 120);
    assert_near(world.body(wheel)?.angular_velocity().x, 20.0, 1e-4);
    assert_near(world.joint(axle)?.coordinate(), 40.0, 5e-3);
    Ok(())
}

#[test]
fn a_motor_lifts_only_what_it_has_the_force_for() -> Outcome {
    for (force, speed) in [(30.0, 0.5), (10.0, 5.0 - G)] {
        let mut world = World::new();
        let load = world.add(block([0.3; 3], [0.0; 3]).mass(2.0))?;
        world.add(Joint::slider(load, [0.0; 3], Vec3::Y).motor(Motor::speed(0.5).max_force(force)))?;
        run(&mut world, 60);
        assert_near(world.body(load)?.velocity().y, speed, 1e-3);
    }
    Ok(())
}

#[test]
fn a_spring_motor_swings_about_its_sag() -> Outcome {
    let mut world = World::new();
    let load = world.add(block([0.3; 3], [0.0; 3]).mass(2.0))?;
    let spring = world.add(Joint::slider(load, [0.0; 3], Vec3::Y).motor(Motor::spring(0.1, 50.0, 0.0)))?;
    let rest = f64::from(0.1 - 2.0 * G / 50.0);
    let (period, _) = oscillation(&mut world, |world| f64::from(world.joint(spring).unwrap().coordinate()) - rest);
    assert_near(period, TAU * (2.0f32 / 50.0).sqrt(), 0.002);
    Ok(())
}

#[test]
fn a_rope_is_slack_until_it_is_taut() -> Outcome {
    let mut world = World::new();
    let bob = world.add(ball(0.1, [0.0, -0.5, 0.0]).mass(3.0))?;
    let rope = world.add(Joint::distance(bob, [0.0, -0.5, 0.0], [0.0; 3]).limits(0.0, 2.0))?;
    run(&mut world, 20);
    assert_eq!(world.joint(rope)?.force(), Vec3::ZERO);
    run(&mut world, 60);
    assert_near(world.body(bob)?.position().y, -2.0, 1e-3);
    assert_near(world.joint(rope)?.force().y, 3.0 * G, 1e-3);
    Ok(())
}

#[test]
fn a_swinging_chain_holds_a_heavy_end() -> Outcome {
    let (mut world, mut last, mut joints) = (World::new(), None, Vec::new());
    for k in 0..10 {
        let link = world.add(block([0.3, 0.1, 0.1], [0.3 * k as f32 + 0.15, 0.0, 0.0]).mass(if k == 9 {
            50.0
        } else {
            1.0
        }))?;
        joints.push(world.add(Joint::ball(link, [0.3 * f64::from(k), 0.0, 0.0]).to(last))?);
        last = Some(link);
    }
    for _ in 0..240 {
        world.step(DT)?;
        let gaps = joints.iter().map(|&joint| world.joint(joint).unwrap().anchors()).map(|[a, b]| a.distance(b));
        assert_small(gaps.sum::<f64>(), 0.02 * 3.0);
    }
    Ok(())
}

#[test]
fn joined_bodies_keep_their_momentum_and_collide_again_once_parted() -> Outcome {
    let mut world = space();
    let a = world.add(ball(0.5, [0.0; 3]).mass(1.0).velocity([0.0, 4.0, 0.0]))?;
    let b = world.add(ball(0.5, [0.6, 0.0, 0.0]).mass(3.0))?;
    let joint = world.add(Joint::fixed(a, [0.3, 0.0, 0.0]).to(b))?;
    let distance = |world: &World| world.body(a).unwrap().position().distance(world.body(b).unwrap().position());
    run(&mut world, 60);
    assert_near(distance(&world), 0.6, 1e-3);
    assert_small((world.body(a)?.velocity() + 3.0 * world.body(b)?.velocity()).distance(4.0 * Vec3::Y), 1e-4);
    assert_eq!(world.explain(a, b)?.reason, Reason::Joint);

    world.remove(joint)?;
    run(&mut world, 20);
    assert!(distance(&world) > 0.99);
    Ok(())
}
