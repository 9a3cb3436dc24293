//! Sets up each island's encounters for a frame.

use glam::{DVec3, Vec3};
use pliant_collision::deformable::{ShapePair, SurfacePair};
use pliant_geometry::{Aabb, math};
use pliant_schedule::Context;
use pliant_solver::coupling::{ContactLaw, ContactRows, ContactSpring};
use pliant_solver::obstacle::Obstacle;
use pliant_solver::rigid::Bodies;

use super::Encounters;
use super::encounter::{Encounter, Partner, Placing, Terms, greatest_difference};
use crate::deformable::Deformable;
use crate::island::{Island, Islands, Link};
use crate::material::Materials;
use crate::pair::{Pair, Pairs};
use crate::settings::Settings;
use crate::{Actors, CombinedMaterial, Frame, PairFlags};

/// The speed, in m/s, at which an overlap is undone at most. Any faster, and what starts tangled flies apart.
const ESCAPE_SPEED: f32 = 0.5;

/// The share of an overlap with a solid that is undone in a second. What is pushed out keeps that speed, and would hop.
const SOLID_RECOVERY: f32 = 30.0;

/// The same for a stiff body, which has no give to take that speed up.
const STIFF_RECOVERY: f32 = 6.0;

/// The share of a lasting force with which a substep begins, where a side is a loose fabric. All of it would ring.
const CARRIED_BY_FABRIC: f32 = 0.8;

/// Lends each island the rows of its pairs, and takes their wishes for substeps.
pub(crate) fn muster(context: &Context) {
    let (actors, materials) = (context.read::<Actors>(), context.read::<Materials>());
    let (pairs, dt) = (&mut context.write::<Pairs>().active, context.read::<Frame>().dt);
    let gravity = context.read::<Settings>().gravity.length();
    for island in context.write::<Islands>().as_mut_slice() {
        let Island { encounters, deformables, links, bodies, origin, held, .. } = island;
        encounters.count = 0;
        if deformables.is_empty() {
            continue;
        }
        for (own, deformable) in (0..).zip(deformables.iter_mut()) {
            deformable.open_boundary();
            if deformable.collides_with_itself() {
                let (collider, moving) = (&actors.colliders[deformable.collider], &deformable.boundary.moving);
                let terms = Terms {
                    pair: None,
                    actors: Some([deformable.actor; 2]),
                    own,
                    partner: Partner::Deformable(own),
                    yields: [true; 2],
                    law: law(&materials.combine(collider, collider), deformable.mass),
                    slack: SurfacePair::slack([moving; 2]),
                };
                encounters.add(terms, &mut deformable.boundary.rows);
            } else {
                deformable.boundary.forget();
            }
        }
        for index in held.iter().flat_map(|held| held.deformables).flatten() {
            deformables[index as usize].boundary.anchored = true;
        }
        let site = Site { actors, deformables, bodies, origin: *origin, dt, gravity };
        for fixed in [false, true] {
            for link in links.iter().filter(|link| link.deformables != [None; 2]) {
                let pair = &mut pairs[link.pair];
                if pair.actors.iter().any(|&actor| !actors.activity.is_simulated(actor)) == fixed {
                    match site.terms(link, pair) {
                        Some(terms) => encounters.add(terms, pair.rows.get_or_insert_default()),
                        None => pair.rows.iter_mut().for_each(|rows| rows.clear()),
                    }
                }
            }
        }
        let mut rate = 0.0;
        for Encounter { terms, carried, .. } in encounters.in_use() {
            let site = Site { actors, deformables, bodies, origin: *origin, dt, gravity };
            (*carried, rate) = (site.carried(terms), math::max(site.passing_rate(terms), rate));
            let pair = terms.pair.filter(|_| !site.hangs_from_partner(terms, held));
            if let Some((sheet, wanted)) = pair.and_then(|(pair, _)| site.load_rate(terms, &pairs[pair])) {
                let kept = &mut deformables[sheet].boundary.load_rate;
                *kept = math::max(wanted, *kept);
            }
            terms.deformables().into_iter().for_each(|index| deformables[index].boundary.engaged = true);
            if let Partner::Shape(_) = terms.partner {
                deformables[terms.own as usize].boundary.moving.collide_shapes(true);
            }
        }
        let rate = deformables.iter().map(|own| own.boundary.load_rate).fold(rate, math::max);
        island.wish(rate);
    }
}

/// Whether the particles of `own`, which is on that `side` of `pair`, meet the other side without rows.
pub(crate) fn is_obstacle(own: &Deformable, pair: &Pair, side: usize, actors: &Actors) -> bool {
    let solid = actors.colliders[pair.colliders[1 - side]].solid.as_ref();
    !actors.activity.is_simulated(pair.actors[1 - side])
        && solid.is_some_and(|solid| Obstacle::supports(&solid.shape))
        && own.interior.takes_obstacles()
        && is_moved(pair, side)
}

fn is_moved(pair: &Pair, side: usize) -> bool {
    pair.has(PairFlags::SOLVE_CONTACTS) && !pair.has([PairFlags::A_UNMOVED, PairFlags::B_UNMOVED][side])
}

