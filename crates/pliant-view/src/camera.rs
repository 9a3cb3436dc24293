//! A camera that orbits a target.

use pliant_geometry::Aabb;
use pliant_geometry::glam::{Mat3, Vec2, Vec3};

/// The tangent of half the vertical field of view: 30 degrees, a portrait lens that bends little.
pub(crate) const HALF_VIEW: f32 = 0.268;

/// The share of the picture's width or height that the subject takes.
const FILL: f32 = 0.82;

/// The side from which the camera looks. It finds its own distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Degrees around y: 0 looks from +z, and 90 from +x.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { yaw: 30.0, pitch: 18.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// The directions right, up and back towards the camera, as columns.
    pub axes: Mat3,
}

impl Camera {
    /// The nearest camera that shows all of `subject`, in a picture `aspect` times as wide as it is high.
    ///
    /// Each side of the view is a plane of known slope, pushed in until it touches a point. Two opposite planes meet
    /// where the camera must be to fit that direction; the farther of the two meeting lines fits both.
    pub fn fit(subject: &[Vec3], viewpoint: Viewpoint, aspect: f32) -> Self {
        let axes =
            Mat3::from_rotation_y(viewpoint.yaw.to_radians()) * Mat3::from_rotation_x(-viewpoint.pitch.to_radians());
        let seen = || subject.iter().map(|&point| axes.transpose() * point);
        let bounds = Aabb::from_points(seen());
        if bounds.is_empty() || bounds.size() == Vec3::ZERO {
            return Self { target: subject.first().copied().unwrap_or_default(), distance: 1.0 / HALF_VIEW, axes };
        }
        let slope = FILL * HALF_VIEW * Vec2::new(aspect, 1.0);
        let high = seen().map(|p| p.truncate() + slope * p.z).fold(Vec2::NEG_INFINITY, Vec2::max);
        let low = seen().map(|p| p.truncate() - slope * p.z).fold(Vec2::INFINITY, Vec2::min);
        let eye = ((high - low) / (2.0 * slope)).max_element().max(bounds.max.z + 0.1 * bounds.size().max_element());
        let target = (0.5 * (high + low)).extend(bounds.center().z);
        Self { target: axes * target, distance: eye - target.z, axes }
    }

    /// The narrowest shape of picture that still has room for `subject`.
    pub fn least_aspect(&self, subject: &[Vec3]) -> f32 {
        let seen = subject.iter().map(|&point| self.axes.transpose() * (point - self.eye()));
        seen.map(|point| (point.x / point.z).abs() / (FILL * HALF_VIEW)).fold(0.0, f32::max)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.distance * self.axes.z_axis
    }
}
