//! Contact by signed height, where at least one feature belongs to a solid and so knows its outside.
//!
//! A vertex meets a face only where it is over it, and an edge meets another only where they pass each other, so
//! sliding finds no bumps. The outside says which sign is right, whatever side the feature has strayed to.

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Triangle, math};

use super::distance::Quad;
use super::{Clearance, Outward, Path, Touch};

/// How far outside a face, in barycentric weight, a vertex is still over it. This closes the seams between faces.
const SEAM: f32 = 0.02;

/// Edges closer to parallel than this squared sine (about 6°) leave the work to their ends.
pub(in crate::deformable) const PARALLEL: f32 = 0.01;

/// How far outside an edge's cone, in cosine, a normal may point.
pub(in crate::deformable) const CONE_TOLERANCE: f32 = 0.15;

/// One vertex's contacts count as the same when their normals' cosine is above this.
const SAME_NORMAL: f32 = 0.9;

/// The most faces, all turned differently, that hold one vertex. Four can close in from every side.
const MOST_FACES: usize = 4;

/// A vertex against the faces near it.
pub(in crate::deformable) struct VertexQuery<'a, F> {
    pub vertex: Path,
    /// Set if the vertex is a solid's.
    pub outward: Option<Outward>,
    /// The corners of a face, by its number.
    pub corners: F,
    /// Whether the faces are a solid's. If not, the vertex must be.
    pub solid_faces: bool,
    pub clearance: &'a Clearance,
}

impl<F: Fn(u32) -> [Path; 3]> VertexQuery<'_, F> {
    /// Reports each contact with its rank among this vertex's, and its face.
    pub fn touches(&self, faces: impl Iterator<Item = u32> + Clone, mut report: impl FnMut(u32, u32, &Touch)) {
        let (mut found, mut count) = ([(0, Touch::default()); MOST_FACES], 0);
        for face in faces.clone() {
            let Some(touch) = self.touch(face) else { continue };
            let behind = -(touch.gap + self.clearance.thickness);
            if behind > self.clearance.tolerance && self.has_a_nearer_way_out(face, &touch, faces.clone()) {
                continue;
            }
            match found[..count].iter_mut().find(|(_, other)| other.normal.dot(touch.normal) > SAME_NORMAL) {
                Some(same) if touch.next_gap < same.1.next_gap => *same = (face, touch),
                None if count < MOST_FACES => (found[count], count) = ((face, touch), count + 1),
                _ => {}
            }
        }
        found[..count].iter().zip(0..).for_each(|((face, touch), rank)| report(rank, *face, touch));
    }

    #[inline(always)]
    fn touch(&self, face: u32) -> Option<Touch> {
        let [a, b, c] = (self.corners)(face);
        let spans = Spans::new([b.less(a), c.less(a), self.vertex.less(a)])?;
        let facing = self.outward.map(|outward| (-outward.axis.dot(spans.now.normal), 0.5 * outward.cosine));
        let side = if !self.solid_faces && facing?.0 < 0.0 { -1.0 } else { 1.0 };
        if facing.is_some_and(|(cosine, least)| side * cosine <= least) {
            return None;
        }
        let heights = [side * spans.now.height(), spans.next.map_or(0.0, |next| side * next.height())];
        spans.settle(heights, side, self.clearance, |span| {
            let [v, w] = span.shares();
            (v >= -SEAM && w >= -SEAM && v + w <= 1.0 + SEAM).then_some([1.0, 1.0 - v - w, v, w])
        })
    }

    /// Next to a ridge, a vertex that rests on one face is also behind the other. It is not in contact with that one.
    fn has_a_nearer_way_out(&self, face: u32, touch: &Touch, faces: impl Iterator<Item = u32>) -> bool {
        let (vertex, behind) = (self.vertex.now, -(touch.gap + self.clearance.thickness));
        faces.filter(|&other| other != face).any(|other| {
            let other = Triangle((self.corners)(other).map(|path| path.now));
            let to_center = other.0.iter().sum::<Vec3>() / 3.0 - vertex;
            let around_a_ridge = to_center.dot(touch.normal) < behind;
            around_a_ridge && other.closest_point(vertex).0.distance(vertex) < 0.9 * behind
        })
    }
}

