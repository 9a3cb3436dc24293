//! The contact materials of a world.

use crate::collider::Collider;
use crate::error::Result;
use crate::recording::Command;
use crate::slots::Slots;
use crate::{Addable, CombinedMaterial, Error, Material, MaterialId, Removable, World};

#[derive(Clone, Debug, Default)]
pub(crate) struct Materials(pub Slots<Material>);

impl Materials {
    /// `id`, if it is live or stands for the default material.
    pub fn check(&self, id: Option<MaterialId>) -> Result<Option<MaterialId>> {
        match id {
            Some(id) if !self.0.contains(id.0) => Err(Error::StaleMaterial(id)),
            _ => Ok(id),
        }
    }

    pub fn of(&self, collider: &Collider) -> &Material {
        collider.material.map_or(&Material::DEFAULT, |id| &self.0[id.0])
    }

    pub fn combine(&self, a: &Collider, b: &Collider) -> CombinedMaterial {
        self.of(a).combine(self.of(b))
    }
}

impl Addable for Material {
    type Id = MaterialId;

    fn add_to(self, world: &mut World) -> Result<MaterialId> {
        world.actors.journal.note(|| Command::AddMaterial(self));
        Ok(MaterialId(world.materials.0.insert(self)))
    }
}

impl Removable for MaterialId {
    fn remove_from(self, world: &mut World) -> Result<()> {
        world.actors.journal.note(|| Command::RemoveMaterial(self));
        if let Some((_, user)) = world.actors.colliders.iter().find(|(_, collider)| collider.material == Some(self)) {
            return Err(Error::MaterialInUse { material: self, actor: user.actor });
        }
        world.materials.0.remove(self.0).map(drop).ok_or(Error::StaleMaterial(self))
    }
}

impl World {
    /// A material that was added.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn material(&self, id: MaterialId) -> Result<Material> {
        self.materials.0.get(id.0).copied().ok_or(Error::StaleMaterial(id))
    }

    /// Changes a material for all who use it, and wakes those whose contacts that changes.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn update_material(&mut self, id: MaterialId, material: Material) -> Result<()> {
        self.actors.journal.note(|| Command::UpdateMaterial(id, material));
        let stored = self.materials.0.get_mut(id.0).ok_or(Error::StaleMaterial(id))?;
        if std::mem::replace(stored, material) != material {
            self.pairs.recombine(&mut self.actors, &self.materials);
        }
        Ok(())
    }
}
