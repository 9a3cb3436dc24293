//! The example in the crate's README.

use crate::Desk;

#[test]
fn the_commands_of_the_readme_run() {
    let desk = Desk::with(&[]);
    let commands = include_str!("../../README.md").lines().filter_map(|line| line.strip_prefix("pliant "));
    for command in commands.map(|line| line.split('#').next().unwrap().trim()) {
        match command.split_once(" > ") {
            Some((command, file)) => std::fs::write(desk.path(file), desk.exits(0, command).out).unwrap(),
            None => drop(desk.exits(0, command)),
        }
    }
    for file in ["flag.html", "mine.png", "mine.jsonl"] {
        assert!(!desk.read(file).is_empty());
    }
}
