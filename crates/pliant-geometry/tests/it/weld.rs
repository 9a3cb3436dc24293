use pliant_geometry::glam::Vec3;
use pliant_geometry::{SurfaceMesh, Weld};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn the_tolerance_follows_the_size() {
    for size in [1e-4, 1.0, 1e5] {
        let particles = |gap: f32| {
            let points = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [-gap, 0., 0.], [-1., 0., 0.], [0., -1., 0.]];
            let mesh = SurfaceMesh::from_triangles(points, [[0, 1, 2], [3, 4, 5]]).unwrap();
            let weld = Weld::new(&mesh.scaled([size; 3]).unwrap());
            (weld.positions().len(), weld.pieces())
        };
        assert_eq!(particles(2e-6), (5, 1));
        assert_eq!(particles(4e-6), (6, 2));
    }
}

#[test]
fn the_report_uses_the_users_numbers() {
    let points = [[0., 0., 0.], [0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., -1., 0.], [0., 0., 1.], [2., 0., 0.]];
    let faces = [[0, 1, 2], [1, 2, 3], [3, 2, 0], [0, 2, 4], [0, 2, 6], [0, 2, 5]];
    let weld = Weld::new(&SurfaceMesh::from_triangles(points, faces).unwrap());
    let report = weld.report();
    assert_eq!(weld.source_triangles(), [1, 3, 5]);
    assert_eq!(report.merged_vertices, [1]);
    assert_eq!(report.degenerate_triangles, [0, 4]);
    assert_eq!(report.repeated_triangles, [2]);
    assert_eq!(report.loose_vertices, [6]);
    assert_eq!(report.non_manifold_edges, [[0, 2]]);
    assert_eq!((weld.pieces(), weld.area()), (1, 1.5));
}

#[test]
fn the_back_of_a_sheet_is_dropped_however_it_is_cut() {
    let front = SurfaceMesh::grid([1.0, 1.0], [3, 3]).unwrap();
    let quads = front.polygons().map(|quad| quad.iter().rev().copied().collect::<Vec<_>>());
    let back = SurfaceMesh::from_polygons(front.positions(), quads).unwrap();
    let triangulated = SurfaceMesh::from_triangles(back.positions(), back.triangles()).unwrap();
    for back in [back, triangulated] {
        let weld = Weld::new(&SurfaceMesh::merge(&[front.clone(), back]).unwrap());
        assert_eq!(weld.triangles(), front.triangles());
        assert_eq!(weld.report().repeated_triangles, (8..16).collect::<Vec<_>>());
    }
}

#[test]
fn a_tetrahedron_keeps_its_four_faces() {
    let points = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.]];
    let mesh = SurfaceMesh::from_triangles(points, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap();
    assert!(Weld::new(&mesh).report().is_clean());
}

/// Random triangles on a coarse lattice, so that duplicates, lines and repeats are common.
fn soup() -> impl Strategy<Value = SurfaceMesh> {
    let point = prop::array::uniform3((0u8..3, 0u8..4).prop_map(|(whole, part)| whole as f32 + 0.01 * part as f32));
    (prop::collection::vec(point, 24), prop::collection::vec(prop::array::uniform3(0u32..24), 1..40))
        .prop_map(|(points, triangles)| SurfaceMesh::from_triangles(points, triangles).unwrap())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn welding_matches_a_search_of_all_pairs(mesh in soup(), tolerance in prop::sample::select(vec![0.0, 0.0037, 0.21])) {
        let weld = Weld::with_tolerance(&mesh, tolerance).unwrap();
        let used = || mesh.triangles().as_flattened().iter().map(|&v| Vec3::from(mesh.positions()[v as usize]));
        let reach = tolerance * used().reduce(Vec3::min).unwrap().distance(used().reduce(Vec3::max).unwrap());
        let mut particles: Vec<[f32; 3]> = Vec::new();
        for (&point, &particle) in mesh.positions().iter().zip(weld.particle_of()) {
            let near = particles.iter().position(|&other| Vec3::from(other).distance(point.into()) <= reach);
            prop_assert_eq!(particle as usize, near.unwrap_or(particles.len()));
            particles.extend(near.is_none().then_some(point));
        }
        prop_assert_eq!(weld.positions(), particles);
    }

    #[test]
    fn every_triangle_is_accounted_for_and_welding_twice_changes_nothing(mesh in soup()) {
        let weld = Weld::new(&mesh);
        let report = weld.report();
        let mut all = [weld.source_triangles(), &report.degenerate_triangles, &report.repeated_triangles].concat();
        all.sort_unstable();
        prop_assert_eq!(all, (0..mesh.triangles().len() as u32).collect::<Vec<_>>());
        if let Ok(clean) = SurfaceMesh::from_triangles(weld.positions(), weld.triangles()) {
            let again = Weld::new(&clean);
            prop_assert_eq!(again.triangles(), weld.triangles());
        }
    }

    #[test]
    fn edges_and_triangles_agree(mesh in soup()) {
        let weld = Weld::new(&mesh);
        let edges = weld.edges();
        for (t, (corners, sides)) in weld.triangles().iter().zip(edges.triangle_edges()).enumerate() {
            for k in 0..3 {
                prop_assert_eq!(edges.find(corners[k], corners[(k + 1) % 3]), Some(sides[k] as usize));
                prop_assert!(edges.triangles_on(sides[k] as usize).contains(&(t as u32)));
            }
        }
    }
}
