//! Surfaces of revolution.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Attribute, MAX_VERTICES, MeshError, SurfaceMesh, check_finite, check_limit};

impl SurfaceMesh {
    /// A tube of quads around the y axis, such as a skirt, a sleeve or a windsock, with UVs from 0 to 1.
    ///
    /// `outline` gives a radius and a height for two or more points, which straight lines join. `vertices` are the
    /// counts around and along; the rings are evenly spaced along the outline. Vertex `j * around + i` is on ring `j`,
    /// and `i / around` of a turn from +z towards +x. An outline that runs downwards gives quads that face outwards.
    pub fn tube(outline: &[[f32; 2]], vertices: [u32; 2]) -> Result<Self, MeshError> {
        Self::revolve(outline, vertices, None)
    }

    /// Part of a [`tube`](Self::tube), such as a cape. Each ring runs from the first to the second angle of `arc`, in
    /// radians from +z towards +x, and is open.
    pub fn open_tube(outline: &[[f32; 2]], vertices: [u32; 2], arc: [f32; 2]) -> Result<Self, MeshError> {
        let span = arc[1] - arc[0];
        if !(span > 0.0 && span < TAU) {
            return Err(MeshError::invalid_value("a tube's arc", "rising by less than a full turn", arc));
        }
        Self::revolve(outline, vertices, Some(arc))
    }

    fn revolve(outline: &[[f32; 2]], vertices: [u32; 2], arc: Option<[f32; 2]>) -> Result<Self, MeshError> {
        let [around, along] = vertices;
        check_finite("outline point", outline)?;
        if outline.windows(2).all(|pair| pair[0] == pair[1]) || outline.iter().any(|&[radius, _]| radius < 0.0) {
            let expected = "two or more different points with no negative radius";
            return Err(MeshError::invalid_value("a tube's outline", expected, &outline[..outline.len().min(8)]));
        }
        if around < 3 || along < 2 {
            return Err(MeshError::invalid_value("a tube's vertices", "at least 3 around and 2 along", vertices));
        }
        check_limit("vertices", u64::from(around) * u64::from(along), MAX_VERTICES)?;

        let ([start, end], columns) = arc.map_or(([0.0, TAU], around), |arc| (arc, around - 1));
        let turns: Vec<_> =
            (0..around).map(|i| libm::sincosf(start + (end - start) * i as f32 / columns as f32)).collect();
        let ring = |point: Vec2| turns.iter().map(move |&(sin, cos)| [point.x * sin, point.y, point.x * cos]);
        let positions: Vec<_> = spread(outline, along).flat_map(ring).collect();
        let cells = (0..along - 1).flat_map(|j| (0..columns).map(move |i| (i, j)));
        let corners = cells.map(|(i, j)| [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)]);
        let uvs = corners.clone().flatten().map(|(i, j)| [i as f32 / columns as f32, j as f32 / (along - 1) as f32]);
        let quads = corners.map(|quad| quad.map(|(i, j)| j * around + i % around));
        Self::from_polygons(positions, quads)?.with_uvs(Attribute::PerCorner(uvs.collect()))
    }
}

/// Points at equal distances along a line of straight pieces, from its start to its end.
fn spread(line: &[[f32; 2]], count: u32) -> impl Iterator<Item = Vec2> {
    let point = |index: usize| Vec2::from(line[index]).as_dvec2();
    let mut reached = vec![0.0];
    for end in 1..line.len() {
        reached.push(reached[end - 1] + point(end).distance(point(end - 1)));
    }
    (0..count).map(move |step| {
        let goal = reached[line.len() - 1] * (f64::from(step) / f64::from(count - 1));
        let end = reached.partition_point(|&distance| distance < goal).max(1);
        let share = (goal - reached[end - 1]) / (reached[end] - reached[end - 1]).max(f64::MIN_POSITIVE);
        point(end - 1).lerp(point(end), share).as_vec2()
    })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::surface::area_vector;

    #[test]
    fn a_lampshade_has_its_area_and_faces_outwards() {
        // A cylinder 5 high on a cone with a slant of 5.
        let mesh = SurfaceMesh::tube(&[[1.0, 5.0], [1.0, 5.0], [1.0, 0.0], [4.0, -4.0]], [200, 11]).unwrap();
        assert!((mesh.area() / (10.0 * PI + 25.0 * PI) - 1.0).abs() < 1e-3);
        assert_eq!([mesh.positions()[1000], mesh.positions()[2000]], [[0.0, 0.0, 1.0], [0.0, -4.0, 4.0]]);
        assert!(area_vector(mesh.positions(), mesh.triangles()[0]).z > 0.0);
    }

    #[test]
    fn an_open_tube_has_its_share_of_the_area() {
        let half = |arc| SurfaceMesh::open_tube(&[[1.0, 1.0], [1.0, 0.0]], [101, 2], arc);
        let mesh = half([0.25 * TAU, 0.75 * TAU]).unwrap();
        assert!((mesh.area() / PI - 1.0).abs() < 1e-3 && mesh.positions().iter().all(|point| point[2] < 1e-6));
        assert!([[1.0, 1.0], [1.0, 0.0], [0.0, TAU], [0.0, f32::NAN]].into_iter().all(|arc| half(arc).is_err()));
    }

    #[test]
    fn a_tube_without_a_surface_is_refused() {
        for outline in [&[][..], &[[1.0, 0.0]; 2], &[[1.0, 0.0], [-1.0, 1.0]], &[[1.0, 0.0], [f32::NAN, 1.0]]] {
            assert!(SurfaceMesh::tube(outline, [8, 8]).is_err());
        }
        assert!(SurfaceMesh::tube(&[[1.0, 1.0], [1.0, 0.0]], [2, 8]).is_err());
    }
}
