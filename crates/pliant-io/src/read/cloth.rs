//! `[[cloth]]`

use pliant::glam::Vec3;
use pliant::{Cloth, Collision, Fabric, Garment, RenderMesh, ShellMaterial, Stiffness};

use super::deformable::place;
use super::meshes::MeshSource;
use super::selection::Vertices;
use super::wear::{self, Wearer};
use super::{Loader, common, fabric};
use crate::document::{Read, Table, Unbounded, Value};
use crate::error::Result;
use crate::names::{Actor, Handle};

/// Of FEM cloth, in Pa: soft rubber.
const YOUNGS_MODULUS: f32 = 1e6;

#[derive(Clone, Copy)]
enum Model {
    Fabric,
    Fem,
}

pub(super) fn add<'a>(loader: &mut Loader<'a>, name: &str, table: &Table<'a>) -> Result<()> {
    table.refuse(&["mass", "density"], "a cloth gets its mass from `area_density`, in kg/m², and from any `load`")?;
    let wearer = Wearer::read(loader, table)?.map(|wearer| wearer.with_object(table)).transpose()?;
    let pose = Wearer::pose(wearer.as_ref(), table)?;
    let fabric = fabric::read(loader, table, pose, wearer.as_ref())?;
    let (mesh, scale) = (fabric.mesh(), Vec3::splat(Wearer::growth(wearer.as_ref()).recip()));
    let vertices = Vertices { positions: mesh.positions(), colors: mesh.colors(), scale, pose };
    let outfit =
        wearer.as_ref().map(|wearer| wearer.outfit(loader, table, Garment::cloth(&fabric), vertices)).transpose()?;
    let surface = table
        .value("surface")
        .map(|file| render_mesh(loader, &file, &fabric, Wearer::scale(wearer.as_ref(), table)?))
        .transpose()?;

    let mut cloth = place!(Cloth, Cloth::new(&fabric), pose, loader, table);
    cloth = match table.get("model")?.unwrap_or(Model::Fabric) {
        Model::Fabric => fabric_model(table, cloth)?,
        Model::Fem => fem_model(table, cloth)?,
    };
    cloth = loads(loader, table, cloth, vertices)?;
    if let Some(value) = table.value("area_density") {
        cloth = cloth.area_density(wear::paint(loader, &value, Cloth::AREA_DENSITY, vertices)?);
    }
    cloth = table.set("thickness", cloth, Cloth::thickness)?;
    cloth = table.set("tethers", cloth, Cloth::tethers)?;
    cloth = table.set("drag", cloth, Cloth::drag)?;
    cloth = table.set("lift", cloth, Cloth::lift)?;
    cloth = table.set::<_, [f32; 3]>("wind", cloth, Cloth::wind)?;
    cloth = table.set("collision", cloth, Cloth::collision)?;
    cloth = table.set("self_collision", cloth, Cloth::self_collision)?;
    let colors = common::colors(table)?;
    let cap = table.get("max_substeps")?;
    table.finish()?;

    let id = table.check(loader.scene.world.add(cloth))?;
    table.check(wear::dress(&mut loader.scene.world, id.into(), outfit, cap))?;
    loader.scene.render_meshes.extend(surface.map(|surface| (id, surface)));
    loader.add_actor(Actor { name: name.to_owned(), handle: Handle::Cloth(id), colors }, table);
    Ok(())
}

fn fabric_model(table: &Table, cloth: Cloth) -> Result<Cloth> {
    let fem_keys = ["youngs_modulus", "poisson_ratio", "bending_modulus", "elastic_damping"];
    table.refuse(&fem_keys, "only FEM cloth has it; add model = \"fem\"")?;
    let mut stiffness = Stiffness::COTTON;
    if let Some(value) = table.value("stretch_stiffness") {
        let both: [Spring; 2] = if value.length().is_some() { value.read()? } else { [value.read()?; 2] };
        [stiffness.vertical, stiffness.horizontal] = both.map(|spring| spring.0);
    }
    let mut cloth = cloth.stiffness(stiffness);
    cloth = table.set("shear_stiffness", cloth, |cloth, Spring(shear)| cloth.shear_stiffness(shear))?;
    table.set("bend_stiffness", cloth, |cloth, Spring(bend)| cloth.bend_stiffness(bend))
}

fn fem_model(table: &Table, cloth: Cloth) -> Result<Cloth> {
    let fabric_keys = ["stretch_stiffness", "shear_stiffness", "bend_stiffness"];
    table.refuse(&fabric_keys, "FEM cloth takes `youngs_modulus` and `bending_modulus` in its place")?;
    let mut material = ShellMaterial::new(table.get("youngs_modulus")?.unwrap_or(YOUNGS_MODULUS));
    material = table.set("poisson_ratio", material, ShellMaterial::poisson_ratio)?;
    material = table.set("elastic_damping", material, ShellMaterial::elastic_damping)?;
    Ok(cloth.shell(table.set("bending_modulus", material, ShellMaterial::bending_modulus)?))
}

/// `surface`: a file, or `{ mesh, object }`.
fn render_mesh(loader: &mut Loader, value: &Value, fabric: &Fabric, scale: Vec3) -> Result<RenderMesh> {
    let source = if value.is_table() {
        let table: Table = value.read()?;
        let source = MeshSource::read(&table, &table.require("mesh")?)?;
        table.finish().map(|()| source)?
    } else {
        MeshSource::whole(value)?
    };
    let mesh = value.check(value.check(loader.meshes.get(&source))?.scaled(scale))?;
    value.check(RenderMesh::new(fabric, mesh))
}

/// `load`: one, or a list.
fn loads(loader: &mut Loader, table: &Table, mut cloth: Cloth, vertices: Vertices) -> Result<Cloth> {
    let Some(loads) = table.value("load") else { return Ok(cloth) };
    for load in loads.one_or_many()? {
        let load: Table = load.read()?;
        cloth = cloth.load(loader.select(&load.require("vertices")?, vertices)?, load.require("mass")?);
        load.finish()?;
    }
    Ok(cloth)
}

/// A stiffness, which may be infinite.
#[derive(Clone, Copy)]
struct Spring(f32);

impl Read<'_> for Spring {
    fn read(value: &Value) -> Result<Self> {
        let Unbounded(stiffness) = value.read()?;
        if stiffness >= 0.0 { Ok(Self(stiffness as f32)) } else { Err(value.expected("0 or more, or inf")) }
    }
}

impl Read<'_> for Model {
    fn read(value: &Value) -> Result<Self> {
        value.keyword(&[("fabric", Self::Fabric), ("fem", Self::Fem)])
    }
}

impl Read<'_> for Collision {
    fn read(value: &Value) -> Result<Self> {
        value.keyword(&[("triangles", Self::Triangles), ("vertices", Self::Vertices)])
    }
}
