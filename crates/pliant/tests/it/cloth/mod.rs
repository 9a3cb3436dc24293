//! Cloth of the fabric model, alone and against obstacles.

mod air;
mod changes;
mod hanging;
mod lone;
mod obstacles;
mod steady;

use pliant::glam::{DVec3, Quat};
use pliant::{Cloth, ClothId, CookOptions, Fabric, SurfaceMesh, World};

/// A world without air.
fn vacuum() -> World {
    let mut world = World::new();
    world.set_air_density(0.0).unwrap();
    world
}

/// A level square metre of `n` by `n` vertices.
fn sheet(n: u32, pins: impl IntoIterator<Item = u32>) -> Fabric {
    Fabric::cook(&SurfaceMesh::grid([1.0; 2], [n; 2]).unwrap(), &CookOptions::new().pin(pins)).unwrap()
}

/// The same square, hanging straight down from its first row.
fn curtain(n: u32) -> Fabric {
    let options = CookOptions::new().pin(0..n).rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    Fabric::cook(&SurfaceMesh::grid([1.0; 2], [n; 2]).unwrap(), &options).unwrap()
}

/// A level square metre of uneven triangles, pinned along its first row.
fn irregular(n: u32) -> Fabric {
    let grid = SurfaceMesh::grid([1.0; 2], [n; 2]).unwrap();
    let noise = |seed: u32| {
        (seed.wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / 2f32.powi(24)
    };
    let shift = |seed: u32| (noise(seed) - 0.5) * 0.5 / n as f32;
    let lean = |row: u32| (row % 2) as f32 * 0.5 / n as f32;
    let points =
        (0..).zip(grid.positions()).map(|(i, [x, y, z])| [x + shift(2 * i) + lean(i / n), *y, z + shift(2 * i + 1)]);
    let mesh = SurfaceMesh::from_triangles(points.collect::<Vec<_>>(), grid.triangles()).unwrap();
    Fabric::cook(&mesh, &CookOptions::new().pin(0..n)).unwrap()
}

fn positions(world: &World, cloth: ClothId) -> Vec<DVec3> {
    world.cloth(cloth).unwrap().positions().collect()
}

/// The mean position of the last of a square's `n` rows.
fn hem(world: &World, cloth: ClothId, n: u32) -> DVec3 {
    positions(world, cloth).iter().rev().take(n as usize).sum::<DVec3>() / f64::from(n)
}

fn top_speed(world: &World, cloth: ClothId) -> f32 {
    world.cloth(cloth).unwrap().velocities().map(|velocity| velocity.length()).fold(0.0, f32::max)
}

/// A square of `n` by `n` vertices that floats `height` metres above the origin, centred on it.
fn loose(n: u32, height: f64) -> Cloth {
    Cloth::new(&sheet(n, [])).position([-0.5, height, -0.5])
}
