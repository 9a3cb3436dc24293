//! Wraps points in triangles, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! Rounding is what breaks hull builders: a point is found both above and below a plane, and the surface tears.
//! Here the points are snapped to an integer grid finer than `f32`, on which every such test is exact. The result is
//! always a closed convex surface. Flat regions come out as many triangles, which `merge` joins.

use glam::{DVec3, I64Vec3};

/// Grid steps across the points' longest extent. Cross products of differences then fit an `i64`.
const GRID: f64 = (1 << 30) as f64;

/// A closed surface of outward-facing triangles over some of the input points.
pub(super) struct Wrapping {
    pub triangles: Vec<Facet>,
    /// The height of the first tetrahedron in metres, which is within a small factor of the least width.
    pub thickness: f64,
}

#[derive(Clone)]
pub(super) struct Facet {
    pub corners: [u32; 3],
    /// The triangle across the edge from each corner to the next.
    pub neighbors: [usize; 3],
    /// Outward, in grid units, as long as twice the area.
    pub normal: I64Vec3,
    outside: Vec<u32>,
    buried: bool,
}

/// `None` if the points lie exactly in one plane.
pub(super) fn wrap(points: &[DVec3], low: DVec3, extent: f64) -> Option<Wrapping> {
    let grid = points.iter().map(|&point| ((point - low) * (GRID / extent)).round().as_i64vec3()).collect();
    let mut hull = Builder { grid, facets: Vec::new(), cone_from: vec![0; points.len()] };
    let thickness = hull.start()? * (extent / GRID);
    let mut next = 0;
    while let Some(facet) = hull.facets.get(next) {
        if let Some(&eye) = facet.outside.iter().max_by_key(|&&point| hull.height(facet, point)) {
            hull.add(eye, next);
        }
        next += 1;
    }
    Some(Wrapping { triangles: hull.survivors(), thickness })
}

struct Builder {
    grid: Vec<I64Vec3>,
    facets: Vec<Facet>,
    /// While a point is added: the new facet whose horizon edge starts at each vertex.
    cone_from: Vec<usize>,
}

impl Builder {
    /// Makes a large first tetrahedron, and returns its height.
    fn start(&mut self) -> Option<f64> {
        let all = 0..self.grid.len() as u32;
        let at = |point: u32| self.grid[point as usize];
        let a = all.clone().max_by_key(|&point| (at(point) - at(0)).length_squared())?;
        let b = all.clone().max_by_key(|&point| (at(point) - at(a)).length_squared())?;
        let area = |point| (at(b) - at(a)).cross(at(point) - at(a));
        let c = all.clone().max_by_key(|&point| exact_dot(area(point), area(point)))?;
        let base = self.facet([a, b, c], [0; 3]);
        let d = all.clone().max_by_key(|&point| self.height(&base, point).abs())?;
        let height = self.height(&base, d);
        if height == 0 {
            return None;
        }
        let (b, c) = if height > 0 { (c, b) } else { (b, c) };
        let faces = [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])];
        self.facets = faces.map(|(corners, neighbors)| self.facet(corners, neighbors)).into();
        self.hand_out(all, 0);
        Some(height.abs() as f64 / base.normal.as_dvec3().length())
    }

    /// Replaces the facets that `eye` sees, `seen` among them, by a cone from their horizon to it.
    fn add(&mut self, eye: u32, seen: usize) {
        let first_new = self.facets.len();
        let (mut pending, mut orphans) = (vec![seen], Vec::new());
        self.facets[seen].buried = true;
        while let Some(index) = pending.pop() {
            orphans.extend(std::mem::take(&mut self.facets[index].outside));
            let Facet { corners, neighbors, .. } = self.facets[index];
            for (edge, across) in neighbors.into_iter().enumerate() {
                if self.height(&self.facets[across], eye) <= 0 {
                    let (from, to, new) = (corners[edge], corners[(edge + 1) % 3], self.facets.len());
                    let kept = &mut self.facets[across];
                    kept.neighbors[kept.edge_from(to)] = new;
                    self.cone_from[from as usize] = new;
                    self.facets.push(self.facet([from, to, eye], [across, 0, 0]));
                } else if !std::mem::replace(&mut self.facets[across].buried, true) {
                    pending.push(across);
                }
            }
        }
        for new in first_new..self.facets.len() {
            let next = self.cone_from[self.facets[new].corners[1] as usize];
            self.facets[new].neighbors[1] = next;
            self.facets[next].neighbors[2] = new;
        }
        self.hand_out(orphans.into_iter(), first_new);
    }

    /// Gives each point to a facet from `first` on that it lies above. The others are inside for good.
    fn hand_out(&mut self, points: impl Iterator<Item = u32>, first: usize) {
        for point in points {
            if let Some(owner) = self.facets[first..].iter().position(|facet| self.height(facet, point) > 0) {
                self.facets[first + owner].outside.push(point);
            }
        }
    }

    fn facet(&self, corners: [u32; 3], neighbors: [usize; 3]) -> Facet {
        let [a, b, c] = corners.map(|point| self.grid[point as usize]);
        Facet { corners, neighbors, normal: (b - a).cross(c - a), outside: Vec::new(), buried: false }
    }

    /// The point's height above the facet, times twice the facet's area.
    fn height(&self, facet: &Facet, point: u32) -> i128 {
        exact_dot(facet.normal, self.grid[point as usize] - self.grid[facet.corners[0] as usize])
    }

    fn survivors(mut self) -> Vec<Facet> {
        let count_kept =
            |kept: &mut usize, facet: &Facet| Some(std::mem::replace(kept, *kept + usize::from(!facet.buried)));
        let renumbered: Vec<_> = self.facets.iter().scan(0, count_kept).collect();
        self.facets.retain(|facet| !facet.buried);
        self.facets.iter_mut().for_each(|facet| facet.neighbors = facet.neighbors.map(|old| renumbered[old]));
        self.facets
    }
}

impl Facet {
    /// The number of the edge that starts at `corner`.
    pub fn edge_from(&self, corner: u32) -> usize {
        usize::from(self.corners[1] == corner) + 2 * usize::from(self.corners[2] == corner)
    }
}

fn exact_dot(a: I64Vec3, b: I64Vec3) -> i128 {
    (0..3).map(|axis| i128::from(a[axis]) * i128::from(b[axis])).sum()
}
