//! Builds and runs `benches/`.

use crate::{Outcome, cargo, run_to_success};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Options {
    /// What `cargo xtask bench --help` lists
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(Options { arguments }: &Options) -> Outcome {
    run_to_success(
        cargo().args(["run", "--release", "--package", "pliant-bench", "--"]).args(arguments),
        "the benchmark",
    )
}
