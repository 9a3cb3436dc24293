//! What the debugger shows that does not change.

use pliant::{Layer, World};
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

/// An actor's nodes are what lines join and picking finds: a deformable's vertices, or a rigid body's `outline`.
#[derive(Default)]
pub(crate) struct Anatomy {
    pub kind: String,
    pub facts: Vec<(&'static str, String)>,
    /// The ends of a rigid body's lines, in its own frame.
    pub outline: Vec<Vec3>,
    /// How many nodes it has, if they are not the points that are drawn.
    pub hidden_nodes: usize,
    pub gauge: Option<Gauge>,
}

/// The layers whose lines come with each reading.
pub(super) const CHANGING: &[Layer] = &[Layer::Contacts, Layer::Joints, Layer::Attachments, Layer::FilteredElements];

impl Survey {
    pub fn take(cast: &Cast, world: &World) -> Self {
        let mut actors: Vec<_> = cast.handles.iter().map(|&actor| anatomy(world, actor).unwrap_or_default()).collect();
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

fn anatomy(world: &World, handle: Handle) -> Result<Anatomy, pliant::Error> {
    Ok(match handle {
        Handle::Body(id) => {
            let body = world.body(id)?;
            Anatomy { kind: format!("{} body", body.kind()), facts: facts::body(&body), ..Anatomy::default() }
        }
        Handle::Cloth(id) => {
            let facts = facts::cloth(&world.cloth(id)?);
            Anatomy { kind: "cloth".into(), facts, gauge: Some(Gauge::Strain), ..Anatomy::default() }
        }
        Handle::SoftBody(id) => {
            let body = world.soft_body(id)?;
            let (facts, gauge) = (facts::soft_body(&body), Some(Gauge::of_soft_body(&body)));
            let hidden_nodes = if body.mesh().has_surface() { body.vertex_count() } else { 0 };
            Anatomy { kind: "soft body".into(), facts, gauge, hidden_nodes, ..Anatomy::default() }
        }
        Handle::Character(id) => {
            Anatomy { kind: "character".into(), facts: facts::character(&world.character(id)?), ..Anatomy::default() }
        }
    })
}

/// Gives each rigid body the ends of its lines as nodes, so that they need not be stored again as it moves.
fn outlines(cast: &Cast, world: &World, actors: &mut [Anatomy]) -> Figure {
    let mut figure = Figure::default();
    world.debug_lines(Layer::Colliders, |line| {
        if let Some(actor) = cast.number_of(line.actor)
            && let Some(body) = world.as_body(line.actor).and_then(|id| world.body(id).ok())
        {
            let outline = &mut actors[actor as usize].outline;
            figure.bound.push([actor, outline.len() as u32, outline.len() as u32 + 1]);
            outline.extend(line.ends.map(|end| body.pose().inverse_transform_point(end)));
        }
    });
    figure
}
