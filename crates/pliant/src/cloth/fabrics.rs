//! What cloths of one fabric share, and changing all of them at once.

use std::sync::Arc;

use pliant_solver::cloth::ClothLayout;

use super::Textile;
use crate::deformable::{Home, Interior};
use crate::error::Result;
use crate::recording::Command;
use crate::{ActorId, Actors, ClothId, Fabric, World};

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
        let shared = self.cloth_of(fabric).map(|textile| textile.layout.clone());
        shared.unwrap_or_else(|| Arc::new(ClothLayout::new(fabric)))
    }

    pub(super) fn cloth_of(&mut self, fabric: &Fabric) -> Option<&Textile> {
        let mut textiles = self.ecs.query_mut::<&Home>().into_iter().filter_map(|home| home.get()?.interior.textile());
        textiles.find(|textile| textile.fabric.same(fabric))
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
        let is_of_fabric = |&id: &ActorId| self.cloth(ClothId(id)).is_ok_and(|cloth| cloth.fabric().same(fabric));
        let cloths: Vec<_> = self.actors().into_iter().filter(is_of_fabric).map(ClothId).collect();
        self.rescale(&cloths, factor, Some(scaled.clone()))?;
        Ok(scaled)
    }

    /// Gives cloths of equal fabrics the `scaled` one. A replay has none at hand, and scales the first cloth's.
    pub(crate) fn rescale(&mut self, cloths: &[ClothId], factor: f32, scaled: Option<Fabric>) -> Result<()> {
        self.actors.journal.note(|| Command::ScaleRestLengths(cloths.to_vec(), factor));
        let Some(&first) = cloths.first() else { return Ok(()) };
        let old = self.cloth(first)?.fabric().clone();
        let scaled = scaled.map_or_else(|| old.with_rest_lengths_scaled(factor), Ok)?;
        let layout = self.actors.layout_of(&scaled);
        for cloth in cloths {
            let mut view = self.actors.deformable_mut(*cloth)?;
            let own = view.change();
            let is_equal =
                |textile: &&mut Textile| textile.fabric.same(&old) || textile.fabric.to_bytes() == old.to_bytes();
            if let Some(textile) = own.interior.textile_mut().filter(is_equal) {
                textile.switch(scaled.clone(), layout.clone());
                textile.plate.iter_mut().for_each(|plate| plate.reshape(&scaled));
                own.update_masses();
            }
        }
        Ok(())
    }
}
