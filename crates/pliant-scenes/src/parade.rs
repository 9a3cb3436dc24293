//! Animated characters in capes. Only Pliant can run it, so it is measured against `crowd`.

use std::error::Error;
use std::time::{Duration, Instant};

use pliant::glam::DVec3;
use pliant::{
    BoneCollider, Capsule, Character, CharacterId, ClothId, Collision, CookOptions, Fabric, Garment, JointMatrix,
    Material, Mount, SurfaceMesh, World, math,
};
use pliant_mesh::Model;

use crate::limits::{at_least, at_most};
use crate::measure::{self, mean, most};
use crate::{Cloth, FRAME_RATE, FRAMES, Miss};

/// Vertices along each side of a cape.
const SIDE: u32 = 32;

/// A bone, and a capsule's ends and radii in the bind pose.
type Limb = (&'static str, [[f32; 3]; 2], [f32; 2]);

const MIDDLE: [Limb; 2] = [
    ("head", [[0.0, 1.58, 0.0], [0.0, 1.7, 0.01]], [0.05, 0.095]),
    ("hips", [[-0.06, 0.97, 0.0], [0.06, 0.97, 0.0]], [0.11, 0.11]),
];
/// Each has its mirror image on the right.
const LEFT: [Limb; 5] = [
    ("chest", [[0.04, 1.12, 0.0], [0.07, 1.37, 0.0]], [0.095, 0.11]),
    ("arm.l", [[0.21, 1.42, 0.0], [0.27, 1.14, 0.0]], [0.056, 0.042]),
    ("forearm.l", [[0.27, 1.14, 0.0], [0.315, 0.82, 0.0]], [0.042, 0.038]),
    ("thigh.l", [[0.09, 0.9, 0.0], [0.1, 0.5, 0.0]], [0.088, 0.056]),
    ("shin.l", [[0.1, 0.5, 0.0], [0.1, 0.06, 0.02]], [0.06, 0.055]),
];

/// Mannequins that run on the spot, out of step. Each has 12 capsules, and wears a 32 × 32 cape of one shared fabric.
///
/// The cloth, the vacuum and the lack of friction and sleep are those of `crowd`.
#[derive(Debug)]
pub struct Parade {
    world: World,
    runners: Vec<(CharacterId, ClothId)>,
    fabric: Fabric,
    /// The joint matrices of each frame of the clip, which a game would have from its own animation system.
    stride: Vec<Vec<JointMatrix>>,
    frame: usize,
}

impl Parade {
    /// How many runners the benchmark has.
    pub const RUNNERS: usize = 100;
    /// The particles of one cape.
    pub const PARTICLES: usize = (SIDE * SIDE) as usize;

    /// So many runners, at frame 0.
    pub fn new(runners: usize) -> Result<Self, Box<dyn Error>> {
        let model = Model::mannequin();
        let (skin, clip) = (model.skin(|_, _| true)?, model.clip("run")?);
        let frames = (f64::from(model.clips()[clip].duration()) * FRAME_RATE).round() as u32;
        let stride: Vec<_> =
            (0..frames).map(|frame| model.joints(Some(clip), (f64::from(frame) / FRAME_RATE) as _)).collect();

        let hanging = CookOptions::new().pin(0..SIDE).rotation(math::from_angles([100f32.to_radians(), 0.0, 0.0]));
        let fabric = Fabric::cook(&SurfaceMesh::grid([0.6, 1.0], [SIDE; 2])?, &hanging)?;
        let garment = Garment::cloth(&fabric).position([-0.3, 1.47, -0.115]).bone(model.bone("chest")?).build()?;
        let cape = pliant::Cloth::new(&fabric).area_density(Cloth::AREA_DENSITY).thickness(Cloth::THICKNESS);
        let cape =
            cape.shear_stiffness(f32::INFINITY).bend_stiffness(Cloth::BEND_STIFFNESS).collision(Collision::Vertices);

        let mut world = World::new();
        world.set_air_density(0.0)?;
        world.set_allows_sleep(false);
        let slick = world.add(Material::builder().disable_friction(true).build()?)?;
        let figure = Character::of(&skin).colliders(capsules(&model)?).material(slick);
        let dress = |number: usize| {
            let place = 3.0 * DVec3::new((number % 10) as f64, 0.0, (number / 10) as f64);
            let runner = world.add(figure.clone().position(place).joints(&stride[number % stride.len()]))?;
            let cape = world.add(cape.clone())?;
            world.wear(cape, runner, &garment).map(|()| (runner, cape))
        };
        let runners = (0..runners).map(dress).collect::<Result<_, _>>()?;
        world.review();
        Ok(Self { world, runners, fabric, stride, frame: 0 })
    }

    /// The world, to change between steps.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Gives every runner its next pose, and advances by one frame. This is what gets timed.
    pub fn step(&mut self) {
        self.frame += 1;
        for (number, &(runner, _)) in self.runners.iter().enumerate() {
            let joints = &self.stride[(number + self.frame) % self.stride.len()];
            self.world
                .character_mut(runner)
                .and_then(|mut it| it.set_joints(joints))
                .expect("the clip is the runner's");
        }
        self.world.step(FRAME_RATE.recip() as f32).expect("the frame rate is valid");
    }

    /// Runs it, and gives the time of each frame. The first cape and the last must keep the limits of `crowd`.
    ///
    /// # Errors
    ///
    /// The first limit that was missed.
    pub fn run(&mut self) -> Result<Vec<Duration>, Miss> {
        let mut edges = measure::sides(self.fabric.mesh().polygons());
        edges.retain(|ends| ends[1] >= SIDE);
        let rest: Vec<_> =
            self.fabric.mesh().positions().iter().map(|point| DVec3::from(point.map(f64::from))).collect();
        let (mut times, mut stretches, mut depths) = (Vec::new(), Vec::new(), Vec::new());
        for frame in 1..=FRAMES {
            let start = Instant::now();
            self.step();
            times.push(start.elapsed());
            let watched = self.runners.first().into_iter().chain(self.runners.last()).filter(|_| frame % 13 == 0);
            for (runner, cape) in
                watched.flat_map(|&(runner, cape)| self.world.character(runner).ok().zip(self.world.cloth(cape).ok()))
            {
                let points: Vec<_> = cape.positions().collect();
                stretches.push(measure::stretch(&edges, &rest, &points));
                let free = &points[SIDE as usize..];
                depths.extend(runner.capsules().map(|capsule| most(free.iter().map(|&point| depth(&capsule, point)))));
            }
        }
        at_most("the mean stretch", mean(stretches.iter().map(|stretch| stretch.mean)), 0.01)?;
        at_most("the 99th percentile of stretch", mean(stretches.iter().map(|stretch| stretch.high)), 0.05)?;
        let deepest = most(depths.into_iter());
        at_most("the depth in a capsule", deepest, 0.005)?;
        at_least("the depth in a capsule", deepest, -0.02)?;
        Ok(times)
    }
}

fn capsules(model: &Model) -> Result<Vec<BoneCollider>, pliant_mesh::Error> {
    let own = |&(bone, ends, radii): &Limb| (bone.to_owned(), ends, radii);
    let right = LEFT.map(|(bone, ends, radii)| (bone.replace(".l", ".r"), ends.map(|[x, y, z]| [-x, y, z]), radii));
    let limbs = MIDDLE.iter().chain(&LEFT).map(own).chain(right);
    limbs
        .map(|(bone, ends, radii)| Ok(BoneCollider::capsule(Mount::BindPose(model.bone(&bone)?), ends, radii)))
        .collect()
}

/// How far a point is inside a tapered capsule, taken as a row of spheres.
fn depth(&Capsule { ends: [a, b], radii, .. }: &Capsule, point: DVec3) -> f64 {
    let [low, high] = radii.map(f64::from);
    most((0..=32).map(|step| f64::from(step) / 32.0).map(|t| low + t * (high - low) - point.distance(a.lerp(b, t))))
}
