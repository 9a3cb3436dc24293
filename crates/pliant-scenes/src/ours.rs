//! The scenes on Pliant.

use std::error::Error;
use std::path::Path;

use pliant::{ActorId, World};
use pliant_io::Scene;

use crate::{Engine, Sample};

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
