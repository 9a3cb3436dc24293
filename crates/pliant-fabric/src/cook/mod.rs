//! From a mesh to constraints: weld, find the quads, name the edges, pair them for bending, sort into sets, tether.

mod bending;
mod quads;
mod sets;

use std::sync::Arc;

use pliant_geometry::glam::DVec3;
use pliant_geometry::{Groups, SurfaceMesh, Weld};

use self::quads::Quads;
use crate::fabric::Cooked;
use crate::sheet::{Sheet, Source};
use crate::{Constraint, CookOptions, Fabric, FabricArrays, FabricError, PhaseKind};

/// An edge is vertical above this squared cosine to gravity: 45°, and a hair, so that rounding cannot scatter the
/// edges of cloth that is cut on the bias between two phases.
const VERTICAL: f64 = 0.5 + 1e-3;

impl Fabric {
    /// Cooks a mesh. The same mesh and options give the same bits on every machine.
    pub fn cook(mesh: &SurfaceMesh, options: &CookOptions) -> Result<Self, FabricError> {
        let baked = options.bake(mesh)?;
        let mut cooked = Cooked::bare(&baked, &options.weld(&baked)?, options)?;
        cooked.arrange(constraints(&cooked.sheet, &baked, options.down()?));
        cooked.retether();
        cooked.share()
    }
}

impl Cooked {
    /// A sheet and its pins, with no constraints yet.
    pub fn bare(baked: &SurfaceMesh, weld: &Weld, options: &CookOptions) -> Result<Self, FabricError> {
        let (pins, has_empty_pin_region) = options.pinned_vertices(baked)?;
        let sheet = Sheet::new(Source::new(baked, weld, options))?;
        Ok(Self {
            pinned: sheet.mark_vertices(&pins),
            arrays: FabricArrays { particles: sheet.positions.len(), ..FabricArrays::default() },
            sheet: Arc::new(sheet),
            dormant: Vec::new(),
            tether_kind: options.tethers,
            rest_scale: 1.0,
            has_empty_pin_region,
        })
    }
}

/// Every constraint of the unpinned sheet, lower particle first. `polygons` is its mesh before triangulation.
pub(crate) fn constraints(sheet: &Sheet, polygons: &SurfaceMesh, down: DVec3) -> Vec<Constraint> {
    let quads = Quads::find(sheet, polygons);
    let edge_kind = |edge: usize, [a, b]: [u32; 2]| {
        let along = sheet.point(b) - sheet.point(a);
        if quads.is_diagonal[edge] {
            PhaseKind::Shearing
        } else if along.dot(down) * along.dot(down) > VERTICAL * along.length_squared() {
            PhaseKind::Vertical
        } else {
            PhaseKind::Horizontal
        }
    };
    let constraint = |kind, particles| Constraint { kind, particles, rest: sheet.distance(particles) as f32 };
    let edges = sheet.edges.ends().iter().enumerate();
    let mut constraints: Vec<_> = edges.map(|(edge, &ends)| constraint(edge_kind(edge, ends), ends)).collect();

    // Two particles get one constraint: an edge before a diagonal, a diagonal before bending.
    let bends = bending::pairs(sheet, &quads);
    let shears = quads.crossing_diagonals.iter().map(|&pair| (pair, false));
    let spans = shears.chain(bends.iter().map(|&pair| (pair, true)));
    let mut spans = Groups::new(sheet.positions.len(), spans.map(|([a, b], bends)| (a.min(b), (a.max(b), bends))));
    for low in 0..sheet.positions.len() as u32 {
        let group = spans.of_mut(low);
        group.sort_unstable();
        for &(high, bends) in group.chunk_by(|a, b| a.0 == b.0).map(|same| &same[0]) {
            let span = constraint(if bends { PhaseKind::Bending } else { PhaseKind::Shearing }, [low, high]);
            if span.rest > 0.0 && sheet.edges.find(low, high).is_none() {
                constraints.push(span);
            }
        }
    }
    constraints
}
