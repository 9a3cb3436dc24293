//! Soft bodies and finite-element cloth.

mod changes;
mod embedding;
mod materials;
mod shells;
mod steady;

use pliant::glam::DVec3;
use pliant::{Law, SoftBody, SoftBodyId, SoftMesh, World};

const LAWS: [Law; 2] = [Law::Corotational, Law::NeoHookean];

fn cube(side: f32, cells: u32) -> SoftMesh {
    SoftMesh::cuboid([side; 3], [cells; 3]).unwrap()
}

/// A bar of one metre that does not narrow, and hangs from the origin by its top. Vertex 0 is at its foot.
fn bar(modulus: f32) -> SoftBody {
    let body = SoftBody::new(&SoftMesh::cuboid([0.1, 1.0, 0.1], [1, 10, 1]).unwrap()).position([0.0, -0.5, 0.0]);
    body.youngs_modulus(modulus).poisson_ratio(0.0).damping(20.0).pin_where(|[_, y, _]| y > 0.499)
}

/// How much longer the [`bar`] has become.
fn extension(world: &World, bar: SoftBodyId) -> f64 {
    let positions = positions(world, bar);
    -1.0 - [0, 1, 22, 23].iter().map(|&foot| positions[foot].y).sum::<f64>() / 4.0
}

fn positions(world: &World, body: SoftBodyId) -> Vec<DVec3> {
    world.soft_body(body).unwrap().positions().collect()
}
