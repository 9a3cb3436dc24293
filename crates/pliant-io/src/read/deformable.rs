//! What cloths and soft bodies have in common.

use super::Loader;
use crate::document::Table;
use crate::error::{Fault, Result};
use crate::limits;

/// Gives a description its pose, and the keys that every actor has. `$kind` is its type.
macro_rules! place {
    ($kind:ty, $description:expr, $pose:expr, $loader:expr, $table:expr) => {{
        let mut placed = $description.position($pose.translation).rotation($pose.rotation);
        placed = $table.set::<_, [f32; 3]>("velocity", placed, <$kind>::velocity)?;
        placed = $table.set::<_, [f32; 3]>("angular_velocity", placed, <$kind>::angular_velocity)?;
        placed = $table.set("damping", placed, <$kind>::damping)?;
        placed = $table.set("gravity_scale", placed, <$kind>::gravity_scale)?;
        let filter = $crate::read::common::filter($table, pliant::FilterData::DEFAULT)?;
        $loader.note_one_way($table);
        placed.material($loader.material($table)?).filter(filter)
    }};
}
pub(super) use place;

impl Loader<'_> {
    /// Counts an actor's vertices against the scene's limit. Call it before making them.
    pub(super) fn admit_vertices(&mut self, count: u64, table: &Table) -> Result<()> {
        self.vertices = self.vertices.saturating_add(count);
        if self.vertices > limits::VERTICES as u64 {
            return Err(table.error(Fault::OverLimit { what: "vertices", limit: limits::VERTICES }));
        }
        Ok(())
    }
}
