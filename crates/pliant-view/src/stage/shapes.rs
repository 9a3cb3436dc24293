//! Rigid shapes as triangles.

use std::f32::consts::{FRAC_PI_2, TAU};

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Pose, Shape, ShapeKind};

use super::{Finish, Model};

/// Sides around a round shape. Its outline is then within 0.2% of the radius, so cloth is seen to rest on it.
const SEGMENTS: u32 = 48;
/// Rings of points on each half of a round shape, from its pole to its equator.
const RINGS: u32 = SEGMENTS / 4 + 1;

/// Corner k of a box has the signs of k's bits. Each quad runs anticlockwise, seen from outside.
const BOX_QUADS: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// The shape's points in its own frame, and the model on them. `place` is its pose within its body.
pub(super) fn tessellate(shape: &Shape, place: &Pose) -> (Vec<Vec3>, Model) {
    let ((points, triangles), finish) = match shape.kind() {
        &ShapeKind::Sphere { radius } => (marked_by_eighths(round(radius, 0.0)), Finish::Marked),
        &ShapeKind::Capsule { radius, half_length } => (round(radius, half_length), Finish::Solid),
        &ShapeKind::Cuboid { half_extents } => (cuboid(half_extents), Finish::Solid),
        ShapeKind::ConvexHull(hull) => ((hull.vertices().to_vec(), hull.triangles().collect()), Finish::Solid),
        ShapeKind::TriangleMesh(mesh) => {
            let points = mesh.vertices().iter().map(|&point| point.into()).collect();
            ((points, mesh.triangles().to_vec()), Finish::Solid)
        }
        ShapeKind::Plane => (Mesh::default(), Finish::Ground(*place)),
        _ => unreachable!("the crates of one release know the same shapes"),
    };
    let model = Model::new(&points, &triangles, finish);
    (points, model)
}

type Mesh = (Vec<Vec3>, Vec<[u32; 3]>);

fn halves([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn cuboid(half_extents: Vec3) -> Mesh {
    let corner = |k: u32| half_extents * Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 }));
    ((0..8).map(corner).collect(), BOX_QUADS.into_iter().flat_map(halves).collect())
}

/// Two half spheres, `2 * half_length` apart along y.
fn round(radius: f32, half_length: f32) -> Mesh {
    let quarter = (0..RINGS).map(|ring| (FRAC_PI_2 * ring as f32 / (RINGS - 1) as f32).sin_cos());
    let upper: Vec<_> = quarter.map(|(out, up)| (radius * out, radius * up + half_length)).collect();
    let lower = upper.iter().rev().skip(usize::from(half_length == 0.0)).map(|&(out, up)| (out, -up));
    let outline: Vec<_> = upper.iter().copied().chain(lower).collect();

    let around = (0..SEGMENTS).map(|segment| (TAU * segment as f32 / SEGMENTS as f32).sin_cos());
    let points =
        outline.iter().flat_map(|&(out, up)| around.clone().map(move |(x, z)| Vec3::new(out * x, up, out * z)));
    let last = outline.len() as u32 - 1;
    let at = |ring: u32, segment: u32| ring * SEGMENTS + if ring == 0 || ring == last { 0 } else { segment % SEGMENTS };
    let quads =
        (0..last).flat_map(|r| (0..SEGMENTS).map(move |s| [at(r, s), at(r + 1, s), at(r + 1, s + 1), at(r, s + 1)]));
    (points.collect(), quads.flat_map(halves).filter(|[a, b, c]| a != b && b != c && c != a).collect())
}

fn marked_by_eighths((points, mut triangles): Mesh) -> Mesh {
    let middle = |triangle: &[u32; 3]| triangle.iter().map(|&point| points[point as usize]).sum::<Vec3>();
    triangles.sort_by_key(|triangle| middle(triangle).signum().element_product() > 0.0);
    (points, triangles)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_closed_and_face_outward() {
        for shape in [Shape::sphere(2.0), Shape::capsule(0.5, 3.0), Shape::cuboid([1.0, 2.0, 3.0])].map(Result::unwrap)
        {
            let (points, model) = tessellate(&shape, &Pose::IDENTITY);
            let corners = model.triangles.iter().map(|t| t.map(|v| points[model.vertices[v as usize] as usize]));
            let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            let exact = shape.mass_properties(1.0).unwrap().mass;
            assert!((0.99..1.001).contains(&(volume / exact)), "{}: {volume} against {exact}", shape.name());
        }
    }
}
