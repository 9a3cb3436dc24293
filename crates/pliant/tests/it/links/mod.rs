//! Attachments and element filters.

mod automatic;
mod changes;
mod filters;
mod grabs;
mod loads;
mod model;
mod momentum;
mod refusals;
mod steady;

use pliant::glam::{DVec3, Quat};
use pliant::{
    Anchor, Attachment, AttachmentId, Cloth, ClothId, CookOptions, Fabric, FilterData, Side, SoftBody, SoftMesh,
    SurfaceMesh, TetMesh, World,
};

/// Collides with nothing.
const GHOST: FilterData = FilterData::new(1, 0);

/// A world without air or sleep.
fn vacuum() -> World {
    let mut world = World::new();
    world.set_air_density(0.0).unwrap();
    world.set_allows_sleep(false);
    world
}

/// The same without gravity.
fn void() -> World {
    let mut world = vacuum();
    world.set_gravity([0.0; 3]).unwrap();
    world
}

/// A level square metre of `n` by `n` vertices, which weighs 0.2 kg.
fn sheet(n: u32) -> Fabric {
    Fabric::cook(&SurfaceMesh::grid([1.0; 2], [n; 2]).unwrap(), &CookOptions::new()).unwrap()
}

/// The same square, hanging straight down from the x axis.
fn curtain(n: u32, pins: impl IntoIterator<Item = u32>) -> Cloth {
    let options = CookOptions::new().pin(pins).rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    Cloth::new(&Fabric::cook(&SurfaceMesh::grid([1.0; 2], [n; 2]).unwrap(), &options).unwrap()).filter(GHOST)
}

/// A cube of 8 kg.
fn jelly(cells: u32) -> SoftBody {
    SoftBody::new(&SoftMesh::cuboid([0.2; 3], [cells; 3]).unwrap())
}

/// A bar along x with 10 simulated tetrahedra and 160 that collide.
fn two_meshes() -> SoftMesh {
    let size = [0.4, 0.2, 0.2];
    SoftMesh::cuboid(size, [2, 1, 1]).unwrap().with_collision_mesh(TetMesh::cuboid(size, [8, 2, 2]).unwrap()).unwrap()
}

/// `n` points evenly along a metre of x, from `first`.
fn row(n: u32, [x, y, z]: [f32; 3]) -> impl Iterator<Item = [f32; 3]> {
    (0..n).map(move |i| [x + i as f32 / (n - 1) as f32, y, z])
}

/// Ties the first row of a square to where it is.
fn rail(cloth: ClothId, n: u32) -> Attachment {
    Attachment::new(Anchor::vertices(cloth, 0..n), Anchor::world(row(n, [0.0; 3])))
}

/// The widest gap between the points of a pair, in metres.
fn gap(world: &World, id: AttachmentId) -> f64 {
    let view = world.attachment(id).unwrap();
    view.positions(Side::A).zip(view.positions(Side::B)).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
}

fn force(world: &World, id: AttachmentId) -> DVec3 {
    world.attachment(id).unwrap().force().as_dvec3()
}
