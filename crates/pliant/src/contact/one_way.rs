//! Pairs in which a deformable is pushed, and pushes nothing back.

use crate::error::Result;
use crate::recording::Command;
use crate::{ActorId, DeformableRef, World};

impl World {
    /// Makes the contact of a cloth or soft body with one `other` actor one-way, or two-way again: it is pushed by the
    /// other, which feels nothing. For whole classes of pairs, let a shader set [`PairFlags::A_UNMOVED`](crate::PairFlags).
    ///
    /// ```
    /// use pliant::{Cloth, CookOptions, Fabric, RigidBody, Shape, SurfaceMesh, World};
    ///
    /// let mut world = World::new();
    /// let torso = world.add(RigidBody::dynamic(Shape::capsule(0.15, 0.4)?))?;
    /// let fabric = Fabric::cook(&SurfaceMesh::grid([0.6, 1.0], [12, 20])?, &CookOptions::new())?;
    /// let cape = world.add(Cloth::new(&fabric).position([-0.3, 0.5, 0.0]))?;
    /// world.set_never_pushes(cape, torso, true)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a handle is stale, or the first is a rigid body's.
    pub fn set_never_pushes(
        &mut self,
        deformable: impl Into<ActorId>,
        other: impl Into<ActorId>,
        never: bool,
    ) -> Result<()> {
        let (deformable, other) = (deformable.into(), other.into());
        self.actors.journal.note(|| Command::SetNeverPushes(deformable, other, never));
        self.colliders_of(other)?;
        let mut spared = self.actors.deformable_ref(deformable)?.boundary.spared.clone();
        spared.retain(|&old| old != other && self.actors.ecs.contains(old.0));
        spared.extend(never.then_some(other));
        self.deformable_mut(deformable)?.change().boundary.spared = spared;
        Ok(())
    }
}

impl DeformableRef<'_> {
    /// Whether [`World::set_never_pushes`] has made its contact with `other` one-way.
    pub fn never_pushes(&self, other: impl Into<ActorId>) -> bool {
        self.deformable.boundary.spared.contains(&other.into())
    }
}
