//! Finds the features of two patches whose boxes meet, around the points that have new paths.

use pliant_simd::{Lanes, kernel};

use super::{Candidate, MOST_BATCHES};
use crate::deformable::bounds::{Boxes, lanes};
use crate::deformable::contact::Meeting;
use crate::deformable::moving::Since;
use crate::deformable::surface::Batch;

/// The two surfaces of a search; the same one twice for self-collision.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub a: Since<'a>,
    pub b: Since<'a>,
    pub own: bool,
    /// How close, in metres, features must come.
    pub reach: f32,
}

kernel!(
    /// Appends the candidates of each kind of meeting among these pairs of patches.
    pub(super) fn feature_pairs = feature_pairs_lanes(
        search: Search<'_>,
        patches: &[[u32; 2]],
        found: &mut [Vec<Candidate>; 3],
    )
);

#[inline(always)]
fn feature_pairs_lanes<L: Lanes>(search: Search<'_>, patches: &[[u32; 2]], found: &mut [Vec<Candidate>; 3]) {
    let Search { a, b, own, reach } = search;
    let (first, second) = (a.moving, b.moving);
    let all_edges = !first.surface.is_solid() && !second.surface.is_solid();
    for &[i, j] in patches {
        let (patch_a, patch_b) = (&first.surface.patches[i as usize], &second.surface.patches[j as usize]);
        let (a, b) = (Side { since: a, patch: i }, Side { since: b, patch: j });
        let same = own && i == j;
        let matching = Matching { own, same: false, all_edges, reach };
        let faces = std::slice::from_ref;
        let list = &mut found[Meeting::VertexFace as usize];
        matching.run::<L, 1, 3>((a, &patch_a.vertices), (b, faces(&patch_b.faces)), list);
        if !same {
            let list = &mut found[if own { Meeting::VertexFace } else { Meeting::FaceVertex } as usize];
            matching.run::<L, 1, 3>((b, &patch_b.vertices), (a, faces(&patch_a.faces)), list);
        }
        if first.edges_collide && second.edges_collide {
            let list = &mut found[Meeting::EdgeEdge as usize];
            Matching { same, ..matching }.run::<L, 2, 2>((a, &patch_a.edges), (b, &patch_b.edges), list);
        }
    }
}

/// One patch of one surface.
#[derive(Clone, Copy)]
struct Side<'a> {
    since: Since<'a>,
    patch: u32,
}

/// How to match the features of one patch with those of another.
#[derive(Clone, Copy)]
struct Matching {
    /// Both patches are of one surface, so features that share a point are skipped.
    own: bool,
    /// Both lists are the same, so each pair would come twice.
    same: bool,
    /// Edges meet even if neither is sharp.
    all_edges: bool,
    reach: f32,
}

impl Matching {
    #[inline(always)]
    fn run<L: Lanes, const A: usize, const B: usize>(
        self,
        (a, batches_a): (Side<'_>, &[Batch<A>]),
        (b, batches_b): (Side<'_>, &[Batch<B>]),
        found: &mut Vec<Candidate>,
    ) {
        let (bounds_a, bounds_b) =
            (a.since.moving.boxes.of(a.patch, self.reach), b.since.moving.boxes.of(b.patch, self.reach));
        let mut others: [Option<(Boxes, u32)>; MOST_BATCHES] = [None, None, None];
        let any_sharp = |batches: &[Batch<B>]| batches.iter().any(|batch| batch.sharp != 0);
        for batch_a in batches_a {
            if !self.all_edges && batch_a.sharp == 0 && !any_sharp(batches_b) {
                continue;
            }
            let boxes_a = Boxes::of::<L, A>(batch_a, a.since.moving.paths());
            let near_a = boxes_a.meeting::<L>(&bounds_b) & batch_a.used();
            if near_a == 0 {
                continue;
            }
            for (batch_b, other) in batches_b.iter().zip(&mut others) {
                if other.is_none() {
                    let boxes = Boxes::of::<L, B>(batch_b, b.since.moving.paths());
                    let near = boxes.meeting::<L>(&bounds_a) & batch_b.used();
                    *other = Some((boxes, near));
                }
                let Some((boxes_b, near_b @ 1..)) = other else { continue };
                let strayed_b = strayed_lanes(b.since, batch_b, *near_b);
                for lane in lanes(near_a) {
                    let (points, number) = (batch_a.points_of(lane), batch_a.numbers()[lane]);
                    let mut wanted = if a.since.has_strayed(&points) { *near_b } else { strayed_b };
                    if !self.all_edges && batch_a.sharp >> lane & 1 == 0 {
                        wanted &= batch_b.sharp;
                    }
                    if wanted == 0 {
                        continue;
                    }
                    for other in lanes(wanted & boxes_b.meeting::<L>(&boxes_a.lane(lane, self.reach))) {
                        let (others, other) = (batch_b.points_of(other), batch_b.numbers()[other]);
                        let joined = self.own && points.iter().any(|point| others.contains(point));
                        if !(joined || self.same && number > other) {
                            let points = std::array::from_fn(|at| if at < A { points[at] } else { others[at - A] });
                            found.push(Candidate { points, numbers: [number, other], thickness: 0.0 });
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn strayed_lanes<const N: usize>(since: Since<'_>, batch: &Batch<N>, among: u32) -> u32 {
    if since.all_strayed() {
        return among;
    }
    lanes(among).map(|lane| u32::from(since.has_strayed(&batch.points_of(lane))) << lane).sum()
}
