//! `[[action]]`

use pliant::glam::DVec3;

use super::Loader;
use crate::Handle;
use crate::cue::Cue;
use crate::document::{Table, Value};
use crate::error::Result;

/// The farthest that a teleport may go from the origin, in metres: the world's own limit.
const MAX_POSITION: f64 = 1e9;

pub(super) fn add_all(loader: &mut Loader, tables: &[Table]) -> Result<()> {
    for table in tables {
        let time: f64 = table.require("time")?;
        match table.one_of(&["remove", "teleport", "reset", "fade"])? {
            ("remove", target) => {
                let named = target.check(loader.scene.names.find(target.read()?))?;
                loader.scene.removals.push((time, named));
            }
            (kind, target) => {
                let cue = cue(loader, table, kind, &target)?;
                loader.scene.cues.push((time, cue));
            }
        }
        table.finish()?;
        if time < 0.0 {
            return Err(table.error(format!("the time must be 0 or more, not {time}")));
        }
    }
    put_next_last(&mut loader.scene.removals);
    put_next_last(&mut loader.scene.cues);
    Ok(())
}

/// The sort is stable, so actions at one time are done in file order.
fn put_next_last<T>(actions: &mut [(f64, T)]) {
    actions.sort_by(|a, b| a.0.total_cmp(&b.0));
    actions.reverse();
}

fn cue(loader: &Loader, table: &Table, kind: &str, target: &Value) -> Result<Cue> {
    let actor: Handle = target.check(loader.scene.names.find_actor(target.read()?))?;
    let is_worn = loader.scene.world.parent(actor).is_ok_and(|parent| parent.is_some());
    match (kind, is_worn) {
        ("teleport", true) => Err(target.error("it has a parent; teleport that, and it goes along")),
        ("teleport", false) => {
            let (position, rotation) = (table.get::<[f64; 3]>("position")?.map(DVec3::from), table.get("rotation")?);
            if position.is_none() && rotation.is_none() {
                return Err(table.error("a teleport needs a `position`, a `rotation` or both"));
            }
            if position.is_some_and(|position| position.abs().max_element() > MAX_POSITION) {
                return Err(table.error(format!("the position is over the limit of {MAX_POSITION:e}")));
            }
            Ok(Cue::Teleport { actor, position, rotation })
        }
        (_, false) => Err(target.error("it must be a cloth or a soft body with a `parent`")),
        ("reset", _) => Ok(Cue::Reset(actor.into())),
        _ => {
            let (blend, seconds) = (table.require("blend")?, table.get("seconds")?.unwrap_or(0.0));
            if !(0.0..=1.0).contains(&blend) || seconds < 0.0 {
                return Err(table.error("`blend` must be from 0 to 1, and `seconds` 0 or more"));
            }
            Ok(Cue::Fade { actor: actor.into(), blend, seconds })
        }
    }
}
