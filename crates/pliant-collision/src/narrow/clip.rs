//! Contact against a face: the other piece's nearest face is cut down to the part that lies over it.
//!
//! The cutting is Sutherland and Hodgman's. Every edge carries a label, and a point made where two edges cross takes
//! the sum of theirs as its id, so it has the same id whichever of the two faces does the cutting.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::patch::{Candidate, Patch, TIE_FACTOR, tie_tilt};
use crate::convex::{Face, Piece};

/// Corners of the polygon being cut. Past this, as on a round cap, the corners that matter least are dropped.
const MAX_CORNERS: usize = 32;
/// The cosine of the angle, 37°, below which a face's corner is sharp.
const SHARP: f64 = 0.8;

/// A piece, and whether it is the second of its pair.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub piece: &'a Piece<'a>,
    pub second: bool,
}

impl<'a> Side<'a> {
    #[inline]
    pub fn pair(a: &'a Piece<'a>, b: &'a Piece<'a>) -> [Self; 2] {
        [Self { piece: a, second: false }, Self { piece: b, second: true }]
    }

    /// A well-mixed number for the edge between two vertices, in either order, or for one vertex given twice.
    #[inline]
    pub fn label(&self, from: u32, to: u32) -> u64 {
        let (from, to) = (self.piece.name(from), self.piece.name(to));
        scramble(u64::from(from.min(to)) << 33 | u64::from(from.max(to)) << 1 | u64::from(self.second))
    }
}

/// A one-to-one mixing, so that sums of different labels differ. The factor is 2⁶⁴ over the golden ratio.
#[inline]
pub(super) fn scramble(key: u64) -> u64 {
    const FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
    let spread = (!key).wrapping_mul(FACTOR);
    (spread ^ spread >> 32).wrapping_mul(FACTOR)
}

#[derive(Clone, Copy)]
struct Corner {
    at: DVec3,
    id: u64,
    /// The label of the edge to the next corner.
    leaving: u64,
}

type Polygon = ArrayVec<Corner, MAX_CORNERS>;

/// Fills `patch` with the points of `incident` that are over `face` of `reference` and within `margin` of it.
#[inline]
pub(super) fn against_face(reference: Side, face: &Face, incident: Side, margin: f64, patch: &mut Patch) {
    let normal = face.normal;
    let (mut polygon, mut spare) = (&mut Polygon::new(), &mut Polygon::new());
    for [from, to] in edges(incident.piece.face(-normal).vertices) {
        let at = incident.piece.vertex(from);
        polygon.push(Corner { at, id: incident.label(from, from), leaving: incident.label(from, to) });
        make_room(polygon, normal);
    }

    // The slop spares corners that lie on the rim, as in a stack of equal boxes, from flickering in and out.
    let mut trim = |on_rim: DVec3, outward: DVec3, [from, to]: [u32; 2]| {
        let rim = outward.dot(on_rim) + patch.slop * outward.length();
        if polygon.iter().any(|corner| outward.dot(corner.at) > rim) {
            cut(polygon, |at| outward.dot(at) - rim, reference.label(from, to), spare);
            std::mem::swap(&mut polygon, &mut spare);
            make_room(polygon, normal);
        }
    };
    let [anchor, last] =
        [face.vertices.first(), face.vertices.last()].map(|end| reference.piece.vertex(*end.unwrap_or(&0)));
    let (mut start, mut before) = (anchor, anchor - last);
    for [from, to] in edges(face.vertices) {
        let end = reference.piece.vertex(to);
        let side = end - start;
        trim(start, side.cross(normal), [from, to]);
        // At a sharp corner, the slop of two sides would add up to a long spike.
        if side.dot(before) < -SHARP * (side.length_squared() * before.length_squared()).sqrt() {
            trim(start, -side, [from, from]);
        }
        (start, before) = (end, side);
    }

    patch.normal = if reference.second { -normal } else { normal };
    patch.points.clear();
    for corner in polygon.iter() {
        let separation = normal.dot(corner.at - anchor) - reference.piece.radius - incident.piece.radius;
        if separation <= margin {
            patch.push(Candidate::under(corner.at, normal, incident.piece.radius, separation, corner.id));
        }
    }
}

#[inline]
fn edges(vertices: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..vertices.len()).map(|k| [vertices[k], *vertices.get(k + 1).unwrap_or(&vertices[0])])
}

/// Writes the part of `polygon` where `excess` is not positive to `kept`. The new edge gets `label`.
#[inline]
fn cut(polygon: &Polygon, excess: impl Fn(DVec3) -> f64, label: u64, kept: &mut Polygon) {
    kept.clear();
    let Some(mut from) = polygon.last() else { return };
    let mut before = excess(from.at);
    for to in polygon {
        let after = excess(to.at);
        // A convex polygon gains one corner at most. Only rounding could add more, and those are not missed.
        if (before > 0.0) != (after > 0.0) {
            let at = from.at + (to.at - from.at) * (before / (before - after));
            let leaving = if after > 0.0 { label } else { from.leaving };
            _ = kept.try_push(Corner { at, id: from.leaving.wrapping_add(label), leaving });
        }
        if after <= 0.0 {
            _ = kept.try_push(*to);
        }
        (from, before) = (to, after);
    }
}

/// If the polygon is full, drops the corner that adds the least area, unless it is the deepest.
#[inline]
fn make_room(polygon: &mut Polygon, normal: DVec3) {
    if polygon.is_full() {
        let at = |k: usize| polygon[k % MAX_CORNERS].at;
        let area = |k: usize| (at(k + 1) - at(k)).cross(at(k + MAX_CORNERS - 1) - at(k)).length_squared();
        let down = tie_tilt(normal) - normal;
        let deepest = (0..MAX_CORNERS).max_by(|&a, &b| down.dot(at(a)).total_cmp(&down.dot(at(b))));
        let flatter = |best: usize, next: usize| if area(next) * TIE_FACTOR < area(best) { next } else { best };
        polygon.remove((0..MAX_CORNERS).filter(|&k| Some(k) != deepest).reduce(flatter).unwrap_or(0));
    }
}
