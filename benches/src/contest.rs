//! One scene, run by each engine in turns.

use std::path::PathBuf;

use pliant_scenes::{Benchmark, Miss, Pliant};

use crate::timing::Timing;
use crate::{Outcome, scene_folder};

/// The fixed counts of substeps that are tried, until one keeps the limits.
const SUBSTEPS: [u32; 14] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 32];

/// A run has a time only if it kept the scene's limits.
pub type Run = Result<Timing, Miss>;

pub struct Contest {
    /// Pliant at its own choice of substeps.
    pub automatic: Run,
    /// Pliant at the fewest substeps that pass, if any do.
    pub fewest: Option<(u32, Timing)>,
    pub peer: Option<Run>,
}

impl Contest {
    /// Pliant's cheapest passing setting; no count stands for its own choice.
    pub fn cheapest(&self) -> Option<(Option<u32>, Timing)> {
        let fixed = self.fewest.map(|(substeps, timing)| (Some(substeps), timing));
        let automatic = self.automatic.ok().map(|timing| (None, timing));
        fixed.into_iter().chain(automatic).min_by(|a, b| a.1.mean.total_cmp(&b.1.mean))
    }

    pub fn misses(&self) -> impl Iterator<Item = String> {
        let runs = [("Pliant at its own substeps", Some(self.automatic)), ("Rapier", self.peer)];
        runs.into_iter().filter_map(|(engine, run)| Some(format!("with {engine}, {}", run?.err()?)))
    }
}

/// A benchmark whose scene file has been written.
pub struct Staged<'a> {
    benchmark: &'a Benchmark,
    file: PathBuf,
}

impl<'a> Staged<'a> {
    pub fn new(benchmark: &'a Benchmark) -> Outcome<Self> {
        Ok(Self { benchmark, file: benchmark.setup.write(&scene_folder()?, benchmark.name)? })
    }

    pub fn load(&self, substeps: Option<u32>) -> Outcome<Pliant> {
        Pliant::load(&self.file, substeps)
    }

    pub fn run(&self, substeps: Option<u32>) -> Outcome<Run> {
        Ok(self.benchmark.run(&mut self.load(substeps)?).map(Timing::of))
    }

    fn fewest_substeps(&self) -> Outcome<Option<(u32, Timing)>> {
        for substeps in SUBSTEPS {
            if let Ok(timing) = self.run(Some(substeps))? {
                return Ok(Some((substeps, timing)));
            }
        }
        Ok(None)
    }
}

pub fn run(benchmark: &Benchmark, rounds: u32, with_peer: bool) -> Outcome<Contest> {
    let staged = Staged::new(benchmark)?;
    let run_peer = || with_peer.then(|| run_peer(benchmark)).flatten();
    let mut contest = Contest { fewest: staged.fewest_substeps()?, peer: run_peer(), automatic: staged.run(None)? };
    // Both engines repeat themselves, so what missed a limit is not run again.
    for _ in 1..rounds {
        if let Some((substeps, best)) = &mut contest.fewest {
            *best = best.better(staged.run(Some(*substeps))??);
        }
        if let Some(Ok(best)) = &mut contest.peer
            && let Some(again) = run_peer()
        {
            *best = best.better(again?);
        }
        if let Ok(best) = &mut contest.automatic {
            *best = best.better(staged.run(None)??);
        }
    }
    Ok(contest)
}

#[cfg(feature = "peer")]
fn run_peer(benchmark: &Benchmark) -> Option<Run> {
    Some(benchmark.run(&mut crate::rapier::Rapier::new(benchmark)).map(Timing::of))
}

#[cfg(not(feature = "peer"))]
fn run_peer(_: &Benchmark) -> Option<Run> {
    None
}
