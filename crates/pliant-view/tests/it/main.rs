//! Pictures and pages, made through the public API. `web/test` drives the page in a browser.

mod cast;
mod film;
mod glb;
mod live;
mod page;
mod picture;

use pliant_geometry::{Pose, Shape};
use pliant_view::{Actor, Frame, Placement, Stage};

const RED: [u8; 3] = [255, 0, 0];

fn frame(placements: Vec<Placement>) -> Frame {
    Frame { number: 0, time: 0.0, placements }
}

/// A red ball of radius 1 that rests on a floor, `x` metres from the origin.
fn ball_on_floor(name: &str, x: f64) -> (Stage, Frame) {
    let mut stage = Stage::new(name);
    stage.add(Actor::rigid("floor", [(&Shape::plane(), Pose::IDENTITY)]).scenery());
    stage.add(Actor::rigid(name, [(&Shape::sphere(1.0).unwrap(), Pose::IDENTITY)]).colors(&[RED]));
    (stage, frame([0.0, 1.0].map(|y| Placement::Pose(Pose::from_translation([x, y, 0.0]))).to_vec()))
}
