//! A convex piece against a triangle mesh, without bumps on its inner edges.
//!
//! Taken alone, a triangle has sharp edges, and a box that slides towards one is told to stop although the floor
//! goes on. So a contact with an edge or a corner is believed only if it is really the mesh's outermost part in that
//! direction: no vertex around it may lie farther along the normal. Otherwise the triangle acts as a plain face and
//! holds up only what is over it. The test never asks which side is the front, so meshes are two-sided.
//!
//! Triangles that push the same way share one manifold, unless they are too uneven for four points.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};
use pliant_geometry::TriangleMesh;

use super::Manifold;
use super::clip::{self, Side};
use super::patch::{Candidate, Patch};
use super::spread::{self, FACING, Feature};
use crate::convex::{Face, Frame, Gap, Piece};

const LEVEL: f64 = TriangleMesh::LEVEL as f64;
/// The slope allowed under an edge or face that lies along a ridge. Its higher parts must keep their contacts, or it
/// would rock from end to end.
const ROCKING: f64 = 0.03;
/// A triangle acting as a face may find points this many slops deeper than the way out. Deeper ones belong to a
/// body that is beside the triangle, not on it.
const SINKING: f64 = 5.0;
/// A spike stuck in a seam can leave either triangle sideways by a short way. Where the mesh goes on in that
/// direction, its points may be this many times deeper than that way is long.
const SPIKE: f64 = 8.0;
/// Directions gathered at a time. A further one sends the oldest on as a manifold of its own.
const OPEN_PATCHES: usize = 16;

/// A mesh in a pair's shared space.
pub(super) struct Terrain<'a> {
    pub mesh: &'a TriangleMesh,
    pub frame: Frame,
    /// Whether the mesh is the second shape of its pair.
    pub second: bool,
}

impl Terrain<'_> {
    /// Appends the manifolds against `body`, whose space is offsets from `origin`.
    pub fn contact(&self, body: &Piece, margin: f64, origin: DVec3, manifolds: &mut Vec<Manifold>) {
        let (known, mut open) = (manifolds.len(), ArrayVec::<Patch, OPEN_PATCHES>::new());
        let mut gather = |patch: &Patch| {
            let place = open.iter().position(|other| other.normal.dot(patch.normal) > FACING).unwrap_or_else(|| {
                if open.is_full() {
                    self.finish(&mut open.remove(0), true, origin, manifolds);
                }
                open.push(Patch::new(patch.slop));
                open.len() - 1
            });
            if patch.separation() < open[place].separation() {
                open[place].normal = patch.normal;
            }
            patch.points.iter().for_each(|&point| open[place].push(point));
        };
        let mut patch = Patch::new(super::SLOP * body.girth);
        let (mut deepest, mut doubtful) = (f64::INFINITY, (0.0, Patch::new(patch.slop)));
        let (mut first_normal, mut uneven) = (None, false);
        self.mesh.bvh().overlapping(&body.bounds_in(&self.frame).expanded(margin as f32), |triangle| {
            patch.points.clear();
            self.triangle_contact(triangle, body, margin, &mut patch, &mut doubtful);
            if !patch.points.is_empty() {
                let normal = self.mesh.triangle(triangle).normal();
                uneven |= first_normal.get_or_insert(normal).cross(normal).length() > TriangleMesh::LEVEL;
                deepest = deepest.min(patch.separation());
                gather(&patch);
            }
        });
        // An edge that lies along a seam can be doubted by the triangles on both sides. It must not sink for that.
        if doubtful.0 < deepest - patch.slop && !doubtful.1.points.is_empty() {
            gather(&doubtful.1);
        }
        open.iter_mut().for_each(|patch| self.finish(patch, uneven, origin, manifolds));
        separate_ids(&mut manifolds[known..]);
    }

    /// Fills `patch` with the points that are believed. `doubtful` keeps the deepest gap that was not, with its points.
    fn triangle_contact(&self, index: u32, body: &Piece, margin: f64, patch: &mut Patch, doubtful: &mut (f64, Patch)) {
        let triangle = Piece::of_mesh(self.mesh, index, self.frame);
        let [reference, incident] = Side::pair(&triangle, body);
        let corners = [0, 1, 2].map(|corner| triangle.vertex(corner));
        let face = triangle.face(body.center() - corners[0]);
        let lowest = body.extreme(-face.normal);
        let height = face.normal.dot(lowest - corners[0]);
        if height - body.radius > margin {
            return;
        }
        // Most triangles are settled without finding the gap, as long as the body has not sunk through their plane.
        if height > -SINKING * patch.slop {
            let prism = Prism::new(&corners, &face);
            if self.mesh.is_sheltered(index, face.vertices[1] == 2) {
                return prism.hold_vertices(incident, margin, patch);
            } else if prism.contains(lowest, 0.0) {
                return clip::against_face(reference, &face, incident, margin, patch);
            }
        }
        let Some(gap) = Gap::between(&triangle, body, margin) else { return };
        let rim = self.rim(index, gap.normal);
        let (rise, on_ridge) = (rim.steepest(gap.normal), rim.steepest(-face.normal) > LEVEL);
        if rise <= LEVEL || (rise <= ROCKING && on_ridge && Feature::of(body, -gap.normal).is_edge()) {
            return spread::around(&triangle, body, &gap, margin, patch);
        }
        clip::against_face(reference, &face, incident, margin, patch);
        let deepest = gap.distance.min(0.0) * (1.0 + SPIKE * rise) - SINKING * patch.slop;
        patch.points.retain(|point| point.separation >= deepest);
        if gap.distance < doubtful.0 && !patch.points.is_empty() {
            *doubtful = (gap.distance, patch.clone());
        }
        // Where the body only passes over the triangle's rim, its own side sets the normal, unless it lies flat.
        let lies_flat = !on_ridge && gap.normal.dot(face.normal) > FACING;
        let own_vertices = body.face(-face.normal).vertices;
        let is_own = |id: u64| own_vertices.iter().any(|&vertex| incident.label(vertex, vertex) == id);
        patch.points.retain(|point| lies_flat || is_own(point.id));
    }

    /// The edge or corner of a triangle that is outermost along `direction`.
    fn rim(&self, triangle: u32, direction: DVec3) -> Rim<'_> {
        let (direction, names) = (self.frame.local_vector(direction), self.mesh.triangles()[triangle as usize]);
        let corners = self.mesh.triangle(triangle).0.map(Vec3::as_dvec3);
        let top = DVec3::from(corners.map(|corner| corner.dot(direction))).max_position();
        let is_level = |other: usize| (corners[top] - corners[other]).normalize_or_zero().dot(direction) <= LEVEL;
        let (next, previous) = ((top + 1) % 3, (top + 2) % 3);
        let wings = |edge: usize| self.mesh.wings(self.mesh.triangle_edges(triangle)[edge]);
        let (around, other) = match (is_level(next), is_level(previous)) {
            (true, true) if self.mesh.triangle(triangle).normal().as_dvec3().dot(direction).abs() > FACING => {
                (&[][..], top)
            }
            (true, _) => (wings(top), next),
            (_, true) => (wings(previous), previous),
            _ => (self.mesh.neighbors(names[top]), top),
        };
        Rim { terrain: self, point: corners[top], edge: (corners[other] - corners[top]).normalize_or_zero(), around }
    }

    fn finish(&self, patch: &mut Patch, uneven: bool, origin: DVec3, manifolds: &mut Vec<Manifold>) {
        if !uneven {
            patch.reduce();
        }
        // One corner of a body may touch both a floor and a wall, so ids also say which way the mesh faces.
        let local = self.frame.local_vector(patch.normal);
        let axis = local.abs().max_position();
        let facing = clip::scramble(u64::MAX / 2 - 2 * axis as u64 - u64::from(local[axis] < 0.0));
        patch.points.iter_mut().for_each(|point| point.id ^= facing);
        while !patch.points.is_empty() {
            let rest = patch.split();
            patch.normal = if self.second { -patch.normal } else { patch.normal };
            manifolds.extend(patch.finish(origin));
            *patch = rest;
        }
    }
}

