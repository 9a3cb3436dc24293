//! `never_pushes`, which may name actors that come later in the file.

use super::Loader;
use crate::document::{Table, Value};
use crate::error::Result;
use crate::names::Handle;

impl<'a> Loader<'a> {
    /// Keeps a deformable's `never_pushes`, if its table has one, for [`apply`].
    pub(super) fn note_one_way(&mut self, table: &Table<'a>) {
        self.one_way.extend(table.value("never_pushes").map(|names| (self.scene.actors().len(), names)));
    }
}

pub(super) fn apply(loader: &mut Loader) -> Result<()> {
    for (actor, names) in std::mem::take(&mut loader.one_way) {
        let own = loader.scene.actors()[actor].handle;
        for name in names.one_or_many()? {
            let other = other_actor(loader, &name, own)?;
            name.check(loader.scene.world.set_never_pushes(own, other, true))?;
        }
    }
    Ok(())
}

fn other_actor(loader: &Loader, name: &Value, own: Handle) -> Result<Handle> {
    let other = name.check(loader.scene.names.find_actor(name.read()?))?;
    if other == own { Err(name.error("it names itself; `self_collision` is for that")) } else { Ok(other) }
}
