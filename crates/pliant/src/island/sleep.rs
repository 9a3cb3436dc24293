//! Falling asleep and waking. Both happen to whole islands.

use pliant_schedule::Context;

use super::Islands;
use crate::Actors;
use crate::actor::{Actor, component};
use crate::attachment::Attachments;
use crate::body::Body;
use crate::deformable::Home;
use crate::joint::Joints;
use crate::pair::Pairs;
use crate::recording::Command;
use crate::settings::Settings;

/// For how many seconds all of an island must be still before it sleeps: longer than a swing lingers at its turn.
const SLEEP_DELAY: f32 = 0.5;

/// Wakes all that is linked to the actors that were woken between steps.
pub(crate) fn wake(context: &Context) {
    let actors = context.write::<Actors>();
    // Here, so that a recording has what a user's jobs do on the right side of the step.
    actors.journal.note(|| Command::Run(*context.read()));
    spread_waking(actors, context.write(), context.read(), context.read());
}

/// Wakes the sleepers that something has come up against, and all that is linked to them.
pub(crate) fn wake_touched(context: &Context) {
    let (actors, pairs) = (context.write::<Actors>(), context.write::<Pairs>());
    let activity = &actors.activity;
    let is_sleeper = |actor| activity.is_simulated(actor) && !activity.is_awake(actor);
    pairs.choose(context.workers(), |pair| pair.linked && pair.actors.into_iter().any(is_sleeper));
    pairs.for_each_chosen(|pair| pair.actors.into_iter().for_each(|actor| actors.activity.disturb(actor)));
    // The pairs that this activates need no narrow phase: neither side has moved since their last.
    spread_waking(actors, pairs, context.read(), context.read());
}

fn spread_waking(
    Actors { ecs, colliders, activity, .. }: &mut Actors,
    pairs: &mut Pairs,
    joints: &Joints,
    attachments: &Attachments,
) {
    while let Some(id) = activity.next_stirred() {
        let actor = component::<Actor>(ecs, id);
        for &own in &actor.colliders {
            for other in colliders.partners(own) {
                if let Some(pair) = pairs.activate([own, other]).filter(|pair| pair.linked) {
                    pair.actors.into_iter().for_each(|actor| activity.disturb(actor));
                }
            }
        }
        actor.joints.iter().flat_map(|&joint| joints[joint].actors()).for_each(|actor| activity.disturb(actor));
        actor.attachments.iter().flat_map(|&bond| attachments[bond].actors()).for_each(|actor| activity.disturb(actor));
    }
}

/// Puts to sleep the islands that have been still for long enough, and the static and kinematic bodies that did not move.
pub(crate) fn sleep(context: &Context) {
    let (islands, actors) = (context.read::<Islands>(), context.write::<Actors>());
    let allowed = context.read::<Settings>().sleep;
    for island in islands.as_slice().iter().filter(|island| allowed && !island.restless) {
        if island.members.iter().all(|&member| actors.activity.rested(member) >= SLEEP_DELAY) {
            for &member in &island.members {
                actors.activity.put_to_sleep(member);
                if let Ok(body) = actors.get_mut::<Body>(member) {
                    body.halt();
                } else if let Ok(Home(Some(deformable))) = actors.get_mut(member) {
                    deformable.halt();
                }
            }
        }
    }
    let activity = &mut actors.activity;
    for index in 0..activity.awake().len() {
        let id = activity.awake()[index];
        if !activity.is_simulated(id) && activity.rested(id) > 0.0 {
            activity.put_to_sleep(id);
        }
    }
    let fell_asleep = activity.drop_sleepers();
    context.write::<Pairs>().deactivate(activity, fell_asleep);
}
