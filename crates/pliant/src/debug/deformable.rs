//! The layers of cloths and soft bodies.

use glam::DVec3;
use pliant_fabric::PhaseKind;

use super::{Layer, Pen, heat};
use crate::{ActorId, ClothRef, DeformableRef, Side, SoftBodyRef, World};

/// The strain at which the heat scale ends.
const FULL_STRAIN: f32 = 0.1;

pub(super) fn cloth(world: &World, cloth: &ClothRef, layer: Layer, pen: &mut Pen) {
    let fabric = cloth.fabric();
    let by_vertex = |particles: [u32; 2]| particles.map(|particle| fabric.first_vertices()[particle as usize]);
    // A shell is held by its triangles, whatever constraints its fabric has.
    let phase = |kind| fabric.constraints().filter(move |link| link.kind == kind && cloth.shell().is_none());
    let phase = |kind| phase(kind).map(|link| link.particles).collect();
    let pairs: Vec<_> = match layer {
        Layer::Pins => return pins(cloth, pen),
        Layer::Wireframe | Layer::Strain => edges(fabric.triangles().iter().copied()),
        Layer::Vertical => phase(PhaseKind::Vertical),
        Layer::Horizontal => phase(PhaseKind::Horizontal),
        Layer::Shearing => phase(PhaseKind::Shearing),
        Layer::Bending => phase(PhaseKind::Bending),
        Layer::Tethers if cloth.tethers() => {
            let tethers = (0..fabric.particle_count() as u32).cycle().zip(fabric.tether_anchors());
            tethers.filter(|&(held, &anchor)| held != anchor).map(|(held, &anchor)| [held, anchor]).collect()
        }
        Layer::FilteredElements => {
            let triangles = filtered(world, pen.actor, fabric.mesh().triangles().len());
            edges(triangles.into_iter().filter_map(|triangle| fabric.triangle_particles(triangle)))
        }
        _ => return,
    };
    let heats = (layer == Layer::Strain).then(|| (cloth.vertex_strains(), FULL_STRAIN));
    draw(cloth, pairs.into_iter().map(by_vertex), heats, pen);
}

pub(super) fn soft_body(world: &World, body: &SoftBodyRef, layer: Layer, pen: &mut Pen) {
    let (simulated, colliding) = (body.mesh().simulation_mesh(), body.mesh().collision_mesh());
    match layer {
        Layer::Pins => pins(body, pen),
        Layer::Wireframe | Layer::Strain => {
            let heats = (layer == Layer::Strain).then(|| (body.vertex_stresses(), FULL_STRAIN * body.youngs_modulus()));
            draw(body, edges(simulated.tetrahedra().iter().copied()).into_iter(), heats, pen);
        }
        Layer::FilteredElements => {
            let tetrahedra = filtered(world, pen.actor, colliding.tetrahedra().len());
            let pairs = edges(tetrahedra.into_iter().map(|tetrahedron| colliding.tetrahedra()[tetrahedron as usize]));
            if std::ptr::eq(simulated, colliding) {
                draw(body, pairs.into_iter(), None, pen);
            } else if !pairs.is_empty() {
                let positions: Vec<_> = body.collision_positions().collect();
                pairs.iter().for_each(|pair| pen.line(pair.map(|vertex| positions[vertex as usize]), None));
            }
        }
        _ => {}
    }
}

/// `heats` are a value for each vertex, and the value at which the scale ends.
fn draw(
    deformable: &DeformableRef,
    pairs: impl ExactSizeIterator<Item = [u32; 2]>,
    heats: Option<(Vec<f32>, f32)>,
    pen: &mut Pen,
) {
    let positions: Vec<DVec3> = if pairs.len() == 0 { Vec::new() } else { deformable.positions().collect() };
    for [a, b] in pairs {
        if let Some((values, full)) = &heats {
            pen.color = heat::color(0.5 * (values[a as usize] + values[b as usize]) / full);
        }
        pen.edge(&positions, [a, b]);
    }
}

fn pins(deformable: &DeformableRef, pen: &mut Pen) {
    let positions: Vec<_> = deformable.positions().collect();
    deformable.pins().for_each(|vertex| pen.mark(positions[vertex as usize], Some(vertex)));
}

/// Each edge of some triangles or tetrahedra, once.
fn edges<const N: usize>(elements: impl Iterator<Item = [u32; N]>) -> Vec<[u32; 2]> {
    let of = |corners: [u32; N]| (0..N).flat_map(move |i| (0..i).map(move |j| (corners[i], corners[j])));
    let mut edges: Vec<_> = elements.flat_map(of).filter(|(a, b)| a != b).map(|(a, b)| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Those of an actor's `count` elements that any filter names.
fn filtered(world: &World, actor: ActorId, count: usize) -> Vec<u32> {
    let mut elements = Vec::new();
    let ids = world.element_filters_of(actor).unwrap_or_default();
    for filter in ids.into_iter().filter_map(|id| world.element_filter(id).ok()) {
        let sides = [Side::A, Side::B].map(|side| filter.groups(side));
        let has_groups = sides.iter().any(|groups| !groups.counts().is_empty());
        for (groups, _) in sides.into_iter().zip(filter.actors()).filter(|side| has_groups && side.1 == actor) {
            if groups.counts().is_empty() || groups.counts().contains(&0) {
                return (0..count as u32).collect();
            }
            elements.extend(groups.indices());
        }
    }
    elements
}
