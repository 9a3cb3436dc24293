//! One part of a search, which a thread can do alone.

use pliant_simd::Simd;

use super::patches::{Stripe, patch_pairs};
use super::screen::{Screen, Test, screen};
use super::search::{Search, feature_pairs};
use super::solids::solid_pairs;
use super::{Candidate, MEETINGS, Sides, clearance, is_searched_at_once};

/// A surface gets a share for this many patches: some ten microseconds of work in a fold.
const PATCHES_PER_SHARE: usize = 32;

/// More shares would only cost memory.
const MOST_SHARES: usize = 64;

/// Pairs of patches whose features are screened together, while they are in the first cache.
const PAIRS_PER_SCREEN: usize = 16;

/// A part of a [`SurfacePair`](super::SurfacePair)'s search.
#[derive(Clone, Debug, Default)]
pub struct Share {
    stripe: Stripe,
    groups: Vec<usize>,
    patches: Vec<[u32; 2]>,
    boxed: [Vec<Candidate>; 3],
    /// For each kind of meeting, with their thicknesses.
    pub(super) found: [Vec<Candidate>; 3],
}

impl Share {
    /// Divides a search among the first of `shares`, by the surfaces alone.
    pub(super) fn deal<'a>(shares: &'a mut Vec<Self>, search: Search<'_>) -> &'a mut [Self] {
        let patches = search.a.moving.surface.patches.len().min(search.b.moving.surface.patches.len());
        let count = (patches / PATCHES_PER_SHARE).clamp(1, MOST_SHARES);
        shares.resize_with(count.max(shares.len()), Self::default);
        shares.iter_mut().zip(0..count).for_each(|(share, first)| share.stripe = Stripe { first, step: count });
        &mut shares[..count]
    }

    pub(super) fn search(&mut self, simd: Simd, search: Search<'_>) {
        let (a, b) = (search.a.moving, search.b.moving);
        let clearance = clearance(a, b);
        self.patches.clear();
        self.found.iter_mut().for_each(Vec::clear);
        patch_pairs(simd, search, self.stripe, &mut self.groups, &mut self.patches);
        if self.patches.is_empty() {
            return;
        }
        if is_searched_at_once(a, b) {
            solid_pairs(simd, [a, b], &clearance, &mut self.patches, &mut self.found);
        } else {
            self.search_paths(simd, search);
        }
        for (meeting, found) in MEETINGS.into_iter().zip(&mut self.found) {
            let sides = Sides::new(meeting, a, b);
            found.retain_mut(|candidate| {
                let thickness =
                    if search.own { sides.own_thickness(candidate, &clearance) } else { Some(clearance.thickness) };
                thickness.map(|thickness| candidate.thickness = thickness).is_some()
            });
        }
    }

    fn search_paths(&mut self, simd: Simd, search: Search<'_>) {
        for patches in self.patches.chunks(PAIRS_PER_SCREEN) {
            self.boxed.iter_mut().for_each(Vec::clear);
            feature_pairs(simd, search, patches, &mut self.boxed);
            for ((meeting, boxed), found) in MEETINGS.into_iter().zip(&self.boxed).zip(&mut self.found) {
                let sides = Sides::new(meeting, search.a.moving, search.b.moving);
                let setup = sides.screen(Test::Within(search.reach));
                screen(
                    simd,
                    Screen { first: sides.first.paths(), second: sides.second.paths(), ..setup },
                    boxed,
                    found,
                );
            }
        }
    }
}
