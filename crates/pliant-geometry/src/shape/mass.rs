//! Mass, centre of mass and inertia of shapes and of compounds.

use std::f32::consts::PI;
use std::iter::Sum;
use std::ops::Add;

use glam::{DMat3, DVec3, Mat3, Quat, Vec3};

use super::{Shape, ShapeKind};
use crate::{Pose, Triangle, math};

/// How mass is spread over a body. Add the [`transformed`](Self::transformed) parts to get a compound's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f32,
    /// The centre of mass, in metres.
    pub center: Vec3,
    /// The inertia tensor about the centre of mass, in kg·m².
    pub inertia: Mat3,
}

impl MassProperties {
    /// No mass at all.
    pub const ZERO: Self = Self { mass: 0.0, center: Vec3::ZERO, inertia: Mat3::ZERO };

    /// The same mass after it has been moved to `pose`.
    pub fn transformed(&self, pose: &Pose) -> Self {
        let rotation = math::to_matrix(pose.rotation);
        let inertia = rotation * self.inertia * rotation.transpose();
        Self { mass: self.mass, center: pose.transform_point(self.center).as_vec3(), inertia }
    }

    /// The same spread with a total of `mass` kilograms. No mass stays no mass.
    pub fn with_mass(&self, mass: f32) -> Self {
        if self.mass > 0.0 {
            Self { mass, center: self.center, inertia: self.inertia / self.mass * mass }
        } else {
            *self
        }
    }

    /// The inertia tensor about `point`, in kg·m², by the parallel-axis theorem.
    pub fn inertia_about(&self, point: Vec3) -> Mat3 {
        let arm = self.center - point;
        let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        self.inertia + (Mat3::IDENTITY * arm.length_squared() - outer) * self.mass
    }

    /// The principal moments in kg·m², and the rotation that takes x, y and z to their axes.
    pub fn principal(&self) -> (Vec3, Quat) {
        // Jacobi's method: each turn about one axis clears the product of inertia of the other two.
        const SWEEPS: usize = 6;
        let in_frame = |frame: Quat| math::to_matrix(frame).transpose() * self.inertia * math::to_matrix(frame);
        let mut frame = Quat::IDENTITY;
        for axis in (0..3).cycle().take(3 * SWEEPS) {
            let (inertia, i, j) = (in_frame(frame), (axis + 1) % 3, (axis + 2) % 3);
            let (first, second, product) = (inertia.col(i)[i], inertia.col(j)[j], inertia.col(i)[j]);
            if product.abs() > f32::EPSILON * (first + second) {
                let angle = 0.5 * libm::atanf(2.0 * product / (first - second));
                frame = math::normalize(math::mul(frame, math::from_axis_angle(Vec3::AXES[axis], angle)));
            }
        }
        let inertia = in_frame(frame);
        (Vec3::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z), frame)
    }

    /// The inverse of the inertia tensor, or zero if it has none.
    pub fn inverse_inertia(&self) -> Mat3 {
        // The determinant goes with the fifteenth power of size, which `f32` cannot hold.
        let inertia = self.inertia.as_dmat3();
        if inertia.determinant() > 0.0 { inertia.inverse().as_mat3() } else { Mat3::ZERO }
    }

    /// The solid of unit density inside a closed, outward-facing surface, as a sum of tetrahedra from a nearby `apex`.
    ///
    /// A tetrahedron with corners 0, a, b, c and volume V has ∫ x xᵀ dV = V/20 (a aᵀ + b bᵀ + c cᵀ + s sᵀ),
    /// where s = a + b + c.
    pub(super) fn enclosed_by(surface: impl Iterator<Item = Triangle>, apex: Vec3) -> Self {
        let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let (mut volume, mut first_moment, mut second_moment) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for Triangle(corners) in surface {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - apex.as_dvec3());
            let part = a.dot(b.cross(c)) / 6.0;
            volume += part;
            first_moment += (a + b + c) * (part / 4.0);
            second_moment += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (part / 20.0);
        }
        let center = first_moment / volume;
        let spread = second_moment - outer(center) * volume;
        let inertia = DMat3::IDENTITY * (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z) - spread;
        Self { mass: volume as f32, center: apex + center.as_vec3(), inertia: inertia.as_mat3() }
    }

    fn centered(mass: f32, moments: Vec3) -> Self {
        Self { mass, center: Vec3::ZERO, inertia: Mat3::from_diagonal(moments) }
    }
}

impl Add for MassProperties {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        if mass <= 0.0 {
            return Self::ZERO;
        }
        let center = self.center + (other.center - self.center) * (other.mass / mass);
        Self { mass, center, inertia: self.inertia_about(center) + other.inertia_about(center) }
    }
}

impl Sum for MassProperties {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}

impl Shape {
    /// The mass properties at `density` kg/m³. Planes and triangle meshes have none.
    pub fn mass_properties(&self, density: f32) -> Option<MassProperties> {
        let ball = |radius: f32| density * (4.0 / 3.0 * PI) * radius * radius * radius;
        match self.kind() {
            &ShapeKind::Sphere { radius } => {
                Some(MassProperties::centered(ball(radius), Vec3::splat(0.4 * ball(radius) * radius * radius)))
            }
            &ShapeKind::Cuboid { half_extents } => {
                let mass = density * 8.0 * half_extents.element_product();
                let Vec3 { x, y, z } = half_extents * half_extents;
                Some(MassProperties::centered(mass, Vec3::new(y + z, z + x, x + y) * (mass / 3.0)))
            }
            &ShapeKind::Capsule { radius: r, half_length: h } => {
                let (tube, ends) = (density * PI * r * r * 2.0 * h, ball(r));
                let along = (0.5 * tube + 0.4 * ends) * r * r;
                // Each end's own centre lies 3r/8 beyond the tube.
                let across = tube * (r * r / 4.0 + h * h / 3.0) + ends * (0.4 * r * r + h * h + 0.75 * h * r);
                Some(MassProperties::centered(tube + ends, Vec3::new(across, along, across)))
            }
            ShapeKind::ConvexHull(hull) => Some(hull.unit_mass.with_mass(hull.unit_mass.mass * density)),
            ShapeKind::Plane | ShapeKind::TriangleMesh(_) => None,
        }
    }
}
