//! `[[rigid_body]]`

use pliant::glam::Vec3;
use pliant::{AxisLocks, BodyKind, BodyShape, FilterData, Pose, RigidBody};

use super::{Loader, common, shape};
use crate::document::{Read, Table, Value};
use crate::error::Result;
use crate::names::{Actor, Handle};
use crate::scene::Moved;

pub(super) fn add<'a>(loader: &mut Loader<'a>, name: &str, table: &Table<'a>) -> Result<()> {
    let kind = table.get("kind")?.unwrap_or(BodyKind::Dynamic);
    let own_pose = common::pose(table, Pose::IDENTITY)?;
    let motion = common::motion(table, own_pose)?;
    if kind != BodyKind::Kinematic {
        table.refuse(&["motion"], "only a kinematic body follows keyframes; add kind = \"kinematic\"")?;
    } else if motion.is_some() {
        table.refuse(&["velocity", "angular_velocity"], "a body with keyframes gets its velocity from them")?;
    }

    let (filter, scale) = (common::filter(table, FilterData::DEFAULT)?, common::scale(table)?);
    let pose = motion.as_ref().map_or(own_pose, |motion| motion.at(0.0));
    let mut body = RigidBody::new(kind).pose(pose).material(loader.material(table)?);
    let shapes = match table.one_of(&["shape", "shapes"])? {
        ("shape", one) => vec![one.read()?],
        (_, several) => several.read()?,
    };
    for table in &shapes {
        body = body.shape(part(loader, table, scale, filter)?);
    }
    table.at_most_one_of(&["density", "mass"])?;
    body = table.set("density", body, RigidBody::density)?;
    body = table.set("mass", body, RigidBody::mass)?;
    body = table.set::<_, [f32; 3]>("velocity", body, RigidBody::velocity)?;
    body = table.set::<_, [f32; 3]>("angular_velocity", body, RigidBody::angular_velocity)?;
    body = table.set("damping", body, RigidBody::damping)?;
    body = table.set("gravity_scale", body, RigidBody::gravity_scale)?;
    body = table.set("lock", body, RigidBody::locks)?;
    body = table.set("trigger", body, RigidBody::trigger)?;
    let colors = common::colors(table)?;
    table.finish()?;

    let id = table.check(loader.scene.world.add(body))?;
    loader.scene.motions.extend(motion.map(|motion| (Moved::Body(id), motion)));
    loader.add_actor(Actor { name: name.to_owned(), handle: Handle::Body(id), colors }, table);
    Ok(())
}

/// `scale` and `filter` are the body's.
fn part(loader: &mut Loader, table: &Table, scale: Vec3, filter: FilterData) -> Result<BodyShape> {
    let (shape, pose) = shape::read(table, scale, &mut loader.meshes)?;
    let mut part =
        BodyShape::new(shape).pose(pose).material(loader.material(table)?).filter(common::filter(table, filter)?);
    part = table.set("density", part, BodyShape::density)?;
    part = table.set("trigger", part, BodyShape::trigger)?;
    table.finish()?;
    Ok(part)
}

impl Read<'_> for BodyKind {
    fn read(value: &Value) -> Result<Self> {
        value.keyword(&[("dynamic", Self::Dynamic), ("kinematic", Self::Kinematic), ("static", Self::Static)])
    }
}

impl Read<'_> for AxisLocks {
    fn read(value: &Value) -> Result<Self> {
        let axes = [
            ("x", Self::TRANSLATION_X),
            ("y", Self::TRANSLATION_Y),
            ("z", Self::TRANSLATION_Z),
            ("rotation_x", Self::ROTATION_X),
            ("rotation_y", Self::ROTATION_Y),
            ("rotation_z", Self::ROTATION_Z),
        ];
        value.read::<Vec<Value>>()?.iter().try_fold(Self::default(), |locks, axis| Ok(locks | axis.keyword(&axes)?))
    }
}
