//! The command, run from outside.

mod files;
mod readme;
mod run;
mod saved;
mod scenes;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A folder of its own to run the command in.
struct Desk(tempfile::TempDir);

struct Said {
    out: String,
    err: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(desk.path(name), text).unwrap());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn files(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pliant"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    #[track_caller]
    fn exits(&self, status: i32, arguments: &str) -> Said {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "pliant {arguments}\n{err}");
        Said { out, err }
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.exits(0, &format!("{arguments} --json")).out).unwrap()
    }

    fn trace(&self, arguments: &str) -> Vec<Value> {
        self.exits(0, &format!("{arguments} --out trace.jsonl"));
        serde_json::Deserializer::from_slice(&self.read("trace.jsonl")).into_iter().map(Result::unwrap).collect()
    }
}

/// A ball of 2 kg that lands at frame 27.
const DROP: &str = r#"
[world]
frames = 90
sleep = false

[[rigid_body]]
name = "floor"
kind = "static"
shape = { type = "plane" }

[[rigid_body]]
name = "ball"
shape = { type = "sphere", radius = 0.5 }
position = [0, 1.5, 0]
mass = 2
"#;
