//! Finds the features of two surfaces whose boxes meet, around the points that have new paths.
//!
//! A feature has one box at the start of the window and one at its end. Two features are apart if one axis parts them
//! at both moments, so things that move together cost no more than things at rest.

use pliant_geometry::{Aabb, math};
use pliant_simd::{Block, LANES, Lanes, Mask, Row, Rows, Vec3, kernel};

use super::Candidate;
use crate::deformable::contact::Meeting;
use crate::deformable::moving::{PatchBounds, Since};
use crate::deformable::surface::Batch;

/// Joined patches cannot touch while their normals span less than a half turn (Volino and Magnenat-Thalmann 1994).
/// This is that span, in radians, less some room for points that stray within their margins.
const FLAT_SPAN: f32 = 2.6;

/// The two surfaces of a search; the same one twice for self-collision.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub a: Since<'a>,
    pub b: Since<'a>,
    pub own: bool,
    /// How close, in metres, features must come.
    pub reach: f32,
}

impl Search<'_> {
    /// Lists the pairs of patches that need a closer look.
    pub fn patch_pairs(&self, pairs: &mut Vec<[u32; 2]>) {
        let (first, second) = (self.a.moving, self.b.moving);
        first.tree.overlapping_pairs(&second.tree, self.reach, |i, j| {
            let (a, b) = (&first.patches[i as usize], &second.patches[j as usize]);
            let strayed = self.a.patch_has_strayed(i) || self.b.patch_has_strayed(j);
            if !strayed || (self.own && i > j) || apart(&a.boxes, &b.boxes, self.reach) {
                return;
            }
            if !(self.own && first.surface.neighbors.of(i).contains(&j) && flat(a, b)) {
                pairs.push([i, j]);
            }
        });
    }
}

fn apart(a: &[Aabb; 2], b: &[Aabb; 2], reach: f32) -> bool {
    let beyond = |a: &[Aabb; 2], b: &[Aabb; 2]| {
        let (start, end) = (a[0].min - b[0].max, a[1].min - b[1].max);
        (0..3).any(|axis| math::min(start[axis], end[axis]) > reach)
    };
    beyond(a, b) || beyond(b, a)
}

fn flat(a: &PatchBounds, b: &PatchBounds) -> bool {
    let between = libm::acosf(math::clamp(a.axis.dot(b.axis), -1.0, 1.0));
    math::max(a.spread + between + b.spread, 2.0 * math::max(a.spread, b.spread)) < FLAT_SPAN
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

/// The most batches of one kind in a patch: its triangles may share no vertex or edge.
const MOST_BATCHES: usize = 3;

impl Matching {
    #[inline(always)]
    fn run<L: Lanes, const A: usize, const B: usize>(
        self,
        (a, batches_a): (Side<'_>, &[Batch<A>]),
        (b, batches_b): (Side<'_>, &[Batch<B>]),
        found: &mut Vec<Candidate>,
    ) {
        let (bounds_a, bounds_b) = (a.bounds(self.reach), b.bounds(self.reach));
        let mut others: [Option<(Boxes, u32)>; MOST_BATCHES] = [None, None, None];
        for batch_a in batches_a {
            let boxes_a = Boxes::of::<L, A>(batch_a, &a.since.moving.paths);
            let near_a = boxes_a.meeting::<L>(&bounds_b) & batch_a.used();
            if near_a == 0 {
                continue;
            }
            for (batch_b, other) in batches_b.iter().zip(&mut others) {
                if other.is_none() {
                    let boxes = Boxes::of::<L, B>(batch_b, &b.since.moving.paths);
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

impl Side<'_> {
    #[inline(always)]
    fn bounds(self, reach: f32) -> [Aabb; 2] {
        let [start, end] = self.since.moving.patches[self.patch as usize].boxes;
        [start.expanded(reach), end.expanded(reach)]
    }
}

#[inline(always)]
fn strayed_lanes<const N: usize>(since: Since<'_>, batch: &Batch<N>, among: u32) -> u32 {
    if since.all_strayed() {
        return among;
    }
    lanes(among).map(|lane| u32::from(since.has_strayed(&batch.points_of(lane))) << lane).sum()
}

/// The places of the bits that are set.
#[inline(always)]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The boxes of a batch's features at both ends of the window.
struct Boxes {
    low: [[Block; 3]; 2],
    high: [[Block; 3]; 2],
}

impl Boxes {
    #[inline(always)]
    fn of<L: Lanes, const N: usize>(batch: &Batch<N>, paths: &[Vec<Row>; 2]) -> Self {
        let mut boxes = Self { low: [[Block::ZERO; 3]; 2], high: [[Block::ZERO; 3]; 2] };
        for (moment, rows) in paths.iter().enumerate() {
            for part in L::parts() {
                let (mut low, mut radius) = Rows::<L>::gather(rows, &batch.points[0], part).columns();
                let mut high = low;
                for points in &batch.points[1..] {
                    let (point, margin) = Rows::<L>::gather(rows, points, part).columns();
                    (low, high, radius) = (low.min(point), high.max(point), radius.max(margin));
                }
                let radius = Vec3::new(radius, radius, radius);
                (low - radius).store(&mut boxes.low[moment], part);
                (high + radius).store(&mut boxes.high[moment], part);
            }
        }
        boxes
    }

    #[inline(always)]
    fn lane(&self, lane: usize, reach: f32) -> [Aabb; 2] {
        let corner = |[x, y, z]: &[Block; 3], grow: f32| [x[lane] + grow, y[lane] + grow, z[lane] + grow].into();
        [0, 1].map(|moment| Aabb { min: corner(&self.low[moment], -reach), max: corner(&self.high[moment], reach) })
    }

    /// A bit for each lane whose box may meet `other` during the window.
    #[inline(always)]
    fn meeting<L: Lanes>(&self, [start, end]: &[Aabb; 2]) -> u32 {
        let mut bits = 0;
        for part in L::parts() {
            let mut apart = L::zero().lt(L::zero());
            for axis in 0..3 {
                let above = L::load(&self.low[0][axis], part).gt(L::splat(start.max[axis]))
                    & L::load(&self.low[1][axis], part).gt(L::splat(end.max[axis]));
                let below = L::load(&self.high[0][axis], part).lt(L::splat(start.min[axis]))
                    & L::load(&self.high[1][axis], part).lt(L::splat(end.min[axis]));
                apart = apart | above | below;
            }
            bits |= (!apart).bits() << part.first();
        }
        bits
    }
}
