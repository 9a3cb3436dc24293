//! A fabric's constraints, arranged for the kernels.

use glam::Vec3;
use pliant_fabric::Fabric;

use super::air::Sails;
use super::gauge::StrainGauge;
use super::link::Links;
use super::sets::Sets;
use super::tethers::Tethers;
use super::threads::Threads;

/// A mesh counts as woven from this many diagonals per edge: quads have up to 1, and triangles 0.
const WOVEN_DIAGONALS_PER_EDGE: f32 = 0.6;

/// What every cloth of one fabric shares: its constraints, in the order and form in which they are solved.
#[derive(Debug)]
pub struct ClothLayout {
    /// The shear and the stretch threads of a woven mesh.
    pub(super) threads: Option<[Threads; 2]>,
    /// The bending, shear and stretch links that are in no thread.
    pub(super) sets: Sets,
    pub(super) tethers: Tethers,
    pub(super) sails: Sails,
    pub(super) gauge: StrainGauge,
    pub(super) is_pinned: bool,
    /// Its pin, if it has just one and is in one piece.
    pub(super) pivot: Option<u32>,
    spacing: f32,
}

impl ClothLayout {
    /// Arranges the constraints of `fabric`. The result depends on nothing else.
    pub fn new(fabric: &Fabric) -> Self {
        let points: Vec<Vec3> = fabric.rest_positions().iter().map(|&point| point.into()).collect();
        let Links { stretch, shear, mut bend } = Links::of(fabric);
        let woven = shear.len() as f32 >= WOVEN_DIAGONALS_PER_EDGE * stretch.len() as f32;
        let spacing =
            (stretch.iter().map(|link| f64::from(link.rest)).sum::<f64>() / stretch.len().max(1) as f64) as f32;
        let gauge = StrainGauge::new(&stretch, spacing, woven);
        let (threads, loose) = if woven {
            let stretch = Threads::new(&stretch, &mut bend, &points);
            (Some([Threads::new(&shear, &mut bend, &points), stretch]), [bend, Vec::new(), Vec::new()])
        } else {
            (None, [bend, shear, stretch])
        };
        Self {
            threads,
            sets: Sets::new(loose, &points, &fabric.inverse_masses(1.0).collect::<Vec<_>>()),
            tethers: Tethers::new(fabric),
            sails: Sails::new(fabric.triangles(), points.len() as u32),
            gauge,
            is_pinned: fabric.pins().next().is_some(),
            pivot: only_pin(fabric),
            spacing,
        }
    }

    /// The mean rest length of an edge, in metres.
    pub fn spacing(&self) -> f32 {
        self.spacing
    }
}

fn only_pin(fabric: &Fabric) -> Option<u32> {
    let mut pins = (0..).zip(fabric.pinned()).filter(|(_, pinned)| **pinned).map(|(particle, _)| particle);
    pins.next().filter(|_| pins.next().is_none() && fabric.unpinned_pieces().is_empty())
}
