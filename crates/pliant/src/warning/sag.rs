//! Cloth that too few substeps have left stretched.

use pliant_fabric::PhaseKind;

use super::{Concern, Warning};
use crate::deformable::Deformable;
use crate::{ClothId, World};

/// The mean strain at which inextensible cloth is plainly stretched.
const SAG: f32 = 0.03;

/// A cloth is measured at about so many edges each way.
const SAMPLES: usize = 128;

/// The oldest such cloth.
pub(super) fn find(world: &World) -> Option<Warning> {
    world.actors.activity.awake().iter().find_map(|&actor| Some(sag(world, ClothId(actor))?.about(actor)))
}

fn sag(world: &World, id: ClothId) -> Option<Concern> {
    let cloth = world.cloth(id).ok()?;
    let (own, springs) = (&*cloth.deformable, cloth.stiffness());
    let substeps = world.substeps().unwrap_or(u32::MAX).min(own.max_substeps);
    let is_inextensible = cloth.shell().is_none() && springs.vertical.min(springs.horizontal).is_infinite();
    // What is blended with its skin is not shown as it was solved.
    let is_suspect = substeps < u32::MAX && is_inextensible && !own.wear.as_ref().is_some_and(|wear| wear.is_blended());
    let stretch = is_suspect.then(|| mean_stretch(own, cloth.fabric()))?;
    (stretch > SAG).then_some(Concern::TooFewSubsteps { substeps, stretch })
}

/// Along the way, vertical or horizontal, in which it is greater.
fn mean_stretch(own: &Deformable, fabric: &crate::Fabric) -> f32 {
    let (pairs, rests) = (fabric.indices().as_chunks::<2>().0, fabric.rest_values());
    let along = |kind| {
        let phases = fabric.phases().iter().filter(|phase| phase.kind == kind);
        let edges = phases.flat_map(|phase| fabric.set_range(phase.set)).flatten();
        // An odd stride, so as not to keep to one row or column of a grid.
        let (length, rest) = edges.step_by((fabric.particle_count() / SAMPLES) | 1).fold((0.0, 0.0), |sums, edge| {
            let [a, b] = pairs[edge].map(|particle| own.position(particle));
            (sums.0 + rests[edge].max(a.distance(b) as f32), sums.1 + rests[edge])
        });
        if rest > 0.0 { length / rest - 1.0 } else { 0.0 }
    };
    f32::max(along(PhaseKind::Vertical), along(PhaseKind::Horizontal))
}
