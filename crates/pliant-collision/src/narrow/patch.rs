//! Candidate contact points that share a normal, and the choice of the four that matter.

use arrayvec::ArrayVec;
use glam::DVec3;
use pliant_geometry::Triangle;

use super::{ContactPoint, Manifold};
use crate::convex::Gap;

/// Room for candidates. When it is full, those inside the outline make way, so nothing that matters is lost.
const CAPACITY: usize = 24;
/// The tilt, in radians, that settles which point of a level patch counts as deepest. Without it, rounding would
/// choose other points in every step.
const TIE_TILT: f64 = 1e-3;
/// For the same reason, a later candidate must score this many times more than an earlier one.
pub(super) const TIE_FACTOR: f64 = 1.01;
/// The width that a point must add for each metre that it lies higher. A point that touches then beats one that
/// hovers just beyond it, and the far corner of a face tilted by under 14° still beats the points on the way there.
const HEIGHT_COST: f64 = 4.0;
/// With their opposites, eight directions across a patch, none along the axes that boxes tend to line up with.
const COMPASS: [[f64; 2]; 4] = [[0.92, 0.39], [0.38, 0.93], [-0.39, 0.92], [-0.93, 0.38]];

/// What to add to the downward direction of a patch, so that one point of a level patch is always the deepest.
pub(super) fn tie_tilt(normal: DVec3) -> DVec3 {
    let (u, v) = normal.any_orthonormal_pair();
    (u * COMPASS[0][0] + v * COMPASS[0][1]) * TIE_TILT
}

#[derive(Clone)]
pub(super) struct Patch {
    /// From the first piece to the second.
    pub normal: DVec3,
    /// Lengths below this do not matter, in metres.
    pub slop: f64,
    pub points: ArrayVec<Candidate, CAPACITY>,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// Midway between the surfaces.
    pub position: DVec3,
    pub separation: f64,
    pub id: u64,
}

impl Candidate {
    /// The point under a spot of a core with this `radius`, whose surface is `separation` above a face.
    #[inline]
    pub fn under(spot: DVec3, up: DVec3, radius: f64, separation: f64, id: u64) -> Self {
        Self { position: spot - up * (radius + 0.5 * separation), separation, id }
    }

    pub fn across(gap: &Gap, id: u64) -> Self {
        Self { position: gap.point + gap.normal * (0.5 * gap.distance), separation: gap.distance, id }
    }
}

impl Patch {
    #[inline]
    pub fn new(slop: f64) -> Self {
        Self { normal: DVec3::Y, slop, points: ArrayVec::new() }
    }

    /// Adds a point. Of two with one id, the deeper stays.
    #[inline]
    pub fn push(&mut self, new: Candidate) {
        if let Some(twin) = self.points.iter_mut().find(|point| point.id == new.id) {
            *twin = if new.separation < twin.separation { new } else { *twin };
            return;
        }
        if self.points.is_full() {
            self.keep_outline();
        }
        self.points.push(new);
    }

    /// The least separation; infinite without points.
    #[inline]
    pub fn separation(&self) -> f64 {
        self.points
            .iter()
            .fold(f64::INFINITY, |least, point| if point.separation < least { point.separation } else { least })
    }

    /// Keeps the deepest point, then up to three more: each time the one farthest from what those before it span.
    pub fn reduce(&mut self) {
        if self.points.len() < 2 {
            return;
        }
        let tilt = tie_tilt(self.normal);
        self.promote(0, |point| point.position.dot(tilt) - point.separation);
        for kept in 1..self.points.len().min(Manifold::MAX_POINTS) {
            match self.best_addition(kept) {
                Some(index) => self.points.swap(kept, index),
                None => return self.points.truncate(kept),
            }
        }
        self.points.truncate(Manifold::MAX_POINTS);
    }

    /// The patch as a manifold, unless it is empty. Its positions are offsets from `origin`.
    #[inline]
    pub fn finish(&mut self, origin: DVec3) -> Option<Manifold> {
        if self.points.len() > Manifold::MAX_POINTS {
            self.reduce();
        }
        if self.points.is_empty() {
            return None;
        }
        let mut points = [ContactPoint::default(); Manifold::MAX_POINTS];
        for (point, &Candidate { position, separation, id }) in points.iter_mut().zip(&self.points) {
            *point = ContactPoint { position: origin + position, separation: separation as f32, id };
        }
        Some(Manifold { normal: self.normal.as_vec3(), count: self.points.len() as u32, points })
    }

    /// Which point adds most to the first `kept`, if any adds more than the slop.
    fn best_addition(&self, kept: usize) -> Option<usize> {
        let span = [0, 1, 2].map(|k| self.points[k.min(kept - 1)].position);
        let (mut to_beat, mut best) = (f64::NEG_INFINITY, None);
        for (index, point) in self.points.iter().enumerate().skip(kept) {
            let [a, b, c] = span.map(|corner| (corner - point.position).reject_from_normalized(self.normal));
            let [u, v, w] = if kept == 1 { [1.0, 0.0, 0.0] } else { Triangle::weights_nearest_origin([a, b, c]) };
            let widening = (a * u + b * v + c * w).length();
            let score = widening - HEIGHT_COST * point.separation;
            if widening > self.slop && score > to_beat {
                (to_beat, best) = (score + (TIE_FACTOR - 1.0) * widening, Some(index));
            }
        }
        best
    }

    /// Keeps the deepest point and the outermost one in each of eight directions.
    #[cold]
    fn keep_outline(&mut self) {
        self.promote(0, |point| -point.separation);
        let (u, v) = self.normal.any_orthonormal_pair();
        let ways = COMPASS.into_iter().map(|[x, y]| u * x + v * y).flat_map(|way| [way, -way]);
        for (place, way) in (1..).zip(ways) {
            self.promote(place, |point| point.position.dot(way));
        }
        self.points.truncate(1 + 2 * COMPASS.len());
    }

    /// Moves the highest-scoring point from `place` on to `place`.
    fn promote(&mut self, place: usize, score: impl Fn(&Candidate) -> f64) {
        let higher = |&a: &usize, &b: &usize| score(&self.points[a]).total_cmp(&score(&self.points[b]));
        let best = (place..self.points.len()).max_by(higher).unwrap_or(place);
        self.points.swap(place, best);
    }
}
