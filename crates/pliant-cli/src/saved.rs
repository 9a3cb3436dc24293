//! Reading snapshots and recordings: `--resume`, `pliant replay` and `pliant inspect`.

use std::path::Path;

use pliant::{Recording, SOLVER_VERSION, Snapshot, World};
use pliant_io::Scene;

use crate::args::RunOptions;
use crate::failure::{Failure, Outcome};
use crate::run::run;
use crate::terminal::{complain, count, print};

pub fn read_snapshot(path: &Path) -> Outcome<Snapshot> {
    let snapshot =
        Snapshot::from_bytes(&pliant_mesh::read_file(path)?).map_err(|error| Failure::bad_file(path, error))?;
    warn_if_older(path, snapshot.solver_version());
    Ok(snapshot)
}

fn read_recording(path: &Path) -> Outcome<Recording> {
    Recording::from_bytes(&pliant_mesh::read_file(path)?).map_err(|error| Failure::bad_file(path, error))
}

/// For `pliant inspect`. A recording's actors are those of its first frame.
pub fn describe(path: &Path, json: bool) -> Outcome {
    let mut world = World::new();
    let (version, frames) = if crate::extension(path) == "snapshot" {
        let snapshot = read_snapshot(path)?;
        world.restore(&snapshot);
        (snapshot.solver_version(), 0)
    } else {
        let recording = read_recording(path)?;
        recording.replay(&mut world).map_err(|error| Failure::bad_file(path, error))?;
        (recording.solver_version(), recording.frames())
    };
    let actors = world.actors().len();
    if json {
        return print(serde_json::json!({ "solver_version": version, "actors": actors, "frames": frames }));
    }
    let length = if frames > 0 { format!(" for {}", count(frames, "frame")) } else { String::new() };
    print(format!("{}: {}{length}, from solver version {version}", path.display(), count(actors, "actor")))
}

pub fn replay(path: &Path, keep_going: bool, options: &RunOptions) -> Outcome {
    if options.resume.is_some() {
        return Err(Failure::input("--resume: a replay starts where its recording does"));
    }
    let recording = read_recording(path)?;
    let is_older = warn_if_older(path, recording.solver_version());
    let load = || {
        let scene = Scene::from_recording(&recording).map_err(|error| Failure::bad_file(path, error))?;
        match options.frames.filter(|&frames| frames > scene.frames()) {
            Some(frames) => {
                Err(Failure::bad_file(path, format!("it ends at frame {}, before {frames}", scene.frames())))
            }
            None => Ok(scene),
        }
    };
    run(load, options, !(keep_going || is_older))
}

fn warn_if_older(path: &Path, version: u32) -> bool {
    let is_older = version < SOLVER_VERSION;
    if is_older {
        let versions = format!("solver version {version}, and this is {SOLVER_VERSION}");
        complain("warning", format!("{}: it is from {versions}, so the run may differ", path.display()));
    }
    is_older
}
