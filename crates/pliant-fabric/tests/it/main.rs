//! Tests of the public interface.

mod arrays;
mod cooking;
mod files;
mod meshes;
#[cfg(feature = "serde")]
mod serialize;
mod tethers;
mod variants;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, pliant_fabric::FabricError>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
