//! Stages and frames of a scene that `pliant-io` has read.

use pliant::{BodyKind, Error, RenderMesh, World};
use pliant_io::{Handle, Scene};
use pliant_mesh::SurfaceFormat;

use crate::stage::dummy;
use crate::{Actor, Frame, Placement, Stage};

impl Stage {
    /// How a scene's actors look. Triggers are not drawn.
    pub fn of(scene: &Scene) -> Self {
        let mut stage = Self::new(scene.name());
        for named in scene.actors() {
            // One that has been removed keeps its place, so that stage and frames stay in step.
            let actor = match render_mesh(scene, named.handle) {
                Some(surface) => Actor::cloth(&named.name, surface.mesh()),
                None => {
                    actor(scene.world(), &named.name, named.handle).unwrap_or_else(|_| Actor::rigid(&named.name, []))
                }
            };
            let is_obj = scene.mesh_file(named.handle).and_then(SurfaceFormat::of) == Some(SurfaceFormat::Obj);
            stage.add(if is_obj { actor.uvs_upwards() } else { actor }.colors(&named.colors));
        }
        stage
    }
}

impl Frame {
    /// Where a scene's actors are now.
    pub fn of(scene: &Scene) -> Self {
        let place = |actor: &pliant_io::Actor| match render_mesh(scene, actor.handle) {
            Some(surface) => Placement::Points(surface.positions().map(Into::into).collect()),
            None => placement(scene.world(), actor.handle).unwrap_or(Placement::Absent),
        };
        Self { number: scene.frame(), time: scene.time(), placements: scene.actors().iter().map(place).collect() }
    }
}

pub(crate) fn render_mesh(scene: &Scene, handle: Handle) -> Option<RenderMesh> {
    let Handle::Cloth(id) = handle else { return None };
    scene.render_mesh(id)
}

pub(crate) fn actor(world: &World, name: &str, handle: Handle) -> Result<Actor, Error> {
    Ok(match handle {
        Handle::Body(id) => {
            let body = world.body(id)?;
            let solid = body.shapes().filter(|shape| !shape.is_trigger());
            let actor = Actor::rigid(name, solid.map(|shape| (shape.shape(), shape.local_pose())));
            if body.kind() == BodyKind::Static { actor.scenery() } else { actor }
        }
        Handle::Cloth(id) => Actor::cloth(name, world.cloth(id)?.fabric().mesh()),
        Handle::Character(id) => {
            let character = world.character(id)?;
            match character.skin() {
                Some(skin) => Actor::solid(name, skin.mesh()),
                None => {
                    dummy::mesh(&character).map_or_else(|| Actor::rigid(name, []), |mesh| Actor::solid(name, &mesh))
                }
            }
        }
        Handle::SoftBody(id) => Actor::solid(name, world.soft_body(id)?.mesh().surface()),
    })
}

pub(crate) fn placement(world: &World, handle: Handle) -> Result<Placement, Error> {
    Ok(match handle {
        Handle::Body(id) => Placement::Pose(world.body(id)?.pose()),
        Handle::Cloth(id) => Placement::Points(world.cloth(id)?.positions().map(Into::into).collect()),
        Handle::Character(id) => match world.character(id)? {
            character if character.skin().is_some() => {
                Placement::Points(character.positions().map(Into::into).collect())
            }
            character if character.capsules().next().is_none() => Placement::Pose(character.pose()),
            character => Placement::Points(dummy::points(&character).map(Into::into).collect()),
        },
        Handle::SoftBody(id) => Placement::Points(world.soft_body(id)?.surface_positions().map(Into::into).collect()),
    })
}
