//! Materials against the rules: worked examples, and properties of generated pairs.

mod examples;
mod oracle;
mod properties;
#[cfg(feature = "serde")]
mod serialize;
