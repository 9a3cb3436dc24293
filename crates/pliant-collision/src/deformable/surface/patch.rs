//! Cuts a surface into small connected patches, each with its own vertices, edges and faces in lanes.

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Aabb, DisjointSets, Groups};
use pliant_simd::{Indices, LANES};

use super::Edge;

/// Up to 16 connected triangles. Every vertex and edge of the surface belongs to exactly one patch.
#[derive(Debug)]
pub(in crate::deformable) struct Patch {
    pub faces: Batch<3>,
    pub edges: Vec<Batch<2>>,
    pub vertices: Vec<Batch<1>>,
    /// Every corner of its triangles, whichever patch it belongs to.
    pub points: Vec<u32>,
}

/// Up to 16 features of `N` points each. Idle lanes repeat the first.
#[derive(Debug)]
pub(in crate::deformable) struct Batch<const N: usize> {
    pub points: [Indices; N],
    numbers: [u32; LANES],
    count: usize,
    /// A bit for each lane whose feature is sharp. Vertices and faces all are.
    pub sharp: u32,
}

impl<const N: usize> Batch<N> {
    fn new(members: &[u32], points: impl Fn(u32) -> [u32; N], sharp: impl Fn(u32) -> bool) -> Self {
        let numbers: [u32; LANES] = std::array::from_fn(|lane| *members.get(lane).unwrap_or(&members[0]));
        Self {
            points: std::array::from_fn(|corner| Indices::new(numbers.map(|number| points(number)[corner]))),
            numbers,
            count: members.len(),
            sharp: members.iter().enumerate().map(|(lane, &number)| u32::from(sharp(number)) << lane).sum(),
        }
    }

    /// The features' numbers in the surface.
    #[inline(always)]
    pub fn numbers(&self) -> &[u32] {
        &self.numbers[..self.count]
    }

    /// The number of one lane's feature.
    #[inline(always)]
    pub fn number_of(&self, lane: usize) -> u32 {
        self.numbers[lane % LANES]
    }

    /// A bit for each lane in use.
    #[inline(always)]
    pub fn used(&self) -> u32 {
        (1 << self.count) - 1
    }

    /// The points of one lane's feature.
    #[inline(always)]
    pub fn points_of(&self, lane: usize) -> [u32; N] {
        std::array::from_fn(|corner| self.points[corner].lanes()[lane % LANES])
    }
}

/// A patch that is joined to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::deformable) struct Neighbor {
    pub patch: u32,
    /// One that shares a point with both, unless they share one themselves.
    pub bridge: Option<u32>,
}

/// The patches, and for each its neighbours.
pub(super) fn cut(
    rest: &[Vec3],
    triangles: &[[u32; 3]],
    edges: &[Edge],
    fans: &Groups<(u32, f32)>,
) -> (Vec<Patch>, Groups<Neighbor>) {
    let center = |corners: &[u32; 3]| corners.iter().map(|&point| rest[point as usize]).sum::<Vec3>();
    let mut centers: Vec<(Vec3, u32)> = triangles.iter().map(center).zip(0..).collect();
    let mut clusters = Vec::new();
    halve(&mut centers, triangles, &mut clusters);

    let mut patch_of = vec![0; triangles.len()];
    for (cluster, patch) in clusters.iter().zip(0..) {
        cluster.iter().for_each(|&triangle| patch_of[triangle as usize] = patch);
    }
    let first_patch = |point: u32| Some((patch_of[fans.of(point).first()?.0 as usize], point));
    let own_vertices = Groups::new(clusters.len(), (0..rest.len() as u32).filter_map(first_patch));
    let own_edges = Groups::new(clusters.len(), edges.iter().map(|edge| patch_of[edge.triangles[0] as usize]).zip(0..));

    let patch = |(cluster, patch): (&Vec<u32>, u32)| {
        let edge_batch = |run| Batch::new(run, |edge| edges[edge as usize].points, |edge| edges[edge as usize].sharp);
        Patch {
            faces: Batch::new(cluster, |triangle| triangles[triangle as usize], |_| true),
            edges: own_edges.of(patch).chunks(LANES).map(edge_batch).collect(),
            vertices: own_vertices.of(patch).chunks(LANES).map(|run| Batch::new(run, |own| [own], |_| true)).collect(),
            points: distinct(cluster.iter().flat_map(|&triangle| triangles[triangle as usize])),
        }
    };
    let patches: Vec<Patch> = clusters.iter().zip(0..).map(patch).collect();

    let mut touching = Vec::new();
    for (patch, number) in patches.iter().zip(0..) {
        let around = patch.points.iter().flat_map(|&point| fans.of(point));
        let others = distinct(around.map(|&(triangle, _)| patch_of[triangle as usize]));
        touching.extend(others.into_iter().map(|other| (number, other)));
    }
    (patches, neighbors(&Groups::new(clusters.len(), touching.iter().copied()), clusters.len() as u32))
}

/// Bridges lead only through patches that touch at most this many, so a fan of thousands stays cheap.
const BUSIEST_BRIDGE: usize = 32;

fn neighbors(touching: &Groups<u32>, count: u32) -> Groups<Neighbor> {
    let mut all = Vec::new();
    for own in 0..count {
        for &next in touching.of(own) {
            all.push((own, Neighbor { patch: next, bridge: None }));
            if touching.of(next).len() <= BUSIEST_BRIDGE {
                all.extend(touching.of(next).iter().map(|&patch| (own, Neighbor { patch, bridge: Some(next) })));
            }
        }
    }
    all.retain(|(own, neighbor)| *own <= neighbor.patch);
    all.sort_unstable();
    all.dedup_by_key(|(own, neighbor)| (*own, neighbor.patch));
    Groups::new(count as usize, all.iter().copied())
}

fn distinct(numbers: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut numbers: Vec<u32> = numbers.collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// Splits triangles across their longest extent until they fit the lanes, and then into connected clusters.
fn halve(centers: &mut [(Vec3, u32)], triangles: &[[u32; 3]], clusters: &mut Vec<Vec<u32>>) {
    if centers.len() <= LANES {
        return connect(&distinct(centers.iter().map(|&(_, triangle)| triangle)), triangles, clusters);
    }
    let size = Aabb::from_points(centers.iter().map(|&(center, _)| center)).size();
    let axis = (0..3).fold(0, |longest, axis| if size[axis] > size[longest] { axis } else { longest });
    let half = (centers.len() / 2).next_multiple_of(LANES);
    centers.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (low, high) = centers.split_at_mut(half);
    halve(low, triangles, clusters);
    halve(high, triangles, clusters);
}

/// A patch that is flat cannot touch itself only if it is in one piece: two layers are flat as well.
fn connect(members: &[u32], triangles: &[[u32; 3]], clusters: &mut Vec<Vec<u32>>) {
    let count = members.len() as u32;
    let corners = |member: u32| triangles[members[member as usize] as usize];
    let mut pieces = DisjointSets::new(members.len());
    for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if corners(a).iter().any(|point| corners(b).contains(point)) {
            pieces.join(a, b);
        }
    }
    let roots: Vec<u32> = (0..count).map(|member| pieces.root(member)).collect();
    for root in distinct(roots.iter().copied()) {
        clusters.push(members.iter().zip(&roots).filter(|&(_, &own)| own == root).map(|(&member, _)| member).collect());
    }
}
