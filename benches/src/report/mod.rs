//! The figures of a run, and its file.

mod chart;
mod page;
mod table;

use std::io::Write;
use std::path::Path;
use std::process::Command;

use pliant::Simd;
use pliant_io::AtomicFile;
use serde::{Deserialize, Serialize};
pub use table::{Aim, Row, Table};

use crate::Outcome;

const VERSION: u32 = 1;

#[derive(Debug, Deserialize, Serialize)]
pub struct Report {
    version: u32,
    /// A sentence on what was measured, and where.
    pub machine: String,
    pub tables: Vec<Table>,
    /// What could not be measured, or missed a limit of quality.
    pub failures: Vec<String>,
}

impl Report {
    pub fn new() -> Self {
        Self { version: VERSION, machine: describe_machine(), tables: Vec::new(), failures: Vec::new() }
    }

    pub fn read(file: &Path) -> Outcome<Self> {
        let read = || -> Outcome<Self> {
            let report: Self = serde_json::from_slice(&std::fs::read(file)?)?;
            if report.version != VERSION {
                return Err(format!("it has version {}, and this program reads {VERSION}", report.version).into());
            }
            Ok(report)
        };
        read().map_err(|error| format!("{} is no saved run: {error}", file.display()).into())
    }

    pub fn write(&self, file: &Path) -> Outcome {
        write_whole(file, &(serde_json::to_string_pretty(self)? + "\n"))
    }

    /// A Markdown list of the figures that miss their aims.
    pub fn shortfalls(&self) -> String {
        let list: String = self.tables.iter().flat_map(Table::shortfalls).map(|line| format!("- {line}\n")).collect();
        if list.is_empty() { "Every figure meets its aim.\n".to_owned() } else { list }
    }

    fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }
}

fn write_whole(path: &Path, text: &str) -> Outcome {
    let write = || -> Outcome {
        let mut file = AtomicFile::create(path)?;
        file.write_all(text.as_bytes())?;
        Ok(file.commit()?)
    };
    write().map_err(|error| format!("{} was not written: {error}", path.display()).into())
}

fn describe_machine() -> String {
    let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let cpu = model.map_or(std::env::consts::ARCH, |(_, name)| name.trim());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let compiler = Command::new("rustc").arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    let compiler = String::from_utf8_lossy(&compiler);
    let (rust, simd) = (compiler.split(' ').nth(1).unwrap_or("unknown"), Simd::detect().name());
    format!("Measured on {cores} logical cores ({cpu}), with the `{simd}` kernels and Rust {rust}.")
}
