//! What the narrow phase of surfaces reports, and what it asks its caller.

pub(super) use pliant_filter::Feature;
use pliant_geometry::glam::Vec3;

/// A place on a surface: up to three of its points, with weights that sum to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// The points. Those with a weight of 0 mean nothing.
    pub points: [u32; 3],
    /// Their weights.
    pub weights: [f32; 3],
    /// The user's number of an element that holds the place.
    pub element: u32,
}

/// Two places that touch, or would by the end of the substep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceContact {
    /// Names the two features. It is unique in its pair, the same from substep to substep, and below 2⁶³.
    pub key: u64,
    /// The place on the first surface.
    pub a: Spot,
    /// The place on the second surface. Against a rigid shape it has no weight.
    pub b: Spot,
    /// Where the second side is touched, now.
    pub point: Vec3,
    /// The unit direction in which the first side is pushed.
    pub normal: Vec3,
    /// The room between the two skins now, in metres; negative if they overlap.
    pub gap: f32,
    /// The room along the normal at the end of the substep, if nothing pushes.
    pub next_gap: f32,
    /// How far, in metres, the skins may overlap before the contact could lose its side.
    pub give: f32,
}

/// Whether a feature of the first side passes through one of the second. `None` exempts nothing.
pub type Exempt<'a> = Option<&'a dyn Fn(Feature, Feature) -> bool>;

/// Which features a key names, the first side's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meeting {
    VertexFace,
    FaceVertex,
    EdgeEdge,
}

impl Meeting {
    /// Each feature's number takes this many bits of a key, which is more than any mesh may need.
    const NUMBER_BITS: u32 = 30;

    pub(super) fn key(self, a: u32, b: u32) -> u64 {
        (self as u64) << (2 * Self::NUMBER_BITS) | u64::from(a) << Self::NUMBER_BITS | u64::from(b)
    }
}
