//! The stream that PhysX 3.4 and NvCloth save.

use pliant_geometry::MAX_VERTICES;

use super::words::{Reader, Words};
use crate::error::check_limit;
use crate::{FabricArrays, FabricError, MAX_CONSTRAINTS, MAX_TETHERS, Phase, PhaseKind};

const VERSION: u32 = 1;

impl FabricArrays {
    /// Reads and validates a `.physx-fabric` stream. [`Fabric::from_physx`](crate::Fabric::from_physx) makes it run.
    pub fn from_physx(stream: &[u8]) -> Result<Self, FabricError> {
        let mut reader = Reader(stream);
        let arrays = Self::read(&mut reader)?;
        reader.finish()?;
        Ok(arrays)
    }

    /// Validates the arrays and writes them as a `.physx-fabric` stream.
    pub fn to_physx(&self) -> Result<Vec<u8>, FabricError> {
        self.validate()?;
        let mut out = Vec::new();
        self.write(&mut out);
        Ok(out)
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self, FabricError> {
        let [version, particles, phases, sets, tethers] = reader.one::<[u32; 5]>()?;
        if version != VERSION {
            return Err(FabricError::Version { found: version, known: VERSION });
        }
        check_limit("particles", particles as usize, MAX_VERTICES)?;
        check_limit("tethers", tethers as usize, MAX_TETHERS)?;
        let phase = |[kind, set]: [u32; 2]| Ok(Phase { kind: PhaseKind::from_number(kind)?, set });
        let phases = reader.many(phases)?.into_iter().map(phase).collect::<Result<_, FabricError>>()?;
        let sets: Vec<u32> = reader.many(sets)?;
        let constraints = sets.last().copied().unwrap_or(0);
        check_limit("constraints", constraints as usize, MAX_CONSTRAINTS)?;
        let arrays = Self {
            particles: particles as usize,
            phases,
            sets,
            rest_values: reader.many(constraints)?,
            indices: reader.many(2 * constraints)?,
            tether_anchors: reader.many(tethers)?,
            tether_lengths: reader.many(tethers)?,
        };
        arrays.validate()?;
        Ok(arrays)
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        VERSION.write(out);
        [self.particles, self.phases.len(), self.sets.len(), self.tether_anchors.len()].map(|n| n as u32).write(out);
        self.phases.iter().for_each(|phase| [phase.kind as u32, phase.set].write(out));
        self.sets.iter().for_each(|end| end.write(out));
        self.rest_values.iter().for_each(|rest| rest.write(out));
        self.indices.iter().chain(&self.tether_anchors).for_each(|particle| particle.write(out));
        self.tether_lengths.iter().for_each(|length| length.write(out));
    }
}
