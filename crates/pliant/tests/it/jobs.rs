//! Jobs of the user's own in the step.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pliant::{Actors, BuildError, Error, EventKind, Events, Executor, Frame, Job, World};

use crate::support::{DT, G, Outcome, assert_near, assert_small, ball, run, with_floor};

fn idle(name: &str) -> Job {
    Job::new(name, |_| {})
}

#[test]
fn a_job_acts_on_each_step_until_it_is_removed() -> Outcome {
    let mut world = World::new();
    let drone = world.add(ball(0.1, [0.0; 3]).mass(2.0).can_sleep(false))?;
    let hover = Job::new("hover", move |context| {
        context.write::<Actors>().body_mut(drone).unwrap().add_force([0.0, 2.0 * G, 0.0]).unwrap();
    });
    world.add_job(hover.writes::<Actors>().before("wake"))?;
    run(&mut world, 30);
    assert_small(world.body(drone)?.velocity().y, 1e-4);

    drop(world.remove_job("hover")?);
    run(&mut world, 30);
    assert_near(world.body(drone)?.velocity().y, -G / 2.0, 1e-4);
    Ok(())
}

#[test]
fn a_job_sees_each_run_of_a_long_frame_and_its_events() -> Outcome {
    #[derive(Default)]
    struct Log {
        seconds: f32,
        touches: usize,
    }
    let (mut world, _) = with_floor();
    world.add(ball(0.1, [0.0, 0.2, 0.0]))?;
    let watch = Job::new("watch", |context| {
        let (log, frame) = (context.write::<Log>(), context.read::<Frame>());
        log.seconds += frame.dt();
        if frame.is_last() {
            log.touches += context.read::<Events>().iter().filter(|event| event.kind == EventKind::TouchFound).count();
        }
    });
    world.add_job(watch.reads::<Frame>().reads::<Events>().writes::<Log>().after("events"))?;
    assert!(matches!(world.step(DT), Err(Error::MissingResource { job, .. }) if job == "watch"));

    world.insert_resource(Log::default())?;
    (0..5).try_for_each(|_| world.step(0.1))?;
    let log = world.resource::<Log>().unwrap();
    assert_near(log.seconds, 0.5, 1e-5);
    assert_eq!(log.touches, 1);
    Ok(())
}

#[test]
fn a_job_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut world = World::new();
    let before = world.step_dot();
    let mut refusal = |job| match world.add_job(job) {
        Err(Error::Job(error)) => error,
        other => panic!("{other:?}"),
    };
    assert!(matches!(refusal(idle("mine").writes::<Actors>()), BuildError::UnorderedConflict { .. }));
    assert!(matches!(refusal(idle("mine").after("sleep").before("wake")), BuildError::Cycle(_)));
    assert!(matches!(refusal(idle("mine").after("slep")), BuildError::UnknownJob { .. }));
    assert!(matches!(refusal(idle("sleep")), BuildError::DuplicateName(_)));
    assert!(matches!(world.remove_job("sleep"), Err(Error::BuiltInJob(_))));
    assert!(matches!(world.insert_resource(Frame::default()), Err(Error::ReservedResource(_))));
    assert_eq!(world.step_dot(), before);
}

/// The manual promises these two places, whatever jobs the step gains.
#[test]
fn before_wake_and_after_sleep_are_outside_all_that_uses_the_actors() -> Outcome {
    let mut world = World::new();
    world.add_job(idle("early").writes::<Actors>().before("wake"))?;
    world.add_job(idle("late").writes::<Actors>().reads::<Events>().after("sleep"))
}

#[test]
fn a_panic_reaches_the_caller_and_the_world_steps_again() -> Outcome {
    let mut world = World::new();
    world.set_executor(Executor::eager(3));
    let stone = world.add(ball(0.1, [0.0; 3]))?;
    world.add_job(Job::new("broken", |_| panic!("broken")).before("wake"))?;
    assert_eq!(catch_unwind(AssertUnwindSafe(|| world.step(DT))).unwrap_err().downcast_ref(), Some(&"broken"));

    drop(world.remove_job("broken")?);
    run(&mut world, 6);
    assert_near(world.body(stone)?.velocity().y, -G / 10.0, 1e-4);
    Ok(())
}

#[test]
fn timings_count_the_substeps_of_each_island() -> Outcome {
    let mut world = World::new();
    world.add(ball(0.1, [0.0; 3]))?;
    world.set_substeps(7)?;
    world.set_timed(true);
    run(&mut world, 2);
    let calls = |name| world.timings().find(|timing| timing.name == name).map(|timing| timing.calls);
    assert_eq!(["broad phase", "prepare", "integrate"].map(calls), [1, 1, 7].map(Some));
    Ok(())
}
