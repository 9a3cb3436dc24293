//! What a benchmark asks of an engine, and Pliant's answer.

use std::error::Error;
use std::path::Path;

use pliant::glam::DVec3;
use pliant::{ActorId, World};
use pliant_io::Scene;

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

/// Pliant, running the file of a setup.
#[derive(Debug)]
pub struct Pliant(Scene);

impl Pliant {
    /// Loads a file that [`Setup::write`](crate::Setup::write) made. Without `substeps`, the engine chooses.
    pub fn load(file: &Path, substeps: Option<u32>) -> Result<Self, Box<dyn Error>> {
        let mut scene = Scene::load(file)?;
        scene.world_mut().set_substeps(substeps)?;
        Ok(Self(scene))
    }

    /// The world, to change between steps.
    pub fn world_mut(&mut self) -> &mut World {
        self.0.world_mut()
    }
}

impl Engine for Pliant {
    fn step(&mut self) {
        self.0.step().expect("a setup's keyframes and frame rate are valid");
    }

    fn sample(&self) -> Sample {
        let world = self.0.world();
        let actors = || self.0.actors().iter().map(|actor| ActorId::from(actor.handle));
        let bodies = || actors().filter_map(|actor| world.as_body(actor));
        let contacts = bodies().take(1).flat_map(|first| world.contacts_of(first)).flatten();
        Sample {
            bodies: bodies().flat_map(|id| world.body(id)).map(|body| body.position()).collect(),
            deformables: actors().flat_map(|id| world.deformable(id)).map(|it| it.positions().collect()).collect(),
            load: contacts.map(|contact| f64::from(contact.force().y.abs())).sum(),
        }
    }
}
