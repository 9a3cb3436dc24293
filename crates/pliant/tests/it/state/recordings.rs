//! A replay has the bits of the run that was recorded.

use pliant::{Actors, Error, Job, PairFilter, Recording, Verdict, World, group_mask_shader};

use super::fair::{FRAMES, Fair};
use super::{SOLVER_VERSION_AT, with_header};
use crate::support::{DT, Outcome, ball, run, with_floor};

/// The world that a recording ends with, after a trip through a file, and the first frame that differs.
pub fn replayed(recording: &Recording) -> Result<(World, Option<u64>), Error> {
    let mut world = World::new();
    world.set_threads(2);
    let mut replay = Recording::from_bytes(&recording.to_bytes())?.replay(&mut world)?;
    while replay.step(&mut world)? {}
    assert_eq!(replay.frame(), recording.frames());
    Ok((world, replay.first_difference()))
}

/// From before anything is added.
pub fn whole_fair() -> Result<(World, Recording), Error> {
    let (mut world, _) = with_floor();
    world.start_recording();
    let fair = Fair::build(&mut world)?;
    (0..FRAMES).for_each(|frame| fair.play(&mut world, frame));
    world.stop_recording().map(|recording| (world, recording))
}

#[test]
fn every_call_is_made_again() -> Outcome {
    let (world, recording) = whole_fair()?;
    let (again, difference) = replayed(&recording)?;
    assert_eq!((recording.frames(), difference), (FRAMES.into(), None));
    assert!(again.snapshot().to_bytes() == world.snapshot().to_bytes());
    Ok(())
}

#[test]
fn from_the_middle_of_a_run_and_through_a_rollback() -> Outcome {
    let (mut world, fair) = Fair::new();
    (0..25).for_each(|frame| fair.play(&mut world, frame));
    world.start_recording();
    let snapshot = world.snapshot();
    (25..35).for_each(|frame| fair.play(&mut world, frame));
    world.restore(&snapshot);
    (25..45).for_each(|frame| fair.play(&mut world, frame));
    let (again, difference) = replayed(&world.recording()?)?;
    assert_eq!((again.hash(), difference, world.is_recording()), (world.hash(), None, true));
    Ok(())
}

#[test]
fn without_the_users_shader_and_jobs() -> Outcome {
    let (mut world, _) = with_floor();
    let [ghost, drone] = [0.0, 1.0].map(|x| world.add(ball(0.1, [x, 0.2, 0.0])).unwrap());
    world.set_filter(ghost, pliant::FilterData([1, !0, 5, 0]))?;
    world.set_pair_filter(PairFilter::new(|a, b| {
        if a.data.0[2] + b.data.0[2] == 5 { Verdict::Kill } else { group_mask_shader(a, b) }
    }));
    let push = move |name| {
        Job::new(name, move |context| {
            context.write::<Actors>().body_mut(drone).unwrap().apply_impulse([0.1, 0.0, 0.0]).unwrap()
        })
        .writes::<Actors>()
    };
    world.add_job(push("early").before("wake"))?;
    world.add_job(push("late").after("sleep"))?;
    world.start_recording();
    run(&mut world, 30);
    world.step(6.0 * DT)?;

    let (again, difference) = replayed(&world.stop_recording()?)?;
    assert_eq!((again.hash(), difference), (world.hash(), None));
    assert!(again.body(ghost)?.position().y < -1.0 && again.body(drone)?.position().x > 1.1);
    assert!(!world.explain(ghost, world.actors()[0])?.collides, "the shader stays");
    Ok(())
}

#[test]
fn the_first_frame_that_differs_is_named() -> Outcome {
    let (mut world, _) = with_floor();
    world.start_recording();
    let ball = world.add(ball(0.1, [0.0, 5.0, 0.0]))?;
    run(&mut world, 10);
    let mut other = World::new();
    let mut replay = world.stop_recording()?.replay(&mut other)?;
    assert!(other.contains(ball), "what was added before the first step is in frame 0");
    while replay.step(&mut other)? {
        if replay.frame() == 6 {
            other.body_mut(ball)?.apply_impulse([1e-3, 0.0, 0.0])?;
        }
    }
    assert_eq!(replay.first_difference(), Some(7));
    assert_eq!(world.recording().unwrap_err(), Error::NotRecording);
    Ok(())
}

#[test]
fn one_from_an_older_solver_runs() -> Outcome {
    let (world, recording) = whole_fair()?;
    let older = Recording::from_bytes(&with_header(recording.to_bytes(), SOLVER_VERSION_AT, 0))?;
    assert_eq!((older.solver_version(), replayed(&older)?.0.actors()), (0, world.actors()));
    Ok(())
}
