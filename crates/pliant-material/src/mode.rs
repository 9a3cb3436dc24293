/// How two materials' values of one property become the pair's.
///
/// The modes are listed, and compare, from the lowest priority to the highest. A pair uses the higher of its two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum CombineMode {
    /// `(a + b) / 2`.
    #[default]
    Average,
    /// The smaller value.
    Min,
    /// `a · b`.
    Multiply,
    /// The larger value.
    Max,
}

impl CombineMode {
    /// Every mode, from the lowest priority to the highest.
    pub const ALL: [Self; 4] = [Self::Average, Self::Min, Self::Multiply, Self::Max];

    /// Combines two finite values. A result too large for an `f32` saturates.
    pub(crate) fn apply(self, a: f32, b: f32) -> f32 {
        let (a, b) = (f64::from(a), f64::from(b));
        let exact = match self {
            Self::Average => (a + b) / 2.0,
            Self::Min => a.min(b),
            Self::Multiply => a * b,
            Self::Max => a.max(b),
        };
        exact.clamp(f32::MIN.into(), f32::MAX.into()) as f32
    }
}
