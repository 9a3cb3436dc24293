//! Meshes to cook.

use pliant_fabric::{CookOptions, Fabric, SurfaceMesh};
use pliant_geometry::glam::Vec3;
use proptest::prelude::*;

/// A grid of quads whose vertex `j * nx + i` is at `place(i, j)`.
pub fn quads([nx, ny]: [u32; 2], place: impl Fn(f64, f64) -> [f64; 3]) -> SurfaceMesh {
    let points: Vec<_> = (0..nx * ny).map(|v| place(f64::from(v % nx), f64::from(v / nx)).map(|x| x as f32)).collect();
    SurfaceMesh::from_polygons(points, SurfaceMesh::grid([1.0; 2], [nx, ny]).unwrap().polygons()).unwrap()
}

/// Unit squares that hang down from y = 0.
pub fn upright(n: u32) -> SurfaceMesh {
    quads([n, n], |i, j| [i, -j, 0.0])
}

/// A number between -1 and 1 that looks random.
pub fn noise(i: f64, j: f64) -> f64 {
    ((i * 12.99 + j * 78.23 + 1.0).sin() * 43_758.5).fract()
}

/// Like [`quads`], but with the inner vertices shaken and each quad cut along either diagonal.
pub fn irregular([nx, ny]: [u32; 2], place: impl Fn(f64, f64) -> [f64; 3]) -> SurfaceMesh {
    let inner = |x: f64, count: u32| if x > 0.0 && x < f64::from(count - 1) { 0.24 } else { 0.0 };
    let mesh = quads([nx, ny], |i, j| place(i + inner(i, nx) * noise(i, j), j + inner(j, ny) * noise(j, -i)));
    let cut = |q: &[u32]| {
        let k = usize::from(noise(f64::from(q[0]), 0.5) > 0.0);
        [[q[k], q[k + 1], q[k + 2]], [q[k], q[k + 2], q[(k + 3) % 4]]]
    };
    SurfaceMesh::from_polygons(mesh.positions(), mesh.polygons().flat_map(cut)).unwrap()
}

/// Random polygons on a coarse lattice: full of duplicates, lines, repeats and edges with many faces.
pub fn soup() -> impl Strategy<Value = SurfaceMesh> {
    let points = prop::collection::vec(prop::array::uniform3((0u8..4).prop_map(f32::from)), 30);
    (points, prop::collection::vec(prop::collection::vec(0u32..30, 3..6), 4..30))
        .prop_map(|(points, polygons)| SurfaceMesh::from_polygons(points, polygons).unwrap())
}

pub fn cook(mesh: &SurfaceMesh, pins: impl IntoIterator<Item = u32>) -> Fabric {
    Fabric::cook(mesh, &CookOptions::new().pin(pins)).unwrap()
}

pub fn distance(fabric: &Fabric, a: u32, b: u32) -> f32 {
    Vec3::from(fabric.rest_positions()[a as usize]).distance(fabric.rest_positions()[b as usize].into())
}
