//! Attachments against a plain statement of the rules.

mod auto;
mod flat;
mod oracle;
#[cfg(feature = "serde")]
mod serialize;
mod typed;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
