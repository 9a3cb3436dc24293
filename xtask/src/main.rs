//! The project's own chores: those that need other flags, targets or packages than a plain build.

mod bench;
mod crates;
mod fuzz;
mod hashes;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The project's own chores")]
enum Task {
    /// Times Pliant beside Rapier, and measures threads, growth and kernels
    Bench(bench::Options),
    /// Checks that crates depend on each other as docs/architecture.md says, and that each builds alone
    Crates,
    /// Runs every fuzz target for a set time
    Fuzz(fuzz::Options),
    /// Checks the pinned scene hashes on every path of this CPU, or pins them anew
    Hashes(hashes::Options),
    /// Checks the pinned scene hashes on aarch64 under qemu-user, and on wasm32 under Node.js
    Cross(hashes::CrossOptions),
}

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    if std::env::var_os(fuzz::AS_COMPILER).is_some() {
        return fuzz::compile();
    }
    let outcome = match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Crates => crates::run(),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Hashes(options) => hashes::run(&options),
        Task::Cross(options) => hashes::cross(&options),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the project's root")
}

/// The Cargo that started us, in the project's root.
fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(project_root());
    command
}

/// What a command prints. Its complaints go to our own standard error.
fn output_of(command: &mut Command, what: &str) -> Outcome<String> {
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| format!("{what} did not start: {error}"))?;
    if !output.status.success() {
        return Err(format!("{what} failed ({})", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn run_to_success(command: &mut Command, what: &str) -> Outcome {
    let status = command.status().map_err(|error| format!("{what} did not start: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{what} failed ({status})").into()) }
}
