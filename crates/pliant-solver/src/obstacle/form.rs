//! Obstacles that are no rigid body's shape, such as the colliders on a character's bones.

use glam::Vec3;
use pliant_geometry::{Aabb, ConvexHull, Shape, ShapeKind};
use pliant_material::CombinedMaterial;

use super::{Course, Exempt, Obstacle, Primitive, Touch};

/// The steepest that a capsule's radius may change along it. At 1, one end's sphere holds the other's.
const STEEPEST: f32 = 0.999;

/// A bounded convex shape that can be an obstacle.
#[derive(Clone, Debug)]
pub struct Form {
    primitive: Primitive,
    bounds: Aabb,
}

impl Form {
    /// A sphere, capsule, box or convex hull; `None` for a plane or a mesh.
    pub fn of(shape: &Shape) -> Option<Self> {
        let primitive = match shape.kind() {
            ShapeKind::ConvexHull(hull) => Primitive::Hull(hull.clone()),
            ShapeKind::Plane => return None,
            _ => Primitive::of(shape)?,
        };
        Some(Self { primitive, bounds: shape.local_bounds() })
    }

    /// Two spheres, `length` metres apart along y about the origin, and the cone that joins them. The lower is first.
    pub fn tapered([low, high]: [f32; 2], length: f32) -> Self {
        let half_length = 0.5 * length;
        let slope = if length > 0.0 { ((high - low) / length).clamp(-STEEPEST, STEEPEST) } else { 0.0 };
        let (widest, lean) = (low.max(high), slope / (1.0 - slope * slope).sqrt());
        Self {
            primitive: Primitive::Tapered { radius: widest - slope.abs() * half_length, half_length, slope, lean },
            bounds: Aabb::around(Vec3::ZERO, Vec3::new(widest, widest + half_length, widest)),
        }
    }

    /// The box around it, in its own frame.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Its hull, if it is one.
    pub fn hull(&self) -> Option<&ConvexHull> {
        if let Primitive::Hull(hull) = &self.primitive { Some(hull) } else { None }
    }

    /// An obstacle of this form, which particles keep `skin` metres from.
    pub fn obstacle(&self, course: Course, material: CombinedMaterial, skin: f32) -> Obstacle {
        let Self { primitive, bounds } = self.clone();
        Obstacle {
            primitive,
            bounds,
            course,
            material,
            skin,
            exempt: Exempt::default(),
            is_limb: true,
            touch: Touch::default(),
        }
    }
}
