//! The caller's vertex buffer.

/// Where the attributes lie in an interleaved vertex, in bytes, as graphics APIs describe it.
/// Each is made of `f32`s in the machine's byte order. One that is not given is not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct VertexLayout {
    stride: usize,
    pub(super) position: Option<usize>,
    pub(super) normal: Option<usize>,
    pub(super) tangent: Option<usize>,
}

impl VertexLayout {
    /// Vertices that are `stride` bytes apart, with no attributes yet.
    pub const fn new(stride: usize) -> Self {
        Self { stride, position: None, normal: None, tangent: None }
    }

    /// Three floats of position, `offset` bytes into each vertex.
    pub const fn position(self, offset: usize) -> Self {
        Self { position: Some(offset), ..self }
    }

    /// Three floats of normal, `offset` bytes into each vertex.
    pub const fn normal(self, offset: usize) -> Self {
        Self { normal: Some(offset), ..self }
    }

    /// Four floats of tangent and handedness, `offset` bytes into each vertex.
    pub const fn tangent(self, offset: usize) -> Self {
        Self { tangent: Some(offset), ..self }
    }
}

/// What a vertex buffer can be a slice of: `f32`, or `u8` at any alignment.
pub trait Scalar: sealed::Store {}
impl Scalar for f32 {}
impl Scalar for u8 {}

mod sealed {
    pub trait Store: Sized {
        fn store<const N: usize>(place: &mut [Self], values: [f32; N]);
    }

    impl Store for f32 {
        fn store<const N: usize>(place: &mut [Self], values: [f32; N]) {
            place[..N].copy_from_slice(&values);
        }
    }

    impl Store for u8 {
        fn store<const N: usize>(place: &mut [Self], values: [f32; N]) {
            place[..4 * N].copy_from_slice(values.map(f32::to_ne_bytes).as_flattened());
        }
    }
}

/// A slice to write vertices into, and its layout. The layout is checked when it is written.
#[derive(Debug)]
pub struct VertexBuffer<'a, T> {
    data: &'a mut [T],
    pub(super) layout: VertexLayout,
}

impl<'a, T: Scalar> VertexBuffer<'a, T> {
    /// The first vertex starts at the start of `data`. The last needs no padding after its attributes.
    pub fn new(data: &'a mut [T], layout: VertexLayout) -> Self {
        Self { data, layout }
    }

    pub(super) fn check(&self, vertices: usize) -> Result<(), ShadingError> {
        let VertexLayout { stride, position, normal, tangent } = self.layout;
        let all = [("position", position, 12), ("normal", normal, 12), ("tangent", tangent, 16)];
        let present = || all.into_iter().filter_map(|(name, at, size)| Some((name, at?, at?.saturating_add(size))));
        for (index, (attribute, start, end)) in present().enumerate() {
            if end > stride {
                return Err(ShadingError::PastStride { attribute, end, stride });
            }
            if let Some(bytes) = [start, stride].into_iter().find(|bytes| bytes % size_of::<T>() != 0) {
                return Err(ShadingError::Misaligned(bytes));
            }
            if let Some((other, ..)) = present().take(index).find(|&(_, from, to)| from < end && start < to) {
                return Err(ShadingError::Overlap(other, attribute));
            }
        }
        let Some(last_end) = present().map(|(.., end)| end).max() else { return Ok(()) };
        let needed = (vertices - 1).saturating_mul(stride).saturating_add(last_end);
        ShadingError::check_room("bytes in the vertex buffer", size_of_val(self.data), needed)
    }

    pub(super) fn put<const N: usize>(&mut self, vertex: usize, offset: Option<usize>, values: [f32; N]) {
        if let Some(offset) = offset {
            T::store(&mut self.data[(vertex * self.layout.stride + offset) / size_of::<T>()..], values);
        }
    }
}

/// Why vertices could not be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShadingError {
    /// An attribute does not fit into a vertex.
    #[error("the {attribute} ends at byte {end} of a vertex, past the stride of {stride} bytes")]
    PastStride {
        /// The attribute.
        attribute: &'static str,
        /// Where it ends.
        end: usize,
        /// The layout's stride.
        stride: usize,
    },
    /// Two attributes share bytes.
    #[error("the {0} and the {1} overlap; offsets are in bytes")]
    Overlap(&'static str, &'static str),
    /// An offset or the stride falls inside a float of an `f32` buffer.
    #[error("offsets and the stride of an f32 buffer must be multiples of 4 bytes, not {0}")]
    Misaligned(usize),
    /// A slice is too short.
    #[error("there are {found} {what}, but {needed} are needed")]
    TooShort {
        /// What the slice holds.
        what: &'static str,
        /// How many it holds.
        found: usize,
        /// How many it must hold.
        needed: usize,
    },
}

impl ShadingError {
    pub(super) fn check_room(what: &'static str, found: usize, needed: usize) -> Result<(), Self> {
        if found < needed { Err(Self::TooShort { what, found, needed }) } else { Ok(()) }
    }
}
