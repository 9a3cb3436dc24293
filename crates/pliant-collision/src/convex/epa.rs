//! The shortest way out of an overlap: the expanding polytope algorithm (van den Bergen, 2001).
//!
//! Grow a polyhedron inside the difference, always through the facet nearest the origin, until that facet is part
//! of the difference's own surface. Offsets are signed, so it does no harm if the origin starts just outside.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::gjk::{Simplex, Vertex};
use super::{Gap, Piece};

/// Enough for any two hulls but near-spheres sunk to their centres, where every way out is about as good.
const MAX_VERTICES: usize = 96;
const MAX_FACETS: usize = 2 * MAX_VERTICES;
/// A point counts as in a plane within this share of the polytope's size.
const FLAT: f64 = 1e-10;

#[derive(Clone, Copy)]
struct Facet {
    normal: DVec3,
    offset: f64,
    corners: [u8; 3],
}

#[derive(Default)]
struct Polytope {
    vertices: ArrayVec<Vertex, MAX_VERTICES>,
    facets: ArrayVec<Facet, MAX_FACETS>,
}

pub(super) fn way_out(a: &Piece, b: &Piece, mut simplex: Simplex) -> Gap {
    let mut polytope = Polytope::default();
    let flat_along = inflate(a, b, &mut simplex).or_else(|| polytope.start(&simplex).is_none().then_some(DVec3::Y));
    if let Some(normal) = flat_along {
        let corners = [0, 1, 2].map(|k| simplex[k % simplex.len()]);
        return Gap { distance: 0.0, normal, point: Vertex::nearest_between(corners).0.on_first };
    }
    let mut best = Gap { distance: f64::NEG_INFINITY, normal: DVec3::Y, point: simplex[0].on_first };
    while let Some(&facet) = polytope.facets.iter().min_by(|a, b| a.offset.total_cmp(&b.offset)) {
        let new = Vertex::farthest(a, b, facet.normal);
        let (depth, tolerance) = (facet.normal.dot(new.at), FLAT * size(&simplex));
        if depth - facet.offset <= tolerance {
            return Gap { distance: -depth, normal: -facet.normal, point: polytope.foot(&facet).on_first };
        }
        if -depth > best.distance {
            best = Gap { distance: -depth, normal: -facet.normal, point: polytope.nearest_on(&facet).on_first };
        }
        if polytope.add(new, 0.5 * tolerance).is_none() {
            break;
        }
    }
    best
}

/// Adds vertices until the simplex is a tetrahedron. If the difference has no volume, as that of two crossing
/// segments, it gives a direction across it instead.
fn inflate(a: &Piece, b: &Piece, simplex: &mut Simplex) -> Option<DVec3> {
    while !simplex.is_full() {
        let (base, side) = (simplex[0].at, |k: usize| simplex[k].at - simplex[0].at);
        let mut across = ArrayVec::<DVec3, 3>::new();
        match simplex.len() {
            1 => across.extend([DVec3::Y, DVec3::X, DVec3::Z]),
            2 => across.extend(<[DVec3; 2]>::from(side(1).normalize_or(DVec3::X).any_orthonormal_pair())),
            _ => across.push(side(1).cross(side(2)).normalize_or(DVec3::Y)),
        }
        let tries = across.iter().flat_map(|&way| [way, -way]).map(|way| {
            let vertex = Vertex::farthest(a, b, way);
            (way.dot(vertex.at - base), vertex)
        });
        match tries.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((height, vertex)) if height > FLAT * (size(simplex) + vertex.at.length()) => simplex.push(vertex),
            _ => return Some(across[0]),
        }
    }
    None
}

fn size(simplex: &Simplex) -> f64 {
    simplex.iter().map(|vertex| vertex.at.abs().element_sum()).sum()
}

impl Polytope {
    fn start(&mut self, tetrahedron: &Simplex) -> Option<()> {
        self.vertices.extend(tetrahedron.iter().copied());
        let [u, v, w] = [1, 2, 3].map(|k| tetrahedron[k].at - tetrahedron[0].at);
        if u.cross(v).dot(w) > 0.0 {
            self.vertices.swap(1, 2);
        }
        [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]].into_iter().try_for_each(|corners| self.add_facet(corners))
    }

    /// Replaces the facets that `new` sees by a cone to it. `None` if there is no room or a facet has no area.
    fn add(&mut self, new: Vertex, tolerance: f64) -> Option<()> {
        self.vertices.try_push(new).ok()?;
        let mut horizon = ArrayVec::<[u8; 2], { 3 * MAX_FACETS }>::new();
        self.facets.retain(|facet| {
            let (seen, [a, b, c]) = (facet.normal.dot(new.at) - facet.offset > tolerance, facet.corners);
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| seen) {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => _ = horizon.swap_remove(shared),
                    None => horizon.push([from, to]),
                }
            }
            !seen
        });
        let apex = self.vertices.len() as u8 - 1;
        horizon.iter().try_for_each(|&[from, to]| self.add_facet([from, to, apex]))
    }

    fn add_facet(&mut self, corners: [u8; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|corner| self.vertices[usize::from(corner)].at);
        let normal = (b - a).cross(c - a).try_normalize()?;
        self.facets.try_push(Facet { normal, offset: normal.dot(a), corners }).ok()
    }

    /// Where the way out leaves. A flat side may be cut into several facets, and any of them may hold the spot.
    fn foot(&self, exit: &Facet) -> Vertex {
        let same_side = self.facets.iter().filter(|facet| facet.normal.dot(exit.normal) > 1.0 - FLAT);
        let nearer = |a: &Vertex, b: &Vertex| a.at.length_squared().total_cmp(&b.at.length_squared());
        same_side.map(|facet| self.nearest_on(facet)).min_by(nearer).unwrap_or(self.vertices[0])
    }

    fn nearest_on(&self, facet: &Facet) -> Vertex {
        Vertex::nearest_between(facet.corners.map(|corner| self.vertices[usize::from(corner)])).0
    }
}
