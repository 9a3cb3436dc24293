//! Mass, centre of mass and inertia of shapes and of compounds.

use std::f32::consts::PI;
use std::iter::Sum;
use std::ops::Add;

use glam::{Mat3, Vec3};

use super::{Shape, ShapeKind};
use crate::{Pose, math};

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

    /// The inverse of the inertia tensor, or zero if it has none.
    pub fn inverse_inertia(&self) -> Mat3 {
        // The determinant goes with the fifteenth power of size, which `f32` cannot hold.
        let inertia = self.inertia.as_dmat3();
        if inertia.determinant() > 0.0 { inertia.inverse().as_mat3() } else { Mat3::ZERO }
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
            ShapeKind::Plane => None,
        }
    }
}
