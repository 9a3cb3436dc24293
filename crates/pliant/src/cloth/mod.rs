//! Cloth: a deformable surface, made from a shared fabric.

mod builder;
mod fabrics;
mod render;
mod scratch;
mod shell;
mod stored;
mod view;

use std::sync::Arc;

use glam::Vec3;
use pliant_solver::cloth::{Air, Airflow, ClothLayout, ClothSolver};
use pliant_solver::{Cpu, ParticlesMut, Substep};

pub use self::builder::Cloth;
pub use self::render::RenderMesh;
use self::scratch::Scratch;
use self::shell::Plate;
pub use self::shell::ShellMaterial;
pub use self::view::{ClothMut, ClothRef};
use crate::error::Result;
use crate::hash::Digest;
use crate::settings::Settings;
use crate::{Fabric, Stiffness, check};

/// The greatest drag or lift coefficient. Real ones are about 1.
const MAX_COEFFICIENT: f32 = 1e3;

/// Which parts of a cloth collide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Collision {
    /// Faces and edges as well as vertices, so that nothing slips between them.
    #[default]
    Triangles,
    /// Vertices alone. Cheaper, and enough against shapes much larger than the cloth's triangles.
    Vertices,
}

/// The interior of a cloth.
#[derive(Clone, Debug)]
pub(crate) struct Textile {
    pub fabric: Fabric,
    /// Shared by all cloths of the fabric.
    pub layout: Arc<ClothLayout>,
    pub solver: ClothSolver,
    /// Finite elements, which take the place of all the solver's constraints but its tethers.
    pub plate: Option<Box<Plate>>,
    pub collision: Collision,
    pub self_collision: bool,
    exposure: Exposure,
    airflow: Airflow,
    shading_scratch: Scratch,
}

/// How a cloth feels the air.
#[derive(Clone, Copy, Debug)]
struct Exposure {
    drag: f32,
    lift: f32,
    /// In place of the world's.
    wind: Option<Vec3>,
}

impl Exposure {
    const USUAL: Self = Self { drag: 1.0, lift: 0.0, wind: None };

    fn check(&self) -> Result<()> {
        check_coefficient("drag", self.drag)?;
        check_coefficient("lift", self.lift)?;
        self.wind.map(|wind| check::speed("wind", wind)).transpose().map(drop)
    }
}

impl Textile {
    /// Light cotton.
    fn new(fabric: &Fabric, actors: &mut crate::Actors) -> Self {
        let layout = actors.layout_of(fabric);
        let shared = actors.cloth_of(fabric).map(|twin| twin.shading_scratch.clone());
        Self {
            fabric: fabric.clone(),
            solver: ClothSolver::new(layout.clone()),
            layout,
            plate: None,
            collision: Collision::Triangles,
            self_collision: false,
            exposure: Exposure::USUAL,
            airflow: Airflow::default(),
            shading_scratch: shared.unwrap_or_else(|| Scratch::new(fabric.shading().scratch_len())),
        }
    }

    pub fn weigh(&mut self, masses: &[f32]) {
        self.plate.iter_mut().for_each(|plate| plate.weigh(masses));
        self.solver.weigh(masses);
    }

    /// The corners of one of the user's triangles, unless welding dropped it.
    pub fn element_particles(&self, triangle: u32) -> [Option<u32>; 4] {
        let kept = self.fabric.source_triangles().binary_search(&triangle).ok();
        std::array::from_fn(|corner| self.fabric.triangles()[kept?].get(corner).copied())
    }

    /// The wind that it is in, or zero if it cannot feel it.
    pub fn felt_wind(&self, settings: &Settings) -> Vec3 {
        let Exposure { drag, lift, wind } = self.exposure;
        if settings.air_density * (drag + lift) > 0.0 { wind.unwrap_or(settings.wind) } else { Vec3::ZERO }
    }

    pub fn blow(&mut self, cpu: Cpu, particles: &mut ParticlesMut, settings: &Settings, kick: Vec3, substep: Substep) {
        let air = Air::new(settings.air_density, self.felt_wind(settings), self.exposure.drag, self.exposure.lift);
        self.airflow.blow(cpu, &self.layout, particles, &air.after_kick(kick), substep);
    }

    /// Goes on with another fabric of the same particles.
    fn switch(&mut self, fabric: Fabric, layout: Arc<ClothLayout>) {
        self.solver.set_layout(layout.clone());
        (self.fabric, self.layout) = (fabric, layout);
    }

    pub fn digest(&self, digest: &mut Digest) {
        let (Stiffness { vertical, horizontal, shear, bend, .. }, exposure) = (self.solver.stiffness, self.exposure);
        digest.numbers(&[vertical, horizontal, shear, bend, exposure.drag, exposure.lift, self.fabric.rest_scale()]);
        digest
            .numbers(&[self.solver.tethers, self.self_collision, self.collision == Collision::Vertices].map(u8::from));
        digest.vectors(exposure.wind.as_slice());
        self.plate.iter().for_each(|plate| plate.digest(digest));
        for number in self.solver.state() {
            digest.numbers(&[number]);
        }
    }
}

fn check_stiffness(stiffness: Stiffness) -> Result<Stiffness> {
    let Stiffness { vertical, horizontal, shear, bend, .. } = stiffness;
    let named = [
        ("stretch stiffness", vertical),
        ("stretch stiffness", horizontal),
        ("shear stiffness", shear),
        ("bend stiffness", bend),
    ];
    named
        .into_iter()
        .try_for_each(|(name, value)| check::that(name, value, value >= 0.0, "0 or more, or infinite").map(drop))?;
    Ok(stiffness)
}

fn check_coefficient(name: &'static str, value: f32) -> Result<f32> {
    check::within(name, check::not_negative(name, value)?, MAX_COEFFICIENT).map(|()| value)
}
