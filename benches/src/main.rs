//! Pliant beside Rapier, at equal quality. `docs/performance.md` gives the method.

mod contest;
mod costs;
#[cfg(feature = "peer")]
mod rapier;
mod table;
mod timing;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use pliant_scenes::Benchmark;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench", about = "Times Pliant beside Rapier, at equal quality")]
struct Options {
    /// Scenes and costs to measure [default: all]
    #[arg(value_parser = PossibleValuesParser::new(names()))]
    names: Vec<String>,
    /// Neither build nor run Rapier
    #[arg(long)]
    no_peer: bool,
    /// How often each engine takes its turn; its best run counts
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

fn names() -> Vec<&'static str> {
    Benchmark::NAMES.into_iter().chain(costs::ALL.map(|(name, _)| name)).collect()
}

/// Where the scene files go. They stay, so that `pliant run` can show them.
fn scene_folder() -> Outcome<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("scenes");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn main() -> ExitCode {
    let options = Options::parse();
    let chosen = |name: &str| options.names.is_empty() || options.names.iter().any(|chosen| chosen == name);
    let mut failures = Vec::new();

    let scenes: Vec<_> = Benchmark::NAMES.into_iter().filter(|name| chosen(name)).flat_map(Benchmark::named).collect();
    if !scenes.is_empty() {
        println!("{}", table::heading());
    }
    for benchmark in &scenes {
        match contest::run(benchmark, options.rounds, !options.no_peer) {
            Ok(result) => {
                println!("{}", table::row(benchmark.name, &result));
                failures.extend(result.misses().map(|miss| format!("{}: {miss}", benchmark.name)));
            }
            Err(error) => failures.push(format!("{}: {error}", benchmark.name)),
        }
    }
    for (name, measure) in costs::ALL.into_iter().filter(|(name, _)| chosen(name)) {
        match measure(options.rounds) {
            Ok(report) => println!("\n{name}: {report}"),
            Err(error) => failures.push(format!("{name}: {error}")),
        }
    }
    failures.iter().for_each(|failure| eprintln!("error: {failure}"));
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
