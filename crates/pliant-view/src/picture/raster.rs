//! Triangle rasterisation in homogeneous coordinates, which needs no clipping.
//!
//! With corners a, b, c as (x w, y w, w), the sample p = (x, y, 1) is u a + v b + t c for
//!
//! ```text
//! u = p . (b x c) / D,   v = p . (c x a) / D,   t = p . (a x b) / D,   D = a . (b x c)
//! ```
//!
//! It is covered if all three are positive, even when a corner is behind the camera, and u + v + t is 1 / w there.

use pliant_geometry::glam::{DVec3, Vec3};

/// Calls `visit(index, value)` for each covered sample of a grid, where `value` is u, v, t applied to `values`.
pub(super) fn fill(corners: [Vec3; 3], values: Vec3, [width, height]: [usize; 2], mut visit: impl FnMut(usize, f32)) {
    let mut rows = 0..height;
    if corners.iter().all(|corner| corner.z > 0.0) {
        let y = Vec3::from(corners.map(|corner| corner.y / corner.z));
        rows = y.min_element() as usize..height.min(y.max_element().ceil() as usize);
    }
    // Cross products of a small triangle's corners cancel to almost nothing, so they need `f64`.
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let determinant = a.dot(b.cross(c));
    if rows.is_empty() || !determinant.is_normal() {
        return;
    }
    let edges = [b.cross(c), c.cross(a), a.cross(b)].map(|edge| edge / determinant);
    let gradient: DVec3 = edges.iter().zip(values.to_array()).map(|(&edge, value)| edge * f64::from(value)).sum();
    for row in rows {
        let at_first_column = DVec3::new(0.5, row as f64 + 0.5, 1.0);
        let (mut start, mut end) = (0.0, width as f64);
        for edge in edges {
            let weight = edge.dot(at_first_column);
            if edge.x > 0.0 {
                start = f64::max(start, -weight / edge.x);
            } else if edge.x < 0.0 {
                end = f64::min(end, -weight / edge.x);
            } else if weight < 0.0 {
                end = 0.0;
            }
        }
        let first_value = gradient.dot(at_first_column);
        for column in start.ceil() as usize..end.ceil() as usize {
            visit(row * width + column, (first_value + gradient.x * column as f64) as f32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_halves_cover_a_square_once() {
        let [a, b, c, d] = [[1.0, 1.0], [7.0, 1.0], [7.0, 7.0], [1.0, 7.0]].map(|[x, y]| Vec3::new(x, y, 1.0));
        let mut covers = [0; 64];
        for corners in [[a, b, c], [a, d, c]] {
            fill(corners, Vec3::ONE, [8, 8], |sample, _| covers[sample] += 1);
        }
        let inside = |k: usize| (1..7).contains(&(k % 8)) && (1..7).contains(&(k / 8));
        assert_eq!(covers, std::array::from_fn(|k| i32::from(inside(k))));
    }

    #[test]
    fn a_floor_that_passes_under_the_camera_ends_at_the_horizon() {
        // One unit below the camera, so the row y units below the horizon (row 4) shows it at depth 1 / y.
        let corners = [[-1e3, -1e3], [1e3, -1e3], [0.0, 1e3]].map(|[x, z]| Vec3::new(x, 1.0 + 4.0 * z, z));
        let mut inverse_depths = [0.0; 8];
        fill(corners, Vec3::ONE, [1, 8], |sample, value| inverse_depths[sample] = (value * 100.0).round() / 100.0);
        assert_eq!(inverse_depths, [0.0, 0.0, 0.0, 0.0, 0.5, 1.5, 2.5, 3.5]);
    }
}
