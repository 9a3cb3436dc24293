//! From the user's vertices to particles.

use glam::{DVec3, I64Vec3};

use super::repeats::{self, Fate};
use super::{EdgeTable, MeshError, SurfaceMesh, WeldReport, area_vector, extremes, widen};
use crate::DisjointSets;

/// The search grid's cells are this many tolerances wide, so that most vertices look into one cell only.
const CELL_TOLERANCES: f64 = 8.0;
/// The narrowest cell, as a share of the mesh's size, for when the tolerance is 0.
const MIN_CELL: f64 = 1e-9;
const NONE: u32 = u32::MAX;

/// A mesh with its coincident vertices merged into particles, and its degenerate and repeated faces dropped.
///
/// Particles are numbered in the order of their first source vertex, and lie where that vertex does.
///
/// ```
/// use pliant_geometry::{SurfaceMesh, Weld};
///
/// let left = SurfaceMesh::grid([1.0, 1.0], [2, 2])?;
/// let right = left.scaled([-1.0, 1.0, 1.0])?;
/// let weld = Weld::new(&SurfaceMesh::merge(&[left, right])?);
/// assert_eq!(weld.particle_of(), [0, 1, 2, 3, 0, 4, 2, 5]);
/// assert_eq!(weld.report().to_string(), "merged 2 duplicate vertices");
/// # Ok::<(), pliant_geometry::MeshError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Weld {
    particle_of: Vec<u32>,
    first_vertices: Vec<u32>,
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    source_triangles: Vec<u32>,
    edges: EdgeTable,
    report: WeldReport,
}

impl Weld {
    /// The default tolerance, as a share of the diagonal of the box around the mesh's faces.
    pub const DEFAULT_TOLERANCE: f32 = 1e-6;

    /// Welds with [`DEFAULT_TOLERANCE`](Self::DEFAULT_TOLERANCE).
    pub fn new(mesh: &SurfaceMesh) -> Self {
        Self::from_first_vertices(mesh, &merge_close(mesh, Self::DEFAULT_TOLERANCE))
    }

    /// Merges each vertex into the first particle within `tolerance` times the mesh's size, so that no vertex moves
    /// further than that. A tolerance of 0 merges only equal positions.
    pub fn with_tolerance(mesh: &SurfaceMesh, tolerance: f32) -> Result<Self, MeshError> {
        if !(0.0..1.0).contains(&tolerance) {
            return Err(MeshError::invalid_value("the weld tolerance", "at least 0 and below 1", tolerance));
        }
        Ok(Self::from_first_vertices(mesh, &merge_close(mesh, tolerance)))
    }

    /// Merges nothing: every vertex is its own particle. Bad faces are still dropped.
    pub fn unmerged(mesh: &SurfaceMesh) -> Self {
        Self::from_first_vertices(mesh, &(0..mesh.positions.len() as u32).collect::<Vec<_>>())
    }

    /// The particle of each source vertex.
    pub fn particle_of(&self) -> &[u32] {
        &self.particle_of
    }

    /// The first source vertex of each particle.
    pub fn first_vertices(&self) -> &[u32] {
        &self.first_vertices
    }

    /// The position of each particle.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The kept triangles, by particle, with their corners in the mesh's order. There may be none.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The user's number for each kept triangle, in rising order.
    pub fn source_triangles(&self) -> &[u32] {
        &self.source_triangles
    }

    /// The edges of the kept triangles.
    #[doc(hidden)]
    pub fn edges(&self) -> &EdgeTable {
        &self.edges
    }

    /// What was merged or dropped.
    pub fn report(&self) -> &WeldReport {
        &self.report
    }

    /// The area of the kept triangles, in m².
    pub fn area(&self) -> f64 {
        self.triangles.iter().map(|&triangle| area_vector(&self.positions, triangle).length()).sum()
    }

    /// How many separate pieces the kept triangles form. One shared particle joins two triangles.
    pub fn pieces(&self) -> usize {
        let mut sets = DisjointSets::new(self.positions.len());
        self.edges.ends().iter().for_each(|&[a, b]| sets.join(a, b));
        let mut roots: Vec<_> = self.triangles.iter().map(|triangle| sets.root(triangle[0])).collect();
        roots.sort_unstable();
        roots.dedup();
        roots.len()
    }

