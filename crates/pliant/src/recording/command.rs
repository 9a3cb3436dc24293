//! Every change that can be made to a world, as a value.
//!
//! A call that changes a world notes its command first, unless it only passes on to another that does. The names and the
//! order of what each holds are those in files, so after a release a command can be added but never changed.

use glam::DVec3;
use pliant_state::{Value, choice};

use crate::error::Result;
use crate::*;

macro_rules! commands {
    ($world:ident; $($name:ident($($field:ident: $type:ty),+) => $call:expr,)+) => {
        #[derive(Clone)]
        #[allow(clippy::large_enum_variant, reason = "each lives only until it is written or carried out")]
        pub(crate) enum Command {
            /// One run of the step's jobs.
            Run(Frame),
            /// The frame's length, and the world's hash after it.
            EndFrame(f32, u64),
            /// The number of a shader among the answers, or `None` for the default one.
            StartWithShader(Option<usize>),
            SetShader(Option<usize>),
            /// What each shader said. This comes last.
            Answers(Vec<Vec<([FilterObject; 2], Verdict)>>),
            $($name($($type),+),)+
        }

        choice!(Command {
            Run(frame), EndFrame(dt, hash), StartWithShader(number), SetShader(number), Answers(answers),
            $($name($($field),+),)+
        });

        impl Command {
            /// Makes the call, and drops its result. The first five are the replay's own business.
            pub fn apply(self, $world: &mut World) -> Result<()> {
                match self {
                    $(Self::$name($($field),+) => _ = $call,)+
                    _ => {}
                }
                Ok(())
            }
        }
    };
}

impl Command {
    /// The name of a stored command, without the cost of reading it.
    pub fn name_of(value: Value<'_>) -> pliant_state::Result<&str> {
        value.items::<2>()?[0].text()
    }
}

