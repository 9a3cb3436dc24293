//! One convex solid, seen through its vertices and faces.

use glam::{DMat3, DVec3};
use pliant_geometry::{Aabb, ConvexHull, Triangle, TriangleMesh};

use super::Frame;

/// The corners of a box's faces towards -x, +x, -y, +y, -z and +z, anticlockwise from outside.
/// Bits 0, 1 and 2 of a corner's number say whether it is on the positive side of x, y and z.
const CUBOID_FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
/// What bounds are grown by to cover rounding to `f32`, as a share of their distance from the origin.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// All points within `radius` of a convex core.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub core: Core<'a>,
    pub radius: f64,
    /// The size that tolerances follow, in metres: the radius of a ball inside, or a triangle's extent.
    pub girth: f64,
    pub frame: Frame,
}

#[derive(Clone, Copy)]
pub(crate) enum Core<'a> {
    Point,
    /// Along y, with this half length.
    Segment(f64),
    /// With the numbers that its corners have in their mesh.
    Triangle(Triangle, [u32; 3]),
    /// With these half extents.
    Cuboid(DVec3),
    Hull(&'a ConvexHull),
    /// Below y = 0. It has no vertices, so every algorithm treats it apart.
    HalfSpace,
}

/// The flattest part of a core on one side: a polygon, or all of a segment or point, which have a zero normal.
#[derive(Clone, Copy)]
pub(crate) struct Face<'a> {
    pub normal: DVec3,
    /// Anticlockwise about the normal.
    pub vertices: &'a [u32],
}

impl<'a> Piece<'a> {
    pub fn point(position: DVec3) -> Self {
        Self { core: Core::Point, radius: 0.0, girth: f64::INFINITY, frame: Frame { axes: DMat3::IDENTITY, position } }
    }

    pub fn triangle(triangle: Triangle, names: [u32; 3], radius: f32, frame: Frame) -> Self {
        let girth = f64::from(triangle.bounds().half_extents().max_element() + radius);
        Self { core: Core::Triangle(triangle, names), radius: radius.into(), girth, frame }
    }

    pub fn of_mesh(mesh: &TriangleMesh, triangle: u32, frame: Frame) -> Self {
        Self::triangle(mesh.triangle(triangle), mesh.triangles()[triangle as usize], 0.0, frame)
    }

    /// The smaller girth of two pieces.
    #[inline]
    pub fn girth_with(&self, other: &Self) -> f64 {
        if self.girth < other.girth { self.girth } else { other.girth }
    }

    /// A point well inside the core.
    #[inline]
    pub fn center(&self) -> DVec3 {
        match self.core {
            Core::Triangle(Triangle([a, b, c]), _) => self.frame.point((a + b + c).as_dvec3() / 3.0),
            Core::Hull(hull) => self.frame.point(hull.center().as_dvec3()),
            _ => self.frame.position,
        }
    }

    /// Where a vertex of the core is.
    #[inline]
    pub fn vertex(&self, vertex: u32) -> DVec3 {
        let sign = |bit: u32| f64::from(vertex >> bit & 1) * 2.0 - 1.0;
        self.frame.point(match self.core {
            Core::Point | Core::HalfSpace => return self.frame.position,
            Core::Segment(half_length) => DVec3::new(0.0, half_length * sign(0), 0.0),
            Core::Triangle(Triangle(corners), _) => corners[vertex as usize].as_dvec3(),
            Core::Cuboid(half_extents) => half_extents * DVec3::new(sign(0), sign(1), sign(2)),
            Core::Hull(hull) => hull.vertices()[vertex as usize].as_dvec3(),
        })
    }

    /// A number for a vertex that all pieces of one shape agree on.
    #[inline]
    pub fn name(&self, vertex: u32) -> u32 {
        if let Core::Triangle(_, names) = self.core { names[vertex as usize] } else { vertex }
    }

    /// The vertex of the core that lies farthest along `direction`.
    #[inline]
    pub fn support(&self, direction: DVec3) -> u32 {
        let local = self.frame.local_vector(direction);
        match self.core {
            Core::Point | Core::HalfSpace => 0,
            Core::Segment(_) => u32::from(local.y > 0.0),
            Core::Triangle(Triangle(corners), _) => {
                DVec3::from(corners.map(|corner| corner.as_dvec3().dot(local))).max_position() as u32
            }
            Core::Cuboid(_) => local.cmpgt(DVec3::ZERO).bitmask(),
            Core::Hull(hull) => hull.support(local),
        }
    }

    /// Where [`support`](Self::support) is.
    #[inline]
    pub fn extreme(&self, direction: DVec3) -> DVec3 {
        self.vertex(self.support(direction))
    }

    /// The face that looks most along `direction`, of those that hold the farthest vertex.
    #[inline]
    pub fn face(&self, direction: DVec3) -> Face<'a> {
        let local = self.frame.local_vector(direction);
        let (normal, vertices): (DVec3, &[u32]) = match self.core {
            Core::Point => (DVec3::ZERO, &[0]),
            Core::Segment(_) => (DVec3::ZERO, &[0, 1]),
            Core::HalfSpace => (DVec3::Y, &[]),
            Core::Triangle(Triangle(corners), _) => {
                let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                let normal = (b - a).cross(c - a).normalize_or_zero();
                if normal.dot(local) < 0.0 { (-normal, &[0, 2, 1]) } else { (normal, &[0, 1, 2]) }
            }
            Core::Cuboid(_) => {
                let axis = local.abs().max_position();
                let positive = local[axis] > 0.0;
                let normal = if positive { self.frame.axes.col(axis) } else { -self.frame.axes.col(axis) };
                return Face { normal, vertices: &CUBOID_FACES[2 * axis + usize::from(positive)] };
            }
            Core::Hull(hull) => {
                let normal = |face: u32| hull.planes()[face as usize].normal.as_dvec3();
                let faces = hull.faces_at(hull.support(local)).iter().copied();
                let face = faces.max_by(|&a, &b| normal(a).dot(local).total_cmp(&normal(b).dot(local))).unwrap_or(0);
                (normal(face), hull.face(face))
            }
        };
        Face { normal: self.frame.vector(normal), vertices }
    }

    /// A distance from `point` that no part of the core exceeds.
    pub fn reach_from(&self, point: DVec3) -> f64 {
        let local = self.frame.local_point(point);
        let farthest = |corners: &[glam::Vec3]| {
            corners.iter().map(|corner| corner.as_dvec3().distance_squared(local)).fold(0.0, f64::max).sqrt()
        };
        match &self.core {
            Core::Point => local.length(),
            Core::Segment(half_length) => (local.abs() + DVec3::Y * half_length).length(),
            Core::Triangle(Triangle(corners), _) => farthest(corners),
            Core::Cuboid(half_extents) => (local.abs() + half_extents).length(),
            Core::Hull(hull) => farthest(hull.vertices()),
            Core::HalfSpace => f64::INFINITY,
        }
    }

    /// The bounds of the piece in the local space of `frame`.
    pub fn bounds_in(&self, frame: &Frame) -> Aabb {
        if matches!(self.core, Core::HalfSpace) {
            return Aabb::EVERYTHING;
        }
        let side = |sign: f64| {
            let reach = |axis: DVec3| axis.dot(self.extreme(axis * sign) - frame.position) + self.radius * sign;
            let corner = DVec3::from([0, 1, 2].map(|axis| reach(frame.axes.col(axis))));
            (corner + corner.abs() * (ROUNDING * sign)).as_vec3()
        };
        Aabb::new(side(-1.0), side(1.0))
    }
}
