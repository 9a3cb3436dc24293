//! What single features cost. Each is measured against Pliant itself.

use std::hint::black_box;
use std::time::Instant;

use pliant_filter::{ElementFilter, ElementFilterSet, ElementGroups, Elements, Feature};
use pliant_scenes::{Benchmark, Engine, FRAMES};

use crate::Outcome;
use crate::contest::Staged;
use crate::table::figure;
use crate::timing::Timing;

/// Takes the number of rounds, and gives a sentence.
type Measure = fn(u32) -> Outcome<String>;

pub const ALL: [(&str, Measure); 3] = [("sleep", sleep), ("filter", filter), ("lookup", lookup)];

/// Runs each of `N` things in turns, and gives the least that each returned.
fn best_in_turns<const N: usize>(rounds: u32, mut run: impl FnMut(usize) -> Outcome<f64>) -> Outcome<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for turn in (0..rounds).flat_map(|_| 0..N) {
        best[turn] = best[turn].min(run(turn)?);
    }
    Ok(best)
}

fn scene(name: &str) -> Outcome<Benchmark> {
    Ok(Benchmark::named(name).ok_or("there is no such scene")?)
}

fn sleep(rounds: u32) -> Outcome<String> {
    let pyramid = scene("pyramid")?;
    let staged = Staged::new(&pyramid)?;
    let mut sleeper = staged.load(None)?;
    sleeper.world_mut().set_allows_sleep(true);
    (0..FRAMES).for_each(|_| sleeper.step());
    let world = sleeper.world_mut();
    if !world.actors().into_iter().all(|actor| world.is_sleeping(actor) == Ok(true)) {
        return Err(format!("the pyramid is still awake after {FRAMES} frames").into());
    }
    let mut time_frame = |_| {
        let start = Instant::now();
        sleeper.step();
        start.elapsed()
    };
    let [awake, asleep] = best_in_turns(rounds, |turn| {
        Ok(if turn == 0 { staged.run(None)?? } else { Timing::of((0..FRAMES).map(&mut time_frame).collect()) }.mean)
    })?;
    let [share, asleep, awake] = [100.0 * asleep / awake, asleep, awake].map(figure);
    Ok(format!("pyramid asleep costs {share}% of itself awake ({asleep} ms, {awake} ms)"))
}

fn filter(rounds: u32) -> Outcome<String> {
    let scenes = [scene("drape")?, Benchmark::filtered_drape()];
    let staged = [Staged::new(&scenes[0])?, Staged::new(&scenes[1])?];
    let [plain, filtered] = best_in_turns(rounds, |turn| Ok(staged[turn].run(None)??.mean))?;
    let (groups, added) = (scenes[1].setup.cloths[0].filtered.len(), 100.0 * (filtered / plain - 1.0));
    Ok(format!("{groups} groups change drape's time by {added:+.1}% ({} ms, {} ms)", figure(filtered), figure(plain)))
}

/// Asks about the same few elements, while more and more groups hold other ones.
fn lookup(rounds: u32) -> Outcome<String> {
    const GROUPS: [u32; 3] = [10, 1000, 100_000];
    const QUESTIONS: u32 = 1 << 22;
    let corners = |element: u32| [3 * element, 3 * element + 1, 3 * element + 2];
    let times: [f64; GROUPS.len()] = best_in_turns(rounds, |turn| {
        let side = || ElementGroups::from_groups((0..GROUPS[turn]).map(|group| [2 * group]));
        let filter = ElementFilter::new([side(), side()], [Elements::Deformable(2 * GROUPS[turn]); 2])?;
        let mut set = ElementFilterSet::between_actors();
        set.insert(&filter, |_, element| corners(element));
        let start = Instant::now();
        for question in 0..QUESTIONS {
            let (vertex, element) = (Feature::Vertex(3 * (question % 16)), question / 16 % 16);
            black_box(black_box(&set).exempts(vertex, Feature::Face { points: corners(element), element }));
        }
        Ok(1e9 * start.elapsed().as_secs_f64() / f64::from(QUESTIONS))
    })?;
    let each: Vec<_> =
        times.iter().zip(GROUPS).map(|(&ns, groups)| format!("{} ns among {groups}", figure(ns))).collect();
    Ok(format!("a question to an element filter takes {} groups", each.join(", ")))
}
