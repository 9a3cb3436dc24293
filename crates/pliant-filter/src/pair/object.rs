//! What a shader sees of each side.

/// Four words that describe a shape or a deformable to the shader.
///
/// The default shader reads the first as a group and the second as a mask, and leaves the others to you.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FilterData(pub [u32; 4]);

impl FilterData {
    /// Group 1 with every mask bit set, so that everything collides.
    pub const DEFAULT: Self = Self::new(1, u32::MAX);

    /// Data for the default shader: the groups that this side is in, and those that it collides with, a bit each.
    pub const fn new(group: u32, mask: u32) -> Self {
        Self([group, mask, 0, 0])
    }

    /// The first word: the groups that this side is in.
    pub const fn group(&self) -> u32 {
        self.0[0]
    }

    /// The second word: the groups that this side collides with.
    pub const fn mask(&self) -> u32 {
        self.0[1]
    }

    /// Whether this side's mask lets the other's group in. A pair collides when each accepts the other.
    pub const fn accepts(&self, other: &Self) -> bool {
        self.mask() & other.group() != 0
    }
}

impl Default for FilterData {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl From<[u32; 4]> for FilterData {
    fn from(words: [u32; 4]) -> Self {
        Self(words)
    }
}

/// What sort of actor a side belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ActorKind {
    /// A rigid body that never moves.
    Static,
    /// A rigid body that moves as it is told.
    Kinematic,
    /// A rigid body that forces move.
    Dynamic,
    /// A deformable surface: cloth.
    Surface,
    /// A deformable volume: a soft body.
    Volume,
}

impl ActorKind {
    /// Whether this is cloth or a soft body.
    pub const fn is_deformable(self) -> bool {
        matches!(self, Self::Surface | Self::Volume)
    }

    /// Whether contacts can move it: it is neither static nor kinematic.
    pub const fn is_simulated(self) -> bool {
        !matches!(self, Self::Static | Self::Kinematic)
    }
}

/// What the engine tells the shader about a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attributes {
    /// The sort of actor.
    pub kind: ActorKind,
    /// Whether this side only reports what enters and leaves it.
    pub trigger: bool,
}

impl Attributes {
    /// The attributes of a side that is no trigger.
    pub const fn new(kind: ActorKind) -> Self {
        Self { kind, trigger: false }
    }

    /// Sets whether the side is a trigger.
    #[must_use]
    pub const fn with_trigger(self, trigger: bool) -> Self {
        Self { trigger, ..self }
    }
}

/// One side of a pair: a shape of a rigid body, or a whole deformable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FilterObject {
    /// What the engine knows of it.
    pub attributes: Attributes,
    /// What the user says of it.
    pub data: FilterData,
}

impl FilterObject {
    /// Describes one side.
    pub const fn new(attributes: Attributes, data: FilterData) -> Self {
        Self { attributes, data }
    }
}
