//! The description of a soft body. It is checked when it is added to a world.

use pliant_geometry::math;
use pliant_solver::volume::Solid;
use pliant_state::record;

use super::{SoftMesh, Tissue, check_solid};
use crate::deformable::{Interior, Matter, Placement, placement_setters};
use crate::error::Result;
use crate::recording::Command;
use crate::{Addable, Error, Law, Shape, SoftBodyId, World, check};

/// The margin that a body gets by default, as a share of its colliding edges...
const MARGIN_PER_EDGE: f32 = 0.02;
/// ...and at most as a share of its size, so that no gap shows around a coarse one.
const MARGIN_PER_SIZE: f32 = 0.004;

/// A soft body to add to a world: a mesh, where it starts, and what it is made of. It starts as firm jelly.
///
/// ```
/// use pliant::{SoftBody, SoftMesh, World};
///
/// // A rubber rod of one metre hangs from its top, and grows by ρ g L² / 2 E.
/// let mesh = SoftMesh::cuboid([0.1, 1.0, 0.1], [1, 10, 1])?;
/// let rod = SoftBody::new(&mesh).youngs_modulus(1e6).poisson_ratio(0.0).damping(10.0);
/// let mut world = World::new();
/// let rod = world.add(rod.pin_where(|[_, y, _]| y > 0.499))?;
///
/// for _ in 0..120 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.soft_body(rod)?.position(0)?.y + 0.5049).abs() < 3e-4);
/// # Ok::<(), pliant::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SoftBody {
    mesh: SoftMesh,
    placement: Placement,
    solid: Solid,
    pins: Vec<u32>,
    margin: Option<f32>,
    self_collision: bool,
}

record!(SoftBody { mesh, placement, solid, pins, margin, self_collision });

impl SoftBody {
    /// A body of `mesh`. Any number of bodies share one mesh.
    pub fn new(mesh: &SoftMesh) -> Self {
        Self {
            mesh: mesh.clone(),
            placement: Placement::default(),
            solid: Solid {
                law: Law::Corotational,
                density: 1000.0,
                youngs_modulus: 1e5,
                poisson_ratio: 0.4,
                elastic_damping: 0.0,
            },
            pins: Vec::new(),
            margin: None,
            self_collision: false,
        }
    }

    placement_setters!();

    /// In kg/m³; 1000 at first.
    pub fn density(mut self, density: f32) -> Self {
        self.solid.density = density;
        self
    }

    /// Its stiffness, in Pa; 1e5 at first. Jelly has about 1e4, rubber 1e6 to 1e7, and plastic 1e8 to 3e9.
    pub fn youngs_modulus(mut self, modulus: f32) -> Self {
        self.solid.youngs_modulus = modulus;
        self
    }

    /// How much it narrows as it is stretched, from 0 to below 0.5; 0.4 at first. Cork has 0, and rubber nearly 0.5.
    pub fn poisson_ratio(mut self, ratio: f32) -> Self {
        self.solid.poisson_ratio = ratio;
        self
    }

    /// Calms its wobble without slowing its fall, in seconds; 0 at first. A vibration of f Hz gets the damping ratio
    /// π f times this, so 0.002 suits jelly and 0.02 flesh.
    pub fn elastic_damping(mut self, seconds: f32) -> Self {
        self.solid.elastic_damping = seconds;
        self
    }

    /// How its stress follows from its strain; corotational at first.
    pub fn law(mut self, law: Law) -> Self {
        self.solid.law = law;
        self
    }

    /// Pins these vertices of the simulation mesh, as well as any that are pinned already.
    pub fn pin(mut self, vertices: impl IntoIterator<Item = u32>) -> Self {
        self.pins.extend(vertices);
        self
    }

    /// Pins the vertices whose position in the mesh passes a test.
    pub fn pin_where(mut self, mut test: impl FnMut([f32; 3]) -> bool) -> Self {
        let vertices = (0..).zip(self.mesh.simulation_mesh().positions());
        self.pins.extend(vertices.filter(|(_, position)| test(**position)).map(|(vertex, _)| vertex));
        self
    }

    /// How far it keeps from other surfaces, in metres; at first a fiftieth of a colliding edge, or less.
    pub fn margin(self, margin: f32) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// Whether it collides with itself; not at first.
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }
}

impl Addable for SoftBody {
    type Id = SoftBodyId;

    fn add_to(self, world: &mut World) -> Result<SoftBodyId> {
        world.actors.journal.note(|| Command::AddSoftBody(self.clone()));
        let Self { mesh, placement, self_collision, .. } = self;
        let solid = check_solid(self.solid)?;
        let skin =
            self.margin.unwrap_or(math::min(MARGIN_PER_EDGE * mesh.hull.spacing, MARGIN_PER_SIZE * mesh.core.size));
        check::within("margin", check::positive("margin", skin)?, Shape::MAX_SIZE)?;
        let (pinned, masses) = (mesh.pinned(self.pins)?, mesh.masses(solid.density));

        let interior = Interior::Volume(Tissue::new(&mesh, solid, self_collision));
        let matter = Matter { rest_positions: &mesh.hull.rest_positions, masses, pinned: &pinned, interior, skin };
        placement.spawn(world, matter).map(SoftBodyId)
    }
}

impl SoftMesh {
    /// Each particle's mass, in kg.
    pub(super) fn masses(&self, density: f32) -> Vec<f32> {
        let mut masses: Vec<f32> = self.core.layout.vertex_volumes().iter().map(|volume| volume * density).collect();
        masses.resize(self.hull.rest_positions.len(), 0.0);
        masses
    }

    /// Whether each particle is one of `vertices`. One without mass holds nothing, and goes on riding.
    pub(super) fn pinned(&self, vertices: impl IntoIterator<Item = u32>) -> Result<Vec<bool>> {
        let mut pinned = vec![false; self.simulation_mesh().positions().len()];
        let count = pinned.len();
        for vertex in vertices {
            let flag = pinned.get_mut(vertex as usize).ok_or(Error::NoSuchVertex { vertex, count })?;
            *flag = self.core.has_mass(vertex as usize);
        }
        Ok(pinned)
    }
}
