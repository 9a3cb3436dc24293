//! Cloth against rigid bodies of every shape, mass and speed.

use pliant::glam::{Quat, Vec3};
use pliant::{Collision, PairFilter, PairFlags, RigidBody, Shape, ShellMaterial, Verdict};

use super::*;
use crate::support::*;

#[test]
fn a_hammock_bears_the_weight_of_every_shape_between_its_vertices() -> Outcome {
    let gem = [[0.0, 0.03, 0.0], [0.03, -0.02, 0.0], [-0.02, -0.02, 0.03], [-0.02, -0.02, -0.03]];
    for shape in
        [Shape::sphere(0.02)?, Shape::capsule(0.02, 0.01)?, Shape::cuboid([0.04; 3])?, Shape::convex_hull(&gem)?]
    {
        let (mut world, name) = (vacuum(), shape.name());
        let cloth = world.add(hammock(6))?;
        let body = world.add(RigidBody::dynamic(shape).position([0.02, 0.05, -0.03]).mass(0.1).damping(5.0))?;
        run(&mut world, 90);
        assert!(world.body(body)?.center_of_mass().y > -0.02, "{name}");
        assert_near(force_on(&world, body, cloth).y, 0.1 * G, 0.05);
        assert_eq!(force_on(&world, cloth, body), -force_on(&world, body, cloth));
    }
    Ok(())
}

#[test]
fn a_small_ball_slips_through_cloth_whose_vertices_alone_collide() -> Outcome {
    let mut world = vacuum();
    world.add(hammock(6).collision(Collision::Vertices))?;
    let body = world.add(ball(0.02, [0.0, 0.05, 0.0]))?;
    run(&mut world, 30);
    assert_near(world.body(body)?.velocity().y, -0.5 * G, 1e-3);
    Ok(())
}

#[test]
fn a_heavy_ball_is_caught_and_never_rises_above_its_start() -> Outcome {
    for (cloth, radius, mass) in
        [(hammock(10), 0.15, 20.0), (hammock(6), 0.01, 1.0), (hammock(8).shell(ShellMaterial::new(1e7)), 0.1, 2.0)]
    {
        let mut world = vacuum();
        world.add(cloth)?;
        let body = world.add(ball(radius, [0.02, radius + 0.2, -0.02]).mass(mass))?;
        for frame in 0..50 {
            run(&mut world, 1);
            let underside = world.body(body)?.center_of_mass().y - f64::from(radius);
            assert!((-0.25..=0.2).contains(&underside), "{mass} kg at {underside} m in frame {frame}");
        }
    }
    Ok(())
}

#[test]
fn a_heavy_ball_loses_energy_in_every_bounce_even_beside_the_pins() -> Outcome {
    for x in [0.02, 0.3, 0.42] {
        let mut world = vacuum();
        world.add(hammock(10))?;
        let body = world.add(ball(0.15, [x, 0.35, -0.02]).mass(20.0))?;
        run(&mut world, 25);
        for frame in 25..90 {
            run(&mut world, 1);
            let body = world.body(body)?;
            let head = body.center_of_mass().y as f32 - 0.15 + body.velocity().length_squared() / (2.0 * G);
            assert!(head < 0.15, "from x = {x}, it could rise to {head} m in frame {frame}");
        }
    }
    Ok(())
}

#[test]
fn a_net_stops_a_shot() -> Outcome {
    for speed in [10.0, 40.0] {
        let mut world = weightless();
        world.add(hammock(10))?;
        let body = world.add(ball(0.05, [0.02, 0.5, 0.01]).mass(0.2).velocity([0.0, -speed, 0.0]))?;
        run(&mut world, 10);
        assert!((0.0..speed).contains(&world.body(body)?.velocity().y), "{speed} m/s");
    }
    Ok(())
}

#[test]
fn a_shot_into_loose_cloth_keeps_its_momentum() -> Outcome {
    let mut world = weightless();
    let cloth = world.add(sheet(10, 0.0))?;
    let body = world.add(ball(0.05, [0.02, 0.2, 0.01]).mass(0.2).velocity([0.0, -5.0, 0.0]))?;
    run(&mut world, 20);
    let (of_ball, of_cloth) = (world.body(body)?.velocity(), world.deformable(cloth)?.velocity());
    assert_near(of_ball.y + of_cloth.y, -5.0, 0.005);
    assert!(of_cloth.y < -1.0);
    Ok(())
}

#[test]
fn cloth_hangs_on_a_wire_between_its_vertices() -> Outcome {
    let mut world = vacuum();
    let lying = Quat::from_xyzw(0.0, 0.0, 1.0, 1.0).normalize();
    world.add(RigidBody::fixed(Shape::capsule(0.001, 2.0)?).rotation(lying))?;
    let cloth = world.add(sheet(6, 0.05).damping(3.0))?;
    run(&mut world, 120);
    let (hem, top) = heights(&world, cloth);
    assert!(top > -0.11 && hem < -0.3, "from {hem} to {top}");
    Ok(())
}

#[test]
fn nothing_passes_a_level_without_thickness() -> Outcome {
    let mut world = vacuum();
    world.add(RigidBody::fixed(level(20.0)))?;
    let cloth = world.add(sheet(5, 1.0).velocity([0.0, -100.0, 0.0]))?;
    let solid = world.add(cube([3.0, 1.0, 0.0]).youngs_modulus(1e8).velocity([0.0, -30.0, 0.0]))?;
    for _ in 0..20 {
        run(&mut world, 1);
        assert!(heights(&world, cloth).0 > 0.0 && heights(&world, solid).0 > -0.005);
    }
    assert_near(heights(&world, cloth).1, 0.001, 0.05);
    Ok(())
}

#[test]
fn cloth_that_is_struck_meets_the_wall_behind_it() -> Outcome {
    let mut world = weightless();
    world.add(RigidBody::fixed(level(2.0)))?;
    let cloth = world.add(sheet(9, 0.3))?;
    world.add(ball(0.1, [0.0, 0.45, 0.0]).mass(1.0).velocity([0.0, -30.0, 0.0]))?;
    run(&mut world, 3);
    assert!(heights(&world, cloth).0 > -1e-4);
    Ok(())
}

#[test]
fn a_one_way_pair_moves_the_cloth_alone() -> Outcome {
    for by_shader in [false, true] {
        let mut world = weightless();
        let cloth = world.add(sheet(9, 0.0))?;
        let body = world.add(ball(0.1, [0.0, -0.2, 0.0]).mass(0.01).velocity(Vec3::Y))?;
        if by_shader {
            world.set_pair_filter(PairFilter::new(|a, _| {
                let is_body = a.attributes.kind == pliant::ActorKind::Dynamic;
                Verdict::Keep(
                    PairFlags::CONTACT_DEFAULT | if is_body { PairFlags::A_UNMOVED } else { PairFlags::B_UNMOVED },
                )
            }));
        } else {
            world.set_never_pushes(cloth, body, true)?;
            assert!(world.deformable(cloth)?.never_pushes(body));
            assert!(world.set_never_pushes(body, cloth, true).is_err());
        }
        run(&mut world, 30);
        assert_eq!(world.body(body)?.velocity(), Vec3::Y);
        assert!(heights(&world, cloth).1 > 0.39);
    }
    Ok(())
}
