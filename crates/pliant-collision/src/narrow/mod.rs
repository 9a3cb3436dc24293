//! Contact manifolds between rigid shapes.
//!
//! A pair's normal comes from its shortest gap, or for `boxes` from a quicker test. `spread` widens that to all that
//! touches, mostly by having `clip` cut one face to the other, and `patch` keeps the four points that matter. A `mesh`
//! does the same triangle by triangle.

mod boxes;
mod clip;
mod manifold;
mod mesh;
mod patch;
mod spread;

pub use self::manifold::{ContactPoint, Manifold};
use self::mesh::Terrain;
use self::patch::Patch;
use crate::Placed;
use crate::convex::Core;
use crate::placed::Parts;

/// Lengths under this share of the thinner shape's inner radius do not matter to a contact: 5 mm on a 1 m cube.
const SLOP: f64 = 0.01;

/// Appends the manifolds between two shapes: at most one, unless a shape is a triangle mesh.
///
/// Points up to `margin` metres apart are included, so that a solver can stop shapes before they overlap. Planes and
/// meshes make no contacts with each other, and neither do boxes that only graze rim to rim. The result depends on
/// the arguments alone, and nothing is allocated unless `manifolds` must grow.
pub fn collide(a: Placed<'_>, b: Placed<'_>, margin: f32, manifolds: &mut Vec<Manifold>) {
    let (origin, margin) = (a.pose.translation, f64::from(margin));
    match (&a.parts(origin), &b.parts(origin)) {
        (Parts::One(a), Parts::One(b)) => {
            let mut patch = Patch::new(SLOP * a.girth_with(b));
            match (a.core, b.core) {
                (Core::Cuboid(first), Core::Cuboid(second)) => {
                    boxes::contact(a, b, [first, second], margin, &mut patch)
                }
                _ => spread::contact(a, b, margin, &mut patch),
            }
            manifolds.extend(patch.finish(origin));
        }
        (first @ Parts::One(body), &Parts::Mesh(mesh, frame))
        | (first @ &Parts::Mesh(mesh, frame), Parts::One(body))
            if !matches!(body.core, Core::HalfSpace) =>
        {
            Terrain { mesh, frame, second: matches!(first, Parts::One(_)) }.contact(body, margin, origin, manifolds);
        }
        _ => {}
    }
}
