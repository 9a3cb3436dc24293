//! Colliders on bones.

use glam::{DVec3, Quat, Vec3};
use pliant_geometry::{Aabb, FittedCapsule, Isometry, math};
use pliant_solver::obstacle::Form;
use pliant_state::{choice, record};

use crate::error::Result;
use crate::{Bone, Error, JointMatrix, Pose, Shape, ShapeKind, check};

/// The most that coarse cloth is held off a round collider, as a share of its radius. More would be seen as a gap.
const GREATEST_CLEARANCE: f32 = 0.25;

/// What carries a collider, and in which frame its place is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mount {
    /// This bone, in the bone's own frame.
    Bone(u32),
    /// This bone, in the bind pose's frame, where the mesh is stored.
    BindPose(u32),
    /// The character as a whole, in its frame.
    Character,
}

/// A shape that a character's bone carries. It moves and turns with the bone, and keeps its size.
#[derive(Clone, Debug)]
#[must_use]
pub struct BoneCollider {
    mount: Mount,
    outline: Outline,
}

#[derive(Clone, Debug)]
enum Outline {
    Round([Vec3; 2], [f32; 2]),
    Other(Shape, Pose),
}

choice!(Mount { Bone(bone), BindPose(bone), Character });
choice!(Outline { Round(ends, radii), Other(shape, pose) });
record!(BoneCollider { mount, outline });

/// A round collider as it stands in the world. A sphere's two ends are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capsule {
    /// The centres of its ends, in metres.
    pub ends: [DVec3; 2],
    /// Their radii, in metres.
    pub radii: [f32; 2],
}

impl BoneCollider {
    /// A sphere. Lengths are in metres.
    pub fn sphere(mount: Mount, center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self::capsule(mount, [center.into(); 2], [radius; 2])
    }

    /// Two spheres and the cone that joins them.
    pub fn capsule(mount: Mount, ends: [impl Into<[f32; 3]>; 2], radii: [f32; 2]) -> Self {
        Self { mount, outline: Outline::Round(ends.map(|end| end.into().into()), radii) }
    }

    /// A box, a convex hull, a sphere or a capsule, at a pose in the mount's frame.
    pub fn shape(mount: Mount, shape: Shape, pose: Pose) -> Self {
        let along = |y: f32| pose.transform_point(Vec3::Y * y).as_vec3();
        match *shape.kind() {
            ShapeKind::Sphere { radius } => Self::sphere(mount, along(0.0), radius),
            ShapeKind::Capsule { radius, half_length } => {
                Self::capsule(mount, [along(-half_length), along(half_length)], [radius; 2])
            }
            _ => Self { mount, outline: Outline::Other(shape, pose) },
        }
    }
}

impl From<FittedCapsule> for BoneCollider {
    fn from(capsule: FittedCapsule) -> Self {
        Self::capsule(Mount::BindPose(capsule.bone), capsule.ends, capsule.radii)
    }
}

/// A collider that has been checked, and placed in the bind pose.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    bone: Option<u32>,
    center: Vec3,
    rotation: Quat,
    pub form: Form,
    /// Its least half width, in metres.
    pub size: f32,
    /// Its half length and radii, if it is round.
    pub round: Option<(f32, [f32; 2])>,
}

/// Where a piece is in its character's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub center: Vec3,
    pub rotation: Quat,
    pub bounds: Aabb,
}

impl Piece {
    pub fn new(collider: &BoneCollider, bones: &[Bone]) -> Result<Self> {
        let find = |bone: u32| bones.get(bone as usize).ok_or(Error::NoSuchBone { bone, count: bones.len() });
        let (bone, to_bind) = match collider.mount {
            Mount::Bone(bone) => (Some(bone), find(bone)?.bind),
            Mount::BindPose(bone) => (Some(bone), find(bone).map(|_| JointMatrix::IDENTITY)?),
            Mount::Character => (None, JointMatrix::IDENTITY),
        };
        let to_bind = |point: Vec3| {
            point.to_array().into_iter().try_for_each(|x| check::within("collider's position", x, Shape::MAX_SIZE))?;
            Ok::<_, Error>((to_bind.transform_point(point), to_bind.rotation()))
        };
        match collider.outline {
            Outline::Round([a, b], radii) => {
                radii.into_iter().try_for_each(|radius| Shape::sphere(radius).map(drop))?;
                let (a, b) = (to_bind(a)?.0, to_bind(b)?.0);
                let (length, y) = (a.distance(b), (b - a).normalize_or(Vec3::Y));
                let linear = glam::Mat3::from_cols(math::tangents(y).0, y, Vec3::ZERO);
                let rotation = JointMatrix { linear, translation: Vec3::ZERO }.rotation();
                let (form, size) = (Form::tapered(radii, length), 0.5 * (radii[0] + radii[1]));
                Ok(Self { bone, center: 0.5 * (a + b), rotation, form, size, round: Some((0.5 * length, radii)) })
            }
            Outline::Other(ref shape, pose) => {
                let form = Form::of(shape).ok_or(Error::NotForBones(shape.name()))?;
                let (center, turn) = to_bind(pose.translation.as_vec3())?;
                let rotation = math::mul(turn, check::pose(pose)?.rotation);
                Ok(Self { bone, center, rotation, form, size: shape.inner_radius(), round: None })
            }
        }
    }

    /// How far off it the corners of a square of side `edge` must stay, for the square's middle to be outside too.
    pub(super) fn clearance(&self, edge: f32) -> f32 {
        math::min((self.size * self.size + 0.5 * edge * edge).sqrt() - self.size, self.greatest_clearance())
    }

    pub(super) fn greatest_clearance(&self) -> f32 {
        if self.round.is_some() { GREATEST_CLEARANCE * self.size } else { 0.0 }
    }

    pub(super) fn place(&self, joints: &[JointMatrix]) -> Place {
        let joint = self.bone.map_or(JointMatrix::IDENTITY, |bone| joints[bone as usize]);
        let (center, rotation) = (joint.transform_point(self.center), math::mul(joint.rotation(), self.rotation));
        Place { center, rotation, bounds: self.form.bounds().transformed(&Isometry::new(center, rotation)) }
    }

    pub(super) fn capsule(&self, place: &Place, character: &Pose) -> Option<Capsule> {
        let (half_length, radii) = self.round?;
        let arm = math::rotate(place.rotation, Vec3::Y * half_length);
        Some(Capsule {
            ends: [place.center - arm, place.center + arm].map(|end| character.transform_point(end)),
            radii,
        })
    }
}
