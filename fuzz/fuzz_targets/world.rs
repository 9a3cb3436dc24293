//! Histories of a world: actors, attachments and filters that come, change and go between steps.

#![no_main]

#[path = "../../crates/pliant/tests/it/links/model.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| model::run(&bytes[..bytes.len().min(512)]));
