//! Cloth with no `World`: three crates, and a job graph that the engine owns.
//!
//! A ball rolls through a row of curtains. Each curtain takes its own number of substeps, on whichever thread is free.

use std::error::Error;

use pliant_fabric::geometry::{Pose, Shape, VertexBuffer, VertexLayout};
use pliant_fabric::{CookOptions, Fabric, SurfaceMesh};
use pliant_schedule::{Executor, Graph, Job, Repeat};
use pliant_solver::{ClothSim, Material};

const DT: f32 = 1.0 / 60.0;
const SIDE: u32 = 16;
const BALL_RADIUS: f32 = 0.2;
/// Six floats a vertex.
const LAYOUT: VertexLayout = VertexLayout::new(24).position(0).normal(12);

struct Curtain {
    cloth: ClothSim,
    /// Where its mesh's origin is along the ball's way.
    depth: f64,
    vertices: Vec<f32>,
}

struct Curtains(Vec<Curtain>);

struct Ball {
    shape: Shape,
    /// Where it is along its way, as the frame begins and ends.
    depths: [f64; 2],
}

impl Ball {
    /// Each cloth has a space of its own, which keeps `f32` precise in a large level.
    fn poses_at(&self, curtain: &Curtain) -> [Pose; 2] {
        self.depths.map(|depth| Pose::from_translation([0.5, -0.8, depth - curtain.depth]))
    }
}

fn frame_graph() -> Result<Graph, Box<dyn Error>> {
    let material = Material::DEFAULT.combine(&Material::builder().friction(0.1).build()?);
    let roll = Job::new("roll", |job| {
        let ball = job.write::<Ball>();
        ball.depths = [ball.depths[1], ball.depths[1] + f64::from(DT)];
    });
    let simulate = Repeat::new("cloth", |all: &mut Curtains| &mut all.0, |curtain| curtain.cloth.substeps_left())
        .reads::<Ball>()
        .first("begin", move |curtain, round| {
            let ball = round.read::<Ball>();
            curtain.cloth.add_obstacle(&ball.shape, ball.poses_at(curtain), material).expect("it is a sphere");
            curtain.cloth.begin_frame(DT).expect("the last frame was finished");
        })
        .each("substep", |curtain, _| curtain.cloth.substep())
        .last("shade", |Curtain { cloth, vertices, .. }, _| {
            cloth.write_vertices(VertexBuffer::new(vertices, LAYOUT)).expect("the buffer fits");
        });
    Ok(Graph::builder().then(roll.writes::<Ball>()).then(simulate).build()?)
}

/// Gives the curtains' vertex buffers after a second.
fn play(executor: &Executor) -> Result<Vec<Vec<f32>>, Box<dyn Error>> {
    let hanging = CookOptions::new().rotation([0.5f32.sqrt(), 0.0, 0.0, 0.5f32.sqrt()]).pin(0..SIDE);
    let cloth = ClothSim::new(&Fabric::cook(&SurfaceMesh::grid([1.0, 1.0], [SIDE; 2])?, &hanging)?, 0.2)?;
    let curtain = |depth| Curtain { cloth: cloth.clone(), depth, vertices: vec![0.0; 6 * cloth.positions().len()] };
    let mut curtains = Curtains([0.9, 2.0, 3.0].map(curtain).into());
    let mut ball = Ball { shape: Shape::sphere(BALL_RADIUS)?, depths: [0.0; 2] };

    let mut graph = frame_graph()?;
    for _ in 0..60 {
        graph.run(executor, [&mut curtains, &mut ball])?;
    }

    let [pushed, untouched, ..] = &curtains.0[..] else { unreachable!() };
    let center = ball.poses_at(pushed)[1].translation.as_vec3();
    assert!(pushed.cloth.positions().all(|position| position.distance(center) >= BALL_RADIUS));
    assert!(pushed.cloth.positions().any(|position| position.z > center.z + 0.5 * BALL_RADIUS));
    assert!(untouched.cloth.positions().all(|position| position.z.abs() < 0.001));
    Ok(curtains.0.into_iter().map(|curtain| curtain.vertices).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    assert_eq!(play(&Executor::serial())?, play(&Executor::with_threads(3))?);
    println!("The ball parted the first curtain, with the same bits on one thread and on three.");
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
