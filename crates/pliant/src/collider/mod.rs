//! Colliders: what the broad phase pairs up and the filter judges. Each is one shape of a body, or a whole deformable.

mod stored;

use std::ops::{Index, IndexMut};

use glam::{DVec3, Vec3};
use pliant_collision::{BroadPhase, Extent, Mobility, Placed, ProxyId, Sweep};
use pliant_geometry::math;
use pliant_schedule::Workers;

use crate::slots::{Key, Slots};
use crate::{ActorId, ActorKind, FilterObject, MaterialId, Pose, Shape, ShapeKind, WorldAabb};

/// The gap across which shapes at rest get contact points, as a share of their size. It covers small, sudden motions.
pub(crate) const MARGIN: f32 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ColliderId(Key);

impl ColliderId {
    /// The collider that a proxy of the broad phase stands for.
    pub fn from_user(user: u64) -> Self {
        Self(Key::from_bits(user).expect("proxies carry keys"))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Collider {
    pub actor: ActorId,
    /// Its number within the actor.
    pub part: usize,
    /// Its number among all the colliders that were ever added. Pairs are ordered by it.
    pub serial: u64,
    /// `None` for the default material.
    pub material: Option<MaterialId>,
    pub filter: FilterObject,
    /// `None` for a deformable.
    pub solid: Option<Solid>,
    proxy: Option<ProxyId>,
}

impl Collider {
    pub fn new(actor: ActorId, filter: FilterObject, material: Option<MaterialId>, solid: Option<Solid>) -> Self {
        Self { actor, part: 0, serial: 0, material, filter, solid, proxy: None }
    }

    /// Static solids never pair with each other, so the broad phase need not compare them.
    fn mobility(&self) -> Mobility {
        let attributes = self.filter.attributes;
        if attributes.kind == ActorKind::Static && !attributes.trigger { Mobility::Fixed } else { Mobility::Moving }
    }
}

/// A shape of a rigid body, with as much of the body's motion as contact needs.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub shape: Shape,
    /// In the body's frame.
    pub local: Pose,
    /// In kg/m³, if it is not the body's.
    pub density: Option<f32>,
    /// In the world. During a step, as the step began.
    pub pose: Pose,
    /// What the body turns about: its centre of mass if it is dynamic, and otherwise its origin.
    pub pivot: DVec3,
    /// How far the pivot is expected to move in this step. Exact for a kinematic body.
    pub travel: Vec3,
    /// The axis times the angle by which the body is expected to turn.
    pub turn: Vec3,
    /// The part of `travel` that is owed to forces, which contacts may well cancel.
    pub fall: Vec3,
    /// How far any point of the surface may advance by `travel` and `turn`, in metres.
    pub advance: f32,
    /// From the pivot to the shape's farthest point, in metres.
    pub reach: f32,
    /// What tolerances scale with, in metres: the inner radius, or infinity for a plane or a mesh.
    pub size: f32,
    /// No point of the shape has come farther than this in all its life, in metres.
    pub odometer: f64,
}

impl Solid {
    /// A shape that has yet to be [placed](Self::place).
    pub fn new(shape: Shape, local: Pose, density: Option<f32>) -> Self {
        let size = if shape.inner_radius() > 0.0 { shape.inner_radius() } else { f32::INFINITY };
        let (pivot, [travel, turn, fall]) = (DVec3::ZERO, [Vec3::ZERO; 3]);
        Self {
            shape,
            local,
            density,
            pose: local,
            pivot,
            travel,
            turn,
            fall,
            advance: 0.0,
            reach: 0.0,
            size,
            odometer: 0.0,
        }
    }

    /// Notes the pivot in the body's frame.
    pub fn set_local_pivot(&mut self, pivot: Vec3) {
        let offset = self.local.translation.as_vec3().distance(pivot);
        self.reach = math::min(offset + self.shape.outer_radius(), Shape::MAX_SIZE);
    }

    /// Follows the body to a new pose and pivot.
    #[inline]
    pub fn place(&mut self, body: &Pose, pivot: DVec3) {
        let pose = if self.local == Pose::IDENTITY { *body } else { *body * self.local };
        let turned = math::mul(pose.rotation, self.pose.rotation.conjugate()).xyz().length();
        // Twice the sine of half the angle is the chord.
        self.odometer += f64::from((pivot - self.pivot).as_vec3().length() + 2.0 * turned * self.reach);
        (self.pose, self.pivot, self.advance) = (pose, pivot, 0.0);
        [self.travel, self.turn, self.fall] = [Vec3::ZERO; 3];
    }

    /// Notes how the body is expected to move in this step.
    #[inline]
    pub fn expect(&mut self, coast: Vec3, fall: Vec3, turn: Vec3) {
        (self.travel, self.fall, self.turn) = (coast + fall, fall, turn);
        self.advance = self.travel.length() + self.swing(turn, f32::INFINITY);
    }

    pub fn placed(&self) -> Placed<'_> {
        Placed::new(&self.shape, self.pose)
    }

    /// The shape's way through the step, if its body travels and turns so.
    pub fn sweep(&self, travel: Vec3, turn: Vec3) -> Sweep<'_> {
        let turn = math::from_scaled_axis(turn);
        let arm = math::rotate_f64(turn, self.pose.translation - self.pivot);
        let end = Pose::new(self.pivot + travel.as_dvec3() + arm, math::mul(turn, self.pose.rotation));
        Sweep::new(&self.shape, self.pose, end).about(self.pose.inverse_transform_point(self.pivot))
    }

    /// How far `turn` can carry the surface outwards, in metres, within `distance` of the pivot.
    #[inline]
    pub fn swing(&self, turn: Vec3, distance: f32) -> f32 {
        let round = if let ShapeKind::Sphere { radius } = self.shape.kind() { *radius } else { 0.0 };
        math::min(turn.length(), 2.0) * math::min(self.reach - round, distance)
    }

    /// All that the shape may touch in this step.
    #[inline]
    pub fn extent(&self) -> Extent {
        let margin = if self.size.is_finite() { MARGIN * self.size } else { 0.0 };
        Extent::of(self.placed()).expanded(margin + self.swing(self.turn, f32::INFINITY)).swept(self.travel)
    }
}

