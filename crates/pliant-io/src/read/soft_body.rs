//! `[[soft_body]]`

use pliant::glam::Vec3;
use pliant::{Garment, Law, Pose, SoftBody};

use super::deformable::place;
use super::selection::Vertices;
use super::wear::{self, Wearer};
use super::{Loader, common, soft_mesh};
use crate::document::{Read, Table, Value};
use crate::error::Result;
use crate::names::{Actor, Handle};

pub(super) fn add<'a>(loader: &mut Loader<'a>, name: &str, table: &Table<'a>) -> Result<()> {
    table.refuse(&["mass"], "a soft body gets its mass from `density`, in kg/m³")?;
    let wearer = Wearer::read(loader, table)?;
    let pose = common::pose(table, Pose::IDENTITY)?;
    let mesh = soft_mesh::read(loader, table, Wearer::scale(wearer.as_ref(), table)?)?;
    let scale = Vec3::splat(Wearer::growth(wearer.as_ref()).recip());
    let vertices = Vertices { positions: mesh.simulation_mesh().positions(), colors: None, scale, pose };
    let outfit = wearer.map(|wearer| wearer.outfit(loader, table, Garment::soft_body(&mesh), vertices)).transpose()?;

    let mut body = place!(SoftBody, SoftBody::new(&mesh), pose, loader, table);
    if let Some(pin) = table.value("pin") {
        body = body.pin(loader.select(&pin, vertices)?);
    }
    body = table.set("density", body, SoftBody::density)?;
    body = table.set("youngs_modulus", body, SoftBody::youngs_modulus)?;
    body = table.set("poisson_ratio", body, SoftBody::poisson_ratio)?;
    body = table.set("elastic_damping", body, SoftBody::elastic_damping)?;
    body = table.set("model", body, SoftBody::law)?;
    body = table.set("margin", body, SoftBody::margin)?;
    body = table.set("self_collision", body, SoftBody::self_collision)?;
    let colors = common::colors(table)?;
    let cap = table.get("max_substeps")?;
    table.finish()?;

    let id = table.check(loader.scene.world.add(body))?;
    table.check(wear::dress(&mut loader.scene.world, id.into(), outfit, cap))?;
    loader.add_actor(Actor { name: name.to_owned(), handle: Handle::SoftBody(id), colors }, table);
    Ok(())
}

impl Read<'_> for Law {
    fn read(value: &Value) -> Result<Self> {
        value.keyword(&[("corotational", Self::Corotational), ("neo_hookean", Self::NeoHookean)])
    }
}
