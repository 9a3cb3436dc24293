//! Random convex solids, and what can be said of them by brute force.

use glam::{DVec3, Quat, Vec3};
use pliant_collision::{Manifold, Placed, collide, signed_distance};
use pliant_geometry::{Pose, Shape, ShapeKind, math};
use proptest::prelude::*;

/// Ten kilometres out.
pub const FAR: DVec3 = DVec3::new(1e4, -1e4, 1e4);

#[derive(Clone, Debug)]
pub struct Solid {
    pub shape: Shape,
    pub pose: Pose,
}

impl Solid {
    pub fn new(shape: Shape, position: impl Into<[f64; 3]>) -> Self {
        Self { shape, pose: Pose::from_translation(position) }
    }

    pub fn turned(self, angles: [f32; 3]) -> Self {
        Self { pose: Pose::new(self.pose.translation, math::from_angles(angles)), ..self }
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        Self { shape: self.shape.clone(), pose: Pose::from_translation(offset.as_dvec3()) * self.pose }
    }

    pub fn placed(&self) -> Placed<'_> {
        Placed::new(&self.shape, self.pose)
    }

    pub fn collide(&self, other: &Self, margin: f32) -> Vec<Manifold> {
        let mut manifolds = Vec::new();
        collide(self.placed(), other.placed(), margin, &mut manifolds);
        manifolds
    }

    pub fn distance_to(&self, point: DVec3) -> f32 {
        signed_distance(&self.shape, self.pose.inverse_transform_point(point), f32::INFINITY).unwrap().distance
    }

    /// The solid is all within the radius of the hull of these world points.
    pub fn core(&self) -> (Vec<DVec3>, f64) {
        let (points, radius) = match self.shape.kind() {
            &ShapeKind::Sphere { radius } => (vec![Vec3::ZERO], radius),
            &ShapeKind::Capsule { radius, half_length } => {
                (vec![Vec3::Y * half_length, Vec3::Y * -half_length], radius)
            }
            &ShapeKind::Cuboid { half_extents } => (corners(half_extents * 2.0).map(Vec3::from).into(), 0.0),
            ShapeKind::ConvexHull(hull) => (hull.vertices().into(), 0.0),
            _ => unreachable!("not a convex solid"),
        };
        (points.into_iter().map(|point| self.pose.transform_point(point)).collect(), radius.into())
    }

    /// The room between the two solids' shadows on an axis. The signed distance is the most that this can be.
    pub fn gap_along(&self, other: &Self, axis: DVec3) -> f32 {
        let reach = |solid: &Self, axis: DVec3| {
            let (points, radius) = solid.core();
            points.iter().map(|&point| axis.dot(point - self.pose.translation)).fold(f64::MIN, f64::max) + radius
        };
        -(reach(self, axis.normalize()) + reach(other, -axis.normalize())) as f32
    }
}

pub fn corners(size: Vec3) -> [[f32; 3]; 8] {
    std::array::from_fn(|k| (Vec3::from([0, 1, 2].map(|bit| (k >> bit & 1) as f32 - 0.5)) * size).to_array())
}

pub fn cube(side: f32) -> Shape {
    Shape::cuboid([side; 3]).unwrap()
}

/// A prism along y with a radius and height of 1.
pub fn drum(sides: u32) -> Shape {
    let rim = (0..sides).map(|k| Quat::from_rotation_y(std::f32::consts::TAU * k as f32 / sides as f32) * Vec3::X);
    Shape::convex_hull(&Vec::from_iter(rim.flat_map(|point| [0.5, -0.5].map(|y| point.with_y(y).to_array())))).unwrap()
}

pub fn point() -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(-1.0f32..1.0).prop_map(Vec3::from)
}

pub fn direction() -> impl Strategy<Value = Vec3> {
    prop_oneof![3 => point().prop_map(Vec3::normalize), 1 => (0..3usize).prop_map(|axis| Vec3::AXES[axis])]
}

/// Any rotation, with the lined-up and nearly lined-up ones that are the hard cases made common.
pub fn rotation() -> impl Strategy<Value = Quat> {
    let eighths = || point().prop_map(|v| math::from_angles((v * 2.0).round() * std::f32::consts::FRAC_PI_4));
    prop_oneof![
        point().prop_map(|v| math::from_scaled_axis(v * 3.0)),
        eighths(),
        Just(Quat::IDENTITY),
        (point(), 1..6).prop_map(|(v, power)| math::from_scaled_axis(v * 0.1f32.powi(power))),
    ]
}

/// A shape about a metre across.
pub fn shape() -> impl Strategy<Value = Shape> {
    let size = || point().prop_map(|v| v.abs() + 0.2);
    let rock = prop::collection::vec(point(), 4..12).prop_map(|points| {
        let points = points.iter().map(|&point| (point * 0.7).to_array());
        Shape::convex_hull(&Vec::from_iter(points.chain(corners(Vec3::splat(0.2))))).unwrap()
    });
    prop_oneof![
        2 => size().prop_map(|size| Shape::sphere(0.5 * size.x).unwrap()),
        2 => size().prop_map(|size| Shape::capsule(0.3 * size.x, size.y).unwrap()),
        3 => size().prop_map(|size| Shape::cuboid(size).unwrap()),
        1 => Just(cube(1.0)),
        2 => rock,
        1 => (3..40u32).prop_map(|sides| drum(sides).scaled([0.5; 3]).unwrap()),
    ]
}

/// A solid of about `size` metres near `FAR`.
pub fn solid(size: f32) -> impl Strategy<Value = Solid> {
    (shape(), rotation(), point(), any::<bool>()).prop_map(move |(shape, rotation, offset, on_grid)| {
        let offset = if on_grid { (offset * 1.5).round() * 0.5 } else { offset * 0.7 };
        Solid { shape: shape.scaled([size; 3]).unwrap(), pose: Pose::new(FAR + (offset * size).as_dvec3(), rotation) }
    })
}

/// Two solids, each of 2 cm, 1 m or 100 m.
pub fn pair() -> impl Strategy<Value = (Solid, Solid)> {
    let sizes =
        prop::sample::select(&[(1.0, 1.0), (1.0, 1.0), (0.02, 0.02), (100.0, 100.0), (0.02, 100.0), (100.0, 1.0)]);
    sizes.prop_flat_map(|(a, b)| (solid(a), solid(b)))
}

/// The size that errors between two solids are measured by: the thinner one's, or what `f32` allows on the larger.
pub fn girth(a: &Solid, b: &Solid) -> f32 {
    a.shape.inner_radius().min(b.shape.inner_radius()) + 0.01 * a.shape.outer_radius().max(b.shape.outer_radius())
}
