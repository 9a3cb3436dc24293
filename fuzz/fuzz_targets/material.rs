//! Any two materials, against the table of rules.

#![no_main]

#[path = "../../crates/pliant-material/tests/it/oracle.rs"]
mod oracle;

use arbitrary::Arbitrary;
use pliant_material::CombineMode;

#[derive(Arbitrary, Debug)]
struct Side {
    values: [f32; 4],
    modes: [u8; 3],
    disable_friction: bool,
    acceleration_spring: bool,
}

libfuzzer_sys::fuzz_target!(|sides: [Side; 2]| {
    let [a, b] = sides.map(|Side { values, modes, disable_friction, acceleration_spring }| {
        let modes = modes.map(|mode| CombineMode::ALL[usize::from(mode) % CombineMode::ALL.len()]);
        oracle::Typed { values, modes, disable_friction, acceleration_spring }
    });
    oracle::assert_agrees(&a, &b);
});
