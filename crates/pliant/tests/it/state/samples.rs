//! The files in `tests/samples`, which every later release must open. None may be changed or removed.

use std::path::{Path, PathBuf};

use pliant::{Recording, SOLVER_VERSION, Snapshot, World};

use super::fair::{FRAMES, Fair};
use super::recordings::{replayed, whole_fair};
use crate::support::{Outcome, assert_near, run};

/// All samples of a kind. A new solver version gets one of its own.
fn samples(extension: &str, write: impl FnOnce() -> Vec<u8>) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let current = folder.join(format!("solver-{SOLVER_VERSION}.{extension}"));
    if !current.exists() {
        std::fs::write(&current, write()).unwrap();
        panic!("{} was missing, and has been written: commit it", current.display());
    }
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path: &PathBuf| path.extension().is_some_and(|own| own == extension));
    paths.map(|path| std::fs::read(path).unwrap()).collect()
}

/// What the fair's script has set by frame 55.
fn assert_is_the_fair(world: &World) -> Outcome {
    let (_, fair) = Fair::new();
    assert_eq!((world.user_data(fair.ball)?, world.air_density()), (77, 1.1));
    assert_eq!((world.cloth(fair.sheet)?.vertex_count(), world.soft_body(fair.jelly)?.vertex_count()), (49, 27));
    assert_near(world.body(fair.sleeper)?.position().y, 0.1, 0.01);
    assert_near(world.cloth(fair.sheet)?.position(48)?.y, 0.3, 1e-5);
    Ok(())
}

#[test]
fn snapshots_open_and_run() -> Outcome {
    let write = || {
        let (mut world, fair) = Fair::new();
        (0..55).for_each(|frame| fair.play(&mut world, frame));
        world.snapshot().to_bytes()
    };
    samples("snapshot", write).iter().try_for_each(|file| {
        let mut world = World::new();
        world.restore(&Snapshot::from_bytes(file)?);
        assert_eq!((world.actors().len(), world.joints().len()), (14, 1));
        run(&mut world, 5);
        assert_is_the_fair(&world)
    })
}

#[test]
fn recordings_replay_and_match_within_a_solver_version() -> Outcome {
    samples("recording", || whole_fair().unwrap().1.to_bytes()).iter().try_for_each(|file| {
        let recording = Recording::from_bytes(file)?;
        let (world, difference) = replayed(&recording)?;
        assert_eq!(recording.frames(), FRAMES.into());
        assert!(difference.is_none() || recording.solver_version() < SOLVER_VERSION, "raise SOLVER_VERSION");
        assert_is_the_fair(&world)
    })
}
