//! Runs one benchmark scene on Rapier, and prints the nanoseconds of each frame if it keeps the scene's limits.

mod deformables;
mod settings;
mod world;

use std::process::ExitCode;

use pliant_scenes::Benchmark;

fn main() -> ExitCode {
    let Some(benchmark) = std::env::args().nth(1).and_then(|name| Benchmark::named(&name)) else {
        eprintln!("name one of these scenes: {}", Benchmark::NAMES.join(", "));
        return ExitCode::from(2);
    };
    match benchmark.run(&mut world::Rapier::new(&benchmark)) {
        Ok(frames) => {
            frames.iter().for_each(|frame| println!("{}", frame.as_nanos()));
            ExitCode::SUCCESS
        }
        Err(miss) => {
            eprintln!("{miss}");
            ExitCode::FAILURE
        }
    }
}
