//! Actors' counts and properties, in words.

use pliant::{BodyKind, BodyRef, CharacterRef, ClothRef, DeformableRef, ShapeRef, SoftBodyRef};

type Facts = Vec<(&'static str, String)>;

/// More shapes than this are only counted.
const LISTED_SHAPES: usize = 8;

pub(super) fn body(body: &BodyRef) -> Facts {
    let name =
        |shape: ShapeRef| format!("{}{}", shape.shape().name(), if shape.is_trigger() { " (trigger)" } else { "" });
    let shapes = match body.shapes().len() {
        count if count > LISTED_SHAPES => count.to_string(),
        _ => body.shapes().map(name).collect::<Vec<_>>().join(", "),
    };
    let mut filters: Vec<_> = body.shapes().map(|shape| [shape.filter().group(), shape.filter().mask()]).collect();
    filters.sort_unstable();
    filters.dedup();
    let mut facts = vec![("shapes", shapes)];
    facts.extend(
        filters.iter().take(LISTED_SHAPES).map(|[group, mask]| ("group, mask", format!("{group:#x}, {mask:#x}"))),
    );
    if body.kind() == BodyKind::Dynamic {
        facts.extend([("mass", measure(body.mass(), "kg")), ("damping", measure(body.damping().0, "/s"))]);
    }
    facts
}

pub(super) fn character(character: &CharacterRef) -> Facts {
    vec![("bones", character.bones().len().to_string()), ("colliders", character.collider_poses().len().to_string())]
}

pub(super) fn cloth(cloth: &ClothRef) -> Facts {
    let (fabric, mut facts) = (cloth.fabric(), deformable(cloth));
    facts.extend([
        ("particles", fabric.particle_count().to_string()),
        ("triangles", fabric.triangles().len().to_string()),
        ("welding", fabric.report().to_string()),
        ("thickness", measure(cloth.thickness(), "m")),
        ("drag, lift", format!("{}, {}", cloth.drag(), cloth.lift())),
        ("tethers", switch(cloth.tethers())),
        ("self-collision", switch(cloth.self_collision())),
    ]);
    let springs = cloth.stiffness();
    match cloth.shell() {
        Some(shell) => facts.extend(elasticity(shell.youngs_modulus, shell.poisson_ratio)),
        None => facts.extend([
            ("constraints", fabric.rest_values().len().to_string()),
            ("vertical stiffness", measure(springs.vertical, "N/m")),
            ("horizontal stiffness", measure(springs.horizontal, "N/m")),
            ("shear stiffness", measure(springs.shear, "N/m")),
            ("bend stiffness", measure(springs.bend, "N/m")),
        ]),
    }
    facts
}

pub(super) fn soft_body(body: &SoftBodyRef) -> Facts {
    let (mesh, mut facts) = (body.mesh(), deformable(body));
    facts.extend([
        ("tetrahedra", mesh.simulation_mesh().tetrahedra().len().to_string()),
        ("colliding tetrahedra", mesh.collision_mesh().tetrahedra().len().to_string()),
        ("density", measure(body.density(), "kg/m³")),
        ("self-collision", switch(body.self_collision())),
    ]);
    facts.extend(elasticity(body.youngs_modulus(), body.poisson_ratio()));
    facts
}

fn deformable(deformable: &DeformableRef) -> Facts {
    vec![
        ("vertices", deformable.vertex_count().to_string()),
        ("pins", deformable.pins().count().to_string()),
        ("mass", measure(deformable.mass(), "kg")),
        ("damping", measure(deformable.damping(), "/s")),
    ]
}

fn elasticity(youngs_modulus: f32, poisson_ratio: f32) -> [(&'static str, String); 2] {
    [("Young's modulus", measure(youngs_modulus, "Pa")), ("Poisson ratio", poisson_ratio.to_string())]
}

fn switch(on: bool) -> String {
    if on { "on" } else { "off" }.into()
}

fn measure(value: f32, unit: &str) -> String {
    format!("{} {unit}", rounded(value.into()))
}

/// To four significant digits.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}
