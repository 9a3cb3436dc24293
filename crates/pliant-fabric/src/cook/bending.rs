//! Bending constraints, which join the far ends of two stretch edges that continue each other.
//!
//! At each particle the straightest pairs are taken first, and an edge end serves one pair. So the pairs chain into
//! lines, like threads, and a triangle mesh gets about three a particle: too few to lock it.

use pliant_geometry::Groups;

use super::quads::Quads;
use crate::sheet::Sheet;

/// The largest cosine between two edges that continue each other: 135°. Five even edges around a particle are
/// 144° apart, while 120° would cut across an edge of an equilateral mesh.
const STRAIGHT_ENOUGH: f64 = -std::f64::consts::FRAC_1_SQRT_2;
/// A particle with more edges is the hub of a fan. It stays a hinge, which spares a quadratic search.
const MAX_SPOKES: usize = 64;

pub(super) fn pairs(sheet: &Sheet, quads: &Quads) -> Vec<[u32; 2]> {
    let stretch = (0..).zip(sheet.edges.ends()).filter(|(edge, _)| !quads.is_diagonal[*edge as usize]);
    let spokes =
        Groups::new(sheet.positions.len(), stretch.flat_map(|(edge, &[a, b])| [(a, (b, edge)), (b, (a, edge))]));
    let triangles_on = |edge: u32| sheet.edges.triangles_on(edge as usize);
    let faces_on = |edge: u32| triangles_on(edge).iter().take(MAX_SPOKES).map(|&triangle| quads.face_of(triangle));

    let (mut pairs, mut directions, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
    for middle in 0..sheet.positions.len() as u32 {
        let spokes = spokes.of(middle);
        if spokes.len() > MAX_SPOKES {
            continue;
        }
        // Where up to four quads meet, the grid's lines run on however sharply the surface folds.
        let among_quads =
            |&(_, edge): &(u32, u32)| triangles_on(edge).iter().all(|&t| quads.partner[t as usize].is_some());
        let on_grid = spokes.len() <= 4 && spokes.iter().all(among_quads);

        directions.clear();
        directions.extend(spokes.iter().map(|&(end, _)| (sheet.point(end) - sheet.point(middle)).normalize_or_zero()));
        candidates.clear();
        for (i, j) in (0..spokes.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let cosine = directions[i].dot(directions[j]);
            let share_a_face = || faces_on(spokes[i].1).any(|face| faces_on(spokes[j].1).any(|other| other == face));
            if (on_grid || cosine < STRAIGHT_ENOUGH) && !share_a_face() {
                candidates.push((cosine, i, j));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut used = 0u64;
        for &(_, i, j) in &candidates {
            if used & (1 << i | 1 << j) == 0 {
                used |= 1 << i | 1 << j;
                pairs.push([spokes[i].0, spokes[j].0]);
            }
        }
    }
    pairs
}
