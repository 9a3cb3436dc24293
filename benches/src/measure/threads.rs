//! What threads give here, and what they could give on a larger machine.

use std::collections::HashMap;
use std::time::Duration;

use pliant::World;
use pliant_scenes::Engine;

use crate::bench::{Bench, Staged};
use crate::report::Aim::{AtLeast, AtMost};
use crate::report::Row;
use crate::timing::{SHORT_RUN, mean_frame, milliseconds};
use crate::{Outcome, heap};

pub fn scaling(bench: &Bench, scene: &'static str) -> Outcome<Row> {
    let staged = Staged::named(scene)?;
    let [one, two, eight] = bench.least_in_turns(|turn| {
        let mut engine = staged.load(None)?;
        engine.world_mut().set_threads([1, 2, 8][turn]);
        Ok(mean_frame(&mut engine, SHORT_RUN))
    })?;
    let aim = match scene {
        "crowd" | "jelly" => 1.8,
        "hang_128" | "drape" | "pyramid" => 1.5,
        // Threads may cost a small scene 10%.
        _ => 1.0 / 1.1,
    };
    Ok(Row::of_scene(scene)
        .figure("1 thread, ms", one)
        .figure("2 threads, ms", two)
        .figure("8 threads, ms", eight)
        .aimed("Speed-up on 2", one / two, AtLeast(aim))
        .aimed("Time on 8 over 2", eight / two, AtMost(1.3)))
}

/// Sums over the frames of one run.
#[derive(Default)]
struct Totals {
    work: Duration,
    path: Duration,
    /// Counted in the second half, when most buffers have reached their peak.
    allocating_frames: u32,
}

pub fn work_and_path(bench: &Bench, scene: &'static str) -> Outcome<Row> {
    let staged = Staged::named(scene)?;
    let run = |_| {
        let (mut engine, mut totals) = (staged.load(None)?, Totals::default());
        engine.world_mut().set_timed(true);
        for frame in 0..SHORT_RUN {
            totals.allocating_frames += u32::from(heap::is_used_by(|| engine.step()) && frame >= SHORT_RUN / 2);
            totals.work += outer_jobs(engine.world_mut()).map(|job| job.time).sum::<Duration>();
            let world = &*engine.world_mut();
            let edges: Vec<_> = world.job_edges().collect();
            totals.path += critical_path(outer_jobs(world).map(|job| (job.name, job.span)), &edges);
        }
        Ok(totals)
    };
    let [totals] = bench.best_in_turns(|totals: &Totals| totals.path.as_secs_f64(), run)?;
    let [work, path] = [totals.work, totals.path].map(|sum| milliseconds(sum / SHORT_RUN));
    Ok(Row::of_scene(scene)
        .figure("Work, ms", work)
        .figure("Critical path, ms", path)
        .aimed("Serial share, %", 100.0 * path / work, matches!(scene, "crowd" | "jelly").then_some(AtMost(3.0)))
        .figure("Speed-up on 16", work / (path + (work - path) / 16.0))
        .count("Frames that allocate", f64::from(totals.allocating_frames)))
}

fn outer_jobs(world: &World) -> impl Iterator<Item = pliant::Timing<'_>> {
    world.timings().filter(|timing| timing.parent.is_none())
}

/// The longest chain of jobs that wait for each other. Each job must be listed after those that it waits for.
fn critical_path<'a>(spans: impl Iterator<Item = (&'a str, Duration)>, edges: &[(&str, &str)]) -> Duration {
    let mut ends = HashMap::<&str, Duration>::new();
    for (job, span) in spans {
        let start = edges.iter().filter(|edge| edge.1 == job).map(|edge| ends[edge.0]).max();
        ends.insert(job, start.unwrap_or_default() + span);
    }
    ends.into_values().max().unwrap_or_default()
}

#[test]
fn the_critical_path_takes_the_longer_branch() {
    let spans = [("a", 1), ("short", 2), ("long", 5), ("z", 1), ("apart", 6)];
    let spans = spans.map(|(job, seconds)| (job, Duration::from_secs(seconds)));
    let edges = [("a", "short"), ("a", "long"), ("short", "z"), ("long", "z")];
    assert_eq!(critical_path(spans.into_iter(), &edges), Duration::from_secs(7));
}
