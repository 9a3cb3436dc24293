//! How a fabric or a soft mesh sits on its wearer.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use pliant_geometry::vertex_normals;
use pliant_solver::wear::{BindShape, Binding, Tie};
use pliant_state::{FileError, State, Value, Writer, choice, record};

use super::{Paint, transfer};
use crate::error::Result;
use crate::{Error, Fabric, Pose, Shape, Skin, SoftMesh, Weights, check};

/// The fastest drive, in Hz. It is as good as rigid.
const MAX_DRIVE: f32 = 1e4;

/// A fabric's or a soft mesh's place, weights and limits on a wearer. Clones share the data, and so do all who
/// [wear](crate::World::wear) it.
#[derive(Clone, Debug)]
pub struct Garment(pub(crate) Arc<Cut>);

impl PartialEq for Garment {
    fn eq(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|Self(cut)| (&cut.binding, &cut.shape, cut.placement, cut.anchor_point));
        a == b
    }
}

/// It is stored as its description.
impl State for Garment {
    fn save(&self, out: &mut Writer) {
        out.shared(self, [Arc::as_ptr(&self.0).addr(), 0, 0], |record| {
            _ = record.field("garment", &self.0.description)
        });
    }

    fn read(value: Value) -> pliant_state::Result<Self> {
        value.shared(|fields| fields.read::<GarmentBuilder>("garment")?.build().map_err(FileError::invalid))
    }
}

#[derive(Debug)]
pub(crate) struct Cut {
    description: GarmentBuilder,
    pub binding: Binding,
    pub shape: BindShape,
    pub particles: usize,
    /// Where it was placed in the bind pose.
    pub placement: Pose,
    /// The bone that holds most of it, by its place among the binding's, and the middle of what it holds. That bone's
    /// motion counts as the wearer's.
    pub anchor: usize,
    pub anchor_point: Vec3,
}

/// The description of a [`Garment`]. Every limit takes one number, a list or a [`Paint`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GarmentBuilder {
    matter: Matter,
    placement: Pose,
    weights: Weighting,
    max_distance: Paint,
    backstop: Paint,
    drive: Paint,
    blend: Paint,
}

#[derive(Clone, Debug)]
enum Matter {
    Cloth(Fabric),
    Soft(SoftMesh),
}

#[derive(Clone, Debug)]
enum Weighting {
    All(Weights),
    Each(Vec<Weights>),
    Nearest(Skin),
}

choice!(Matter { Cloth(fabric), Soft(mesh) });
choice!(Weighting { All(weights), Each(weights), Nearest(skin) });
record!(GarmentBuilder { matter, placement, weights, max_distance, backstop, drive, blend });

impl Garment {
    /// For cloths of this fabric. At first it follows its wearer as a whole, and only pins hold it.
    pub fn cloth(fabric: &Fabric) -> GarmentBuilder {
        GarmentBuilder::new(Matter::Cloth(fabric.clone()))
    }

    /// The same for soft bodies of this mesh. Its vertices are those of the simulation mesh.
    pub fn soft_body(mesh: &SoftMesh) -> GarmentBuilder {
        GarmentBuilder::new(Matter::Soft(mesh.clone()))
    }
}

impl GarmentBuilder {
    fn new(matter: Matter) -> Self {
        let [max_distance, backstop, drive, blend] = [f32::INFINITY, f32::INFINITY, 0.0, 1.0].map(Paint::new);
        let weights = Weighting::All(Weights::NONE);
        Self { matter, placement: Pose::IDENTITY, weights, max_distance, backstop, drive, blend }
    }

    /// Where its mesh's origin is in the wearer's bind pose, or in a body's frame, in metres.
    pub fn position(mut self, position: impl Into<[f32; 3]>) -> Self {
        self.placement.translation = Vec3::from(position.into()).as_dvec3();
        self
    }

    /// How its mesh is turned there, as a unit quaternion x, y, z, w.
    pub fn rotation(mut self, rotation: impl Into<[f32; 4]>) -> Self {
        self.placement.rotation = Quat::from_array(rotation.into());
        self
    }

    /// Makes all of it follow one bone.
    pub fn bone(self, bone: u32) -> Self {
        Self { weights: Weighting::All(Weights::bone(bone)), ..self }
    }

    /// Gives each vertex its weights. Welded vertices take the first one's.
    pub fn weights(self, weights: impl Into<Vec<Weights>>) -> Self {
        Self { weights: Weighting::Each(weights.into()), ..self }
    }

    /// Gives each vertex the weights of the nearest point of a body's surface.
    ///
    /// Cloth that hangs free and well clear of the body goes with the cloth next to it, and is not torn between limbs.
    pub fn weights_from(self, body: &Skin) -> Self {
        Self { weights: Weighting::Nearest(body.clone()), ..self }
    }

    /// How far each vertex may leave its skinned position, in metres; infinite at first.
    pub fn max_distance(self, distance: impl Into<Paint>) -> Self {
        Self { max_distance: distance.into(), ..self }
    }

    /// How far each vertex may sink behind its skinned position, against the skinned normal, in metres; infinite at first.
    pub fn backstop(self, depth: impl Into<Paint>) -> Self {
        Self { backstop: depth.into(), ..self }
    }

