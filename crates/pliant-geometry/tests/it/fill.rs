use std::f32::consts::{PI, TAU};

use pliant_geometry::glam::{Mat3, Vec3};
use pliant_geometry::{DisjointSets, MeshError, SurfaceMesh, TetMesh, math};

/// A surface over the unit square, whose seams and poles are left to welding.
fn patch(place: impl Fn(f32, f32) -> Vec3) -> SurfaceMesh {
    let grid = SurfaceMesh::grid([1.0; 2], [49, 25]).unwrap();
    let positions: Vec<_> = grid.positions().iter().map(|p| place(p[0], p[2]).to_array()).collect();
    SurfaceMesh::from_triangles(positions, grid.triangles()).unwrap()
}

fn revolved(profile: impl Fn(f32) -> (f32, f32)) -> SurfaceMesh {
    patch(|u, v| Vec3::new(profile(v).0 * (TAU * u).cos(), profile(v).1, profile(v).0 * (TAU * u).sin()))
}

fn ball(radius: f32, height: f32) -> SurfaceMesh {
    revolved(|v| (radius * (PI * v).sin(), height + radius * (PI * v).cos()))
}

fn cuboid(size: [f32; 3]) -> SurfaceMesh {
    let solid = TetMesh::cuboid(size, [1; 3]).unwrap();
    SurfaceMesh::from_triangles(solid.positions(), solid.boundary().triangles).unwrap()
}

fn with_triangles(mesh: &SurfaceMesh, change: impl Fn((usize, &[u32; 3])) -> Option<[u32; 3]>) -> SurfaceMesh {
    let triangles: Vec<_> = mesh.triangles().iter().enumerate().filter_map(change).collect();
    SurfaceMesh::from_triangles(mesh.positions(), triangles).unwrap()
}

fn pieces(mesh: &TetMesh) -> usize {
    let mut sets = DisjointSets::new(mesh.positions().len());
    mesh.tetrahedra().iter().for_each(|t| t.iter().for_each(|&vertex| sets.join(t[0], vertex)));
    (0..mesh.positions().len() as u32).filter(|&vertex| sets.root(vertex) == vertex).count()
}

/// Fills, and checks the volume and each element's shape: its volume over that of a regular one with like edges.
#[track_caller]
fn fill(surface: &SurfaceMesh, resolution: u32, volume: f32) -> TetMesh {
    let mesh = TetMesh::fill(surface, resolution).unwrap();
    assert!((mesh.volume() as f32 / volume - 1.0).abs() < 0.02, "{} for {volume}", mesh.volume());
    for (corners, volume) in mesh.tetrahedra().iter().zip(mesh.signed_volumes()) {
        let [a, b, c, d] = corners.map(|vertex| Vec3::from(mesh.positions()[vertex as usize]));
        let edge =
            ([b - a, c - a, d - a, c - b, d - b, d - c].map(Vec3::length_squared).iter().sum::<f32>() / 6.0).sqrt();
        let quality = volume as f32 * 72f32.sqrt() / edge.powi(3);
        assert!(quality > 0.15, "an element has a quality of {quality}");
    }
    mesh
}

fn outside(mesh: &TetMesh, points: &[[f32; 3]]) -> f32 {
    mesh.embed(points).unwrap().distances.into_iter().fold(0.0, f32::max)
}

const BALL: f32 = 4.0 / 3.0 * PI;

#[test]
fn a_box_is_filled_exactly_at_any_size() {
    for scale in [1e-3, 1.0, 1e4] {
        let surface = cuboid([2.0 * scale, scale, 0.6 * scale]);
        let mesh = fill(&surface, 8, 1.2 * scale.powi(3));
        assert_eq!(mesh.tetrahedra().len(), 5 * 8 * 4 * 2);
        assert!(outside(&mesh, surface.positions()) < 1e-4 * scale);
    }
}

#[test]
fn a_ball_is_round() {
    let mesh = fill(&ball(1.0, 0.0), 10, BALL);
    for &vertex in mesh.boundary().triangles.as_flattened() {
        assert!((Vec3::from(mesh.positions()[vertex as usize]).length() - 1.0).abs() < 0.06);
    }
    assert_eq!(mesh, TetMesh::fill(&ball(1.0, 0.0), 10).unwrap());
}

