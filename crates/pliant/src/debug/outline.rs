//! Shapes as lines.

use std::f32::consts::TAU;

use glam::Vec3;
use pliant_geometry::{ConvexHull, EdgeTable};

use super::Pen;
use crate::character::Piece;
use crate::{Pose, Shape, ShapeKind, WorldAabb};

/// The lines in a whole circle.
const SEGMENTS: u32 = 24;

/// A plane is drawn as a grid of one-metre squares, this many each way from its origin.
const PLANE_CELLS: i8 = 5;

pub(super) fn shape(shape: &Shape, pose: Pose, pen: &mut Pen) {
    let mut line = |ends: [Vec3; 2]| pen.line(ends.map(|end| pose.transform_point(end)), None);
    match shape.kind() {
        &ShapeKind::Sphere { radius } => round([radius; 2], 0.0, line),
        &ShapeKind::Capsule { radius, half_length } => round([radius; 2], half_length, line),
        &ShapeKind::Cuboid { half_extents } => cube().for_each(|ends| line(ends.map(|end| end * half_extents))),
        ShapeKind::ConvexHull(hull) => hull_edges(hull).for_each(line),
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

/// A collider on a bone.
pub(super) fn piece(piece: &Piece, pose: Pose, pen: &mut Pen) {
    let mut line = |ends: [Vec3; 2]| pen.line(ends.map(|end| pose.transform_point(end)), None);
    match (piece.round, piece.form.hull()) {
        (Some((half_length, radii)), _) => round(radii, half_length, line),
        (None, Some(hull)) => hull_edges(hull).for_each(line),
        (None, None) => cube().for_each(|ends| line(ends.map(|end| end * piece.form.bounds().half_extents()))),
    }
}

fn hull_edges(hull: &ConvexHull) -> impl Iterator<Item = [Vec3; 2]> {
    hull.edges().iter().map(|edge| edge.vertices.map(|vertex| hull.vertices()[vertex as usize]))
}

/// The edges of the cube from -1 to 1.
fn cube() -> impl Iterator<Item = [Vec3; 2]> {
    let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
    let from = |bits: u8| [1, 2, 4].into_iter().filter(move |bit| bits & bit == 0).map(move |bit| [bits, bits | bit]);
    (0..8).flat_map(from).map(move |ends| ends.map(corner))
}

/// Two half spheres, `2 * half_length` apart along y. The lower is first.
fn round(radii: [f32; 2], half_length: f32, mut line: impl FnMut([Vec3; 2])) {
    let [low, high] = [(-half_length * Vec3::Y, radii[0]), (half_length * Vec3::Y, radii[1])];
    for segment in 0..SEGMENTS {
        let turns = [segment, segment + 1].map(|step| libm::sincosf(TAU * step as f32 / SEGMENTS as f32));
        let arc = |(center, radius): (Vec3, f32), u: Vec3, v: Vec3| {
            turns.map(|(sin, cos)| center + radius * (cos * u + sin * v))
        };
        let end = if 2 * segment < SEGMENTS { high } else { low };
        line(arc(end, Vec3::X, Vec3::Y));
        line(arc(end, Vec3::Z, Vec3::Y));
        line(arc(high, Vec3::X, Vec3::Z));
        if half_length > 0.0 {
            line(arc(low, Vec3::X, Vec3::Z));
        }
    }
    for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().filter(|_| half_length > 0.0) {
        line([low, high].map(|(center, radius)| center + radius * side));
    }
}
