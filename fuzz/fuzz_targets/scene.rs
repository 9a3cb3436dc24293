//! Any text as a scene file.

#![no_main]

use std::ops::Range;

use pliant_io::Scene;

/// A few lines can ask for a long computation. That is no fault, but it slows the search down.
const MOST_VERTICES_TO_STEP: usize = 2000;
const LEAST_FRAME_RATE: f64 = 10.0;
/// The counts that are within the reader's limits, but take long to build.
const LARGE: [(&str, Range<u64>); 2] = [("vertices", 100..1 << 23), ("cells", 13..1 << 23)];

fn asks_for_much(text: &str) -> bool {
    LARGE.iter().any(|(key, large)| {
        let lists = text.split(key).skip(1).filter_map(|rest| rest.split(']').next());
        let mut numbers = lists.flat_map(|list| list.split(|c: char| !c.is_ascii_digit())).flat_map(str::parse);
        numbers.any(|number| large.contains(&number))
    })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if asks_for_much(text) {
        return;
    }
    let mut scene = match Scene::parse(text, None) {
        Ok(scene) => scene,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert!(scene.warnings().iter().all(|warning| !warning.to_string().is_empty()));
    let world = scene.world();
    let vertices: usize =
        world.actors().into_iter().flat_map(|id| world.deformable(id)).map(|it| it.vertex_count()).sum();
    if vertices <= MOST_VERTICES_TO_STEP && scene.frame_rate() >= LEAST_FRAME_RATE {
        scene.world_mut().set_substeps(2).unwrap();
        (0..2).for_each(|_| scene.step().unwrap());
    }
});
