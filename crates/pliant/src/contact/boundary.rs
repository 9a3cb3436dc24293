//! The side of a deformable that contact sees.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};
use pliant_collision::deformable::{MovingSurface, Spot, Surface, Window};
use pliant_geometry::Aabb;
use pliant_solver::coupling::{Anchor, ContactRows};
use pliant_solver::{Particles, ParticlesMut, Row, Simd};
use pliant_state::state;

use super::give::Give;
use crate::deformable::{Deformable, Home, Interior};
use crate::hash::Digest;
use crate::{ActorId, Actors, Collision};

/// A place with less than this share on free particles counts as pinned. Moving it would fling those that are free.
const LEAST_FREE_SHARE: f32 = 0.25;

/// A deformable's collision surface, and what it keeps about its own contacts.
#[derive(Clone, Debug)]
pub(crate) struct Boundary {
    pub(super) moving: MovingSurface,
    /// The rows of its self-collision, between frames.
    pub(super) rows: ContactRows,
    /// The actors that it never pushes.
    pub spared: Vec<ActorId>,
    /// The substeps a second that its loads have lately called for.
    pub(super) load_rate: f32,
    /// The least and the most that its interior may ask for meanwhile.
    pub rate_range: [f32; 2],
    pub(super) give: Give,
    /// Whether pins or attachments hold it in this frame.
    pub(super) anchored: bool,
    /// The range of ways, in metres, along which others may carry it in the coming frame.
    pub(super) shove: Aabb,
    // The rest holds within a substep.
    /// The velocity of each particle when it was last sensed, and their range.
    pub(super) velocities: Vec<Row>,
    pub(super) range: Aabb,
    earlier: Vec<Row>,
    /// How much, in m/s, any of them had changed since the time before.
    pub(super) jolt: f32,
    /// Whether it is in an encounter, and whether one of those is about to look.
    pub(super) engaged: bool,
    pub(super) watched: bool,
    /// Whether rows have changed its velocities since it was sensed, and at all in this sweep.
    pub(super) changed: bool,
    pub(super) pushed: bool,
    /// The last sweep that changed them by enough to call for another.
    pub(super) unsettled: u32,
}

state!(Boundary {
    kept: [spared],
    memory: [rows, load_rate, rate_range, give, shove],
    cache: [moving, anchored, velocities, range, earlier, jolt, engaged, watched, changed, pushed, unsettled],
});

impl Boundary {
    /// For a new deformable. Those of one fabric or mesh share their topology.
    pub fn new(interior: &Interior, rest: &[[f32; 3]], actors: &mut Actors) -> Self {
        let triangles = interior.triangles();
        let mut others = actors.ecs.query_mut::<&Home>().into_iter().filter_map(Home::get);
        let surface = match others.find(|other| is_same_mesh(&other.interior, interior)) {
            Some(twin) => twin.boundary.moving.surface().clone(),
            None => {
                let elements: Vec<u32> = (0..triangles.len() as u32).map(|face| interior.element_of(face)).collect();
                let new = if interior.tissue().is_some() { Surface::solid } else { Surface::sheet };
                Arc::new(new(rest, triangles, &elements))
            }
        };
        Self {
            moving: MovingSurface::new(surface),
            rows: ContactRows::default(),
            spared: Vec::new(),
            load_rate: 0.0,
            rate_range: [0.0, f32::INFINITY],
            give: Give::default(),
            anchored: false,
            shove: Aabb::new(Vec3::ZERO, Vec3::ZERO),
            velocities: Vec::new(),
            earlier: Vec::new(),
            range: Aabb::EMPTY,
            jolt: 0.0,
            engaged: false,
            watched: false,
            changed: false,
            pushed: false,
            unsettled: 0,
        }
    }

    /// Whether what it has from a file is about these particles.
    pub fn suits(&self, particles: usize) -> bool {
        self.rows.suit([particles; 2])
    }

    pub fn forget(&mut self) {
        self.rows.clear();
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.numbers(&[self.load_rate, self.give.pull]).numbers(&self.rate_range).rows(&self.rows);
    }
}

fn is_same_mesh(a: &Interior, b: &Interior) -> bool {
    match (a, b) {
        (Interior::Cloth(a), Interior::Cloth(b)) => a.fabric.same(&b.fabric),
        (Interior::Volume(a), Interior::Volume(b)) => Arc::ptr_eq(&a.mesh.hull, &b.mesh.hull),
        _ => false,
    }
}

impl Digest {
    pub fn rows(&mut self, rows: &ContactRows) {
        for (key, age, impulse) in rows.state() {
            self.numbers(&[key, age.into()]).vectors(&[impulse]);
        }
    }
}

