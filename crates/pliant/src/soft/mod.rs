//! Soft bodies: deformable volumes, made from a shared tetrahedral mesh.

mod builder;
mod hull;
mod mesh;
mod ride;
mod stored;
mod stress;
mod surface;
mod view;

use std::sync::Mutex;

use pliant_solver::Row;
use pliant_solver::elastic::{Elastic, Elements};
use pliant_solver::volume::{Solid, Volume};

pub use self::builder::SoftBody;
pub use self::mesh::SoftMesh;
pub use self::stress::Stress;
pub use self::view::{SoftBodyMut, SoftBodyRef};
use crate::check;
use crate::deformable::Interior;
use crate::error::Result;
use crate::hash::Digest;

const IS_VOLUME: &str = "a soft body's elements are tetrahedra";

/// The interior of a soft body.
#[derive(Clone, Debug)]
pub(crate) struct Tissue {
    pub mesh: SoftMesh,
    pub elastic: Elastic,
    pub self_collision: bool,
    scratch: Scratch,
}

impl Tissue {
    /// `solid` must have been checked.
    fn new(mesh: &SoftMesh, solid: Solid, self_collision: bool) -> Self {
        let elastic = Elastic::new(Volume::with_layout(mesh.core.layout.clone(), solid));
        Self { mesh: mesh.clone(), elastic, self_collision, scratch: Scratch::new(mesh) }
    }

    fn volume(&self) -> &Volume {
        match self.elastic.elements() {
            Elements::Volume(volume) => volume,
            _ => unreachable!("{IS_VOLUME}"),
        }
    }

    fn set_solid(&mut self, solid: Solid) {
        match self.elastic.elements_mut() {
            Elements::Volume(volume) => volume.set_solid(solid),
            _ => unreachable!("{IS_VOLUME}"),
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        let Solid { law, density, youngs_modulus, poisson_ratio, elastic_damping } = self.volume().solid();
        digest
            .numbers(&[density, youngs_modulus, poisson_ratio, elastic_damping])
            .numbers(&[law as u8, self.self_collision.into()]);
    }
}

impl Interior {
    pub fn tissue(&self) -> Option<&Tissue> {
        match self {
            Self::Volume(tissue) => Some(tissue),
            Self::Cloth(_) => None,
        }
    }

    fn tissue_mut(&mut self) -> Option<&mut Tissue> {
        match self {
            Self::Volume(tissue) => Some(tissue),
            Self::Cloth(_) => None,
        }
    }
}

/// Working memory for the calls that take `&self` and must not allocate.
#[derive(Debug)]
struct Scratch(Mutex<Buffers>);

#[derive(Clone, Debug)]
struct Buffers {
    points: Vec<Row>,
    sums: Vec<[f32; 3]>,
}

impl Scratch {
    fn new(mesh: &SoftMesh) -> Self {
        let points = Vec::with_capacity(mesh.surface.point_count().max(mesh.hull.rest_positions.len()));
        Self(Mutex::new(Buffers { points, sums: vec![[0.0; 3]; mesh.surface.shading.scratch_len()] }))
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Buffers> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

fn check_solid(solid: Solid) -> Result<Solid> {
    check::positive("density", solid.density)?;
    check::youngs_modulus(solid.youngs_modulus)?;
    check::poisson_ratio(solid.poisson_ratio)?;
    check::elastic_damping(solid.elastic_damping)?;
    Ok(solid)
}
