//! An encounter's narrow phase.

use glam::Vec3;
use pliant_collision::deformable::{Exempt, MovingShape, MovingSurface, SurfaceContact};
use pliant_geometry::math;
use pliant_solver::Cpu;
use pliant_solver::coupling::{Anchor, Meeting};
use pliant_solver::rigid::Bodies;

use super::encounter::{Encounter, Partner};
use crate::Actors;
use crate::deformable::Deformable;
use crate::pair::Pairs;

/// All that a look reads.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub cpu: Cpu<'a>,
    pub actors: &'a Actors,
    pub pairs: &'a Pairs,
    pub deformables: &'a [Box<Deformable>],
    pub bodies: &'a Bodies,
    /// The substep, in seconds.
    pub h: f32,
}

impl Encounter {
    /// Finds the contacts of this substep. Its deformables must have been followed.
    pub fn look(&mut self, sight: Sight) {
        self.contacts.clear();
        self.with_exemptions(sight, |encounter, exempt| encounter.find_contacts(sight, exempt));
        self.list_meetings(sight);
        self.drift = 0.0;
    }

    /// Reports the particles, of the first sheet and of the second, of each two features that are about to cross.
    pub fn find_crossings(&mut self, sight: Sight, report: impl FnMut([&[u32]; 2])) {
        let surfaces = self.terms.deformables().map(|index| &sight.deformables[index].boundary.moving);
        self.with_exemptions(sight, |encounter, exempt| {
            encounter.search(sight.cpu, surfaces, exempt);
            encounter.surfaces.crossings(sight.cpu.simd, surfaces, report);
        });
    }

    /// The one place where element filters are asked. If they exempt everything, there is no `work`.
    fn with_exemptions(&mut self, sight: Sight, work: impl FnOnce(&mut Self, Exempt)) {
        match self.terms.actors.and_then(|[a, b]| sight.pairs.element_filters.between(a, b)) {
            Some(filters) if filters.everything() => {}
            Some(filters) => work(self, Some(&|a, b| filters.exempts(a, b))),
            None => work(self, None),
        }
    }

    fn search(&mut self, cpu: Cpu, surfaces: [&MovingSurface; 2], exempt: Exempt) {
        self.surfaces.update_in_shares(cpu.simd, surfaces, exempt, |shares, search| {
            cpu.for_each_chunk(shares, 1, |_, share| search(&mut share[0]));
        });
    }

    fn find_contacts(&mut self, Sight { cpu, actors, deformables, bodies, h, .. }: Sight, exempt: Exempt) {
        let surfaces = self.terms.deformables().map(|index| &deformables[index].boundary.moving);
        let Partner::Shape(placing) = self.terms.partner else {
            self.search(cpu, surfaces, exempt);
            return self.surfaces.contacts(cpu.simd, surfaces, &mut self.contacts);
        };
        let [now, next] = placing.poses(bodies, h);
        let rigid = MovingShape { shape: &actors.colliders.solid(placing.collider).shape, now, next };
        if placing.faces {
            self.shape.face_contacts(surfaces[0], rigid, exempt, &mut self.contacts);
        }
        if placing.vertices {
            self.shape.vertex_contacts(surfaces[0], rigid, exempt, &mut self.contacts);
        }
    }

    fn list_meetings(&mut self, Sight { deformables, bodies, h, .. }: Sight) {
        let [own, other] = self.terms.deformables().map(|index| &*deformables[index]);
        let area = |contact: &SurfaceContact| own.boundary.moving.surface().area_at(&contact.a);
        // A spring is shared among the places that press on it, or that will do so first.
        let sprung_area = self.terms.law.spring.map(|_| {
            let pressing = self.contacts.iter().filter(|contact| math::min(contact.gap, contact.next_gap) <= 0.0);
            pressing.map(area).sum::<f32>()
        });
        self.meetings.clear();
        self.meetings.extend(self.contacts.iter().map(|contact| {
            let (first, lead) = own.anchor(&contact.a);
            let (second, other_lead) = match self.terms.partner {
                Partner::Deformable(_) => other.anchor(&contact.b),
                Partner::Shape(placing) => (Anchor::at(contact.point - placing.pivot_now(bodies)), Vec3::ZERO),
            };
            let SurfaceContact { key, normal, gap, next_gap, give, .. } = *contact;
            let share = sprung_area.map_or(0.0, |total| math::min(area(contact) / total, 1.0));
            // A row must not answer motion that it cannot stop: a light particle would fling whatever lies by the pins.
            let next_gap = next_gap - h * normal.dot(lead - other_lead);
            Meeting { key, anchors: [first, second], normal, gap, next_gap, give, share }
        }));
    }
}