commands! {
    world;

    // The world
    SetGravity(gravity: [f32; 3]) => world.set_gravity(gravity),
    SetWind(wind: [f32; 3]) => world.set_wind(wind),
    SetAirDensity(density: f32) => world.set_air_density(density),
    SetSubsteps(substeps: Option<u32>) => world.set_substeps(substeps),
    SetAllowsSleep(allow: bool) => world.set_allows_sleep(allow),
    UpdateMaterial(id: MaterialId, material: Material) => world.update_material(id, material),
    Restore(snapshot: Snapshot) => world.restore(&snapshot),

    // Adding and removing
    AddMaterial(item: Material) => world.add(item),
    AddBody(item: RigidBody) => world.add(item),
    AddCloth(item: Cloth) => world.add(item),
    AddSoftBody(item: SoftBody) => world.add(item),
    AddCharacter(item: Character) => world.add(item),
    AddJoint(item: Joint) => world.add(item),
    AddAttachment(item: Attachment) => world.add(item),
    AddElementFilter(item: ElementFilter) => world.add(item),
    AddAutoAttachment(item: AutoAttachment) => world.add(item),
    RemoveActor(id: ActorId) => world.remove(id),
    RemoveMaterial(id: MaterialId) => world.remove(id),
    RemoveJoint(id: JointId) => world.remove(id),
    RemoveElementFilter(id: ElementFilterId) => world.remove(id),
    RemoveAttachment(id: AttachmentId) => world.remove(id),

    // Any actor
    SetUserData(actor: ActorId, data: u64) => world.set_user_data(actor, data),
    Wake(actor: ActorId) => world.wake(actor),
    SetCanSleep(actor: ActorId, can_sleep: bool) => world.set_can_sleep(actor, can_sleep),
    SetMaterial(actor: ActorId, material: Option<MaterialId>) => world.set_material(actor, material),
    SetFilter(actor: ActorId, data: FilterData) => world.set_filter(actor, data),
    ResetFiltering(actor: ActorId) => world.reset_filtering(actor),
    SetNeverPushes(deformable: ActorId, other: ActorId, never: bool) =>
        world.set_never_pushes(deformable, other, never),
    Teleport(actor: ActorId, pose: Pose) => world.teleport(actor, pose),
    Wear(actor: ActorId, parent: ActorId, garment: Garment) => world.wear(actor, parent, &garment),
    TakeOff(actor: ActorId) => world.take_off(actor),
    ResetToSkin(actor: ActorId) => world.reset_to_skin(actor),

    // Rigid bodies
    SetBodyKind(id: BodyId, kind: BodyKind) => world.set_body_kind(id, kind),
    AddShape(id: BodyId, shape: BodyShape) => world.add_shape(id, shape),
    RemoveShape(id: BodyId, index: usize) => world.remove_shape(id, index),
    SetShapeMaterial(id: BodyId, index: usize, material: Option<MaterialId>) =>
        world.set_shape_material(id, index, material),
    SetShapeFilter(id: BodyId, index: usize, data: FilterData) => world.set_shape_filter(id, index, data),
    SetShapeTrigger(id: BodyId, index: usize, trigger: bool) => world.set_shape_trigger(id, index, trigger),
    SetPose(id: BodyId, pose: Pose) => world.body_mut(id)?.set_pose(pose),
    SetTarget(id: BodyId, pose: Pose) => world.body_mut(id)?.set_target(pose),
    SetVelocity(id: BodyId, velocity: [f32; 3]) => world.body_mut(id)?.set_velocity(velocity),
    SetAngularVelocity(id: BodyId, angular_velocity: [f32; 3]) =>
        world.body_mut(id)?.set_angular_velocity(angular_velocity),
    Force(id: BodyId, force: [f32; 3]) => world.body_mut(id)?.add_force(force),
    ForceAt(id: BodyId, force: [f32; 3], point: [f64; 3]) => world.body_mut(id)?.add_force_at(force, point),
    Torque(id: BodyId, torque: [f32; 3]) => world.body_mut(id)?.add_torque(torque),
    Impulse(id: BodyId, impulse: [f32; 3]) => world.body_mut(id)?.apply_impulse(impulse),
    ImpulseAt(id: BodyId, impulse: [f32; 3], point: [f64; 3]) => world.body_mut(id)?.apply_impulse_at(impulse, point),
    AngularImpulse(id: BodyId, impulse: [f32; 3]) => world.body_mut(id)?.apply_angular_impulse(impulse),
    SetMass(id: BodyId, mass: f32) => world.body_mut(id)?.set_mass(mass),
    SetDensity(id: BodyId, density: f32) => world.body_mut(id)?.set_density(density),
    SetDamping(id: BodyId, linear: f32, angular: f32) => world.body_mut(id)?.set_damping(linear, angular),
    SetGravityScale(id: BodyId, scale: f32) => world.body_mut(id)?.set_gravity_scale(scale),
    SetLocks(id: BodyId, locks: AxisLocks) => world.body_mut(id)?.set_locks(locks),

    // Cloth and soft bodies
    SetPinTarget(id: ActorId, vertex: u32, target: [f64; 3]) =>
        world.deformable_mut(id)?.set_pin_target(vertex, target),
    SetPositions(id: ActorId, positions: Vec<[f64; 3]>) => world.deformable_mut(id)?.set_positions(&positions),
    SetVelocities(id: ActorId, velocities: Vec<[f32; 3]>) => world.deformable_mut(id)?.set_velocities(&velocities),
    SetDeformableDamping(id: ActorId, damping: f32) => world.deformable_mut(id)?.set_damping(damping),
    SetDeformableGravityScale(id: ActorId, scale: f32) => world.deformable_mut(id)?.set_gravity_scale(scale),
    ForceOnSpot(id: ActorId, spot: Spot, force: [f32; 3]) => world.deformable_mut(id)?.add_force(spot, force),
    ImpulseOnSpot(id: ActorId, spot: Spot, impulse: [f32; 3]) => world.deformable_mut(id)?.apply_impulse(spot, impulse),
    Blast(id: ActorId, center: [f64; 3], radius: f32, speed: f32) =>
        world.deformable_mut(id)?.apply_blast(center, radius, speed),
    SetMaxSubsteps(id: ActorId, cap: Option<u32>) => world.deformable_mut(id)?.set_max_substeps(cap),
    SetInertia(id: ActorId, linear: f32, angular: f32) => world.worn_mut(id)?.set_inertia(linear, angular),
    FadeTo(id: ActorId, blend: f32, seconds: f32) => world.worn_mut(id)?.fade_to(blend, seconds),
    SetSkinnedPositions(id: ActorId, positions: Vec<[f32; 3]>) => world.worn_mut(id)?.set_skinned_positions(&positions),
    SetClothPins(id: ClothId, vertices: Vec<u32>) => world.cloth_mut(id)?.set_pins(vertices),
    SetStiffness(id: ClothId, stiffness: Stiffness) => world.cloth_mut(id)?.set_stiffness(stiffness),
    SetShell(id: ClothId, material: Option<ShellMaterial>) => world.cloth_mut(id)?.set_shell(material),
    SetTethers(id: ClothId, tethers: bool) => world.cloth_mut(id)?.set_tethers(tethers),
    SetAreaDensity(id: ClothId, area_density: f32) => world.cloth_mut(id)?.set_area_density(area_density),
    SetVertexMasses(id: ClothId, masses: Vec<(u32, f32)>) => world.cloth_mut(id)?.set_vertex_masses(masses),
    SetDrag(id: ClothId, drag: f32) => world.cloth_mut(id)?.set_drag(drag),
    SetLift(id: ClothId, lift: f32) => world.cloth_mut(id)?.set_lift(lift),
    SetClothWind(id: ClothId, wind: [f32; 3]) => world.cloth_mut(id)?.set_wind(wind),
    ClearClothWind(id: ClothId) => world.cloth_mut(id)?.clear_wind(),
    ScaleRestLengths(cloths: Vec<ClothId>, factor: f32) => world.rescale(&cloths, factor, None),
    SetSoftBodyPins(id: SoftBodyId, vertices: Vec<u32>) => world.soft_body_mut(id)?.set_pins(vertices),
    SetSoftBodyDensity(id: SoftBodyId, density: f32) => world.soft_body_mut(id)?.set_density(density),
    SetYoungsModulus(id: SoftBodyId, youngs_modulus: f32) =>
        world.soft_body_mut(id)?.set_youngs_modulus(youngs_modulus),
    SetPoissonRatio(id: SoftBodyId, poisson_ratio: f32) => world.soft_body_mut(id)?.set_poisson_ratio(poisson_ratio),
    SetElasticDamping(id: SoftBodyId, elastic_damping: f32) =>
        world.soft_body_mut(id)?.set_elastic_damping(elastic_damping),
    SetLaw(id: SoftBodyId, law: Law) => world.soft_body_mut(id)?.set_law(law),

    // Characters
    SetCharacterTarget(id: CharacterId, pose: Pose) => world.character_mut(id)?.set_target(pose),
    SetJoints(id: CharacterId, joints: Vec<JointMatrix>) => world.character_mut(id)?.set_joints(&joints),
    Jump(id: CharacterId) => world.character_mut(id)?.jump(),
    SetColliders(id: CharacterId, colliders: Vec<BoneCollider>) => world.character_mut(id)?.set_colliders(colliders),

    // Joints and attachments
    SetLimits(id: JointId, lower: f32, upper: f32) => world.joint_mut(id)?.set_limits(lower, upper),
    ClearLimits(id: JointId) => world.joint_mut(id)?.clear_limits(),
    SetMotor(id: JointId, motor: Option<Motor>) => world.joint_mut(id)?.set_motor(motor),
    SetAttachmentPose(id: AttachmentId, side: Side, pose: Pose) => world.attachment_mut(id)?.set_pose(side, pose),
    SetSpring(id: AttachmentId, stiffness: f32, damping: f32) =>
        world.attachment_mut(id)?.set_spring(stiffness, damping),
    SetMaxForce(id: AttachmentId, force: f32) => world.attachment_mut(id)?.set_max_force(force),
    SetBreakingForce(id: AttachmentId, force: f32) => world.attachment_mut(id)?.set_breaking_force(force),
    Grab(actor: ActorId, point: DVec3, element: Option<ElementPoint<4>>) => world.grab_at(actor, point, element),
}
