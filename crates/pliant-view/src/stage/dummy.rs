//! A stand-in for a character that has no skin: its spheres and capsules.

use std::f64::consts::{PI, TAU};

use pliant::CharacterRef;
use pliant_geometry::SurfaceMesh;
use pliant_geometry::glam::DVec3;

/// Vertices around a capsule, and rings along it from pole to pole.
const SIDES: u32 = 12;
const RINGS: u32 = 8;

/// `None` if it has no round collider.
pub(crate) fn mesh(character: &CharacterRef) -> Option<SurfaceMesh> {
    let origin = character.pose().translation;
    let positions: Vec<_> = points(character).map(|point| (point - origin).as_vec3().to_array()).collect();
    let quad = |vertex: u32| {
        let next = vertex - vertex % SIDES + (vertex + 1) % SIDES;
        [vertex, next, next + SIDES, vertex + SIDES]
    };
    let corners = (0..positions.len() as u32).filter(|vertex| vertex / SIDES % RINGS < RINGS - 1);
    SurfaceMesh::from_polygons(positions, corners.map(quad)).ok()
}

/// The mesh's vertices in the world.
pub(crate) fn points(character: &CharacterRef) -> impl Iterator<Item = DVec3> {
    // The character's own axes, so that the facets turn with it.
    let [up, aside] =
        [[0.0, 1.0, 0.0], [0.8, 0.36, 0.48]].map(|axis| character.pose().transform_vector(axis.into()).as_dvec3());
    character.capsules().flat_map(move |capsule| {
        let axis = (capsule.ends[0] - capsule.ends[1]).normalize_or(up);
        let across = aside.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
        (0..RINGS * SIDES).map(move |vertex| {
            let (ring, side) = (vertex / SIDES, vertex % SIDES);
            // The two middle rings are the ends' equators.
            let end = ring / (RINGS / 2);
            let (width, height) = (PI * f64::from(ring - end) / f64::from(RINGS - 2)).sin_cos();
            let (sine, cosine) = (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
            let direction = height * axis + width * (cosine * across + sine * across.cross(axis));
            capsule.ends[end as usize] + f64::from(capsule.radii[end as usize]) * direction
        })
    })
}
