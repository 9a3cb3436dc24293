//! Typed arrays out of buffers: strided, sparse or quantised.

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::document::{Document, item, size};
use crate::{Fault, limits};

/// Turns one component's little-endian bytes into a value; the flag says that integers are normalised.
type Decode<T> = fn(ComponentType, bool, &[u8]) -> T;

impl Document<'_> {
    /// Vertex attributes. Components that the accessor lacks are 1, which is what a colour's alpha needs.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>, least: usize) -> Result<Vec<[f32; N]>, Fault> {
        let array = Array::new(self, index, least..=N)?;
        limits::check("vertices", array.count, limits::VERTICES)?;
        array.read(std::array::from_fn(|k| if k < array.width { 0.0 } else { 1.0 }), float)
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, Fault> {
        let array = Array::new(self, index, 1..=1)?;
        limits::check("polygon corners", array.count, limits::CORNERS)?;
        if array.component == ComponentType::F32 {
            return Err(array.fault("holds indices that are not integers"));
        }
        Ok(array.read([0], integer)?.into_flattened())
    }
}

struct Array<'a> {
    document: &'a Document<'a>,
    index: Index<Accessor>,
    accessor: &'a Accessor,
    component: ComponentType,
    /// Components in an element.
    width: usize,
    count: usize,
}

impl<'a> Array<'a> {
    fn new(
        document: &'a Document<'a>,
        index: Index<Accessor>,
        widths: std::ops::RangeInclusive<usize>,
    ) -> Result<Self, Fault> {
        let accessor = item(&document.json.accessors, index.value(), "accessor")?;
        match (accessor.component_type, accessor.type_) {
            (Checked::Valid(component), Checked::Valid(kind)) if widths.contains(&kind.multiplicity()) => {
                let (width, count) = (kind.multiplicity(), size(accessor.count));
                Ok(Self { document, index, accessor, component: component.0, width, count })
            }
            _ => Err(Fault::Malformed(format!("accessor {index} has the wrong type for its use"))),
        }
    }

    fn fault(&self, what: &str) -> Fault {
        Fault::Malformed(format!("accessor {} {what}", self.index))
    }

    fn read<T: Copy, const N: usize>(&self, blank: [T; N], decode: Decode<T>) -> Result<Vec<[T; N]>, Fault> {
        let element_bytes = self.width * self.component.size();
        let element = |bytes: &[u8]| {
            let mut value = blank;
            for (slot, bytes) in value.iter_mut().zip(bytes.chunks_exact(self.component.size())) {
                *slot = decode(self.component, self.accessor.normalized, bytes);
            }
            value
        };
        let mut values = match self.accessor.buffer_view {
            Some(view) => {
                let offset = size(self.accessor.byte_offset.unwrap_or_default());
                self.elements(self.document.view(view)?, offset, element_bytes, self.count)?.map(element).collect()
            }
            None if self.accessor.sparse.is_some() => vec![blank; self.count],
            None => return Err(self.fault("has no data")),
        };
        if let Some(sparse) = &self.accessor.sparse {
            for (index, bytes) in self.substitutions(sparse, element_bytes)? {
                *values.get_mut(index).ok_or_else(|| self.fault("has a sparse index past its end"))? = element(bytes);
            }
        }
        Ok(values)
    }

    fn substitutions(&self, sparse: &Sparse, bytes: usize) -> Result<impl Iterator<Item = (usize, &'a [u8])>, Fault> {
        let Checked::Valid(kind) = sparse.indices.component_type else {
            return Err(self.fault("has sparse indices of the wrong type"));
        };
        let count = size(sparse.count);
        let indices = self.document.view(sparse.indices.buffer_view)?;
        let indices = self.elements(indices, size(sparse.indices.byte_offset), kind.0.size(), count)?;
        let values = self.document.view(sparse.values.buffer_view)?;
        let values = self.elements(values, size(sparse.values.byte_offset), bytes, count)?;
        Ok(indices.map(move |bytes| integer(kind.0, false, bytes) as usize).zip(values))
    }

    /// `count` runs of `bytes` bytes each, once it is sure that the view holds them all.
    fn elements(
        &self,
        (view, stride): (&'a [u8], Option<usize>),
        offset: usize,
        bytes: usize,
        count: usize,
    ) -> Result<impl Iterator<Item = &'a [u8]> + use<'a>, Fault> {
        let stride = stride.unwrap_or(bytes);
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(bytes));
        let data = view.get(offset..).filter(|data| data.len() >= needed && stride >= bytes);
        let data = data.ok_or_else(|| self.fault("does not fit its buffer view"))?;
        Ok((0..count).map(move |k| &data[k * stride..][..bytes]))
    }
}

fn integer(_: ComponentType, _: bool, bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn float(kind: ComponentType, normalized: bool, bytes: &[u8]) -> f32 {
    let bits = integer(kind, normalized, bytes);
    let (value, full_scale) = match kind {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
        ComponentType::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
        ComponentType::U8 => (bits as f32, f32::from(u8::MAX)),
        ComponentType::U16 => (bits as f32, f32::from(u16::MAX)),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalized { (value / full_scale).max(-1.0) } else { value }
}
