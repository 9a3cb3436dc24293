//! Cloth against itself and other cloth.

use pliant::ClothId;
use pliant::glam::Quat;

use super::*;
use crate::support::*;

/// The crossings within and between two square sheets, each of `n` by `n` vertices.
fn crossings_of(world: &World, [(a, n), (b, m)]: [(ClothId, u32); 2]) -> usize {
    let mut triangles = grid(n).triangles().to_vec();
    triangles.extend(grid(m).triangles().iter().map(|corners| corners.map(|vertex| vertex + n * n)));
    crossings(&[positions(world, a), positions(world, b)].concat(), &triangles)
}

#[test]
fn a_strip_piles_up_without_crossing_itself_as_it_would_otherwise() -> Outcome {
    let mesh = SurfaceMesh::grid([0.15, 1.2], [4, 28])?;
    let fabric = Fabric::cook(&mesh, &CookOptions::new())?;
    let [with, without] = [true, false].map(|self_collision| {
        let mut world = vacuum();
        add_floor(&mut world);
        let upright = Quat::from_xyzw(0.68, 0.02, 0.02, 0.73).normalize();
        let strip = Cloth::new(&fabric).position([0.0, 1.25, 0.0]).rotation(upright).damping(1.0);
        let strip = world.add(strip.self_collision(self_collision)).unwrap();
        // Folds that stand free go on swaying, and this damping takes only a factor e off that in 2 s.
        let counts = (0..100).map(|_| {
            run(&mut world, 6);
            crossings(&positions(&world, strip), mesh.triangles())
        });
        (counts.sum::<usize>(), top_speed(&world, strip))
    });
    assert!(with.0 == 0 && without.0 > 0, "{with:?}, {without:?}");
    assert_small(with.1, 0.05);
    Ok(())
}

#[test]
fn layers_rest_a_thickness_apart_and_pass_their_weight_down() -> Outcome {
    let mut world = vacuum();
    let floor = add_floor(&mut world);
    let (lower, upper) = (world.add(sheet(6, 0.01))?, world.add(sheet(5, 0.1))?);
    run(&mut world, 60);
    assert_near(world.deformable(upper)?.center_of_mass().y, 0.003, 0.1);
    assert_near(force_on(&world, upper, lower).y, 0.2 * G, 0.02);
    assert_near(force_on(&world, lower, floor).y, 0.4 * G, 0.02);
    Ok(())
}

#[test]
fn sheets_that_meet_at_speed_keep_their_sides_and_their_momentum() -> Outcome {
    let mut world = weightless();
    let tilt = Quat::from_xyzw(0.2, 0.3, 0.1, 0.9).normalize();
    let still = world.add(sheet(7, 0.0).self_collision(true))?;
    let thrown = world.add(sheet(6, 0.8).rotation(tilt).velocity([0.0, -20.0, 0.0]).self_collision(true))?;
    for frame in 0..15 {
        run(&mut world, 1);
        assert_eq!(crossings_of(&world, [(still, 7), (thrown, 6)]), 0, "in frame {frame}");
    }
    let speeds = [still, thrown].map(|cloth| world.deformable(cloth).unwrap().velocity().y);
    assert_near(speeds[0] + speeds[1], -20.0, 0.005);
    assert!(speeds[0] < -2.0);
    Ok(())
}

#[test]
fn sheets_that_start_crossed_or_in_one_place_stay_calm() -> Outcome {
    for turn in [Quat::IDENTITY, Quat::from_xyzw(0.05, 0.1, 0.0, 1.0).normalize()] {
        let mut world = weightless();
        let height = if turn == Quat::IDENTITY { 0.0 } else { 0.05 };
        let cloths = [world.add(sheet(8, 0.0))?, world.add(sheet(7, height).rotation(turn))?];
        run(&mut world, 60);
        cloths.into_iter().for_each(|cloth| assert_small(top_speed(&world, cloth), 0.5));
    }
    Ok(())
}

#[test]
fn cloth_that_starts_inside_a_body_comes_out_gently() -> Outcome {
    let mut world = weightless();
    let corners =
        [0, 1, 2, 3, 4, 5, 6, 7].map(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
    world.add(RigidBody::fixed(Shape::convex_hull(&corners)?))?;
    let cloth = world.add(sheet(5, 0.9))?;
    for _ in 0..30 {
        run(&mut world, 1);
        assert_small(top_speed(&world, cloth), 0.51);
    }
    assert!(heights(&world, cloth).0 > 1.0);
    Ok(())
}
