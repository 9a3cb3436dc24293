//! Tests of the public interface.

mod fill;
mod hull;
mod pose;
mod search;
#[cfg(feature = "serde")]
mod serialize;
mod shading;
mod shape;
mod skin;
mod space;
mod surface;
mod tetrahedra;
mod weld;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
