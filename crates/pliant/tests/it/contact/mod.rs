//! Cloth and soft bodies against rigid bodies, each other and themselves.

mod loads;
mod materials;
mod reports;
mod sheets;
mod solids;
mod steady;

use pliant::glam::{DVec3, Vec3};
use pliant::{ActorId, BodyId, Cloth, CookOptions, Fabric, RigidBody, Shape, SoftBody, SoftMesh, SurfaceMesh, World};

/// A world without air, in which nothing sleeps.
fn vacuum() -> World {
    let mut world = World::new();
    world.set_air_density(0.0).unwrap();
    world.set_allows_sleep(false);
    world
}

fn weightless() -> World {
    let mut world = vacuum();
    world.set_gravity([0.0; 3]).unwrap();
    world
}

fn add_floor(world: &mut World) -> BodyId {
    world.add(RigidBody::fixed(Shape::plane())).unwrap()
}

/// A square of two triangles at y = 0, with no thickness.
fn level(half: f32) -> Shape {
    let corners = [[-half, 0.0, -half], [-half, 0.0, half], [half, 0.0, half], [half, 0.0, -half]];
    Shape::triangle_mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap()
}

fn grid(n: u32) -> SurfaceMesh {
    SurfaceMesh::grid([1.0; 2], [n; 2]).unwrap()
}

/// A level square metre of `n` by `n` vertices and 0.2 kg, `height` metres above the origin.
fn sheet(n: u32, height: f64) -> Cloth {
    Cloth::new(&Fabric::cook(&grid(n), &CookOptions::new()).unwrap()).position([-0.5, height, -0.5])
}

/// The same at y = 0, pinned all round.
fn hammock(n: u32) -> Cloth {
    let border = (0..n * n).filter(|vertex| [vertex % n, vertex / n].iter().any(|&place| place == 0 || place == n - 1));
    Cloth::new(&Fabric::cook(&grid(n), &CookOptions::new().pin(border)).unwrap()).position([-0.5, 0.0, -0.5])
}

/// 8 kg of jelly, 0.2 m wide.
fn cube(position: [f64; 3]) -> SoftBody {
    SoftBody::new(&SoftMesh::cuboid([0.2; 3], [2; 3]).unwrap()).position(position)
}

fn positions(world: &World, actor: impl Into<ActorId>) -> Vec<DVec3> {
    world.deformable(actor).unwrap().positions().collect()
}

/// The least and the greatest y of its vertices.
fn heights(world: &World, actor: impl Into<ActorId>) -> (f64, f64) {
    positions(world, actor)
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.y), high.max(point.y)))
}

fn top_speed(world: &World, actor: impl Into<ActorId>) -> f32 {
    world.deformable(actor).unwrap().velocities().map(Vec3::length).fold(0.0, f32::max)
}

fn force_on(world: &World, actor: impl Into<ActorId>, other: impl Into<ActorId>) -> Vec3 {
    let other = other.into();
    world
        .contacts_of(actor)
        .unwrap()
        .filter(|contact| contact.actors()[1] == other)
        .map(|contact| contact.force())
        .sum()
}

/// How many sides of triangles pass through a triangle that they share no vertex with, by brute force.
fn crossings(points: &[DVec3], triangles: &[[u32; 3]]) -> usize {
    let pierces = |ends: [u32; 2], corners: &[u32; 3]| {
        let [start, end] = ends.map(|vertex| points[vertex as usize]);
        let ([a, b, c], along) = (corners.map(|vertex| points[vertex as usize] - start), end - start);
        let normal = (b - a).cross(c - a);
        normal.dot(a) * normal.dot(a - along) < 0.0 && !ends.iter().any(|end| corners.contains(end)) && {
            let turns = [a.cross(b), b.cross(c), c.cross(a)].map(|turn| turn.dot(along));
            turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0)
        }
    };
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    sides.map(|ends| triangles.iter().filter(|corners| pierces(ends, corners)).count()).sum()
}
