//! Choosing the tetrahedra of a lattice that stand for a solid.
//!
//! The *core* is those that are at least half full. That alone would lose ears, fins and necks, so thinner ones are
//! kept as well where no core is near, and where they join the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::UVec3;

use super::solid::Solid;
use crate::volume::mesh::CELL;
use crate::{DisjointSets, Groups, MeshError, TetMesh};

const CORE_SHARE: f32 = 0.5;
/// A tetrahedron that is emptier than this is only grazed, and is kept only to join others.
const GRAZED_SHARE: f32 = 0.08;

pub(super) fn lattice(solid: &Solid) -> Result<TetMesh, MeshError> {
    let whole = TetMesh::cuboid((solid.cell_size * solid.cells.as_dvec3()).as_vec3(), solid.cells.into())?;
    let touched = whole.tetrahedra().iter().copied().zip(shares(solid)).filter(|&(_, share)| share > 0.0);
    let (tetrahedra, shares): (Vec<_>, Vec<_>) = touched.unzip();
    let mesh = TetMesh::new(whole.positions(), tetrahedra)?;
    let mut pairs = Vec::new();
    mesh.for_each_face(|sides| pairs.extend(sides.get(1).map(|other| [sides[0][2] / 4, other[2] / 4])));

    let mut kept = choose(&mesh, &shares, &pairs);
    pairs.retain(|pair| pair.iter().all(|&t| kept[t as usize]));
    drop_crumbs(&mut kept, &shares, &pairs);
    separate(&mesh, &kept, &pairs)
}

fn places(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec3::new(x, y, z))))
}

/// How full each tetrahedron of [`TetMesh::cuboid`] is.
fn shares(solid: &Solid) -> impl Iterator<Item = f32> {
    let n = solid.per_cell;
    let owner = |sample: UVec3| {
        let steps = |corner: u32, k: usize| if corner >> k & 1 == 0 { sample[k] } else { n - 1 - sample[k] };
        (0..4).find(|&t| (0..3).map(|k| steps(CELL[t][0], k)).sum::<u32>() + 1 < n).unwrap_or(4)
    };
    let samples: Vec<_> = places(UVec3::splat(n)).map(|sample| (sample, owner(sample))).collect();
    places(solid.cells).flat_map(move |cell| {
        let mut counts = [[0u32; 2]; 5];
        for &(sample, owner) in &samples {
            let mirrored = if cell.element_sum() % 2 == 0 { sample } else { sample.with_x(n - 1 - sample.x) };
            counts[owner][usize::from(solid.contains(cell * n + mirrored))] += 1;
        }
        counts.map(|[outside, inside]| inside as f32 / (inside + outside) as f32)
    })
}

fn choose(mesh: &TetMesh, shares: &[f32], pairs: &[[u32; 2]]) -> Vec<bool> {
    let mut kept: Vec<_> = shares.iter().map(|&share| share >= CORE_SHARE).collect();
    let mut near_core = vec![false; mesh.positions().len()];
    for (corners, _) in mesh.tetrahedra().iter().zip(&kept).filter(|(_, core)| **core) {
        corners.iter().for_each(|&vertex| near_core[vertex as usize] = true);
    }
    let ways = ways_to_core(shares, pairs);
    let mut keep_way = |mut t: u32| {
        while !std::mem::replace(&mut kept[t as usize], true) {
            t = ways[t as usize].next;
        }
    };
    for (t, corners) in (0..).zip(mesh.tetrahedra()) {
        let remote = shares[t as usize] >= GRAZED_SHARE && !corners.iter().any(|&vertex| near_core[vertex as usize]);
        if remote || ways[t as usize].cost == u32::MAX {
            keep_way(t);
        }
    }

    // Where the ways from two separate parts meet, the cheapest meeting joins them.
    let mut meetings = pairs.to_vec();
    meetings.sort_by_key(|pair| pair.iter().map(|&t| u64::from(ways[t as usize].cost)).sum::<u64>());
    let mut parts = DisjointSets::new(shares.len());
    (0..).zip(&ways).for_each(|(t, way)| parts.join(t, way.next));
    for [a, b] in meetings {
        if parts.root(a) != parts.root(b) {
            parts.join(a, b);
            [a, b].into_iter().for_each(&mut keep_way);
        }
    }
    kept
}

/// The first step from a tetrahedron towards the core, through the fullest ones.
#[derive(Clone, Copy)]
struct Way {
    next: u32,
    cost: u32,
}

fn ways_to_core(shares: &[f32], pairs: &[[u32; 2]]) -> Vec<Way> {
    let neighbours = Groups::new(shares.len(), pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]));
    let start = |(next, &share)| Way { next, cost: if share >= CORE_SHARE { 0 } else { u32::MAX } };
    let mut ways: Vec<_> = (0..).zip(shares).map(start).collect();
    let mut queue: BinaryHeap<_> = ways.iter().filter(|way| way.cost == 0).map(|way| Reverse((0, way.next))).collect();
    while let Some(Reverse((cost, t))) = queue.pop() {
        for &other in neighbours.of(t) {
            let cost = cost + (10.0 / (GRAZED_SHARE + shares[other as usize])) as u32;
            if cost < ways[other as usize].cost {
                ways[other as usize] = Way { next: t, cost };
                queue.push(Reverse((cost, other)));
            }
        }
    }
    ways
}

/// A loose piece with less than a tetrahedron's worth of solid would only fall off. Its surface rides on the rest.
fn drop_crumbs(kept: &mut [bool], shares: &[f32], pairs: &[[u32; 2]]) {
    let mut pieces = DisjointSets::new(kept.len());
    pairs.iter().for_each(|&[a, b]| pieces.join(a, b));
    let mut contents = vec![0.0; kept.len()];
    (0..kept.len()).filter(|&t| kept[t]).for_each(|t| contents[pieces.root(t as u32) as usize] += shares[t]);
    let least = contents.iter().copied().fold(0.0, f32::max).min(1.0);
    (0..).zip(kept).for_each(|(t, kept)| *kept &= contents[pieces.root(t) as usize] >= least);
}

/// Tetrahedra share a vertex only if faces join them around it, so that parts which merely touch can part.
fn separate(mesh: &TetMesh, kept: &[bool], pairs: &[[u32; 2]]) -> Result<TetMesh, MeshError> {
    let vertices = mesh.tetrahedra().as_flattened();
    let mut corners = DisjointSets::new(vertices.len());
    for (a, b) in pairs.iter().flat_map(|&[a, b]| (0..16).map(move |k| (4 * a + k / 4, 4 * b + k % 4))) {
        if vertices[a as usize] == vertices[b as usize] {
            corners.join(a, b);
        }
    }
    let (mut positions, mut numbers) = (Vec::new(), vec![None; vertices.len()]);
    let mut number = |corner: u32| {
        *numbers[corners.root(corner) as usize].get_or_insert_with(|| {
            positions.push(mesh.positions()[vertices[corner as usize] as usize]);
            positions.len() as u32 - 1
        })
    };
    let chosen = (0..kept.len() as u32).filter(|&t| kept[t as usize]);
    let tetrahedra: Vec<_> = chosen.map(|t| [0, 1, 2, 3].map(|k| number(4 * t + k))).collect();
    TetMesh::new(positions, tetrahedra)
}
