//! Picking things up: a query's hit as a soft, force-limited attachment to the world.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

use super::{Bond, End, Strength};
use crate::deformable::Deformable;
use crate::error::Result;
use crate::recording::Command;
use crate::{ActorId, AttachmentId, BodyId, BodyKind, ElementPoint, Error, Hit, Pose, Target, World, check};

/// The frequency at which the whole actor would bob on a grab, in rad/s. It then hangs a centimetre below the hand.
const FREQUENCY: f32 = 5.0 * TAU;
/// The most that a grab accelerates the whole actor, in m/s²: enough to throw it, too little to drag it through a wall.
const GREATEST_ACCELERATION: f32 = 100.0;

impl World {
    /// Takes hold of the point that a query has hit, on a cloth, a soft body or a dynamic rigid body.
    ///
    /// The grab is an attachment to the world, which is its side b: a critically damped spring of 5 Hz that pulls with at
    /// most ten times the actor's weight on Earth. Drag it with [`move_to`](crate::AttachmentMut::move_to), and let go
    /// with [`remove`](Self::remove), which keeps the actor's velocity.
    ///
    /// ```
    /// use pliant::{SoftBody, SoftMesh, World};
    ///
    /// let mut world = World::new();
    /// let jelly = world.add(SoftBody::new(&SoftMesh::cuboid([0.2; 3], [2; 3])?))?;
    ///
    /// let hit = world.query().cast_ray([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], 10.0)?.expect("the ray meets its top");
    /// let hand = world.grab(&hit)?;
    /// world.attachment_mut(hand)?.move_to([0.0, 0.5, 0.0])?;
    /// for _ in 0..30 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// assert!(world.deformable(jelly)?.center_of_mass().y > 0.2);
    /// world.remove(hand)?;
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the actor has been removed, or is a static or kinematic body.
    pub fn grab(&mut self, hit: &Hit) -> Result<AttachmentId> {
        self.grab_at(hit.actor, hit.point, hit.element)
    }

    pub(crate) fn grab_at(
        &mut self,
        actor: ActorId,
        point: DVec3,
        element: Option<ElementPoint<4>>,
    ) -> Result<AttachmentId> {
        self.actors.journal.note(|| Command::Grab(actor, point, element));
        let point = check::position("hit's point", point)?;
        let (target, mass) = match element {
            Some(element) => {
                let deformable = self.actors.deformable_ref(actor)?;
                (deformable.target_at(element)?, deformable.mass)
            }
            None => {
                let body = self.body(BodyId(actor))?;
                if body.kind() != BodyKind::Dynamic {
                    return Err(Error::WrongBodyKind { kind: body.kind(), action: "be grabbed" });
                }
                let points = vec![body.pose().inverse_transform_point(point).into()];
                (Target::Rigid { points, pose: Pose::IDENTITY }, body.mass())
            }
        };
        let hand = Target::World { points: vec![[0.0; 3]], pose: Pose::from_translation(point) };
        let ends = [End::new(Some(actor), target, &self.actors)?, End::new(None, hand, &self.actors)?];
        let strength = Strength {
            stiffness: mass * FREQUENCY * FREQUENCY,
            damping: 2.0 * mass * FREQUENCY,
            max_force: mass * GREATEST_ACCELERATION,
            breaking_force: f32::INFINITY,
        };
        Ok(self.attachments.insert(Bond::new(ends, strength), &mut self.actors))
    }
}

impl Deformable {
    /// The point of a colliding element, as an attachment names it.
    fn target_at(&self, ElementPoint { element: index, weights }: ElementPoint<4>) -> Result<Target> {
        if index >= self.interior.element_count() {
            return Err(Error::NoSuchElement(index));
        }
        let Some(tissue) = self.interior.tissue() else {
            return Ok(Target::Triangles(vec![(index, [weights[0], weights[1], weights[2]]).into()]));
        };
        let Some(mesh) = &tissue.mesh.hull.own_mesh else {
            return Ok(Target::Tetrahedra(vec![(index, weights).into()]));
        };
        let corners = mesh.tetrahedra()[index as usize].map(|vertex| Vec3::from(mesh.positions()[vertex as usize]));
        let at_rest: Vec3 = corners.into_iter().zip(weights).map(|(corner, weight)| corner * weight).sum();
        let found = tissue.mesh.simulation_mesh().embed(&[at_rest.into()])?;
        Ok(Target::Tetrahedra(vec![(found.tetrahedra[0], found.weights[0]).into()]))
    }
}
