//! A rigid map in double precision.

use glam::{DMat3, DVec3};
use pliant_geometry::Pose;

/// Takes a shape's local space to offsets, along the world axes, from an origin that both shapes of a pair share.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub axes: DMat3,
    pub position: DVec3,
}

impl Frame {
    #[inline]
    pub fn new(pose: &Pose, origin: DVec3) -> Self {
        let [x, y, z, w] = pose.rotation.to_array().map(f64::from);
        // Dividing out the quaternion's length makes the axes orthonormal to `f64` precision.
        let scale = 2.0 / (x * x + y * y + z * z + w * w);
        let (x2, y2, z2) = (x * scale, y * scale, z * scale);
        let axes = DMat3::from_cols(
            DVec3::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            DVec3::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
            DVec3::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
        );
        Self { axes, position: pose.translation - origin }
    }

    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.vector(local) + self.position
    }

    #[inline]
    pub fn vector(&self, local: DVec3) -> DVec3 {
        self.axes.x_axis * local.x + self.axes.y_axis * local.y + self.axes.z_axis * local.z
    }

    #[inline]
    pub fn local_point(&self, point: DVec3) -> DVec3 {
        self.local_vector(point - self.position)
    }

    #[inline]
    pub fn local_vector(&self, vector: DVec3) -> DVec3 {
        DVec3::new(self.axes.x_axis.dot(vector), self.axes.y_axis.dot(vector), self.axes.z_axis.dot(vector))
    }
}
