//! A modulus that is typed in is the one that acts.

use pliant::glam::{DVec3, Quat, Vec3};
use pliant::{Error, Law, SoftBody, SoftMesh, World};

use super::{LAWS, bar, cube, extension, positions};
use crate::support::{G, Outcome, assert_near, assert_small, run, space};

#[test]
fn a_bar_stretches_by_its_modulus_at_any_frame_rate_and_far_from_the_origin() -> Outcome {
    for (law, modulus) in LAWS.into_iter().flat_map(|law| [(law, 1e6), (law, 1e8)]) {
        for (rate, x) in [(10, 0.0), (60, 1e6), (144, 0.0)] {
            let mut world = World::new();
            let id = world.add(bar(modulus).law(law).position([x, -0.5, 0.0]))?;
            (0..rate).try_for_each(|_| world.step(1.0 / rate as f32))?;
            assert_near(extension(&world, id), 1000.0 * G / (2.0 * modulus), 0.02);
            assert_eq!(world.unconverged().count(), 0);
        }
    }
    Ok(())
}

#[test]
fn a_hanging_bar_is_stressed_by_the_weight_below() -> Outcome {
    for modulus in [1e6, 1e8] {
        let mut world = World::new();
        let id = world.add(bar(modulus))?;
        run(&mut world, 60);
        // A cell's tetrahedra are four sixths and a third of it.
        for (cell, stresses) in world.soft_body(id)?.stresses().chunks(5).enumerate() {
            let pull: f32 = stresses
                .iter()
                .zip([1.0, 1.0, 1.0, 1.0, 2.0])
                .map(|(stress, sixths)| stress.components()[1] * sixths / 6.0)
                .sum();
            assert_near(pull, 1000.0 * G * 0.1 * (cell as f32 + 0.5), 0.05);
        }
    }
    Ok(())
}

/// With no narrowing, a stretch `s` takes the true stress `E (s - 1)` or `E (s - 1/s) / 2`.
#[test]
fn each_law_gives_its_own_stress_at_thirty_percent_strain() -> Outcome {
    for (law, share) in [(Law::Corotational, 0.3), (Law::NeoHookean, 0.5 * (1.3 - 1.0 / 1.3))] {
        let (mut world, mesh) = (space(), SoftMesh::cuboid([1.0, 0.2, 0.2], [5, 1, 1])?);
        let turn = Quat::from_rotation_z(0.6);
        let body = SoftBody::new(&mesh).law(law).poisson_ratio(0.0).damping(20.0).rotation(turn);
        let id = world.add(body.pin_where(|[x, ..]| x.abs() > 0.499))?;
        let (start, axis) = (positions(&world, id), turn * Vec3::X);
        for frame in 1..=30 {
            for end in [5, 11, 17, 23] {
                world
                    .soft_body_mut(id)?
                    .set_pin_target(end, start[end as usize] + (axis * 0.01 * frame as f32).as_dvec3())?;
            }
            run(&mut world, 1);
        }
        run(&mut world, 60);
        let body = world.soft_body(id)?;
        for stress in body.stresses() {
            assert_near(axis.dot(stress.tensor() * axis), 1e5 * share, 0.005);
            assert_near(stress.von_mises(), 1e5 * share, 0.005);
            assert_near(stress.pressure(), -1e5 * share / 3.0, 0.005);
        }
        assert_near(body.volume(), 0.04 * 1.3, 0.001);
    }
    Ok(())
}

/// A bar that is held at one end rings at a quarter wave: `T = 4 L √(ρ / E)`.
#[test]
fn a_bar_rings_at_its_speed_of_sound() -> Outcome {
    let mut world = World::new();
    let id = world.add(bar(1e6).damping(0.0))?;
    let period = 4.0 * (1000.0f32 / 1e6).sqrt();
    for share in [2.0, 0.0, 2.0, 0.0] {
        (0..8).try_for_each(|_| world.step(period / 16.0))?;
        assert_small(extension(&world, id) / f64::from(1000.0 * G / 2e6) - share, 0.2);
    }
    Ok(())
}

