//! Sorts the awake actors into islands, and copies into each what it needs.

use std::cmp::Reverse;

use glam::Vec3;
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::rigid::{BodyIndex, Contacts};

use super::brief::Brief;
use super::{GREATEST_RIGID_RATE, Island, Link};
use crate::actor::{Activity, Actor, component};
use crate::attachment::{Attachments, Held};
use crate::body::Body;
use crate::deformable::Home;
use crate::joint::Joints;
use crate::pair::{PAIRS_PER_TASK, Pair, Pairs};
use crate::settings::Settings;
use crate::{ActorId, Actors, AttachmentId, JointId};

/// The most that a compliant contact's spring should swing in a substep, in radians. Backward Euler adds a damping
/// ratio of half this.
const SPRING_PHASE: f32 = 0.1;

#[derive(Debug, Default)]
pub(crate) struct Islands {
    /// The first `count` are in use, largest first. So threads start on the long work, and big buffers are used again.
    list: Vec<Island>,
    count: usize,
    /// By [`ActorId::index`]. Only the entries of awake actors mean anything.
    places: Vec<Place>,
    /// The awake, simulated actors, oldest first, as a union-find forest in which every root is its tree's oldest.
    nodes: Vec<Node>,
    roots: Vec<usize>,
    /// One for each active pair.
    briefs: Vec<Brief>,
    /// The joints of the awake bodies, in order.
    ties: Vec<JointId>,
    /// The attachments of the awake actors, in order.
    bonds: Vec<AttachmentId>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    /// `None` for a static or kinematic body.
    node: Option<u32>,
    island: u32,
    body: BodyIndex,
    deformable: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    actor: ActorId,
    parent: usize,
    /// Of a root: the size of its tree, and then its island.
    size: usize,
    island: usize,
}

pub(crate) fn build(context: &Context) {
    let (actors, pairs, joints) = (context.write::<Actors>(), context.write::<Pairs>(), context.read::<Joints>());
    let (islands, settings) = (context.write::<Islands>(), context.read::<Settings>());
    actors.activity.sort();
    islands.briefs.resize(pairs.active.len(), Brief::default());
    let (active, activity) = (&pairs.active, &actors.activity);
    context.workers().for_each_chunk_mut(&mut islands.briefs, PAIRS_PER_TASK, |first, briefs| {
        briefs.iter_mut().zip(&active[first..]).for_each(|(brief, pair)| *brief = Brief::new(pair, activity));
    });
    islands.group(actors, joints, context.read());
    islands.add_members(actors, settings);
    islands.add_pairs(actors, pairs);
    islands.add_joints(actors, joints, settings);
    islands.add_attachments(actors, context.read(), settings);
}

impl Islands {
    pub fn as_slice(&self) -> &[Island] {
        &self.list[..self.count]
    }

    pub fn as_mut_slice(&mut self) -> &mut [Island] {
        &mut self.list[..self.count]
    }

    /// The island that an awake actor is a member of, and its body there.
    #[inline]
    pub fn find(&self, actor: ActorId) -> Option<(&Island, BodyIndex)> {
        let place = self.places.get(actor.index())?;
        (self.nodes.get(place.node? as usize)?.actor == actor).then(|| (&self.list[place.island as usize], place.body))
    }

    /// The contacts that hold the patches of the active pair with this index, and the number of the first.
    #[inline]
    pub fn contacts_of(&self, pair: usize) -> Option<(&Contacts, usize)> {
        let (island, first) = self.briefs.get(pair)?.solving?;
        Some((&self.list[island as usize].contacts, first as usize))
    }