impl Encounters {
    fn add(&mut self, terms: Terms, rows: &mut ContactRows) {
        if self.count == self.list.len() {
            self.list.push(Encounter::default());
        }
        let encounter = &mut self.list[self.count];
        (encounter.terms, encounter.drift, encounter.impulse) = (terms, f32::INFINITY, Vec3::ZERO);
        encounter.angular_impulse = Vec3::ZERO;
        encounter.surfaces.begin_frame();
        std::mem::swap(&mut encounter.rows, rows);
        self.count += 1;
    }
}

/// An island, as far as it is needed to make terms.
pub(super) struct Site<'a> {
    pub actors: &'a Actors,
    pub deformables: &'a [Box<Deformable>],
    pub bodies: &'a Bodies,
    origin: DVec3,
    /// The frame, in seconds.
    pub dt: f32,
    /// In m/s².
    pub gravity: f32,
}

impl Site<'_> {
    /// `None` if obstacles do all that the pair needs.
    fn terms(&self, link: &Link, pair: &Pair) -> Option<Terms> {
        let side = usize::from(link.deformables[0].is_none());
        let (index, actors) = (link.deformables[side]?, [pair.actors[side], pair.actors[1 - side]]);
        let own = &self.deformables[index as usize];
        let (mut yields, moving) = ([is_moved(pair, side), is_moved(pair, 1 - side)], &own.boundary.moving);
        yields[1] &= !own.boundary.spared.contains(&actors[1]);

        let (partner, slack, inverse_mass) = if let Some(index) = link.deformables[1 - side] {
            let other = &self.deformables[index as usize];
            yields[0] &= !other.boundary.spared.contains(&own.actor);
            (Partner::Deformable(index), SurfacePair::slack([moving, &other.boundary.moving]), other.inverse_mass())
        } else {
            let (collider, body) = (pair.colliders[1 - side], link.bodies[1 - side]);
            let solid = self.actors.colliders.solid(collider);
            let placing = Placing {
                collider,
                body,
                pivot: (solid.pivot - self.origin).as_vec3(),
                arm: (solid.pose.translation - solid.pivot).as_vec3(),
                rotation: solid.pose.rotation,
                swing: solid.swing(Vec3::X, own.distance_to_farthest(solid.pivot)),
                vertices: !is_obstacle(own, pair, side, self.actors),
                faces: own.has_faces() && !ShapePair::vertices_suffice(moving, &solid.shape),
            };
            if !placing.vertices && !placing.faces {
                return None;
            }
            yields[1] &= self.bodies.is_dynamic(body);
            let inverse_mass = self.bodies.inverse_mass(body).max_element();
            (Partner::Shape(placing), ShapePair::slack(moving, &solid.shape), inverse_mass)
        };
        let inverse_mass = [own.inverse_mass(), inverse_mass].into_iter().zip(yields).filter(|side| side.1);
        let inverse_mass: f32 = inverse_mass.map(|side| side.0).sum();
        let mut law = law(&pair.material, if inverse_mass > 0.0 { 1.0 / inverse_mass } else { own.mass });
        let sides = || link.deformables.iter().flatten().map(|&index| &self.deformables[index as usize]);
        if !sides().any(|own| own.is_sheet()) {
            law.recovery =
                if sides().all(|own| own.interior.takes_obstacles()) { SOLID_RECOVERY } else { STIFF_RECOVERY };
        }
        if let (Partner::Shape(Placing { vertices: false, .. }), Some(spring)) = (partner, &mut law.spring) {
            // The pair has one spring, and the obstacle takes it while any vertex touches.
            if pair.touching_mass > 0.0 {
                *spring = ContactSpring { stiffness: 0.0, damping: 0.0 };
            }
        }
        Some(Terms { pair: Some((link.pair, side)), actors: Some(actors), own: index, partner, yields, law, slack })
    }

    /// The share of a lasting force with which an encounter's substeps begin.
    fn carried(&self, terms: &Terms) -> f32 {
        let sides = terms.deformables().map(|index| &self.deformables[index]);
        let is_load =
            matches!(terms.partner, Partner::Shape(_)) && terms.yields[1] || sides.iter().any(|own| !own.is_sheet());
        match sides.iter().find(|own| own.is_sheet() && own.interior.takes_obstacles()) {
            // A taut sheet is a spring. If its force lagged, it would pump energy into what lies on it.
            Some(sheet) if sheet.boundary.anchored && is_load => 0.0,
            Some(_) => CARRIED_BY_FABRIC,
            None => 1.0,
        }
    }
}

/// `mass`, in kg, is what an acceleration spring acts on.
fn law(material: &CombinedMaterial, mass: f32) -> ContactLaw {
    let scale = if material.acceleration_spring { mass } else { 1.0 };
    let spring = |stiffness: f32| ContactSpring { stiffness: stiffness * scale, damping: material.damping * scale };
    ContactLaw {
        static_friction: material.static_friction,
        dynamic_friction: material.dynamic_friction,
        restitution: math::max(material.restitution, 0.0),
        spring: material.stiffness().map(spring),
        escape_speed: ESCAPE_SPEED,
        recovery: f32::INFINITY,
    }
}

impl Deformable {
    /// Of the whole, in 1/kg.
    pub(super) fn inverse_mass(&self) -> f32 {
        if !self.boundary.anchored && self.mass > 0.0 { 1.0 / self.mass } else { 0.0 }
    }

    fn distance_to_farthest(&self, point: DVec3) -> f32 {
        let point = (point - self.origin).as_vec3();
        greatest_difference(self.spans.positions, Aabb::new(point, point))
    }
}