/// A vibration decays as `exp(-β ω² t / 2)`. One substep a step makes the solve global, which adds itself to `β`.
#[test]
fn elastic_damping_calms_a_vibration_and_leaves_a_fall_alone() -> Outcome {
    let frequency = std::f32::consts::FRAC_PI_2 * (1e6f32 / 1000.0).sqrt();
    let period = std::f32::consts::TAU / frequency;
    for (seconds, substeps) in [(0.001, None), (0.004, Some(1))] {
        let mut world = World::new();
        world.set_substeps(substeps)?;
        let id = world.add(bar(1e6).damping(0.0).elastic_damping(seconds))?;
        let loose = world.add(SoftBody::new(&cube(0.2, 2)).position([1.0, 0.0, 0.0]).elastic_damping(0.05))?;
        let [first, second] = [0; 2].map(|_| {
            (0..128).for_each(|_| world.step(period / 128.0).unwrap());
            1.0 - extension(&world, id) / f64::from(1000.0 * G / 2e6)
        });
        let lag = seconds + if substeps.is_some() { period / 128.0 } else { 0.0 };
        assert_near((first / second).ln(), 0.5 * lag * frequency * frequency * period, 0.1);
        assert_near(world.soft_body(loose)?.velocity().y, -2.0 * period * G, 1e-3);
    }
    Ok(())
}

#[test]
fn a_body_that_is_turned_inside_out_recovers() -> Outcome {
    for law in LAWS {
        let mut world = space();
        let id = world.add(SoftBody::new(&cube(0.3, 2)).law(law).damping(10.0))?;
        let inverted: Vec<DVec3> =
            positions(&world, id).iter().map(|point| point * DVec3::new(1.0, -0.4, 1.0)).collect();
        world.soft_body_mut(id)?.set_positions(&inverted)?;
        assert_near(world.soft_body(id)?.volume(), -0.4 * 0.027, 1e-5);
        run(&mut world, 90);
        assert_near(world.soft_body(id)?.volume(), 0.027, 0.001);
    }
    Ok(())
}

#[test]
fn a_solve_that_falls_short_is_reported_until_it_recovers() -> Outcome {
    let mut world = space();
    world.add(SoftBody::new(&cube(0.3, 2)).position([5.0, 0.0, 0.0]))?;
    let steel = SoftBody::new(&cube(0.3, 4)).law(Law::NeoHookean).youngs_modulus(1e10).poisson_ratio(0.49);
    let id = world.add(steel)?;
    let rest = positions(&world, id);
    let scrambled: Vec<DVec3> = (0..rest.len()).map(|vertex| rest[vertex * 47 % rest.len()]).collect();
    world.soft_body_mut(id)?.set_positions(&scrambled)?;
    run(&mut world, 1);
    assert_eq!(world.unconverged().collect::<Vec<_>>(), [id]);
    assert!(!world.soft_body(id)?.converged());

    world.soft_body_mut(id)?.set_positions(&rest)?;
    world.soft_body_mut(id)?.set_velocities(&vec![[0.0f32; 3]; rest.len()])?;
    run(&mut world, 1);
    assert_eq!(world.unconverged().count(), 0);
    Ok(())
}

#[test]
fn a_bad_description_is_refused_by_name() {
    let body = || SoftBody::new(&cube(1.0, 1));
    let refusals = [
        (body().poisson_ratio(0.5), "Poisson"),
        (body().poisson_ratio(-0.1), "Poisson"),
        (body().poisson_ratio(f32::NAN), "Poisson"),
        (body().youngs_modulus(0.0), "Young"),
        (body().youngs_modulus(1e20), "Young"),
        (body().density(f32::INFINITY), "density"),
        (body().density(1e-30), "mass"),
        (body().elastic_damping(-1.0), "damping"),
        (body().margin(-1.0), "margin"),
    ];
    let mut world = World::new();
    for (body, word) in refusals {
        assert!(world.add(body).unwrap_err().to_string().contains(word), "{word}");
    }
    assert_eq!(world.add(body().pin([8])), Err(Error::NoSuchVertex { vertex: 8, count: 8 }));
    assert!(world.actors().is_empty());
}
