//! What tests of all topics share.

use pliant::{BodyId, RigidBody, Shape, World};

/// A test's result, so that it can use `?`.
pub type Outcome = Result<(), pliant::Error>;

/// The default gravity, in m/s².
pub const G: f32 = 9.81;
/// The usual frame, in seconds.
pub const DT: f32 = 1.0 / 60.0;

/// Steps through this many usual frames.
pub fn run(world: &mut World, frames: u32) {
    (0..frames).for_each(|_| world.step(DT).unwrap());
}

/// A world without gravity.
pub fn space() -> World {
    let mut world = World::new();
    world.set_gravity([0.0; 3]).unwrap();
    world
}

/// A world with a floor at y = 0.
pub fn with_floor() -> (World, BodyId) {
    let mut world = World::new();
    let floor = world.add(RigidBody::fixed(Shape::plane())).unwrap();
    (world, floor)
}

/// A dynamic sphere.
pub fn ball(radius: f32, position: [f32; 3]) -> RigidBody {
    RigidBody::dynamic(Shape::sphere(radius).unwrap()).position(position.map(f64::from))
}

/// A dynamic box with these whole sides.
pub fn block(size: [f32; 3], position: [f32; 3]) -> RigidBody {
    RigidBody::dynamic(Shape::cuboid(size).unwrap()).position(position.map(f64::from))
}

/// Requires `actual` to be within a share `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(
        (actual - expected).abs() <= tolerance * expected.abs(),
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// Requires the magnitude of `actual` to be at most `limit`.
#[track_caller]
pub fn assert_small(actual: impl Into<f64>, limit: impl Into<f64>) {
    let (actual, limit) = (actual.into(), limit.into());
    assert!(actual.abs() <= limit, "{actual} is beyond {limit}");
}
