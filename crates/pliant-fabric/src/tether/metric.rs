//! The surface as tethers see it: triangles that have edge lengths, but no place in space.

use pliant_geometry::glam::DVec2;
use pliant_geometry::{EdgeTable, Groups};

use crate::fabric::Cooked;
use crate::sheet::Sheet;

/// A rest value within this share of its edge's length is that length, rounded. The unrounded one keeps a flat
/// sheet flat.
const ROUNDING: f64 = 1e-6;
/// Angles that are within this many radians of a full turn make a flat vertex.
const FULL_TURN: f64 = 1e-6;

pub(super) struct Metric<'a> {
    pub edges: &'a EdgeTable,
    triangles: &'a [[u32; 3]],
    /// Each edge's length at rest, which given arrays may have set apart from the mesh.
    pub lengths: Vec<f64>,
    /// The least ratio of an edge's length at rest to its length in the mesh.
    pub least_stretch: f64,
    /// For each particle, its triangles and the edge across each.
    pub across: Groups<(u32, u32)>,
    /// Whether each particle has a full turn of triangles around it, so that no shortest path needs to bend there.
    pub flat: Vec<bool>,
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
        let flat = flat_particles(sheet, &lengths);
        Self { edges: &sheet.edges, triangles: &sheet.triangles, lengths, least_stretch, across, flat, particles }
    }

    #[inline]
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

fn flat_particles(sheet: &Sheet, lengths: &[f64]) -> Vec<bool> {
    // Each particle turns a unit vector by its angles, and counts how often it passes the half turn.
    let mut turns = vec![(DVec2::X, 0u32); sheet.positions.len()];
    for (corners, sides) in sheet.triangles.iter().zip(sheet.edges.triangle_edges()) {
        let [a, b, c] = sides.map(|edge| lengths[edge as usize]);
        let four_areas = ((a + b + c) * (b + c - a) * (c + a - b) * (a + b - c)).max(0.0).sqrt();
        for (&particle, [near, opposite, far]) in corners.iter().zip([[a, b, c], [b, c, a], [c, a, b]]) {
            let angle = DVec2::new(near * near + far * far - opposite * opposite, four_areas) / (2.0 * near * far);
            let (direction, passes) = turns[particle as usize];
            let turned = angle.rotate(direction);
            turns[particle as usize] = (turned, passes + u32::from(direction.y >= 0.0 && turned.y < 0.0));
        }
    }
    let mut flat: Vec<_> =
        turns.iter().map(|(to, passes)| *passes == 1 && to.abs_diff_eq(DVec2::X, FULL_TURN)).collect();
    for (edge, ends) in sheet.edges.ends().iter().enumerate() {
        if sheet.edges.triangles_on(edge).len() != 2 {
            ends.iter().for_each(|&end| flat[end as usize] = false);
        }
    }
    flat
}
