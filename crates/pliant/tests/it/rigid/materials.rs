//! Friction, restitution and compliant contacts.

use std::f32::consts::PI;

use pliant::{BodyId, CombineMode, Error, Material, MaterialBuilder, MaterialId, RigidBody, Shape, World};

use crate::support::*;

/// `body` on a floor, both of one material, with gravity tilted towards +x.
fn on_slope(material: MaterialBuilder, degrees: f32, body: RigidBody) -> Result<(World, BodyId, MaterialId), Error> {
    let mut world = World::new();
    let (material, (sin, cos)) = (world.add(material.build()?)?, degrees.to_radians().sin_cos());
    world.set_gravity([G * sin, -G * cos, 0.0])?;
    world.add(RigidBody::fixed(Shape::plane()).material(material))?;
    let body = world.add(body.material(material))?;
    Ok((world, body, material))
}

fn slab(size: f32) -> RigidBody {
    block([size, 0.2 * size, size], [0.0, 0.1 * size, 0.0])
}

/// Along x, over one second after the first half.
fn acceleration(world: &mut World, body: BodyId, rate: u32) -> f32 {
    let [before, after] = [rate / 2, rate].map(|frames| {
        (0..frames).for_each(|_| world.step(1.0 / rate as f32).unwrap());
        world.body(body).unwrap().velocity().x
    });
    after - before
}

#[test]
fn static_friction_holds_up_to_its_angle_and_dynamic_friction_brakes_beyond() -> Outcome {
    let material = Material::builder().static_friction(0.7).dynamic_friction(0.3);
    for (size, rate) in [(1.0, 60), (0.05, 60), (10.0, 30), (1.0, 20), (0.3, 240)] {
        // The angle of friction is 35°.
        let (mut world, body, _) = on_slope(material, 34.0, slab(size))?;
        assert_small(acceleration(&mut world, body, rate), 1e-3);
        assert_small(world.body(body)?.position().x, 1e-3);

        let (mut world, body, _) = on_slope(material, 37.0, slab(size))?;
        let (sin, cos) = 37f32.to_radians().sin_cos();
        assert_near(acceleration(&mut world, body, rate), G * (sin - 0.3 * cos), 0.01);
    }
    Ok(())
}

#[test]
fn a_sliding_box_stops_on_its_line_where_its_energy_is_spent() -> Outcome {
    let (mut world, body, _) = on_slope(Material::builder().friction(0.4), 0.0, slab(1.0).velocity([3.0, 0.0, 4.0]))?;
    run(&mut world, 120);
    let (end, way) = (world.body(body)?.position(), 25.0 / (2.0 * 0.4 * G));
    assert_near(end.x, 0.6 * way, 0.01);
    assert_near(end.z, 0.8 * way, 0.01);
    Ok(())
}

#[test]
fn round_bodies_roll_as_their_inertia_says_or_slip_without_friction() -> Outcome {
    let down = G * 20f32.to_radians().sin();
    for (radius, mass) in [(0.1, 7.0), (0.01, 0.004), (3.0, 1e5)] {
        let sphere = ball(radius, [0.0, radius, 0.0]).mass(mass);
        let (mut world, body, _) = on_slope(Material::builder(), 20.0, sphere.clone())?;
        assert_near(acceleration(&mut world, body, 60), 5.0 / 7.0 * down, 0.01);
        assert_near(world.body(body)?.angular_velocity().z * radius, -world.body(body)?.velocity().x, 0.01);

        let (mut world, body, _) = on_slope(Material::builder().disable_friction(true), 20.0, sphere)?;
        assert_near(acceleration(&mut world, body, 60), down, 1e-3);
    }
    Ok(())
}

#[test]
fn a_material_can_change_under_a_sleeping_body() -> Outcome {
    let (mut world, body, material) = on_slope(Material::builder(), 10.0, slab(1.0))?;
    run(&mut world, 60);
    assert!(world.is_sleeping(body)?);
    world.update_material(material, Material::builder().friction(0.0).build()?)?;
    assert_near(acceleration(&mut world, body, 60), G * 10f32.to_radians().sin(), 1e-3);
    Ok(())
}

