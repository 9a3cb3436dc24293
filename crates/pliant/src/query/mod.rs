//! Questions about what is where: rays, moving shapes and overlaps.

mod hit;
mod probe;
mod surface;

use std::fmt;

use glam::{DVec3, Vec3};
use pliant_collision::{Extent, Placed, overlaps};

pub use self::hit::{Hit, Overlap};
use self::probe::Probe;
use crate::collider::{Collider, ColliderId};
use crate::error::Result;
use crate::{ActorId, ActorKind, Attributes, FilterData, FilterObject, PairFlags, Pose, Shape, Verdict, World, check};

/// Says whether a query may see an actor's shape of this number.
type Predicate<'a> = &'a (dyn Fn(ActorId, usize) -> bool + Sync);

/// Asks a [`World`] what a ray or a shape meets. At first it sees every body, cloth and soft body, but no trigger.
///
/// It sees the world as it is now, changes since the last step included, and wakes nothing. Keep one and use it again,
/// from any number of threads.
///
/// ```
/// use pliant::{RigidBody, Shape, World};
///
/// let mut world = World::new();
/// let floor = world.add(RigidBody::fixed(Shape::plane()))?;
/// let hero = world.add(RigidBody::kinematic(Shape::capsule(0.3, 1.2)?).position([0.0, 1.0, 0.0]))?;
///
/// let ground = world.query().excluding(hero).cast_ray([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], 2.0)?;
/// assert!(ground.is_some_and(|hit| hit.actor == floor && hit.distance == 1.0));
/// # Ok::<(), pliant::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'a> {
    world: &'a World,
    data: Option<FilterData>,
    mask: Option<u32>,
    triggers: bool,
    excluded: Option<ActorId>,
    predicate: Option<Predicate<'a>>,
}

impl World {
    /// Starts a ray cast, a shape cast or an overlap test.
    pub fn query(&self) -> Query<'_> {
        Query { world: self, data: None, mask: None, triggers: false, excluded: None, predicate: None }
    }
}

impl<'a> Query<'a> {
    /// Sees only what a dynamic body with these filter data would collide with, by the world's filter shader.
    pub fn filter(self, data: impl Into<FilterData>) -> Self {
        Self { data: Some(data.into()), ..self }
    }

    /// Sees only what is in one of these groups, whatever its own mask or the shader says.
    pub fn groups(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Whether it sees triggers too.
    pub fn triggers(self, triggers: bool) -> Self {
        Self { triggers, ..self }
    }

    /// Does not see this actor, such as the one who is asking. To leave out several, use [`matching`](Self::matching).
    pub fn excluding(self, actor: impl Into<ActorId>) -> Self {
        Self { excluded: Some(actor.into()), ..self }
    }

    /// Sees only what `predicate` accepts, given an actor and the number of its shape, which is 0 for a deformable.
    pub fn matching(self, predicate: &'a (dyn Fn(ActorId, usize) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// The first thing on a ray within `max_distance` metres, which may be infinite. `direction` may have any length.
    ///
    /// A ray that starts in a rigid solid hits it at distance 0. Triangle meshes, soft bodies' surfaces and cloth are hit
    /// from both sides, cloth at its mid-surface, where it is drawn.
    ///
    /// # Errors
    ///
    /// If a number is not finite, the direction is zero or the distance is negative, as for the casts that follow.
    pub fn cast_ray(
        &self,
        origin: impl Into<[f64; 3]>,
        direction: impl Into<[f32; 3]>,
        max_distance: f32,
    ) -> Result<Option<Hit>> {
        self.first(Probe::Ray(check::position("ray's origin", origin)?), direction.into(), max_distance)
    }

    /// As [`cast_ray`](Self::cast_ray), but the first hit on each shape and deformable, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<[f64; 3]>,
        direction: impl Into<[f32; 3]>,
        max_distance: f32,
    ) -> Result<Vec<Hit>> {
        self.all(Probe::Ray(check::position("ray's origin", origin)?), direction.into(), max_distance)
    }

    /// The first thing that `shape` touches as it moves from `pose`, without turning, by up to `max_distance` metres.
    ///
    /// What it overlaps at the start is hit at distance 0, and the normal is the way out. What it only touches there, and
    /// moves along or away from, is not hit. Cloth counts with its thickness.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        direction: impl Into<[f32; 3]>,
        max_distance: f32,
    ) -> Result<Option<Hit>> {
        self.first(Probe::Shape(shape, check::pose(pose)?), direction.into(), max_distance)
    }

    /// As [`cast_shape`](Self::cast_shape), but the first hit on each shape and deformable, nearest first.
    pub fn cast_shape_all(
        &self,
        shape: &Shape,
        pose: Pose,
        direction: impl Into<[f32; 3]>,
        max_distance: f32,
    ) -> Result<Vec<Hit>> {
        self.all(Probe::Shape(shape, check::pose(pose)?), direction.into(), max_distance)
    }

