//! Hulls are closed, convex, hold their points and have whole faces.

use pliant_geometry::glam::{Quat, Vec3};
use pliant_geometry::{ConvexHull, Shape, ShapeError, ShapeKind, math};
use proptest::prelude::*;

use crate::seeded;
use crate::space::{point, rotation};

fn shape_of(points: &[Vec3]) -> Result<Shape, ShapeError> {
    Shape::convex_hull(&points.iter().map(Vec3::to_array).collect::<Vec<_>>())
}

/// Builds the hull and checks all that holds for any hull.
fn checked_hull(points: &[Vec3]) -> ConvexHull {
    let shape = shape_of(points).unwrap();
    let ShapeKind::ConvexHull(hull) = shape.kind() else { unreachable!() };
    let tolerance = 2e-4 * shape.local_bounds().size().length() + 1e-6 * shape.outer_radius();
    assert_eq!(hull.vertices().len() + hull.planes().len(), hull.edges().len() + 2, "Euler's formula");
    for (plane, face) in hull.planes().iter().zip(0..) {
        assert!(points.iter().all(|&point| plane.height(point) <= tolerance));
        assert!(hull.face(face).iter().all(|&v| plane.height(hull.vertices()[v as usize]).abs() <= tolerance));
        for direction in [plane.normal, -plane.normal] {
            let reach = points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
            assert!(hull.vertices()[hull.support(direction.as_dvec3()) as usize].dot(direction) >= reach - tolerance);
        }
    }
    for edge in hull.edges() {
        assert!(edge.faces.iter().all(|&face| edge.vertices.iter().all(|vertex| hull.face(face).contains(vertex))));
    }
    ConvexHull::clone(hull)
}

fn lattice(n: u32) -> impl Iterator<Item = Vec3> {
    (0..n * n * n).map(move |k| Vec3::from([k % n, k / n % n, k / n / n].map(|i| i as f32 / (n - 1) as f32 - 0.5)))
}

#[test]
fn flat_points_are_refused() {
    let tilt = math::from_angles([0.3, 0.5, 0.7]);
    for squash in [Vec3::new(1.0, 0.0, 1.0), Vec3::X, Vec3::ZERO] {
        for turn in [Quat::IDENTITY, tilt] {
            let points: Vec<_> = lattice(3).map(|point| turn * (point * squash) + 5.0).collect();
            assert_eq!(shape_of(&points), Err(ShapeError::FlatHull));
        }
    }
    assert!(shape_of(&[]).is_err());
    assert!(shape_of(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::NAN]).unwrap_err().to_string().contains("vertex 3"));
}

#[test]
fn a_dense_ball_has_a_balls_volume() {
    let spiral = |k: u32| {
        let y = (k as f32 + 0.5) / 1000.0 - 1.0;
        Quat::from_rotation_y(2.399_963 * k as f32) * Vec3::new((1.0 - y * y).sqrt(), y, 0.0)
    };
    let points: Vec<_> = (0..2000).map(spiral).collect();
    checked_hull(&points);
    let volume = shape_of(&points).unwrap().mass_properties(1.0).unwrap().mass;
    assert!((volume / (4.0 / 3.0 * std::f32::consts::PI) - 1.0).abs() < 0.005);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_cloud_is_wrapped(points in prop::collection::vec(point(), 5..80), squash in 0.0f32..3.0) {
        let scale = Vec3::new(1.0, 0.1f32.powf(squash), 1.0);
        checked_hull(&points.iter().map(|&point| point * scale).collect::<Vec<_>>());
    }

    #[test]
    fn repeated_and_coplanar_points_are_wrapped(points in prop::collection::vec(point(), 20..80), turn in rotation()) {
        checked_hull(&points.iter().map(|&point| turn * (point * 2.0).round()).collect::<Vec<_>>());
    }

    #[test]
    fn a_turned_lattice_is_a_box(turn in rotation(), offset in point(), size in prop::array::uniform3(-1.7f32..2.0)) {
        let size = Vec3::from(size.map(|power| 10f32.powf(power)));
        let hull = checked_hull(&lattice(4).map(|point| turn * (point * size) + offset).collect::<Vec<_>>());
        prop_assert_eq!((hull.vertices().len(), hull.planes().len()), (8, 6));
    }

    #[test]
    fn a_prism_has_whole_caps(turn in rotation(), sides in 3u32..70) {
        let rim = (0..sides).map(|k| Quat::from_rotation_y(std::f32::consts::TAU * k as f32 / sides as f32) * Vec3::X);
        let points = rim.chain([Vec3::ZERO]).flat_map(|point| [point + Vec3::Y, point - Vec3::Y]);
        let hull = checked_hull(&points.map(|point| turn * point).collect::<Vec<_>>());
        prop_assert_eq!(hull.planes().len() as u32, sides + 2);
    }
}
