//! A deformable's positions between two steps.

use glam::{DVec3, Quat, Vec3};
use pliant_geometry::{Scalar, Shading, math};
use pliant_solver::Row;
use pliant_solver::wear::{BindShape, Posture};
use pliant_state::State;

use super::Garment;
use super::jobs::Parent;
use crate::character::check_joints;
use crate::deformable::{Deformable, Space};
use crate::error::Result;
use crate::{Aabb, ActorId, Error, Fabric, JointMatrix, Pose, Simd, SoftMesh, VertexBuffer, World, check};

/// Remembers a cloth's or soft body's last two steps, to draw it at any moment between them.
///
/// [`record`](Self::record) it after every step. To draw, call [`blend`](Self::blend) or
/// [`blend_onto`](Self::blend_onto) with the [clock's](crate::Clock::share) share, and read the result. None of that
/// allocates after the first time.
#[derive(Clone, Debug)]
pub struct Tween {
    actor: ActorId,
    /// The step before the last, and the last.
    steps: [Step; 2],
    particle_of: Vec<u32>,
    fabric: Option<Fabric>,
    /// The garment, and the count of its parent's bones.
    worn: Option<(Garment, usize)>,
    /// The host's own skinned positions, if it gives any.
    shape: Option<BindShape>,
    /// The result: offsets from `origin`, and what [`Space::Local`] means.
    points: Vec<Row>,
    origin: DVec3,
    frame: Pose,
    joints: Vec<JointMatrix>,
    scratch: Vec<[f32; 3]>,
    /// A soft body's mesh, and room for the points of its surface.
    surface: Option<(SoftMesh, Vec<Row>)>,
}

#[derive(Clone, Debug, Default)]
struct Step {
    origin: DVec3,
    frame: Pose,
    points: Vec<Row>,
    /// From each skinned position to the particle, in the axes of the garment's anchor.
    offsets: Vec<Vec3>,
}

impl Tween {
    /// Starts with the actor as it is now. Make a new one after a teleport, unless you draw it with `blend_onto`.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or no deformable's.
    pub fn new(world: &World, actor: impl Into<ActorId>) -> Result<Self> {
        let actor = actor.into();
        let own = world.actors.deformable_ref(actor)?;
        let fabric = own.interior.textile().map(|textile| textile.fabric.clone());
        let mesh = own.interior.tissue().map(|tissue| &tissue.mesh);
        let shading = fabric.as_ref().map(Fabric::shading).or(mesh.map(SoftMesh::shading));
        let mut tween = Self {
            actor,
            steps: Default::default(),
            particle_of: (0..own.interior.vertex_count() as u32)
                .map(|vertex| own.interior.particle_of(vertex))
                .collect(),
            scratch: vec![[0.0; 3]; shading.map_or(0, Shading::scratch_len)],
            surface: mesh.map(|mesh| (mesh.clone(), Vec::with_capacity(mesh.surface().positions().len()))),
            fabric,
            worn: None,
            shape: None,
            points: own.particles.rows().positions.to_vec(),
            origin: own.origin,
            frame: own.frame,
            joints: Vec::new(),
        };
        tween.record(world)?;
        tween.record(world).map(|()| tween)
    }

    /// Takes in the step that has just been made.
    ///
    /// # Errors
    ///
    /// If the actor has been removed.
    pub fn record(&mut self, world: &World) -> Result<()> {
        let own = world.actors.deformable_ref(self.actor)?;
        if own.particles.rows().positions.len() != self.points.len() {
            return Err(Error::StaleActor(self.actor));
        }
        self.steps.swap(0, 1);
        let step = &mut self.steps[1];
        (step.origin, step.frame) = (own.origin, own.frame);
        step.points.clear();
        step.points.extend_from_slice(own.particles.positions());
        step.offsets.clear();
        self.worn = None;
        self.record_offsets(world, &own);
        Ok(())
    }

