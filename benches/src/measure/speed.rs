//! Pliant beside Rapier, each at its cheapest setting that keeps the scene's limits.

use crate::Outcome;
use crate::bench::{Bench, Staged, scene};
use crate::report::Aim::{AtLeast, AtMost};
use crate::report::Row;
use crate::timing::Timing;

/// The column that the chart shows.
pub const SPEED_UP: &str = "Speed-up";

/// The fixed counts of substeps that are tried, until one keeps the limits.
const SUBSTEPS: [u32; 14] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 32];

/// The speed-up over Rapier that each scene aims for.
const GOALS: [(&str, f64); 9] = [
    ("hang_32", 35.0),
    ("hang_64", 30.0),
    ("hang_128", 26.0),
    ("garment", 62.0),
    ("crowd", 108.0),
    ("drape", 12.0),
    ("beam", 10.0),
    ("jelly", 15.0),
    ("pyramid", 1.5),
];

pub fn contest(bench: &Bench, name: &'static str) -> Outcome<Row> {
    let (benchmark, staged) = (scene(name)?, Staged::named(name)?);
    let run = |substeps| -> Outcome<_> { Ok(benchmark.run(&mut staged.load(substeps)?).map(Timing::of)) };
    let mut fewest = None;
    for substeps in SUBSTEPS {
        if run(Some(substeps))?.is_ok() {
            fewest = Some(substeps);
            break;
        }
    }

    bench.build_peer()?;
    let mean = |run: &Option<Timing>| run.map_or(0.0, |timing| timing.mean);
    let [own, peer, fixed] = bench.best_in_turns(mean, |turn| match turn {
        0 => Ok(Some(run(None)?.map_err(|miss| format!("at Pliant's own substeps, {miss}"))?)),
        1 => bench.run_peer(name),
        _ => fewest.map(|substeps| Ok(run(Some(substeps))??)).transpose(),
    })?;
    let own = own.expect("a miss at Pliant's own substeps is an error");
    let fixed = fixed.filter(|fixed| fixed.mean < own.mean);
    let cheapest = fixed.unwrap_or(own);

    let goal = GOALS.iter().find(|goal| goal.0 == name).map(|goal| goal.1);
    Ok(Row::of_scene(name)
        .count("Substeps", fixed.and(fewest).map(f64::from))
        .figure("Pliant, ms", cheapest.mean)
        .figure("Pliant, p99", cheapest.high)
        .figure("Own choice, ms", own.mean)
        .aimed("Own over cheapest", own.mean / cheapest.mean, AtMost(2.0))
        .figure("Rapier, ms", peer.map(|peer| peer.mean))
        .figure("Rapier, p99", peer.map(|peer| peer.high))
        .aimed(SPEED_UP, peer.map(|peer| peer.mean / cheapest.mean), goal.map(AtLeast))
        .figure("Goal", peer.and(goal)))
}
