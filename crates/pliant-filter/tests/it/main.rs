//! Filters against plain statements of the rules.

mod elements;
mod oracle;
mod pairs;
#[cfg(feature = "serde")]
mod serialize;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
