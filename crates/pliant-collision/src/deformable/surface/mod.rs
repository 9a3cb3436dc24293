//! The topology of a collision surface, shared by all its instances.

mod patch;

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Aabb, Bvh, Groups, Triangle, math};

pub(super) use self::patch::{Batch, Neighbor, Patch};
use super::contact::{Feature, Spot};

/// A solid's edge is sharp if the cosine between its faces' normals is below this: a bend of 25°.
const SHARP_COSINE: f32 = 0.9;

/// How deep a solid may be entered and still push back out, as a share of its edge length or thickness. Any deeper,
/// and the far side could be nearer.
const DEPTH_SHARE: f32 = 0.25;

/// The triangles of a deformable that collide, with their edges and patches.
#[derive(Debug)]
pub struct Surface {
    pub(super) rest: Vec<Vec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    elements: Vec<u32>,
    pub(super) edges: Vec<Edge>,
    /// The triangles around each point, with the angle that each has there.
    pub(super) fans: Groups<(u32, f32)>,
    /// The points that some triangle holds.
    pub(super) vertices: Vec<u32>,
    /// The mean length of the edges at each point.
    pub(super) spacings: Vec<f32>,
    areas: Vec<f32>,
    area: f32,
    pub(super) patches: Vec<Patch>,
    /// For each patch, the later ones that are at most one patch away, and itself; sorted.
    pub(super) neighbors: Groups<Neighbor>,
    /// The tree over the patches at rest, which instances copy and refit.
    pub(super) tree: Bvh,
    edge_length: f32,
    pub(super) longest_edge: f32,
    /// How deep a solid may be entered; `None` for a sheet.
    pub(super) depth: Option<f32>,
}

/// An edge, once however many triangles share it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub points: [u32; 2],
    /// Two triangles that hold it; the same one twice on a border.
    pub triangles: [u32; 2],
    /// Whether it can catch on a flat face: a sheet's border or a solid's ridge.
    pub sharp: bool,
}

impl Surface {
    /// A surface with two sides, such as cloth. `elements` gives the user's number of each triangle.
    ///
    /// # Panics
    /// If a triangle names a point that is not in `rest`, or `elements` is shorter than `triangles`.
    pub fn sheet(rest: &[[f32; 3]], triangles: &[[u32; 3]], elements: &[u32]) -> Self {
        Self::new(rest, triangles, elements, false)
    }

    /// The boundary of a volume, anticlockwise from outside. `elements` gives the user's number of the tetrahedron
    /// behind each triangle. Points that no triangle holds do not collide.
    ///
    /// # Panics
    /// As [`sheet`](Self::sheet).
    pub fn solid(rest: &[[f32; 3]], triangles: &[[u32; 3]], elements: &[u32]) -> Self {
        Self::new(rest, triangles, elements, true)
    }

    fn new(points: &[[f32; 3]], triangles: &[[u32; 3]], elements: &[u32], solid: bool) -> Self {
        let rest: Vec<Vec3> = points.iter().map(|&point| point.into()).collect();
        let edges = edges(points, triangles, solid);
        let fans = fans(&rest, triangles);
        let length = |edge: &Edge| rest[edge.points[0] as usize].distance(rest[edge.points[1] as usize]);

        let mut sums = vec![(0.0, 0.0); rest.len()];
        for edge in &edges {
            for point in edge.points {
                let (sum, count) = &mut sums[point as usize];
                (*sum, *count) = (*sum + length(edge), *count + 1.0);
            }
        }
        let mut areas = vec![0.0; rest.len()];
        for &corners in triangles {
            let [a, b, c] = Triangle::of(points, corners).0;
            corners.iter().for_each(|&point| areas[point as usize] += (b - a).cross(c - a).length() / 6.0);
        }

        let total: f64 = edges.iter().map(|edge| f64::from(length(edge))).sum();
        let edge_length = (total / edges.len().max(1) as f64) as f32;
        let (patches, neighbors) = patch::cut(&rest, triangles, &edges, &fans);
        let bounds = |patch: &Patch| Aabb::from_points(patch.points.iter().map(|&point| rest[point as usize]));
        Self {
            tree: Bvh::new(&patches.iter().map(bounds).collect::<Vec<_>>()),
            vertices: (0..rest.len() as u32).filter(|&point| !fans.of(point).is_empty()).collect(),
            spacings: sums.iter().map(|&(sum, count)| sum / math::max(count, 1.0)).collect(),
            longest_edge: edges.iter().map(length).fold(0.0, math::max),
            depth: solid.then(|| DEPTH_SHARE * math::min(edge_length, slab_thickness(points, triangles))),
            triangles: triangles.to_vec(),
            elements: elements[..triangles.len()].to_vec(),
            rest,
            edges,
            fans,
            area: areas.iter().sum(),
            areas,
            patches,
            neighbors,
            edge_length,
        }
    }

