//! Which pairs there are, and what the filter makes of them.

use pliant_filter::Relation;
use pliant_schedule::Context;

use super::Pairs;
use crate::character::Figure;
use crate::collider::{ColliderId, Colliders};
use crate::error::Result;
use crate::joint::Joints;
use crate::material::Materials;
use crate::recording::Command;
use crate::{
    ActorId, Actors, AttachmentId, CombinedMaterial, Decision, ElementFilterId, PairFilter, PairFlags, Reason, Verdict,
    World,
};

/// Updates the broad phase, drops the pairs whose bounds have parted, and puts new ones before the filter.
pub(crate) fn find(context: &Context) {
    find_among(context.write(), context.write(), context.read(), context.read());
}

pub(crate) fn find_among(actors: &mut Actors, pairs: &mut Pairs, materials: &Materials, joints: &Joints) {
    let Actors { colliders, activity, .. } = actors;
    colliders.broad.update();
    for ended in colliders.broad.ended() {
        pairs.remove(ended.users.map(ColliderId::from_user), colliders, activity);
    }
    for begun in colliders.broad.begun() {
        let [a, b] = older_first(begun.users.map(ColliderId::from_user), colliders);
        if colliders[a].actor != colliders[b].actor {
            let verdict = pairs.decide(colliders, joints, [a, b]).verdict;
            pairs.insert([a, b], colliders, verdict, materials.combine(&colliders[a], &colliders[b]));
        }
    }
}

fn older_first([a, b]: [ColliderId; 2], colliders: &Colliders) -> [ColliderId; 2] {
    if colliders[a].serial <= colliders[b].serial { [a, b] } else { [b, a] }
}

impl Pairs {
    /// Asks the filter.
    fn decide(&self, colliders: &Colliders, joints: &Joints, [a, b]: [ColliderId; 2]) -> Decision {
        let (a, b) = (&colliders[a], &colliders[b]);
        let relation = if a.actor == b.actor {
            Relation::SameActor
        } else if joints.separates(a.actor, b.actor) {
            Relation::JointDisablesCollision
        } else {
            Relation::Unrelated
        };
        self.filter.decide(&a.filter, &b.filter, relation)
    }

    /// What holds for two colliders: the filter's answer, unless they were killed while their data were different.
    pub fn decision(&self, colliders: &Colliders, joints: &Joints, ids: [ColliderId; 2]) -> Decision {
        let mut decision = self.decide(colliders, joints, ids);
        if self.get(ids).is_some_and(|pair| pair.verdict == Verdict::Kill) {
            (decision.verdict, decision.reason) = (Verdict::Kill, Reason::Shader(Verdict::Kill));
        }
        decision
    }

    /// Combines every pair's materials again.
    pub fn recombine(&mut self, Actors { colliders, activity, .. }: &mut Actors, materials: &Materials) {
        for pair in self.iter_mut() {
            let material = materials.combine(&colliders[pair.colliders[0]], &colliders[pair.colliders[1]]);
            if std::mem::replace(&mut pair.material, material) != material && pair.linked {
                pair.actors.into_iter().for_each(|actor| activity.disturb(actor));
            }
        }
    }
}

/// Why two actors do or do not collide.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether they push each other apart when they meet.
    pub collides: bool,
    /// The rule that settles it, which displays as a clause.
    pub reason: Reason,
    /// The filter's verdict, with the pair's flags.
    pub verdict: Verdict,
    /// The material that their contact has, or would have.
    pub material: CombinedMaterial,
    /// The shapes that this is about: of compounds, the first two that collide, or else the first two.
    pub shapes: [usize; 2],
    /// The element filters on the two, oldest first. Unless one covers everything, other elements still collide.
    pub element_filters: Vec<ElementFilterId>,
    /// The attachments between the two, oldest first. They do not turn collision off.
    pub attachments: Vec<AttachmentId>,
}

impl World {
    /// Puts a shader of your own in the place of the group-and-mask test, and judges every pair again.
    pub fn set_pair_filter(&mut self, filter: PairFilter) {
        self.pairs.filter = self.actors.journal.listen_to(filter, Command::SetShader);
        let all: Vec<_> = self.pairs.iter().map(|pair| pair.colliders).collect();
        all.into_iter().for_each(|ids| self.judge_again(ids, true));
    }

