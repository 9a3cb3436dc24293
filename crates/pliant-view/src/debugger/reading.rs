//! What the debugger shows of one frame.

use std::collections::BTreeMap;

use pliant::{ActorKind, Pose, World};
use pliant_geometry::glam::Vec3;
use pliant_io::Handle;

use super::facts::rounded;
use super::survey::{CHANGING, part_poses};
use super::{Cast, Figure};

/// Only so many pairs' forces are listed: the strongest.
const LISTED_CONTACTS: usize = 200;

#[derive(Default)]
pub(crate) struct Reading {
    pub states: Vec<State>,
    /// One for each layer that the survey has none for, in its order.
    pub figures: Vec<Figure>,
    /// Two actors' numbers, and the force between them in newtons.
    pub contacts: Vec<(u32, u32, f64)>,
    /// For each job, its microseconds and its calls.
    pub timings: Vec<[u64; 2]>,
    /// All of the world's that are not in the survey.
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub(crate) struct State {
    pub sleeps: bool,
    pub hidden_nodes: Vec<[f64; 3]>,
    pub part_poses: Vec<Pose>,
    /// The strain or the stress at each node.
    pub heat: Vec<f32>,
}

impl Reading {
    /// Each figure has room for so many free lines.
    pub fn take(cast: &Cast, world: &World, room: usize) -> Self {
        Self {
            states: cast.handles.iter().map(|&actor| state(cast, world, actor).unwrap_or_default()).collect(),
            figures: CHANGING.iter().map(|&layer| Figure::draw(cast, world, layer, room)).collect(),
            contacts: contacts(cast, world),
            timings: world.timings().map(|job| [job.time.as_micros() as u64, job.calls]).collect(),
            warnings: cast.further_warnings(world),
        }
    }
}

fn state(cast: &Cast, world: &World, handle: Handle) -> Result<State, pliant::Error> {
    let is_simulated = !matches!(world.kind(handle)?, ActorKind::Static | ActorKind::Kinematic);
    let sleeps = is_simulated && world.is_sleeping(handle)?;
    let mut state = State { sleeps, part_poses: part_poses(world, handle), ..State::default() };
    if let Handle::Cloth(id) = handle {
        let cloth = world.cloth(id)?;
        state.heat = cloth.vertex_strains();
        if cast.render_meshes.contains_key(&id.into()) {
            state.hidden_nodes = cloth.positions().map(Into::into).collect();
        }
    } else if let Handle::SoftBody(id) = handle {
        let body = world.soft_body(id)?;
        state.heat = body.vertex_stresses();
        if body.mesh().has_surface() {
            state.hidden_nodes = body.positions().map(Into::into).collect();
        }
    }
    Ok(state)
}

fn contacts(cast: &Cast, world: &World) -> Vec<(u32, u32, f64)> {
    let mut forces = BTreeMap::<(u32, u32), Vec3>::new();
    for contact in world.contacts() {
        if let [Some(a), Some(b)] = contact.actors().map(|actor| cast.number_of(actor)) {
            *forces.entry((a.min(b), a.max(b))).or_default() += if a > b { -contact.force() } else { contact.force() };
        }
    }
    let mut contacts: Vec<_> = forces.into_iter().map(|((a, b), force)| (a, b, f64::from(force.length()))).collect();
    contacts.sort_by(|a, b| b.2.total_cmp(&a.2));
    contacts.into_iter().take(LISTED_CONTACTS).map(|(a, b, force)| (a, b, rounded(force))).collect()
}
