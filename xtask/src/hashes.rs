//! Holds builds for this machine and for others to the pinned scene hashes.

use std::path::PathBuf;
use std::process::Command;

use crate::{Outcome, cargo, output_of, project_root};

const PINNED: &str = "crates/pliant-scenes/hashes.txt";

#[derive(clap::Args)]
pub struct Options {
    /// Makes today's hashes the pinned ones, if all paths agree on them
    #[arg(long)]
    pin: bool,
    /// Builds with the dev profile, as the tests do
    #[arg(long)]
    debug: bool,
}

#[derive(clap::Args)]
pub struct CrossOptions {
    /// Machines to check [default: both]
    machines: Vec<Machine>,
    /// Builds with the dev profile, which takes less long
    #[arg(long)]
    debug: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Machine {
    Aarch64,
    Wasm32,
}

impl Machine {
    fn target(self) -> &'static str {
        match self {
            Self::Aarch64 => "aarch64-unknown-linux-gnu",
            Self::Wasm32 => "wasm32-unknown-unknown",
        }
    }

    /// Cargo's settings for the target. These suit Debian and Ubuntu; a variable that is already set wins.
    fn settings(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Aarch64 => {
                &[("LINKER", "aarch64-linux-gnu-gcc"), ("RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu")]
            }
            Self::Wasm32 => &[("RUNNER", "node xtask/run-wasm.mjs"), ("RUSTFLAGS", "-C target-feature=+simd128")],
        }
    }
}

pub fn run(options: &Options) -> Outcome {
    let found = hashes_from(cargo().arg("run").args((!options.debug).then_some("--release")))?;
    if options.pin {
        if let Some(complaint) = found.lines().find(|line| line.contains("differs")) {
            return Err(complaint.into());
        }
        std::fs::write(pinned_file(), &found)?;
    }
    compare(if options.debug { "debug" } else { "release" }, &found)
}

pub fn cross(options: &CrossOptions) -> Outcome {
    let both = [Machine::Aarch64, Machine::Wasm32];
    let check = |machine: &Machine| {
        let (mut command, target) = (cargo(), machine.target());
        command.args(["run", "--target", target]).args((!options.debug).then_some("--release"));
        for (key, value) in machine.settings() {
            let variable = format!("CARGO_TARGET_{}_{key}", target.to_uppercase().replace('-', "_"));
            command.env(&variable, std::env::var_os(&variable).unwrap_or(value.into()));
        }
        compare(target, &hashes_from(&mut command)?)
    };
    let outcomes: Vec<_> =
        if options.machines.is_empty() { &both[..] } else { &options.machines }.iter().map(check).collect();
    outcomes.into_iter().collect()
}

fn pinned_file() -> PathBuf {
    project_root().join(PINNED)
}

fn hashes_from(cargo_run: &mut Command) -> Outcome<String> {
    // No package is named, so that features are as in a plain `cargo build`, and what that compiled is used again.
    output_of(cargo_run.args(["--example", "hashes"]), "the run of the scenes")
}

fn compare(build: &str, found: &str) -> Outcome {
    let pinned = std::fs::read_to_string(pinned_file())?;
    if found.lines().eq(pinned.lines()) {
        println!("{build}: all {} hashes are as pinned, on every path", found.lines().count());
        return Ok(());
    }
    for (sign, these, those) in [('-', &*pinned, found), ('+', found, &*pinned)] {
        these
            .lines()
            .filter(|line| !those.lines().any(|other| other == *line))
            .for_each(|line| println!("{sign} {line}"));
    }
    Err(format!("{build}: the hashes are not those of {PINNED}").into())
}
