//! What cloths of one fabric share, and changing all of them at once.

use std::sync::Arc;

use pliant_solver::cloth::ClothLayout;

use super::Textile;
use crate::deformable::{Home, Interior};
use crate::error::Result;
use crate::{Actors, Fabric, World};

impl Interior {
    pub fn textile(&self) -> Option<&Textile> {
        match self {
            Self::Cloth(textile) => Some(textile),
            Self::Volume(_) => None,
        }
    }

    pub fn textile_mut(&mut self) -> Option<&mut Textile> {
        match self {
            Self::Cloth(textile) => Some(textile),
            Self::Volume(_) => None,
        }
    }
}

impl Actors {
    /// The layout that the cloths of `fabric` have, or a new one. It is the same whichever cloth lends it.
    pub(super) fn layout_of(&mut self, fabric: &Fabric) -> Arc<ClothLayout> {
        let mut textiles = self.ecs.query_mut::<&Home>().into_iter().filter_map(|home| home.get()?.interior.textile());
        let shared = textiles.find(|textile| textile.fabric.same(fabric)).map(|textile| textile.layout.clone());
        shared.unwrap_or_else(|| Arc::new(ClothLayout::new(fabric)))
    }
}

impl World {
    /// Multiplies the rest lengths of every cloth of `fabric` by `factor`, and wakes them. Gives the fabric that they
    /// then have; `fabric` itself never changes.
    ///
    /// # Errors
    ///
    /// Unless the factor is finite and above 0.
    pub fn scale_rest_lengths(&mut self, fabric: &Fabric, factor: f32) -> Result<Fabric> {
        let scaled = fabric.with_rest_lengths_scaled(factor)?;
        let layout = self.actors.layout_of(&scaled);
        for deformable in self.actors.ecs.query_mut::<&mut Home>().into_iter().flat_map(|home| &mut home.0) {
            if let Some(textile) = deformable.interior.textile_mut().filter(|textile| textile.fabric.same(fabric)) {
                textile.switch(scaled.clone(), layout.clone());
                textile.plate.iter_mut().for_each(|plate| plate.reshape(&scaled));
                deformable.update_masses();
                self.actors.activity.wake(deformable.actor);
            }
        }
        Ok(scaled)
    }
}
