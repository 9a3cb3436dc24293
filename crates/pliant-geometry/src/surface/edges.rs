//! The edges of a triangle list.

/// Every distinct edge of a triangle list, with the triangles on it. Any number of triangles may share an edge.
///
/// Edges are sorted by their lower vertex, then by their higher one.
#[derive(Clone, Debug)]
pub struct EdgeTable {
    ends: Vec<[u32; 2]>,
    /// The first edge of each lower vertex.
    first_edges: Vec<u32>,
    /// Edge e's triangles are `triangles[starts[e]..starts[e + 1]]`.
    starts: Vec<u32>,
    triangles: Vec<u32>,
    of_triangle: Vec<[u32; 3]>,
}

impl EdgeTable {
    /// Finds the edges, in time linear in the number of triangles and in the highest vertex number.
    pub fn new(triangles: &[[u32; 3]]) -> Self {
        let ends_of = |side: usize| {
            let triangle = triangles[side / 3];
            let (a, b) = (triangle[side % 3], triangle[(side + 1) % 3]);
            [a.min(b), a.max(b)]
        };
        let vertices = triangles.as_flattened().iter().max().map_or(0, |&highest| highest as usize + 1);
        let sides = 0..3 * triangles.len();
        let mut by_lower_end = crate::Groups::new(
            vertices,
            sides.map(|side| {
                let [low, high] = ends_of(side);
                (low, [high, side as u32])
            }),
        );

        let mut table = Self {
            ends: Vec::with_capacity(vertices + triangles.len()),
            first_edges: Vec::with_capacity(vertices + 1),
            starts: Vec::with_capacity(vertices + triangles.len() + 1),
            triangles: Vec::with_capacity(3 * triangles.len()),
            of_triangle: vec![[0; 3]; triangles.len()],
        };
        for low in 0..vertices as u32 {
            table.first_edges.push(table.ends.len() as u32);
            let group = by_lower_end.of_mut(low);
            group.sort_unstable();
            for &[high, side] in &*group {
                if table.ends.last() != Some(&[low, high]) {
                    table.ends.push([low, high]);
                    table.starts.push(table.triangles.len() as u32);
                }
                table.triangles.push(side / 3);
                table.of_triangle[side as usize / 3][side as usize % 3] = table.ends.len() as u32 - 1;
            }
        }
        table.starts.push(table.triangles.len() as u32);
        table.first_edges.push(table.ends.len() as u32);
        table
    }

    /// Each edge's two vertices, the lower first.
    #[inline]
    pub fn ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    /// The triangles on an edge, in rising order: one on a border, two inside a sheet.
    #[inline]
    pub fn triangles_on(&self, edge: usize) -> &[u32] {
        &self.triangles[self.starts[edge] as usize..self.starts[edge + 1] as usize]
    }

    /// Each triangle's edges. Edge k runs from its corner k to its next corner.
    #[inline]
    pub fn triangle_edges(&self) -> &[[u32; 3]] {
        &self.of_triangle
    }

    /// The edge between two vertices, if there is one.
    #[inline]
    pub fn find(&self, a: u32, b: u32) -> Option<usize> {
        let low = a.min(b) as usize;
        let (from, to) = (*self.first_edges.get(low)? as usize, *self.first_edges.get(low + 1)? as usize);
        Some(from + self.ends[from..to].binary_search(&[a.min(b), a.max(b)]).ok()?)
    }
}