    /// The number of points, whether they collide or not.
    pub fn point_count(&self) -> usize {
        self.rest.len()
    }

    /// The mean length of an edge at rest, in metres.
    pub fn edge_length(&self) -> f32 {
        self.edge_length
    }

    /// Its area at rest, in m².
    pub fn area(&self) -> f32 {
        self.area
    }

    /// Whether it bounds a volume.
    pub fn is_solid(&self) -> bool {
        self.depth.is_some()
    }

    /// The area at rest that a place stands for, in m².
    pub fn area_at(&self, spot: &Spot) -> f32 {
        (0..3).map(|corner| spot.weights[corner] * self.areas[spot.points[corner] as usize]).sum()
    }

    pub(super) fn vertex_spot(&self, point: u32) -> Spot {
        let element = self.elements[self.fans.of(point)[0].0 as usize];
        Spot { points: [point; 3], weights: [1.0, 0.0, 0.0], element }
    }

    pub(super) fn edge_spot(&self, edge: u32, weights: &[f32]) -> Spot {
        let Edge { points: [a, b], triangles, .. } = self.edges[edge as usize];
        Spot {
            points: [a, b, b],
            weights: [weights[0], weights[1], 0.0],
            element: self.elements[triangles[0] as usize],
        }
    }

    pub(super) fn face_spot(&self, triangle: u32, weights: &[f32]) -> Spot {
        let (points, element) = (self.triangles[triangle as usize], self.elements[triangle as usize]);
        Spot { points, weights: [weights[0], weights[1], weights[2]], element }
    }

    pub(super) fn edge_feature(&self, edge: u32) -> Feature {
        Feature::Edge(self.edges[edge as usize].points)
    }

    pub(super) fn face_feature(&self, triangle: u32) -> Feature {
        Feature::Face { points: self.triangles[triangle as usize], element: self.elements[triangle as usize] }
    }
}

/// Every edge once, in the order of its ends.
fn edges(points: &[[f32; 3]], triangles: &[[u32; 3]], solid: bool) -> Vec<Edge> {
    let sides = |(&[a, b, c], triangle): (&[u32; 3], u32)| {
        [(a, b, c), (b, c, a), (c, a, b)].map(|(from, to, far)| ([from.min(to), from.max(to)], triangle, far))
    };
    let mut sides: Vec<_> = triangles.iter().zip(0..).flat_map(sides).collect();
    sides.sort_unstable();
    let normal = |triangle: u32| Triangle::of(points, triangles[triangle as usize]).normal();
    let edge = |sides: &[([u32; 2], u32, u32)]| {
        let ((ends, first, _), (_, last, far)) = (sides[0], sides[sides.len() - 1]);
        let to_far = Vec3::from(points[far as usize]) - Vec3::from(points[ends[0] as usize]);
        let ridge = solid && normal(first).dot(normal(last)) < SHARP_COSINE && normal(first).dot(to_far) < 0.0;
        Edge { points: ends, triangles: [first, last], sharp: ridge || sides.len() != 2 }
    };
    sides.chunk_by(|a, b| a.0 == b.0).map(edge).collect()
}

fn fans(rest: &[Vec3], triangles: &[[u32; 3]]) -> Groups<(u32, f32)> {
    let corners = |(&[a, b, c], triangle): (&[u32; 3], u32)| {
        [(a, b, c), (b, c, a), (c, a, b)].map(|(point, left, right)| {
            let [left, right] = [left, right].map(|end| rest[end as usize] - rest[point as usize]);
            (point, (triangle, libm::atan2f(left.cross(right).length(), left.dot(right))))
        })
    };
    Groups::new(rest.len(), triangles.iter().zip(0..).flat_map(corners))
}

/// The thickness of a wide slab with this closed surface's ratio of volume to area.
fn slab_thickness(points: &[[f32; 3]], triangles: &[[u32; 3]]) -> f32 {
    let (mut volume, mut area) = (0.0, f64::MIN_POSITIVE);
    for &corners in triangles {
        let [a, b, c] = Triangle::of(points, corners).0.map(|corner| corner.as_dvec3());
        volume += a.dot(b.cross(c)) / 6.0;
        area += (b - a).cross(c - a).length() / 2.0;
    }
    (2.0 * volume.abs() / area) as f32
}
