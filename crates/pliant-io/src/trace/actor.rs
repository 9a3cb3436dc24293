//! What a trace says of each kind of actor.

use pliant::{BodyKind, Capsule, Error};
use serde::Serialize;

use crate::{Handle, Scene};

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum State {
    Body {
        position: [f64; 3],
        rotation: [f64; 4],
        velocity: [f64; 3],
        angular_velocity: [f64; 3],
        #[serde(skip_serializing_if = "Option::is_none")]
        mass: Option<f64>,
    },
    Cloth {
        positions: Vec<[f64; 3]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        triangles: Option<Vec<[u32; 3]>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        surface: Option<Vec<[f64; 3]>>,
    },
    Character {
        position: [f64; 3],
        rotation: [f64; 4],
        positions: Vec<[f64; 3]>,
        capsules: Vec<([f64; 3], [f64; 3], f64, f64)>,
    },
    SoftBody {
        positions: Vec<[f64; 3]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        surface: Option<Vec<[f64; 3]>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tetrahedra: Option<Vec<[u32; 4]>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        masses: Option<Vec<f64>>,
    },
}

impl State {
    /// It fails if the actor has been removed.
    pub fn of(scene: &Scene, handle: Handle, is_first: bool) -> Result<Self, Error> {
        let world = scene.world();
        Ok(match handle {
            Handle::Body(id) => {
                let body = world.body(id)?;
                Self::Body {
                    position: body.position().into(),
                    rotation: body.rotation().as_dquat().into(),
                    velocity: body.velocity().as_dvec3().into(),
                    angular_velocity: body.angular_velocity().as_dvec3().into(),
                    mass: (is_first && body.kind() == BodyKind::Dynamic).then(|| body.mass().into()),
                }
            }
            Handle::Cloth(id) => {
                let cloth = world.cloth(id)?;
                Self::Cloth {
                    positions: cloth.positions().map(Into::into).collect(),
                    triangles: is_first.then(|| cloth.fabric().triangles_by_vertex().collect()),
                    surface: scene.render_mesh(id).map(|mesh| mesh.positions().map(Into::into).collect()),
                }
            }
            Handle::Character(id) => {
                let character = world.character(id)?;
                let plain =
                    |Capsule { ends: [a, b], radii, .. }| (a.into(), b.into(), radii[0].into(), radii[1].into());
                Self::Character {
                    position: character.pose().translation.into(),
                    rotation: character.pose().rotation.as_dquat().into(),
                    positions: character.positions().map(Into::into).collect(),
                    capsules: character.capsules().map(plain).collect(),
                }
            }
            Handle::SoftBody(id) => {
                let body = world.soft_body(id)?;
                Self::SoftBody {
                    positions: body.positions().map(Into::into).collect(),
                    surface: body.mesh().has_surface().then(|| body.surface_positions().map(Into::into).collect()),
                    tetrahedra: is_first.then(|| body.mesh().simulation_mesh().tetrahedra().to_vec()),
                    masses: is_first.then(|| body.masses().map(Into::into).collect()),
                }
            }
        })
    }
}