    /// Finds out which actors belong together, and how many islands that makes.
    fn group(&mut self, Actors { ecs, activity, .. }: &mut Actors, joints: &Joints, attachments: &Attachments) {
        self.nodes.clear();
        self.ties.clear();
        self.bonds.clear();
        for &actor in activity.awake() {
            self.places.resize(self.places.len().max(actor.index() + 1), Place::default());
            let node = activity.is_simulated(actor).then_some(self.nodes.len());
            self.places[actor.index()] = Place { node: node.map(|node| node as u32), ..Place::default() };
            self.nodes.extend(node.map(|parent| Node { actor, parent, size: 0, island: 0 }));
            if node.is_some() && !joints.is_empty() {
                // A joint is listed by the first of its dynamic bodies.
                let is_first =
                    |&id: &JointId| joints[id].actors().find(|&side| activity.is_simulated(side)) == Some(actor);
                self.ties.extend(component::<Actor>(ecs, actor).joints.iter().copied().filter(is_first));
            }
            if node.is_some() && !attachments.is_empty() {
                let is_first = |&id: &AttachmentId| {
                    attachments[id].actors().find(|&side| activity.is_simulated(side)) == Some(actor)
                };
                self.bonds.extend(component::<Actor>(ecs, actor).attachments.iter().copied().filter(is_first));
            }
        }
        for index in 0..self.briefs.len() {
            self.unite(self.briefs[index].look_up(&self.places));
        }
        for index in 0..self.ties.len() {
            if let [Some(a), Some(b)] = joints[self.ties[index]].bodies {
                self.unite([a, b].map(|actor| self.place(actor, activity)));
            }
        }
        for index in 0..self.bonds.len() {
            if let [Some(a), Some(b)] = attachments[self.bonds[index]].sides() {
                self.unite([a, b].map(|actor| self.place(actor, activity)));
            }
        }

        self.roots.clear();
        for node in 0..self.nodes.len() {
            let root = self.root(node);
            (self.nodes[node].parent, self.nodes[root].size) = (root, self.nodes[root].size + 1);
            self.roots.extend((root == node).then_some(root));
        }
        self.roots.sort_unstable_by_key(|&root| (Reverse(self.nodes[root].size), root));
        self.roots.iter().enumerate().for_each(|(island, &root)| self.nodes[root].island = island);
        self.count = self.roots.len();
        self.list.resize_with(self.list.len().max(self.count), Island::default);
        self.as_mut_slice().iter_mut().for_each(Island::clear);
    }

    /// Puts two awake actors into one island, unless one is static or kinematic.
    #[inline(always)]
    fn unite(&mut self, places: [Place; 2]) {
        if let [Some(a), Some(b)] = places.map(|place| place.node)
            && self.nodes[a as usize].parent != self.nodes[b as usize].parent
        {
            let (a, b) = (self.root(a as usize), self.root(b as usize));
            self.nodes[a.max(b)].parent = a.min(b);
        }
    }

    #[inline]
    fn root(&mut self, mut node: usize) -> usize {
        while self.nodes[node].parent != node {
            let grandparent = self.nodes[self.nodes[node].parent].parent;
            (self.nodes[node].parent, node) = (grandparent, grandparent);
        }
        node
    }

    #[inline]
    fn place(&self, actor: ActorId, activity: &Activity) -> Place {
        if activity.is_awake(actor) { self.places[actor.index()] } else { Place::default() }
    }

    fn add_members(&mut self, actors: &mut Actors, settings: &Settings) {
        for &Node { actor, parent, .. } in &self.nodes {
            let (index, place) = (self.nodes[parent].island, &mut self.places[actor.index()]);
            let island = &mut self.list[index];
            place.island = index as u32;
            if let Ok(body) = actors.get_mut::<Body>(actor) {
                if island.members.is_empty() {
                    island.origin = body.pivot();
                }
                place.body = body.enter(&mut island.bodies, island.origin, settings.gravity);
                island.needed_rate = math::max(body.spin_rate(), island.needed_rate);
                island.kept_rate = Some(math::max(body.substep_rate, island.kept_rate.unwrap_or(0.0)));
            } else if let Some(deformable) = component::<Home>(&mut actors.ecs, actor).0.take() {
                if island.members.is_empty() {
                    island.origin = deformable.origin;
                }
                place.deformable = Some(island.deformables.len() as u32);
                island.deformables.push(deformable);
            }
            island.members.push(actor);
        }
    }