/// The contact of two edges, each with its outside if it has one.
pub(in crate::deformable) fn edge_touch(
    quad: &Quad,
    outwards: [Option<Outward>; 2],
    clearance: &Clearance,
) -> Option<Touch> {
    let [a, b, c, d] = quad.paths;
    let spans = Spans::new([a.less(b), d.less(c), a.less(c)]).filter(|spans| spans.now.is_crossed())?;
    let normal = spans.now.normal;
    // The normal points out of the second edge's solid, and into the first's.
    let facing = |outward: Option<Outward>, sign: f32| outward.map_or(0.0, |outward| sign * outward.axis.dot(normal));
    let cosines = [facing(outwards[0], -1.0), facing(outwards[1], 1.0)];
    let side = if cosines[0] + cosines[1] < 0.0 { -1.0 } else { 1.0 };
    let faces_away = |edge: usize| {
        outwards[edge].is_some_and(|outward| side * cosines[edge] <= math::max(outward.cosine - CONE_TOLERANCE, 0.0))
    };
    if faces_away(0) || faces_away(1) {
        return None;
    }
    let is_alike = |span: &Span| span.is_crossed() && span.normal.dot(normal) > 0.0;
    let height = side * spans.now.height();
    let last_height = spans.next.filter(is_alike).map_or(height, |next| side * next.height());
    let touch = spans.settle([height, last_height], side, clearance, |span| {
        let [s, t] = span.shares();
        (is_alike(span) && (0.0..=1.0).contains(&s) && (0.0..=1.0).contains(&t)).then_some([1.0 - s, s, 1.0 - t, t])
    })?;
    // Close to the end of a solid's edge, the way out is past that end.
    let to_an_end =
        |edge: usize| math::min(touch.weights[2 * edge], touch.weights[2 * edge + 1]) * spans.now.sides[edge].length();
    let depth = -height - clearance.tolerance;
    let past_an_end = depth > 0.0 && (0..2).any(|edge| outwards[edge].is_some() && depth > to_an_end(edge));
    (!past_an_end).then_some(touch)
}

/// The plane that two sides span, and the offset of a point from where they start.
#[derive(Clone, Copy)]
struct Span {
    sides: [Vec3; 2],
    offset: Vec3,
    normal: Vec3,
    /// One over the length of the sides' cross product.
    scale: f32,
}

impl Span {
    #[inline(always)]
    fn new(first: Vec3, second: Vec3, offset: Vec3) -> Option<Self> {
        let across = first.cross(second);
        let scale = across.length_recip();
        (scale.is_finite() && scale > 0.0).then(|| Self {
            sides: [first, second],
            offset,
            normal: across * scale,
            scale,
        })
    }

    #[inline(always)]
    fn height(&self) -> f32 {
        self.normal.dot(self.offset)
    }

    /// How much of each side leads to the foot of the point.
    #[inline(always)]
    fn shares(&self) -> [f32; 2] {
        let across = self.normal.cross(self.offset) * self.scale;
        [self.sides[1].dot(across), -self.sides[0].dot(across)]
    }

    #[inline(always)]
    fn is_crossed(&self) -> bool {
        PARALLEL * (self.sides[0] * self.scale).length_squared() * self.sides[1].length_squared() < 1.0
    }
}

/// A [`Span`] through a substep.
struct Spans {
    paths: [Path; 3],
    now: Span,
    next: Option<Span>,
}

impl Spans {
    #[inline(always)]
    fn new(paths @ [first, second, offset]: [Path; 3]) -> Option<Self> {
        let (now, next) =
            (Span::new(first.now, second.now, offset.now), Span::new(first.next, second.next, offset.next));
        Some(Self { paths, now: now?, next })
    }

    /// The contact of features with these heights now and next, on this `side` of the plane. `over` gives the weights
    /// at a moment when one is over the other: it is tried when they first touch, and at the end.
    #[inline(always)]
    fn settle(
        &self,
        [height, last_height]: [f32; 2],
        side: f32,
        clearance: &Clearance,
        over: impl Fn(&Span) -> Option<[f32; 4]>,
    ) -> Option<Touch> {
        let (gap, last_gap) = (height - clearance.thickness, last_height - clearance.thickness);
        if math::min(gap, last_gap) > clearance.slack || height < -clearance.depth {
            return None;
        }
        let [first, second, offset] = self.paths;
        let at_first_touch = if gap > 0.0 && last_gap < 0.0 {
            let time = gap / (gap - last_gap);
            Span::new(first.at(time), second.at(time), offset.at(time))
        } else {
            Some(self.now)
        };
        let (span, weights) =
            [at_first_touch, self.next].iter().flatten().find_map(|span| Some((*span, over(span)?)))?;
        let ([along_first, along_second], normal) = (span.shares(), span.normal * side);
        let next_gap =
            normal.dot(offset.next - first.next * along_first - second.next * along_second) - clearance.thickness;
        next_gap.is_finite().then_some(Touch { weights, normal, gap, next_gap })
    }
}
