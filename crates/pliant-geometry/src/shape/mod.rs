//! The shapes of rigid bodies.

mod error;
mod hull;
mod mass;
mod mesh;

use std::sync::Arc;

use glam::Vec3;

pub use self::error::ShapeError;
pub use self::hull::{ConvexHull, FacePlane, HullEdge};
pub use self::mass::MassProperties;
pub use self::mesh::TriangleMesh;
use crate::{Aabb, Pose, WorldAabb};

/// A valid rigid shape in its own frame. Cloning is cheap: hulls and meshes are shared.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(ShapeKind);

/// What a [`Shape`] is. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeKind {
    /// A ball around the origin.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A box around the origin.
    Cuboid {
        /// Half the lengths of its sides.
        half_extents: Vec3,
    },
    /// All points within a radius of a segment along y, centred on the origin.
    Capsule {
        /// The distance from the segment to the surface.
        radius: f32,
        /// Half the distance between the centres of the ends.
        half_length: f32,
    },
    /// Everything below y = 0.
    Plane,
    /// A convex polyhedron.
    ConvexHull(Arc<ConvexHull>),
    /// A two-sided surface with no inside, and so no mass.
    TriangleMesh(Arc<TriangleMesh>),
}

impl Shape {
    /// The least dimension, in metres. Inertia goes with its fifth power, and must stay a normal `f32`.
    pub const MIN_SIZE: f32 = 1e-6;
    /// The greatest dimension or vertex coordinate, in metres, for the same reason.
    pub const MAX_SIZE: f32 = 1e6;

    /// A ball of `radius` metres.
    pub fn sphere(radius: f32) -> Result<Self, ShapeError> {
        Ok(Self(ShapeKind::Sphere { radius: dimension("radius", radius)? }))
    }

    /// A box whose whole sides are `size` metres long.
    pub fn cuboid(size: impl Into<[f32; 3]>) -> Result<Self, ShapeError> {
        let [x, y, z] = size.into().map(|side| dimension("size", side));
        Ok(Self(ShapeKind::Cuboid { half_extents: Vec3::new(x?, y?, z?) * 0.5 }))
    }

    /// A capsule along y with `length` metres between the centres of its ends. A length of 0 gives a sphere.
    pub fn capsule(radius: f32, length: f32) -> Result<Self, ShapeError> {
        if (0.0..Self::MIN_SIZE).contains(&length) {
            return Self::sphere(radius);
        }
        let (radius, length) = (dimension("radius", radius)?, dimension("length", length)?);
        Ok(Self(ShapeKind::Capsule { radius, half_length: 0.5 * length }))
    }

    /// The endless solid below y = 0.
    pub fn plane() -> Self {
        Self(ShapeKind::Plane)
    }

    /// The smallest convex solid that holds `points`, which are in metres and must not lie in one plane.
    pub fn convex_hull(points: &[[f32; 3]]) -> Result<Self, ShapeError> {
        Ok(Self(ShapeKind::ConvexHull(Arc::new(ConvexHull::new(points)?))))
    }

