//! The rules as one table, and four actors to try them on. The fuzz target uses this file too.

use pliant_attachment::TargetKind::{Rigid, Tetrahedron, Triangle, Vertex, World};
use pliant_attachment::{ActorInfo, FlatSide, Pose};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Id {
    Cloth,
    Jelly,
    Body,
    Removed,
}

pub fn describe(id: Id) -> Option<ActorInfo> {
    match id {
        Id::Cloth => Some(ActorInfo::Surface { vertices: 9, triangles: 8 }),
        Id::Jelly => Some(ActorInfo::Volume { vertices: 7, tetrahedra: 5 }),
        Id::Body => Some(ActorInfo::Rigid),
        Id::Removed => None,
    }
}

/// For a suitable side: what its indices must stay below, if it has any, and how many numbers make a coordinate.
pub fn layout(side: &FlatSide<Id>) -> Option<(Option<u32>, usize)> {
    match (side.target, side.actor) {
        (Vertex, Some(Id::Cloth)) => Some((Some(9), 0)),
        (Vertex, Some(Id::Jelly)) => Some((Some(7), 0)),
        (Triangle, Some(Id::Cloth)) => Some((Some(8), 3)),
        (Tetrahedron, Some(Id::Jelly)) => Some((Some(5), 4)),
        (Rigid, Some(Id::Body)) | (World, None) => Some((None, 3)),
        _ => None,
    }
}

pub fn is_valid(sides: &[FlatSide<Id>; 2]) -> bool {
    let n = sides[0].indices.len().max(sides[0].coords.len());
    let holds = |side: &FlatSide<Id>| {
        let Some((bound, width)) = layout(side) else { return false };
        let sums_to_one = |coords: &[f32]| (coords.iter().map(|&c| f64::from(c)).sum::<f64>() - 1.0).abs() <= 1e-4;
        side.indices.len() == if bound.is_some() { n } else { 0 }
            && side.coords.len() == if width > 0 { n } else { 0 }
            && side.indices.iter().all(|&index| Some(index) < bound)
            && side.coords.iter().all(|coords| coords[..width].iter().all(|c| c.is_finite()))
            && side.coords.iter().all(|coords| bound.is_none() || sums_to_one(&coords[..width]))
            && if bound.is_some() { side.pose == Pose::IDENTITY } else { side.pose.is_rigid() }
    };
    n > 0 && sides.iter().all(holds) && sides.iter().any(|side| !side.indices.is_empty())
}
