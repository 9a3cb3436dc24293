//! Finds the contact points of pairs of solids.
//!
//! Points are *speculative*: they are made across any gap that may close in this step, and the solver lets the gap
//! close and no more. That stops a body at any speed, but it treats the other shape as an endless plane, so a fast body
//! would also hit what it merely passes. Whenever such a plane would stop a body, a sweep of the true shapes decides.

use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use pliant_collision::{Impact, Manifold, Placed, collide, time_of_impact};
use pliant_geometry::math;
use pliant_schedule::Context;

use super::patch::{self, Patch};
use super::{PAIRS_PER_TASK, Pair, Pairs, Rigid};
use crate::collider::{MARGIN, Solid};
use crate::{Actors, PairFlags, Pose, ShapeKind};

/// How far two shapes may move before their points are found anew, as a share of the smaller one's size.
const REUSE_DISTANCE: f32 = 0.005;
/// A pass that sinks less deep than this share of the smaller size is no hit: seams between floor tiles are that high.
const GRAZE_DEPTH: f32 = 0.015;

/// One task's working memory.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    manifolds: Vec<Manifold>,
    old: Vec<Patch>,
}

pub(crate) fn narrow(context: &Context) {
    let (colliders, Pairs { active, scratch, .. }) = (&context.read::<Actors>().colliders, context.write());
    scratch.resize_with(scratch.len().max(active.len().div_ceil(PAIRS_PER_TASK)), Mutex::default);
    context.workers().for_each_chunk_mut(active, PAIRS_PER_TASK, |first, pairs| {
        let scratch = &mut *scratch[first / PAIRS_PER_TASK].lock().unwrap_or_else(PoisonError::into_inner);
        for pair in pairs {
            match colliders.solids(pair.colliders) {
                Some(solids) if pair.has(PairFlags::TRIGGER) => pair.touching = !pair.reported && is_crossed(solids),
                Some(solids) => pair.update(solids, scratch),
                // A deformable's touches are found in its island, even if they are only reported.
                None => pair.linked = pair.verdict.flags() != PairFlags::NONE && !pair.has(PairFlags::TRIGGER),
            }
        }
    });
}

/// Whether one shape is so fast that it may pass right through the other within the step, and will meet it.
fn is_crossed([a, b]: [&Solid; 2]) -> bool {
    let size = math::min(a.size, b.size);
    a.travel.distance(b.travel) > size && first_touch([a, b], 0.0).is_some()
}

/// When the shapes meet if they keep their velocities. Gravity is left out: it would sink all that rests.
fn first_touch(solids: [&Solid; 2], depth: f32) -> Option<Impact> {
    let [a, b] = solids.map(|solid| solid.sweep(solid.travel - solid.fall, solid.turn));
    time_of_impact(&a, &b, depth)
}

impl Pair {
    #[inline]
    fn update(&mut self, [a, b]: [&Solid; 2], scratch: &mut Scratch) {
        let (odometer, advance) = (a.odometer + b.odometer, a.advance + b.advance);
        let solved = self.has(PairFlags::SOLVE_CONTACTS);
        if odometer < self.rigid.expiry && advance <= self.rigid.calm {
            return;
        }
        let size = math::min(a.size, b.size);
        self.rigid.size = size;
        let plain = self.rigid.search([a, b], solved, scratch);
        // Only the solver keeps the gaps of old points up to date.
        self.rigid.expiry = if solved && plain { odometer + f64::from(REUSE_DISTANCE * size) } else { 0.0 };
        self.rigid.calm = advance + REUSE_DISTANCE * size;
        self.linked = solved && !self.rigid.patches.is_empty();
        if !solved {
            self.touching = self.rigid.patches.iter().any(|patch| patch.touches(size));
        }
    }
}

impl Rigid {
    /// Finds the patches anew, and tells whether they stem from the present poses alone.
    fn search(&mut self, [a, b]: [&Solid; 2], solved: bool, Scratch { manifolds, old }: &mut Scratch) -> bool {
        let distance = a.pivot.distance(b.pivot) as f32;
        let swing = a.swing(a.turn, distance + b.reach) + b.swing(b.turn, distance + a.reach);
        // Two bodies that fall together close in on each other if the lower one is stopped.
        let stopped = math::min(math::min(a.travel.length(), b.travel.length()), self.size);
        let margin = MARGIN * self.size + swing + stopped + a.travel.distance(b.travel);
        manifolds.clear();
        collide(a.placed(), b.placed(), margin, manifolds);

        let (closing, depth) = ((b.travel - b.fall) - (a.travel - a.fall), GRAZE_DEPTH * self.size);
        let gap =
            |manifold: &Manifold| manifold.points().iter().map(|point| point.separation).fold(f32::MAX, math::min);
        let stops =
            |manifold: &Manifold| gap(manifold) > 0.0 && gap(manifold) + manifold.normal.dot(closing) < -2.0 * depth;
        let has_plane = [a, b].iter().any(|solid| matches!(solid.shape.kind(), ShapeKind::Plane));
        let doubtful = solved && !has_plane && manifolds.iter().any(stops);
        let mut share = 0.0;
        if doubtful {
            match first_touch([a, b], depth) {
                None => manifolds.retain(|manifold| !stops(manifold)),
                // Seen from afar, a glancing blow looks head-on. So the points are found where the shapes meet.
                Some(impact) if manifolds.iter().all(|manifold| gap(manifold) > MARGIN * self.size) => {
                    share = impact.fraction;
                    let ahead = Pose::new(b.pose.translation + (closing * share).as_dvec3(), b.pose.rotation);
                    manifolds.clear();
                    collide(a.placed(), Placed::new(&b.shape, ahead), margin, manifolds);
                }
                Some(_) => {}
            }
        }

        old.clear();
        old.append(&mut self.patches);
        let (lead, carried) = (closing * share, if share > 0.0 { a.travel * share } else { Vec3::ZERO });
        self.patches.extend(manifolds.iter().map(|manifold| Patch::new(manifold, [a.pivot, b.pivot], lead, carried)));
        patch::inherit(&mut self.patches, old);
        !doubtful
    }
}
