//! `[material.NAME]`

use pliant::{CombineMode, Material, MaterialBuilder, MaterialId};

use super::Loader;
use crate::document::{Read, Table, Value};
use crate::error::{Fault, Result};

pub(super) fn add_all<'a>(loader: &mut Loader<'a>, materials: &Table<'a>) -> Result<()> {
    for (name, value) in materials.entries() {
        if !value.is_table() {
            return Err(value.error("a material needs a name, as in [material.rubber]"));
        }
        let table = value.read::<Table>()?.titled(format!("material `{name}`"));
        let material = read(&table)?;
        loader.materials.insert(name, table.check(loader.scene.world.add(material))?);
    }
    Ok(())
}

fn read(table: &Table) -> Result<Material> {
    let mut builder = Material::builder();
    builder = table.set("static_friction", builder, MaterialBuilder::static_friction)?;
    builder = table.set("dynamic_friction", builder, MaterialBuilder::dynamic_friction)?;
    builder = table.set("restitution", builder, MaterialBuilder::restitution)?;
    builder = table.set("damping", builder, MaterialBuilder::damping)?;
    builder = table.set("acceleration_spring", builder, MaterialBuilder::acceleration_spring)?;
    builder = table.set("disable_friction", builder, MaterialBuilder::disable_friction)?;
    builder = table.set("friction_combine", builder, MaterialBuilder::friction_combine)?;
    builder = table.set("restitution_combine", builder, MaterialBuilder::restitution_combine)?;
    builder = table.set("damping_combine", builder, MaterialBuilder::damping_combine)?;
    table.finish()?;
    table.check(builder.build().map_err(pliant::Error::from))
}

impl Read<'_> for CombineMode {
    fn read(value: &Value) -> Result<Self> {
        value.keyword(&[
            ("average", Self::Average),
            ("min", Self::Min),
            ("multiply", Self::Multiply),
            ("max", Self::Max),
        ])
    }
}

impl Loader<'_> {
    /// The material that a table names, if it does.
    pub(super) fn material(&self, table: &Table) -> Result<Option<MaterialId>> {
        let Some(value) = table.value("material") else { return Ok(None) };
        let name: &str = value.read()?;
        let unknown = || value.error(Fault::unknown("material", name, self.materials.keys().copied()));
        self.materials.get(name).copied().map(Some).ok_or_else(unknown)
    }
}
