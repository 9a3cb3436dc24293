//! Attachments in a snapshot.

use glam::Vec3;
use pliant_attachment::ActorInfo;
use pliant_state::{FileError, Result, record, require, state};

use super::{Attachments, Bond, End, Strength};
use crate::actor::{Actor, component};
use crate::{Actors, AttachmentId, Target};

record!(Strength { stiffness, damping, max_force, breaking_force });

state!(End {
    kept: [actor, target, pose],
    derived: [anchors, crowding],
    new: |fields| Ok(End {
        actor: fields.read("actor")?,
        target: fields.read("target")?,
        pose: fields.read("pose")?,
        anchors: Vec::new(),
        crowding: 0.0,
    }),
});

state!(Bond {
    kept: [ends, strength, filter, forces],
    memory: [memory, rate, last_need],
    new: |fields| Ok(Bond::new(fields.read("ends")?, fields.read("strength")?)),
    check: |bond| {
        let Strength { stiffness, damping, max_force, breaking_force } = bond.strength;
        require(stiffness > 0.0 && damping >= 0.0 && max_force > 0.0 && breaking_force > 0.0, "it has no strength")?;
        let (count, lists): (_, [&[Vec3]; 2]) = (bond.ends[0].target.point_count(), [&bond.forces, &bond.memory]);
        let are_paired = bond.ends[1].target.point_count() == count && lists.iter().all(|list| list.len() == count);
        require(are_paired && count > 0, "its points are not in pairs")
    },
});

state!(Attachments { kept: [slots] });

impl Attachments {
    /// Finds the particles of attachments from a file, and gives them to their actors.
    pub fn reattach(&mut self, actors: &mut Actors) -> Result<()> {
        for key in self.slots.oldest_first() {
            let bond = &mut self.slots[key];
            for end in &mut bond.ends {
                let info = end.actor.map(|actor| actors.attachment_info(actor));
                require(suits(&end.target, info), "an attachment does not suit its actor")?;
                let found = End::new(end.actor, end.target.clone(), actors).map_err(FileError::invalid)?;
                (end.anchors, end.crowding) = (found.anchors, found.crowding);
            }
            for actor in bond.actors() {
                component::<Actor>(&mut actors.ecs, actor).attachments.push(AttachmentId(key));
            }
        }
        Ok(())
    }
}

/// A grab ties a body to the world, which a user's attachment cannot. So each side is judged alone.
fn suits(target: &Target, actor: Option<Option<ActorInfo>>) -> bool {
    match (target, actor) {
        (Target::World { .. }, None) | (Target::Rigid { .. }, Some(Some(ActorInfo::Rigid))) => true,
        (
            Target::Vertices(all),
            Some(Some(ActorInfo::Surface { vertices, .. } | ActorInfo::Volume { vertices, .. })),
        ) => all.iter().all(|&vertex| vertex < vertices),
        (Target::Triangles(all), Some(Some(ActorInfo::Surface { triangles, .. }))) => {
            all.iter().all(|point| point.element < triangles)
        }
        (Target::Tetrahedra(all), Some(Some(ActorInfo::Volume { tetrahedra, .. }))) => {
            all.iter().all(|point| point.element < tetrahedra)
        }
        _ => false,
    }
}
