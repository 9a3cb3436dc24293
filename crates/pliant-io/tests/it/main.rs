//! Scenes, read and run through the public API.

mod atomic;
mod bodies;
mod characters;
mod cloth;
mod demos;
mod errors;
mod links;
mod samples;

use pliant::BodyRef;
use pliant_io::{Handle, Scene, Trace};
use serde_json::Value;

const BALL: &str = "[[rigid_body]]\nname = 'ball'\nshape = { type = 'sphere', radius = 0.5 }\n";
const FLOOR: &str = "[[rigid_body]]\nname = 'floor'\nkind = 'static'\nshape = { type = 'plane' }\n";

#[track_caller]
fn scene(text: &str) -> Scene {
    Scene::parse(text, None).unwrap_or_else(|error| panic!("{error}"))
}

fn run(scene: &mut Scene, frames: u64) {
    (0..frames).for_each(|_| scene.step().unwrap());
}

/// The first and the last line of a run's trace.
fn trace(mut scene: Scene, frames: u64) -> [Value; 2] {
    let mut trace = Trace::new();
    [0, frames].map(|steps| {
        for _ in 0..steps {
            scene.step().unwrap();
            trace.note_step(&scene);
        }
        let mut line = Vec::new();
        trace.write_line(&scene, &mut line).unwrap();
        serde_json::from_slice(&line).unwrap()
    })
}

fn body<'a>(scene: &'a Scene, name: &str) -> BodyRef<'a> {
    let Handle::Body(id) = scene.actor(name).unwrap() else { panic!("`{name}` is not a rigid body") };
    scene.world().body(id).unwrap()
}

#[track_caller]
fn assert_near<const N: usize>(got: impl Into<[f64; N]>, want: [f64; N], tolerance: f64) {
    let got = got.into();
    assert!(got.iter().zip(want).all(|(got, want)| (got - want).abs() <= tolerance), "{got:?} is not {want:?}");
}

#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let message = Scene::parse(text, None).map(drop).expect_err(text).to_string();
    assert!(message.contains(words), "`{message}` lacks `{words}`");
}
