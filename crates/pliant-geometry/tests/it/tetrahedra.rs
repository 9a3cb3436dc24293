use pliant_geometry::glam::Vec3;
use pliant_geometry::{TetMesh, Triangle};
use proptest::prelude::*;

use crate::seeded;

/// The volume inside the boundary, by the divergence theorem.
fn enclosed(mesh: &TetMesh) -> f32 {
    let cone = |&face: &[u32; 3]| {
        let Triangle([a, b, c]) = Triangle::of(mesh.positions(), face);
        a.cross(b).dot(c) / 6.0
    };
    mesh.boundary().triangles.iter().map(cone).sum()
}

#[test]
fn a_box_has_matching_faces_and_positive_volumes() {
    let mesh = TetMesh::cuboid([1.0, 3.0, 2.0], [2, 3, 4]).unwrap();
    assert_eq!((mesh.positions()[0], mesh.positions()[4]), ([-0.5, -1.5, -1.0], [0.0, -0.5, -1.0]));
    assert!(mesh.signed_volumes().all(|volume| volume > 0.04));
    let boundary = mesh.boundary();
    assert_eq!(boundary.triangles.len(), 4 * (2 * 3 + 3 * 4 + 4 * 2));
    for (face, &tetrahedron) in boundary.triangles.iter().zip(&boundary.tetrahedra) {
        assert!(face.iter().all(|vertex| mesh.tetrahedra()[tetrahedron as usize].contains(vertex)));
    }
    assert!((enclosed(&mesh) - 6.0).abs() < 1e-5);
}

#[test]
fn any_winding_gives_the_same_solid() {
    let mesh = TetMesh::cuboid([1.0; 3], [2; 3]).unwrap();
    let mut shuffled = mesh.tetrahedra().to_vec();
    shuffled.iter_mut().enumerate().for_each(|(k, corners)| corners.swap(k % 4, k / 4 % 4));
    shuffled.push([0, 0, 1, 3]);
    let mesh = TetMesh::new(mesh.positions(), shuffled.clone()).unwrap().scaled([-2.0, 1.0, 1.0]).unwrap();
    assert_eq!(mesh.tetrahedra(), shuffled);
    assert_eq!(mesh.flat_tetrahedra().collect::<Vec<_>>(), [40]);
    assert!((mesh.volume() - 2.0).abs() < 1e-12 && (enclosed(&mesh) - 2.0).abs() < 1e-5);
}

#[test]
fn bad_meshes_are_refused_by_name() {
    let flat = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    for (result, words) in [
        (TetMesh::new(flat, [[0, 1, 2, 76]]), "vertex 76"),
        (TetMesh::new(flat, [[0, 1, 2, 3]]), "volume"),
        (TetMesh::cuboid([1.0; 3], [5000; 3]), "limit"),
        (TetMesh::cuboid([1.0; 3], [u32::MAX; 3]), "limit"),
        (TetMesh::cuboid([1.0; 3], [1, 0, 1]), "cells"),
        (TetMesh::cuboid([1.0, f32::NAN, 1.0], [1; 3]), "size"),
    ] {
        assert!(result.unwrap_err().to_string().contains(words), "{words}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_embedded_point_is_the_sum_of_its_nearest_corners(point in prop::array::uniform3(-0.8f32..0.8)) {
        let mesh = TetMesh::cuboid([1.0; 3], [3, 2, 4]).unwrap().scaled([1.0, -1.0, 1.0]).unwrap();
        let embedding = mesh.embed(&[point]).unwrap();
        let (corners, weights) = (mesh.tetrahedra()[embedding.tetrahedra[0] as usize], embedding.weights[0]);
        let sum: Vec3 = (0..4).map(|k| weights[k] * Vec3::from(mesh.positions()[corners[k] as usize])).sum();
        let outside = (Vec3::from(point).abs() - 0.5).max(Vec3::ZERO).length();
        prop_assert!(sum.abs_diff_eq(point.into(), 1e-5) && (embedding.distances[0] - outside).abs() < 1e-5);
        prop_assert!(outside > 0.0 || weights.iter().all(|&weight| weight > -1e-5));
    }
}
