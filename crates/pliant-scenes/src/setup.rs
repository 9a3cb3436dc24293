//! A scene as plain data, in SI units. It is in a vacuum, and nothing in it sleeps.

use std::f64::consts::TAU;

use pliant_geometry::glam::{DVec3, Vec3};
use pliant_geometry::{SurfaceMesh, TetMesh};

/// Frames a second.
pub const FRAME_RATE: f64 = 60.0;

/// All that an engine needs to build a scene.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The acceleration of free fall.
    pub gravity: DVec3,
    /// The rigid bodies.
    pub bodies: Vec<Body>,
    /// The cloths.
    pub cloths: Vec<Cloth>,
    /// The soft bodies.
    pub soft_boxes: Vec<SoftBox>,
}

impl Setup {
    /// Of rigid and soft bodies, in kg/m³.
    pub const DENSITY: f32 = 1000.0;
    /// Static and dynamic, unless a body is slick.
    pub const FRICTION: f32 = 0.5;
}

/// A rigid body.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Its shape.
    pub form: Form,
    /// Where it starts.
    pub position: DVec3,
    /// What moves it.
    pub motion: Motion,
    /// Whether its contacts have no friction.
    pub slick: bool,
}

/// The shape of a rigid body.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// All that is below y = 0.
    Floor,
    /// A sphere of this radius.
    Ball(f32),
    /// A cube of this side.
    Cube(f32),
    /// A capsule that lies along x.
    Bar {
        /// Its radius.
        radius: f32,
        /// The distance between the centres of its ends.
        length: f32,
    },
}

/// What moves a rigid body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Nothing.
    Fixed,
    /// Forces.
    Free,
    /// It swings to this offset and to its opposite once a second, whatever is in the way.
    Swing(DVec3),
}

impl Body {
    /// Where a swinging body is after this many frames.
    pub fn scripted_position(&self, frame: u32) -> Option<DVec3> {
        let Motion::Swing(reach) = self.motion else { return None };
        Some(self.position + reach * libm::sin(TAU * f64::from(frame) / FRAME_RATE))
    }
}

/// A cloth that neither stretches nor shears.
#[derive(Clone, Debug)]
pub struct Cloth {
    /// Its shape at rest.
    pub surface: Surface,
    /// Where the surface's origin starts.
    pub position: DVec3,
    /// The vertices that do not move.
    pub pins: Vec<u32>,
    /// Whether faces and edges need not collide.
    pub vertices_only: bool,
    /// Whether it collides with itself.
    pub self_collision: bool,
    /// Pairs of groups of triangles that do not collide with each other. Only Pliant can run a scene that has any.
    pub filtered: Vec<[Vec<u32>; 2]>,
}

impl Cloth {
    /// In kg/m².
    pub const AREA_DENSITY: f32 = 0.2;
    /// In metres.
    pub const THICKNESS: f32 = 0.002;
    /// In N/m, of each constraint that skips a vertex.
    pub const BEND_STIFFNESS: f32 = 10.0;
}

/// The shape of a cloth.
#[derive(Clone, Debug)]
pub enum Surface {
    /// A level square metre of quads, with this many vertices a side.
    Grid(u32),
    /// Any mesh without duplicate vertices.
    Mesh(Box<SurfaceMesh>),
}

impl Surface {
    /// Its vertices and polygons.
    pub fn mesh(&self) -> SurfaceMesh {
        match self {
            Self::Grid(side) => SurfaceMesh::grid([1.0; 2], [*side; 2]).expect("a grid has at least one quad"),
            Self::Mesh(mesh) => SurfaceMesh::clone(mesh),
        }
    }
}

/// A corotational soft body in the shape of a box.
#[derive(Clone, Debug)]
pub struct SoftBox {
    /// Its sides.
    pub size: Vec3,
    /// Cells of five tetrahedra along each side.
    pub cells: [u32; 3],
    /// Where its centre starts.
    pub position: DVec3,
    /// In Pa.
    pub youngs_modulus: f32,
    /// From 0 to below 0.5.
    pub poisson_ratio: f32,
    /// The rate at which its velocity decays, in 1/s.
    pub damping: f32,
    /// The vertices that do not move.
    pub pins: Vec<u32>,
}

impl SoftBox {
    /// Its tetrahedra, around the origin.
    pub fn mesh(&self) -> TetMesh {
        TetMesh::cuboid(self.size, self.cells).expect("a box has sides and cells")
    }
}
