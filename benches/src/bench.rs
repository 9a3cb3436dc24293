//! What all measurements share: scenes to load, other programs to run, and the taking of turns.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pliant_scenes::{Benchmark, Pliant, Setup};

use crate::program::Program;
use crate::timing::Timing;
use crate::{Outcome, project_root};

pub struct Bench {
    /// How long a comparison is repeated.
    patience: Duration,
    with_peer: bool,
    rapier: OnceCell<Result<Program, String>>,
    native: OnceCell<Result<Program, String>>,
    /// Rapier's last run of each scene.
    peer_runs: RefCell<HashMap<&'static str, Timing>>,
}

impl Bench {
    pub fn new(patience: Duration, with_peer: bool) -> Self {
        let (rapier, native, peer_runs) = Default::default();
        Self { patience, with_peer, rapier, native, peer_runs }
    }

    /// Runs each of `N` things in turns, at least once, and gives the run of each that had the least `cost`.
    ///
    /// Other work on the machine can only add time, so the fastest run is the truest.
    pub fn best_in_turns<T, const N: usize>(
        &self,
        cost: impl Fn(&T) -> f64,
        mut run: impl FnMut(usize) -> Outcome<T>,
    ) -> Outcome<[T; N]> {
        let start = Instant::now();
        let mut best = (0..N).map(&mut run).collect::<Outcome<Vec<T>>>()?;
        while start.elapsed() < self.patience {
            for (turn, best) in best.iter_mut().enumerate() {
                let again = run(turn)?;
                if cost(&again) < cost(best) {
                    *best = again;
                }
            }
        }
        Ok(best.try_into().unwrap_or_else(|_| unreachable!("there is one for each turn")))
    }

    /// As [`best_in_turns`](Self::best_in_turns), for runs that give one time.
    pub fn least_in_turns<const N: usize>(&self, run: impl FnMut(usize) -> Outcome<f64>) -> Outcome<[f64; N]> {
        self.best_in_turns(|&time| time, run)
    }

    /// Builds Rapier's program now, so that no turn pays for that.
    pub fn build_peer(&self) -> Outcome<Option<&Program>> {
        self.with_peer.then(|| built(&self.rapier, Program::rapier)).transpose()
    }

    /// One run of Rapier that kept the scene's limits, unless Rapier is left out.
    pub fn run_peer(&self, scene: &'static str) -> Outcome<Option<Timing>> {
        let timing = self.build_peer()?.map(|peer| peer.frames(scene)).transpose()?;
        self.peer_runs.borrow_mut().extend(timing.map(|timing| (scene, timing)));
        Ok(timing)
    }

    /// As [`run_peer`](Self::run_peer), but an earlier run will do.
    pub fn recall_peer(&self, scene: &'static str) -> Outcome<Option<Timing>> {
        let known = self.peer_runs.borrow().get(scene).copied();
        if known.is_some() { Ok(known) } else { self.run_peer(scene) }
    }

    /// This program, built for this very CPU.
    pub fn native(&self) -> Outcome<&Program> {
        built(&self.native, Program::native)
    }
}

fn built(cell: &OnceCell<Result<Program, String>>, build: fn() -> Outcome<Program>) -> Outcome<&Program> {
    Ok(cell.get_or_init(|| build().map_err(|error| error.to_string())).as_ref().map_err(String::clone)?)
}

pub fn scene(name: &str) -> Outcome<Benchmark> {
    Ok(Benchmark::named(name).ok_or_else(|| format!("there is no scene `{name}`"))?)
}

/// A scene file. It stays in `target/scenes`, so that `pliant run` can show it.
pub struct Staged(PathBuf);

impl Staged {
    pub fn new(name: &str, setup: &Setup) -> Outcome<Self> {
        let folder = project_root().join("target/scenes");
        std::fs::create_dir_all(&folder)?;
        Ok(Self(setup.write(&folder, name)?))
    }

    pub fn named(name: &str) -> Outcome<Self> {
        Self::new(name, &scene(name)?.setup)
    }

    /// Without `substeps`, the engine chooses.
    pub fn load(&self, substeps: Option<u32>) -> Outcome<Pliant> {
        Pliant::load(&self.0, substeps)
    }
}
