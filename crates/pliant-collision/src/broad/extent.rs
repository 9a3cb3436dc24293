//! The room that something takes up, as the broad phase sees it.

use glam::{DVec3, Vec3};
use pliant_geometry::{WorldAabb, math};

use crate::Placed;

/// A box along the world axes, or a half space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent(Region);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Region {
    Box(WorldAabb),
    /// The points `p` with `normal · p <= offset`.
    HalfSpace {
        normal: DVec3,
        offset: f64,
    },
}

impl Extent {
    /// The room that a shape takes up.
    #[inline]
    pub fn of(shape: Placed<'_>) -> Self {
        if !shape.is_plane() {
            return shape.bounds().into();
        }
        let normal = math::rotate_f64(shape.pose.rotation, DVec3::Y);
        Self::half_space(normal, normal.dot(shape.pose.translation))
    }

    /// The points `p` with `normal · p <= offset`.
    pub fn half_space(normal: DVec3, offset: f64) -> Self {
        Self(Region::HalfSpace { normal, offset })
    }

    /// Its box, or else the normal and the offset of its half space.
    pub fn parts(self) -> Result<WorldAabb, (DVec3, f64)> {
        match self.0 {
            Region::Box(bounds) => Ok(bounds),
            Region::HalfSpace { normal, offset } => Err((normal, offset)),
        }
    }

    /// The extent grown by `margin` metres all round.
    #[inline]
    pub fn expanded(self, margin: f32) -> Self {
        Self(match self.0 {
            Region::Box(bounds) => Region::Box(bounds.expanded(margin.into())),
            Region::HalfSpace { normal, offset } => Region::HalfSpace { normal, offset: offset + f64::from(margin) },
        })
    }

    /// All that the extent covers while it moves by `travel` metres.
    #[inline]
    pub fn swept(self, travel: Vec3) -> Self {
        match self.0 {
            Region::Box(bounds) => bounds.swept(travel.as_dvec3()).into(),
            Region::HalfSpace { normal, .. } => self.expanded(math::max(normal.as_vec3().dot(travel), 0.0)),
        }
    }

    /// Whether the two may share a point. Two half spaces always may.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (_, Region::Box(bounds)) => self.overlaps_box(bounds),
            (Region::Box(bounds), _) => other.overlaps_box(bounds),
            _ => true,
        }
    }

    #[inline]
    pub(super) fn overlaps_box(&self, bounds: &WorldAabb) -> bool {
        match self.0 {
            Region::Box(mine) => mine.overlaps(bounds),
            Region::HalfSpace { normal, offset } => {
                let lowest = DVec3::select(normal.cmplt(DVec3::ZERO), bounds.max, bounds.min);
                // An endless side along the plane must not turn the sum into NaN.
                normal.dot(DVec3::select(normal.cmpeq(DVec3::ZERO), DVec3::ZERO, lowest)) <= offset
            }
        }
    }

    /// The box, if this is a finite one.
    #[inline]
    pub fn finite_box(&self) -> Option<WorldAabb> {
        match self.0 {
            Region::Box(bounds) if bounds.is_finite() => Some(bounds),
            _ => None,
        }
    }
}

impl From<WorldAabb> for Extent {
    #[inline]
    fn from(bounds: WorldAabb) -> Self {
        Self(Region::Box(bounds))
    }
}
