//! The description of a cloth. It is checked when it is added to a world.

use pliant_state::record;

use super::{Collision, Exposure, Plate, ShellMaterial, Textile, check_stiffness};
use crate::deformable::{Interior, Matter, Placement, placement_setters};
use crate::error::Result;
use crate::recording::Command;
use crate::{Addable, ClothId, Error, Fabric, Paint, Shape, Stiffness, World, check};

/// A cloth to add to a world: a fabric, where it starts, and what it is made of. It starts as light cotton.
///
/// ```
/// use pliant::{Cloth, CookOptions, Fabric, SurfaceMesh, World};
///
/// let fabric = Fabric::cook(&SurfaceMesh::grid([1.0, 1.0], [16, 16])?, &CookOptions::new().pin(0..16))?;
/// let mut world = World::new();
/// let curtain = world.add(Cloth::new(&fabric).position([0.0, 2.0, 0.0]).damping(3.0))?;
///
/// for _ in 0..300 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.cloth(curtain)?.position(255)?.y - 1.0).abs() < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Cloth {
    fabric: Fabric,
    placement: Placement,
    area_density: Paint,
    loads: Vec<(u32, f32)>,
    thickness: f32,
    stiffness: Stiffness,
    shell: Option<ShellMaterial>,
    tethers: Option<bool>,
    exposure: Exposure,
    collision: Collision,
    self_collision: bool,
}

record!(Cloth {
    fabric,
    placement,
    area_density,
    loads,
    thickness,
    stiffness,
    shell,
    tethers,
    exposure,
    collision,
    self_collision
});

impl Cloth {
    /// The area density that a cloth has at first, in kg/m².
    pub const AREA_DENSITY: f32 = 0.2;

    /// A cloth of `fabric`, with its pins. Any number of cloths share one fabric.
    pub fn new(fabric: &Fabric) -> Self {
        Self {
            fabric: fabric.clone(),
            placement: Placement::default(),
            area_density: Self::AREA_DENSITY.into(),
            loads: Vec::new(),
            thickness: 0.002,
            stiffness: Stiffness::COTTON,
            shell: None,
            tethers: None,
            exposure: Exposure::USUAL,
            collision: Collision::Triangles,
            self_collision: false,
        }
    }

    placement_setters!();

    /// In kg/m²; 0.2 at first. Silk has about 0.05, denim 0.4 and leather 1. It can be a [`Paint`].
    pub fn area_density(self, area_density: impl Into<Paint>) -> Self {
        Self { area_density: area_density.into(), ..self }
    }

    /// Adds `mass` kg to each of these vertices, such as weights sewn into a hem.
    pub fn load(mut self, vertices: impl IntoIterator<Item = u32>, mass: f32) -> Self {
        self.loads.extend(vertices.into_iter().map(|vertex| (vertex, mass)));
        self
    }

    /// In metres; 0.002 at first. It rests half of this off a surface.
    pub fn thickness(self, thickness: f32) -> Self {
        Self { thickness, ..self }
    }

    /// The stiffness of all four kinds of constraint at once.
    pub fn stiffness(self, stiffness: Stiffness) -> Self {
        Self { stiffness, ..self }
    }

    /// Of each edge, in N/m; infinite at first. Turn [`tethers`](Self::tethers) off too, or it cannot hang any longer.
    pub fn stretch_stiffness(mut self, stiffness: f32) -> Self {
        (self.stiffness.vertical, self.stiffness.horizontal) = (stiffness, stiffness);
        self
    }

    /// Of each diagonal of a quad, in N/m; 20 at first, and 0 for a net.
    pub fn shear_stiffness(mut self, stiffness: f32) -> Self {
        self.stiffness.shear = stiffness;
        self
    }

    /// Of each pair of vertices that skips one, in N/m; 1 at first. It resists folds, not gentle curves: for card, use
    /// [`shell`](Self::shell).
    pub fn bend_stiffness(mut self, stiffness: f32) -> Self {
        self.stiffness.bend = stiffness;
        self
    }

    /// Makes it a shell of finite elements, whose `material` and thickness take the place of the stiffnesses above.
    pub fn shell(self, material: ShellMaterial) -> Self {
        Self { shell: Some(material), ..self }
    }

    /// Whether the fabric's tethers keep each vertex within reach of the pins. At first they do, except on a shell.
    pub fn tethers(self, tethers: bool) -> Self {
        Self { tethers: Some(tethers), ..self }
    }

    /// The drag coefficient; 1 at first.
    pub fn drag(mut self, drag: f32) -> Self {
        self.exposure.drag = drag;
        self
    }

    /// The lift coefficient; 0 at first. A flag needs about 1 to flutter.
    pub fn lift(mut self, lift: f32) -> Self {
        self.exposure.lift = lift;
        self
    }

    /// Its own wind, in m/s, in place of the world's.
    pub fn wind(mut self, wind: impl Into<[f32; 3]>) -> Self {
        self.exposure.wind = Some(wind.into().into());
        self
    }

    /// Which of its parts collide.
    pub fn collision(self, collision: Collision) -> Self {
        Self { collision, ..self }
    }

    /// Whether it collides with itself; not at first.
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    fn masses(&self) -> Result<Vec<f32>> {
        let densities = self.area_density.values(self.fabric.mesh().positions(), self.fabric.mesh().colors())?;
        densities.iter().try_for_each(|&density| check::positive("area density", density).map(drop))?;
        let mut masses: Vec<f32> = self.fabric.masses_by(|vertex| densities[vertex as usize]).collect();
        let particles = self.fabric.particle_of();
        for &(vertex, mass) in &self.loads {
            let particle =
                particles.get(vertex as usize).ok_or(Error::NoSuchVertex { vertex, count: particles.len() })?;
            masses[*particle as usize] += check::not_negative("load", mass)?;
        }
        Ok(masses)
    }
}

impl Addable for Cloth {
    type Id = ClothId;

    fn add_to(self, world: &mut World) -> Result<ClothId> {
        world.actors.journal.note(|| Command::AddCloth(self.clone()));
        let (masses, stiffness) = (self.masses()?, check_stiffness(self.stiffness)?);
        check::within("thickness", check::positive("thickness", self.thickness)?, Shape::MAX_SIZE)?;
        self.exposure.check()?;

        let Self { fabric, placement, exposure, collision, self_collision, .. } = self;
        let plate = self.shell.map(|material| Plate::new(&fabric, material, self.thickness)).transpose()?;
        let mut textile =
            Textile { plate, collision, self_collision, exposure, ..Textile::new(&fabric, &mut world.actors) };
        (textile.solver.stiffness, textile.solver.tethers) = (stiffness, self.tethers.unwrap_or(self.shell.is_none()));
        let interior = Interior::Cloth(textile);
        let (rest_positions, pinned) = (fabric.rest_positions(), fabric.pinned());
        placement
            .spawn(world, Matter { rest_positions, masses, pinned, interior, skin: 0.5 * self.thickness })
            .map(ClothId)
    }
}
