//! Signed distances to the shapes that have a closed form.

use std::sync::Arc;

use pliant_geometry::{ConvexHull, Shape, ShapeKind};
use pliant_simd::{Lanes, Vec3};

/// A convex shape, in its own frame.
#[derive(Clone, Debug)]
pub(super) enum Primitive {
    /// A sphere has no length.
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Cuboid {
        half_extents: glam::Vec3,
    },
    Plane,
    /// A capsule whose radius is `radius` in the middle, and grows by `slope` along y. `lean` is `slope / √(1 - slope²)`.
    Tapered {
        radius: f32,
        half_length: f32,
        slope: f32,
        lean: f32,
    },
    /// Its distance is that to the furthest face's plane, which is too short off an edge, and so always safe.
    Hull(Arc<ConvexHull>),
}

impl Primitive {
    pub fn of(shape: &Shape) -> Option<Self> {
        match *shape.kind() {
            ShapeKind::Sphere { radius } => Some(Self::Capsule { radius, half_length: 0.0 }),
            ShapeKind::Capsule { radius, half_length } => Some(Self::Capsule { radius, half_length }),
            ShapeKind::Cuboid { half_extents } => Some(Self::Cuboid { half_extents }),
            ShapeKind::Plane => Some(Self::Plane),
            _ => None,
        }
    }

    /// How far `point` is outside the surface, and the direction in which that grows.
    #[inline(always)]
    pub fn distance<L: Lanes>(&self, point: Vec3<L>) -> (L, Vec3<L>) {
        let (zero, one) = (L::zero(), L::splat(1.0));
        match *self {
            Self::Tapered { radius, half_length, slope, lean } => {
                let nearest = point.y + (point.x * point.x + point.z * point.z).sqrt() * lean;
                let along = nearest.clamp(L::splat(-half_length), L::splat(half_length));
                let offset = Vec3::new(point.x, point.y - along, point.z);
                let length = offset.length();
                let normal = Vec3::select(length.gt(zero), offset * (one / length), Vec3::new(one, zero, zero));
                (length - (along * slope + radius), normal)
            }
            Self::Hull(ref hull) => {
                let (mut distance, mut normal) = (L::splat(f32::MIN), Vec3::zero());
                for plane in hull.planes() {
                    let height = point.dot(Vec3::splat(plane.normal)) - plane.offset;
                    normal = Vec3::select(height.gt(distance), Vec3::splat(plane.normal), normal);
                    distance = height.max(distance);
                }
                (distance, normal)
            }
            Self::Plane => (point.y, Vec3::new(zero, one, zero)),
            Self::Capsule { radius, half_length } => {
                let along = point.y.clamp(L::splat(-half_length), L::splat(half_length));
                let offset = Vec3::new(point.x, point.y - along, point.z);
                let length = offset.length();
                let on_axis = Vec3::new(one, zero, zero);
                (length - radius, Vec3::select(length.gt(zero), offset * (one / length), on_axis))
            }
            Self::Cuboid { half_extents } => {
                let past = point.abs() - Vec3::splat(half_extents);
                let outside = past.max(Vec3::zero());
                let (length, nearest) = (outside.length(), past.x.max(past.y).max(past.z));
                let (on_x, on_y) = (past.x.ge(nearest), past.y.ge(nearest));
                let face = Vec3::new(one.keep(on_x), one.keep(on_y & !on_x), one.keep(!(on_x | on_y)));
                let normal = Vec3::select(length.gt(zero), outside * (one / length), face);
                let signed = Vec3::new(
                    L::select(point.x.lt(zero), -normal.x, normal.x),
                    L::select(point.y.lt(zero), -normal.y, normal.y),
                    L::select(point.z.lt(zero), -normal.z, normal.z),
                );
                (length + nearest.min(zero), signed)
            }
        }
    }
}
