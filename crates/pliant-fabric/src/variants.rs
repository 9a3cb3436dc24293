//! New fabrics from old ones.

use std::sync::Arc;

use crate::error::check_range;
use crate::fabric::Cooked;
use crate::options::mirrors;
use crate::sheet::{Sheet, Source};
use crate::{Constraint, Fabric, FabricError, TetherKind, Tethers};

impl Fabric {
    /// The fabric with exactly these source vertices pinned, and the same particles and triangles.
    ///
    /// Released pins get their constraints back, and sets and tethers are made anew. Rest values are kept, also
    /// those of a stream or of the user's arrays. If the pins do not change, this is the same fabric.
    pub fn with_pins(&self, vertices: impl IntoIterator<Item = u32>) -> Result<Self, FabricError> {
        let vertices: Vec<_> = vertices.into_iter().collect();
        check_range("pin", &vertices, self.particle_of().len(), "vertices")?;
        let pinned = self.0.sheet.mark_vertices(&vertices);
        if pinned == self.0.pinned {
            return Ok(self.clone());
        }
        let mut cooked = Cooked { pinned, has_empty_pin_region: false, ..Cooked::clone(&self.0) };
        cooked.arrange(self.0.all_constraints().collect());
        cooked.retether();
        cooked.share()
    }

    /// The fabric with its rest values and tether lengths multiplied by `factor`, which is finite and above 0.
    ///
    /// Rest positions, areas and masses stay, so a cloth that switches to it shrinks or grows in place.
    pub fn with_rest_lengths_scaled(&self, factor: f32) -> Result<Self, FabricError> {
        if !(factor.is_finite() && factor > 0.0) {
            return Err(FabricError::invalid_value("the scale of rest lengths", "finite and above 0", factor));
        }
        let mut cooked = Cooked::clone(&self.0);
        cooked.rest_scale *= factor;
        cooked.scale_lengths(factor);
        cooked.share()
    }

    /// The fabric of the same mesh at another size: rest positions, areas and all lengths follow the scale along
    /// x, y and z. Constraints keep their kinds and sets. A negative scale mirrors.
    pub fn resized(&self, scale: impl Into<[f32; 3]>) -> Result<Self, FabricError> {
        let (scale, old) = (scale.into(), &self.0.sheet);
        if scale == [1.0; 3] {
            return Ok(self.clone());
        }
        let (mesh, mirrored) = (old.source.mesh.scaled(scale)?, old.source.mirrored != mirrors(scale));
        let sheet = Arc::new(Sheet::new(Source { mesh, mirrored, ..old.source.clone() })?);
        let mut cooked = Cooked { sheet: sheet.clone(), ..Cooked::clone(&self.0) };
        if scale.iter().all(|factor| factor.abs() == scale[0].abs()) {
            cooked.scale_lengths(scale[0].abs());
        } else {
            let stretch = |pair: [u32; 2], rest: &mut f32| {
                if old.distance(pair) > 0.0 {
                    *rest = (f64::from(*rest) * sheet.distance(pair) / old.distance(pair)) as f32;
                }
            };
            self.arrays().pairs().iter().zip(&mut cooked.arrays.rest_values).for_each(|(&p, rest)| stretch(p, rest));
            cooked.dormant.iter_mut().for_each(|Constraint { particles, rest, .. }| stretch(*particles, rest));
            cooked.retether();
        }
        cooked.share()
    }

    /// Geodesic tethers to any *particles*, as if they were the only pins: for cloth that hangs from attachments.
    pub fn tethers_to(&self, anchors: &[u32]) -> Result<Tethers, FabricError> {
        check_range("anchor", anchors, self.particle_count(), "particles")?;
        let mut anchored = vec![false; self.particle_count()];
        anchors.iter().for_each(|&anchor| anchored[anchor as usize] = true);
        Ok(Tethers::measure(&self.0, &anchored, TetherKind::Geodesic))
    }
}

impl Cooked {
    fn scale_lengths(&mut self, factor: f32) {
        let dormant = self.dormant.iter_mut().map(|constraint| &mut constraint.rest);
        let lengths = self.arrays.rest_values.iter_mut().chain(&mut self.arrays.tether_lengths).chain(dormant);
        lengths.for_each(|length| *length *= factor);
    }
}
