//! The built-in scenes, which the command, the tests and the benchmarks share.

use crate::Scene;
use crate::error::{Fault, Place, Result};

/// A built-in scene. It names no file, so it runs anywhere.
#[derive(Clone, Copy, Debug)]
pub struct Demo {
    name: &'static str,
    source: &'static str,
}

macro_rules! demos {
    ($($name:literal),*) => { &[$(Demo { name: $name, source: include_str!(concat!("../scenes/", $name, ".toml")) }),*] };
}

impl Demo {
    /// Every demo.
    pub const ALL: &[Self] =
        demos!("flag", "dress", "cape", "jellies", "beams", "heap", "bodies", "banner", "glued", "sail");

    /// The demo of this name. The error suggests the nearest one.
    pub fn named(name: &str) -> Result<Self> {
        let demo = Self::ALL.iter().find(|demo| demo.name == name).copied();
        demo.ok_or_else(|| Place::default().error(Fault::unknown("demo", name, Self::ALL.iter().map(Self::name))))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it shows, in one line: the comment that opens its scene file.
    pub fn summary(&self) -> &'static str {
        self.source.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// The text of its scene file.
    pub fn source(&self) -> &'static str {
        self.source
    }

    /// The scene at frame 0.
    pub fn scene(&self) -> Result<Scene> {
        let mut scene = Scene::parse(self.source, None)?;
        scene.name = self.name.to_owned();
        Ok(scene)
    }
}
