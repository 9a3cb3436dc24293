//! The `pliant` command, a thin client of the libraries.

mod args;
mod cook;
mod explain;
mod failure;
mod inspect;
mod run;
mod saved;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use pliant_io::{Demo, Scene};

use args::{Arguments, Command, RunOptions};
use failure::{Failure, Outcome};
use terminal::{count, print};

fn main() -> ExitCode {
    match execute(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::complain("error", &failure.message);
            ExitCode::from(failure.status)
        }
    }
}

fn execute(command: Command) -> Outcome {
    match command {
        Command::Run { scene, options } => run::run(|| load(&scene), &options, false),
        Command::Check { scene } => check(&scene),
        Command::Cook(options) => cook::cook(&options),
        Command::Inspect { file, object, json } => inspect::inspect(&file, object.as_deref(), json),
        Command::Explain { scene, a, b, json } => explain::explain(&load(&scene)?, [&a, &b], json),
        Command::Graph { scene } => print(load(&scene)?.world().step_dot().trim_end()),
        Command::Demo { name: None, options, .. } => list_demos(&options),
        Command::Demo { name: Some(name), source: true, .. } => print(Demo::named(&name)?.source().trim_end()),
        Command::Demo { name: Some(name), options, .. } => {
            run::run(|| Ok(Demo::named(&name)?.scene()?), &options, false)
        }
        Command::Replay { recording, keep_going, options } => saved::replay(&recording, keep_going, &options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "pliant", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn load(path: &Path) -> Outcome<Scene> {
    match extension(path).as_str() {
        "snapshot" => return Err(Failure::bad_file(path, "it is not a scene; use `pliant run SCENE --resume FILE`")),
        "recording" => return Err(Failure::bad_file(path, "it is not a scene; use `pliant replay FILE`")),
        _ => {}
    }
    let scene = Scene::load(path)?;
    scene.warnings().iter().for_each(|warning| terminal::complain("warning", warning));
    Ok(scene)
}

/// A path's extension in lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn check(path: &Path) -> Outcome {
    let scene = load(path)?;
    let (actors, warnings) = (count(scene.actors().len(), "actor"), count(scene.warnings().len(), "warning"));
    print(format!("{} is valid: {actors}, {warnings}", path.display()))
}

fn list_demos(options: &RunOptions) -> Outcome {
    let names: Vec<_> = Demo::ALL.iter().map(Demo::name).collect();
    if !options.out.is_empty() {
        return Err(Failure::input(format!("say which demo to run: {}", names.join(", "))));
    }
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    Demo::ALL.iter().try_for_each(|demo| print(format!("{:width$}  {}", demo.name(), demo.summary())))?;
    print("\nRun one with `pliant demo NAME --out NAME.html`, or see its scene with `pliant demo NAME --source`.")
}
