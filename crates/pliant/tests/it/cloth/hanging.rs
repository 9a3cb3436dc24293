//! What holds a cloth together: threads, springs, tethers and loads.

use pliant::{Cloth, ClothId, Collision, World};

use super::{curtain, hem, irregular, positions, sheet, top_speed, vacuum};
use crate::support::{DT, G, Outcome, assert_near, assert_small, run};

/// The mean stretch of the edges that may not stretch.
fn mean_stretch(world: &World, cloth: ClothId) -> f64 {
    let (points, view) = (positions(world, cloth), world.cloth(cloth).unwrap());
    let edges = view
        .fabric()
        .constraints()
        .filter(|link| matches!(link.kind, pliant_fabric::PhaseKind::Vertical | pliant_fabric::PhaseKind::Horizontal));
    let stretches: Vec<f64> = edges
        .map(|link| {
            points[link.particles[0] as usize].distance(points[link.particles[1] as usize]) / f64::from(link.rest) - 1.0
        })
        .collect();
    stretches.iter().map(|stretch| stretch.max(0.0)).sum::<f64>() / stretches.len() as f64
}

#[test]
fn it_falls_as_anything_does() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(Cloth::new(&sheet(6, [])).gravity_scale(0.5))?;
    run(&mut world, 60);
    assert_near(world.cloth(cloth)?.velocity().y, -0.5 * G, 1e-4);
    assert_near(world.cloth(cloth)?.center_of_mass().y, -0.25 * G, 0.01);
    assert_near(world.cloth(cloth)?.mass(), 0.2, 1e-5);
    Ok(())
}

#[test]
fn damping_is_exponential() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(Cloth::new(&sheet(4, [])).gravity_scale(0.0).velocity([3.0, 0.0, 0.0]).damping(2.0))?;
    run(&mut world, 60);
    assert_near(world.cloth(cloth)?.velocity().x, 3.0 * (-2f32).exp(), 1e-4);
    Ok(())
}

#[test]
fn a_swing_keeps_its_length_on_any_mesh() -> Outcome {
    for (fabric, tethers) in
        [(sheet(24, 0..24), true), (sheet(24, 0..24), false), (irregular(24), true), (irregular(24), false)]
    {
        let mut world = vacuum();
        let cloth = world.add(Cloth::new(&fabric).tethers(tethers))?;
        let (mut stretch, mut farthest) = (0.0, 0f64);
        for _ in 0..90 {
            world.step(DT)?;
            stretch += mean_stretch(&world, cloth) / 90.0;
            farthest = farthest.min(hem(&world, cloth, 24).z);
        }
        assert_small(stretch, 0.01);
        assert!(farthest < -0.7, "it swings only to {farthest}");
    }
    Ok(())
}

#[test]
fn twenty_kilograms_on_the_hem_hang_still() -> Outcome {
    for (n, tethers, swung) in [(32, true, false), (32, false, false), (16, false, true), (16, true, true)] {
        let mut world = vacuum();
        world.set_allows_sleep(false);
        let fabric = if swung { sheet(n, 0..n) } else { curtain(n) };
        let loaded = Cloth::new(&fabric).load(n * n - n..n * n, 20.0 / n as f32);
        let cloth = world.add(loaded.tethers(tethers).damping(3.0))?;
        assert_near(world.cloth(cloth)?.mass(), 20.2, 1e-5);
        run(&mut world, if swung { 360 } else { 120 });
        assert_near(hem(&world, cloth, n).y, -1.0, 0.02);
        assert_small(top_speed(&world, cloth), 0.01);
    }
    Ok(())
}

#[test]
fn a_load_on_one_vertex_swings_and_settles() -> Outcome {
    let (mut world, tilt) = (vacuum(), pliant::glam::Quat::from_rotation_x(0.1));
    let cloth = world.add(Cloth::new(&curtain(32)).rotation(tilt).load([1008], 20.0).tethers(false).damping(3.0))?;
    run(&mut world, 180);
    assert_near(world.cloth(cloth)?.position(1008)?.y, -1.0, 0.02);
    assert_small(top_speed(&world, cloth), 0.05);
    Ok(())
}

#[test]
fn damped_cloth_falls_asleep_at_its_own_choice_of_substeps() -> Outcome {
    for fabric in [sheet(20, [0]), irregular(16).with_pins([0])?, irregular(20)] {
        let mut world = World::new();
        let cloth = world.add(Cloth::new(&fabric).damping(3.0))?;
        run(&mut world, 900);
        assert!(world.is_sleeping(cloth)?, "it still moves at {} m/s", top_speed(&world, cloth));
    }
    Ok(())
}

#[test]
fn a_spring_follows_hooke_at_any_substep() -> Outcome {
    for substeps in [1, 4, 32] {
        let mut world = vacuum();
        world.set_substeps(substeps)?;
        let square = Cloth::new(&curtain(2)).stretch_stiffness(40.0).shear_stiffness(0.0).tethers(false);
        let cloth = world.add(square.damping(4.0).can_sleep(false))?;
        run(&mut world, 240);
        // The two lower corners hold half of the mass, on two springs.
        assert_near(-hem(&world, cloth, 2).y - 1.0, 0.1 * G / 80.0, 0.02);
    }
    Ok(())
}

#[test]
fn tethers_stop_soft_cloth_at_its_length() -> Outcome {
    let mut world = vacuum();
    let soft = Cloth::new(&curtain(8)).stretch_stiffness(2.0).shear_stiffness(0.0).bend_stiffness(0.0).damping(4.0);
    let (held, free) = (world.add(soft.clone())?, world.add(soft.tethers(false).position([5.0, 0.0, 0.0]))?);
    run(&mut world, 180);
    assert_near(hem(&world, held, 8).y, -1.0, 0.005);
    assert!(hem(&world, free, 8).y < -1.2);
    Ok(())
}

#[test]
fn far_from_the_origin_it_moves_the_same() -> Outcome {
    let (mut world, fabric, far) = (vacuum(), sheet(8, 0..8), pliant::glam::DVec3::splat(1e6));
    let cloth = Cloth::new(&fabric).collision(Collision::Vertices);
    let (here, there) = (world.add(cloth.clone())?, world.add(cloth.position(far))?);
    run(&mut world, 60);
    for (here, there) in positions(&world, here).into_iter().zip(positions(&world, there)) {
        assert_small(here.distance(there - far), 1e-5);
    }
    Ok(())
}

#[test]
fn scaled_rest_lengths_reach_every_cloth_of_the_fabric() -> Outcome {
    let (mut world, fabric) = (vacuum(), sheet(2, [0]));
    let corner = |x| Cloth::new(&fabric).position([x, 0.0, 0.0]).shear_stiffness(f32::INFINITY).damping(4.0);
    let cloths = [world.add(corner(0.0))?, world.add(corner(9.0))?];
    run(&mut world, 400);
    assert!(world.is_sleeping(cloths[0])?);
    let scaled = world.scale_rest_lengths(&fabric, 0.5)?;
    run(&mut world, 120);
    for cloth in cloths {
        let points = positions(&world, cloth);
        assert_near(points[0].distance(points[3]), 0.5 * 2f64.sqrt(), 0.01);
        assert!(world.cloth(cloth)?.fabric().same(&scaled));
    }
    assert_eq!(fabric.reference_count(), 1);
    Ok(())
}
