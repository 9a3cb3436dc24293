//! A cloth's `mesh`, `grid`, `tube` or `fabric`, and its `pin`. Each fabric is cooked once, however many cloths use it.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::rc::Rc;

use pliant::glam::{Quat, Vec3};
use pliant::{CookOptions, Fabric, FabricError, Pose, SurfaceMesh, math};
use pliant_fabric::Constraint;

use super::Loader;
use super::meshes::MeshSource;
use super::selection::Vertices;
use super::wear::Wearer;
use crate::document::{Table, Value};
use crate::error::{Fault, Result};

/// A stream's rest values may be a little off its mesh's lengths on purpose, to shrink or loosen the cloth.
const USUAL_FITS: RangeInclusive<f32> = 0.75..=1.25;

/// The fabrics so far. The maps are only looked into.
#[derive(Default)]
pub(super) struct Fabrics {
    files: HashMap<PathBuf, Fabric>,
    made: HashMap<Recipe, Fabric>,
}

/// All that a fabric depends on. Numbers are held by their bits.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    source: Source,
    scale: [u32; 3],
    rotation: [u32; 4],
    pins: Option<Vec<u32>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Source {
    Mesh(MeshSource),
    /// An object of its parent's file.
    Part((usize, usize)),
    Grid([u32; 2], [u32; 2]),
    Tube(Vec<[u32; 2]>, [u32; 2], Option<[u32; 2]>),
    Cooked(PathBuf),
    Stream(PathBuf, MeshSource),
}

/// What a source holds.
enum Stock {
    Mesh(Rc<SurfaceMesh>),
    Cooked(Fabric),
    Stream(Vec<u8>, Rc<SurfaceMesh>),
}

/// The fabric of a cloth that starts at `pose`, with its scale baked in.
pub(super) fn read(loader: &mut Loader, table: &Table, pose: Pose, wearer: Option<&Wearer>) -> Result<Fabric> {
    let (source, stock, origin) = match wearer.and_then(Wearer::part) {
        Some((part, key)) => {
            loader.admit_vertices(part.weights.len() as u64, table)?;
            (Source::Part(key), Stock::Mesh(part.mesh.clone().into()), table.require("object")?)
        }
        None => open(loader, table)?,
    };
    let (mesh, scale) = (stock.mesh(), Wearer::scale(wearer, table)?);
    let vertices =
        Vertices { positions: mesh.positions(), colors: mesh.colors(), scale: scale / Wearer::growth(wearer), pose };
    let pins = table.value("pin").map(|pin| loader.select(&pin, vertices)).transpose()?;
    let (scale_bits, rotation) = (scale.to_array().map(f32::to_bits), pose.rotation.to_array().map(f32::to_bits));
    let recipe = Recipe { source, scale: scale_bits, rotation, pins };
    if let Some(shared) = loader.fabrics.made.get(&recipe) {
        return Ok(shared.clone());
    }

    let down = local_down(loader.scene.world.gravity(), pose.rotation);
    let fabric = origin.check(stock.cook(scale, down, recipe.pins.as_deref()))?;
    if matches!(stock, Stock::Stream(..)) && !USUAL_FITS.contains(&fit(&fabric)) {
        let advice = format!(
            "its lengths are {:.3} times the mesh's, so the cloth will jump to that size; check `mesh` and `scale`",
            fit(&fabric)
        );
        loader.warn(origin.place(), advice);
    }
    loader.fabrics.made.insert(recipe, fabric.clone());
    Ok(fabric)
}

/// The median of its rest values over the distances that they span in its mesh.
fn fit(fabric: &Fabric) -> f32 {
    let point = |particle: u32| Vec3::from(fabric.rest_positions()[particle as usize]);
    let ratio = |link: Constraint| link.rest / point(link.particles[0]).distance(point(link.particles[1]));
    let mut ratios: Vec<_> = fabric.constraints().map(ratio).collect();
    ratios.sort_unstable_by(f32::total_cmp);
    ratios.get(ratios.len() / 2).copied().unwrap_or(1.0)
}

fn local_down(gravity: Vec3, rotation: Quat) -> Vec3 {
    let down = if gravity == Vec3::ZERO { Vec3::NEG_Y } else { gravity };
    math::unrotate(rotation, down)
}