    /// Every shape and deformable that shares a point with `shape` at `pose`, oldest first.
    ///
    /// A soft body is solid. A triangle mesh is only its surface.
    ///
    /// # Errors
    ///
    /// If the pose is no rigid transform.
    pub fn overlaps(&self, shape: &Shape, pose: Pose) -> Result<Vec<Overlap>> {
        let mut found = Vec::new();
        self.visit_overlaps(shape, pose, |collider| found.push((collider.serial, Overlap::of(collider))))?;
        Ok(in_order(found))
    }

    /// As [`overlaps`](Self::overlaps), in no useful order and without allocating.
    pub fn for_each_overlap(&self, shape: &Shape, pose: Pose, mut visit: impl FnMut(Overlap)) -> Result<()> {
        self.visit_overlaps(shape, pose, |collider| visit(Overlap::of(collider)))
    }

    fn visit_overlaps(&self, shape: &Shape, pose: Pose, mut visit: impl FnMut(&Collider)) -> Result<()> {
        let (pose, actors) = (check::pose(pose)?, &self.world.actors);
        let placed = Placed::new(shape, pose);
        actors.colliders.broad.overlapping(&Extent::of(placed), |user| {
            let collider = &actors.colliders[ColliderId::from_user(user)];
            let meets = || match &collider.solid {
                Some(solid) => overlaps(placed, solid.placed()),
                None => actors.deformable_ref(collider.actor).is_ok_and(|own| own.shares_a_point(shape, pose)),
            };
            if self.sees(collider) && meets() {
                visit(collider);
            }
        });
        Ok(())
    }

    fn first(&self, probe: Probe, direction: [f32; 3], max_distance: f32) -> Result<Option<Hit>> {
        let mut first: Option<((f32, u64), Hit)> = None;
        self.cast(probe, direction, max_distance, |rank, hit| {
            if first.is_none_or(|(least, _)| rank < least) {
                first = Some((rank, hit));
            }
            Some(hit.distance)
        })?;
        Ok(first.map(|(_, hit)| hit))
    }

    fn all(&self, probe: Probe, direction: [f32; 3], max_distance: f32) -> Result<Vec<Hit>> {
        let mut found = Vec::new();
        self.cast(probe, direction, max_distance, |rank, hit| {
            found.push((rank, hit));
            None
        })?;
        Ok(in_order(found))
    }

    /// Gives `take` each hit with its rank, in which the older of two equally near comes first. It may lower the limit.
    fn cast(
        &self,
        probe: Probe,
        direction: [f32; 3],
        max_distance: f32,
        mut take: impl FnMut((f32, u64), Hit) -> Option<f32>,
    ) -> Result<()> {
        let direction: Vec3 = check::direction("direction", direction)?;
        check::that("greatest distance", max_distance, max_distance >= 0.0, "0 or more")?;
        // No two places in a world are further apart, and a finite limit keeps swept bounds finite.
        let (limit, actors) =
            (max_distance.min(DVec3::splat(2.0 * check::MAX_POSITION).length() as f32), &self.world.actors);
        actors.colliders.broad.cast(&probe.bounds(), direction, limit, |user, limit| {
            let collider =
                Some(&actors.colliders[ColliderId::from_user(user)]).filter(|collider| self.sees(collider))?;
            let hit = match &collider.solid {
                Some(solid) => Hit::on_solid(collider, probe.cast(direction, limit, solid.placed())?),
                None => actors.deformable_ref(collider.actor).ok()?.first_hit(probe, direction, limit)?,
            };
            take((hit.distance, collider.serial), hit)
        });
        Ok(())
    }

    fn sees(&self, collider: &Collider) -> bool {
        let passes_shader = |data| {
            let own = FilterObject::new(Attributes::new(ActorKind::Dynamic), data);
            match self.world.pairs.filter.decide(&own, &collider.filter, Default::default()).verdict {
                Verdict::Keep(flags) if flags.contains(PairFlags::TRIGGER) => self.triggers,
                verdict => verdict.flags().contains(PairFlags::SOLVE_CONTACTS),
            }
        };
        (self.triggers || !collider.filter.attributes.trigger)
            && self.excluded != Some(collider.actor)
            && self.mask.is_none_or(|mask| mask & collider.filter.data.group() != 0)
            && self.data.is_none_or(passes_shader)
            && self.predicate.is_none_or(|predicate| predicate(collider.actor, collider.part))
    }
}

fn in_order<Rank: PartialOrd, T>(mut ranked: Vec<(Rank, T)>) -> Vec<T> {
    ranked.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("distances are finite"));
    ranked.into_iter().map(|(_, item)| item).collect()
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Query");
        fields.field("filter", &self.data).field("groups", &self.mask).field("triggers", &self.triggers);
        fields.field("excluding", &self.excluded).finish_non_exhaustive()
    }
}
