//! Many contacts at once.

use pliant::glam::DVec3;
use pliant::{BodyId, World};

use crate::support::*;

fn force_on(world: &World, body: BodyId) -> DVec3 {
    world.contacts_of(body).unwrap().map(|contact| contact.force().as_dvec3()).sum()
}

#[test]
fn towers_stand_at_any_size_and_frame_rate() -> Outcome {
    for (side, height, rate) in
        [(1.0, 10, 60), (1.0, 20, 60), (0.05, 10, 60), (0.2, 12, 30), (20.0, 10, 60), (0.5, 10, 200)]
    {
        let (mut world, floor) = with_floor();
        let add = |k| world.add(block([side; 3], [0.0, side * (0.51 + 1.01 * k as f32), 0.0]).mass(2.0));
        let boxes = (0..height).map(add).collect::<Result<Vec<_>, _>>()?;
        (0..8 * rate).try_for_each(|_| world.step(1.0 / rate as f32))?;
        let (top, rest) = (boxes[height - 1], DVec3::Y * f64::from(side) * (height as f64 - 0.5));
        assert_small(world.body(top)?.position().distance(rest), 0.003 * side * height as f32);
        assert_near(force_on(&world, floor).y, -2.0 * G * height as f32, 0.02);
        assert!(world.is_sleeping(top)?, "{height} boxes of {side} m at {rate} Hz");
    }
    Ok(())
}

#[test]
fn a_light_box_bears_a_heavy_one() -> Outcome {
    for (side, ratio) in [(1.0, 100.0), (0.2, 100.0), (1.0, 1000.0)] {
        let (mut world, floor) = with_floor();
        world.add(block([side; 3], [0.0, 0.5 * side, 0.0]).mass(1.0))?;
        let heavy = world.add(block([side; 3], [0.0, 1.5 * side, 0.0]).mass(ratio))?;
        run(&mut world, 400);
        assert_small(world.body(heavy)?.position().distance(DVec3::Y * 1.5 * f64::from(side)), 0.03 * side);
        assert_near(force_on(&world, floor).y, -(1.0 + ratio) * G, 0.02);
    }
    Ok(())
}

#[test]
fn a_pyramid_presses_on_the_floor_with_its_weight() -> Outcome {
    let (mut world, floor) = with_floor();
    world.set_allows_sleep(false);
    let mut top = floor;
    for (y, side) in (1..=6).rev().enumerate() {
        for k in 0..side * side {
            let [x, z] = [k % side, k / side].map(|index| index as f32 - (side - 1) as f32 / 2.0);
            top = world.add(block([1.0; 3], [x, y as f32 + 0.5, z]))?;
        }
    }
    run(&mut world, 120);
    assert_small(world.body(top)?.position().distance(5.5 * DVec3::Y), 0.003);
    assert_near(force_on(&world, floor).y, -91.0 * 1000.0 * G, 0.005);
    Ok(())
}

#[test]
fn no_contact_is_dropped_however_many_one_body_has() -> Outcome {
    let (mut world, floor) = with_floor();
    let tray = world.add(block([5.0, 0.2, 5.0], [0.0, 0.1, 0.0]).mass(100.0))?;
    for k in 0..200 {
        world.add(block([0.2; 3], [0.3 * (k % 15 - 7) as f32, 0.3, 0.3 * (k / 15 - 7) as f32]).mass(1.0))?;
    }
    run(&mut world, 90);
    assert_eq!(world.contacts_of(tray)?.count(), 201);
    assert_near(force_on(&world, floor).y, -300.0 * G, 0.01);
    Ok(())
}

#[test]
fn bodies_that_start_inside_each_other_part_gently() -> Outcome {
    let mut world = space();
    let [a, b] = [0.0, 0.3].map(|x| world.add(block([1.0; 3], [x, 0.0, 0.0])).unwrap());
    run(&mut world, 120);
    assert_near(world.body(b)?.position().x - world.body(a)?.position().x, 1.0, 0.01);
    assert_small(world.body(b)?.velocity().length(), 0.01);
    Ok(())
}
