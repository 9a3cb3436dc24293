use crate::Side;

/// Why two lists of groups do not make an element filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ElementFilterError {
    /// A side's actor has been removed.
    #[error("{side}: the actor has been removed")]
    StaleActor {
        /// The side at fault.
        side: Side,
    },
    /// Neither side is deformable.
    #[error(
        "both sides are rigid, but an element filter needs a deformable one; use groups and masks for rigid bodies"
    )]
    TwoRigidBodies,
    /// A rigid side lists elements.
    #[error("{side}: a rigid body counts as a whole, so its counts and indices must be left empty")]
    ElementsOfRigidBody {
        /// The side at fault.
        side: Side,
    },
    /// The counts do not add up to the number of indices.
    #[error("{side}: the counts add up to {sum}, but there are {indices} indices")]
    CountsDoNotMatchIndices {
        /// The side at fault.
        side: Side,
        /// The sum of its counts.
        sum: u64,
        /// The number of its indices.
        indices: usize,
    },
    /// An index names no element.
    #[error("{side}: indices[{position}] is {index}, but the actor has {elements} elements")]
    IndexOutOfRange {
        /// The side at fault.
        side: Side,
        /// Where the index stands in that side's list.
        position: usize,
        /// The index.
        index: u32,
        /// How many elements the actor has.
        elements: u32,
    },
    /// Both sides list counts, but not equally many.
    #[error("side a has {a} groups and side b has {b}; give both as many counts, or leave one side empty")]
    GroupCountsDiffer {
        /// The first side's number of groups.
        a: usize,
        /// The second side's.
        b: usize,
    },
}
