//! The corners and ridges of a rigid shape, against a surface's faces and edges.
//!
//! A sphere is one corner with a radius, and a capsule is two and the ridge between them.

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Aabb, ConvexHull, Segment, ShapeKind, TriangleMesh};

use super::{Encounter, ShapePair};
use crate::deformable::contact::{Meeting, SurfaceContact};
use crate::deformable::feature::distance::{Quad, Sweep};
use crate::deformable::feature::signed::{VertexQuery, edge_touch};
use crate::deformable::feature::{Clearance, Outward, Path, Touch};

/// A mesh's edge is a ridge if the sine of the bend between its faces is above this: about 1°.
const RIDGE_SINE: f32 = 0.02;

/// A corner (`N` = 1) or a ridge (`N` = 2), in the shape's frame.
#[derive(Clone, Copy, Debug)]
struct Part<const N: usize> {
    number: u32,
    points: [Vec3; N],
    /// Set on shapes that have an inside and no radius.
    outward: Option<Outward>,
}

/// The corners and ridges of one shape that are near one surface.
#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    corners: Vec<Part<1>>,
    ridges: Vec<Part<2>>,
    radius: f32,
}

impl Outline {
    pub fn trace(&mut self, encounter: &Encounter<'_>) {
        self.corners.clear();
        self.ridges.clear();
        self.radius = 0.0;
        match encounter.rigid.shape.kind() {
            &ShapeKind::Sphere { radius } => self.trace_round(radius, 0.0, encounter),
            &ShapeKind::Capsule { radius, half_length } => self.trace_round(radius, half_length, encounter),
            &ShapeKind::Cuboid { half_extents } => self.trace_box(half_extents),
            ShapeKind::ConvexHull(hull) => {
                self.trace_hull(hull, &encounter.local_bounds()(&encounter.moving.tree.bounds()))
            }
            ShapeKind::TriangleMesh(mesh) => self.trace_mesh(mesh, encounter),
            _ => {}
        }
    }

    fn trace_round(&mut self, radius: f32, half_length: f32, encounter: &Encounter<'_>) {
        if ShapePair::vertices_suffice(encounter.moving, encounter.rigid.shape) {
            return;
        }
        self.radius = radius;
        let ends = [Vec3::Y * -half_length, Vec3::Y * half_length];
        self.corners.push(Part { number: 0, points: [ends[0]], outward: None });
        if half_length > 0.0 {
            self.corners.push(Part { number: 1, points: [ends[1]], outward: None });
            self.ridges.push(Part { number: 0, points: ends, outward: None });
        }
    }

    fn trace_box(&mut self, half_extents: Vec3) {
        let signs = |corner: u32| Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let outward = |signs: Vec3| Some(Outward { axis: signs.normalize(), cosine: signs.length_recip() });
        for corner in 0..8 {
            let from = signs(corner);
            self.corners.push(Part { number: corner, points: [from * half_extents], outward: outward(from) });
            for bit in [1, 2, 4].into_iter().filter(|bit| corner & bit == 0) {
                let to = signs(corner | bit);
                let points = [from * half_extents, to * half_extents];
                self.ridges.push(Part { number: 8 * bit + corner, points, outward: outward(0.5 * (from + to)) });
            }
        }
    }

    fn trace_hull(&mut self, hull: &ConvexHull, near: &Aabb) {
        let normal = |&face: &u32| (hull.planes()[face as usize].normal, 1.0);
        for (&point, number) in hull.vertices().iter().zip(0..).filter(|&(&point, _)| near.contains_point(point)) {
            // Every direction that a corner faces leads away from the centre.
            let axis = (point - hull.center()).normalize_or_zero();
            let cosines = hull.faces_at(number).iter().map(|face| normal(face).0.dot(axis));
            let outward = Outward { axis, cosine: cosines.fold(1.0, pliant_geometry::math::min) };
            self.corners.push(Part { number, points: [point], outward: Some(outward) });
        }
        for (edge, number) in hull.edges().iter().zip(0..) {
            let points = edge.vertices.map(|vertex| hull.vertices()[vertex as usize]);
            if near.overlaps(&Aabb::from_points(points)) {
                self.ridges.push(Part { number, points, outward: Some(Outward::among(edge.faces.iter().map(normal))) });
            }
        }
    }

    fn trace_mesh(&mut self, mesh: &TriangleMesh, encounter: &Encounter<'_>) {
        let point = |vertex: u32| Vec3::from(mesh.vertices()[vertex as usize]);
        encounter.patches_near(mesh, |_, near| {
            mesh.bvh().overlapping(near, |triangle| {
                let corners = mesh.triangles()[triangle as usize];
                for (side, number) in mesh.triangle_edges(triangle).into_iter().enumerate() {
                    let (from, to) = (corners[side], corners[(side + 1) % 3]);
                    let ends = [from.min(to), from.max(to)];
                    let points = ends.map(point);
                    if near.overlaps(&Aabb::from_points(points)) && is_ridge(points, mesh.wings(number), point) {
                        self.ridges.push(Part { number, points, outward: None });
                        let corners = ends.map(|number| Part { number, points: [point(number)], outward: None });
                        self.corners.extend(corners.into_iter().filter(|corner| near.contains_point(corner.points[0])));
                    }
                }
            });
        });
        self.corners.sort_unstable_by_key(|corner| corner.number);
        self.corners.dedup_by_key(|corner| corner.number);
        self.ridges.sort_unstable_by_key(|ridge| ridge.number);
        self.ridges.dedup_by_key(|ridge| ridge.number);
    }

