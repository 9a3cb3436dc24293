//! The last guard against crossings (Provot 1997; Bridson, Fedkiw and Anderson 2002).
//!
//! Particles whose features are about to cross are joined into a *zone*, and all of a zone take one velocity for this
//! substep, so nothing in it can cross. That may bring others onto a collision course, which then join too. Zones only
//! grow, so this ends. A zone keeps its momentum, unless it holds a pin or lies on something fixed: it then goes with that.

use glam::Vec3;

use super::encounter::{Encounter, Partner};
use super::substep::Stage;

/// How many times its mass a particle counts for that rests on something fixed. A pin counts for the square.
const HELD_WEIGHT: f32 = 1e3;

#[derive(Debug, Default)]
pub(super) struct Zones {
    /// Where each deformable's particles begin in `places`.
    firsts: Vec<usize>,
    /// For each particle of the island.
    places: Vec<Place>,
    /// A union-find forest.
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    member: Option<u32>,
    held: bool,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    deformable: usize,
    particle: u32,
    parent: usize,
    /// Of a root, these are its zone's.
    momentum: Vec3,
    weight: f32,
}

impl Zones {
    /// The deformables must have been sensed since they were last pushed.
    pub fn keep_apart(&mut self, encounters: &mut [Encounter], stage: &mut Stage) {
        self.begin(encounters, stage);
        loop {
            encounters.iter_mut().for_each(|own| own.looks = own.terms.is_between_sheets(stage.deformables));
            stage.follow(encounters.iter().filter(|encounter| encounter.looks));
            let mut grown = false;
            for encounter in encounters.iter_mut().filter(|encounter| encounter.looks) {
                let (deformables, yields) = (encounter.terms.deformables(), encounter.terms.yields);
                encounter.find_crossings(stage.sight(), |features| {
                    let mut zone = None;
                    for side in 0..2 {
                        for &particle in features[side] {
                            let other = self.enrol(stage, deformables[side], particle, yields[side]);
                            grown |= self.join(*zone.get_or_insert(other), other);
                        }
                    }
                });
            }
            if !grown {
                break;
            }
            for index in 0..self.members.len() {
                let (root, Member { deformable, particle, .. }) = (self.root(index), self.members[index]);
                let Member { momentum, weight, .. } = self.members[root];
                stage.deformables[deformable].redirect(particle, momentum / weight);
            }
        }
        if !self.members.is_empty() {
            // The rows that were made for the old velocities are out of date.
            encounters.iter_mut().for_each(|encounter| encounter.drift = f32::INFINITY);
        }
    }

    /// Empties the zones, and notes which particles are held.
    fn begin(&mut self, encounters: &[Encounter], stage: &Stage) {
        self.members.clear();
        self.firsts.clear();
        self.places.clear();
        for own in stage.deformables.iter() {
            let first = self.places.len();
            self.firsts.push(first);
            self.places.resize(first + own.particles.count(), Place::default());
            own.obstacles.pushes().for_each(|(particle, _)| self.places[first + particle as usize].held = true);
        }
        for Encounter { terms, rows, .. } in encounters {
            if matches!(terms.partner, Partner::Shape(_)) && terms.yields == [true, false] {
                let anchors = rows.rows().iter().filter(|row| row.is_loaded()).map(|row| &row.anchors()[0]);
                for (particle, _) in anchors.flat_map(|anchor| anchor.particles()) {
                    self.places[self.firsts[terms.own as usize] + particle as usize].held = true;
                }
            }
        }
    }

    /// A particle's place among the members, to which it is added if need be.
    fn enrol(&mut self, stage: &Stage, deformable: usize, particle: u32, yields: bool) -> usize {
        let (place, own) =
            (&mut self.places[self.firsts[deformable] + particle as usize], &stage.deformables[deformable]);
        *place.member.get_or_insert_with(|| {
            let (mass, parent) = (own.masses[particle as usize], self.members.len());
            let weight = match own.particles.positions()[particle as usize][3] > 0.0 && yields {
                true if place.held => mass * HELD_WEIGHT,
                true => mass,
                false => own.mass.max(f32::MIN_POSITIVE) * HELD_WEIGHT * HELD_WEIGHT,
            };
            let momentum = Vec3::from_slice(&own.boundary.velocities[particle as usize]) * weight;
            self.members.push(Member { deformable, particle, parent, momentum, weight });
            parent as u32
        }) as usize
    }

    /// Whether they were in different zones.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            let Member { momentum, weight, .. } = self.members[b];
            self.members[b].parent = a;
            self.members[a].momentum += momentum;
            self.members[a].weight += weight;
        }
        a != b
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.members[member].parent != member {
            let grandparent = self.members[self.members[member].parent].parent;
            (self.members[member].parent, member) = (grandparent, grandparent);
        }
        member
    }
}