#[test]
fn a_ring_keeps_its_hole_and_stays_whole() {
    let ring = revolved(|v| (1.0 + 0.25 * (TAU * v).cos(), 0.25 * (TAU * v).sin()));
    let tilted = ring.transformed(math::to_matrix(math::from_angles([0.6, 0.2, 0.4])), [0.0; 3]).unwrap();
    for (surface, resolution) in [(&ring, 3), (&ring, 12), (&tilted, 6), (&tilted, 14)] {
        let mesh = fill(surface, resolution, 0.985 * 2.0 * PI * PI * 0.0625);
        let cell = 2.5 / resolution as f32;
        assert!(outside(&mesh, &[[0.0; 3]]) > 0.75 - 0.5 * cell, "{resolution}");
        assert!(outside(&mesh, surface.positions()) < 0.5 * cell, "{resolution}");
        assert_eq!(pieces(&mesh), 1);
    }
}

#[test]
fn gaps_and_wrong_windings_change_nothing() {
    let holed = with_triangles(&ball(1.0, 0.0), |(k, &t)| (k % 37 != 0).then_some(t));
    let mixed = with_triangles(&ball(1.0, 0.0), |(k, &[a, b, c])| Some(if k % 3 == 0 { [a, b, c] } else { [a, c, b] }));
    for surface in [holed, mixed] {
        assert_eq!(pieces(&fill(&surface, 8, BALL)), 1);
    }
    let cube = cuboid([1.0; 3]);
    let shrunk = cube.triangles().iter().flat_map(|t| {
        let corners = t.map(|vertex| Vec3::from(cube.positions()[vertex as usize]));
        corners.map(|corner| corner.lerp(corners.iter().sum::<Vec3>() / 3.0, 0.01).to_array())
    });
    let apart: Vec<_> = (0..12).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
    fill(&SurfaceMesh::from_triangles(shrunk.collect::<Vec<_>>(), apart).unwrap(), 4, 1.0);
}

#[test]
fn overlaps_count_once_and_cavities_stay_empty() {
    let lens = 5.0 / 12.0 * PI;
    fill(&SurfaceMesh::merge(&[ball(1.0, 0.0), ball(1.0, 1.0)]).unwrap(), 10, 2.0 * BALL - lens);
    let cavity = with_triangles(&ball(0.6, 0.0), |(_, &[a, b, c])| Some([a, c, b]));
    let hollow = fill(&SurfaceMesh::merge(&[ball(1.0, 0.0), cavity]).unwrap(), 10, BALL * (1.0 - 0.216));
    assert!(outside(&hollow, &[[0.0; 3]]) > 0.5);
}

#[test]
fn a_thin_neck_holds_two_parts_together() {
    let rod = cuboid([0.15, 2.4, 0.15]).transformed(Mat3::IDENTITY, [0.1, 2.0, 0.1]).unwrap();
    let mesh = fill(&SurfaceMesh::merge(&[ball(1.0, 0.0), rod, ball(1.0, 4.0)]).unwrap(), 14, 2.0 * BALL);
    assert_eq!(pieces(&mesh), 1);
    assert_eq!(pieces(&fill(&SurfaceMesh::merge(&[ball(1.0, 0.0), ball(1.0, 4.0)]).unwrap(), 14, 2.0 * BALL)), 2);
}

#[test]
fn a_surface_without_an_inside_is_refused() {
    let bowl = revolved(|v| ((0.5 * PI * v).sin(), (0.5 * PI * v).cos()));
    for surface in [patch(|u, v| Vec3::new(u, 0.0, v)), patch(|u, v| Vec3::new(u, u * v, v)), bowl] {
        assert_eq!(TetMesh::fill(&surface, 8), Err(MeshError::NoVolume));
    }
    for resolution in [0, 129] {
        assert!(TetMesh::fill(&cuboid([1.0; 3]), resolution).unwrap_err().to_string().contains("resolution"));
    }
}