    /// Puts all of an actor's pairs before the filter again, even those that were killed.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn reset_filtering(&mut self, actor: impl Into<ActorId>) -> Result<()> {
        let actor = actor.into();
        self.actors.journal.note(|| Command::ResetFiltering(actor));
        self.colliders_of(actor)?.into_iter().for_each(|id| self.refilter(id, true));
        Ok(())
    }

    /// Says whether two actors collide, why, and with what material. They need not be near each other.
    ///
    /// # Errors
    ///
    /// If a handle is stale.
    pub fn explain(&self, a: impl Into<ActorId>, b: impl Into<ActorId>) -> Result<Explanation> {
        let all = self.explain_shapes(a, b)?;
        Ok(all.iter().find(|explanation| explanation.collides).unwrap_or(&all[0]).clone())
    }

    /// As [`explain`](Self::explain), for each shape of one actor against each of the other.
    ///
    /// # Errors
    ///
    /// If a handle is stale.
    pub fn explain_shapes(&self, a: impl Into<ActorId>, b: impl Into<ActorId>) -> Result<Vec<Explanation>> {
        let (a, b) = (a.into(), b.into());
        let (first, second, colliders) = (self.colliders_of(a)?, self.colliders_of(b)?, &self.actors.colliders);
        for (own, other) in [(a, b), (b, a)] {
            if self.actors.get::<Figure>(own).is_ok() && !self.kind(other)?.is_deformable() {
                return Err(crate::Error::OnlyFeltByDeformables(own));
            }
        }
        let explain = |ids: [ColliderId; 2]| {
            let (decision, [a, b]) = (self.pairs.decision(colliders, &self.joints, ids), ids.map(|id| &colliders[id]));
            let Decision { verdict, reason, .. } = decision;
            let material = self.materials.combine(a, b);
            let filters = self.pairs.element_filters.between(a.actor, b.actor);
            let is_covered = decision.collides() && filters.is_some_and(|filters| filters.everything());
            Explanation {
                collides: decision.collides() && !is_covered,
                reason: if is_covered { Reason::ElementFilter } else { reason },
                verdict,
                material,
                shapes: [a.part, b.part],
                element_filters: filters.map_or_else(Vec::new, |filters| filters.filters().to_vec()),
                attachments: self.attachments_between(a.actor, b.actor),
            }
        };
        Ok(first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])).map(explain).collect())
    }

    /// Judges a collider's pairs again; the killed ones too if `reset`.
    pub(crate) fn refilter(&mut self, id: ColliderId, reset: bool) {
        let partners: Vec<_> = self.actors.colliders.partners(id).collect();
        partners.into_iter().for_each(|other| self.judge_again([id, other], reset));
    }

    fn judge_again(&mut self, ids: [ColliderId; 2], reset: bool) {
        let Some(mut pair) = self.pairs.take(ids) else { return };
        let Actors { colliders, activity, .. } = &mut self.actors;
        let before = (pair.verdict, pair.material);
        if reset || pair.verdict.is_asked_again_on_change() {
            let verdict = self.pairs.decide(colliders, &self.joints, pair.colliders).verdict;
            // A contact outlives a change in what is reported about it, but not in what it is.
            let nature = |verdict: Verdict| {
                [PairFlags::SOLVE_CONTACTS, PairFlags::TRIGGER].map(|flag| verdict.flags().contains(flag))
            };
            if nature(verdict) != nature(pair.verdict) || !matches!(verdict, Verdict::Keep(_)) {
                self.pairs.part(&mut pair, colliders, activity);
            }
            pair.verdict = verdict;
        }
        pair.material = self.materials.combine(&colliders[ids[0]], &colliders[ids[1]]);
        // Asking for points, as a debugger does, must not change the run.
        let bearing = |verdict: Verdict| verdict.flags().without(PairFlags::CONTACT_POINTS);
        if pair.linked && (bearing(pair.verdict), pair.material) != (bearing(before.0), before.1) {
            pair.actors.into_iter().for_each(|actor| activity.disturb(actor));
        }
        self.pairs.put(pair);
    }
}
