//! `[[element_filter]]`

use pliant::{ActorId, ElementFilter, ElementGroups};

use super::Loader;
use crate::document::Table;
use crate::error::Result;
use crate::names::Named;

pub(super) fn add(loader: &mut Loader, name: &str, table: &Table) -> Result<()> {
    let (a, b) = (side(loader, &table.require("a")?)?, side(loader, &table.require("b")?)?);
    table.finish()?;

    let id = table.check(loader.scene.world.add(ElementFilter::new(a, b)))?;
    loader.scene.names.add(name, Named::ElementFilter(id));
    Ok(())
}

fn side(loader: &Loader, table: &Table) -> Result<(ActorId, ElementGroups)> {
    let actor = loader.actor(&table.require("actor")?)?;
    let (counts, indices): (Option<Vec<u32>>, Option<Vec<u32>>) = (table.get("counts")?, table.get("indices")?);
    table.finish()?;
    Ok((actor, ElementGroups::new(counts.unwrap_or_default(), indices.unwrap_or_default())))
}