    /// A surface for level geometry, with `vertices` in metres. It is welded, and its winding does not matter.
    pub fn triangle_mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        Ok(Self(ShapeKind::TriangleMesh(Arc::new(TriangleMesh::new(vertices, triangles)?))))
    }

    /// What the shape is, with its dimensions.
    #[inline]
    pub fn kind(&self) -> &ShapeKind {
        &self.0
    }

    /// The kind of shape in words, for messages.
    pub fn name(&self) -> &'static str {
        match self.0 {
            ShapeKind::Sphere { .. } => "sphere",
            ShapeKind::Cuboid { .. } => "box",
            ShapeKind::Capsule { .. } => "capsule",
            ShapeKind::Plane => "plane",
            ShapeKind::ConvexHull(_) => "convex hull",
            ShapeKind::TriangleMesh(_) => "triangle mesh",
        }
    }

    /// The shape stretched along its own axes. A negative factor mirrors it. Round shapes must stay round,
    /// and a plane stays as it is.
    pub fn scaled(&self, scale: impl Into<[f32; 3]>) -> Result<Self, ShapeError> {
        let scale = scale.into();
        let factors = Vec3::from(scale);
        if !factors.is_finite() || scale.contains(&0.0) {
            return Err(ShapeError::InvalidScale(scale));
        }
        let Vec3 { x, y, z } = factors.abs();
        match &self.0 {
            _ if factors == Vec3::ONE => Ok(self.clone()),
            ShapeKind::Sphere { radius } if x == y && x == z => Self::sphere(radius * x),
            ShapeKind::Capsule { radius, half_length } if x == z => Self::capsule(radius * x, 2.0 * half_length * y),
            ShapeKind::Sphere { .. } | ShapeKind::Capsule { .. } => {
                Err(ShapeError::UnevenScale { shape: self.name(), scale })
            }
            ShapeKind::Cuboid { half_extents } => Self::cuboid(2.0 * *half_extents * factors.abs()),
            ShapeKind::Plane => Ok(Self::plane()),
            ShapeKind::ConvexHull(hull) => {
                Self::convex_hull(&Vec::from_iter(hull.vertices().iter().map(|&vertex| (vertex * factors).to_array())))
            }
            ShapeKind::TriangleMesh(mesh) => Ok(Self(ShapeKind::TriangleMesh(Arc::new(mesh.scaled(factors)?)))),
        }
    }

    /// The bounds in the shape's own frame. A plane's are infinite.
    #[inline]
    pub fn local_bounds(&self) -> Aabb {
        match &self.0 {
            ShapeKind::Sphere { radius } => Aabb::around(Vec3::ZERO, Vec3::splat(*radius)),
            ShapeKind::Cuboid { half_extents } => Aabb::around(Vec3::ZERO, *half_extents),
            ShapeKind::Capsule { radius, half_length } => Aabb::around(Vec3::ZERO, Vec3::Y * *half_length + *radius),
            ShapeKind::Plane => Aabb { max: Vec3::INFINITY.with_y(0.0), ..Aabb::EVERYTHING },
            ShapeKind::ConvexHull(hull) => hull.bounds,
            ShapeKind::TriangleMesh(mesh) => mesh.bvh().bounds(),
        }
    }

    /// The world bounds at `pose`. A plane's are all of space.
    #[inline]
    pub fn bounds(&self, pose: &Pose) -> WorldAabb {
        match &self.0 {
            ShapeKind::Sphere { .. } => self.local_bounds().offset_by(pose.translation),
            ShapeKind::Capsule { radius, half_length } => {
                let reach = pose.transform_vector(Vec3::Y * *half_length).abs() + *radius;
                WorldAabb::around(pose.translation, reach.as_dvec3())
            }
            ShapeKind::Plane => WorldAabb::EVERYTHING,
            _ => self.local_bounds().at(pose),
        }
    }

    /// The distance from the shape's origin to its farthest point, in metres. Infinite for a plane.
    #[inline]
    pub fn outer_radius(&self) -> f32 {
        match &self.0 {
            ShapeKind::Sphere { radius } => *radius,
            ShapeKind::Cuboid { half_extents } => half_extents.length(),
            ShapeKind::Capsule { radius, half_length } => radius + half_length,
            ShapeKind::ConvexHull(hull) => hull.outer_radius,
            ShapeKind::TriangleMesh(mesh) => mesh.outer_radius,
            ShapeKind::Plane => f32::INFINITY,
        }
    }

    /// The radius of a ball that fits around the centre of mass, in metres: how thin the shape is.
    /// Infinite for a plane, and 0 for a triangle mesh.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match &self.0 {
            ShapeKind::Sphere { radius } | ShapeKind::Capsule { radius, .. } => *radius,
            ShapeKind::Cuboid { half_extents } => half_extents.min_element(),
            ShapeKind::ConvexHull(hull) => hull.inner_radius,
            ShapeKind::TriangleMesh(_) => 0.0,
            ShapeKind::Plane => f32::INFINITY,
        }
    }
}

fn check_vertices(vertices: &[[f32; 3]]) -> Result<(), ShapeError> {
    crate::surface::check_positions(vertices)?;
    match vertices.as_flattened().iter().find(|coordinate| coordinate.abs() > Shape::MAX_SIZE) {
        Some(&value) => Err(ShapeError::OutOfRange { name: "vertex coordinate", value }),
        None => Ok(()),
    }
}

fn dimension(name: &'static str, value: f32) -> Result<f32, ShapeError> {
    if !(value > 0.0 && value.is_finite()) {
        Err(ShapeError::NotPositive { name, value })
    } else if !(Shape::MIN_SIZE..=Shape::MAX_SIZE).contains(&value) {
        Err(ShapeError::OutOfRange { name, value })
    } else {
        Ok(value)
    }
}
