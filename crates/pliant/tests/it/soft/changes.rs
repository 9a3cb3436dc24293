//! What a game does to a soft body between steps.

use pliant::glam::{DVec3, Vec3};
use pliant::{Law, SoftBody, Spot, World};

use super::{bar, cube, extension};
use crate::support::{DT, G, Outcome, assert_near, assert_small, run, space};

#[test]
fn a_new_material_acts_on_a_sleeping_body() -> Outcome {
    let mut world = World::new();
    let id = world.add(bar(1e8))?;
    run(&mut world, 90);
    assert!(world.is_sleeping(id)?);

    world.soft_body_mut(id)?.set_youngs_modulus(1e6)?;
    run(&mut world, 60);
    assert_near(extension(&world, id), 1000.0 * G / 2e6, 0.02);

    let mut body = world.soft_body_mut(id)?;
    body.set_density(3000.0)?;
    body.set_youngs_modulus(5e7)?;
    body.set_law(Law::NeoHookean);
    run(&mut world, 60);
    assert_near(extension(&world, id), 3000.0 * G / 1e8, 0.02);
    assert_near(world.soft_body(id)?.mass(), 30.0, 1e-5);
    Ok(())
}

#[test]
fn a_refused_change_changes_nothing() -> Outcome {
    let mut world = World::new();
    let id = world.add(bar(1e6))?;
    let before = world.hash();
    let mut body = world.soft_body_mut(id)?;
    assert!(body.set_poisson_ratio(0.5).is_err() && body.set_youngs_modulus(-1.0).is_err());
    assert!(body.set_density(1e30).is_err() && body.set_pins([0, 44]).is_err());
    assert_eq!(world.hash(), before);
    world.soft_body_mut(id)?.set_poisson_ratio(0.2)?;
    assert_ne!(world.hash(), before);
    Ok(())
}

#[test]
fn a_body_falls_when_it_is_released_and_stops_where_it_is_caught() -> Outcome {
    for modulus in [1e6, 1e9] {
        let mut world = World::new();
        let id = world.add(bar(modulus).damping(0.0))?;
        let pins: Vec<u32> = world.soft_body(id)?.pins().collect();
        world.soft_body_mut(id)?.set_pins([])?;
        run(&mut world, 12);
        assert_near(world.soft_body(id)?.velocity().y, -G * 0.2, 1e-3);

        let caught = world.soft_body(id)?.position(pins[0])?;
        world.soft_body_mut(id)?.set_pins(pins.clone())?;
        world.soft_body_mut(id)?.set_damping(20.0)?;
        run(&mut world, 60);
        assert_small(world.soft_body(id)?.position(pins[0])?.distance(caught), 1e-6);
        assert_near(extension(&world, id) + caught.y, 1000.0 * G / (2.0 * modulus), 0.1);
    }
    Ok(())
}

#[test]
fn forces_and_impulses_give_their_momentum_wherever_they_act() -> Outcome {
    let spots = [
        Spot::Whole,
        Spot::Vertex(3),
        Spot::Element { element: 7, weights: [0.1, 0.2, 0.3, 0.4] },
        Spot::Within { center: DVec3::new(0.1, 0.1, 0.0), radius: 0.15 },
    ];
    for (spot, modulus) in spots.into_iter().flat_map(|spot| [(spot, 1e5), (spot, 1e10)]) {
        let mut world = space();
        let id = world.add(SoftBody::new(&cube(0.2, 2)).youngs_modulus(modulus))?;
        world.soft_body_mut(id)?.apply_impulse(spot, [0.0, 0.0, 0.8])?;
        world.soft_body_mut(id)?.add_force(spot, [0.4 / DT, 0.0, 0.0])?;
        run(&mut world, 10);
        assert_small(world.soft_body(id)?.velocity().distance(Vec3::new(0.4, 0.0, 0.8) / 8.0), 1e-4);
        assert_eq!(world.unconverged().count(), 0);
    }
    Ok(())
}

/// The masses are at the vertices, and so is the inertia that an impulse off the centre meets.
#[test]
fn a_stiff_body_spins_as_a_rigid_one_when_a_corner_is_struck() -> Outcome {
    let mut world = space();
    let id = world.add(SoftBody::new(&cube(0.2, 2)).youngs_modulus(1e10))?;
    let (corner, impulse) = (world.soft_body(id)?.position(0)?.as_vec3(), Vec3::X * 0.5);
    world.soft_body_mut(id)?.apply_impulse(Spot::Vertex(0), impulse)?;
    run(&mut world, 30);

    let body = world.soft_body(id)?;
    let arms = || body.positions().map(|point| (point - body.center_of_mass()).as_vec3()).zip(body.masses());
    let inertia: f32 = arms().map(|(arm, mass)| mass * arm.length_squared() * 2.0 / 3.0).sum();
    let spin = corner.cross(impulse) / inertia;
    for ((arm, _), velocity) in arms().zip(body.velocities()) {
        assert_small(velocity.distance(impulse / 8.0 + spin.cross(arm)), 0.003);
    }
    Ok(())
}
