//! The time that each kernel takes for one item, with each instruction set.
//!
//! Kernels are timed where they work: as jobs of a step, in a scene of one island in which those jobs run little else.

use std::time::Duration;

use pliant::{ClothId, ShellMaterial, Simd, World};
use pliant_scenes::{Engine, Pliant, Setup};

use super::Task;
use crate::Outcome;
use crate::bench::{Bench, Staged};
use crate::report::Row;

/// Frames before the timed ones, in which what falls lands.
const LEAD_IN: u32 = 30;
const TIMED_FRAMES: u32 = 10;
const ROUNDS: u32 = 3;

/// A name, the jobs that run it, and how many items one call of them handles.
type Kernel = (&'static str, &'static [&'static str], fn(&World) -> usize);

struct Stand {
    scene: &'static str,
    setup: fn() -> Setup,
    adjust: fn(&mut World) -> Outcome,
    kernels: &'static [Kernel],
}

pub fn tasks() -> Vec<Task> {
    let stand = |scene, setup, adjust, kernels| Stand { scene, setup, adjust, kernels };
    let hang: fn() -> Setup = || Setup::hang(64);
    let as_it_is: fn(&mut World) -> Outcome = |_| Ok(());
    let all = [
        stand(
            "hang_64",
            hang,
            as_it_is,
            &[
                ("Predict, a particle", &["predict"], particles),
                ("Integrate, a particle", &["integrate"], particles),
                ("Woven cloth with tethers, a constraint", &["interiors"], constraints),
            ],
        ),
        stand("hang_64", hang, untether, &[("Woven cloth without tethers, a constraint", &["interiors"], constraints)]),
        stand("garment", Setup::garment, as_it_is, &[("Irregular cloth, a constraint", &["interiors"], constraints)]),
        stand("hang_64", hang, let_in_air, &[("Predict with air, a triangle", &["predict"], triangles)]),
        stand("hang_32", || Setup::hang(32), make_shell, &[("Shell, a triangle", &["interiors"], triangles)]),
        stand(
            "crowd",
            || Setup::crowd([1, 1]),
            as_it_is,
            &[("Cloth on a capsule, a particle", &["couple"], particles)],
        ),
        stand(
            "drape",
            || Setup::drape(64),
            as_it_is,
            &[("Self-collision and obstacles, a triangle", &["warm start", "couple"], triangles)],
        ),
        stand(
            "jelly",
            || Setup::jelly([1; 3], 8),
            as_it_is,
            &[("Soft volume, a tetrahedron", &["interiors"], tetrahedra)],
        ),
        stand("beam", Setup::beam, as_it_is, &[("Stiff volume, a tetrahedron", &["interiors"], tetrahedra)]),
        stand(
            "pyramid",
            || Setup::pyramid(8),
            as_it_is,
            &[
                ("Broad phase, a body", &["body bounds", "broad phase"], |world| world.actors().len()),
                ("Narrow phase, a touching pair", &["narrow phase"], |world| world.contacts().count()),
                ("Preparing rigid contacts, a point", &["prepare"], contact_points),
                ("Solving rigid contacts, a point", &["warm start", "couple", "relax"], contact_points),
                ("Predict and integrate, a body", &["predict", "integrate"], |world| world.actors().len()),
            ],
        ),
    ];
    all.map(|stand| Task::new(stand.scene, move |_: &Bench| stand.measure())).into()
}

impl Stand {
    fn measure(&self) -> Outcome<Vec<Row>> {
        let staged = Staged::new("kernel", &(self.setup)())?;
        let mut rows: Vec<_> = self.kernels.iter().map(|kernel| Row::new(kernel.0)).collect();
        for simd in Simd::available() {
            let mut engine = staged.load(None)?;
            (self.adjust)(engine.world_mut())?;
            (0..LEAD_IN).for_each(|_| engine.step());
            engine.world_mut().set_simd(simd);
            engine.world_mut().set_timed(true);
            let rounds = (0..ROUNDS).map(|_| self.nanoseconds(&mut engine)).collect::<Outcome<Vec<_>>>()?;
            let least = |kernel: usize| rounds.iter().map(|round| round[kernel]).fold(f64::INFINITY, f64::min);
            let heading = format!("{}, ns", simd.name());
            rows = rows.into_iter().enumerate().map(|(kernel, row)| row.figure(&heading, least(kernel))).collect();
        }
        Ok(rows)
    }

    /// For one item of each kernel.
    fn nanoseconds(&self, engine: &mut Pliant) -> Outcome<Vec<f64>> {
        let mut sums = vec![(Duration::ZERO, 0.0); self.kernels.len()];
        for _ in 0..TIMED_FRAMES {
            engine.step();
            let world = &*engine.world_mut();
            for ((time, items), (_, jobs, count)) in sums.iter_mut().zip(self.kernels) {
                for job in *jobs {
                    let timing = world.timings().find(|timing| timing.name == *job);
                    let timing = timing.ok_or_else(|| format!("the step has no job `{job}`"))?;
                    *time += timing.time;
                    *items += timing.calls as f64 * count(world) as f64 / jobs.len() as f64;
                }
            }
        }
        Ok(sums.into_iter().map(|(time, items)| time.as_nanos() as f64 / items).collect())
    }
}

fn the_cloth(world: &World) -> ClothId {
    world.actors().into_iter().find_map(|actor| world.as_cloth(actor)).expect("the scene has a cloth")
}

fn untether(world: &mut World) -> Outcome {
    world.cloth_mut(the_cloth(world))?.set_tethers(false);
    Ok(())
}

fn let_in_air(world: &mut World) -> Outcome {
    Ok(world.set_air_density(1.2)?)
}

fn make_shell(world: &mut World) -> Outcome {
    Ok(world.cloth_mut(the_cloth(world))?.set_shell(ShellMaterial::new(1e5))?)
}

fn particles(world: &World) -> usize {
    world.cloth(the_cloth(world)).map_or(0, |cloth| cloth.fabric().particle_count())
}

fn triangles(world: &World) -> usize {
    world.cloth(the_cloth(world)).map_or(0, |cloth| cloth.fabric().triangles().len())
}

/// Distance constraints, and tethers if they are on.
fn constraints(world: &World) -> usize {
    world.cloth(the_cloth(world)).map_or(0, |cloth| {
        cloth.fabric().rest_values().len() + usize::from(cloth.tethers()) * cloth.fabric().tether_lengths().len()
    })
}

fn tetrahedra(world: &World) -> usize {
    let bodies = world.actors().into_iter().filter_map(|actor| world.soft_body(world.as_soft_body(actor)?).ok());
    bodies.map(|body| body.mesh().simulation_mesh().tetrahedra().len()).sum()
}

fn contact_points(world: &World) -> usize {
    world.contacts().map(|contact| contact.points().count()).sum()
}