    fn record_offsets(&mut self, world: &World, own: &Deformable) {
        let Some((wear, parent)) =
            own.wear.as_ref().and_then(|wear| Some((wear, Parent::find(&world.actors.ecs, wear.parent)?)))
        else {
            return;
        };
        let ((_, joints), [before, step]) = (parent.stance(), &mut self.steps);
        wear.garment.stage(&wear.seen, joints, own.origin, &mut self.joints);
        let (posture, turn) =
            (Posture { joints: &self.joints, ..wear.end() }, self.joints[wear.garment.0.anchor].rotation());
        let offset =
            |(particle, row): (u32, &Row)| math::unrotate(turn, Vec3::from_slice(row) - posture.position(particle));
        step.offsets.extend((0..wear.garment.0.particles as u32).zip(&step.points).map(offset));
        if before.offsets.is_empty() {
            before.offsets.clone_from(&step.offsets);
        }
        match &wear.targets {
            Some(targets) => self.shape.get_or_insert_default().copy_from(&targets.to),
            None => self.shape = None,
        }
        self.worn = Some((wear.garment.clone(), joints.len()));
    }

    /// Takes the positions a `share` of the way from the step before the last to the last.
    ///
    /// # Errors
    ///
    /// Unless the share is from 0 to 1.
    pub fn blend(&mut self, share: f32) -> Result<()> {
        let (share, [before, last]) = (check_share(share)?, &self.steps);
        self.origin = before.origin.lerp(last.origin, share.into());
        self.frame = before.frame.interpolate(&last.frame, share);
        for (point, (before, last)) in self.points.iter_mut().zip(before.points.iter().zip(&last.points)) {
            Vec3::from_slice(before).lerp(Vec3::from_slice(last), share).write_to_slice(point);
        }
        Ok(())
    }

    /// As [`blend`](Self::blend), but on the parent as you draw it: at `pose`, with these joint matrices (none for a
    /// rigid body). Each vertex keeps its offset from its skinned position, so pins lie exactly on the skin.
    ///
    /// # Errors
    ///
    /// If the actor is not worn, or the share, the pose or the matrices are invalid.
    pub fn blend_onto<M: Copy + Into<JointMatrix>>(&mut self, share: f32, pose: Pose, joints: &[M]) -> Result<()> {
        let (share, pose) = (check_share(share)?, check::pose(pose)?);
        let (Garment(cut), bones) = self.worn.as_ref().ok_or(Error::NotWorn(self.actor))?;
        check_joints(joints, *bones)?;
        (self.origin, self.frame) = (pose.translation, pose * cut.placement);
        let frame = JointMatrix::from(pose.offset_from(self.origin));
        self.joints.clear();
        self.joints.extend(
            cut.binding.bones().iter().map(|bone| bone.map_or(frame, |bone| frame * joints[bone as usize].into())),
        );
        let shape = self.shape.as_ref().unwrap_or(&cut.shape);
        Posture { binding: &cut.binding, joints: &self.joints, shape, towards: None }
            .place(Simd::detect(), &mut self.points);

        let (turn, [before, last]): (Quat, _) = (self.joints[cut.anchor].rotation(), &self.steps);
        for (point, (before, last)) in self.points.iter_mut().zip(before.offsets.iter().zip(&last.offsets)) {
            (Vec3::from_slice(point) + math::rotate(turn, before.lerp(*last, share))).write_to_slice(point);
        }
        Ok(())
    }

    /// Each vertex's blended position in the world, in metres.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.particle_of
            .iter()
            .map(|&particle| self.origin + Vec3::from_slice(&self.points[particle as usize]).as_dvec3())
    }

    /// As [`ClothRef::write_vertices`](crate::ClothRef::write_vertices), or a soft body's, for the blended positions.
    ///
    /// # Errors
    ///
    /// If the buffer is too short or its layout is invalid.
    pub fn write_vertices<T: Scalar>(&mut self, space: Space, buffer: VertexBuffer<T>) -> Result<Aabb> {
        let (shading, points) = match (&self.fabric, &mut self.surface) {
            (Some(fabric), _) => (fabric.shading(), &self.points),
            (_, Some((mesh, points))) => {
                mesh.place_surface(&self.points, points);
                (mesh.shading(), &*points)
            }
            _ => unreachable!("a deformable is a cloth or a soft body"),
        };
        Ok(shading.write(space.input(self.frame, self.origin, points)?, buffer, &mut self.scratch)?)
    }

    pub(crate) fn result(&self) -> (Pose, DVec3, &[Row], Option<&Fabric>) {
        (self.frame, self.origin, &self.points, self.fabric.as_ref())
    }
}

fn check_share(share: f32) -> Result<f32> {
    check::that("share of a step", share, (0.0..=1.0).contains(&share), "from 0 to 1")
}
