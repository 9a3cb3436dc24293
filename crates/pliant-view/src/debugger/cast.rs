use std::collections::HashMap;

use pliant::{ActorId, ClothId, RenderMesh, Subject, Warning, World};
use pliant_io::{Handle, Scene};

use crate::{Actor, Frame, Placement, Stage, scene};

/// The actors of a world that a [`Debugger`](crate::Debugger) follows, and their names. Any added later are not in it.
#[derive(Clone, Debug)]
pub struct Cast {
    pub(crate) stage: Stage,
    pub(super) handles: Vec<Handle>,
    /// Each actor's place in `handles`. The maps are only looked into.
    numbers: HashMap<ActorId, u32>,
    pub(super) render_meshes: HashMap<ActorId, RenderMesh>,
    /// A scene's warnings in its own words, and those of the world that they stand for.
    pub(super) warnings: Vec<String>,
    worded: Vec<Warning>,
}

impl Cast {
    /// A scene's actors, with their colours and the scene's warnings.
    pub fn of(scene: &Scene) -> Self {
        let handles = || scene.actors().iter().map(|actor| actor.handle);
        let render_mesh = |handle: Handle| Some((handle.into(), scene::render_mesh(scene, handle)?));
        Self {
            render_meshes: handles().filter_map(render_mesh).collect(),
            warnings: scene.warnings().iter().map(ToString::to_string).collect(),
            worded: scene.warnings().iter().filter_map(pliant_io::Warning::source).collect(),
            ..Self::new(Stage::of(scene), handles().collect())
        }
    }

    /// All of a world's actors. One that `name` has no name for is called by its place among them.
    ///
    /// A character that has no skin is drawn as its spheres and capsules.
    pub fn of_world(title: impl Into<String>, world: &World, name: impl Fn(ActorId) -> Option<String>) -> Self {
        let (mut stage, mut handles) = (Stage::new(title), Vec::new());
        for (number, id) in world.actors().into_iter().enumerate() {
            let name = name(id).unwrap_or_else(|| format!("actor {number}"));
            if let Some(handle) = Handle::of(world, id)
                && let Ok(actor) = scene::actor(world, &name, handle)
            {
                stage.add(actor);
                handles.push(handle);
            }
        }
        Self::new(stage, handles)
    }

    fn new(stage: Stage, handles: Vec<Handle>) -> Self {
        let numbers = handles.iter().map(|&handle| handle.into()).zip(0..).collect();
        Self { stage, handles, numbers, render_meshes: HashMap::new(), warnings: Vec::new(), worded: Vec::new() }
    }

    /// Draws a cloth as a detailed mesh of its fabric. Layers and picking keep to the simulated one.
    pub fn render_mesh(mut self, cloth: ClothId, mesh: &RenderMesh) -> Self {
        if let Some(number) = self.number_of(cloth.into()) {
            self.stage.replace(number as usize, Actor::cloth(self.name_of(cloth.into()), mesh.mesh()));
            self.render_meshes.insert(cloth.into(), mesh.clone());
        }
        self
    }

    /// What its actors look like, for a picture, a film or an animation.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Where its actors are now, after so many steps and seconds. One that has been removed, or no longer fits its look, is
    /// absent.
    pub fn frame(&self, world: &World, number: u64, time: f64) -> Frame {
        let place = |(&handle, actor): (&Handle, &Actor)| {
            self.placement(world, handle).ok().filter(|placement| actor.fits(placement)).unwrap_or(Placement::Absent)
        };
        Frame { number, time, placements: self.handles.iter().zip(&self.stage.actors).map(place).collect() }
    }

    fn placement(&self, world: &World, handle: Handle) -> Result<Placement, pliant::Error> {
        let (Handle::Cloth(cloth), Some(mesh)) = (handle, self.render_meshes.get(&handle.into())) else {
            return scene::placement(world, handle);
        };
        let mut mesh = mesh.clone();
        mesh.follow(&world.cloth(cloth)?)?;
        Ok(Placement::Points(mesh.positions().map(Into::into).collect()))
    }

    /// The world's warnings with its actors' names, but for those that it has in a scene's words.
    pub(super) fn further_warnings(&self, world: &World) -> Vec<String> {
        let word = |Warning { subject, concern, .. }: &Warning| {
            let name = |actor| format!("`{}`", self.name_of(actor));
            let subject = if let Subject::Actor(actor) = subject { name(*actor) } else { subject.to_string() };
            format!("{subject}: {}", concern.advice(name))
        };
        world.warnings().iter().filter(|warning| !self.worded.contains(warning)).map(word).collect()
    }

    pub(super) fn name_of(&self, actor: ActorId) -> String {
        self.number_of(actor)
            .map_or_else(|| format!("{actor:?}"), |number| self.stage.actors[number as usize].name.clone())
    }

    pub(super) fn number_of(&self, actor: ActorId) -> Option<u32> {
        self.numbers.get(&actor).copied()
    }
}