    pub fn contacts(&self, encounter: &Encounter<'_>, faces: &mut Vec<u32>, contacts: &mut Vec<SurfaceContact>) {
        let clearance = Clearance { thickness: encounter.clearance.thickness + self.radius, ..encounter.clearance };
        let placed = Placed { encounter, clearance, radius: self.radius };
        self.corners.iter().for_each(|corner| placed.corner_contacts(corner, faces, contacts));
        self.ridges.iter().for_each(|ridge| placed.ridge_contacts(ridge, contacts));
    }
}

fn is_ridge([from, to]: [Vec3; 2], wings: &[u32], point: impl Fn(u32) -> Vec3) -> bool {
    let &[left, right] = wings else { return true };
    let (left, right) = ((to - from).cross(point(left) - from), (point(right) - from).cross(to - from));
    let least = RIDGE_SINE * RIDGE_SINE * left.length_squared() * right.length_squared();
    left.dot(right) <= 0.0 || left.cross(right).length_squared() > least
}

/// An outline in the surface's frame.
struct Placed<'a> {
    encounter: &'a Encounter<'a>,
    /// Includes the radius.
    clearance: Clearance,
    radius: f32,
}

impl Placed<'_> {
    /// Whether contact goes by signed height. A radius, or a sheet's skin, leaves the room to go by distance.
    fn is_signed(&self) -> bool {
        self.radius == 0.0 && self.clearance.depth > 0.0
    }

    fn outward<const N: usize>(&self, part: &Part<N>) -> Option<Outward> {
        part.outward.map(|outward| Outward { axis: self.encounter.rigid.now.transform_vector(outward.axis), ..outward })
    }

    fn corner_contacts(&self, corner: &Part<1>, faces: &mut Vec<u32>, contacts: &mut Vec<SurfaceContact>) {
        let (moving, path) = (self.encounter.moving, self.encounter.path(corner.points[0]));
        let (surface, bounds) = (&moving.surface, Path::bounds(&[path]).expanded(self.clearance.reach()));
        faces.clear();
        moving.tree.overlapping(&bounds, |patch| {
            let near = |&&face: &&u32| {
                Path::bounds(&moving.face(face)).overlaps(&bounds)
                    && self.encounter.collides(surface.face_feature(face))
            };
            faces.extend(surface.patches[patch as usize].faces.numbers().iter().filter(near));
        });
        let mut report = |tag: u32, face: u32, touch: &Touch| {
            let (key, spot) =
                (Meeting::FaceVertex.key(corner.number, tag), surface.face_spot(face, &touch.weights[1..]));
            let touch = Touch { normal: -touch.normal, ..*touch };
            contacts.push(self.encounter.contact(key, spot, path.now + touch.normal * self.radius, &touch));
        };
        if self.is_signed() {
            let query = VertexQuery {
                vertex: path,
                outward: self.outward(corner),
                corners: |face| moving.face(face),
                solid_faces: surface.is_solid(),
                clearance: &self.clearance,
            };
            return query.touches(faces.iter().copied(), report);
        }
        for &face in &*faces {
            let quad = Quad::vertex_face(path, moving.face(face));
            let Some(touch) = quad.touch(quad.probe(0.0), &self.clearance) else { continue };
            let at_a_vertex = touch.weights[1..].contains(&1.0);
            if !at_a_vertex && moving.face_outward(face).is_none_or(|outward| outward.dot(touch.normal) > 0.0) {
                report(face, face, &touch);
            }
        }
    }

    fn ridge_contacts(&self, ridge: &Part<2>, contacts: &mut Vec<SurfaceContact>) {
        let (moving, ends) = (self.encounter.moving, ridge.points.map(|point| self.encounter.path(point)));
        let (surface, reach) = (&moving.surface, self.clearance.reach());
        let (bounds, line) = (Path::bounds(&ends).expanded(reach), Segment(ends.map(|end| end.now)));
        let travel: f32 = ends.iter().map(|end| end.next.distance(end.now)).fold(0.0, pliant_geometry::math::max);
        // A long slanted ridge has a large box, so balls are tested against the line as well.
        let near = |other: &Aabb| {
            let (center, radius) = (other.center(), other.half_extents().length() + reach + travel);
            other.overlaps(&bounds)
                && line.at(line.closest_parameter(center)).distance_squared(center) <= radius * radius
        };
        let batches = moving.tree.matching(near).flat_map(|patch| &surface.patches[patch as usize].edges);
        for &edge in batches.flat_map(|batch| batch.numbers()) {
            let own = moving.edge(edge);
            if !Path::bounds(&own).overlaps(&bounds) || !self.encounter.collides(surface.edge_feature(edge)) {
                continue;
            }
            let (quad, outward) = (Quad::edge_edge(own, ends), moving.edge_outward(edge));
            let touch = if self.is_signed() {
                edge_touch(&quad, [outward, self.outward(ridge)], &self.clearance)
            } else {
                let touch = quad.touch(quad.probe(0.0), &self.clearance);
                touch.filter(|touch| outward.is_none_or(|outward| outward.axis.dot(touch.normal) < 0.0))
            };
            if let Some(touch) = touch {
                let point = Path::blend(&ends, &touch.weights[2..]).now + touch.normal * self.radius;
                let (key, spot) = (Meeting::EdgeEdge.key(edge, ridge.number), surface.edge_spot(edge, &touch.weights));
                contacts.push(self.encounter.contact(key, spot, point, &touch));
            }
        }
    }
}
