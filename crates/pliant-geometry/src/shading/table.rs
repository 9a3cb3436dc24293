//! Deciding, from the mesh at rest, which vertices share a normal or a tangent.

use glam::{DVec2, DVec3, Vec2};

use super::{Face, Shading, Vertex};
use crate::surface::widen;
use crate::{Groups, MeshError, SurfaceMesh, Weld};

/// Two of the author's normals are one above this cosine: 5°, which forgives rounding to bytes.
const SAME_NORMAL: f64 = 0.996;
/// Without the author's normals, a split is a hard edge below this cosine: 70°, between a six-sided tube and a box.
const CREASE: f64 = 0.342;
/// A face that turns further than this cosine (120°) from a vertex's other faces is their back, and would cancel them.
const BACK_FACE: f64 = -0.5;
/// How many of a particle's sums a vertex is compared with. It keeps the hub of a split fan from taking long.
const MAX_COMPARISONS: usize = 32;

/// What a source vertex's own faces say about it.
#[derive(Clone, Copy, Default)]
struct Survey {
    /// The sum of the faces' normals, by their winding.
    wound: DVec3,
    /// The sum of the author's normals.
    authored: DVec3,
    /// The UV and handedness of its first face. Faces on another chart do not count for its tangent.
    chart: Option<([f32; 2], bool)>,
}

impl Shading {
    /// The table for a mesh whose particles are those of its weld.
    pub fn new(mesh: &SurfaceMesh, weld: &Weld) -> Result<Self, MeshError> {
        Self::with_particles(mesh, weld.particle_of())
    }

    /// The table for a mesh with a given particle for each source vertex.
    #[doc(hidden)]
    pub fn with_particles(mesh: &SurfaceMesh, particle_of: &[u32]) -> Result<Self, MeshError> {
        let count = mesh.positions().len();
        if particle_of.len() != count {
            return Err(MeshError::WrongLength { what: "mapped vertices", found: particle_of.len(), expected: count });
        }
        let particles = particle_of.iter().max().map_or(0, |&last| u64::from(last) + 1);
        crate::surface::check_limit("particles", particles, crate::MAX_VERTICES)?;

        let (mut faces, surveys) = survey(mesh, particle_of);
        let unset =
            Vertex { particle: 0, normal_sum: 0, tangent_sum: 0, flipped: false, left_handed: false, drawn: true };
        let mut vertices = vec![unset; count];
        let (mut normal_sums, mut tangent_sums) = (Sums::default(), Sums::default());
        let welded = Groups::new(particles as usize, particle_of.iter().copied().zip(0u32..));
        for particle in 0..particles as u32 {
            normal_sums.start_particle();
            tangent_sums.start_particle();
            for &vertex in welded.of(particle) {
                let own = &surveys[vertex as usize];
                let normal_sum = normal_sums.find(own, |other| shade_alike(own, other));
                let tangent_sum = tangent_sums.find((normal_sum, own.chart), |other| *other == (normal_sum, own.chart));
                let flipped = own.authored.dot(own.wound) < 0.0;
                let left_handed = own.chart.is_some_and(|(_, mirrored)| mirrored) != flipped;
                let drawn = own.chart.is_some() || faces.is_empty();
                vertices[vertex as usize] = Vertex { particle, normal_sum, tangent_sum, flipped, left_handed, drawn };
            }
        }
        let of = |vertex: u32| vertices.get(vertex as usize);
        for face in &mut faces {
            face.normal_sums = face.normal_sums.map(|v| of(v).map_or(normal_sums.count, |v| v.normal_sum));
            face.tangent_sums = face.tangent_sums.map(|v| of(v).map_or(tangent_sums.count, |v| v.tangent_sum));
        }
        let [normal_sums, tangent_sums] = [normal_sums.count, tangent_sums.count].map(|count| count as usize + 1);
        Ok(Self { faces, vertices, particles: particles as usize, normal_sums, tangent_sums })
    }
}

