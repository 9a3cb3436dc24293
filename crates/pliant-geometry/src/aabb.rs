//! Axis-aligned boxes: [`Aabb`] in a local frame, and [`WorldAabb`] in the world.

use glam::{DVec3, Vec3};

use crate::{Isometry, Pose, math};

/// Writes what the two precisions share.
macro_rules! aabb {
    ($(#[$doc:meta])* $name:ident, $vector:ident, $real:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            /// The lowest corner, in metres.
            pub min: $vector,
            /// The highest corner, in metres.
            pub max: $vector,
        }

        impl $name {
            /// The box that holds nothing and changes nothing in a union.
            pub const EMPTY: Self = Self { min: $vector::INFINITY, max: $vector::NEG_INFINITY };

            /// The box that holds all of space.
            pub const EVERYTHING: Self = Self { min: $vector::NEG_INFINITY, max: $vector::INFINITY };

            /// The box between its lowest and its highest corner.
            #[inline]
            pub fn new(min: impl Into<[$real; 3]>, max: impl Into<[$real; 3]>) -> Self {
                Self { min: min.into().into(), max: max.into().into() }
            }

            /// The box that reaches `half_extents` either way from `center`.
            #[inline]
            pub fn around(center: $vector, half_extents: $vector) -> Self {
                Self { min: center - half_extents, max: center + half_extents }
            }

            /// The smallest box that holds all the points.
            #[inline]
            pub fn from_points(points: impl IntoIterator<Item = impl Into<[$real; 3]>>) -> Self {
                points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.including(point.into().into()))
            }

            /// Whether the box holds no point at all.
            #[inline]
            pub fn is_empty(&self) -> bool {
                !self.min.cmple(self.max).all()
            }

            /// Whether both corners are finite.
            #[inline]
            pub fn is_finite(&self) -> bool {
                self.min.is_finite() && self.max.is_finite()
            }

            /// The middle of the box.
            #[inline]
            pub fn center(&self) -> $vector {
                (self.min + self.max) * 0.5
            }

            /// The lengths of the sides.
            #[inline]
            pub fn size(&self) -> $vector {
                self.max - self.min
            }

            /// Half the lengths of the sides.
            #[inline]
            pub fn half_extents(&self) -> $vector {
                self.size() * 0.5
            }

            /// The area of the six faces, in m².
            #[inline]
            pub fn surface_area(&self) -> $real {
                let size = self.size();
                2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
            }

            /// The smallest box that holds this one and `point`.
            #[inline]
            pub fn including(&self, point: $vector) -> Self {
                Self { min: point.min(self.min), max: point.max(self.max) }
            }

            /// The smallest box that holds both.
            #[inline]
            pub fn union(&self, other: &Self) -> Self {
                Self { min: other.min.min(self.min), max: other.max.max(self.max) }
            }

            /// The box with every face moved out by `margin` metres.
            #[inline]
            pub fn expanded(&self, margin: $real) -> Self {
                Self { min: self.min - margin, max: self.max + margin }
            }

            /// The box moved by `offset`.
            #[inline]
            pub fn translated(&self, offset: $vector) -> Self {
                Self { min: self.min + offset, max: self.max + offset }
            }

            /// The bounds of all that the box covers while it moves by `travel`.
            #[inline]
            pub fn swept(&self, travel: $vector) -> Self {
                self.union(&self.translated(travel))
            }

            /// Whether the boxes share a point. Touching counts.
            #[inline]
            pub fn overlaps(&self, other: &Self) -> bool {
                (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
            }

            /// Whether all of `other` is in this box.
            #[inline]
            pub fn contains(&self, other: &Self) -> bool {
                (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
            }

            /// Whether `point` is in the box or on it.
            #[inline]
            pub fn contains_point(&self, point: $vector) -> bool {
                (self.min.cmple(point) & point.cmple(self.max)).all()
            }

            /// The squared distance to `point`, in m²; 0 inside.
            #[inline]
            pub fn distance_squared(&self, point: $vector) -> $real {
                (self.min - point).max(point - self.max).max($vector::ZERO).length_squared()
            }

            /// The first `t` in `0..=limit` at which `origin + t * direction` is in the box, if any.
            /// It takes `direction.recip()`, which many boxes share; infinite components are fine.
            #[inline]
            pub fn ray_entry(&self, origin: $vector, inverse_direction: $vector, limit: $real) -> Option<$real> {
                let (mut enter, mut leave) = (0.0, limit);
                for axis in 0..3 {
                    let inverse = inverse_direction[axis];
                    let (near, far) = if inverse < 0.0 { (self.max, self.min) } else { (self.min, self.max) };
                    let (near, far) = ((near[axis] - origin[axis]) * inverse, (far[axis] - origin[axis]) * inverse);
                    // A ray that lies in a face gives NaN, which these comparisons pass over.
                    enter = if near > enter { near } else { enter };
                    leave = if far < leave { far } else { leave };
                }
                // The slack keeps rounding from losing a ray through an edge or a flat box.
                (enter <= leave * (1.0 + 4.0 * $real::EPSILON) && enter < $real::INFINITY).then_some(enter)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::EMPTY
            }
        }
    };
}

aabb!(
    /// An axis-aligned box in a local frame.
    Aabb, Vec3, f32
);
aabb!(
    /// An axis-aligned box in the world, as exact far away as at the origin.
    WorldAabb, DVec3, f64
);

impl Aabb {
    /// The bounds of this finite box after a rigid map.
    #[inline]
    pub fn transformed(&self, map: &Isometry) -> Self {
        Self::around(map.transform_point(self.center()), map.rotation.abs() * self.half_extents())
    }

    /// The world bounds of this finite box when its frame is at `pose`.
    #[inline]
    pub fn at(&self, pose: &Pose) -> WorldAabb {
        let turned = Isometry { rotation: math::to_matrix(pose.rotation), translation: Vec3::ZERO };
        self.transformed(&turned).offset_by(pose.translation)
    }

    /// The world box, if this one holds offsets from `origin`.
    #[inline]
    pub fn offset_by(&self, origin: DVec3) -> WorldAabb {
        WorldAabb { min: self.min.as_dvec3() + origin, max: self.max.as_dvec3() + origin }
    }
}

impl WorldAabb {
    /// The box as offsets from `origin`.
    #[inline]
    pub fn offset_from(&self, origin: DVec3) -> Aabb {
        Aabb { min: (self.min - origin).as_vec3(), max: (self.max - origin).as_vec3() }
    }
}
