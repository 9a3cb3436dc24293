#![doc = include_str!("../README.md")]

mod executor;
mod graph;
mod job;
mod stopwatch;
mod team;
mod workers;

pub use executor::Executor;
pub use graph::{BuildError, Graph, GraphBuilder, LendError, Timing};
pub use job::{Context, Job, Repeat, Resource, Round};
pub use team::Helper;
pub use workers::Workers;