/// Surveys every vertex. In place of sums, the faces name the vertex that each corner counts for, or `u32::MAX`.
fn survey(mesh: &SurfaceMesh, particle_of: &[u32]) -> (Vec<Face>, Vec<Survey>) {
    let mut surveys = vec![Survey::default(); particle_of.len()];
    let mut faces = Vec::with_capacity(mesh.triangles().len());
    for (triangle, corners) in mesh.triangles().iter().zip(mesh.triangle_corners()) {
        let particles = triangle.map(|vertex| particle_of[vertex as usize]);
        let [a, b, c] = triangle.map(|vertex| widen(mesh.positions()[vertex as usize]));
        let normal = (b - a).cross(c - a);
        if normal == DVec3::ZERO || (0..3).any(|k| particles[k] == particles[(k + 1) % 3]) {
            continue;
        }
        let uvs = corners.map(|corner| mesh.uvs().map_or([0.0; 2], |uvs| uvs.at_corner(mesh, corner as usize)));
        let (tangent, mirrored) = tangent([b - a, c - a], uvs);
        let mut face = Face { particles, normal_sums: [u32::MAX; 3], tangent_sums: [u32::MAX; 3], tangent };
        for (k, &vertex) in triangle.iter().enumerate() {
            let survey = &mut surveys[vertex as usize];
            let agreement = survey.wound.dot(normal);
            if agreement < 0.0 && agreement < BACK_FACE * survey.wound.length() * normal.length() {
                continue;
            }
            survey.wound += normal;
            survey.authored += mesh.normals().map_or(DVec3::ZERO, |n| widen(n.at_corner(mesh, corners[k] as usize)));
            face.normal_sums[k] = vertex;
            if *survey.chart.get_or_insert((uvs[k], mirrored)) == (uvs[k], mirrored) {
                face.tangent_sums[k] = vertex;
            }
        }
        faces.push(face);
    }
    (faces, surveys)
}

/// The multiples of a face's two edges that point along rising u, and whether its UVs are mirrored.
fn tangent([first, second]: [DVec3; 2], uvs: [[f32; 2]; 3]) -> ([f32; 2], bool) {
    let [a, b, c] = uvs.map(|uv| Vec2::from(uv).as_dvec2());
    let (mut to_second, mut to_third) = (b - a, c - a);
    if to_second.perp_dot(to_third) == 0.0 {
        // Without usable UVs, u follows x where the face allows, so that neighbours agree.
        let normal = first.cross(second).normalize();
        let v = normal.cross(if normal.x.abs() < 0.9 { DVec3::X } else { DVec3::Z });
        [to_second, to_third] = [first, second].map(|edge| DVec2::new(edge.dot(v.cross(normal)), edge.dot(v)));
    }
    let mirrored = to_second.perp_dot(to_third) < 0.0;
    let weights = DVec2::new(to_third.y, -to_second.y).normalize_or_zero() * if mirrored { -1.0 } else { 1.0 };
    (weights.as_vec2().to_array(), mirrored)
}

fn shade_alike(a: &Survey, b: &Survey) -> bool {
    let within = |a: DVec3, b: DVec3, cosine: f64| a.dot(b) > cosine * a.length() * b.length();
    if a.authored != DVec3::ZERO && b.authored != DVec3::ZERO {
        // Panels that are wound against each other cannot share a sum.
        within(a.authored, b.authored, SAME_NORMAL)
            && (a.authored.dot(a.wound) < 0.0) == (b.authored.dot(b.wound) < 0.0)
    } else {
        within(a.wound, b.wound, CREASE)
    }
}

/// Numbers sums as they are needed, and remembers what started each of the present particle's.
struct Sums<K> {
    count: u32,
    present: Vec<K>,
}

impl<K> Default for Sums<K> {
    fn default() -> Self {
        Self { count: 0, present: Vec::new() }
    }
}

impl<K> Sums<K> {
    fn start_particle(&mut self) {
        self.present.clear();
    }

    fn find(&mut self, key: K, matches: impl Fn(&K) -> bool) -> u32 {
        let first = self.count - self.present.len() as u32;
        let found = self.present.iter().take(MAX_COMPARISONS).position(matches).unwrap_or_else(|| {
            self.present.push(key);
            self.count += 1;
            self.present.len() - 1
        });
        first + found as u32
    }
}