/// All colliders, and the broad phase that holds their bounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colliders {
    slots: Slots<Collider>,
    pub broad: BroadPhase,
    added: u64,
    /// The shapes that wait for [`refit`](Self::refit), and whether each has left its proxy. Empty between jobs.
    moved: Vec<(ColliderId, bool)>,
}

impl Colliders {
    /// A deformable's collider is nowhere until [`set_extent`](Self::set_extent) is called.
    pub fn insert(&mut self, collider: Collider) -> ColliderId {
        let extent = collider.solid.as_ref().map(Solid::extent);
        let id = ColliderId(self.slots.insert(Collider { serial: self.added, ..collider }));
        self.added += 1;
        if let Some(extent) = extent {
            self.set_extent(id, extent);
        }
        id
    }

    /// Its pairs must have been removed.
    pub fn remove(&mut self, id: ColliderId) {
        if let Some(Collider { proxy: Some(proxy), .. }) = self.slots.remove(id.0) {
            self.broad.remove(proxy);
        }
    }

    /// Tells the broad phase all that a collider may touch in this step.
    #[inline]
    pub fn set_extent(&mut self, id: ColliderId, extent: impl Into<Extent>) {
        let collider = &mut self.slots[id.0];
        match collider.proxy {
            Some(proxy) => self.broad.set_extent(proxy, extent.into()),
            None => collider.proxy = Some(self.broad.insert(extent.into(), collider.mobility(), id.0.to_bits())),
        }
    }

    /// Changes a shape's place or motion, and tells the broad phase.
    #[inline]
    pub fn move_solid(&mut self, id: ColliderId, change: impl FnOnce(&mut Solid)) {
        let solid = self.solid_mut(id);
        change(solid);
        let extent = solid.extent();
        self.set_extent(id, extent);
    }

    /// A shape whose place or motion is about to change. [`refit`](Self::refit) must follow, once for all such.
    #[inline]
    pub fn solid_to_move(&mut self, id: ColliderId) -> &mut Solid {
        self.moved.push((id, false));
        self.solid_mut(id)
    }

    /// Tells the broad phase of the shapes that have moved. Few leave their proxies, and all threads look for those.
    pub fn refit(&mut self, workers: Workers) {
        /// A few microseconds of work.
        const SHAPES_PER_TASK: usize = 128;
        let mut moved = std::mem::take(&mut self.moved);
        workers.for_each_chunk_mut(&mut moved, SHAPES_PER_TASK, |_, moved| {
            for (id, has_left) in moved {
                *has_left = !self[*id].proxy.is_some_and(|proxy| self.broad.fits(proxy, self.solid(*id).extent()));
            }
        });
        moved.drain(..).filter(|&(_, has_left)| has_left).for_each(|(id, _)| self.move_solid(id, |_| {}));
        self.moved = moved;
    }

    /// Tells the broad phase whether the collider is now static.
    pub fn update_mobility(&mut self, id: ColliderId) {
        let collider = &self.slots[id.0];
        if let Some(proxy) = collider.proxy {
            self.broad.set_mobility(proxy, collider.mobility());
        }
    }

    /// The colliders whose bounds met this one's in the last step.
    pub fn partners(&self, id: ColliderId) -> impl Iterator<Item = ColliderId> {
        let proxies = self.slots[id.0].proxy.into_iter().flat_map(|proxy| self.broad.partners(proxy));
        proxies.map(|proxy| ColliderId::from_user(self.broad.user(proxy)))
    }

    /// Visits the colliders whose bounds meet `bounds`.
    pub fn overlapping(&self, bounds: WorldAabb, mut visit: impl FnMut(ColliderId)) {
        self.broad.overlapping(&bounds.into(), |user| visit(ColliderId::from_user(user)));
    }

    pub fn iter(&self) -> impl Iterator<Item = (ColliderId, &Collider)> {
        self.slots.iter().map(|(key, collider)| (ColliderId(key), collider))
    }

    /// The shape of a body's collider.
    #[inline]
    pub fn solid(&self, id: ColliderId) -> &Solid {
        self.slots[id.0].solid.as_ref().expect("a body's colliders are solids")
    }

    #[inline]
    pub fn solid_mut(&mut self, id: ColliderId) -> &mut Solid {
        self.slots[id.0].solid.as_mut().expect("a body's colliders are solids")
    }

    /// Both shapes of a pair, unless one side is a deformable.
    #[inline]
    pub fn solids(&self, [a, b]: [ColliderId; 2]) -> Option<[&Solid; 2]> {
        Some([self.slots[a.0].solid.as_ref()?, self.slots[b.0].solid.as_ref()?])
    }
}

impl Index<ColliderId> for Colliders {
    type Output = Collider;

    #[inline]
    fn index(&self, id: ColliderId) -> &Collider {
        &self.slots[id.0]
    }
}

impl IndexMut<ColliderId> for Colliders {
    #[inline]
    fn index_mut(&mut self, id: ColliderId) -> &mut Collider {
        &mut self.slots[id.0]
    }
}
