//! A soft body's meshes and interior in a snapshot.

use std::sync::Arc;

use pliant_state::{FileError, Result, State, Value, Writer};

use super::{SoftMesh, Tissue, check_solid};
use crate::{SurfaceMesh, TetMesh};

impl SoftMesh {
    fn addresses(&self) -> [usize; 3] {
        [Arc::as_ptr(&self.core).addr(), Arc::as_ptr(&self.hull).addr(), Arc::as_ptr(&self.surface).addr()]
    }
}

impl State for SoftMesh {
    fn save(&self, out: &mut Writer) {
        out.shared(self, self.addresses(), |record| {
            record.field("simulation_mesh", self.simulation_mesh()).field("collision_mesh", &self.hull.own_mesh);
            record.field("surface", &self.has_surface().then(|| self.surface().clone()));
        });
    }

    fn read(value: Value) -> Result<Self> {
        value.shared(|fields| {
            let (collision, surface): (Option<TetMesh>, Option<SurfaceMesh>) =
                (fields.read("collision_mesh")?, fields.read("surface")?);
            Self::new(fields.read("simulation_mesh")?)
                .and_then(|mesh| collision.into_iter().try_fold(mesh, Self::with_collision_mesh))
                .and_then(|mesh| surface.into_iter().try_fold(mesh, Self::with_surface))
                .map_err(FileError::invalid)
        })
    }
}

impl State for Tissue {
    fn save(&self, out: &mut Writer) {
        out.record(|record| {
            record.field("mesh", &self.mesh).field("solid", &self.volume().solid());
            record.field("self_collision", &self.self_collision).field("~elastic", &self.elastic);
        });
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            let solid = check_solid(fields.read("solid")?).map_err(FileError::invalid)?;
            let mut own = Self::new(&fields.read("mesh")?, solid, fields.read("self_collision")?);
            fields.load("~elastic", &mut own.elastic).map(|()| own)
        })
    }

    fn copy_from(&mut self, source: &Self) {
        let Self { elastic, self_collision, mesh: _, scratch: _ } = source;
        self.elastic.copy_from(elastic);
        self.self_collision = *self_collision;
    }
}

impl Tissue {
    pub(crate) fn is_made_like(&self, other: &Self) -> bool {
        self.mesh.addresses() == other.mesh.addresses() && self.volume().solid() == other.volume().solid()
    }
}
