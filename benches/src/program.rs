//! Other programs that time a scene. Each prints the nanoseconds of its frames, one a line.
//!
//! They are built with other flags than this one, which stays a plain release build.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::timing::Timing;
use crate::{Outcome, project_root};

pub struct Program {
    path: PathBuf,
    /// What comes before the scene's name.
    flag: Option<&'static str>,
}

impl Program {
    pub fn this() -> Outcome<Self> {
        Ok(Self { path: env::current_exe()?, flag: Some("--frames-of") })
    }

    pub fn native() -> Outcome<Self> {
        Ok(Self { path: build_native("benches", "pliant-bench")?, ..Self::this()? })
    }

    /// Rapier picks its instructions when it is compiled, so only a native build shows it at its best.
    pub fn rapier() -> Outcome<Self> {
        Ok(Self { path: build_native("benches/rapier", "rapier-bench")?, flag: None })
    }

    pub fn frames(&self, scene: &str) -> Outcome<Timing> {
        let output = Command::new(&self.path).args(self.flag).arg(scene).output()?;
        if !output.status.success() {
            let (program, complaint) = (self.path.display(), String::from_utf8_lossy(&output.stderr));
            return Err(format!("{program} failed ({}): {}", output.status, complaint.trim()).into());
        }
        let lines = str::from_utf8(&output.stdout)?.lines();
        let frames: Vec<_> = lines.map(|line| line.parse().map(Duration::from_nanos)).collect::<Result<_, _>>()?;
        if frames.is_empty() { Err("the run had no frames".into()) } else { Ok(Timing::of(frames)) }
    }
}

fn build_native(folder: &str, name: &str) -> Outcome<PathBuf> {
    let target = project_root().join("target/native");
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(project_root().join(folder)).env("RUSTFLAGS", "-C target-cpu=native").stdin(Stdio::null());
    let status = cargo.args(["build", "--release", "--bin", name, "--target-dir"]).arg(&target).status()?;
    if !status.success() {
        return Err(format!("the build of {name} failed ({status})").into());
    }
    Ok(target.join("release").join(name).with_extension(env::consts::EXE_EXTENSION))
}