#[test]
fn a_rebound_reaches_the_square_of_the_combined_restitution() -> Outcome {
    let modes =
        [(CombineMode::Average, 0.65), (CombineMode::Min, 0.5), (CombineMode::Multiply, 0.4), (CombineMode::Max, 0.8)];
    for (mode, restitution) in modes {
        for (height, rate) in [(2.0, 60.0), (0.5, 60.0), (1.3, 30.0), (11.0, 144.0)] {
            for body in [ball(0.1, [0.0, height + 0.1, 0.0]), block([0.5, 0.2, 0.3], [0.0, height + 0.1, 0.0])] {
                let mut world = World::new();
                let a = world.add(Material::builder().restitution(0.8).build()?)?;
                let b = world.add(Material::builder().restitution(0.5).restitution_combine(mode).build()?)?;
                world.add(RigidBody::fixed(Shape::plane()).material(a))?;
                let body = world.add(body.material(b))?;
                (0..(rate * (2.0 * height / G).sqrt()) as u32 + 2).try_for_each(|_| world.step(1.0 / rate))?;
                let body = world.body(body)?;
                let apex = body.position().y as f32 - 0.1 + body.velocity().y.powi(2) / (2.0 * G);
                assert_near(apex, restitution * restitution * height, 0.04);
                assert_small(body.angular_velocity().length(), 0.05);
            }
        }
    }
    Ok(())
}

#[test]
fn a_collision_keeps_momentum_and_parts_by_the_restitution() -> Outcome {
    for restitution in [0.0, 0.5, 1.0] {
        let mut world = space();
        let material = world.add(Material::builder().restitution(restitution).build()?)?;
        let a = world.add(ball(0.5, [0.0; 3]).mass(1.0).velocity([4.0, 0.0, 0.0]).material(material))?;
        let b = world.add(ball(0.5, [1.53, 0.0, 0.0]).mass(3.0).material(material))?;
        run(&mut world, 30);
        let (a, b) = (world.body(a)?.velocity().x, world.body(b)?.velocity().x);
        assert_near(a + 3.0 * b, 4.0, 1e-5);
        assert_small(b - a - 4.0 * restitution, 0.02);
    }
    Ok(())
}

#[test]
fn a_spring_sinks_and_overshoots_as_a_damped_oscillator() -> Outcome {
    let cases = [(1000.0, 40.0, 1.0), (1000.0, 40.0, 3.0), (2e4, 100.0, 5.0), (300.0, 10.0, 0.5), (1e6, 1e4, 400.0)];
    for (stiffness, damping, mass) in cases {
        for per_mass in [false, true] {
            // Per unit of mass, these make the same spring.
            let scale = if per_mass { 1.0 / mass } else { 1.0 };
            let material = Material::builder().restitution(-stiffness * scale).damping(damping * scale);
            let body = ball(0.5, [0.0, 0.5, 0.0]).mass(mass);
            let (mut world, body, _) = on_slope(material.acceleration_spring(per_mass), 0.0, body)?;
            let (mut depth, mut deepest) = (0.0, 0.0f64);
            for _ in 0..600 {
                world.step(1.0 / 240.0)?;
                depth = 0.5 - world.body(body)?.position().y;
                deepest = deepest.max(depth);
            }
            let (rest, ratio) = (mass * G / stiffness, damping / (2.0 * (stiffness * mass).sqrt()));
            assert_near(depth, rest, 0.01);
            assert_near(deepest, rest * (1.0 + (-PI * ratio / (1.0 - ratio * ratio).sqrt()).exp()), 0.06);
        }
    }
    Ok(())
}

#[test]
fn each_corner_of_a_box_is_a_spring_that_never_pulls() -> Outcome {
    let foam = Material::builder().restitution(-1000.0).damping(100.0);
    let (mut world, body, _) = on_slope(foam, 0.0, slab(1.0).mass(8.0))?;
    run(&mut world, 120);
    assert_near(0.1 - world.body(body)?.position().y, 8.0 * G / 4000.0, 0.01);
    world.body_mut(body)?.set_velocity([0.0, 5.0, 0.0])?;
    run(&mut world, 6);
    assert_near(world.body(body)?.velocity().y, 5.0 - G * 0.1, 1e-3);
    Ok(())
}
