//! `[[attachment]]`

use pliant::{ActorId, Attachment, AttachmentId, FlatSide, Pose, Side, TargetKind};

use super::{Loader, common};
use crate::document::{Table, Unbounded, Value};
use crate::error::Result;
use crate::motion::Motion;
use crate::names::Named;
use crate::scene::Moved;

/// The keys that give a side's points. It has one of them.
const TARGETS: [&str; 4] = ["vertices", "triangles", "tetrahedra", "points"];

pub(super) fn add(loader: &mut Loader, name: &str, table: &Table) -> Result<()> {
    let sides: [Table; 2] = [table.require("a")?, table.require("b")?];
    let (id, motions) = match table.get("auto")? {
        Some(distance) => (automatic(loader, &sides, distance, table)?, [None, None]),
        None => {
            let ((a, a_motion), (b, b_motion)) = (listed(loader, &sides[0])?, listed(loader, &sides[1])?);
            let attachment = strength(table.check(loader.scene.world.attachment_from_flat([a, b]))?, table)?;
            (table.check(loader.scene.world.add(attachment))?, [a_motion, b_motion])
        }
    };
    let moved =
        Side::BOTH.into_iter().zip(motions).filter_map(|(side, motion)| Some((Moved::Attachment(id, side), motion?)));
    loader.scene.motions.extend(moved);
    loader.scene.names.add(name, Named::Attachment(id));
    Ok(())
}

fn automatic(loader: &mut Loader, [a, b]: &[Table; 2], distance: f32, table: &Table) -> Result<AttachmentId> {
    let actor = |side: &Table| {
        side.refuse(&TARGETS, "`auto` finds the points, so each side gives only its `actor`")?;
        let actor = loader.actor(&side.require("actor")?)?;
        side.finish().map(|()| actor)
    };
    let mut found = table.check(loader.scene.world.find_attachment(actor(a)?, actor(b)?, distance))?;
    found.attachment = strength(found.attachment, table)?;
    table.check(loader.scene.world.add(found))
}

fn listed(loader: &Loader, table: &Table) -> Result<(FlatSide<ActorId>, Option<Motion>)> {
    let actor = table.value("actor").map(|name| loader.actor(&name)).transpose()?;
    let (key, list) = table.one_of(&TARGETS)?;
    let coords = table.value("coords");
    let mut motion = None;
    let side = if key == "points" {
        table.refuse(&["coords"], "`coords` go with `triangles` or `tetrahedra`")?;
        let pose = common::pose(table, Pose::IDENTITY)?;
        motion = common::motion(table, pose)?;
        let target = if actor.is_some() { TargetKind::Rigid } else { TargetKind::World };
        let pose = motion.as_ref().map_or(pose, |motion| motion.at(0.0));
        FlatSide { actor, target, indices: Vec::new(), coords: padded::<3>(Some(list))?, pose }
    } else {
        table.refuse(&["position", "rotation", "motion"], "only `points` have a pose")?;
        let (target, coords) = match key {
            "vertices" => (TargetKind::Vertex, padded::<3>(coords)?),
            "triangles" => (TargetKind::Triangle, padded::<3>(coords)?),
            _ => (TargetKind::Tetrahedron, padded::<4>(coords)?),
        };
        FlatSide { actor, target, indices: list.read()?, coords, pose: Pose::IDENTITY }
    };
    table.finish()?;
    Ok((side, motion))
}

/// A list of `N` numbers each, filled up to four.
fn padded<const N: usize>(list: Option<Value>) -> Result<Vec<[f32; 4]>> {
    let list: Vec<[f32; N]> = list.map_or(Ok(Vec::new()), |list| list.read())?;
    Ok(list.iter().map(|numbers| std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0))).collect())
}

/// Reads the last of the entry's keys.
fn strength(mut attachment: Attachment, table: &Table) -> Result<Attachment> {
    let settings: [(_, fn(_, _) -> _); 3] = [
        ("stiffness", Attachment::with_stiffness),
        ("max_force", Attachment::with_max_force),
        ("breaking_force", Attachment::with_breaking_force),
    ];
    for (key, setter) in settings {
        attachment = table.set(key, attachment, |attachment, Unbounded(value)| setter(attachment, value as f32))?;
    }
    if attachment.stiffness().is_infinite() {
        table.refuse(&["damping"], "only a spring is damped; give a `stiffness` too")?;
    }
    attachment = table.set("damping", attachment, Attachment::with_damping)?;
    table.finish().map(|()| attachment)
}
