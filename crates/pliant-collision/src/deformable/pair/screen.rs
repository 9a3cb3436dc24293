//! Throws out, 16 at a time, the feature pairs that a plane keeps apart.
//!
//! The plane is at right angles to the line between the closest points at the start. Heights along its normal are
//! linear in time, so features that it parts at the start and at the end are apart all the way. The test is safe for
//! any plane: rounding in the closest points can only let a needless pair through.
//!
//! Contact with a solid goes by height, so there the features must also be over one another.

use pliant_simd::{LANES, Lanes, Mask, Row, Rows, Vec3, kernel};

use super::Candidate;

/// Where two surfaces' points are at two moments. A row's fourth number is a radius around its point.
#[derive(Clone, Copy)]
pub(super) struct Screen<'a> {
    pub first: &'a [Vec<Row>; 2],
    pub second: &'a [Vec<Row>; 2],
    /// Whether candidates are two edges, or else a vertex and a face.
    pub edges: bool,
    pub test: Test,
}

/// What features must do to pass.
#[derive(Clone, Copy)]
pub(super) enum Test {
    /// Come within this many metres.
    Within(f32),
    /// Come within this multiple of their own thickness.
    Thicknesses(f32),
    /// Be over one another, at a height in this range of metres. Heights are along a face's normal. Radii do not count.
    Over([f32; 2]),
}

/// How far outside a face or an edge, in barycentric weight, the other may be and still pass as over it.
pub(super) const OVERHANG: f32 = 0.05;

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
            let radius = if setup.edges {
                radii[0].max(radii[1]) + radii[2].max(radii[3])
            } else {
                radii[0] + radii[1].max(radii[2]).max(radii[3])
            };
            let mut near = match setup.test {
                Test::Within(reach) => is_within(setup.edges, [start, end], radius + reach),
                Test::Thicknesses(factor) => {
                    let thickness = Rows::<L>::from_fn(
                        #[inline(always)]
                        |lane| [batch[lane.min(batch.len() - 1)].thickness; 4],
                    );
                    is_within(setup.edges, [start, end], radius + thickness.xyz().x * factor)
                }
                Test::Over(heights) => is_over(setup.edges, [start, end], heights),
            }
            .bits();
            while near != 0 {
                passed.extend(batch.get(near.trailing_zeros() as usize));
                near &= near - 1;
            }
        }
    }
}

#[inline(always)]
fn is_within<L: Lanes>(edges: bool, [start, end]: [[Vec3<L>; 3]; 2], reach: L) -> L::Mask {
    let axis = if edges { between_edges(start) } else { from_face(start) };
    !room(edges, axis, start).min(room(edges, axis, end)).gt(reach * axis.length())
}

/// Whether the weights and the height each come into their range between the two moments.
#[inline(always)]
fn is_over<L: Lanes>(edges: bool, [start, end]: [[Vec3<L>; 3]; 2], [low, high]: [f32; 2]) -> L::Mask {
    let ((height, weights), (last_height, last_weights)) = (foot(edges, start), foot(edges, end));
    let mut over = last_height.max(height).ge(L::splat(low)) & last_height.min(height).le(L::splat(high));
    for (weight, last) in weights.into_iter().zip(last_weights) {
        over = over & last.max(weight).ge(L::splat(-OVERHANG));
    }
    over
}

/// The height of the first feature over the second's plane or line, and the weights of the points where it is taken.
#[inline(always)]
fn foot<L: Lanes>(edges: bool, [b, c, d]: [Vec3<L>; 3]) -> (L, [L; 4]) {
    let one = L::splat(1.0);
    let (first, second, offset) = if edges { (b, d - c, -c) } else { (c - b, d - b, -b) };
    let normal = first.cross(second);
    let scale = one / normal.length_squared();
    let (s, t) = (second.cross(offset).dot(normal) * scale, first.cross(offset).dot(normal) * scale);
    let weights = if edges { [one - s, s, one - t, t] } else { [one, one + s - t, -s, t] };
    (normal.dot(offset) * scale.sqrt(), weights)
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
