//! Why a call on a world was refused.

use crate::{
    ActorId, AttachmentError, AttachmentId, BodyKind, BuildError, ElementFilterError, ElementFilterId, FabricError,
    JointId, JointKind, MaterialError, MaterialId, MeshError, ShadingError, ShapeError,
};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call on a [`World`](crate::World) was refused. The world is then as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite, or is outside its range.
    #[error("the {name} must be {expected}, not {value}")]
    InvalidValue {
        /// Which value.
        name: &'static str,
        /// What was given, or its first wrong component.
        value: f32,
        /// What is allowed, in words.
        expected: &'static str,
    },
    /// A number is too large to compute with.
    #[error("the {name} of {value:e} is over the limit of {limit:e}")]
    OverLimit {
        /// Which value.
        name: &'static str,
        /// What was given, or its first wrong component.
        value: f64,
        /// The greatest magnitude that is allowed.
        limit: f64,
    },
    /// A rotation is not a unit quaternion.
    #[error("the rotation must be a quaternion of unit length, not {0:?}")]
    InvalidRotation([f32; 4]),
    /// The actor has been removed, or belongs to another world.
    #[error("{0:?} is stale: it has been removed, or belongs to another world")]
    StaleActor(ActorId),
    /// The joint, or one of its bodies, has been removed.
    #[error("{0:?} is stale: it or one of its bodies has been removed")]
    StaleJoint(JointId),
    /// The attachment has broken, or it or one of its actors has been removed.
    #[error("{0:?} is stale: it has broken, or it or one of its actors has been removed")]
    StaleAttachment(AttachmentId),
    /// The element filter, or one of its actors, has been removed.
    #[error("{0:?} is stale: it or one of its actors has been removed")]
    StaleElementFilter(ElementFilterId),
    /// The material has been removed, or belongs to another world.
    #[error("{0:?} is stale: it has been removed, or belongs to another world")]
    StaleMaterial(MaterialId),
    /// A material cannot be removed while an actor has it.
    #[error("{material:?} is still in use by {actor:?}")]
    MaterialInUse {
        /// The material.
        material: MaterialId,
        /// One of its users.
        actor: ActorId,
    },
    /// A body has no shape of this number.
    #[error("there is no shape {index}: the body has {count}")]
    NoSuchShape {
        /// The number that was asked for.
        index: usize,
        /// How many shapes the body has.
        count: usize,
    },
    /// A body would have no shape.
    #[error("a rigid body needs at least one shape")]
    NoShapes,
    /// A dynamic body would have a shape that encloses no mass.
    #[error("a dynamic body cannot have a {0}, which has no mass; make it static or kinematic, or use a convex shape")]
    MasslessShape(&'static str),
    /// The call does not suit this kind of body.
    #[error("a {kind} body cannot {action}")]
    WrongBodyKind {
        /// What the body is.
        kind: BodyKind,
        /// What was asked of it.
        action: &'static str,
    },
    /// A joint would tie a body to itself.
    #[error("a joint needs two different bodies, or a body and the world")]
    JointToItself,
    /// This kind of joint has no such setting.
    #[error("a {kind} joint has no {setting}")]
    WrongJointKind {
        /// What the joint is.
        kind: JointKind,
        /// What was set.
        setting: &'static str,
    },
    /// A joint's limits leave it no place to be.
    #[error("the limits {lower} and {upper} are no range: the lower must not exceed the upper")]
    InvalidLimits {
        /// The lower limit.
        lower: f32,
        /// The upper limit.
        upper: f32,
    },
    /// The call needs a cloth or a soft body.
    #[error("{0:?} is not a cloth or a soft body")]
    NotDeformable(ActorId),
    /// A job asked for a cloth or a soft body while its island had it.
    #[error("{0:?} is being solved; run this job before `islands` or after `move deformables`")]
    BeingSolved(ActorId),
    /// A mesh has no vertex of this number.
    #[error("there is no vertex {vertex}: the mesh has {count}")]
    NoSuchVertex {
        /// The number that was asked for.
        vertex: u32,
        /// How many vertices the mesh has.
        count: usize,
    },
    /// A mesh has no triangle or tetrahedron of this number.
    #[error("the mesh has no triangle or tetrahedron {0}")]
    NoSuchElement(u32),
    /// Only a pinned vertex can be given a target.
    #[error("vertex {0} is not pinned, so it takes no target")]
    NotPinned(u32),
    /// A list is too long or too short for a mesh.
    #[error("{given} {name} were given for a mesh of {vertices} vertices")]
    NotOnePerVertex {
        /// What the list holds.
        name: &'static str,
        /// Its length.
        given: usize,
        /// How many vertices the mesh has.
        vertices: usize,
    },
    /// A mesh lies too far outside the soft body that is to carry it.
    #[error("the {what} reaches {distance} m outside the simulation mesh; give both the same origin and scale")]
    NotEmbedded {
        /// Which mesh.
        what: &'static str,
        /// How far its farthest vertex is outside, in metres.
        distance: f32,
    },
    /// A render mesh was made for another fabric.
    #[error("the render mesh is for a fabric of {expected} particles, but the cloth has {found}")]
    WrongFabric {
        /// The particles of the render mesh's fabric.
        expected: usize,
        /// The cloth's.
        found: usize,
    },
    /// A paint needs vertex colours.
    #[error("the mesh has no vertex colours")]
    NoVertexColors,
    /// A skeleton has no bone of this number.
    #[error("there is no bone {bone}: the skeleton has {count}")]
    NoSuchBone {
        /// The number that was asked for.
        bone: u32,
        /// How many bones there are. A rigid body has none.
        count: usize,
    },
    /// A list of joint matrices is too long or too short.
    #[error("{given} joint matrices were given for a skeleton of {bones} bones")]
    NotOnePerBone {
        /// Its length.
        given: usize,
        /// How many bones there are.
        bones: usize,
    },
    /// A bone cannot carry this kind of shape.
    #[error("a bone cannot carry a {0}; use a sphere, a capsule, a box or a convex hull")]
    NotForBones(&'static str),
    /// The question has no answer for this pair.
    #[error("{0:?} is a character, which only cloth and soft bodies collide with")]
    OnlyFeltByDeformables(ActorId),
    /// Only a character or a rigid body can wear anything.
    #[error("{0:?} cannot be a parent: it is neither a character nor a rigid body")]
    NotAParent(ActorId),
    /// A garment was made for another mesh.
    #[error("the garment is for a mesh of {garment} particles, but the actor has {actor}")]
    WrongGarment {
        /// The garment's particles.
        garment: usize,
        /// The actor's.
        actor: usize,
    },
    /// The call needs a deformable that has a parent.
    #[error("{0:?} has no parent; give it one with `World::wear`")]
    NotWorn(ActorId),
    /// The call does not suit a deformable that has a parent.
    #[error("{0:?} follows its parent; move that, or part them with `World::take_off`")]
    IsWorn(ActorId),
    /// A job declares a resource that the world does not have.
    #[error("job `{job}` needs a resource of type {resource}; give it to `World::insert_resource`")]
    MissingResource {
        /// The job's name.
        job: String,
        /// The resource's type.
        resource: String,
    },
    /// The resource is one of the world's own.
    #[error("the world has its own resource of type {0}; wrap yours in a type of its own")]
    ReservedResource(&'static str),
    /// The job is one of the world's own.
    #[error("`{0}` is a built-in job, and cannot be removed")]
    BuiltInJob(String),
    /// No recording has been begun.
    #[error("the world is not recording")]
    NotRecording,
    /// A recording holds what cannot be.
    #[error(transparent)]
    File(#[from] crate::FileError),
    /// A job does not fit into the step.
    #[error(transparent)]
    Job(#[from] BuildError),
    /// An attachment is invalid.
    #[error(transparent)]
    Attachment(#[from] AttachmentError),
    /// An element filter is invalid.
    #[error(transparent)]
    ElementFilter(#[from] ElementFilterError),
    /// A shape is invalid.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A mesh is invalid.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A fabric cannot be changed in this way.
    #[error(transparent)]
    Fabric(#[from] FabricError),
    /// A vertex buffer does not suit the mesh.
    #[error(transparent)]
    Shading(#[from] ShadingError),
    /// A material is invalid.
    #[error(transparent)]
    Material(#[from] MaterialError),
}
