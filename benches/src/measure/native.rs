//! A plain release build beside one for this very CPU.

use pliant_scenes::Engine;

use crate::Outcome;
use crate::bench::{Bench, Staged};
use crate::program::Program;
use crate::report::Aim::AtMost;
use crate::report::Row;
use crate::timing::{SHORT_RUN, time};

pub fn compare(bench: &Bench, scene: &'static str) -> Outcome<Row> {
    let builds = [&Program::this()?, bench.native()?];
    let [plain, native] = bench.least_in_turns(|turn| Ok(builds[turn].frames(scene)?.mean))?;
    let row = Row::of_scene(scene).figure("Plain, ms", plain).figure("Native, ms", native);
    Ok(row.aimed("Plain over native", plain / native, AtMost(1.15)))
}

/// The other end of [`Program::frames`].
pub fn print_frames(scene: &str) -> Outcome {
    let mut engine = Staged::named(scene)?.load(None)?;
    let frames: Vec<_> = (0..SHORT_RUN).map(|_| time(|| engine.step())).collect();
    frames.iter().for_each(|frame| println!("{}", frame.as_nanos()));
    Ok(())
}
