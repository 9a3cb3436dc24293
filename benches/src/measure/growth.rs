//! Time and memory for each element, in a scene and in one about ten times its size.

use pliant_scenes::{Engine, Motion, Setup};

use super::Task;
use crate::bench::{Bench, Staged};
use crate::report::Aim::AtMost;
use crate::report::Row;
use crate::timing::mean_frame;
use crate::{Outcome, heap};

struct Growth {
    /// What there is more of.
    name: &'static str,
    scene: &'static str,
    setup: fn(u32) -> Setup,
    sizes: [u32; 2],
    /// The same at both sizes.
    substeps: u32,
    /// Enough for what falls to land.
    frames: u32,
}

pub fn tasks() -> Vec<Task> {
    let growth = |name, scene, setup, sizes, substeps, frames| Growth { name, scene, setup, sizes, substeps, frames };
    let all = [
        growth("Cloths", "crowd", |rows| Setup::crowd([rows, 16]), [1, 10], 4, 60),
        growth("Particles of one cloth", "hang_64", Setup::hang, [64, 202], 4, 60),
        growth("A million particles", "hang_128", Setup::hang, [316, 1000], 4, 10),
        growth("Self-colliding particles", "drape", Setup::drape, [32, 101], 16, 60),
        growth("Soft bodies", "jelly", |rows| Setup::jelly([rows, 2, 2], 6), [1, 10], 8, 60),
        growth("Tetrahedra of one body", "jelly", |cells| Setup::jelly([1; 3], cells), [8, 17], 8, 60),
        growth("Rigid bodies", "pyramid", Setup::pyramid, [9, 20], 4, 60),
    ];
    all.map(|growth| Task::new(growth.scene, move |bench| Ok([growth.measure(bench)?]))).into()
}

/// For each element.
struct Cost {
    /// In one substep.
    nanoseconds: f64,
    bytes: f64,
}

impl Growth {
    fn measure(&self, bench: &Bench) -> Outcome<Row> {
        let setups = self.sizes.map(self.setup);
        let counts = setups.each_ref().map(elements);
        let stage = |turn: usize| Staged::new(&format!("{}-{}", self.scene, counts[turn]), &setups[turn]);
        let staged = [stage(0)?, stage(1)?];
        let [small, large] =
            bench.best_in_turns(|cost: &Cost| cost.nanoseconds, |turn| self.run(&staged[turn], counts[turn]))?;
        Ok(Row::new(self.name)
            .count("Elements", counts[0])
            .count("Grown to", counts[1])
            .figure("ns", small.nanoseconds)
            .figure("ns, grown", large.nanoseconds)
            .aimed("Time grows by", large.nanoseconds / small.nanoseconds, AtMost(1.5))
            .figure("Bytes", small.bytes)
            .figure("Bytes, grown", large.bytes)
            .aimed("Memory grows by", large.bytes / small.bytes, AtMost(1.0)))
    }

    fn run(&self, staged: &Staged, elements: f64) -> Outcome<Cost> {
        let before = heap::bytes();
        let mut engine = staged.load(Some(self.substeps))?;
        // The first frame makes the buffers.
        engine.step();
        let nanoseconds = 1e6 * mean_frame(&mut engine, self.frames) / f64::from(self.substeps) / elements;
        let bytes = (heap::bytes() - before) / elements;
        let sample = engine.sample();
        if !sample.bodies.iter().chain(sample.deformables.iter().flatten()).all(|point| point.is_finite()) {
            return Err(format!("with {elements} elements, a position is not finite").into());
        }
        Ok(Cost { nanoseconds, bytes })
    }
}

/// Cloth particles, tetrahedra and dynamic bodies.
fn elements(setup: &Setup) -> f64 {
    let particles = setup.cloths.iter().map(|cloth| cloth.surface.mesh().positions().len());
    let tetrahedra = setup.soft_boxes.iter().map(|soft| soft.mesh().tetrahedra().len());
    let bodies = setup.bodies.iter().filter(|body| body.motion == Motion::Free).count();
    (particles.chain(tetrahedra).sum::<usize>() + bodies) as f64
}
