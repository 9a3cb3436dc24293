//! A soft body's `mesh`, `box` or `tube`, and what rides on it. Each is made once, however many bodies use it.

use std::collections::HashMap;
use std::path::PathBuf;

use pliant::glam::Vec3;
use pliant::{SoftMesh, SurfaceMesh, TetMesh};
use pliant_mesh::{SurfaceFormat, read_tets};

use super::Loader;
use super::meshes::MeshSource;
use crate::document::{Table, Value};
use crate::error::Result;

/// Cells along the longest side of a surface that is filled: enough for limbs, at a few thousand tetrahedra.
const RESOLUTION: u32 = 12;

/// The meshes so far. The map is only looked into.
#[derive(Default)]
pub(super) struct SoftMeshes(HashMap<Recipe, SoftMesh>);

/// All that a mesh depends on. Numbers are held by their bits.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    simulation: Source,
    collision: Option<Source>,
    surface: Option<MeshSource>,
    scale: [u32; 3],
}

#[derive(PartialEq, Eq, Hash)]
enum Source {
    Tetrahedra(PathBuf),
    Cuboid([u32; 3], [u32; 3]),
    Filled(Outside, u32),
}

/// A surface to fill.
#[derive(PartialEq, Eq, Hash)]
enum Outside {
    Mesh(MeshSource),
    Tube(Vec<[u32; 2]>, [u32; 2]),
}

/// The mesh of a soft body, with its scale baked in.
pub(super) fn read(loader: &mut Loader, table: &Table, scale: Vec3) -> Result<SoftMesh> {
    let (key, value) = table.one_of(&["mesh", "box", "tube"])?;
    let (collision, surface) = (table.value("collision_mesh"), table.value("surface"));
    let recipe = Recipe {
        simulation: Source::read(table, key, &value)?,
        collision: collision.as_ref().map(Source::read_collision).transpose()?,
        surface: surface.as_ref().map(MeshSource::whole).transpose()?,
        scale: scale.to_array().map(f32::to_bits),
    };
    if let Some(shared) = loader.soft_meshes.0.get(&recipe).cloned() {
        loader.admit_vertices(shared.simulation_mesh().positions().len() as u64, table)?;
        return Ok(shared);
    }

    let (tetrahedra, filled) = recipe.simulation.make(loader, table, &value, scale)?;
    let mut mesh = value.check(SoftMesh::new(tetrahedra))?;
    if let Some((source, value)) = recipe.collision.as_ref().zip(collision) {
        mesh = value.check(mesh.with_collision_mesh(source.make(loader, table, &value, scale)?.0))?;
    }
    if let Some((source, value)) = recipe.surface.as_ref().zip(surface) {
        let surface = value.check(value.check(loader.meshes.get(source))?.scaled(scale))?;
        mesh = value.check(mesh.with_surface(surface))?;
    } else if let Some(surface) = filled {
        mesh = value.check(mesh.with_surface(surface))?;
    }
    loader.soft_meshes.0.insert(recipe, mesh.clone());
    Ok(mesh)
}

impl Source {
    /// `value` is that of the table's `key`.
    fn read(table: &Table, key: &str, value: &Value) -> Result<Self> {
        let outside = match key {
            "tube" => Outside::tube(&value.read()?)?,
            "mesh" if SurfaceFormat::of(value.read::<PathBuf>()?).is_some() => {
                Outside::Mesh(MeshSource::read(table, value)?)
            }
            _ => {
                table.refuse(&["resolution", "object"], "only a surface that is filled with tetrahedra has it")?;
                return if key == "box" { Self::cuboid(&value.read()?) } else { value.read().map(Self::Tetrahedra) };
            }
        };
        Ok(Self::Filled(outside, table.get("resolution")?.unwrap_or(RESOLUTION)))
    }

    fn read_collision(value: &Value) -> Result<Self> {
        if !value.is_table() {
            return value.read().map(Self::Tetrahedra);
        }
        let table: Table = value.read()?;
        let (key, value) = table.one_of(&["mesh", "box", "tube"])?;
        let source = Self::read(&table, key, &value)?;
        table.finish().map(|()| source)
    }

    fn cuboid(table: &Table) -> Result<Self> {
        let (size, cells): ([f32; 3], _) = (table.require("size")?, table.require("cells")?);
        table.finish().map(|()| Self::Cuboid(size.map(f32::to_bits), cells))
    }

    /// The tetrahedra, and the surface if they fill one.
    fn make(
        &self,
        loader: &mut Loader,
        table: &Table,
        value: &Value,
        scale: Vec3,
    ) -> Result<(TetMesh, Option<SurfaceMesh>)> {
        let (mesh, surface) = match self {
            Self::Cuboid(size, cells) => {
                let vertices = cells.iter().fold(1u64, |all, &cells| all.saturating_mul(u64::from(cells) + 1));
                loader.admit_vertices(vertices, table)?;
                let mesh = TetMesh::cuboid(size.map(f32::from_bits), *cells).and_then(|mesh| mesh.scaled(scale));
                return Ok((value.check(mesh)?, None));
            }
            Self::Tetrahedra(path) => (value.check(value.check(read_tets(path))?.scaled(scale))?, None),
            Self::Filled(outside, resolution) => {
                let surface = outside.make(loader, table, value, scale)?;
                let filled = TetMesh::fill(&surface, *resolution);
                (value.check(filled)?, Some(surface))
            }
        };
        loader.admit_vertices(mesh.positions().len() as u64, table)?;
        Ok((mesh, surface))
    }
}

impl Outside {
    fn tube(table: &Table) -> Result<Self> {
        let (outline, vertices): (Vec<[f32; 2]>, _) = (table.require("outline")?, table.require("vertices")?);
        table.finish().map(|()| Self::Tube(outline.iter().map(|point| point.map(f32::to_bits)).collect(), vertices))
    }

    fn make(&self, loader: &mut Loader, table: &Table, value: &Value, scale: Vec3) -> Result<SurfaceMesh> {
        value.check(match self {
            Self::Mesh(source) => value.check(loader.meshes.get(source))?.scaled(scale),
            Self::Tube(outline, vertices) => {
                loader.admit_vertices(vertices.map(u64::from).iter().product(), table)?;
                let outline: Vec<_> = outline.iter().map(|point| point.map(f32::from_bits)).collect();
                SurfaceMesh::tube(&outline, *vertices).and_then(|tube| tube.scaled(scale))
            }
        })
    }
}
