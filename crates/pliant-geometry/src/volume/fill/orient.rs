//! Mending a surface's winding.

use crate::Weld;
use crate::surface::area_vector;

/// The triangles, with each connected patch wound as most of its area is. So a cavity's wall still faces inward.
pub(super) fn consistently(weld: &Weld) -> Vec<[u32; 3]> {
    let (triangles, edges) = (weld.triangles(), weld.edges());
    let rises = |triangle: usize, edge: u32| {
        let side = edges.triangle_edges()[triangle].iter().position(|&own| own == edge).unwrap_or(0);
        triangles[triangle][side] < triangles[triangle][(side + 1) % 3]
    };
    let mut flips: Vec<Option<bool>> = vec![None; triangles.len()];
    for seed in 0..triangles.len() {
        if flips[seed].is_some() {
            continue;
        }
        flips[seed] = Some(false);
        let (mut patch, mut done, mut flipped_excess) = (vec![(seed, false)], 0, 0.0);
        while let Some(&(triangle, flip)) = patch.get(done) {
            done += 1;
            let area = area_vector(weld.positions(), triangles[triangle]).length();
            flipped_excess += if flip { area } else { -area };
            for edge in edges.triangle_edges()[triangle] {
                let &[a, b] = edges.triangles_on(edge as usize) else { continue };
                let other = (a + b) as usize - triangle;
                if flips[other].is_none() {
                    let flip = flip ^ (rises(triangle, edge) == rises(other, edge));
                    flips[other] = Some(flip);
                    patch.push((other, flip));
                }
            }
        }
        patch.into_iter().for_each(|(triangle, flip)| flips[triangle] = Some(flip ^ (flipped_excess > 0.0)));
    }
    triangles
        .iter()
        .zip(flips)
        .map(|(&[a, b, c], flip)| if flip == Some(true) { [a, c, b] } else { [a, b, c] })
        .collect()
}
