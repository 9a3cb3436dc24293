//! Warnings about light actors that are tied to far heavier ones.

use pliant::{ActorId, Side, World};

use super::Loader;

/// Past this, holding the heavier actor up takes many times the usual substeps, and one mass is probably a slip.
const MASS_RATIO: f32 = 1e4;

pub(super) fn warn(loader: &mut Loader) {
    let (scene, world) = (&loader.scene, &loader.scene.world);
    let joints = world.joints().into_iter().filter_map(|id| world.joint(id).ok());
    let joints = joints.map(|joint| [Some(joint.bodies().0), joint.bodies().1].map(|body| body.map(ActorId::from)));
    let attachments = scene.attachments().filter_map(|(_, id)| world.attachment(id).ok());
    let pairs = joints.chain(attachments.map(|attachment| [Side::A, Side::B].map(|side| attachment.actor(side))));
    let weighed = pairs.filter_map(|pair| {
        let [a, b] = pair.map(|actor| Some((mass(world, actor?)?, scene.names.number_of(actor?)?)));
        let (light, heavy) = if a?.0 < b?.0 { (a?, b?) } else { (b?, a?) };
        Some((heavy.0 / light.0, light.1, heavy.1))
    });
    if let Some((ratio, light, heavy)) = weighed.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|worst| worst.0 > MASS_RATIO)
    {
        let advice = format!(
            "it is tied to `{}`, which is {ratio:.0} times as heavy, so it may stretch or step slowly; check both \
             masses, or make the heavy one kinematic",
            scene.actors()[heavy].name
        );
        loader.warn(loader.actor_tables[light].place(), advice);
    }
}

/// In kg, if forces move it.
fn mass(world: &World, actor: ActorId) -> Option<f32> {
    let mass = match world.as_body(actor) {
        Some(body) => world.body(body).ok()?.mass(),
        None => world.deformable(actor).ok()?.mass(),
    };
    mass.is_finite().then_some(mass)
}
