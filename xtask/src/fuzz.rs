//! Builds the targets of `fuzz/` for libFuzzer on stable Rust, and runs them.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::{Outcome, cargo, project_root, run_to_success};

/// While this variable is set, Cargo calls this program in the compiler's place.
pub const AS_COMPILER: &str = "XTASK_AS_COMPILER";

/// An input that takes longer than this many seconds counts as a hang.
const SECONDS_PER_INPUT: u32 = 20;

/// What tells libFuzzer where an input led. Sanitizers would need a nightly compiler.
const COVERAGE: [&str; 5] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
];

#[derive(clap::Args)]
pub struct Options {
    /// Targets to run [default: all]
    targets: Vec<String>,
    /// Seconds for each target
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Seed of the fuzzer's choices [default: a new one]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    seed: Option<u32>,
}

pub fn run(options: &Options) -> Outcome {
    let known = known_targets()?;
    if let Some(unknown) = options.targets.iter().find(|target| !known.contains(target)) {
        return Err(format!("there is no fuzz target `{unknown}`; choose from {}", known.join(", ")).into());
    }
    let targets = if options.targets.is_empty() { &known } else { &options.targets };
    let programs = build(targets)?;
    let mut failed = Vec::new();
    for target in targets {
        if !survives(&programs, target, options)? {
            failed.push(target.as_str());
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("fuzzing failed for {}", failed.join(", ")).into()) }
}

fn known_targets() -> Outcome<Vec<String>> {
    let mut names = Vec::new();
    for entry in project_root().join("fuzz/fuzz_targets").read_dir()? {
        names.extend(entry?.file_name().to_str().and_then(|name| name.strip_suffix(".rs")).map(String::from));
    }
    names.sort();
    Ok(names)
}

/// Gives the folder that the programs are in. Overflow checks and debug assertions are on in them.
fn build(targets: &[String]) -> Outcome<PathBuf> {
    let folder = project_root().join("target/fuzz");
    std::fs::create_dir_all(&folder)?;
    // A copy, because another build may replace this program meanwhile.
    let wrapper = folder.join("compiler").with_extension(env::consts::EXE_EXTENSION);
    std::fs::copy(env::current_exe()?, &wrapper)?;

    let mut command = cargo();
    command.args(["build", "--manifest-path", "fuzz/Cargo.toml", "--target-dir"]).arg(&folder);
    command.args(targets.iter().flat_map(|target| ["--bin", target]));
    run_to_success(command.env("RUSTC_WRAPPER", wrapper).env(AS_COMPILER, "1"), "the build of the fuzz targets")?;
    Ok(folder.join("debug"))
}

/// Runs the compiler call that is in the arguments, with coverage where it steers the search.
///
/// The numeric crates branch little on their input, and would build and run far slower with it.
pub fn compile() -> ExitCode {
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    let is_numeric = ["pliant-simd", "pliant-solver", "pliant-collision"].contains(&package.as_str());
    let steers = (package.starts_with("pliant") && !is_numeric) || ["toml", "toml_parser"].contains(&package.as_str());

    let mut arguments = env::args_os().skip(1);
    let mut rustc = Command::new(arguments.next().unwrap_or_default());
    rustc.args(arguments).args(COVERAGE.iter().filter(|_| steers));
    if rustc.status().is_ok_and(|status| status.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Prints one line for a target that survives, and the fuzzer's whole report for one that does not.
fn survives(programs: &Path, target: &str, options: &Options) -> Outcome<bool> {
    let [corpus, seeds, artifacts] =
        ["corpus", "seeds", "artifacts"].map(|kind| project_root().join("fuzz").join(kind).join(target));
    std::fs::create_dir_all(&corpus)?;
    std::fs::create_dir_all(&artifacts)?;

    let program = programs.join(target);
    let mut command = Command::new(&program);
    // libFuzzer adds what it discovers to the first folder, and only reads the others.
    command.arg(corpus).args(seeds.is_dir().then_some(seeds)).arg(format!("-artifact_prefix={}/", artifacts.display()));
    command.arg(format!("-max_total_time={}", options.seconds)).arg(format!("-timeout={SECONDS_PER_INPUT}"));
    // Without this, a short run never gets past inputs of a few bytes.
    command.arg("-len_control=0").args(options.seed.map(|seed| format!("-seed={seed}")));

    let output = command.output()?;
    let report = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        println!("{target:<12} {}", report.lines().rfind(|line| line.contains("DONE")).unwrap_or("done"));
    } else {
        report.lines().filter(|line| !is_progress(line)).for_each(|line| eprintln!("{line}"));
        eprintln!("To replay it, give that file to {}", program.display());
    }
    Ok(output.status.success())
}

fn is_progress(line: &str) -> bool {
    line.starts_with('#') || line.trim_start().starts_with("NEW_FUNC")
}
