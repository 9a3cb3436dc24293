//! What a benchmark asks of an engine.

use pliant_geometry::glam::DVec3;

/// An engine that has built a [`Setup`](crate::Setup).
pub trait Engine {
    /// Aims the swinging bodies and advances by one frame, on one thread. This is what gets timed.
    fn step(&mut self);

    /// The state now.
    fn sample(&self) -> Sample;
}

/// A scene's state at one frame. Lists are in the order of the setup.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// Each rigid body's position.
    pub bodies: Vec<DVec3>,
    /// The vertices of each cloth, then of each soft body.
    pub deformables: Vec<Vec<DVec3>>,
    /// The vertical force on the first rigid body over the last frame, in newtons, without its sign.
    pub load: f64,
}
