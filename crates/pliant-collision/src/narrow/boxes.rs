//! Box against box, by the separating axis test (Gottschalk, Lin and Manocha, 1996).
//!
//! Along a unit axis `n`, two boxes with half extents `hᵢ`, axes `uᵢ` and centres `t` apart have the gap
//!
//! ```text
//! |t·n| - Σ hᵢ |uᵢ·n|      summed over the axes of both
//! ```
//!
//! The widest gap is along one of the six face normals or the nine cross products of edges. That settles nearly
//! every pair without iterating; the rest, corner to corner across a gap, go the general way.

use glam::{DMat3, DVec3};

use super::clip::{self, Side};
use super::patch::Patch;
use super::spread;
use crate::convex::{Gap, Piece};

/// A later axis must widen the gap by this share of the slop, so that a resting pair keeps its axis.
const AXIS_BIAS: f64 = 0.05;
/// The squared sine of the angle below which two edges are too near parallel to give an axis.
const PARALLEL: f64 = 1e-8;

/// Fills the empty `patch` with the contact between two boxes of these half extents.
#[inline]
pub(super) fn contact(a: &Piece, b: &Piece, half_extents: [DVec3; 2], margin: f64, patch: &mut Patch) {
    let axes = Axes::new(a, b, half_extents);
    let gaps = axes.face_gaps();
    let widest = gaps.map(|gaps| gaps.max_element());
    if widest[0] > margin || widest[1] > margin {
        return;
    }
    let bias = AXIS_BIAS * patch.slop;
    let owner = usize::from(widest[1] > widest[0] + bias);
    let axis = gaps[owner].max_position();

    // Boxes that meet only rim to rim, as diagonal neighbours in a wall do, hold nothing up. Leaving them out also
    // lets a box slide from one floor tile to the next without catching on it.
    let grazes = |step: usize| gaps[owner][(axis + step) % 3].abs() < patch.slop;
    if grazes(1) || grazes(2) {
        return;
    }
    if let Some((distance, edges)) = axes.widest_edge_gap(widest[owner] + bias) {
        match crossing(a, b, half_extents, edges, distance) {
            _ if distance > margin => {}
            Some(gap) => spread::around(a, b, &gap, margin, patch),
            None => spread::contact(a, b, margin, patch),
        }
        return;
    }
    let sides = Side::pair(a, b);
    let (reference, incident) = (sides[owner], sides[1 - owner]);
    let normal = reference.piece.frame.axes.col(axis);
    let toward = normal.dot(incident.piece.frame.position - reference.piece.frame.position);
    let face = reference.piece.face(if toward < 0.0 { -normal } else { normal });
    clip::against_face(reference, &face, incident, margin, patch);
    if patch.separation() > widest[owner] + patch.slop {
        spread::contact(a, b, margin, patch);
    }
}

/// The second box in the frame of the first.
struct Axes {
    rotation: DMat3,
    magnitudes: DMat3,
    offset: DVec3,
    half_extents: [DVec3; 2],
}

impl Axes {
    #[inline]
    fn new(a: &Piece, b: &Piece, half_extents: [DVec3; 2]) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| a.frame.local_vector(b.frame.axes.col(axis)));
        let rotation = DMat3::from_cols(x, y, z);
        Self { rotation, magnitudes: rotation.abs(), offset: a.frame.local_point(b.frame.position), half_extents }
    }

    /// The gaps along each box's own three axes.
    #[inline]
    fn face_gaps(&self) -> [DVec3; 2] {
        let [first, second] = self.half_extents;
        [
            self.offset.abs() - first - self.magnitudes * second,
            (self.rotation.transpose() * self.offset).abs() - second - self.magnitudes.transpose() * first,
        ]
    }

    /// The widest gap across an edge of each box, and their axes, if it is over `least`.
    #[inline]
    fn widest_edge_gap(&self, mut least: f64) -> Option<(f64, [usize; 2])> {
        let ([first, second], mut best) = (self.half_extents, None);
        for j in 0..3 {
            let (edge, size, k, l) = (self.rotation.col(j), self.magnitudes.col(j), (j + 1) % 3, (j + 2) % 3);
            // Component i of each vector belongs to the axis eᵢ × edge, whose length is the sine between them.
            let own = DVec3::new(
                first.y * size.z + first.z * size.y,
                first.z * size.x + first.x * size.z,
                first.x * size.y + first.y * size.x,
            );
            let other = self.magnitudes.col(l) * second[k] + self.magnitudes.col(k) * second[l];
            let gaps = edge.cross(self.offset).abs() - own - other;
            for i in 0..3 {
                let sine_squared = 1.0 - edge[i] * edge[i];
                if gaps[i] * gaps[i].abs() > least * least.abs() * sine_squared && sine_squared > PARALLEL {
                    least = gaps[i] / sine_squared.sqrt();
                    best = Some((least, [i, j]));
                }
            }
        }
        best
    }
}

/// The gap between the facing edges along these axes, if they cross.
fn crossing(a: &Piece, b: &Piece, half_extents: [DVec3; 2], [i, j]: [usize; 2], distance: f64) -> Option<Gap> {
    let (u, v) = (a.frame.axes.col(i), b.frame.axes.col(j));
    let across = u.cross(v);
    let normal = across.normalize() * if across.dot(b.frame.position - a.frame.position) < 0.0 { -1.0 } else { 1.0 };
    // Clearing the edge's own bit picks the end that it starts from.
    let (from, to) = (a.vertex(a.support(normal) & !(1 << i)), b.vertex(b.support(-normal) & !(1 << j)));
    let [s, t] = [v, u].map(|other| (to - from).cross(other).dot(across) / across.length_squared());
    let on_both = (0.0..=2.0 * half_extents[0][i]).contains(&s) && (0.0..=2.0 * half_extents[1][j]).contains(&t);
    on_both.then(|| Gap { distance, normal, point: from + u * s })
}
