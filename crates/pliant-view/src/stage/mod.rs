//! What there is to draw: a stage's actors never change, and each frame places them.

pub(crate) mod dummy;
mod model;
mod shapes;

use pliant_geometry::glam::{DVec3, Vec3};
use pliant_geometry::{Attribute, Isometry, Pose, Shape, SurfaceMesh, Weld};

use crate::{Error, look};
pub(crate) use model::{Finish, Model};

/// The actors of a scene, as they look.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub(crate) title: String,
    pub(crate) actors: Vec<Actor>,
}

/// One thing on a [`Stage`].
#[derive(Clone, Debug)]
pub struct Actor {
    pub(crate) name: String,
    pub(crate) models: Vec<Model>,
    /// A rigid actor's points in its own frame, or a deformable's at rest.
    pub(crate) points: Vec<Vec3>,
    pub(crate) is_rigid: bool,
    pub(crate) is_scenery: bool,
    colors: Vec<[u8; 3]>,
}

/// Where a [`Stage`]'s actors are at one moment.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The number of steps so far.
    pub number: u64,
    /// Seconds since frame 0.
    pub time: f64,
    /// One for each actor, in the stage's order.
    pub placements: Vec<Placement>,
}

/// Where one actor is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Placement {
    /// A rigid actor's pose.
    Pose(Pose),
    /// A deformable's vertices, in world space.
    Points(Vec<[f64; 3]>),
    /// It has been removed.
    Absent,
}

impl Stage {
    /// An empty stage. A page shows the title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), actors: Vec::new() }
    }

    /// Adds an actor, with a colour from the palette if it has none.
    pub fn add(&mut self, mut actor: Actor) {
        actor.paint(&self.actors);
        self.actors.push(actor);
    }

    pub(crate) fn replace(&mut self, number: usize, mut actor: Actor) {
        actor.paint(&self.actors[..number]);
        self.actors[number] = actor;
    }

    /// Each actor that is present, with its placement.
    pub(crate) fn present<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = (&'a Actor, &'a Placement)> {
        self.actors.iter().zip(&frame.placements).filter(|(_, placement)| !matches!(placement, Placement::Absent))
    }

    /// How many numbers place all of its actors; at least one.
    pub(crate) fn numbers_per_frame(&self) -> u64 {
        let numbers = |actor: &Actor| if actor.is_rigid { 7 } else { 3 * actor.points.len() as u64 };
        self.actors.iter().map(numbers).sum::<u64>().max(1)
    }

    pub(crate) fn check(&self, frame: &Frame) -> Result<(), Error> {
        let fits = self.present(frame).all(|(actor, placement)| actor.fits(placement));
        if fits && frame.placements.len() == self.actors.len() { Ok(()) } else { Err(Error::FrameMismatch) }
    }
}

