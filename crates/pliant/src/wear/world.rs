//! Putting garments on and taking them off, resets and teleports.

use pliant_geometry::math;
use pliant_solver::wear::Drift;

use super::jobs::Parent;
use super::{Garment, Wear, Worn};
use crate::character::Figure;
use crate::deformable::{Deformable, Home};
use crate::error::Result;
use crate::recording::Command;
use crate::{ActorId, BodyId, BodyKind, Error, Pose, World, check};

impl World {
    /// Makes a character or a rigid body the `parent` of a cloth or a soft body, and puts that on its skinned pose.
    ///
    /// From now on its pins and limits follow the parent, which feels no force from them. Its velocities stay. If the
    /// parent is removed, the pins stay where they are.
    ///
    /// ```
    /// use pliant::{Cloth, CookOptions, Fabric, Garment, Pose, RigidBody, Shape, SurfaceMesh, World};
    ///
    /// let fabric = Fabric::cook(&SurfaceMesh::grid([0.5, 1.0], [8, 16])?, &CookOptions::new().pin(0..8))?;
    /// let garment = Garment::cloth(&fabric).position([0.0, 0.5, 0.2]).max_distance(0.4).build()?;
    ///
    /// let mut world = World::new();
    /// let cart = world.add(RigidBody::kinematic(Shape::sphere(0.1)?))?;
    /// let banner = world.add(Cloth::new(&fabric))?;
    /// world.wear(banner, cart, &garment)?;
    ///
    /// world.body_mut(cart)?.set_target(Pose::from_translation([0.1, 0.0, 0.0]))?;
    /// world.step(1.0 / 60.0)?;
    /// assert!(world.cloth(banner)?.position(0)?.abs_diff_eq([0.1, 0.5, 0.2].into(), 1e-6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a handle is stale or of the wrong kind, or the garment is of another mesh or needs bones that the parent lacks.
    pub fn wear(&mut self, actor: impl Into<ActorId>, parent: impl Into<ActorId>, garment: &Garment) -> Result<()> {
        let (actor, parent) = (actor.into(), parent.into());
        self.actors.journal.note(|| Command::Wear(actor, parent, garment.clone()));
        let cut = &garment.0;
        self.kind(parent)?;
        let count = Parent::find(&self.actors.ecs, parent).ok_or(Error::NotAParent(parent))?.stance().1.len();
        if let Some(&Some(bone)) =
            cut.binding.bones().last().filter(|bone| bone.is_some_and(|bone| bone as usize >= count))
        {
            return Err(Error::NoSuchBone { bone, count });
        }
        let mut view = self.actors.deformable_mut(actor)?;
        let interior = &view.deformable.interior;
        let particles = interior.textile().map_or(interior.vertex_count(), |textile| textile.fabric.particle_count());
        if particles != cut.particles {
            return Err(Error::WrongGarment { garment: cut.particles, actor: particles });
        }
        let own = view.change();
        let strays = (0..particles as u32).filter(|&particle| own.masses[particle as usize] == 0.0).collect();
        own.wear = Some(Box::new(Wear::new(parent, garment.clone(), strays)));
        self.actors.ecs.insert_one(actor.0, Worn).map_err(|_| Error::StaleActor(actor))?;
        self.change_worn(actor, |own, wear, parent, simd| wear.place(own, parent.stance(), simd))
    }

    /// Parts a cloth or a soft body from its parent, if it has one. Its pins stay where they are.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or no deformable's.
    pub fn take_off(&mut self, actor: impl Into<ActorId>) -> Result<()> {
        let actor = actor.into();
        self.actors.journal.note(|| Command::TakeOff(actor));
        self.actors.deformable_mut(actor)?.change().wear = None;
        self.actors.ecs.remove_one::<Worn>(actor.0).ok();
        Ok(())
    }