/// An edge or corner of a mesh, in the mesh's own space, and the vertices around it.
struct Rim<'a> {
    terrain: &'a Terrain<'a>,
    point: DVec3,
    /// Along the edge, at unit length; zero for a corner.
    edge: DVec3,
    around: &'a [u32],
}

impl Rim<'_> {
    /// The sine of the steepest climb along `up` that the mesh makes from here; 0 if it only falls.
    fn steepest(&self, up: DVec3) -> f64 {
        let up = self.terrain.frame.local_vector(up);
        let climb = |&vertex: &u32| {
            let way = Vec3::from(self.terrain.mesh.vertices()[vertex as usize]).as_dvec3() - self.point;
            (way - self.edge * way.dot(self.edge)).normalize_or_zero().dot(up)
        };
        self.around.iter().map(climb).fold(0.0, f64::max)
    }
}

/// The space over and under a triangle.
struct Prism {
    up: DVec3,
    corners: [DVec3; 3],
    /// Out through the side from each corner to the next, as long as that side.
    outward: [DVec3; 3],
}

impl Prism {
    fn new(corners: &[DVec3; 3], face: &Face) -> Self {
        let [a, b, c] = [0, 1, 2].map(|k| corners[face.vertices[k] as usize]);
        Self { up: face.normal, corners: [a, b, c], outward: [b - a, c - b, a - c].map(|side| side.cross(face.normal)) }
    }

    fn contains(&self, point: DVec3, slop: f64) -> bool {
        self.corners.iter().zip(&self.outward).all(|(&corner, outward)| {
            let excess = outward.dot(point - corner);
            excess <= 0.0 || excess * excess <= slop * slop * outward.length_squared()
        })
    }

    /// Fills `patch` with the vertices of the body's lowest face that are in the prism.
    fn hold_vertices(&self, body: Side, margin: f64, patch: &mut Patch) {
        patch.normal = self.up;
        for &vertex in body.piece.face(-self.up).vertices {
            let (spot, radius) = (body.piece.vertex(vertex), body.piece.radius);
            let separation = self.up.dot(spot - self.corners[0]) - radius;
            if separation <= margin && self.contains(spot, patch.slop) {
                patch.push(Candidate::under(spot, self.up, radius, separation, body.label(vertex, vertex)));
            }
        }
    }
}

/// Changes any id that an earlier manifold has too, as when a ball lies in a shallow groove.
fn separate_ids(manifolds: &mut [Manifold]) {
    for later in 1..manifolds.len() {
        let (earlier, rest) = manifolds.split_at_mut(later);
        for point in &mut rest[0].points[..rest[0].count as usize] {
            while earlier.iter().flat_map(Manifold::points).any(|other| other.id == point.id) {
                point.id = point.id.wrapping_add(1);
            }
        }
    }
}
