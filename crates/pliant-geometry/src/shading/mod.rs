//! From particle positions to a vertex buffer.
//!
//! Welding joins vertices that a renderer keeps apart, for three reasons that need different normals. At a UV seam
//! the two sides should share one. At a hard edge, and between the faces of a double-sided sheet, they should not.
//! The table settles once which vertices share a sum; a frame is then one pass over the faces and one over the
//! vertices.

mod layout;
mod table;

use glam::{Mat3, Quat, Vec3};

pub use self::layout::{Scalar, ShadingError, VertexBuffer, VertexLayout};
use crate::{Aabb, math};

/// Writes a deforming mesh's positions, normals and tangents, one of each per source vertex.
///
/// ```
/// use pliant_geometry::{Shading, ShadingInput, SurfaceMesh, VertexBuffer, VertexLayout, Weld};
///
/// let mesh = SurfaceMesh::grid([1.0, 1.0], [2, 2])?;
/// let shading = Shading::new(&mesh, &Weld::new(&mesh))?;
/// let particles = [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, -1.0, 0.0, 1.0], [1.0, -1.0, 0.0, 1.0]];
///
/// // Eight floats a vertex, of which the last two are the renderer's own.
/// let layout = VertexLayout::new(32).position(0).normal(12);
/// let (mut floats, mut scratch) = ([0.0f32; 32], vec![[0.0; 3]; shading.scratch_len()]);
/// let bounds = shading.write(ShadingInput::new(&particles), VertexBuffer::new(&mut floats, layout), &mut scratch)?;
/// assert_eq!(floats[8..14], [1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
/// assert_eq!(bounds.min.y, -1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shading {
    faces: Vec<Face>,
    vertices: Vec<Vertex>,
    particles: usize,
    /// How many sums there are. The last of each kind takes the corners that count for no vertex.
    normal_sums: usize,
    tangent_sums: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Face {
    particles: [u32; 3],
    normal_sums: [u32; 3],
    tangent_sums: [u32; 3],
    /// The direction of rising u, as multiples of the two edges from the first corner.
    tangent: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Vertex {
    particle: u32,
    normal_sum: u32,
    tangent_sum: u32,
    /// Whether the author's normal is on the other side from the winding's.
    flipped: bool,
    /// Whether the UVs are mirrored.
    left_handed: bool,
    /// Whether any face holds it.
    drawn: bool,
}

/// Particle positions, and the frame to write them in: each becomes `rotation * particle + offset`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ShadingInput<'a> {
    particles: &'a [[f32; 4]],
    rotation: Option<Mat3>,
    offset: Vec3,
}

impl<'a> ShadingInput<'a> {
    /// Rows of x, y, z and a number that is ignored. There may be more rows than particles.
    pub fn new(particles: &'a [[f32; 4]]) -> Self {
        Self { particles, rotation: None, offset: Vec3::ZERO }
    }

    /// A unit quaternion x, y, z, w that turns positions, normals and tangents.
    pub fn rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        let matrix = math::to_matrix(Quat::from_array(rotation.into()));
        Self { rotation: (matrix != Mat3::IDENTITY).then_some(matrix), ..self }
    }

    /// What is added to positions after the rotation, in metres.
    pub fn offset(self, offset: impl Into<[f32; 3]>) -> Self {
        Self { offset: offset.into().into(), ..self }
    }

    fn particle(&self, particle: u32) -> Vec3 {
        Vec3::from_slice(&self.particles[particle as usize])
    }

    fn turn(&self, vector: Vec3) -> Vec3 {
        self.rotation.map_or(vector, |rotation| rotation * vector)
    }
}

impl Shading {
    /// The number of source vertices, and so of vertices written.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// How long a scratch buffer [`write`](Self::write) needs for normals and tangents. Positions alone need none.
    pub fn scratch_len(&self) -> usize {
        self.normal_sums + self.tangent_sums
    }

    /// Fills in the attributes that the buffer's layout has, leaves its other bytes alone, and allocates nothing.
    /// Returns the bounds of the written positions, without those of vertices that are in no face.
    ///
    /// Normals and tangents have length 1 and are at right angles. A tangent points along rising u, and its fourth
    /// number is the sign that turns `normal × tangent` towards rising v. On an error nothing is written.
    pub fn write<T: Scalar>(
        &self,
        input: ShadingInput<'_>,
        mut buffer: VertexBuffer<'_, T>,
        scratch: &mut [[f32; 3]],
    ) -> Result<Aabb, ShadingError> {
        buffer.check(self.vertices.len())?;
        ShadingError::check_room("particles", input.particles.len(), self.particles)?;
        let VertexLayout { position, normal, tangent, .. } = buffer.layout;
        let normal_sums = if normal.or(tangent).is_some() { self.normal_sums } else { 0 };
        let tangent_sums = if tangent.is_some() { self.tangent_sums } else { 0 };
        ShadingError::check_room("scratch entries", scratch.len(), normal_sums + tangent_sums)?;
        let (normals, tangents) = scratch[..normal_sums + tangent_sums].split_at_mut(normal_sums);
        if !normals.is_empty() {
            self.sum_faces(&input, normals, tangents);
        }

        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for (index, vertex) in self.vertices.iter().enumerate() {
            let point = input.turn(input.particle(vertex.particle)) + input.offset;
            if vertex.drawn {
                (min, max) = (min.min(point), max.max(point));
            }
            buffer.put(index, position, point.to_array());
            let Some(&sum) = normals.get(vertex.normal_sum as usize) else { continue };
            let up = input.turn(sum.into()).normalize_or(Vec3::Y) * if vertex.flipped { -1.0 } else { 1.0 };
            buffer.put(index, normal, up.to_array());
            let Some(&sum) = tangents.get(vertex.tangent_sum as usize) else { continue };
            let [x, y, z] = perpendicular(input.turn(sum.into()), up).to_array();
            buffer.put(index, tangent, [x, y, z, if vertex.left_handed { -1.0 } else { 1.0 }]);
        }
        Ok(Aabb { min, max })
    }

    fn sum_faces(&self, input: &ShadingInput<'_>, normals: &mut [[f32; 3]], tangents: &mut [[f32; 3]]) {
        normals.fill([0.0; 3]);
        tangents.fill([0.0; 3]);
        let add = |sums: &mut [[f32; 3]], places: [u32; 3], value: Vec3| {
            for place in places {
                let sum = &mut sums[place as usize];
                *sum = (Vec3::from(*sum) + value).to_array();
            }
        };
        for face in &self.faces {
            let [a, b, c] = face.particles.map(|particle| input.particle(particle));
            add(normals, face.normal_sums, (b - a).cross(c - a));
            if !tangents.is_empty() {
                add(tangents, face.tangent_sums, face.tangent[0] * (b - a) + face.tangent[1] * (c - a));
            }
        }
    }
}

/// The unit vector at right angles to `normal` that is nearest to `vector`, or any if the two are in line.
fn perpendicular(vector: Vec3, normal: Vec3) -> Vec3 {
    /// Below this squared sine, what is left after the projection is mostly rounding.
    const IN_LINE: f32 = 1e-6;
    let across = vector.reject_from_normalized(normal);
    let clear = across.length_squared() > IN_LINE * vector.length_squared();
    across.try_normalize().filter(|_| clear).unwrap_or_else(|| normal.any_orthonormal_vector())
}
