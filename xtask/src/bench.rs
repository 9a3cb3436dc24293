//! Builds and runs `benches/`.

use crate::{Outcome, cargo, project_root, run_to_success};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Options {
    /// What `cargo xtask bench --help` lists
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(Options { arguments }: &Options) -> Outcome {
    let mut command = cargo();
    // Cargo finds the benchmark's compiler flags from the folder that it runs in.
    command.current_dir(project_root().join("benches")).args(["run", "--release"]);
    if arguments.iter().any(|argument| ["--no-peer", "--help", "-h"].contains(&argument.as_str())) {
        command.arg("--no-default-features");
    }
    run_to_success(command.arg("--").args(arguments), "the benchmark")
}
