//! What single features cost, each against a yardstick of its own.

use std::hint::black_box;

use pliant::{Cloth, CookOptions, Fabric, World};
use pliant_filter::{ElementFilter, ElementFilterSet, ElementGroups, Elements, Feature};
use pliant_scenes::{Benchmark, Engine, FRAMES, Parade};

use super::Task;
use crate::Outcome;
use crate::bench::{Bench, Staged, scene};
use crate::report::Aim::AtMost;
use crate::report::Row;
use crate::timing::{SHORT_RUN, Timing, mean_frame, milliseconds, time};

pub fn tasks() -> Vec<Task> {
    vec![
        Task::new("hang_128", cooking),
        Task::new("pyramid", sleep),
        Task::new("drape", filter),
        Task::new("drape", lookup),
        Task::new("crowd", rollback),
        Task::new("crowd", characters),
    ]
}

fn row(name: &str, [cost, yardstick]: [f64; 2], greatest_ratio: f64) -> Row {
    let row = Row::new(name).figure("Cost", cost).figure("Yardstick", yardstick);
    row.aimed("Ratio", cost / yardstick, AtMost(greatest_ratio)).figure("Aim", greatest_ratio)
}

/// From the mesh to a cloth in a world, so that the solver's layout counts too.
fn cooking(bench: &Bench) -> Outcome<[Row; 1]> {
    const NAME: &str = "Cooking and adding `hang_128`, against Rapier's frame of it, ms";
    let cloth = scene("hang_128")?.setup.cloths.remove(0);
    let (mesh, options) = (cloth.surface.mesh(), CookOptions::new().pin(cloth.pins));
    let [cooking] = bench.least_in_turns(|_| {
        let (mut world, start) = (World::new(), std::time::Instant::now());
        world.add(Cloth::new(&Fabric::cook(&mesh, &options)?))?;
        Ok(milliseconds(start.elapsed()))
    })?;
    Ok([match bench.recall_peer("hang_128")? {
        Some(peer) => row(NAME, [cooking, peer.mean], 2.0),
        None => Row::new(NAME).figure("Cost", cooking),
    }])
}

fn sleep(bench: &Bench) -> Outcome<[Row; 1]> {
    let staged = Staged::named("pyramid")?;
    let mut engines = [staged.load(None)?, staged.load(None)?];
    let [sleeper, _] = &mut engines;
    sleeper.world_mut().set_allows_sleep(true);
    (0..FRAMES).for_each(|_| sleeper.step());
    let world = sleeper.world_mut();
    if !world.actors().into_iter().all(|actor| world.is_sleeping(actor) == Ok(true)) {
        return Err(format!("the pyramid is still awake after {FRAMES} frames").into());
    }
    let times = bench.least_in_turns(|turn| Ok(mean_frame(&mut engines[turn], SHORT_RUN)))?;
    Ok([row("`pyramid` asleep, against awake, ms", times, 0.02)])
}

fn rollback(bench: &Bench) -> Outcome<[Row; 1]> {
    let mut crowd = Staged::named("crowd")?.load(None)?;
    (0..SHORT_RUN).for_each(|_| crowd.step());
    let mut snapshot = crowd.world_mut().snapshot();
    let times = bench.least_in_turns(|turn| {
        // A step comes before each, so that neither finds its data in the cache.
        let (step, world) = (time(|| crowd.step()), crowd.world_mut());
        let there_and_back = time(|| {
            world.save_into(&mut snapshot);
            world.restore(&snapshot);
        });
        Ok(milliseconds([there_and_back, step][turn]))
    })?;
    Ok([row("Saving and restoring `crowd` in memory, against its step, ms", times, 1.0)])
}

fn characters(bench: &Bench) -> Outcome<[Row; 1]> {
    let crowd = scene("crowd")?;
    let times = bench.least_in_turns(|turn| {
        let (frames, capes) = match turn {
            0 => (Parade::new(Parade::RUNNERS)?.run()?, Parade::RUNNERS),
            _ => (crowd.run(&mut Staged::named("crowd")?.load(None)?)?, crowd.setup.cloths.len()),
        };
        Ok(1e3 * Timing::of(frames).mean / capes as f64)
    })?;
    Ok([row("A cape on one of 100 running characters with 12 capsules, against one of `crowd`, µs", times, 2.0)])
}

fn filter(bench: &Bench) -> Outcome<[Row; 1]> {
    let scenes = [Benchmark::filtered_drape(), scene("drape")?];
    let times = bench.least_in_turns(|turn| {
        let benchmark = &scenes[turn];
        let mut engine = Staged::new(benchmark.name, &benchmark.setup)?.load(None)?;
        Ok(Timing::of(benchmark.run(&mut engine)?).mean)
    })?;
    Ok([row("`drape` with a filter of 1,000 groups, against none, ms", times, 1.1)])
}

/// Asks about the same few elements, while few or many groups hold other ones.
fn lookup(bench: &Bench) -> Outcome<[Row; 1]> {
    const GROUPS: [u32; 2] = [100_000, 10];
    const QUESTIONS: u32 = 1 << 20;
    let corners = |element: u32| [3 * element, 3 * element + 1, 3 * element + 2];
    let times = bench.least_in_turns(|turn| {
        let side = || ElementGroups::from_groups((0..GROUPS[turn]).map(|group| [2 * group]));
        let filter = ElementFilter::new([side(), side()], [Elements::Deformable(2 * GROUPS[turn]); 2])?;
        let mut set = ElementFilterSet::between_actors();
        set.insert(&filter, |_, element| corners(element));
        let ask = |question: u32| {
            let (vertex, element) = (Feature::Vertex(3 * (question % 16)), question / 16 % 16);
            black_box(black_box(&set).exempts(vertex, Feature::Face { points: corners(element), element }));
        };
        Ok(1e6 * milliseconds(time(|| (0..QUESTIONS).for_each(ask))) / f64::from(QUESTIONS))
    })?;
    Ok([row("A filter lookup among 100,000 groups, against 10, ns", times, 1.1)])
}
