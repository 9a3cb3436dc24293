//! Validation, scaling and mass of shapes.

use pliant_geometry::glam::{Mat3, Quat, Vec3};
use pliant_geometry::{MassProperties, Pose, Shape, ShapeError, ShapeKind};
use proptest::prelude::*;

use crate::seeded;
use crate::space::{point, rotation};

fn assert_same_mass(found: MassProperties, expected: MassProperties, tolerance: f32) {
    let scale = expected.inertia.x_axis.x + expected.inertia.y_axis.y;
    assert!((found.mass / expected.mass - 1.0).abs() < tolerance, "{found:?} is not {expected:?}");
    assert!(found.center.abs_diff_eq(expected.center, tolerance), "{found:?} is not {expected:?}");
    assert!(found.inertia.abs_diff_eq(expected.inertia, tolerance * scale), "{found:?} is not {expected:?}");
}

#[test]
fn bad_dimensions_are_named() {
    for bad in [-1.0, 0.0, f32::NAN, f32::INFINITY, 1e-20, 1e20] {
        assert!(Shape::sphere(bad).unwrap_err().to_string().contains("radius"));
        assert!(Shape::capsule(bad, 1.0).unwrap_err().to_string().contains("radius"));
        assert!(Shape::cuboid([1.0, bad, 1.0]).unwrap_err().to_string().contains("size"));
    }
    assert!(Shape::capsule(1.0, -1.0).unwrap_err().to_string().contains("length"));
    assert_eq!(Shape::capsule(1.0, 0.0), Shape::sphere(1.0));
}

#[test]
fn scaling_keeps_round_shapes_round() {
    assert_eq!(Shape::capsule(1.0, 1.0).unwrap().scaled([2.0, 3.0, -2.0]), Shape::capsule(2.0, 3.0));
    assert_eq!(Shape::cuboid([1.0; 3]).unwrap().scaled([2.0, -3.0, 4.0]), Shape::cuboid([2.0, 3.0, 4.0]));
    assert!(matches!(Shape::sphere(1.0).unwrap().scaled([1.0, 2.0, 1.0]), Err(ShapeError::UnevenScale { .. })));
    assert!(matches!(Shape::plane().scaled([1.0, 0.0, 1.0]), Err(ShapeError::InvalidScale(_))));
}

#[test]
fn a_mesh_is_welded_and_keeps_the_users_triangle_numbers() {
    let vertices = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]];
    let shape = Shape::triangle_mesh(&vertices, &[[0, 1, 3], [0, 1, 2], [3, 4, 2]]).unwrap().scaled([2.0; 3]).unwrap();
    let ShapeKind::TriangleMesh(mesh) = shape.kind() else { unreachable!() };
    assert_eq!([0, 1].map(|triangle| mesh.source_triangle(triangle)), [1, 2]);
    assert_eq!(mesh.wings(mesh.triangle_edges(0)[1]), [0, 3]);
    assert_eq!(shape.local_bounds().max, Vec3::new(2.0, 0.0, 2.0));
    assert_eq!(Shape::triangle_mesh(&vertices, &[[0, 1, 3]]), Err(ShapeError::NoTriangles));
    assert!(matches!(Shape::triangle_mesh(&vertices, &[[0, 1, 5]]), Err(ShapeError::Mesh(_))));
}

#[test]
fn round_shapes_weigh_what_their_slices_do() {
    for (radius, length) in [(0.3, 0.0), (0.3, 1.0)] {
        let step = (length + 2.0 * radius) / 1000.0;
        let disc = |k: i32| {
            let y = (k as f32 + 0.5) * step;
            let squared = radius * radius - f32::max(y.abs() - 0.5 * length, 0.0).powi(2);
            let mass = 700.0 * std::f32::consts::PI * squared * step;
            let inertia = Mat3::from_diagonal(Vec3::new(0.25, 0.5, 0.25) * mass * squared);
            MassProperties { mass, center: Vec3::Y * y, inertia }
        };
        let found = Shape::capsule(radius, length).unwrap().mass_properties(700.0).unwrap();
        assert_same_mass(found, (-500..500).map(disc).sum(), 1e-4);
    }
}

#[test]
fn two_halves_weigh_what_the_whole_does() {
    let half = Shape::cuboid([1.0, 2.0, 3.0]).unwrap().mass_properties(10.0).unwrap();
    let both = [-0.5, 0.5].map(|x| half.transformed(&Pose::from_translation([x, 0.0, 0.0])));
    let inertia = Mat3::from_diagonal(Vec3::new(13.0, 13.0, 8.0));
    assert_same_mass(
        (both[0] + both[1]).with_mass(12.0),
        MassProperties { mass: 12.0, center: Vec3::ZERO, inertia },
        1e-6,
    );
}

#[test]
fn tiny_and_huge_inertia_can_be_inverted() {
    for size in [1e-4, 1e4] {
        let mass = Shape::cuboid([size; 3]).unwrap().mass_properties(1000.0).unwrap();
        assert!((mass.inverse_inertia() * mass.inertia).abs_diff_eq(Mat3::IDENTITY, 1e-5));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_hull_of_a_box_weighs_what_the_box_does(turn in rotation(), offset in point(), size in point()) {
        let (size, pose) = (size.abs() + 0.1, Pose::new(offset.as_dvec3(), turn));
        let corner = |k: u32| turn * (Vec3::from([1, 2, 4].map(|bit| (k & bit).min(1) as f32 - 0.5)) * size) + offset;
        let hull = Shape::convex_hull(&Vec::from_iter((0..8).map(|k| corner(k).to_array()))).unwrap();
        let found = hull.mass_properties(3.0).unwrap();
        assert_same_mass(found, Shape::cuboid(size).unwrap().mass_properties(3.0).unwrap().transformed(&pose), 1e-4);
        prop_assert!((hull.inner_radius() - 0.5 * size.min_element()).abs() < 1e-5);

        let (moments, axes): (Vec3, Quat) = found.principal();
        let diagonal = MassProperties { center: Vec3::ZERO, inertia: Mat3::from_diagonal(moments), ..found };
        assert_same_mass(diagonal.transformed(&Pose::new(pose.translation, axes)), found, 1e-5);
    }
}