    fn add_pairs(&mut self, actors: &mut Actors, pairs: &mut Pairs) {
        let (order, pairs) = pairs.in_order();
        for index in order {
            let brief = &mut self.briefs[index];
            let places = brief.look_up(&self.places);
            let Some(home) = places.iter().find(|place| place.node.is_some()) else { continue };
            let (island, mut bodies) = (&mut self.list[home.island as usize], places.map(|place| place.body));
            if brief.is_special {
                island.add_driven_sides(&pairs[index], actors, &mut bodies);
                island.wish_for_spring(&pairs[index], bodies);
            }
            if brief.patches > 0 {
                brief.solving = Some((home.island, island.patches.len() as u32));
                let link = island.links.len() as u32;
                (0..brief.patches).for_each(|patch| island.patches.push((link, patch)));
                island.needed_rate = math::max(island.needed_rate, brief.needed_rate);
            }
            island.links.push(Link { pair: index, bodies, deformables: places.map(|place| place.deformable) });
        }
    }

    fn add_joints(&mut self, actors: &mut Actors, joints: &Joints, settings: &Settings) {
        for index in 0..self.ties.len() {
            let (id, joint) = (self.ties[index], &joints[self.ties[index]]);
            let Some((island, places)) = self.seat(joint.bodies, actors, settings) else { continue };
            island.restless |= joint.is_driven();
            island.needed_rate = math::max(island.needed_rate, joint.needed_rate);
            island.ties.push((id, places.map(|place| place.body)));
        }
    }

    fn add_attachments(&mut self, actors: &mut Actors, attachments: &Attachments, settings: &Settings) {
        for index in 0..self.bonds.len() {
            let (id, bond) = (self.bonds[index], &attachments[self.bonds[index]]);
            let Some((island, places)) = self.seat(bond.sides(), actors, settings) else { continue };
            island.restless |= bond.is_gliding();
            island.wish(bond.rate);
            island.held.push(Held {
                id,
                bodies: places.map(|place| place.body),
                deformables: places.map(|place| place.deformable),
            });
        }
    }

    /// The island of a joint's or an attachment's sides, and their places. A kinematic body that moves gets a copy there.
    fn seat(
        &mut self,
        sides: [Option<ActorId>; 2],
        Actors { ecs, activity, .. }: &mut Actors,
        settings: &Settings,
    ) -> Option<(&mut Island, [Place; 2])> {
        let mut places = sides.map(|side| side.map_or_else(Place::default, |actor| self.place(actor, activity)));
        let island = &mut self.list[places.iter().find(|place| place.node.is_some())?.island as usize];
        for (side, place) in sides.into_iter().zip(&mut places) {
            if let Some(body) = side.filter(|&body| place.node.is_none() && activity.is_awake(body)) {
                island.restless = true;
                place.body = component::<Body>(ecs, body).enter(&mut island.bodies, island.origin, settings.gravity);
            }
        }
        Some((island, places))
    }
}

impl Island {
    /// Gives each side of `pair` that is a moving kinematic body a copy here.
    fn add_driven_sides(
        &mut self,
        pair: &Pair,
        Actors { ecs, activity, .. }: &mut Actors,
        bodies: &mut [BodyIndex; 2],
    ) {
        for (side, actor) in pair.actors.into_iter().enumerate() {
            if activity.is_awake(actor) && !activity.is_simulated(actor) {
                self.restless = true;
                let body = component::<Body>(ecs, actor);
                bodies[side] = body.enter(&mut self.bodies, self.origin, Vec3::ZERO);
                // Contacts keep their arms through a frame, so a turntable would send its load off along the tangent.
                if let Some(patch) = pair.rigid.patches.first() {
                    self.bodies.accelerate_driven(bodies[side], [patch.veer(side, body.angular_velocity), Vec3::ZERO]);
                }
            }
        }
    }

    fn wish_for_spring(&mut self, pair: &Pair, bodies: [BodyIndex; 2]) {
        if let Some(stiffness) = pair.material.stiffness().filter(|_| !pair.rigid.patches.is_empty()) {
            let inverse_mass =
                (self.bodies.inverse_mass(bodies[0]) + self.bodies.inverse_mass(bodies[1])).max_element();
            let frequency = (stiffness * if pair.material.acceleration_spring { 1.0 } else { inverse_mass }).sqrt();
            self.wish(math::min(frequency / SPRING_PHASE, GREATEST_RIGID_RATE));
        }
    }
}
