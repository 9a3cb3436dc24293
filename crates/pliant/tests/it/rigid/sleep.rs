//! Falling asleep, and all that must wake a sleeper.

use pliant::{BodyId, Joint, RigidBody, Shape, World};

use crate::support::*;

/// Two sleeping boxes on a static table, and a third far away.
fn asleep() -> (World, [BodyId; 4]) {
    let (mut world, _) = with_floor();
    let table = world.add(RigidBody::fixed(Shape::cuboid([3.0, 1.0, 3.0]).unwrap()).position([0.0, 0.5, 0.0])).unwrap();
    let [low, top, far] =
        [[0.0, 1.5, 0.0], [0.0, 2.5, 0.0], [9.0, 0.5, 0.0]].map(|at| world.add(block([1.0; 3], at)).unwrap());
    run(&mut world, 60);
    assert!([low, top, far].iter().all(|&id| world.is_sleeping(id).unwrap()));
    (world, [table, low, top, far])
}

#[test]
fn a_sleeping_world_does_not_change() {
    let (mut world, _) = asleep();
    let before = world.hash();
    run(&mut world, 10);
    assert_eq!(world.hash(), before);
}

#[test]
fn a_disturbance_wakes_its_island_and_no_other() -> Outcome {
    let changes: [fn(&mut World, [BodyId; 4]) -> Outcome; 7] = [
        |world, [_, low, ..]| world.body_mut(low)?.apply_impulse([900.0, 0.0, 0.0]),
        |world, [_, low, ..]| world.body_mut(low)?.add_force([9e4, 0.0, 0.0]),
        |world, [_, low, ..]| world.remove(low),
        |world, [table, ..]| world.remove(table),
        |world, [table, ..]| world.body_mut(table)?.set_position([0.0, 0.5, 20.0]),
        |world, [table, ..]| world.set_shape_trigger(table, 0, true),
        |world, _| world.add(ball(0.2, [-0.8, 1.5, 0.0]).velocity([9.0, 0.0, 0.0])).map(drop),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (mut world, ids @ [.., top, far]) = asleep();
        change(&mut world, ids)?;
        run(&mut world, 2);
        assert_eq!((world.is_sleeping(top)?, world.is_sleeping(far)?), (false, true), "change {number}");
    }
    Ok(())
}

#[test]
fn a_struck_sleeper_answers_as_if_it_had_been_awake() -> Outcome {
    let speeds = [true, false].map(|sleep| {
        let (mut world, [.., far]) = asleep();
        world.set_allows_sleep(sleep);
        world.add(ball(0.3, [8.0, 0.5, 0.0]).mass(1000.0).velocity([20.0, 0.0, 0.0])).unwrap();
        run(&mut world, 3);
        world.body(far).unwrap().velocity().x
    });
    assert_near(speeds[0], speeds[1], 0.01);
    assert_near(speeds[0], 10.0, 0.05);
    Ok(())
}

#[test]
fn what_still_moves_stays_awake() -> Outcome {
    let mut world = World::new();
    let adrift = world.add(ball(0.1, [5.0, 0.0, 0.0]).gravity_scale(0.0).velocity([0.005, 0.0, 0.0]))?;
    let insomniac = world.add(ball(0.1, [9.0, 0.0, 0.0]).gravity_scale(0.0).can_sleep(false))?;
    let bob = world.add(ball(0.1, [0.1, -3.0, 0.0]))?;
    world.add(Joint::ball(bob, [0.0; 3]))?;
    run(&mut world, 300);
    assert_eq!([adrift, insomniac, bob].map(|id| world.is_sleeping(id).unwrap()), [false; 3]);
    Ok(())
}
