//! `[[action]]`

use super::Loader;
use crate::document::{Table, Value};
use crate::error::{Fault, Result};

pub(super) fn add_all(loader: &mut Loader, tables: &[Table]) -> Result<()> {
    for table in tables {
        table.refuse(&["teleport"], Fault::Unsupported("teleporting"))?;
        let (time, target): (f64, Value) = (table.require("time")?, table.require("remove")?);
        table.finish()?;
        if time < 0.0 {
            return Err(table.error(format!("the time must be 0 or more, not {time}")));
        }
        let named = target.check(loader.scene.names.find(target.read()?))?;
        loader.scene.removals.push((time, named));
    }
    // The sort is stable, so actions at one time are done in file order.
    loader.scene.removals.sort_by(|a, b| a.0.total_cmp(&b.0));
    loader.scene.removals.reverse();
    Ok(())
}
