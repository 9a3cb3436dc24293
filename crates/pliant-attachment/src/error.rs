use crate::{FlatField, Side, TargetKind};

/// Why an attachment is refused. A `point` is the position of a pair in the attachment's lists, from 0.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AttachmentError {
    /// Both sides are rigid bodies or the world.
    #[error("an attachment needs a deformable side; tie rigid bodies to each other or to the world with a joint")]
    NoDeformableSide,
    /// A side's actor has been removed.
    #[error("{side}: the actor has been removed")]
    StaleActor {
        /// The side at fault.
        side: Side,
    },
    /// A side's target does not suit its actor.
    #[error("{side}: a {target} target needs {}", target.needs())]
    UnsuitableTarget {
        /// The side at fault.
        side: Side,
        /// Its target.
        target: TargetKind,
    },
    /// A flat side lacks an array that its target needs.
    #[error("{side}: a {target} target needs {field}")]
    MissingField {
        /// The side at fault.
        side: Side,
        /// Its target.
        target: TargetKind,
        /// What is missing.
        field: FlatField,
    },
    /// A flat side has something that its target does not use.
    #[error("{side}: a {target} target takes no {field}")]
    SurplusField {
        /// The side at fault.
        side: Side,
        /// Its target.
        target: TargetKind,
        /// What is surplus.
        field: FlatField,
    },
    /// A flat side's indices and coordinates differ in number.
    #[error("{side}: there are {indices} indices and {coords} coords; the two lists must have one length")]
    UnequalArrays {
        /// The side at fault.
        side: Side,
        /// The number of its indices.
        indices: usize,
        /// The number of its coordinates.
        coords: usize,
    },
    /// A side has no points.
    #[error("{side}: there are no points")]
    NoPoints {
        /// The side at fault.
        side: Side,
    },
    /// The sides differ in their number of points.
    #[error("points go in pairs, but side a has {a} and side b has {b}")]
    UnequalSides {
        /// The first side's number.
        a: usize,
        /// The second side's.
        b: usize,
    },
    /// An index names no vertex or element.
    #[error("{side}: point {point} names {target} {index}, but the actor has only {count}")]
    IndexOutOfRange {
        /// The side at fault.
        side: Side,
        /// The point at fault.
        point: usize,
        /// What the index is of.
        target: TargetKind,
        /// The index.
        index: u32,
        /// How many the actor has.
        count: u32,
    },
    /// A coordinate or a weight is infinite or NaN.
    #[error("{side}: point {point} has a number that is not finite")]
    NotFinite {
        /// The side at fault.
        side: Side,
        /// The point at fault.
        point: usize,
    },
    /// Barycentric weights do not add up to 1.
    #[error("{side}: the barycentric weights of point {point} sum to {sum}, not 1")]
    WeightSum {
        /// The side at fault.
        side: Side,
        /// The point at fault.
        point: usize,
        /// What they add up to.
        sum: f32,
    },
    /// A pose is no rigid transform.
    #[error("{side}: the pose must have a finite position and a unit quaternion")]
    PoseNotRigid {
        /// The side at fault.
        side: Side,
    },
    /// A pose was set on a side that has none.
    #[error("{side}: only a rigid or world side has a pose")]
    DeformableHasNoPose {
        /// The side at fault.
        side: Side,
    },
    /// The stiffness is not above 0.
    #[error("stiffness must be above 0, but is {0}")]
    Stiffness(f32),
    /// The damping is negative or not finite.
    #[error("damping must be a finite number, 0 or more, but is {0}")]
    Damping(f32),
    /// The force limit is not above 0.
    #[error("max_force must be above 0, but is {0}")]
    MaxForce(f32),
    /// The breaking force is not above 0.
    #[error("breaking_force must be above 0, but is {0}")]
    BreakingForce(f32),
    /// The distance of an automatic attachment is negative or not finite.
    #[error("the distance must be a finite number, 0 or more, but is {0}")]
    Distance(f32),
    /// A mesh given for automatic attachment has an element whose corner is missing or not finite.
    #[error("{side}: element {element} has a corner that is out of range or not finite")]
    BrokenElement {
        /// The side at fault.
        side: Side,
        /// The element's index.
        element: usize,
    },
    /// Automatic attachment was given one actor twice, whose every vertex would find itself.
    #[error("automatic attachment needs two different actors; list the points to tie an actor to itself")]
    SameActor,
    /// Automatic attachment found no points.
    #[error("no vertex of {side} is inside the other actor or within {distance} m of it")]
    NothingInReach {
        /// The side whose vertices were tried.
        side: Side,
        /// The distance that was asked for, in metres.
        distance: f32,
    },
}
