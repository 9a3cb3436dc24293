//! Shapes as lines.

use std::f32::consts::TAU;

use glam::Vec3;
use pliant_geometry::EdgeTable;

use super::Pen;
use crate::{Pose, Shape, ShapeKind, WorldAabb};

/// The lines in a whole circle.
const SEGMENTS: u32 = 24;

/// A plane is drawn as a grid of one-metre squares, this many each way from its origin.
const PLANE_CELLS: i8 = 5;

pub(super) fn shape(shape: &Shape, pose: Pose, pen: &mut Pen) {
    let mut line = |ends: [Vec3; 2]| pen.line(ends.map(|end| pose.transform_point(end)), None);
    match shape.kind() {
        &ShapeKind::Sphere { radius } => round(radius, 0.0, line),
        &ShapeKind::Capsule { radius, half_length } => round(radius, half_length, line),
        &ShapeKind::Cuboid { half_extents } => cube().for_each(|ends| line(ends.map(|end| end * half_extents))),
        ShapeKind::ConvexHull(hull) => {
            hull.edges().iter().for_each(|edge| line(edge.vertices.map(|vertex| hull.vertices()[vertex as usize])));
        }
        ShapeKind::TriangleMesh(mesh) => {
            let edges = EdgeTable::new(mesh.triangles());
            edges.ends().iter().for_each(|ends| line(ends.map(|vertex| mesh.vertices()[vertex as usize].into())));
        }
        ShapeKind::Plane => {
            let reach = [-PLANE_CELLS, PLANE_CELLS].map(f32::from);
            for step in (-PLANE_CELLS..=PLANE_CELLS).map(f32::from) {
                line(reach.map(|far| Vec3::new(step, 0.0, far)));
                line(reach.map(|far| Vec3::new(far, 0.0, step)));
            }
        }
        _ => unreachable!("the crates of one release know the same shapes"),
    }
}

pub(super) fn bounds(bounds: WorldAabb, pen: &mut Pen) {
    let corner = |signs: Vec3| glam::DVec3::select(signs.cmplt(Vec3::ZERO), bounds.min, bounds.max);
    cube().for_each(|ends| pen.line(ends.map(corner), None));
}

/// The edges of the cube from -1 to 1.
fn cube() -> impl Iterator<Item = [Vec3; 2]> {
    let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
    let from = |bits: u8| [1, 2, 4].into_iter().filter(move |bit| bits & bit == 0).map(move |bit| [bits, bits | bit]);
    (0..8).flat_map(from).map(move |ends| ends.map(corner))
}

/// Two half spheres, `2 * half_length` apart along y.
fn round(radius: f32, half_length: f32, mut line: impl FnMut([Vec3; 2])) {
    let lift = half_length * Vec3::Y;
    for segment in 0..SEGMENTS {
        let turns = [segment, segment + 1].map(|step| libm::sincosf(TAU * step as f32 / SEGMENTS as f32));
        let arc = |center: Vec3, u: Vec3, v: Vec3| turns.map(|(sin, cos)| center + radius * (cos * u + sin * v));
        let end = if 2 * segment < SEGMENTS { lift } else { -lift };
        line(arc(end, Vec3::X, Vec3::Y));
        line(arc(end, Vec3::Z, Vec3::Y));
        line(arc(lift, Vec3::X, Vec3::Z));
        if half_length > 0.0 {
            line(arc(-lift, Vec3::X, Vec3::Z));
        }
    }
    for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().filter(|_| half_length > 0.0) {
        line([radius * side - lift, radius * side + lift]);
    }
}
