//! Finding the faces that welding drops: those without area, and those that repeat another.

use super::{EdgeTable, SurfaceMesh, area_vector, widen};
use crate::Groups;

/// A triangle lower than this share of its longest edge is a line, as far as `f32` can tell.
const FLAT: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Kept,
    Degenerate,
    Repeated,
}

/// The fate of each of the mesh's triangles once its vertices are the given particles.
pub(super) fn judge(mesh: &SurfaceMesh, particle_of: &[u32], positions: &[[f32; 3]]) -> Vec<Fate> {
    let triangles: Vec<_> = mesh.triangles.iter().map(|t| t.map(|vertex| particle_of[vertex as usize])).collect();
    let mut fates: Vec<_> =
        triangles.iter().map(|&t| if is_flat(positions, t) { Fate::Degenerate } else { Fate::Kept }).collect();

    // Whole polygons come first, because the two faces of one polygon are cut along different diagonals.
    let mut corners: Vec<_> = mesh.corners.iter().map(|&vertex| particle_of[vertex as usize]).collect();
    let polygons = mesh.polygon_ends.len();
    (0..polygons).for_each(|polygon| corners[mesh.corner_range(polygon)].sort_unstable());
    let repeated = repeats(positions.len(), polygons, |polygon| &corners[mesh.corner_range(polygon)]);
    for (range, _) in mesh.polygon_triangles().zip(repeated).filter(|(_, repeated)| *repeated) {
        fates[range].iter_mut().filter(|fate| **fate == Fate::Kept).for_each(|fate| *fate = Fate::Repeated);
    }

    let kept = kept_of(&fates);
    let mut sorted: Vec<_> = kept.iter().map(|&t| triangles[t]).collect();
    sorted.iter_mut().for_each(|triangle| triangle.sort_unstable());
    let repeated = repeats(positions.len(), kept.len(), |face| &sorted[face]);
    kept.iter().zip(repeated).filter(|(_, repeated)| *repeated).for_each(|(&t, _)| fates[t] = Fate::Repeated);
    fates
}

pub(super) fn kept_of(fates: &[Fate]) -> Vec<usize> {
    (0..fates.len()).filter(|&triangle| fates[triangle] == Fate::Kept).collect()
}

/// Pairs of triangles that cover an earlier pair's quad along its other diagonal: the back of a double-sided sheet
/// that an exporter has triangulated.
pub(super) fn recut_quads(positions: &[[f32; 3]], triangles: &[[u32; 3]], edges: &EdgeTable) -> Vec<u32> {
    // The pair on an edge, and its other diagonal.
    let quad_on = |edge: usize| {
        let &[first, second] = edges.triangles_on(edge) else { return None };
        let ends = edges.ends()[edge];
        let tip = |t: u32| triangles[t as usize].into_iter().find(|corner| !ends.contains(corner));
        let (a, b) = (tip(first)?, tip(second)?);
        Some(([first, second], [a.min(b), a.max(b)]))
    };
    // The four faces of a tetrahedron are connected in the same way, but its pairs fold sharply.
    let unfolded = |[a, b]: [u32; 2], [c, d]: [u32; 2]| {
        area_vector(positions, [a, b, c]).dot(area_vector(positions, [b, a, d])) > 0.0
    };
    let mut found = Vec::new();
    for (edge, &diagonal) in edges.ends().iter().enumerate() {
        let Some((pair, other)) = quad_on(edge) else { continue };
        let Some((twin, back)) = edges.find(other[0], other[1]).and_then(quad_on) else { continue };
        if back == diagonal && twin < pair && unfolded(diagonal, other) && unfolded(other, diagonal) {
            found.extend(pair);
        }
    }
    found
}

fn is_flat(positions: &[[f32; 3]], triangle: [u32; 3]) -> bool {
    let [a, b, c] = triangle.map(|particle| widen(positions[particle as usize]));
    let longest_squared = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length() <= FLAT * longest_squared
}

/// Which faces have the same sorted particles as an earlier one.
fn repeats<'a>(particles: usize, faces: usize, sorted: impl Fn(usize) -> &'a [u32]) -> Vec<bool> {
    let mut by_lowest = Groups::new(particles, (0..faces).map(|face| (sorted(face)[0], face as u32)));
    let mut repeated = vec![false; faces];
    for particle in 0..particles as u32 {
        let group = by_lowest.of_mut(particle);
        group.sort_by_key(|&face| sorted(face as usize));
        for pair in group.windows(2) {
            repeated[pair[1] as usize] = sorted(pair[0] as usize) == sorted(pair[1] as usize);
        }
    }
    repeated
}
