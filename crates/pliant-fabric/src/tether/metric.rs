//! The surface as tethers see it: triangles that have edge lengths, but no place in space.

use pliant_geometry::glam::DVec2;
use pliant_geometry::{EdgeTable, Groups};

use crate::fabric::Cooked;

/// A rest value within this share of its edge's length is that length, rounded. The unrounded one keeps a flat
/// sheet flat.
const ROUNDING: f64 = 1e-6;

pub(super) struct Metric<'a> {
    pub edges: &'a EdgeTable,
    triangles: &'a [[u32; 3]],
    /// Each edge's length at rest, which given arrays may have set apart from the mesh.
    pub lengths: Vec<f64>,
    /// The least ratio of an edge's length at rest to its length in the mesh.
    pub least_stretch: f64,
    /// For each particle, its triangles and the edge across each.
    pub across: Groups<(u32, u32)>,
    pub particles: usize,
}

/// A triangle laid flat on one of its edges, which runs along +x from its lower particle at the origin.
pub(super) struct Unfolded {
    pub tip: u32,
    /// Where the tip is; y is 0 if the three lengths make no triangle.
    pub at: DVec2,
    /// The edges from the base's lower and higher particle to the tip.
    pub sides: [u32; 2],
}

impl<'a> Metric<'a> {
    pub fn new(cooked: &'a Cooked) -> Self {
        let (sheet, scale) = (&*cooked.sheet, f64::from(cooked.rest_scale));
        let mut lengths: Vec<_> = sheet.edges.ends().iter().map(|&ends| scale * sheet.distance(ends)).collect();
        let mut least_stretch = scale;
        for constraint in cooked.all_constraints() {
            let ([a, b], rest) = (constraint.particles, f64::from(constraint.rest));
            if let Some(edge) = sheet.edges.find(a, b).filter(|&edge| (lengths[edge] - rest).abs() > ROUNDING * rest) {
                lengths[edge] = rest;
                least_stretch = least_stretch.min(rest / sheet.distance([a, b]));
            }
        }
        let corners = (0..).zip(sheet.triangles.iter().zip(sheet.edges.triangle_edges()));
        let corners =
            corners.flat_map(|(t, (corners, sides))| [0, 1, 2].map(|k| (corners[k], (t, sides[(k + 1) % 3]))));
        let particles = sheet.positions.len();
        let across = Groups::new(particles, corners);
        Self { edges: &sheet.edges, triangles: &sheet.triangles, lengths, least_stretch, across, particles }
    }

    pub fn unfold(&self, triangle: u32, base: u32) -> Unfolded {
        let (corners, sides) = (self.triangles[triangle as usize], self.edges.triangle_edges()[triangle as usize]);
        let k = usize::from(sides[1] == base) + 2 * usize::from(sides[2] == base);
        let (next, last) = ((k + 1) % 3, (k + 2) % 3);
        let sides = if corners[k] < corners[next] { [sides[last], sides[next]] } else { [sides[next], sides[last]] };
        let [length, near, far] = [base, sides[0], sides[1]].map(|edge| self.lengths[edge as usize]);
        let x = (length * length + near * near - far * far) / (2.0 * length);
        Unfolded { tip: corners[last], at: DVec2::new(x, (near * near - x * x).max(0.0).sqrt()), sides }
    }
}