    /// Puts a worn cloth or soft body back on its skinned pose, moving as its parent did in the last step.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the actor is not worn.
    pub fn reset_to_skin(&mut self, actor: impl Into<ActorId>) -> Result<()> {
        let actor = actor.into();
        self.actors.journal.note(|| Command::ResetToSkin(actor));
        self.change_worn(actor, |own, wear, parent, simd| {
            wear.place(own, parent.stance(), simd);
            own.halt();
            Drift::kick(wear.pivot(), wear.velocity, wear.spin).apply(simd, &mut own.particles.rows_mut());
        })
    }

    /// Puts any actor at a pose at once, with all that it wears. Nothing feels the jump, and velocities turn with it.
    ///
    /// The pose of a cloth or a soft body is its [own](crate::DeformableRef::pose).
    ///
    /// # Errors
    ///
    /// If the handle is stale, the pose is no rigid transform, or the actor is worn: teleport its parent.
    pub fn teleport(&mut self, actor: impl Into<ActorId>, pose: Pose) -> Result<()> {
        let actor = actor.into();
        self.as_one_command(
            || Command::Teleport(actor, pose),
            |world| {
                let pose = check::pose(pose)?;
                if world.kind(actor)?.is_deformable() {
                    if world.parent(actor)?.is_some() {
                        return Err(Error::IsWorn(actor));
                    }
                    let mut view = world.actors.deformable_mut(actor)?;
                    let own = view.change();
                    own.carry(own.frame, pose);
                    view.measure();
                    return Ok(());
                }
                match world.actors.get_mut::<Figure>(actor) {
                    Ok(figure) => {
                        figure.teleport(pose);
                        world.actors.activity.wake(actor);
                    }
                    Err(_) => world.teleport_body(BodyId(actor), pose)?,
                }
                let crate::Actors { ecs, colliders, activity, .. } = &mut world.actors;
                let Some(pose) = Parent::find(ecs, actor).map(|parent| parent.stance().0) else { return Ok(()) };
                for own in
                    ecs.query_mut::<&mut Home>().with::<&Worn>().into_iter().filter_map(|home| home.0.as_deref_mut())
                {
                    if own.wear.as_ref().is_some_and(|wear| wear.parent == actor) && own.catch_up(pose) {
                        colliders.set_extent(own.collider, own.bounds());
                        activity.wake(own.actor);
                    }
                }
                Ok(())
            },
        )
    }

    fn teleport_body(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let body = self.actors.get_mut::<crate::body::Body>(id.0)?;
        if body.kind != BodyKind::Static && body.pose.rotation != pose.rotation {
            let turn = math::mul(pose.rotation, body.pose.rotation.conjugate());
            [body.velocity, body.angular_velocity] =
                [body.velocity, body.angular_velocity].map(|v| math::rotate(turn, v));
        }
        self.body_mut(id)?.set_pose(pose)
    }

    /// What wears a cloth or a soft body, if anything does.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or no deformable's.
    pub fn parent(&self, actor: impl Into<ActorId>) -> Result<Option<ActorId>> {
        let parent = self.actors.deformable_ref(actor.into())?.wear.as_ref().map(|wear| wear.parent);
        Ok(parent.filter(|&parent| self.contains(parent)))
    }

    fn change_worn(
        &mut self,
        actor: ActorId,
        change: impl FnOnce(&mut Deformable, &mut Wear, &Parent, crate::Simd),
    ) -> Result<()> {
        let parent = self.parent(actor)?.and_then(|parent| Parent::find(&self.actors.ecs, parent));
        let parent = parent.ok_or(Error::NotWorn(actor))?;
        if let Ok(Some(own)) = self.actors.ecs.get::<&mut Home>(actor.0).as_deref_mut().map(|home| &mut home.0) {
            own.catch_up(parent.stance().0);
            own.with_wear(|own, wear| change(own, wear, &parent, self.settings.simd));
        }
        drop(parent);
        let mut view = self.actors.deformable_mut(actor)?;
        view.change();
        view.measure();
        Ok(())
    }
}
