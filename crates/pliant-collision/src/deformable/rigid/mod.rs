//! A surface against a rigid shape.
//!
//! The surface's vertices meet the shape itself. Its faces and edges meet the shape's [`outline`]: the corners and
//! ridges that could slip between vertices. Nothing is kept between substeps, since a rigid shape is quick to search.

mod convex;
mod mesh;
mod outline;

use pliant_geometry::glam::{Mat3, Vec3};
use pliant_geometry::{Aabb, Isometry, Shape, ShapeKind, math};

use self::outline::Outline;
use super::contact::{Exempt, Feature, Meeting, Spot, SurfaceContact};
use super::feature::{Clearance, Path, Touch};
use super::moving::MovingSurface;

/// How deep a convex shape's corner may pass a face and still push it back, as a share of the shape's inner radius
/// or of the surface's edge length, whichever is less.
const DEPTH_SHARE: f32 = 0.25;

/// A rigid shape during a substep, in the frame of the surface's points.
#[derive(Clone, Copy, Debug)]
pub struct MovingShape<'a> {
    /// The shape.
    pub shape: &'a Shape,
    /// Where it is now.
    pub now: Isometry,
    /// Where it would be at the end of the substep.
    pub next: Isometry,
}

/// Finds the contacts of a surface, which is their first side, with a rigid shape. It holds only scratch space.
#[derive(Clone, Debug, Default)]
pub struct ShapePair {
    outline: Outline,
    /// Mesh triangles near one patch, with their corners and bounds.
    near: Vec<(u32, [Path; 3], Aabb)>,
    /// Faces of the surface near one corner.
    faces: Vec<u32>,
}

/// One surface and one shape.
#[derive(Clone, Copy)]
struct Encounter<'a> {
    moving: &'a MovingSurface,
    rigid: MovingShape<'a>,
    exempt: Exempt<'a>,
    clearance: Clearance,
}

impl ShapePair {
    /// Appends the contacts of the surface's vertices.
    pub fn vertex_contacts(
        &mut self,
        moving: &MovingSurface,
        rigid: MovingShape<'_>,
        exempt: Exempt<'_>,
        contacts: &mut Vec<SurfaceContact>,
    ) {
        let encounter = Encounter::new(moving, rigid, exempt);
        match rigid.shape.kind() {
            ShapeKind::TriangleMesh(mesh) => encounter.vertices_on_mesh(mesh, &mut self.near, contacts),
            _ => encounter.vertices_on_convex(contacts),
        }
    }

    /// Appends the contacts of the surface's faces and edges.
    pub fn face_contacts(
        &mut self,
        moving: &MovingSurface,
        rigid: MovingShape<'_>,
        exempt: Exempt<'_>,
        contacts: &mut Vec<SurfaceContact>,
    ) {
        let encounter = Encounter::new(moving, rigid, exempt);
        self.outline.trace(&encounter);
        self.outline.contacts(&encounter, &mut self.faces, contacts);
    }

    /// How far, in metres, the two may move against each other before contacts that were not reported matter.
    pub fn slack(moving: &MovingSurface, shape: &Shape) -> f32 {
        clearance(moving, shape).slack
    }

    /// Whether `shape` is so smooth and large that only the surface's vertices can touch it.
    pub fn vertices_suffice(moving: &MovingSurface, shape: &Shape) -> bool {
        let edge = moving.surface.longest_edge;
        match *shape.kind() {
            ShapeKind::Plane => true,
            // A triangle's middle lies at most edge² / 6 radius nearer to a round shape than its corners.
            ShapeKind::Sphere { radius } | ShapeKind::Capsule { radius, .. } => {
                edge * edge / (6.0 * radius) < 0.5 * moving.skin
            }
            _ => false,
        }
    }
}

fn clearance(moving: &MovingSurface, shape: &Shape) -> Clearance {
    let surface = &moving.surface;
    let own = surface.depth.unwrap_or(DEPTH_SHARE * surface.edge_length());
    let depth = match shape.kind() {
        ShapeKind::TriangleMesh(_) | ShapeKind::Plane => surface.depth.unwrap_or(0.0),
        ShapeKind::Sphere { .. } | ShapeKind::Capsule { .. } if !surface.is_solid() => 0.0,
        _ => math::min(own, DEPTH_SHARE * shape.inner_radius()),
    };
    Clearance::new(moving.skin, depth)
}

impl<'a> Encounter<'a> {
    fn new(moving: &'a MovingSurface, mut rigid: MovingShape<'a>, exempt: Exempt<'a>) -> Self {
        if matches!(rigid.shape.kind(), ShapeKind::Sphere { .. }) {
            // Its spin changes no distance, and would only bend the paths seen from it.
            (rigid.now.rotation, rigid.next.rotation) = (Mat3::IDENTITY, Mat3::IDENTITY);
        }
        Self { moving, rigid, exempt, clearance: clearance(moving, rigid.shape) }
    }

    /// What a box of the surface's frame covers, in the shape's, during the substep.
    fn local_bounds(&self) -> impl Fn(&Aabb) -> Aabb {
        let ([now, next], reach) = ([self.rigid.now.inverse(), self.rigid.next.inverse()], self.clearance.reach());
        move |bounds| bounds.transformed(&now).union(&bounds.transformed(&next)).expanded(reach)
    }

    /// The path of a point of the shape.
    fn path(&self, local: Vec3) -> Path {
        Path { now: self.rigid.now.transform_point(local), next: self.rigid.next.transform_point(local) }
    }

    fn collides(&self, feature: Feature) -> bool {
        !self.exempt.is_some_and(|exempt| exempt(feature, Feature::Body))
    }

    /// `touch` pushes the surface at `spot`, from the shape's `point`.
    fn contact(&self, key: u64, spot: Spot, point: Vec3, touch: &Touch) -> SurfaceContact {
        let give = if self.moving.surface.is_solid() { self.clearance.give() } else { 0.75 * self.moving.skin };
        let Touch { normal, gap, next_gap, .. } = *touch;
        SurfaceContact { key, a: spot, b: Spot::default(), point, normal, gap, next_gap, give }
    }

    /// `tag` tells one vertex's contacts apart.
    fn vertex_contact(&self, vertex: u32, tag: u32, point: Vec3, touch: &Touch) -> SurfaceContact {
        self.contact(Meeting::VertexFace.key(vertex, tag), self.moving.surface.vertex_spot(vertex), point, touch)
    }
}
