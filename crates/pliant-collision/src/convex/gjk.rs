//! The distance between two convex cores (Gilbert, Johnson and Keerthi, 1988).
//!
//! Keep a simplex of up to four vertices of the difference, and the point `v` on it nearest the origin. Add the
//! vertex `w` that lies farthest along `-v`, drop those that `v` no longer needs, and repeat. The distance is between
//! `v·w / |v|` and `|v|`, and on polyhedra the two meet after a few rounds.

use arrayvec::ArrayVec;
use glam::DVec3;
use pliant_geometry::Triangle;

use super::{Core, Gap, Piece};

/// The search ends when its bounds on the distance agree to this share.
const AGREEMENT: f64 = 1e-10;
/// Below this share of the simplex's size, `v` is too short to give a direction, and the cores count as touching.
const TOUCHING: f64 = 1e-7;
/// Far more rounds than any hull needs; each one must also get nearer.
const MAX_ROUNDS: usize = 100;

/// A vertex of the difference, and the point of the first core that it came from.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: DVec3,
    pub on_first: DVec3,
}

impl Vertex {
    #[inline]
    pub fn farthest(a: &Piece, b: &Piece, direction: DVec3) -> Self {
        let on_first = a.extreme(-direction);
        Self { at: b.extreme(direction) - on_first, on_first }
    }

    /// The point of a triangle of the difference that is nearest the origin, and its weights.
    #[inline]
    pub fn nearest_between(corners: [Self; 3]) -> (Self, [f64; 3]) {
        let weights = Triangle::weights_nearest_origin(corners.map(|corner| corner.at));
        let mix = |of: fn(&Self) -> DVec3| (0..3).map(|k| of(&corners[k]) * weights[k]).sum();
        (Self { at: mix(|corner| corner.at), on_first: mix(|corner| corner.on_first) }, weights)
    }
}

pub(super) type Simplex = ArrayVec<Vertex, 4>;

pub(super) enum Outcome {
    /// Farther apart than the limit.
    Beyond,
    Apart(Gap),
    /// The origin is in or on this simplex.
    Touching(Simplex),
}

pub(super) fn search(a: &Piece, b: &Piece, limit: f64) -> Outcome {
    let (mut nearest, mut simplex) = start(a, b);
    for _ in 0..MAX_ROUNDS {
        let (v, squared) = (nearest.at, nearest.at.length_squared());
        if simplex.iter().any(|vertex| squared <= TOUCHING * TOUCHING * vertex.at.length_squared()) {
            return Outcome::Touching(simplex);
        }
        let new = Vertex::farthest(a, b, -v);
        let reach = v.dot(new.at);
        if reach > 0.0 && (limit < 0.0 || reach * reach > limit * limit * squared) {
            return Outcome::Beyond;
        }
        if squared - reach <= AGREEMENT * squared || simplex.iter().any(|vertex| vertex.at == new.at) {
            break;
        }
        if simplex.len() == 3 && encloses_origin([simplex[0].at, simplex[1].at, simplex[2].at, new.at]) {
            simplex.push(new);
            return Outcome::Touching(simplex);
        }
        match step(&simplex, new) {
            (nearer, kept) if nearer.at.length_squared() < squared => (nearest, simplex) = (nearer, kept),
            _ => break,
        }
    }
    let (normal, distance) = nearest.at.normalize_and_length();
    Outcome::Apart(Gap { distance, normal, point: nearest.on_first })
}

/// The first simplex and its nearest point. For a ball on a mesh, that can be the answer at once.
#[inline]
fn start(a: &Piece, b: &Piece) -> (Vertex, Simplex) {
    if let (Core::Triangle(..), Core::Point) = (&a.core, &b.core) {
        let corners =
            [0, 1, 2].map(|k| a.vertex(k)).map(|on_first| Vertex { at: b.frame.position - on_first, on_first });
        return needed(Vertex::nearest_between(corners), corners);
    }
    let first = Vertex::farthest(a, b, a.center() - b.center());
    (first, Simplex::from_iter([first]))
}

/// The nearest point once `new` is added, and the vertices that it needs. It always needs `new`.
#[inline]
fn step(simplex: &Simplex, new: Vertex) -> (Vertex, Simplex) {
    let count = simplex.len();
    let with_edge = |k: usize| {
        let corners = [new, simplex[k], simplex[(k + 1) % count]];
        (Vertex::nearest_between(corners), corners)
    };
    let mut best = with_edge(0);
    for other in (1..if count == 3 { 3 } else { 1 }).map(with_edge) {
        if other.0.0.at.length_squared() < best.0.0.at.length_squared() {
            best = other;
        }
    }
    needed(best.0, best.1)
}

#[inline]
fn needed((nearest, weights): (Vertex, [f64; 3]), corners: [Vertex; 3]) -> (Vertex, Simplex) {
    (nearest, (0..3).filter(|&k| weights[k] > 0.0).map(|k| corners[k]).collect())
}

fn encloses_origin([a, b, c, d]: [DVec3; 4]) -> bool {
    let volumes = [b.dot(c.cross(d)), -a.dot(c.cross(d)), d.dot(a.cross(b)), -c.dot(a.cross(b))];
    volumes.iter().all(|&volume| volume > 0.0) || volumes.iter().all(|&volume| volume < 0.0)
}
