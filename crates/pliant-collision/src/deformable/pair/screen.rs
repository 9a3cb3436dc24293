//! Throws out, 16 at a time, the feature pairs that a plane keeps apart.
//!
//! The plane is at right angles to the line between the closest points at the start. Heights along its normal are
//! linear in time, so features that it parts at the start and at the end are apart all the way. The test is safe for
//! any plane: rounding in the closest points can only let a needless pair through.

use pliant_simd::{LANES, Lanes, Mask, Row, Rows, Vec3, kernel};

use super::Candidate;

/// Where two surfaces' points are at two moments. A row's fourth number is a radius around its point.
#[derive(Clone, Copy)]
pub(super) struct Screen<'a> {
    pub first: &'a [Vec<Row>; 2],
    pub second: &'a [Vec<Row>; 2],
    /// Whether candidates are two edges, or else a vertex and a face.
    pub edges: bool,
    /// How close, in metres, features must come to pass.
    pub reach: f32,
}

/// Keeps a division by a squared length finite.
const TINY: f32 = 1e-30;

kernel!(
    /// Appends the candidates that may come within reach.
    pub(super) fn screen = screen_lanes(setup: Screen<'_>, candidates: &[Candidate], passed: &mut Vec<Candidate>)
);

#[inline(always)]
fn screen_lanes<L: Lanes>(setup: Screen<'_>, candidates: &[Candidate], passed: &mut Vec<Candidate>) {
    let owners = [setup.first, if setup.edges { setup.first } else { setup.second }, setup.second, setup.second];
    for batch in candidates.chunks(LANES) {
        for part in L::parts().take_while(|part| part.first() < batch.len()) {
            let batch = &batch[part.first()..];
            let mut points = [[Vec3::<L>::zero(); 4]; 2];
            let mut radii = [L::zero(); 4];
            for corner in 0..4 {
                for moment in 0..2 {
                    let rows = &owners[corner][moment][..];
                    (points[moment][corner], radii[corner]) = Rows::<L>::from_fn(
                        #[inline(always)]
                        |lane| rows[batch[lane.min(batch.len() - 1)].points[corner] as usize],
                    )
                    .columns();
                }
            }
            let [[a, b, c, d], [last_a, last_b, last_c, last_d]] = points;
            let (start, end) = ([b - a, c - a, d - a], [last_b - last_a, last_c - last_a, last_d - last_a]);
            let axis = if setup.edges { between_edges(start) } else { from_face(start) };
            let room = room(setup.edges, axis, start).min(room(setup.edges, axis, end));
            let radius = if setup.edges {
                radii[0].max(radii[1]) + radii[2].max(radii[3])
            } else {
                radii[0] + radii[1].max(radii[2]).max(radii[3])
            };
            let mut near = (!room.gt((radius + setup.reach) * axis.length())).bits();
            while near != 0 {
                passed.extend(batch.get(near.trailing_zeros() as usize));
                near &= near - 1;
            }
        }
    }
}

/// The least height of the first feature over the second, given the last three points' offsets from the first.
#[inline(always)]
fn room<L: Lanes>(edges: bool, axis: Vec3<L>, [b, c, d]: [Vec3<L>; 3]) -> L {
    let (b, top) = (b.dot(axis), c.dot(axis).max(d.dot(axis)));
    if edges { b.min(L::zero()) - top } else { -b.max(top) }
}

#[inline(always)]
fn unit_range<L: Lanes>(value: L) -> L {
    value.clamp(L::zero(), L::splat(1.0))
}

/// The point of a segment that is nearest to the origin.
#[inline(always)]
fn nearest<L: Lanes>(from: Vec3<L>, along: Vec3<L>) -> Vec3<L> {
    from + along * unit_range(-from.dot(along) / (along.length_squared() + TINY))
}

#[inline(always)]
fn nearer<L: Lanes>(a: Vec3<L>, b: Vec3<L>) -> Vec3<L> {
    Vec3::select(a.length_squared().lt(b.length_squared()), a, b)
}

/// A vector from a triangle towards the origin.
#[inline(always)]
fn from_face<L: Lanes>([a, b, c]: [Vec3<L>; 3]) -> Vec3<L> {
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let normal = ab.cross(bc);
    let zero = L::zero();
    let over = a.cross(ab).dot(normal).gt(zero) & b.cross(bc).dot(normal).gt(zero) & c.cross(ca).dot(normal).gt(zero);
    let rim = nearer(nearer(nearest(a, ab), nearest(b, bc)), nearest(c, ca));
    Vec3::select(over, Vec3::select(normal.dot(a).gt(zero), -normal, normal), -rim)
}

/// The vector from the edge `c`-`d` to the edge from the origin to `b`.
#[inline(always)]
fn between_edges<L: Lanes>([b, c, d]: [Vec3<L>; 3]) -> Vec3<L> {
    let along = d - c;
    let (first, second, both) = (b.length_squared() + TINY, along.length_squared() + TINY, b.dot(along));
    let (on_first, on_second) = (b.dot(c), along.dot(c));
    let s = unit_range((second * on_first - both * on_second) / (first * second - both * both).max(L::splat(TINY)));
    let t = unit_range((both * s - on_second) / second);
    b * unit_range((both * t + on_first) / first) - (c + along * t)
}