impl Deformable {
    pub(super) fn collides_with_itself(&self) -> bool {
        self.interior.textile().is_some_and(|textile| textile.self_collision)
            || self.interior.tissue().is_some_and(|tissue| tissue.self_collision)
    }

    /// Whether its faces and edges collide as well as its vertices.
    pub(super) fn has_faces(&self) -> bool {
        self.interior.textile().is_none_or(|textile| textile.collision != Collision::Vertices)
    }

    pub(crate) fn is_sheet(&self) -> bool {
        !self.boundary.moving.surface().is_solid()
    }

    /// Readies its surface for a frame in which it has no encounter yet.
    pub(super) fn open_boundary(&mut self) {
        let (own, faces) = (self.collides_with_itself(), self.has_faces());
        self.boundary.moving.configure(2.0 * self.skin, own);
        self.boundary.moving.collide_edges(faces);
        self.boundary.moving.collide_shapes(false);
        self.boundary.moving.begin_frame();
        (self.boundary.engaged, self.boundary.anchored) = (false, !self.pins.is_empty());
        self.boundary.shove = Aabb::new(Vec3::ZERO, Vec3::ZERO);
    }

    /// Takes note of the velocities that its particles have now.
    pub(super) fn sense(&mut self, simd: Simd) {
        let (count, boundary, rows) = (self.particles.count(), &mut self.boundary, self.particles.rows_mut());
        let velocities = &mut boundary.velocities;
        velocities.clear();
        velocities.extend_from_slice(&rows.velocities[..count]);
        if let Some(response) = self.interior.response_mut() {
            response.add_changes(velocities);
        }
        self.interior.carry_riders(&mut ParticlesMut { positions: rows.positions, velocities });
        (boundary.range, boundary.changed) = (Particles::range(simd, velocities), false);
    }

    /// The same, and of how much they have changed since the last time.
    pub(super) fn sense_jolt(&mut self, simd: Simd) {
        std::mem::swap(&mut self.boundary.velocities, &mut self.boundary.earlier);
        self.sense(simd);
        let Boundary { velocities, earlier, jolt, .. } = &mut self.boundary;
        let changes = velocities.iter().zip(&*earlier).map(|(&now, &then)| Vec4::from(now) - Vec4::from(then));
        *jolt = changes.fold(Vec4::ZERO, |greatest, change| greatest.max(change.abs())).truncate().length();
    }

    /// Sweeps its surface through a substep of `h` seconds at the sensed velocities, in an island with this `origin`.
    pub(super) fn follow(&mut self, simd: Simd, origin: DVec3, window: Window, h: f32) {
        let (offset, Boundary { moving, velocities, .. }) = ((self.origin - origin).as_vec3(), &mut self.boundary);
        let [now, next] = moving.points_mut();
        for (((now, next), position), velocity) in
            now.iter_mut().zip(next).zip(self.particles.positions()).zip(velocities)
        {
            let point = Vec4::from(*position).with_w(0.0) + offset.extend(0.0);
            (*now, *next) = (point.into(), (point + Vec4::from(*velocity) * h).into());
        }
        moving.follow(simd, window);
    }

    /// What a row pushes on at a place of its surface, and by how much the place is faster than that, in m/s.
    #[inline]
    pub(super) fn anchor(&self, spot: &Spot) -> (Anchor, Vec3) {
        let carriers = self.interior.support(spot.points, spot.weights);
        let is_free = |particle: u32| self.particles.positions()[particle as usize][3] > 0.0;
        let free: f32 = carriers.iter().filter(|carrier| is_free(carrier.0)).map(|carrier| carrier.1).sum();
        if free.abs() < LEAST_FREE_SHARE {
            let pins = carriers.into_iter().filter(|carrier| !is_free(carrier.0));
            let anchor = Anchor::among(pins.map(|(pin, weight)| (pin, weight / (1.0 - free))));
            let share = |(at, weight): (u32, f32)| Vec3::from_slice(&self.boundary.velocities[at as usize]) * weight;
            return (
                anchor,
                carriers.into_iter().map(share).sum::<Vec3>() - anchor.particles().map(share).sum::<Vec3>(),
            );
        }
        (Anchor::among(carriers), Vec3::ZERO)
    }

    /// Sets the velocity of a particle that has been sensed.
    pub(super) fn redirect(&mut self, particle: u32, velocity: Vec3) {
        let (rows, particle) = (self.particles.rows_mut(), particle as usize);
        if rows.positions[particle][3] > 0.0 {
            let change = velocity.extend(0.0) - Vec4::from(self.boundary.velocities[particle]);
            rows.velocities[particle] = (Vec4::from(rows.velocities[particle]) + change).into();
            self.boundary.velocities[particle] = velocity.extend(0.0).into();
        }
    }
}
