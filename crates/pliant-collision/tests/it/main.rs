//! Tests of the public interface.

mod broad;
mod deformable;
mod manifolds;
mod meshes;
mod queries;
mod solids;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
