//! Strains and stresses as small whole numbers: in proportion near zero, and by their logarithm above.

use pliant::{Fabric, RenderMesh, SoftMesh};
use pliant_geometry::Riders;
use serde_json::{Value, json};

/// Levels for each factor of e, so one level is a change of 10%.
const LEVELS: f64 = 10.0;

/// Below this strain, nothing is worth telling apart.
const FINE_STRAIN: f64 = 0.005;

/// The same for a stress, in Pa.
const FINE_STRESS: f64 = 20.0;

/// Some nodes and their weights.
type Blend = [(u32, f32); 4];

#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    is_stress: bool,
    /// For each drawn point, where it takes its value from; empty if the points are the nodes.
    blends: Vec<Blend>,
}

impl Gauge {
    pub(super) fn of_cloth(fabric: &Fabric, drawn: Option<&RenderMesh>) -> Self {
        let triangles: Vec<_> = drawn.into_iter().flat_map(|_| fabric.triangles_by_vertex()).collect();
        let riders =
            drawn.and_then(|drawn| Riders::new(fabric.mesh().positions(), &triangles, drawn.mesh().positions()).ok());
        let supports = riders.iter().flat_map(Riders::supports);
        Self {
            is_stress: false,
            blends: supports.map(|([a, b, c], [u, v, w])| blend([a, b, c, a], [u, v, w, 0.0])).collect(),
        }
    }

    pub(super) fn of_soft_body(body: &SoftMesh) -> Self {
        let mesh = body.simulation_mesh();
        let embedding =
            body.has_surface().then(|| mesh.embed(body.surface().positions()).ok()).flatten().unwrap_or_default();
        let corners = embedding.tetrahedra.iter().map(|&tetrahedron| mesh.tetrahedra()[tetrahedron as usize]);
        Self {
            is_stress: true,
            blends: corners.zip(embedding.weights).map(|(nodes, weights)| blend(nodes, weights)).collect(),
        }
    }

    /// One for each drawn point, from a value for each node.
    pub fn levels(&self, values: &[f32]) -> Vec<f64> {
        let level = |value: f32| LEVELS * (f64::from(value) / self.fine()).asinh();
        if self.blends.is_empty() || values.is_empty() {
            return values.iter().copied().map(level).collect();
        }
        let mix = |blend: &Blend| blend.iter().map(|&(node, share)| share * values[node as usize]).sum();
        self.blends.iter().map(mix).map(level).collect()
    }

    pub fn describe(&self) -> Value {
        let (name, unit, scale) =
            if self.is_stress { ("Von Mises stress", "Pa", 1.0) } else { ("Stretch of cloth", "%", 100.0) };
        json!({ "name": name, "unit": unit, "fine": scale * self.fine(), "levels": LEVELS })
    }

    fn fine(&self) -> f64 {
        if self.is_stress { FINE_STRESS } else { FINE_STRAIN }
    }
}

/// Outside the mesh, a value is not carried on past what its nodes have.
fn blend(nodes: [u32; 4], weights: [f32; 4]) -> Blend {
    let weights = weights.map(|weight| weight.max(0.0));
    [0, 1, 2, 3].map(|k| (nodes[k], weights[k] / weights.iter().sum::<f32>()))
}
