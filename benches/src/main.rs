//! Pliant's benchmarks. `docs/performance.md` gives the method.

mod bench;
mod heap;
mod measure;
mod program;
mod report;
mod timing;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use clap::builder::PossibleValuesParser;
use pliant_scenes::Benchmark;

use crate::bench::Bench;
use crate::measure::SECTIONS;
use crate::report::{Report, Table};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(
    bin_name = "cargo xtask bench",
    about = "Times Pliant beside Rapier, and measures threads, growth and kernels"
)]
struct Options {
    /// Tables to measure, and scenes to limit them to [default: all]
    #[arg(value_parser = PossibleValuesParser::new(SECTIONS.map(|it| it.name).into_iter().chain(Benchmark::NAMES)))]
    names: Vec<String>,
    /// Neither builds nor runs Rapier
    #[arg(long)]
    no_peer: bool,
    /// Repeats each comparison for this long; the best run of each side counts
    #[arg(long, default_value = "1.5", value_parser = seconds)]
    seconds: Duration,
    /// Saves the figures
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Shows how each figure has changed since a saved run
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Takes the figures from a saved run, and measures nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["names", "no_peer", "seconds"])]
    from: Option<PathBuf>,
    /// Rewrites the tables of docs/performance.md and the chart docs/images/speed.svg
    #[arg(long)]
    publish: bool,
    /// Prints the frame times of this scene, for another build of this program to compare with its own
    #[arg(long, hide = true, exclusive = true)]
    frames_of: Option<String>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "it must be a number, 0 or more".to_owned())
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the benchmarks lie in the project's root")
}

fn main() -> ExitCode {
    run(&Options::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(options: &Options) -> Outcome {
    if let Some(scene) = &options.frames_of {
        return measure::print_frames(scene);
    }
    if options.publish && (options.no_peer || options.names.iter().any(|name| Benchmark::NAMES.contains(&&**name))) {
        return Err("only whole tables can be published: leave out `--no-peer` and the scenes".into());
    }
    let earlier = options.compare.as_deref().map(Report::read).transpose()?;
    let show = |table: &Table| println!("## {}\n\n{}", table.name, table.markdown(earlier.as_ref()));
    let report = match &options.from {
        Some(file) => Report::read(file).inspect(|report| report.tables.iter().for_each(show))?,
        None => measure_chosen(options, show),
    };
    println!("## behind\n\n{}\n{}", report.shortfalls(), report.machine);

    if let Some(file) = &options.json {
        report.write(file)?;
    }
    if !report.failures.is_empty() {
        return Err(report.failures.join("\nerror: ").into());
    }
    if options.publish { report.publish(&project_root().join("docs")) } else { Ok(()) }
}

fn measure_chosen(options: &Options, show: impl Fn(&Table)) -> Report {
    let (scenes, tables): (Vec<_>, Vec<_>) =
        options.names.iter().map(String::as_str).partition(|name| Benchmark::NAMES.contains(name));
    let allows = |chosen: &[&str], name| chosen.is_empty() || chosen.contains(&name);

    let (bench, mut report) = (Bench::new(options.seconds, !options.no_peer), Report::new());
    for section in SECTIONS.iter().filter(|section| allows(&tables, section.name)) {
        let (mut table, start) = (Table { name: section.name.to_owned(), rows: Vec::new() }, Instant::now());
        for task in (section.tasks)().into_iter().filter(|task| allows(&scenes, task.scene)) {
            match (task.run)(&bench) {
                Ok(rows) => table.rows.extend(rows),
                Err(error) => report.failures.push(format!("{} of {}: {error}", section.name, task.scene)),
            }
        }
        if !table.rows.is_empty() {
            show(&table);
            eprintln!("That took {} s.\n", start.elapsed().as_secs());
            report.tables.push(table);
        }
    }
    report
}
