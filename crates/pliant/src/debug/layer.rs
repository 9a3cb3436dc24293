/// One kind of thing for [`World::debug_lines`](crate::World::debug_lines) to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// The edges of cloths' triangles, and of soft bodies' simulated tetrahedra.
    Wireframe,
    /// A cross on each pinned vertex.
    Pins,
    /// A fabric's vertical stretch constraints.
    Vertical,
    /// A fabric's horizontal stretch constraints.
    Horizontal,
    /// A fabric's shearing constraints.
    Shearing,
    /// A fabric's bending constraints.
    Bending,
    /// From each vertex to the pins that it is tethered to.
    Tethers,
    /// The wireframe in the colours of [`HEAT`](Self::HEAT): up to a stretch of 10% for cloth, and up to a stress of
    /// 10% of Young's modulus for a soft body.
    Strain,
    /// The outlines of rigid bodies' shapes, triggers included, and of the colliders on characters' bones.
    Colliders,
    /// The force at each contact point that has one, on an actor that it can move. A pair that reports no points shows
    /// its total force from that actor's centre of mass. Lines grow by 3 cm for each factor of ten above 1 mN.
    Contacts,
    /// Each joint's anchors, tied to its bodies' centres of mass, and its force.
    Joints,
    /// A cross on each attached point, and the force on it. Points that have come apart are joined.
    Attachments,
    /// The edges of the elements that element filters name.
    FilteredElements,
    /// The box around each actor that sleeps.
    Sleep,
}

impl Layer {
    /// Every layer.
    pub const ALL: &[Self] = &[
        Self::Wireframe,
        Self::Pins,
        Self::Vertical,
        Self::Horizontal,
        Self::Shearing,
        Self::Bending,
        Self::Tethers,
        Self::Strain,
        Self::Colliders,
        Self::Contacts,
        Self::Joints,
        Self::Attachments,
        Self::FilteredElements,
        Self::Sleep,
    ];

    /// The sRGB colours from no strain to the most, at even steps.
    pub const HEAT: [[u8; 3]; 5] =
        [[0x31, 0x4e, 0xa8], [0x3f, 0xa9, 0xc4], [0x9f, 0xd6, 0x8a], [0xf6, 0xc8, 0x45], [0xd6, 0x2f, 0x2a]];

    /// In newtons, and in metres.
    pub(super) const LEAST_FORCE: f32 = 1e-3;
    pub(super) const FORCE_DECADE: f32 = 0.03;

    /// What a menu would call it.
    pub fn name(self) -> &'static str {
        self.look().0
    }

    /// The sRGB colour of its lines. Those of [`Strain`](Self::Strain) have their own.
    pub fn color(self) -> [u8; 3] {
        let [_, red, green, blue] = self.look().1.to_be_bytes();
        [red, green, blue]
    }

    fn look(self) -> (&'static str, u32) {
        match self {
            Self::Wireframe => ("Wireframe", 0x23272e),
            Self::Pins => ("Pins", 0xe0189a),
            Self::Vertical => ("Vertical constraints", 0x1560e8),
            Self::Horizontal => ("Horizontal constraints", 0xe02818),
            Self::Shearing => ("Shearing constraints", 0x10983c),
            Self::Bending => ("Bending constraints", 0x8838d8),
            Self::Tethers => ("Tethers", 0xc88400),
            Self::Strain => ("Strain and stress", 0xf6c845),
            Self::Colliders => ("Colliders", 0x008f80),
            Self::Contacts => ("Contacts", 0xff4a00),
            Self::Joints => ("Joints", 0x4030e0),
            Self::Attachments => ("Attachments", 0x9c1f00),
            Self::FilteredElements => ("Filtered elements", 0x00b4e6),
            Self::Sleep => ("Sleep", 0x56648c),
        }
    }
}
