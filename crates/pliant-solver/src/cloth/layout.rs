//! A fabric's constraints, arranged for the kernels.

use glam::Vec3;
use pliant_fabric::Fabric;

use super::air::Sails;
use super::link::Links;
use super::sets::Sets;
use super::substeps::StrainGauge;
use super::tethers::Tethers;
use super::threads::Threads;

/// A mesh counts as woven from this many diagonals per edge: quads have up to 1, and triangles 0.
const WOVEN_DIAGONALS_PER_EDGE: f32 = 0.6;

/// The share by which an irregular mesh's links shorten freely. Triangles that keep every edge exactly can fold only
/// along straight lines of edges, and the cloth would lock like cardboard; real cloth buckles between the particles.
const IRREGULAR_SLACK: f32 = 0.1;

/// What every cloth of one fabric shares: its constraints, in the order and form in which they are solved.
#[derive(Debug)]
pub struct ClothLayout {
    pub(super) stretch: Group,
    pub(super) shear: Group,
    /// Those that lie along no thread.
    pub(super) bend: Sets,
    pub(super) tethers: Tethers,
    pub(super) sails: Sails,
    pub(super) gauge: StrainGauge,
    pub(super) woven: bool,
    /// The mean rest length of an edge, in metres.
    pub(super) spacing: f32,
}

/// The links of one kind.
#[derive(Debug)]
pub(super) struct Group {
    pub threads: Option<Threads>,
    pub sets: Sets,
}

impl ClothLayout {
    /// Arranges the constraints of `fabric`. The result depends on nothing else.
    pub fn new(fabric: &Fabric) -> Self {
        let points: Vec<Vec3> = fabric.rest_positions().iter().map(|&point| point.into()).collect();
        let Links { stretch, shear, mut bend } = Links::of(fabric);
        let woven = shear.len() as f32 >= WOVEN_DIAGONALS_PER_EDGE * stretch.len() as f32;
        let spacing =
            (stretch.iter().map(|link| f64::from(link.rest)).sum::<f64>() / stretch.len().max(1) as f64) as f32;
        let gauge = StrainGauge::new(&stretch, spacing);
        let [stretch, shear] = [stretch, shear].map(|mut links| Group {
            threads: woven.then(|| Threads::take(&mut links, &mut bend, &points)),
            sets: Sets::new(links, &points, if woven { 0.0 } else { IRREGULAR_SLACK }),
        });
        Self {
            stretch,
            shear,
            bend: Sets::new(bend, &points, 0.0),
            tethers: Tethers::new(fabric),
            sails: Sails::new(fabric.triangles(), points.len() as u32),
            gauge,
            woven,
            spacing,
        }
    }
}
