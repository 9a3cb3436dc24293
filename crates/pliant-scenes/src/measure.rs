//! Plain measurements of meshes, which owe nothing to the engine that they judge.

use pliant_geometry::TetMesh;
use pliant_geometry::glam::DVec3;

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub(crate) fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

pub(crate) fn most(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::NEG_INFINITY, f64::max)
}

/// The polygons' sides, each once.
pub(crate) fn sides<'a>(polygons: impl Iterator<Item = &'a [u32]>) -> Vec<[u32; 2]> {
    let around = |polygon: &'a [u32]| polygon.iter().zip(polygon.iter().cycle().skip(1));
    let mut sides: Vec<_> = polygons.flat_map(around).map(|(&a, &b)| [a.min(b), a.max(b)]).collect();
    sides.sort_unstable();
    sides.dedup();
    sides
}

fn at<const N: usize>(points: &[DVec3], vertices: [u32; N]) -> [DVec3; N] {
    vertices.map(|vertex| points[vertex as usize])
}

/// The share by which edges are longer than at rest. One that is shorter counts as 0.
pub(crate) struct Stretch {
    pub mean: f64,
    /// The 99th percentile.
    pub high: f64,
}

pub(crate) fn stretch(edges: &[[u32; 2]], rest: &[DVec3], now: &[DVec3]) -> Stretch {
    let length = |[a, b]: [DVec3; 2]| a.distance(b);
    let of_edge = |&ends: &[u32; 2]| (length(at(now, ends)) / length(at(rest, ends)) - 1.0).max(0.0);
    let mut stretches: Vec<_> = edges.iter().map(of_edge).collect();
    let high = *stretches.select_nth_unstable_by(edges.len() * 99 / 100, f64::total_cmp).1;
    Stretch { mean: mean(stretches.into_iter()), high }
}

/// Six times the signed volume.
fn orientation([a, b, c, d]: [DVec3; 4]) -> f64 {
    (b - a).cross(c - a).dot(d - a)
}

/// How often an edge passes through a triangle that it shares no vertex with.
pub(crate) fn crossings(points: &[DVec3], triangles: &[[u32; 3]]) -> usize {
    let bounds = |[a, b, c]: [DVec3; 3]| (a.min(b).min(c), a.max(b).max(c));
    let boxes: Vec<_> = triangles.iter().map(|&corners| (bounds(at(points, corners)), corners)).collect();
    let of_edge = |ends: [u32; 2]| {
        let [p, q] = at(points, ends);
        let (low, high) = (p.min(q), p.max(q));
        let near = boxes.iter().filter(|((min, max), _)| min.cmple(high).all() && max.cmpge(low).all());
        let apart = near.filter(|(_, corners)| !ends.iter().any(|end| corners.contains(end)));
        apart.filter(|(_, corners)| pierces([p, q], at(points, *corners))).count()
    };
    sides(triangles.iter().map(|corners| &corners[..])).into_iter().map(of_edge).sum()
}

fn pierces([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let turns = [[a, b], [b, c], [c, a]].map(|[from, to]| orientation([p, q, from, to]));
    let passes_inside = turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0);
    passes_inside && orientation([a, b, c, p]) * orientation([a, b, c, q]) < 0.0
}

/// The volume of a mesh whose vertices have moved to `points`. What is inside out counts against it.
pub(crate) fn volume(points: &[DVec3], rest: &TetMesh) -> f64 {
    let tetrahedra = rest.tetrahedra().iter().zip(rest.signed_volumes());
    tetrahedra.map(|(&corners, before)| orientation(at(points, corners)) / 6.0 * before.signum()).sum()
}

pub(crate) fn centre_of_mass(points: &[DVec3], rest: &TetMesh) -> DVec3 {
    let tetrahedra = rest.tetrahedra().iter().zip(rest.signed_volumes());
    let moments = tetrahedra.map(|(&corners, volume)| at(points, corners).iter().sum::<DVec3>() / 4.0 * volume.abs());
    moments.sum::<DVec3>() / rest.volume()
}

#[cfg(test)]
mod tests {
    use pliant_geometry::glam::dvec3;

    use super::*;

    #[test]
    fn two_linked_triangles_cross_twice() {
        let flat = [dvec3(0.0, 0.0, 0.0), dvec3(2.0, 0.0, -1.0), dvec3(2.0, 0.0, 1.0)];
        for (x, expected) in [(1.0, 2), (2.5, 0)] {
            let upright = [dvec3(x, -1.0, 0.0), dvec3(x, 1.0, 0.0), dvec3(x + 2.0, 0.3, 0.0)];
            assert_eq!(crossings(&[flat, upright].concat(), &[[0, 1, 2], [3, 4, 5]]), expected);
        }
    }

    #[test]
    fn only_longer_edges_count_as_stretched() {
        let line = |xs: [f64; 3]| xs.map(|x| dvec3(x, 0.0, 0.0));
        let found = stretch(&[[0, 1], [1, 2]], &line([0.0, 1.0, 2.0]), &line([0.0, 1.5, 2.0]));
        assert_eq!((found.mean, found.high), (0.25, 0.5));
    }

    #[test]
    fn volume_and_centre_follow_the_vertices() {
        let mesh = TetMesh::cuboid([1.0, 2.0, 4.0], [2; 3]).unwrap();
        let moved = |&[x, y, z]: &[f32; 3]| dvec3((2.0 * x).into(), (y + 3.0).into(), z.into());
        let points: Vec<_> = mesh.positions().iter().map(moved).collect();
        assert!((volume(&points, &mesh) - 16.0).abs() < 1e-9);
        assert!(centre_of_mass(&points, &mesh).distance(dvec3(0.0, 3.0, 0.0)) < 1e-9);
    }
}
