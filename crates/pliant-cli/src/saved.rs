//! `--resume` and `pliant replay`

use std::path::Path;

use pliant::{Recording, SOLVER_VERSION, Snapshot};
use pliant_io::Scene;

use crate::args::RunOptions;
use crate::failure::{Failure, Outcome};
use crate::run::run;
use crate::terminal::complain;

pub fn read_snapshot(path: &Path) -> Outcome<Snapshot> {
    let snapshot =
        Snapshot::from_bytes(&pliant_mesh::read_file(path)?).map_err(|error| Failure::bad_file(path, error))?;
    warn_if_older(path, snapshot.solver_version());
    Ok(snapshot)
}

pub fn replay(path: &Path, keep_going: bool, options: &RunOptions) -> Outcome {
    if options.resume.is_some() {
        return Err(Failure::input("--resume: a replay starts where its recording does"));
    }
    let recording =
        Recording::from_bytes(&pliant_mesh::read_file(path)?).map_err(|error| Failure::bad_file(path, error))?;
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
