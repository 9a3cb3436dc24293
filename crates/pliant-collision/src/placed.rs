//! A shape at a pose, and how it breaks into convex pieces.

use glam::{DVec3, Vec3};
use pliant_geometry::{Aabb, Pose, Shape, ShapeKind, Triangle, TriangleMesh, WorldAabb};

use crate::convex::{Core, Frame, Piece};

/// A shape somewhere in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    form: Form<'a>,
    pub(crate) pose: Pose,
}

#[derive(Clone, Copy, Debug)]
enum Form<'a> {
    Shape(&'a Shape),
    Triangle(Triangle, f32),
}

/// A placed shape as the algorithms see it.
#[derive(Clone, Copy)]
pub(crate) enum Parts<'a> {
    One(Piece<'a>),
    Mesh(&'a TriangleMesh, Frame),
}

impl<'a> Placed<'a> {
    /// `shape` with its own frame at `pose`.
    #[inline]
    pub fn new(shape: &'a Shape, pose: Pose) -> Self {
        Self { form: Form::Shape(shape), pose }
    }

    /// All points within `radius` metres of a triangle, such as one face of a cloth. Its corners are offsets from
    /// `origin`, and may coincide to make a segment or a point.
    #[inline]
    pub fn triangle(triangle: Triangle, radius: f32, origin: DVec3) -> Self {
        Self { form: Form::Triangle(triangle, radius), pose: Pose::from_translation(origin) }
    }

    /// The world bounds. A plane's are all of space.
    #[inline]
    pub fn bounds(&self) -> WorldAabb {
        match self.form {
            Form::Shape(shape) => shape.bounds(&self.pose),
            Form::Triangle(triangle, radius) => triangle.bounds().expanded(radius).at(&self.pose),
        }
    }

    pub(crate) fn is_plane(&self) -> bool {
        matches!(self.form, Form::Shape(shape) if matches!(shape.kind(), ShapeKind::Plane))
    }

    /// The shape in offsets from `origin`.
    #[inline]
    pub(crate) fn parts(&self, origin: DVec3) -> Parts<'a> {
        let frame = Frame::new(&self.pose, origin);
        let shape = match self.form {
            Form::Shape(shape) => shape,
            Form::Triangle(triangle, radius) => return Parts::One(Piece::triangle(triangle, [0, 1, 2], radius, frame)),
        };
        let (core, radius) = match shape.kind() {
            ShapeKind::Sphere { radius } => (Core::Point, *radius),
            ShapeKind::Capsule { radius, half_length } => (Core::Segment(f64::from(*half_length)), *radius),
            ShapeKind::Cuboid { half_extents } => (Core::Cuboid(half_extents.as_dvec3()), 0.0),
            ShapeKind::Plane => (Core::HalfSpace, 0.0),
            ShapeKind::ConvexHull(hull) => (Core::Hull(hull), 0.0),
            ShapeKind::TriangleMesh(mesh) => return Parts::Mesh(mesh, frame),
            _ => unreachable!("the crates of one release know the same shapes"),
        };
        Parts::One(Piece { core, radius: radius.into(), girth: shape.inner_radius().into(), frame })
    }
}

impl<'a> Parts<'a> {
    /// The piece of least cost up to `limit`: what `cost` found there and, in a mesh, the user's triangle number.
    ///
    /// `bound` is given a mesh's frame, and makes the lower bound on the cost of a box in that frame.
    pub fn least<T, Bound: Fn(&Aabb) -> Option<f32>>(
        &self,
        limit: f32,
        bound: impl FnOnce(&Frame) -> Bound,
        mut cost: impl FnMut(&Piece<'a>, f32) -> Option<(f32, T)>,
    ) -> Option<(f32, (T, Option<u32>))> {
        let mut cost = |piece: &Piece<'a>, limit| cost(piece, limit).filter(|found| found.0 <= limit);
        match self {
            Self::One(piece) => cost(piece, limit).map(|(least, found)| (least, (found, None))),
            Self::Mesh(mesh, frame) => {
                let mut best = None;
                let (triangle, least) = mesh.bvh().least(limit, bound(frame), |triangle, limit| {
                    let (least, found) = cost(&Piece::of_mesh(mesh, triangle, *frame), limit)?;
                    best = Some(found);
                    Some(least)
                })?;
                Some((least, (best?, Some(mesh.source_triangle(triangle)))))
            }
        }
    }

    /// Like [`least`](Self::least) over every piece of this shape paired with the pieces of `other`.
    /// Only `other` is searched by its tree, so a mesh belongs there.
    pub fn least_with<T, Bound: Fn(&Aabb) -> Option<f32>>(
        &self,
        other: &Self,
        limit: f32,
        bound: impl Fn(&Piece<'a>, &Frame) -> Bound,
        mut cost: impl FnMut(&Piece<'a>, &Piece<'a>, f32) -> Option<(f32, T)>,
    ) -> Option<(f32, T, Option<u32>)> {
        let everything = |_: &Frame| |_: &Aabb| Some(f32::NEG_INFINITY);
        let (least, ((found, triangle), _)) = self.least(limit, everything, |mine, limit| {
            other.least(limit, |frame| bound(mine, frame), |theirs, limit| cost(mine, theirs, limit))
        })?;
        Some((least, found, triangle))
    }

    /// Whether the two should trade places before [`least_with`](Self::least_with).
    pub fn belongs_after(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Mesh(..), Self::One(_)))
    }
}

/// The bound for [`Parts::least`] on when something inside `start`, moving by `t * direction`, reaches a box.
pub(crate) fn entry_time(start: Aabb, direction: Vec3) -> impl Fn(&Aabb) -> Option<f32> {
    let inverse = direction.recip();
    move |node| Aabb::new(node.min - start.max, node.max - start.min).ray_entry(Vec3::ZERO, inverse, f32::INFINITY)
}
