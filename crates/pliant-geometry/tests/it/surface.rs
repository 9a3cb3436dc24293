use pliant_geometry::glam::{Mat3, Vec3};
use pliant_geometry::{Attribute, MeshError, SurfaceMesh, Weld};
use proptest::prelude::*;

use crate::seeded;

fn polygon(points: &[[f32; 2]], corners: &[u32]) -> SurfaceMesh {
    let positions: Vec<_> = points.iter().map(|&[x, y]| [x, y, 0.0]).collect();
    SurfaceMesh::from_polygons(positions, [corners]).unwrap()
}

fn normals(mesh: &SurfaceMesh) -> impl Iterator<Item = Vec3> {
    mesh.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(mesh.positions()[vertex as usize]));
        (b - a).cross(c - a)
    })
}

#[test]
fn a_grid_is_numbered_as_documented() {
    let mesh = SurfaceMesh::grid([2.0, 3.0], [3, 4]).unwrap();
    assert_eq!(mesh.positions()[2 * 3 + 1], [1.0, 0.0, 2.0]);
    assert_eq!(mesh.triangles()[6..8], [[4, 7, 8], [4, 8, 5]]);
    assert_eq!(mesh.polygon_triangles().nth(3), Some(6..8));
    assert!(normals(&mesh).all(|normal| normal == Vec3::Y));
    assert_eq!(mesh.area(), 6.0);
}

#[test]
fn a_convex_polygon_is_a_fan() {
    let mesh = polygon(&[[0.0, 0.0], [2.0, 0.0], [3.0, 1.0], [1.0, 3.0], [-1.0, 1.0]], &[2, 3, 4, 0, 1]);
    assert_eq!(mesh.triangles(), [[2, 3, 4], [2, 4, 0], [2, 0, 1]]);
}

#[test]
fn a_ring_keeps_its_hole_from_any_first_corner() {
    let points = [[0., 0.], [3., 0.], [3., 3.], [0., 3.], [1., 1.], [2., 1.], [2., 2.], [1., 2.]];
    let mut corners = [0, 1, 2, 3, 0, 4, 7, 6, 5, 4];
    for _ in 0..corners.len() {
        let mesh = polygon(&points, &corners);
        assert_eq!((mesh.triangles().len(), mesh.area()), (8, 8.0));
        corners.rotate_left(1);
    }
}

#[test]
fn a_straight_corner_stays_in_the_cloth() {
    let mut corners = [0, 1, 2, 3];
    for _ in 0..corners.len() {
        let mesh = polygon(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [1.0, 1.0]], &corners);
        assert!(Weld::new(&mesh).report().is_clean());
        corners.rotate_left(1);
    }
}

#[test]
fn a_mirror_keeps_the_outside_outside() {
    let uvs: Vec<_> = (0..4).map(|corner| [corner as f32, 0.0]).collect();
    let mesh = SurfaceMesh::grid([1.0, 1.0], [2, 2]).unwrap().with_uvs(Attribute::PerCorner(uvs)).unwrap();
    let mirrored = mesh.scaled([-2.0, 1.0, 1.0]).unwrap();
    assert!(normals(&mirrored).all(|normal| normal == 2.0 * Vec3::Y));
    assert_eq!(mirrored.triangles(), [[0, 3, 2], [0, 1, 3]]);
    assert_eq!(mirrored.uvs().unwrap().values(), [[0.0, 0.0], [3.0, 0.0], [2.0, 0.0], [1.0, 0.0]]);
    assert_eq!(mirrored.scaled([-0.5, 1.0, 1.0]).unwrap(), mesh);
}

#[test]
fn normals_stay_normal_under_uneven_scale() {
    let slope = SurfaceMesh::from_triangles([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], [[0, 1, 2]]).unwrap();
    let slope = slope.with_normals(Attribute::PerVertex(vec![[1.0; 3]; 3])).unwrap();
    let baked = slope.transformed(Mat3::from_diagonal(Vec3::new(1.0, -2.0, 5.0)), [1.0, 2.0, 3.0]).unwrap();
    let face = normals(&baked).next().unwrap().normalize();
    assert!(face.abs_diff_eq(baked.normals().unwrap().values()[0].into(), 1e-6));
}

#[test]
fn merging_fills_in_missing_attributes() {
    let grid = SurfaceMesh::grid([1.0, 1.0], [2, 2]).unwrap();
    let painted = polygon(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]], &[0, 1, 2]);
    let painted = painted.with_colors(vec![[0.0; 4]; 3]).unwrap();
    let painted = painted.with_uvs(Attribute::PerCorner(vec![[9.0; 2]; 3])).unwrap();
    let mesh = SurfaceMesh::merge(&[grid, painted]).unwrap();
    assert_eq!(mesh.triangles()[2], [4, 5, 6]);
    assert_eq!(mesh.colors().unwrap()[3..5], [[1.0; 4], [0.0; 4]]);
    assert_eq!(mesh.uvs().unwrap().values()[1..5], [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [9.0; 2]]);
    assert_eq!(mesh.normals(), None);
}

#[test]
fn bad_meshes_are_refused_by_name() {
    let says = |result: Result<SurfaceMesh, MeshError>, words: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    let points = [[0.0; 3]; 3];
    says(SurfaceMesh::from_triangles(points, [[0, 1, 76]]), "vertex 76");
    says(SurfaceMesh::from_triangles(points, []), "no faces");
    says(SurfaceMesh::from_triangles([[f32::NAN; 3]], [[0; 3]]), "not finite");
    says(SurfaceMesh::from_triangles([[3e38; 3]], [[0; 3]]), "limit");
    says(SurfaceMesh::from_polygons(points, [[0, 1]]), "2 corners");
    says(SurfaceMesh::grid([1.0, 1.0], [200_000, 200_000]), "limit");
    says(SurfaceMesh::grid([1.0, 1.0], [1, 2]), "at least 2");
    let grid = SurfaceMesh::grid([1.0, 1.0], [2, 2]).unwrap();
    says(grid.scaled([1.0, 0.0, 1.0]), "scale");
    says(grid.with_colors(vec![]), "needs 4");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn stars_keep_their_area(radii in prop::collection::vec(0.1f32..1.0, 4..40), first in 0usize..40) {
        let step = std::f32::consts::TAU / radii.len() as f32;
        let at = |(k, r): (usize, &f32)| [r * (k as f32 * step).cos(), r * (k as f32 * step).sin()];
        let points: Vec<_> = radii.iter().enumerate().map(at).collect();
        let corners: Vec<_> = (0..radii.len()).map(|k| ((k + first) % radii.len()) as u32).collect();
        let mesh = polygon(&points, &corners);
        let wedges: f32 = radii.iter().zip(radii.iter().cycle().skip(1)).map(|(a, b)| 0.5 * a * b * step.sin()).sum();
        prop_assert_eq!(mesh.triangles().len(), radii.len() - 2);
        prop_assert!((mesh.area() - f64::from(wedges)).abs() < 1e-5);
    }

    #[test]
    fn any_outline_counts_as_two_triangles_fewer_than_corners(corners in prop::collection::vec(0u32..9, 3..20)) {
        let points: Vec<_> = (0..9).map(|k| [(k % 3) as f32, (k / 3) as f32]).collect();
        prop_assert_eq!(polygon(&points, &corners).triangles().len(), corners.len() - 2);
    }
}
