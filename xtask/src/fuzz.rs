//! Runs the targets of `fuzz/` through `cargo fuzz`, on stable Rust.

use std::process::Command;

use crate::{Outcome, cargo, project_root, run_to_success};

/// An input that takes longer than this many seconds counts as a hang.
const SECONDS_PER_INPUT: u32 = 20;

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
    // Built apart, so that the compiler's progress shows. `cargo fuzz build` takes one target or all.
    let only = options.targets.first().filter(|_| options.targets.len() == 1);
    run_to_success(cargo_fuzz("build").args(only), "the build of the fuzz targets")?;
    let mut failed = Vec::new();
    for target in if options.targets.is_empty() { &known } else { &options.targets } {
        if !survives(target, options)? {
            failed.push(target.as_str());
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("fuzzing failed for {}", failed.join(", ")).into()) }
}

fn known_targets() -> Outcome<Vec<String>> {
    let listing = cargo().args(["fuzz", "list"]).output()?;
    if !listing.status.success() {
        let complaint = String::from_utf8_lossy(&listing.stderr);
        return Err(format!("`cargo fuzz list` failed; `cargo install cargo-fuzz` provides it\n{complaint}").into());
    }
    Ok(String::from_utf8(listing.stdout)?.lines().map(String::from).collect())
}

fn cargo_fuzz(verb: &str) -> Command {
    let mut command = cargo();
    // Sanitizers need a nightly compiler. Overflow checks and debug assertions stay on.
    command.args(["fuzz", verb, "--sanitizer", "none", "--dev", "--codegen-units", "16"]);
    command
}

/// Prints one line for a target that survives, and the fuzzer's whole report for one that does not.
fn survives(target: &str, options: &Options) -> Outcome<bool> {
    let folder = project_root().join("fuzz");
    // libFuzzer adds what it discovers to the first folder, and only reads the others.
    let corpus = folder.join("corpus").join(target);
    std::fs::create_dir_all(&corpus)?;
    let seeds = Some(folder.join("seeds").join(target)).filter(|seeds| seeds.is_dir());

    let mut command = cargo_fuzz("run");
    command.arg(target).arg(corpus).args(seeds).arg("--");
    command.arg(format!("-max_total_time={}", options.seconds)).arg(format!("-timeout={SECONDS_PER_INPUT}"));
    // Without this, a short run never gets past inputs of a few bytes.
    command.arg("-len_control=0").args(options.seed.map(|seed| format!("-seed={seed}")));

    let output = command.output()?;
    let report = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        println!("{target:<12} {}", report.lines().rfind(|line| line.contains("DONE")).unwrap_or("done"));
    } else {
        report.lines().filter(|line| !is_progress(line)).for_each(|line| eprintln!("{line}"));
    }
    Ok(output.status.success())
}

fn is_progress(line: &str) -> bool {
    line.starts_with('#') || line.trim_start().starts_with("NEW_FUNC")
}
