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
/// A point sticks out if it is this share of the slop below the others.
const STICKING_OUT: f64 = 0.1;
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
        let kept = self.choose();
        self.points.truncate(kept);
    }

    /// As [`reduce`](Self::reduce), and returns the other points that stick out below those that are kept.
    ///
    /// Under a face on uneven ground, they are the ridges that bear its weight.
    pub fn split(&mut self) -> Self {
        let kept = self.choose();
        let (chosen, others) = self.points.split_at(kept);
        let sticks_out =
            |point: &&Candidate| point.separation < self.level_at(chosen, point) - STICKING_OUT * self.slop;
        let rest = Self { points: others.iter().filter(sticks_out).copied().collect(), ..*self };
        self.points.truncate(kept);
        rest
    }

    /// Moves the points that `reduce` keeps to the front, and counts them.
    fn choose(&mut self) -> usize {
        let (tilt, most) = (tie_tilt(self.normal), self.points.len().min(Manifold::MAX_POINTS));
        if most > 1 {
            self.promote(0, |point| point.position.dot(tilt) - point.separation);
        }
        for kept in 1..most {
            match self.best_addition(kept) {
                Some(index) => self.points.swap(kept, index),
                None => return kept,
            }
        }
        most
    }

    /// The least separation that any three of `chosen` span at `point`, or as near to it as they reach.
    fn level_at(&self, chosen: &[Candidate], point: &Candidate) -> f64 {
        let spans = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]].map(|corners| {
            let corners = corners.map(|k: usize| chosen[k.min(chosen.len() - 1)]);
            let [a, b, c] =
                corners.map(|corner| (corner.position - point.position).reject_from_normalized(self.normal));
            let [u, v, w] = Triangle::weights_nearest_origin([a, b, c]);
            (
                (a * u + b * v + c * w).length(),
                corners[0].separation * u + corners[1].separation * v + corners[2].separation * w,
            )
        });
        let nearest = spans.iter().fold(f64::INFINITY, |least, span| least.min(span.0));
        spans.iter().filter(|span| span.0 <= nearest + self.slop).fold(f64::INFINITY, |least, span| least.min(span.1))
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

    /// Keeps the deepest point, the outermost one in each of eight directions, and a few more of the deepest.
    #[cold]
    fn keep_outline(&mut self) {
        self.promote(0, |point| -point.separation);
        let (u, v) = self.normal.any_orthonormal_pair();
        let ways = COMPASS.into_iter().map(|[x, y]| u * x + v * y).flat_map(|way| [way, -way]);
        for (place, way) in (1..).zip(ways) {
            self.promote(place, |point| point.position.dot(way));
        }
        (1 + 2 * COMPASS.len()..CAPACITY * 2 / 3).for_each(|place| self.promote(place, |point| -point.separation));
        self.points.truncate(CAPACITY * 2 / 3);
    }

    /// Moves the highest-scoring point from `place` on to `place`.
    fn promote(&mut self, place: usize, score: impl Fn(&Candidate) -> f64) {
        let higher = |&a: &usize, &b: &usize| score(&self.points[a]).total_cmp(&score(&self.points[b]));
        let best = (place..self.points.len()).max_by(higher).unwrap_or(place);
        self.points.swap(place, best);
    }
}
