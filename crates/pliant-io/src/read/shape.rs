//! A rigid body's `shape`, or one of its `shapes`.

use pliant::glam::{Mat3, Vec3};
use pliant::{Pose, Shape, math};

use super::common;
use super::meshes::{MeshSource, Meshes};
use crate::document::{Table, Value};
use crate::error::Result;

/// A shear below this share of the scale is rounding, from a turn by a right angle.
const SHEAR_TOLERANCE: f32 = 1e-5;

#[derive(Clone, Copy)]
enum Kind {
    Sphere,
    Box,
    Capsule,
    Plane,
    Convex,
    Mesh,
}

const KINDS: [(&str, Kind); 6] = [
    ("sphere", Kind::Sphere),
    ("box", Kind::Box),
    ("capsule", Kind::Capsule),
    ("plane", Kind::Plane),
    ("convex", Kind::Convex),
    ("mesh", Kind::Mesh),
];

/// The shape and its pose in its body, with the body's scale baked into both.
pub(super) fn read(table: &Table, scale: Vec3, meshes: &mut Meshes) -> Result<(Shape, Pose)> {
    let shape = match table.require::<Value>("type")?.keyword(&KINDS)? {
        Kind::Sphere => Shape::sphere(table.require("radius")?),
        Kind::Box => Shape::cuboid(table.require::<[f32; 3]>("size")?),
        Kind::Capsule => Shape::capsule(table.require("radius")?, table.require("length")?),
        Kind::Plane => Ok(Shape::plane()),
        kind @ (Kind::Convex | Kind::Mesh) => {
            let file: Value = table.require("mesh")?;
            let mesh = file.check(meshes.get(&MeshSource::read(table, &file)?))?;
            match kind {
                Kind::Convex => Shape::convex_hull(mesh.positions()),
                _ => Shape::triangle_mesh(mesh.positions(), mesh.triangles()),
            }
        }
    };
    let (shape, pose) = (table.check(shape)?, common::pose(table, Pose::IDENTITY)?);
    if scale == Vec3::ONE {
        return Ok((shape, pose));
    }
    let own_scale = along_own_axes(scale, &pose).ok_or_else(|| {
        table
            .error("the body's uneven scale would shear this shape; scale it evenly, or turn the shape by right angles")
    })?;
    Ok((table.check(shape.scaled(own_scale))?, Pose { translation: pose.translation * scale.as_dvec3(), ..pose }))
}

/// A body's scale as one of its shapes sees it, unless that is more than a scale.
fn along_own_axes(scale: Vec3, pose: &Pose) -> Option<Vec3> {
    let turn = math::to_matrix(pose.rotation);
    let seen = turn.transpose() * Mat3::from_diagonal(scale) * turn;
    // Picking from the scale's own numbers keeps equal ones equal, as round shapes need.
    let along = |axis: Vec3| scale[axis.abs().max_position()];
    let own = Vec3::new(along(turn.x_axis), along(turn.y_axis), along(turn.z_axis));
    seen.abs_diff_eq(Mat3::from_diagonal(own), SHEAR_TOLERANCE * scale.abs().max_element()).then_some(own)
}
