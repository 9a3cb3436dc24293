//! Attachments, which tie a cloth or a soft body to anything.

mod auto;
mod end;
mod grab;
mod solve;
mod stored;
mod view;

use std::ops::Index;

use glam::Vec3;
use pliant_attachment::{ActorInfo, DeformableHandle, Handle, RigidHandle, SurfaceHandle, VolumeHandle};

pub use self::auto::AutoAttachment;
use self::end::End;
pub(crate) use self::solve::{Held, write_back};
pub use self::view::{AttachmentMut, AttachmentRef};
use crate::actor::{Actor, component};
use crate::error::Result;
use crate::hash::Digest;
use crate::pair::Pairs;
use crate::recording::Command;
use crate::slots::Slots;
use crate::{
    ActorId, Actors, Addable, AttachmentId, BodyId, ClothId, ElementFilterId, Error, FlatSide, Removable, Side,
    SoftBodyId, World,
};

/// A fixed list of point pairs that hold two actors together, at least one of them a cloth or a soft body.
///
/// ```
/// use pliant::{Anchor, Attachment, Cloth, CookOptions, Fabric, RigidBody, Shape, SurfaceMesh, World};
///
/// let mut world = World::new();
/// let fabric = Fabric::cook(&SurfaceMesh::grid([1.0, 1.0], [8, 8])?, &CookOptions::new())?;
/// let flag = world.add(Cloth::new(&fabric))?;
/// let rail = world.add(RigidBody::kinematic(Shape::sphere(0.05)?).position([0.5, 0.1, 0.0]))?;
///
/// let corners = Anchor::vertices(flag, [0, 7]);
/// let hooks = Anchor::rigid(rail, [[-0.5, -0.1, 0.0], [0.5, -0.1, 0.0]]);
/// let ties = world.add(Attachment::new(corners, hooks).with_breaking_force(200.0))?;
///
/// world.step(1.0 / 60.0)?;
/// assert!(world.attachment(ties)?.force().y > 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type Attachment = pliant_attachment::Attachment<ActorId>;

macro_rules! anchor_handle {
    ($name:ty, $($kind:ident),+) => {
        impl Handle for $name {
            type Id = ActorId;

            fn id(self) -> ActorId {
                self.into()
            }
        }

        $(impl $kind for $name {})+
    };
}

anchor_handle!(BodyId, RigidHandle);
anchor_handle!(ClothId, DeformableHandle, SurfaceHandle);
anchor_handle!(SoftBodyId, DeformableHandle, VolumeHandle);

#[derive(Clone, Debug, Default)]
pub(crate) struct Attachments {
    slots: Slots<Bond>,
}

/// An attachment in a world.
#[derive(Clone, Debug)]
pub(crate) struct Bond {
    ends: [End; 2],
    strength: Strength,
    /// The element filter that was made with it, and goes with it.
    filter: Option<ElementFilterId>,
    /// Each pair's mean force on the first side over the last frame.
    forces: Vec<Vec3>,
    /// What the solver remembers of each pair.
    memory: Vec<Vec3>,
    /// The substeps a second that it asks for, and what the last step's load alone called for.
    pub rate: f32,
    last_need: f32,
}

/// As [`Attachment`] has them, with infinity for a setting that is left out.
#[derive(Clone, Copy, Debug)]
struct Strength {
    stiffness: f32,
    damping: f32,
    max_force: f32,
    breaking_force: f32,
}

impl Bond {
    fn new(ends: [End; 2], strength: Strength) -> Self {
        let zeros = vec![Vec3::ZERO; ends[0].target.point_count()];
        Self { ends, strength, filter: None, forces: zeros.clone(), memory: zeros, rate: 0.0, last_need: 0.0 }
    }

    /// Each side's actor, or `None` for the world.
    pub fn sides(&self) -> [Option<ActorId>; 2] {
        [self.ends[0].actor, self.ends[1].actor]
    }

    /// Its one or two actors.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + use<> {
        let [a, b] = self.sides();
        a.into_iter().chain(b.filter(|_| a != b))
    }

    /// Whether a side's pose is on its way to a new one.
    pub fn is_gliding(&self) -> bool {
        self.ends.iter().any(End::is_gliding)
    }

    pub fn digest(&self, actors: &Actors, digest: &mut Digest) {
        let Strength { stiffness, damping, max_force, breaking_force } = self.strength;
        digest
            .numbers(&[stiffness, damping, max_force, breaking_force, self.rate, self.last_need])
            .vectors(&self.memory);
        self.ends.iter().for_each(|end| end.digest(actors, digest));
    }
}

