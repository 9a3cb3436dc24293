//! The `.fabric` file. `docs/fabrics.md` lists its fields.

use std::sync::Arc;

use pliant_geometry::{Attribute, SurfaceMesh, WeldReport};

use super::words::{Reader, Words, write_list};
use crate::error::{check_length, check_range};
use crate::fabric::Cooked;
use crate::sheet::{Sheet, Source};
use crate::{Constraint, Fabric, FabricArrays, FabricError, PhaseKind, TetherKind};

const MAGIC: &[u8; 8] = b"PLIANTFB";
const VERSION: u32 = 1;
/// In the order of their numbers in the file.
const TETHER_KINDS: [TetherKind; 3] = [TetherKind::Geodesic, TetherKind::Straight, TetherKind::None];

impl Fabric {
    /// The contents of a `.fabric` file, from which [`from_bytes`](Self::from_bytes) gives this fabric to the bit.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_source(&self.0.sheet.source, &mut body);
        self.arrays().write(&mut body);
        write_list(&self.pins().collect::<Vec<_>>(), &mut body);
        let flatten = |&Constraint { kind, particles: [a, b], rest }| [kind as u32, a, b, rest.to_bits()];
        write_list(&self.0.dormant.iter().map(flatten).collect::<Vec<_>>(), &mut body);
        (TETHER_KINDS.iter().take_while(|&&kind| kind != self.tether_kind()).count() as u32).write(&mut body);
        self.rest_scale().write(&mut body);

        let mut file = MAGIC.to_vec();
        [VERSION, crc32fast::hash(&body)].write(&mut file);
        file.append(&mut body);
        file
    }

    /// Reads the contents of a `.fabric` file, and checks both its checksum and all that it says.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FabricError> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(FabricError::NotAFabric)?);
        let [version, checksum] = reader.one::<[u32; 2]>()?;
        if version != VERSION {
            return Err(FabricError::Version { found: version, known: VERSION });
        }
        if checksum != crc32fast::hash(reader.0) {
            return Err(FabricError::Damaged("its checksum does not match"));
        }

        let sheet = Sheet::new(read_source(&mut reader)?)?;
        let arrays = FabricArrays::read(&mut reader)?;
        check_length("particles", arrays.particles, sheet.positions.len())?;
        let pins = reader.list()?;
        check_range("pin", &pins, sheet.source.particle_of.len(), "vertices")?;
        let pinned = sheet.mark_vertices(&pins);
        let between_pins = |pair: &[u32; 2]| pair.iter().all(|&particle| pinned.get(particle as usize) == Some(&true));
        let mut dormant = Vec::new();
        for [kind, a, b, rest] in reader.list::<[u32; 4]>()? {
            let kind = PhaseKind::from_number(kind)?;
            dormant.push(Constraint { kind, particles: [a, b], rest: f32::from_bits(rest) });
        }
        if arrays.pairs().iter().any(between_pins)
            || !dormant.iter().all(|c| between_pins(&c.particles) && c.particles[0] != c.particles[1])
        {
            return Err(FabricError::Damaged("its constraints do not suit its pins"));
        }
        let tether_kind = TETHER_KINDS.get(reader.one::<u32>()? as usize);
        let tether_kind = *tether_kind.ok_or(FabricError::Damaged("its kind of tether is unknown"))?;
        let (sheet, rest_scale) = (Arc::new(sheet), reader.one()?);
        let cooked = Cooked { sheet, pinned, arrays, dormant, tether_kind, rest_scale, has_empty_pin_region: false };
        reader.finish()?;
        cooked.check_pins()?;
        cooked.share()
    }
}

fn write_source(source: &Source, out: &mut Vec<u8>) {
    let Source { mesh, mirrored, particle_of, kept, inverse_masses, report } = source;
    write_list(mesh.positions(), out);
    write_list(mesh.triangles(), out);
    write_attribute(mesh.uvs(), out);
    write_attribute(mesh.normals(), out);
    write_list(mesh.colors().unwrap_or_default(), out);
    u32::from(*mirrored).write(out);
    write_list(particle_of, out);
    write_list(kept, out);
    write_list(inverse_masses, out);
    write_list(&report.merged_vertices, out);
    write_list(&report.loose_vertices, out);
    write_list(&report.degenerate_triangles, out);
    write_list(&report.repeated_triangles, out);
    write_list(&report.non_manifold_edges, out);
}

fn read_source(reader: &mut Reader) -> Result<Source, FabricError> {
    let mut mesh = SurfaceMesh::from_triangles(reader.list::<[f32; 3]>()?, reader.list::<[u32; 3]>()?)?;
    if let Some(uvs) = read_attribute(reader)? {
        mesh = mesh.with_uvs(uvs)?;
    }
    if let Some(normals) = read_attribute(reader)? {
        mesh = mesh.with_normals(normals)?;
    }
    let colors = reader.list()?;
    if !colors.is_empty() {
        mesh = mesh.with_colors(colors)?;
    }
    let mirrored = reader.one::<u32>()? != 0;
    let (particle_of, kept, inverse_masses) = (reader.list()?, reader.list()?, reader.list()?);
    let mut report = WeldReport::default();
    report.merged_vertices = reader.list()?;
    report.loose_vertices = reader.list()?;
    report.degenerate_triangles = reader.list()?;
    report.repeated_triangles = reader.list()?;
    report.non_manifold_edges = reader.list()?;
    Ok(Source { mesh, mirrored, particle_of, kept, inverse_masses, report })
}

fn write_attribute<T: Words>(attribute: Option<&Attribute<T>>, out: &mut Vec<u8>) {
    u32::from(matches!(attribute, Some(Attribute::PerCorner(_)))).write(out);
    write_list(attribute.map_or(&[][..], Attribute::values), out);
}

fn read_attribute<T: Words>(reader: &mut Reader) -> Result<Option<Attribute<T>>, FabricError> {
    let layout = if reader.one::<u32>()? == 0 { Attribute::PerVertex } else { Attribute::PerCorner };
    let values = reader.list()?;
    Ok((!values.is_empty()).then(|| layout(values)))
}
