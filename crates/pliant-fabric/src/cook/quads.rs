//! Which pairs of triangles are quads.

use pliant_geometry::SurfaceMesh;

use crate::sheet::Sheet;

/// The largest cosine at a corner of a near-rectangle: 20° off square. Two equilateral triangles are 30° off.
const SQUARE_ENOUGH: f64 = 0.342;

pub(super) struct Quads {
    /// For each triangle, the other half of its quad, if it is in one.
    pub partner: Vec<Option<u32>>,
    /// For each edge, whether it only cuts a quad in two.
    pub is_diagonal: Vec<bool>,
    /// Each quad's other diagonal.
    pub crossing_diagonals: Vec<[u32; 2]>,
}

impl Quads {
    /// The user's quads, whatever their shape, and then the triangle pairs that form near-rectangles.
    pub fn find(sheet: &Sheet, polygons: &SurfaceMesh) -> Self {
        let (edges, kept) = (&sheet.edges, &sheet.source.kept);
        let mut quads = Self {
            partner: vec![None; kept.len()],
            is_diagonal: vec![false; edges.ends().len()],
            crossing_diagonals: Vec::new(),
        };
        let mut first = 0;
        for halves in polygons.polygon_triangles().filter(|triangles| triangles.len() == 2) {
            first += kept[first..].iter().take_while(|&&number| (number as usize) < halves.start).count();
            if kept[first..].starts_with(&[halves.start as u32, halves.start as u32 + 1]) {
                let sides = &edges.triangle_edges()[first..];
                if let Some(&edge) = sides[0].iter().find(|edge| sides[1].contains(edge)) {
                    quads.join(sheet, edge as usize, [first as u32, first as u32 + 1]);
                }
            }
        }
        for edge in 0..edges.ends().len() {
            if let &[a, b] = edges.triangles_on(edge)
                && quads.partner[a as usize].is_none()
                && quads.partner[b as usize].is_none()
                && is_near_rectangle(sheet, edges.ends()[edge], tips(sheet, edge, [a, b]))
            {
                quads.join(sheet, edge, [a, b]);
            }
        }
        quads
    }

    /// One number for both halves of a quad, and one for each other triangle.
    pub fn face_of(&self, triangle: u32) -> u32 {
        self.partner[triangle as usize].map_or(triangle, |partner| partner.min(triangle))
    }

    fn join(&mut self, sheet: &Sheet, edge: usize, [a, b]: [u32; 2]) {
        (self.partner[a as usize], self.partner[b as usize]) = (Some(b), Some(a));
        // A diagonal that is also a third face's side has to hold that face's length.
        self.is_diagonal[edge] = sheet.edges.triangles_on(edge).len() == 2;
        self.crossing_diagonals.push(tips(sheet, edge, [a, b]));
    }
}

/// The corner of each triangle that is not on the edge.
fn tips(sheet: &Sheet, edge: usize, triangles: [u32; 2]) -> [u32; 2] {
    let [a, b] = sheet.edges.ends()[edge];
    triangles.map(|triangle| sheet.triangles[triangle as usize].into_iter().fold(a ^ b, |rest, corner| rest ^ corner))
}

fn is_near_rectangle(sheet: &Sheet, [a, c]: [u32; 2], [b, d]: [u32; 2]) -> bool {
    [[a, b, c], [c, d, a], [d, a, b], [b, c, d]].into_iter().all(|corner| {
        let [before, at, after] = corner.map(|particle| sheet.point(particle));
        let (u, v) = (before - at, after - at);
        u.dot(v) * u.dot(v) <= SQUARE_ENOUGH * SQUARE_ENOUGH * u.length_squared() * v.length_squared()
    })
}
