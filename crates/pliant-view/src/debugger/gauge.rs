//! Strains and stresses as small whole numbers: in proportion near zero, and by their logarithm above.

use pliant::{SoftBodyRef, TetMesh};
use serde_json::{Value, json};

/// Levels for each factor of e, so one level is a change of 10%.
const LEVELS: f64 = 10.0;

/// Below this strain, nothing is worth telling apart.
const FINE_STRAIN: f64 = 0.005;

/// The same for a stress, in Pa.
const FINE_STRESS: f64 = 20.0;

#[derive(Clone, Debug)]
pub(crate) enum Gauge {
    Strain,
    /// For each drawn point, the nodes that it takes its stress from and their weights; none if it is a node itself.
    Stress(Vec<[(u32, f32); 4]>),
}

impl Gauge {
    pub(super) fn of_soft_body(body: &SoftBodyRef) -> Self {
        let (mesh, surface) = (body.mesh().simulation_mesh(), body.mesh().surface().positions());
        Self::Stress(if body.mesh().has_surface() { blends(mesh, surface) } else { Vec::new() })
    }

    /// One for each drawn point, from a value for each node.
    pub fn levels(&self, values: &[f32]) -> Vec<f64> {
        let level = |value: f32| LEVELS * (f64::from(value) / self.fine()).asinh();
        match self {
            Self::Stress(blends) if !blends.is_empty() && !values.is_empty() => {
                let blend =
                    |blend: &[(u32, f32); 4]| blend.iter().map(|&(node, share)| share * values[node as usize]).sum();
                blends.iter().map(blend).map(level).collect()
            }
            _ => values.iter().copied().map(level).collect(),
        }
    }

    pub fn describe(&self) -> Value {
        let (name, unit, scale) = match self {
            Self::Strain => ("Stretch of cloth", "%", 100.0),
            Self::Stress(_) => ("Von Mises stress", "Pa", 1.0),
        };
        json!({ "name": name, "unit": unit, "fine": scale * self.fine(), "levels": LEVELS })
    }

    fn fine(&self) -> f64 {
        if matches!(self, Self::Strain) { FINE_STRAIN } else { FINE_STRESS }
    }
}

fn blends(mesh: &TetMesh, points: &[[f32; 3]]) -> Vec<[(u32, f32); 4]> {
    let embedding = mesh.embed(points).unwrap_or_default();
    let blend = |(&tetrahedron, weights): (&u32, &[f32; 4])| {
        // Outside the mesh, stress is not carried on past what its nodes have.
        let (corners, weights) = (mesh.tetrahedra()[tetrahedron as usize], weights.map(|weight| weight.max(0.0)));
        [0, 1, 2, 3].map(|k| (corners[k], weights[k] / weights.iter().sum::<f32>()))
    };
    embedding.tetrahedra.iter().zip(&embedding.weights).map(blend).collect()
}