impl Actor {
    /// A rigid body made of shapes, each at a pose in the body's frame.
    pub fn rigid<'a>(name: impl Into<String>, shapes: impl IntoIterator<Item = (&'a Shape, Pose)>) -> Self {
        let mut actor = Self::new(name.into(), true);
        for (shape, pose) in shapes {
            let place = pose.offset_from(DVec3::ZERO);
            let (points, mut model) = shapes::tessellate(shape, &pose);
            model.vertices.iter_mut().for_each(|vertex| *vertex += actor.points.len() as u32);
            actor.points.extend(points.into_iter().map(|point| place.transform_point(point)));
            actor.models.push(model);
        }
        actor
    }

    /// A sheet, drawn smooth and from both sides. Its frames give a point for each of the mesh's vertices.
    pub fn cloth(name: impl Into<String>, rest: &SurfaceMesh) -> Self {
        Self::deformable(name.into(), rest, Finish::Cloth)
    }

    /// The skin of a soft body, which keeps its sharp edges. Its frames give a point for each of the mesh's vertices.
    pub fn solid(name: impl Into<String>, rest: &SurfaceMesh) -> Self {
        Self::deformable(name.into(), rest, Finish::Solid)
    }

    /// Marks it as a backdrop: grey unless it has a colour, and left out of the framing if it is large.
    pub fn scenery(mut self) -> Self {
        self.is_scenery = true;
        self
    }

    /// Gives it an sRGB colour. Several share its triangles equally and in order, which stripes a grid.
    pub fn colors(mut self, colors: &[[u8; 3]]) -> Self {
        self.colors = colors.to_vec();
        self
    }

    /// Says that its UVs count v upwards from the foot of the texture, as an OBJ file's do. glTF counts downwards.
    pub fn uvs_upwards(mut self) -> Self {
        let uvs = self.models.iter_mut().flat_map(|model| model.uvs.as_flattened_mut());
        uvs.for_each(|[_, v]| *v = 1.0 - *v);
        self
    }

    fn new(name: String, is_rigid: bool) -> Self {
        Self { name, models: Vec::new(), points: Vec::new(), is_rigid, is_scenery: false, colors: Vec::new() }
    }

    fn deformable(name: String, rest: &SurfaceMesh, finish: Finish) -> Self {
        let weld = Weld::new(rest);
        let welded: Vec<_> = weld.triangles().iter().map(|t| t.map(|p| weld.first_vertices()[p as usize])).collect();
        let points: Vec<Vec3> = rest.positions().iter().map(|&point| point.into()).collect();
        let mut model = Model::new(&points, &welded, finish);
        if let Some(uvs) = rest.uvs() {
            let places =
                if matches!(uvs, Attribute::PerVertex(_)) { rest.triangles() } else { rest.triangle_corners() };
            let of_triangle = |&triangle: &u32| places[triangle as usize].map(|place| uvs.values()[place as usize]);
            model.uvs = weld.source_triangles().iter().map(of_triangle).collect();
        }
        Self { models: vec![model], points, ..Self::new(name, false) }
    }

    /// Without colours of its own, it takes the next of the palette after those `before` it.
    fn paint(&mut self, before: &[Self]) {
        let moving = before.iter().filter(|other| !other.is_scenery).count();
        for model in &mut self.models {
            let usual = match model.finish {
                Finish::Ground(_) => look::GROUND,
                _ if self.is_scenery => look::SCENERY,
                _ => look::PALETTE[moving % look::PALETTE.len()],
            };
            model.paint(if self.colors.is_empty() { std::slice::from_ref(&usual) } else { &self.colors });
        }
    }

    pub(crate) fn fits(&self, placement: &Placement) -> bool {
        match placement {
            Placement::Points(points) => !self.is_rigid && points.len() == self.points.len(),
            _ => self.is_rigid,
        }
    }

    /// Its points as offsets from `origin`, along the world's axes.
    pub(crate) fn placed(&self, placement: &Placement, origin: DVec3) -> Vec<Vec3> {
        match placement {
            Placement::Points(points) => points.iter().map(|&point| (DVec3::from(point) - origin).as_vec3()).collect(),
            _ => {
                let place = placement.locate(Pose::IDENTITY, origin);
                self.points.iter().map(|&point| place.transform_point(point)).collect()
            }
        }
    }
}

impl Placement {
    /// Where a frame within a rigid actor is, from `origin`.
    pub(crate) fn locate(&self, local: Pose, origin: DVec3) -> Isometry {
        match self {
            Self::Pose(pose) => (*pose * local).offset_from(origin),
            _ => Isometry::IDENTITY,
        }
    }
}

impl Frame {
    /// A point near the action. Drawing is in `f32` offsets from it, so a scene far from the origin looks the same.
    pub(crate) fn origin(&self, stage: &Stage) -> DVec3 {
        let moving = stage.present(self).filter(|(actor, _)| !actor.is_scenery);
        let mut points = moving.chain(stage.present(self)).filter_map(|(_, placement)| match placement {
            Placement::Pose(pose) => Some(pose.translation),
            Placement::Points(points) => points.first().map(|&point| point.into()),
            Placement::Absent => None,
        });
        points.find(|point| point.is_finite()).unwrap_or_default().round()
    }
}
