//! Finds the patches of two surfaces whose boxes meet, around the points that have new paths.

use pliant_simd::{LANES, Lanes, kernel};

use super::search::Search;
use crate::deformable::bounds::lanes;
use crate::deformable::moving::{MovingSurface, Since};

/// Joined patches cannot touch while their normals span less than a half turn. This is that span, in radians, less some
/// room for points that stray within their margins.
const FLAT_SPAN: f32 = 2.6;

/// The same for three patches in a row, where each two are tested on their own.
const BRIDGED_SPAN: f32 = 2.2;

/// Groups of patches at even steps. Folds lie close together, so stripes share them out more evenly than runs would.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stripe {
    pub first: usize,
    pub step: usize,
}

kernel!(
    /// Lists the pairs of patches that need a closer look. `groups` is scratch space.
    pub(super) fn patch_pairs = patch_pairs_lanes(
        search: Search<'_>,
        stripe: Stripe,
        groups: &mut Vec<usize>,
        pairs: &mut Vec<[u32; 2]>,
    )
);

#[inline(always)]
fn patch_pairs_lanes<L: Lanes>(search: Search<'_>, stripe: Stripe, groups: &mut Vec<usize>, pairs: &mut Vec<[u32; 2]>) {
    let Search { a, b, own, reach } = search;
    around_strays::<L>([a, b], reach, stripe, groups, |i, j| {
        // Two that have both strayed are found from either.
        if !own {
            pairs.push([i, j]);
        } else if !(j < i && a.patch_has_strayed(j) || is_flat(a.moving, i.min(j), i.max(j))) {
            pairs.push([i.min(j), i.max(j)]);
        }
    });
    if !own && !a.all_strayed() {
        around_strays::<L>([b, a], reach, stripe, groups, |j, i| {
            pairs.extend((!a.patch_has_strayed(i)).then_some([i, j]))
        });
    }
}

/// Visits each strayed patch of `from` with each patch of `to` that it may meet.
#[inline(always)]
fn around_strays<L: Lanes>(
    [from, to]: [Since<'_>; 2],
    reach: f32,
    stripe: Stripe,
    groups: &mut Vec<usize>,
    mut visit: impl FnMut(u32, u32),
) {
    let (own, others) = (&from.moving.boxes, &to.moving.boxes);
    let [own_count, other_count] = [from, to].map(|side| side.moving.surface.patches.len());
    for group in (stripe.first..own.patches.len()).step_by(stripe.step) {
        let patches = (group * LANES) as u32..own_count.min((group + 1) * LANES) as u32;
        if !patches.clone().any(|patch| from.patch_has_strayed(patch)) {
            continue;
        }
        let bounds = own.groups[group / LANES].lane(group % LANES, reach);
        groups.clear();
        for (block, boxes) in others.groups.iter().enumerate() {
            groups.extend(lanes(boxes.meeting::<L>(&bounds)).map(|lane| block * LANES + lane));
        }
        // Idle lanes meet nothing, unless a number has overflowed.
        groups.retain(|&group| group < others.patches.len());
        let mut near = 0;
        for &other in &*groups {
            near |= own.patches[group].meeting::<L>(&others.groups[other / LANES].lane(other % LANES, reach));
        }
        for patch in lanes(near).map(|lane| patches.start + lane as u32) {
            if patch >= patches.end || !from.patch_has_strayed(patch) {
                continue;
            }
            let bounds = own.of(patch, reach);
            for &group in &*groups {
                for lane in lanes(others.patches[group].meeting::<L>(&bounds)) {
                    if group * LANES + lane < other_count {
                        visit(patch, (group * LANES + lane) as u32);
                    }
                }
            }
        }
    }
}

/// Whether two patches of one surface, the earlier first, are joined and too flat to touch.
#[inline]
fn is_flat(moving: &MovingSurface, first: u32, second: u32) -> bool {
    let span = |a: u32, b: u32| moving.cones[a as usize].span_with(&moving.cones[b as usize]);
    let mut neighbors = moving.surface.neighbors.of(first).iter();
    neighbors.find(|neighbor| neighbor.patch == second).is_some_and(|neighbor| match neighbor.bridge {
        None => span(first, second) < FLAT_SPAN,
        Some(bridge) => {
            [(first, second), (first, bridge), (bridge, second)].iter().all(|&(a, b)| span(a, b) < BRIDGED_SPAN)
        }
    })
}
