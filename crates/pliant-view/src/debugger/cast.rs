use std::collections::HashMap;

use pliant::{ActorId, World};
use pliant_io::{Handle, Scene};

use crate::{Frame, Placement, Stage, scene};

/// The actors of a world that a [`Debugger`](crate::Debugger) follows, and their names. Any added later are not in it.
#[derive(Clone, Debug)]
pub struct Cast {
    pub(crate) stage: Stage,
    pub(super) handles: Vec<Handle>,
    /// Each actor's place in `handles`. It is only looked into.
    numbers: HashMap<ActorId, u32>,
    pub(super) warnings: Vec<String>,
}

impl Cast {
    /// A scene's actors, with their colours and the scene's warnings.
    pub fn of(scene: &Scene) -> Self {
        let handles = scene.actors().iter().map(|actor| actor.handle).collect();
        Self::new(Stage::of(scene), handles, scene.warnings().iter().map(ToString::to_string).collect())
    }

    /// All of a world's actors. One that `name` has no name for is called by its place among them.
    pub fn of_world(title: impl Into<String>, world: &World, name: impl Fn(ActorId) -> Option<String>) -> Self {
        let (mut stage, mut handles) = (Stage::new(title), Vec::new());
        for (number, id) in world.actors().into_iter().enumerate() {
            let name = name(id).unwrap_or_else(|| format!("actor {number}"));
            let deformable = || world.as_cloth(id).map(Handle::Cloth).or(world.as_soft_body(id).map(Handle::SoftBody));
            if let Some(handle) = world.as_body(id).map(Handle::Body).or_else(deformable)
                && let Ok(actor) = scene::actor(world, &name, handle)
            {
                stage.add(actor);
                handles.push(handle);
            }
        }
        Self::new(stage, handles, Vec::new())
    }

    fn new(stage: Stage, handles: Vec<Handle>, warnings: Vec<String>) -> Self {
        Self { numbers: handles.iter().map(|&handle| handle.into()).zip(0..).collect(), stage, handles, warnings }
    }

    /// What its actors look like, for a picture, a film or an animation.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Where its actors are now, after so many steps and seconds.
    pub fn frame(&self, world: &World, number: u64, time: f64) -> Frame {
        let place = |&handle| scene::placement(world, handle).unwrap_or(Placement::Absent);
        Frame { number, time, placements: self.handles.iter().map(place).collect() }
    }

    pub(super) fn number_of(&self, actor: ActorId) -> Option<u32> {
        self.numbers.get(&actor).copied()
    }
}