impl Attachments {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Bond> {
        self.slots.values()
    }

    fn insert(&mut self, bond: Bond, actors: &mut Actors) -> AttachmentId {
        let sides = bond.actors();
        let id = AttachmentId(self.slots.insert(bond));
        for actor in sides {
            component::<Actor>(&mut actors.ecs, actor).attachments.push(id);
            actors.activity.rouse(actor);
        }
        id
    }

    fn remove(&mut self, id: AttachmentId, actors: &mut Actors, pairs: &mut Pairs) -> Option<Bond> {
        let bond = self.slots.remove(id.0)?;
        for actor in bond.actors() {
            component::<Actor>(&mut actors.ecs, actor).attachments.retain(|&other| other != id);
            actors.activity.rouse(actor);
        }
        // The user may have removed the filter already.
        bond.filter.and_then(|filter| pairs.element_filters.remove(filter, actors));
        Some(bond)
    }
}

impl Index<AttachmentId> for Attachments {
    type Output = Bond;

    fn index(&self, id: AttachmentId) -> &Bond {
        &self.slots[id.0]
    }
}

impl Actors {
    fn attachment_info(&self, id: ActorId) -> Option<ActorInfo> {
        let Ok(deformable) = self.deformable_ref(id) else {
            return self.ecs.contains(id.0).then_some(ActorInfo::Rigid);
        };
        let (interior, vertices) = (&deformable.interior, deformable.interior.vertex_count() as u32);
        Some(match interior.tissue() {
            Some(tissue) => {
                ActorInfo::Volume { vertices, tetrahedra: tissue.mesh.simulation_mesh().tetrahedra().len() as u32 }
            }
            None => ActorInfo::Surface { vertices, triangles: interior.element_count() },
        })
    }

    /// Checks an attachment, and finds its particles.
    fn bond(&self, attachment: &Attachment) -> Result<Bond> {
        attachment.validate(|id| self.attachment_info(id))?;
        let [a, b] = Side::BOTH.map(|side| End::new(attachment.actor(side), attachment.target(side).clone(), self));
        let strength = Strength {
            stiffness: attachment.stiffness(),
            damping: attachment.damping(),
            max_force: attachment.max_force(),
            breaking_force: attachment.breaking_force(),
        };
        Ok(Bond::new([a?, b?], strength))
    }
}

impl Addable for Attachment {
    type Id = AttachmentId;

    fn add_to(self, world: &mut World) -> Result<AttachmentId> {
        world.actors.journal.note(|| Command::AddAttachment(self.clone()));
        let bond = world.actors.bond(&self)?;
        let id = world.attachments.insert(bond, &mut world.actors);
        world.watch.note(crate::Subject::Attachment(id));
        Ok(id)
    }
}

impl Removable for AttachmentId {
    fn remove_from(self, World { attachments, actors, pairs, .. }: &mut World) -> Result<()> {
        actors.journal.note(|| Command::RemoveAttachment(self));
        attachments.remove(self, actors, pairs).map(drop).ok_or(Error::StaleAttachment(self))
    }
}

impl World {
    /// Converts an attachment from PhysX's flat form, and checks it against this world's actors. It adds nothing.
    ///
    /// # Errors
    ///
    /// The first rule that is broken, with the side and the point at fault.
    pub fn attachment_from_flat(&self, sides: [FlatSide<ActorId>; 2]) -> Result<Attachment> {
        Ok(Attachment::from_flat(sides, |id| self.actors.attachment_info(id))?)
    }

    /// The attachments on an actor, oldest first.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn attachments_of(&self, actor: impl Into<ActorId>) -> Result<Vec<AttachmentId>> {
        Ok(self.actors.get::<Actor>(actor.into())?.attachments.clone())
    }

    /// Those that tie two live actors to each other, or one to itself.
    pub(crate) fn attachments_between(&self, a: ActorId, b: ActorId) -> Vec<AttachmentId> {
        let ties =
            |&id: &AttachmentId| [[Some(a), Some(b)], [Some(b), Some(a)]].contains(&self.attachments[id].sides());
        self.attachments_of(a).into_iter().flatten().filter(ties).collect()
    }
}
