//! `[[cloth]]`

use pliant::glam::Vec3;
use pliant::{Cloth, Collision, Fabric, Pose, ShellMaterial, Stiffness};

use super::deformable::place;
use super::selection::Vertices;
use super::{Loader, common, fabric};
use crate::document::{Read, Table, Unbounded, Value};
use crate::error::{Fault, Result};
use crate::names::{Actor, Handle};

/// Of FEM cloth, in Pa: soft rubber.
const YOUNGS_MODULUS: f32 = 1e6;

#[derive(Clone, Copy)]
enum Model {
    Fabric,
    Fem,
}

pub(super) fn add<'a>(loader: &mut Loader<'a>, name: &str, table: &Table<'a>) -> Result<()> {
    table.refuse(&["parent", "max_distance", "backstop", "inertia"], Fault::Unsupported("cloth with a parent"))?;
    let pose = common::pose(table, Pose::IDENTITY)?;
    let fabric = fabric::read(loader, table, pose)?;

    let mut cloth = place!(Cloth, Cloth::new(&fabric), pose, loader, table);
    cloth = match table.get("model")?.unwrap_or(Model::Fabric) {
        Model::Fabric => fabric_model(table, cloth)?,
        Model::Fem => fem_model(table, cloth)?,
    };
    cloth = loads(loader, table, cloth, &fabric, pose)?;
    cloth = table.set("area_density", cloth, Cloth::area_density)?;
    cloth = table.set("thickness", cloth, Cloth::thickness)?;
    cloth = table.set("tethers", cloth, Cloth::tethers)?;
    cloth = table.set("drag", cloth, Cloth::drag)?;
    cloth = table.set("lift", cloth, Cloth::lift)?;
    cloth = table.set::<_, [f32; 3]>("wind", cloth, Cloth::wind)?;
    cloth = table.set("collision", cloth, Cloth::collision)?;
    cloth = table.set("self_collision", cloth, Cloth::self_collision)?;
    let colors = common::colors(table)?;
    table.finish()?;

    let id = table.check(loader.scene.world.add(cloth))?;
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

/// `load`: one, or a list.
fn loads(loader: &mut Loader, table: &Table, mut cloth: Cloth, fabric: &Fabric, pose: Pose) -> Result<Cloth> {
    let Some(loads) = table.value("load") else { return Ok(cloth) };
    let mesh = fabric.mesh();
    let vertices = Vertices { positions: mesh.positions(), colors: mesh.colors(), scale: Vec3::ONE, pose };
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
