//! Spreads the one nearest point of two convex pieces over all that touches: a face, a line or just that point.

use glam::DVec3;

use super::clip::{self, Side};
use super::patch::{Candidate, Patch};
use crate::convex::{Core, Gap, Piece};

/// The cosine of the angle, 2.6°, within which a face counts as lying against the contact.
pub(super) const FACING: f64 = 0.999;
/// The sine of the angle, 2.9°, within which an edge does.
const LEVEL: f64 = 0.05;
/// The cosine of the angle, 5.7°, within which two such edges run together instead of crossing.
const TOGETHER: f64 = 0.995;
/// The second piece's face must be this much better aligned to be preferred, so that a tie does not flicker.
const FIRST_FACE_BIAS: f64 = 1e-7;

/// Fills `patch` with the contact between any two pieces.
pub(super) fn contact(a: &Piece, b: &Piece, margin: f64, patch: &mut Patch) {
    patch.points.clear();
    let [first, second] = Side::pair(a, b);
    match (&a.core, &b.core) {
        (Core::HalfSpace, Core::HalfSpace) => {}
        (Core::HalfSpace, _) => clip::against_face(first, &a.face(DVec3::Y), second, margin, patch),
        (_, Core::HalfSpace) => clip::against_face(second, &b.face(DVec3::Y), first, margin, patch),
        _ => Gap::between(a, b, margin).into_iter().for_each(|gap| around(a, b, &gap, margin, patch)),
    }
}

/// Fills `patch` with the contact around a known gap.
pub(super) fn around(a: &Piece, b: &Piece, gap: &Gap, margin: f64, patch: &mut Patch) {
    let sides @ [first, second] = Side::pair(a, b);
    let ball = sides.iter().find(|side| matches!(side.piece.core, Core::Point));
    if ball.is_none() {
        let faces = [a.face(gap.normal), b.face(-gap.normal)];
        let facing = [faces[0].normal.dot(gap.normal) + FIRST_FACE_BIAS, -faces[1].normal.dot(gap.normal)];
        let best = usize::from(facing[1] > facing[0]);
        if facing[best] > FACING {
            clip::against_face(sides[best], &faces[best], sides[1 - best], margin, patch);
            // Just off the rim of the face, the nearest point is not among those over it.
            if (patch.separation() - gap.distance).abs() <= patch.slop {
                return;
            }
        }
    }
    patch.normal = gap.normal;
    patch.points.clear();
    if let Some(ball) = ball {
        return patch.push(Candidate::across(gap, ball.label(0, 0)));
    }
    let features = [Feature::of(a, gap.normal), Feature::of(b, -gap.normal)];
    let label = |side: Side, feature: &Feature| side.label(feature.vertices[0], feature.vertices[1]);
    patch.push(Candidate::across(gap, label(first, &features[0]).wrapping_add(label(second, &features[1]))));
    if features[0].direction.dot(features[1].direction).abs() > TOGETHER {
        along_edges(sides, &features, margin, patch);
    }
}

/// The outermost vertex of a piece, or the level edge from it if there is one.
pub(super) struct Feature {
    vertices: [u32; 2],
    /// Along the edge, at unit length; zero for a vertex.
    direction: DVec3,
}

impl Feature {
    pub fn of(piece: &Piece, outward: DVec3) -> Self {
        let (tip, face) = (piece.support(outward), piece.face(outward).vertices);
        let place = face.iter().position(|&vertex| vertex == tip).unwrap_or(0);
        let mut best = (LEVEL, Self { vertices: [tip; 2], direction: DVec3::ZERO });
        for other in [1, face.len() - 1].map(|step| face[(place + step) % face.len()]) {
            let Some(direction) = (piece.vertex(other) - piece.vertex(tip)).try_normalize() else { continue };
            if direction.dot(outward).abs() < best.0 {
                best = (direction.dot(outward).abs(), Self { vertices: [tip, other], direction });
            }
        }
        best.1
    }

    pub fn is_edge(&self) -> bool {
        self.vertices[0] != self.vertices[1]
    }
}

/// Adds the ends of the stretch over which two nearly parallel edges lie side by side.
fn along_edges(sides: [Side; 2], edges: &[Feature; 2], margin: f64, patch: &mut Patch) {
    let nearest = patch.points[0];
    for (own, other) in [(0, 1), (1, 0)] {
        let (side, direction) = (sides[own], edges[other].direction);
        let [start, end] = edges[other].vertices.map(|vertex| sides[other].piece.vertex(vertex));
        let toward = if side.second { -patch.normal } else { patch.normal };
        for vertex in edges[own].vertices {
            let tip = side.piece.vertex(vertex);
            let along = (tip - start).dot(direction);
            let offset = start + direction * along - tip;
            let height = if offset.dot(toward) > patch.slop { offset.length() } else { offset.dot(toward) };
            let separation = height - side.piece.radius - sides[other].piece.radius;
            let position = tip + toward * (side.piece.radius + 0.5 * separation);
            let beside = along >= -patch.slop && along <= (end - start).dot(direction) + patch.slop;
            let astray = offset.reject_from_normalized(toward).length() > height.max(0.0) + patch.slop;
            let is_new = patch.points[1..].iter().all(|point| point.position.distance(position) > patch.slop);
            if beside && !astray && is_new && separation <= margin {
                patch.push(Candidate { position, separation, id: side.label(vertex, vertex) });
            }
        }
    }
    // The nearest point wanders along level edges, so the ends stand for it unless it is clearly deeper.
    if patch.points.len() > 2 && patch.points[1..].iter().any(|end| end.separation <= nearest.separation + patch.slop) {
        patch.points.remove(0);
    } else {
        patch.reduce();
    }
}
