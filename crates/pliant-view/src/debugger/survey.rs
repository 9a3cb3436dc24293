//! What the debugger shows that does not change.

use pliant::{Layer, Pose, World};
use pliant_geometry::glam::Vec3;
use pliant_io::Handle;
use serde_json::{Value, json};

use super::gauge::Gauge;
use super::{Cast, Figure, facts};

pub(crate) struct Survey {
    pub actors: Vec<Anatomy>,
    /// Each layer of lines, with its figure unless that comes with each reading.
    pub layers: Vec<(Layer, Option<Figure>)>,
    pub jobs: Vec<Value>,
    pub warnings: Vec<String>,
}

/// An actor's nodes are what lines join: its vertices unless it is rigid, and then its `outline`.
#[derive(Default)]
pub(crate) struct Anatomy {
    pub kind: String,
    pub facts: Vec<(&'static str, String)>,
    /// The ends of its colliders' lines: in a rigid body's frame, or for a character in that of each collider.
    pub outline: Vec<Vec3>,
    /// For each collider of a character, how many of those ends it has.
    pub parts: Vec<usize>,
    /// How many nodes it has, if they are not the points that are drawn.
    pub hidden_nodes: usize,
    pub gauge: Option<Gauge>,
}

/// The layers whose lines come with each reading.
pub(super) const CHANGING: &[Layer] = &[Layer::Contacts, Layer::Joints, Layer::Attachments, Layer::FilteredElements];

impl Survey {
    pub fn take(cast: &Cast, world: &World) -> Self {
        let mut actors: Vec<_> =
            cast.handles.iter().map(|&actor| anatomy(cast, world, actor).unwrap_or_default()).collect();
        for (anatomy, &handle) in actors.iter_mut().zip(&cast.handles) {
            let parent = world.parent(handle).ok().flatten();
            anatomy.facts.extend(parent.map(|parent| ("worn by", cast.name_of(parent))));
        }
        let layers = Layer::ALL.iter().filter_map(|&layer| match layer {
            // The page shows these two on the surfaces.
            Layer::Strain | Layer::Sleep => None,
            Layer::Colliders => Some((layer, Some(outlines(cast, world, &mut actors)))),
            _ => Some((layer, (!CHANGING.contains(&layer)).then(|| Figure::draw(cast, world, layer, 0)))),
        });
        let layers = layers.collect();
        let jobs = world.timings().map(|job| {
            let before = world.job_edges().filter(|edge| job.parent.is_none() && edge.1 == job.name);
            json!({ "name": job.name, "parent": job.parent, "after": before.map(|edge| edge.0).collect::<Vec<_>>() })
        });
        Self { actors, layers, jobs: jobs.collect(), warnings: cast.warnings.clone() }
    }
}

fn anatomy(cast: &Cast, world: &World, handle: Handle) -> Result<Anatomy, pliant::Error> {
    Ok(match handle {
        Handle::Body(id) => {
            let body = world.body(id)?;
            Anatomy { kind: format!("{} body", body.kind()), facts: facts::body(&body), ..Anatomy::default() }
        }
        Handle::Cloth(id) => {
            let (cloth, drawn) = (world.cloth(id)?, cast.render_meshes.get(&id.into()));
            let drawn = drawn.filter(|&mesh| mesh.clone().follow(&cloth).is_ok());
            let (mut facts, gauge) = (facts::cloth(&cloth), Some(Gauge::of_cloth(cloth.fabric(), drawn)));
            facts.extend(drawn.map(|mesh| ("drawn vertices", mesh.positions().len().to_string())));
            let hidden_nodes = drawn.map_or(0, |_| cloth.vertex_count());
            Anatomy { kind: "cloth".into(), facts, gauge, hidden_nodes, ..Anatomy::default() }
        }
        Handle::SoftBody(id) => {
            let body = world.soft_body(id)?;
            let (facts, gauge) = (facts::soft_body(&body), Some(Gauge::of_soft_body(body.mesh())));
            let hidden_nodes = if body.mesh().has_surface() { body.vertex_count() } else { 0 };
            Anatomy { kind: "soft body".into(), facts, gauge, hidden_nodes, ..Anatomy::default() }
        }
        Handle::Character(id) => {
            let character = world.character(id)?;
            let (facts, parts) = (facts::character(&character), vec![0; character.collider_poses().len()]);
            Anatomy { kind: "character".into(), facts, parts, ..Anatomy::default() }
        }
    })
}

/// Gives each actor the ends of its colliders' lines as nodes, so that they need not be stored again as it moves.
fn outlines(cast: &Cast, world: &World, actors: &mut [Anatomy]) -> Figure {
    let (mut figure, poses) = (Figure::default(), cast.handles.iter().map(|&handle| part_poses(world, handle)));
    let poses: Vec<_> = poses.collect();
    world.debug_lines(Layer::Colliders, |line| {
        let Some(actor) = cast.number_of(line.actor).map(|actor| actor as usize) else { return };
        let (Anatomy { outline, parts, .. }, look) = (&mut actors[actor], &cast.stage.actors[actor]);
        let pose = match cast.handles[actor] {
            Handle::Body(id) => world.body(id).map_or(Pose::IDENTITY, |body| body.pose()),
            _ => {
                parts[line.shape] += line.ends.len();
                poses[actor][line.shape]
            }
        };
        let first = (if look.is_rigid { 0 } else { look.points.len() } + outline.len()) as u32;
        figure.bound.push([actor as u32, first, first + 1]);
        outline.extend(line.ends.map(|end| pose.inverse_transform_point(end)));
    });
    figure
}

/// Those of a character's colliders; none for any other actor.
pub(super) fn part_poses(world: &World, handle: Handle) -> Vec<Pose> {
    let Handle::Character(id) = handle else { return Vec::new() };
    world.character(id).map(|character| character.collider_poses().collect()).unwrap_or_default()
}
