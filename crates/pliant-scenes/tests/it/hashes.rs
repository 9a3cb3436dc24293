//! The same bits on every path, and as they were pinned.

use pliant::Simd;
use pliant_scenes::Probe;

#[test]
fn every_instruction_set_and_thread_count_gives_the_same_hashes() {
    let complaints: Vec<_> = Probe::all().filter_map(|probe| probe.agreed_hash().err()).collect();
    assert!(complaints.is_empty(), "{complaints:#?}");
}

#[test]
fn the_hashes_are_the_pinned_ones() {
    let found: Vec<_> = Probe::all().map(|probe| probe.line(probe.hash(Simd::detect(), 1))).collect();
    let pinned: Vec<_> = include_str!("../../hashes.txt").lines().collect();
    assert_eq!(found, pinned, "if results were meant to change, run `cargo xtask hashes --pin`");
}
