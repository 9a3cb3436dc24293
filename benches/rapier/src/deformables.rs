//! Cloth and soft boxes as Rapier's soft bodies, with the masses and constraints that Pliant gives them.

use std::collections::HashSet;
use std::f32::consts::TAU;

use pliant_fabric::{Constraint, CookOptions, Fabric, PhaseKind};
use pliant_geometry::glam::{DVec3, Vec3};
use pliant_scenes::{Cloth, Setup, SoftBox, Surface};
use rapier3d::prelude::*;

use crate::settings::Settings;

pub fn all(setup: &Setup, settings: &Settings) -> impl Iterator<Item = SoftBodyBuilder> {
    let is_alone = setup.bodies.len() + setup.cloths.len() + setup.soft_boxes.len() == 1;
    let cloths = setup.cloths.iter().map(|it| cloth(it, settings));
    cloths.chain(setup.soft_boxes.iter().map(soft_box)).map(move |mut body| {
        // What can touch nothing need not pay for a collider.
        let collides = !is_alone || body.self_contacts;
        let collider = body.collider_template.take().filter(|_| collides);
        body.collider_template = collider.map(|it| it.density(Setup::DENSITY).friction(Setup::FRICTION));
        if settings.implicit {
            body = body.solver(SoftBodySolver::Fem);
        }
        if let Some(passes) = settings.extra_passes {
            body = body.additional_pgs_iterations(passes);
        }
        body.particle_radius(settings.skin.unwrap_or(Cloth::THICKNESS / 2.0)).can_sleep(false)
    })
}

fn placed(positions: &[[f32; 3]], origin: DVec3, pins: &[u32]) -> SoftBodyBuilder {
    let positions = positions.iter().map(|&position| origin.as_vec3() + Vec3::from(position));
    SoftBodyBuilder::new(positions.collect()).pinned_particles(pins.iter().copied())
}

fn soft_box(soft: &SoftBox) -> SoftBodyBuilder {
    let mesh = soft.mesh();
    let mut masses = vec![0.0; mesh.positions().len()];
    for (corners, volume) in mesh.tetrahedra().iter().zip(mesh.signed_volumes()) {
        corners.iter().for_each(|&corner| masses[corner as usize] += Setup::DENSITY * volume as f32 / 4.0);
    }
    let mut body = placed(mesh.positions(), soft.position, &soft.pins).cells(mesh.tetrahedra().to_vec());
    (body.material.young_modulus, body.material.poisson_ratio) = (soft.youngs_modulus, soft.poisson_ratio);
    body.masses(masses).cell_model(SoftBodyCellModel::Corotational).linear_damping(soft.damping)
}

fn cloth(cloth: &Cloth, settings: &Settings) -> SoftBodyBuilder {
    let options = CookOptions::new().no_welding().pin(cloth.pins.iter().copied());
    let fabric = Fabric::cook(&cloth.surface.mesh(), &options).expect("the scenes' meshes cook");
    let mut body = placed(fabric.rest_positions(), cloth.position, &cloth.pins)
        .masses(fabric.masses(Cloth::AREA_DENSITY).collect())
        .surface(fabric.triangles().to_vec())
        .self_contacts(cloth.self_collision);
    if let Some(frequency) = settings.edge_frequency {
        body.material.edge_softness.natural_frequency = frequency;
    }

    let inverse_masses: Vec<_> = fabric.inverse_masses(Cloth::AREA_DENSITY).collect();
    for (kind, ends) in edges(&fabric, &cloth.surface, &body) {
        if kind == PhaseKind::Bending {
            // Rapier takes a spring's frequency, not its stiffness.
            let inverse_mass: f32 = ends.iter().map(|&end| inverse_masses[end as usize]).sum();
            let spring = SpringCoefficients::new((Cloth::BEND_STIFFNESS * inverse_mass).sqrt() / TAU, 1.0);
            body.edge_softness.push((body.edges.len() as u32, spring));
        }
        body.edges.push(ends);
    }
    if settings.tethers {
        let tethers = (0..).zip(fabric.tether_anchors()).take(fabric.particle_count());
        for (particle, &pin) in tethers.filter(|&(particle, &pin)| particle != pin) {
            body.tension_only_edges.push(body.edges.len() as u32);
            body.edges.push([pin, particle]);
        }
    }
    body
}

/// The fabric's constraints: sides, then diagonals, then bending, each in the order of their particles.
///
/// Pliant adds a second diagonal where two triangles make a rectangle. Rapier is spared those.
fn edges(fabric: &Fabric, surface: &Surface, body: &SoftBodyBuilder) -> Vec<(PhaseKind, [u32; 2])> {
    let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let sides: HashSet<_> = body.surface_edges().into_iter().map(sorted).collect();
    let is_wanted = |&(kind, ends): &(PhaseKind, [u32; 2])| {
        kind != PhaseKind::Shearing || matches!(surface, Surface::Grid(_)) || sides.contains(&ends)
    };
    let named = |Constraint { kind, particles, .. }| (kind, sorted(particles));
    let mut edges: Vec<_> = fabric.constraints().map(named).filter(is_wanted).collect();
    edges.sort_by_key(|&(kind, ends)| (kind == PhaseKind::Bending, kind == PhaseKind::Shearing, ends));
    edges
}
