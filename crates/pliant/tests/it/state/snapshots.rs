//! A restored world goes on with the bits of one that was never stopped.

use pliant::{ActorId, Event, RigidBody, Shape, Snapshot, SoftBody, SoftMesh, World};

use super::fair::{FRAMES, Fair};
use super::{SOLVER_VERSION_AT, with_header};
use crate::support::{Outcome, assert_small, run};

fn outcome(world: &World) -> (u64, Vec<Event>) {
    (world.hash(), world.events().to_vec())
}

/// The outcome of each frame of a run that is never stopped.
fn history() -> Vec<(u64, Vec<Event>)> {
    let (mut world, fair) = Fair::new();
    let play = |frame| {
        fair.play(&mut world, frame);
        outcome(&world)
    };
    (0..FRAMES).map(play).collect()
}

#[test]
fn through_a_file_into_a_new_world_after_every_frame() {
    let (mut world, fair) = Fair::new();
    for (frame, expected) in (0..).zip(history()) {
        let (file, hash) = (world.snapshot().to_bytes(), world.hash());
        world = World::new();
        world.set_threads(1 + frame as usize % 3);
        world.restore(&Snapshot::from_bytes(&file).unwrap());
        assert_eq!(world.hash(), hash, "as restored before frame {frame}");
        assert!(world.snapshot().to_bytes() == file, "as saved again before frame {frame}");
        fair.play(&mut world, frame);
        assert_eq!(outcome(&world), expected, "frame {frame}");
    }
}

#[test]
fn a_stiff_body_does_not_remember_how_far_it_has_come() -> Outcome {
    let (mut world, mut other) = (World::new(), World::new());
    world.add(RigidBody::fixed(Shape::plane()))?;
    world.add(SoftBody::new(&SoftMesh::cuboid([0.2; 3], [2; 3])?).youngs_modulus(1e8).position([0.0, 5.0, 0.0]))?;
    run(&mut world, 55);
    other.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes())?);
    [&mut world, &mut other].into_iter().for_each(|world| run(world, 20));
    assert_eq!(other.hash(), world.hash());
    Ok(())
}

#[test]
fn rolled_back_from_another_future() {
    let (mut world, fair) = Fair::new();
    let (mut snapshot, history) = (Snapshot::default(), history());
    for frame in 0..FRAMES {
        world.save_into(&mut snapshot);
        (frame..FRAMES).take(3).for_each(|ahead| fair.play(&mut world, ahead));
        world.remove(if frame % 2 == 0 { ActorId::from(fair.ball) } else { fair.jelly.into() }).unwrap();
        world.add(crate::support::ball(0.2, [0.3, 0.5, 0.3])).unwrap();
        run(&mut world, 1);
        world.restore(&snapshot);
        fair.play(&mut world, frame);
        assert_eq!(outcome(&world), history[frame as usize], "frame {frame}");
    }
}

#[test]
fn handles_sleep_and_notes_are_kept() -> Outcome {
    let (mut world, fair) = Fair::new();
    (0..55).for_each(|frame| fair.play(&mut world, frame));
    let notes = ActorId::from(fair.ball).to_bits().to_le_bytes();
    let snapshot = Snapshot::from_bytes(&world.snapshot().with_notes(notes).to_bytes())?;
    let mut other = World::new();
    other.restore(&snapshot);
    let ball = ActorId::from_bits(u64::from_le_bytes(snapshot.notes().try_into().unwrap())).unwrap();
    assert_eq!(other.user_data(ball)?, 77);
    assert!(other.is_sleeping(fair.sleeper)?);
    assert_eq!(other.add(crate::support::ball(0.1, [0.0; 3]))?, world.add(crate::support::ball(0.1, [0.0; 3]))?);
    Ok(())
}

#[test]
fn one_from_an_older_solver_opens_whole_and_what_rests_stays() -> Outcome {
    let (mut world, fair) = Fair::new();
    (0..55).for_each(|frame| fair.play(&mut world, frame));
    let older = Snapshot::from_bytes(&with_header(world.snapshot().to_bytes(), SOLVER_VERSION_AT, 0))?;
    assert_eq!(older.solver_version(), 0);
    let mut other = World::new();
    other.restore(&older);
    assert_eq!(other.actors(), world.actors());
    assert!(other.cloth(fair.sheet)?.positions().eq(world.cloth(fair.sheet)?.positions()));
    [&mut world, &mut other].into_iter().for_each(|world| run(world, 3));
    assert_small(other.body(fair.sleeper)?.position().distance(world.body(fair.sleeper)?.position()), 1e-3);
    assert_small(
        other.soft_body(fair.plastic)?.position(0)?.distance(world.soft_body(fair.plastic)?.position(0)?),
        1e-3,
    );
    Ok(())
}