    /// `merged_into` gives, for each vertex, the first vertex of its particle.
    fn from_first_vertices(mesh: &SurfaceMesh, merged_into: &[u32]) -> Self {
        let mut report = WeldReport::default();
        let (mut particle_of, mut first_vertices) = (Vec::with_capacity(merged_into.len()), Vec::new());
        for (vertex, &first) in (0..).zip(merged_into) {
            if first == vertex {
                particle_of.push(first_vertices.len() as u32);
                first_vertices.push(vertex);
            } else {
                particle_of.push(particle_of[first as usize]);
                report.merged_vertices.push(vertex);
            }
        }
        let positions: Vec<_> = first_vertices.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();

        let mut fates = repeats::judge(mesh, &particle_of, &positions);
        let keep = |fates: &[Fate]| {
            let kept = repeats::kept_of(fates);
            let triangles: Vec<_> = kept.iter().map(|&t| mesh.triangles[t].map(|v| particle_of[v as usize])).collect();
            (EdgeTable::new(&triangles), triangles, kept)
        };
        let (mut edges, mut triangles, mut kept) = keep(&fates);
        let recut = repeats::recut_quads(&positions, &triangles, &edges);
        if !recut.is_empty() {
            recut.iter().for_each(|&triangle| fates[kept[triangle as usize]] = Fate::Repeated);
            (edges, triangles, kept) = keep(&fates);
        }

        let with_fate = |wanted| (0..).zip(&fates).filter(|(_, fate)| **fate == wanted).map(|(t, _)| t).collect();
        report.degenerate_triangles = with_fate(Fate::Degenerate);
        report.repeated_triangles = with_fate(Fate::Repeated);
        let mut held = vec![false; positions.len()];
        triangles.as_flattened().iter().for_each(|&particle| held[particle as usize] = true);
        report.loose_vertices = (0..).zip(&particle_of).filter(|(_, p)| !held[**p as usize]).map(|(v, _)| v).collect();
        report.non_manifold_edges = (0..edges.ends().len())
            .filter(|&edge| edges.triangles_on(edge).len() > 2)
            .map(|edge| edges.ends()[edge].map(|particle| first_vertices[particle as usize]))
            .collect();

        let source_triangles = kept.into_iter().map(|triangle| triangle as u32).collect();
        Self { particle_of, first_vertices, positions, triangles, source_triangles, edges, report }
    }
}

/// For each vertex, the first earlier particle's vertex within reach, or itself.
fn merge_close(mesh: &SurfaceMesh, tolerance: f32) -> Vec<u32> {
    let point = |vertex: u32| widen(mesh.positions[vertex as usize]);
    let (low, high) = extremes(mesh.corners.iter().map(|&vertex| point(vertex)));
    let size = low.distance(high);
    let reach = f64::from(tolerance) * size;
    let width = (CELL_TOLERANCES * reach).max(MIN_CELL * size).max(f64::from(f32::MIN_POSITIVE));
    // Rounding puts the box's own faces, where flat meshes lie, in the middle of a cell.
    let cell_of = |p: DVec3| ((p - low) / width + 0.5).floor().as_i64vec3();

    // A hash table of chains: `heads` by cell, `next` by vertex.
    let bits = (2 * mesh.positions.len()).next_power_of_two().ilog2();
    let slot_of = |cell: I64Vec3| {
        let mix = |hash: u64, x: &i64| (hash.rotate_left(29) ^ *x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (cell.to_array().iter().fold(0, mix) >> (64 - bits)) as usize
    };
    let (mut heads, mut next) = (vec![NONE; 1 << bits], vec![NONE; mesh.positions.len()]);

    let merge = |vertex: u32| {
        let p = point(vertex);
        let (from, to) = (cell_of(p - reach), cell_of(p + reach));
        let mut first = vertex;
        for x in from.x..=to.x {
            for y in from.y..=to.y {
                for z in from.z..=to.z {
                    let mut other = heads[slot_of(I64Vec3::new(x, y, z))];
                    while other != NONE {
                        if other < first && p.distance_squared(point(other)) <= reach * reach {
                            first = other;
                        }
                        other = next[other as usize];
                    }
                }
            }
        }
        if first == vertex {
            next[vertex as usize] = std::mem::replace(&mut heads[slot_of(cell_of(p))], vertex);
        }
        first
    };
    (0..mesh.positions.len() as u32).map(merge).collect()
}
