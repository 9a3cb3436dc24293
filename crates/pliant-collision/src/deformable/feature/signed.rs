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

    fn touch(&self, face: u32) -> Option<Touch> {
        let quad = Quad::vertex_face(self.vertex, (self.corners)(face));
        let plane = |time: f32| {
            let [vertex, a, b, c] = quad.paths.map(|path| path.at(time));
            ((b - a).cross(c - a), [b - a, c - a, vertex - a])
        };
        let (normal, [.., offset]) = plane(0.0);
        let normal = normal.try_normalize()?;
        let facing = self.outward.map(|outward| (-outward.axis.dot(normal), 0.5 * outward.cosine));
        let side = if !self.solid_faces && facing?.0 < 0.0 { -1.0 } else { 1.0 };
        if facing.is_some_and(|(cosine, least)| side * cosine <= least) {
            return None;
        }
        let (last_normal, [.., last_offset]) = plane(1.0);
        let heights = [side * normal.dot(offset), side * last_normal.normalize_or_zero().dot(last_offset)];
        settle(&quad, heights, self.clearance, |time| {
            let (normal, [ab, ac, offset]) = plane(time);
            let scale = 1.0 / normal.length_squared();
            let (v, w) = (offset.cross(ac).dot(normal) * scale, ab.cross(offset).dot(normal) * scale);
            let over = v >= -SEAM && w >= -SEAM && v + w <= 1.0 + SEAM;
            over.then(|| ([1.0, 1.0 - v - w, v, w], normal * (side * scale.sqrt())))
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
    let lines = |time: f32| {
        let [a, b, c, d] = quad.paths.map(|path| path.at(time));
        let (first, second) = (b - a, d - c);
        let normal = first.cross(second);
        let crossed = normal.length_squared() > PARALLEL * first.length_squared() * second.length_squared();
        crossed.then_some((normal, [first, second, a - c]))
    };
    let (normal, [first, second, offset]) = lines(0.0)?;
    let normal = normal.try_normalize()?;
    // The normal points out of the second edge's solid, and into the first's.
    let facings = [(outwards[0], -1.0), (outwards[1], 1.0)]
        .map(|(outward, sign)| outward.map(|outward| (sign * outward.axis.dot(normal), outward.cosine)));
    let side = if facings.iter().flatten().map(|(cosine, _)| cosine).sum::<f32>() < 0.0 { -1.0 } else { 1.0 };
    if facings.iter().flatten().any(|&(cosine, least)| side * cosine <= math::max(least - CONE_TOLERANCE, 0.0)) {
        return None;
    }
    let height = side * normal.dot(offset);
    let last_height = lines(1.0)
        .filter(|(last_normal, _)| last_normal.dot(normal) > 0.0)
        .map_or(height, |(normal, [.., offset])| side * normal.normalize_or_zero().dot(offset));
    let touch = settle(quad, [height, last_height], clearance, |time| {
        let (across, [first, second, offset]) = lines(time).filter(|(across, _)| across.dot(normal) > 0.0)?;
        let scale = 1.0 / across.length_squared();
        let (s, t) = (second.cross(offset).dot(across) * scale, first.cross(offset).dot(across) * scale);
        let passing = (0.0..=1.0).contains(&s) && (0.0..=1.0).contains(&t);
        passing.then(|| ([1.0 - s, s, 1.0 - t, t], across * (side * scale.sqrt())))
    })?;
    // Close to the end of a solid's edge, the way out is past that end.
    let [a, b, c, d] = touch.weights;
    let to_ends = [math::min(a, b) * first.length(), math::min(c, d) * second.length()];
    let past_an_end = (0..2).any(|edge| outwards[edge].is_some() && -height > to_ends[edge] + clearance.tolerance);
    (!past_an_end).then_some(touch)
}

/// The contact of features with these heights now and next. `over` gives the weights and the normal at a moment when
/// one is over the other: it is tried when they first touch, and at the end.
fn settle(
    quad: &Quad,
    [height, last_height]: [f32; 2],
    clearance: &Clearance,
    over: impl Fn(f32) -> Option<([f32; 4], Vec3)>,
) -> Option<Touch> {
    let (gap, last_gap) = (height - clearance.thickness, last_height - clearance.thickness);
    if math::min(gap, last_gap) > clearance.slack || height < -clearance.depth {
        return None;
    }
    let first_touch = if gap > 0.0 && last_gap < 0.0 { gap / (gap - last_gap) } else { 0.0 };
    let (weights, normal) = over(first_touch).or_else(|| over(1.0))?;
    let next_gap = normal.dot(quad.offset(&weights).next) - clearance.thickness;
    next_gap.is_finite().then_some(Touch { weights, normal, gap, next_gap })
}
