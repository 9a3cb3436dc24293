//! What one actor is made of: its units, its pins and its mesh.

use std::ops::RangeInclusive;

use pliant_geometry::DisjointSets;

use super::{Concern, Quantity};
use crate::actor::Actor;
use crate::{Aabb, ActorId, ActorKind, CharacterId, ClothId, ClothRef, SoftBodyId, SoftBodyRef, World};

/// In metres, from a ribbon's end to a ship's sail.
const USUAL_SIZES: RangeInclusive<f32> = 0.005..=40.0;
/// In m/s². Earth's is 981 in centimetres, and 386 in inches.
const USUAL_GRAVITY: RangeInclusive<f32> = 0.0..=300.0;
/// In kg/m². Chain mail has 10, and chiffon 30 in grams.
const USUAL_AREA_DENSITIES: RangeInclusive<f32> = 0.0..=25.0;
/// In metres. A mattress has 0.2.
const USUAL_THICKNESSES: RangeInclusive<f32> = 0.0..=0.3;
/// In metres, for a body that moves: up to a ship.
const USUAL_BODY_SIZES: RangeInclusive<f32> = 0.0..=150.0;
/// In Pa. Jelly has some thousands, and steel 200 in GPa.
const USUAL_MODULI: RangeInclusive<f32> = 300.0..=f32::INFINITY;
/// Above this Poisson ratio linear tetrahedra lock: they can hardly keep their volume and still bend.
const LOCKING_RATIO: f32 = 0.495;
/// How far a mesh may reach outside the tetrahedra that carry it, in their size.
const USUAL_OVERHANG: f32 = 2.0;

pub(super) fn gravity(strength: f32) -> Option<Concern> {
    units(Quantity::Gravity, strength, USUAL_GRAVITY)
}

pub(super) fn inspect(world: &World, actor: ActorId, raise: &mut impl FnMut(Concern)) {
    // Attachments and limits may well hold what pins do not.
    let hangs_from_pins = || {
        world.attachments_of(actor).is_ok_and(|attachments| attachments.is_empty())
            && world.actors.deformable_ref(actor).is_ok_and(|own| !own.wear.as_ref().is_some_and(|it| it.has_limits()))
    };
    if let Ok(cloth) = world.cloth(ClothId(actor)) {
        of_cloth(&cloth, hangs_from_pins()).into_iter().flatten().for_each(raise);
    } else if let Ok(body) = world.soft_body(SoftBodyId(actor)) {
        of_soft_body(&body, hangs_from_pins()).into_iter().flatten().for_each(raise);
    } else if let Ok(character) = world.character(CharacterId(actor)) {
        // As it is posed, since an armature may scale what is stored.
        character.skin().and_then(|skin| size(skin.posed(character.joints()))).into_iter().for_each(raise);
    } else if world.kind(actor) == Ok(ActorKind::Dynamic) {
        let Ok(own) = world.actors.get::<Actor>(actor) else { return };
        let width = |&shape| world.actors.colliders.solid(shape).shape.local_bounds().size().max_element();
        let widest = own.colliders.iter().map(width).fold(0.0, f32::max);
        units(Quantity::Size, widest, USUAL_BODY_SIZES).into_iter().for_each(raise);
    }
}

fn of_cloth(cloth: &ClothRef, hangs_from_pins: bool) -> [Option<Concern>; 5] {
    let fabric = cloth.fabric();
    let material = match cloth.shell() {
        Some(shell) => units(Quantity::Modulus, shell.youngs_modulus, USUAL_MODULI),
        None => {
            // The lightest part, since others may carry loads.
            let parts = cloth.deformable.masses.iter().zip(fabric.areas()).filter(|(_, area)| **area > 0.0);
            let least = parts.map(|(mass, area)| mass / area).reduce(f32::min);
            least.and_then(|density| units(Quantity::AreaDensity, density, USUAL_AREA_DENSITIES))
        }
    };
    let is_pinned = hangs_from_pins && fabric.pins().next().is_some();
    [
        size(fabric.rest_positions().iter().copied()),
        material,
        units(Quantity::Thickness, 2.0 * cloth.deformable.skin, USUAL_THICKNESSES),
        fabric.has_empty_pin_region().then_some(Concern::EmptyPinRegion),
        is_pinned.then(|| loose(&fabric.unpinned_pieces())).flatten(),
    ]
}

fn of_soft_body(body: &SoftBodyRef, hangs_from_pins: bool) -> [Option<Concern>; 6] {
    let (mesh, distance) = (body.mesh().simulation_mesh(), body.mesh().overhang());
    let flat = || mesh.flat_tetrahedra();
    let is_pinned = hangs_from_pins && body.pins().next().is_some();
    [
        size(mesh.positions().iter().copied()),
        units(Quantity::Modulus, body.youngs_modulus(), USUAL_MODULI),
        is_pinned.then(|| loose(&unpinned_pieces(body))).flatten(),
        (body.poisson_ratio() > LOCKING_RATIO).then_some(Concern::Locking),
        flat().next().map(|first| Concern::FlatTetrahedra { first, count: flat().count() }),
        (distance > USUAL_OVERHANG * body.mesh().element_size()).then_some(Concern::Overhang { distance }),
    ]
}

/// The first vertex of each piece that holds no pin.
fn unpinned_pieces(body: &SoftBodyRef) -> Vec<u32> {
    let count = body.vertex_count();
    let mut pieces = DisjointSets::new(count);
    for &[first, others @ ..] in body.mesh().simulation_mesh().tetrahedra() {
        others.into_iter().for_each(|other| pieces.join(first, other));
    }
    let mut is_done = vec![false; count];
    body.pins().for_each(|pin| is_done[pieces.root(pin) as usize] = true);
    let used = (0..).zip(body.masses()).filter(|&(_, mass)| mass > 0.0).map(|(vertex, _)| vertex);
    used.filter(|&vertex| !std::mem::replace(&mut is_done[pieces.root(vertex) as usize], true)).collect()
}

fn loose(pieces: &[u32]) -> Option<Concern> {
    Some(Concern::LoosePiece { vertex: *pieces.first()?, pieces: pieces.len() })
}

fn size(points: impl Iterator<Item = impl Into<[f32; 3]>>) -> Option<Concern> {
    units(Quantity::Size, Aabb::from_points(points).size().max_element(), USUAL_SIZES)
}

fn units(quantity: Quantity, value: f32, usual: RangeInclusive<f32>) -> Option<Concern> {
    (!usual.contains(&value)).then_some(Concern::Units { quantity, value })
}