/// Also gives the value to blame if it cannot be cooked.
fn open<'a>(loader: &mut Loader, table: &Table<'a>) -> Result<(Source, Stock, Value<'a>)> {
    let file = table.value("fabric").map(|value| value.read::<PathBuf>()).transpose()?;
    let stream = file.filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("physx-fabric")));
    let (key, value) = match stream {
        Some(_) if table.value("mesh").is_none() => {
            return Err(table.error("a .physx-fabric has no positions or triangles; give its `mesh` and `pin` too"));
        }
        Some(_) => table.one_of(&["mesh", "grid", "tube"])?,
        None => table.one_of(&["mesh", "grid", "tube", "fabric"])?,
    };
    let (source, stock) = match key {
        "grid" => grid(loader, &value.read()?)?,
        "tube" => tube(loader, &value.read()?)?,
        "fabric" => cooked(loader, &value)?,
        _ => {
            let source = MeshSource::read(table, &value)?;
            let mesh = value.check(loader.meshes.get(&source))?;
            if let Some(path) = stream {
                let value: Value = table.require("fabric")?;
                loader.admit_vertices(mesh.positions().len() as u64, table)?;
                let bytes = value.check(pliant_mesh::read_file(&path))?;
                return Ok((Source::Stream(path, source), Stock::Stream(bytes, mesh), value));
            }
            (Source::Mesh(source), Stock::Mesh(mesh))
        }
    };
    if matches!(source, Source::Mesh(_) | Source::Cooked(_)) {
        loader.admit_vertices(stock.mesh().positions().len() as u64, table)?;
    }
    Ok((source, stock, value))
}

fn grid(loader: &mut Loader, table: &Table) -> Result<(Source, Stock)> {
    let (size, vertices): ([f32; 2], _) = (table.require("size")?, counts(loader, table)?);
    table.finish()?;
    let mesh = table.check(SurfaceMesh::grid(size, vertices))?;
    Ok((Source::Grid(size.map(f32::to_bits), vertices), Stock::Mesh(mesh.into())))
}

fn tube(loader: &mut Loader, table: &Table) -> Result<(Source, Stock)> {
    let (outline, vertices): (Vec<[f32; 2]>, _) = (table.require("outline")?, counts(loader, table)?);
    let arc = table.get::<[f32; 2]>("arc")?;
    if let Some([from, to]) = arc.filter(|[from, to]| to <= from || to - from >= 360.0) {
        return Err(table.error(format!("`arc` must rise by less than 360 degrees, not go from {from} to {to}")));
    }
    table.finish()?;
    let mesh = table.check(match arc {
        Some(arc) => SurfaceMesh::open_tube(&outline, vertices, arc.map(f32::to_radians)),
        None => SurfaceMesh::tube(&outline, vertices),
    })?;
    let outline = outline.iter().map(|point| point.map(f32::to_bits)).collect();
    Ok((Source::Tube(outline, vertices, arc.map(|arc| arc.map(f32::to_bits))), Stock::Mesh(mesh.into())))
}

fn counts(loader: &mut Loader, table: &Table) -> Result<[u32; 2]> {
    let counts: [u32; 2] = table.require("vertices")?;
    loader.admit_vertices(counts.map(u64::from).iter().product(), table)?;
    Ok(counts)
}

fn cooked(loader: &mut Loader, value: &Value) -> Result<(Source, Stock)> {
    let path: PathBuf = value.read()?;
    let fabric = match loader.fabrics.files.get(&path) {
        Some(known) => known.clone(),
        None => {
            let read = Fabric::from_bytes(&value.check(pliant_mesh::read_file(&path))?);
            value.check(read.map_err(|error| Fault::Invalid(format!("{}: {error}", path.display()))))?
        }
    };
    loader.fabrics.files.insert(path.clone(), fabric.clone());
    Ok((Source::Cooked(path), Stock::Cooked(fabric)))
}

impl Stock {
    fn mesh(&self) -> &SurfaceMesh {
        match self {
            Self::Mesh(mesh) | Self::Stream(_, mesh) => mesh,
            Self::Cooked(fabric) => fabric.mesh(),
        }
    }

    fn cook(&self, scale: Vec3, down: Vec3, pins: Option<&[u32]>) -> Result<Fabric, FabricError> {
        let options = CookOptions::new().gravity(down).pin(pins.unwrap_or_default().iter().copied());
        match (self, pins) {
            (Self::Mesh(mesh), _) => Fabric::cook(mesh, &options.scale(scale)),
            (Self::Stream(bytes, mesh), _) => {
                // A stream does not say whether it was cooked before or after its mesh was scaled, but its lengths do.
                let before = Fabric::from_physx(bytes, mesh, &options)?.resized(scale)?;
                let after = Fabric::from_physx(bytes, mesh, &options.scale(scale))?;
                let misfit = |fabric: &Fabric| fit(fabric).max(fit(fabric).recip());
                Ok(if misfit(&after) < misfit(&before) { after } else { before })
            }
            (Self::Cooked(fabric), Some(pins)) => fabric.resized(scale)?.with_pins(pins.iter().copied()),
            (Self::Cooked(fabric), None) => fabric.resized(scale),
        }
    }
}