    /// The stiffness with which each vertex returns to its skinned position, as the frequency of that spring in Hz;
    /// 0 at first. From 2 to 5 keeps a coat's cut, and lets it swing.
    pub fn drive(self, frequency: impl Into<Paint>) -> Self {
        Self { drive: frequency.into(), ..self }
    }

    /// How much of each vertex's simulated motion shows: 0 is its skinned position, and 1, as at first, the simulated one.
    pub fn blend(self, share: impl Into<Paint>) -> Self {
        Self { blend: share.into(), ..self }
    }

    /// Checks it, and makes the garment. Welded vertices take the least distances and blend, and the greatest drive.
    ///
    /// # Errors
    ///
    /// If a number is out of range, or a paint or the weights do not suit the mesh.
    pub fn build(self) -> Result<Garment> {
        let placement = check::pose(self.placement)?;
        check::within("garment's distance from its wearer", placement.translation.length(), Shape::MAX_SIZE)?;
        let boundary;
        let (rest, triangles, pinned) = match &self.matter {
            Matter::Cloth(fabric) => (fabric.rest_positions(), fabric.triangles(), fabric.pinned()),
            Matter::Soft(mesh) => {
                boundary = mesh.simulation_mesh().boundary();
                (mesh.simulation_mesh().positions(), &boundary.triangles[..], &[][..])
            }
        };
        let points: Vec<_> = rest.iter().map(|&point| placement.transform_point(point.into()).as_vec3()).collect();
        let (ties, mut normals) = (self.ties(&points)?, vec![Vec3::ZERO; points.len()]);
        vertex_normals(triangles, |particle| points[particle as usize], &mut normals);
        let (binding, mut shape) = (Binding::new(&ties), BindShape::default());
        shape.fill(&points, &normals);

        let unpinned = !pinned.contains(&true);
        let held = || ties.iter().zip(&points).enumerate().filter(|&(particle, _)| unpinned || pinned[particle]);
        let mut loads = BTreeMap::new();
        held()
            .flat_map(|(_, (tie, _))| tie.bones())
            .for_each(|(bone, weight)| *loads.entry(bone).or_insert(0.0) += weight);
        let heaviest = loads.into_iter().max_by(|a, b| f32::total_cmp(&a.1, &b.1)).and_then(|(bone, _)| bone);
        let anchor = binding.bones().partition_point(|&bone| bone < heaviest);
        let anchor_point = held().map(|(_, (_, point))| *point).sum::<Vec3>() / held().count() as f32;
        let particles = points.len();
        Ok(Garment(Arc::new(Cut { description: self, binding, shape, particles, placement, anchor, anchor_point })))
    }

    /// `points` has each particle's place in the bind pose.
    fn ties(&self, points: &[Vec3]) -> Result<Vec<Tie>> {
        let (vertices, colors, particles) = match &self.matter {
            Matter::Cloth(fabric) => (fabric.mesh().positions(), fabric.mesh().colors(), Some(fabric.particle_of())),
            Matter::Soft(mesh) => (mesh.simulation_mesh().positions(), None, None),
        };
        let particle_of = |vertex: usize| particles.map_or(vertex, |particles| particles[vertex] as usize);
        let free = Tie {
            weights: Weights::NONE,
            max_distance: f32::INFINITY,
            backstop: f32::INFINITY,
            drive: 0.0,
            blend: 1.0,
        };
        let mut ties = vec![free; points.len()];
        let mut apply = |name, paint: &Paint, most: f32, expected, join: fn(&mut Tie, f32)| {
            paint.values(vertices, colors)?.into_iter().enumerate().try_for_each(|(vertex, value)| {
                let value = check::that(name, value, (0.0..=most).contains(&value), expected)?;
                join(&mut ties[particle_of(vertex)], value);
                Ok::<_, Error>(())
            })
        };
        let (endless, length) = (f32::INFINITY, "0 or more, or infinite");
        apply("max distance", &self.max_distance, endless, length, |tie, to| {
            tie.max_distance = tie.max_distance.min(to)
        })?;
        apply("backstop", &self.backstop, endless, length, |tie, to| tie.backstop = tie.backstop.min(to))?;
        apply("blend", &self.blend, 1.0, "from 0 to 1", |tie, to| tie.blend = tie.blend.min(to))?;
        apply("drive", &self.drive, MAX_DRIVE, "from 0 to 10000 Hz", |tie, hertz| {
            tie.drive = tie.drive.max(std::f32::consts::TAU * hertz);
        })?;

        match &self.weights {
            Weighting::All(weights) => ties.iter_mut().for_each(|tie| tie.weights = *weights),
            Weighting::Nearest(body) => match &self.matter {
                Matter::Cloth(fabric) => transfer::to_cloth(body, fabric, points, &mut ties),
                Matter::Soft(_) => {
                    ties.iter_mut().zip(points).for_each(|(tie, &at)| tie.weights = body.weights_near(at))
                }
            },
            Weighting::Each(each) if each.len() == vertices.len() => {
                each.iter()
                    .enumerate()
                    .rev()
                    .for_each(|(vertex, weights)| ties[particle_of(vertex)].weights = *weights);
            }
            Weighting::Each(each) => {
                return Err(Error::NotOnePerVertex { name: "weights", given: each.len(), vertices: vertices.len() });
            }
        }
        Ok(ties)
    }
}
