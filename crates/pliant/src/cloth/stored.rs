//! A cloth's interior in a snapshot.

use pliant_state::{FileError, Result, Value, choice, record, state};

use super::{Collision, Exposure, Plate, ShellMaterial, Textile, check_stiffness};
use crate::Actors;

choice!(Collision { Triangles, Vertices });
record!(Exposure { drag, lift, wind });
record!(ShellMaterial { youngs_modulus, poisson_ratio, bending_modulus, elastic_damping });

state!(Plate { kept: [material, elastic] });

state!(Textile {
    kept: [fabric, solver, plate, collision, self_collision, exposure],
    cache: [layout, airflow, shading_scratch],
    check: |own| own.exposure.check().and(check_stiffness(own.solver.stiffness)).map(drop).map_err(FileError::invalid),
});

impl Textile {
    /// It must then be weighed.
    pub(crate) fn read_among(value: Value, thickness: f32, actors: &mut Actors) -> Result<Self> {
        value.record(|fields| {
            let mut own = Self::new(&fields.read("fabric")?, actors);
            own.plate = fields.with("plate", |value| {
                value.unless_null(|value| {
                    value.record(|fields| {
                        let material = fields.read("material")?;
                        let mut plate = Plate::new(&own.fabric, material, thickness).map_err(FileError::invalid)?;
                        plate.load_fields(fields).map(|()| plate)
                    })
                })
            })?;
            own.load_fields(fields).map(|()| own)
        })
    }

    pub(crate) fn is_made_like(&self, other: &Self) -> bool {
        self.fabric.same(&other.fabric)
            && match (&self.plate, &other.plate) {
                (Some(own), Some(other)) => own.is_made_like(other),
                (own, other) => own.is_none() && other.is_none(),
            }
    }
}
