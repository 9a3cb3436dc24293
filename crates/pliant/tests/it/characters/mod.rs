//! Characters, and what they and rigid bodies wear.

mod colliders;
mod drawing;
mod frames;
mod limits;

use pliant::glam::{DVec3, Vec3};
use pliant::{
    Bone, BoneCollider, Character, CharacterId, Cloth, ClothId, CookOptions, Fabric, Garment, GarmentBuilder,
    JointMatrix, Mount, Pose, Simd, SurfaceMesh, Weights, World, math,
};

use crate::allocation::{allocations, bytes_kept};
use crate::support::{DT, Outcome};

/// Vertices along each side of the cape.
const N: u32 = 9;

/// A square metre that hangs from its top edge, along x from the origin, and faces +z.
fn cape() -> Fabric {
    let options = CookOptions::new().pin(0..N).rotation(math::from_angles([90f32.to_radians(), 0.0, 0.0]));
    Fabric::cook(&SurfaceMesh::grid([1.0; 2], [N; 2]).unwrap(), &options).unwrap()
}

/// Two bones, of which the second is 1 m below the first.
fn figure() -> Character {
    let lower = JointMatrix { translation: Vec3::NEG_Y, ..JointMatrix::IDENTITY };
    Character::new([Bone::new("upper", None, JointMatrix::IDENTITY), Bone::new("lower", Some(0), lower)])
}

/// The cape's left edge follows the first bone, and its right edge the second.
fn weights() -> Vec<Weights> {
    (0..N * N).map(|vertex| Weights::new([(0, (N - 1 - vertex % N) as f32), (1, (vertex % N) as f32)])).collect()
}

/// The bones swing about x, the second further.
fn swing(time: f32) -> [JointMatrix; 2] {
    [0.3, 0.6].map(|angle| JointMatrix {
        linear: math::to_matrix(math::from_angles([angle * (5.0 * time).sin(), 0.0, 0.0])),
        translation: Vec3::Z * (angle * (3.0 * time).sin()),
    })
}

fn skinned(joints: &[JointMatrix]) -> Vec<DVec3> {
    cape()
        .mesh()
        .positions()
        .iter()
        .zip(weights())
        .map(|(&point, weights)| weights.carry(point.into(), joints).as_dvec3())
        .collect()
}

struct Dressed {
    world: World,
    hero: CharacterId,
    cape: ClothId,
    frame: u32,
}

impl Dressed {
    /// In a vacuum.
    fn new(character: Character, fit: impl FnOnce(GarmentBuilder) -> GarmentBuilder) -> Self {
        let (mut world, fabric) = (World::new(), cape());
        world.set_air_density(0.0).unwrap();
        let (hero, cape) = (world.add(character).unwrap(), world.add(Cloth::new(&fabric)).unwrap());
        world.wear(cape, hero, &fit(Garment::cloth(&fabric)).build().unwrap()).unwrap();
        Self { world, hero, cape, frame: 0 }
    }

    /// Steps once through the swing, and gives the joints that it ends with.
    fn dance(&mut self) -> [JointMatrix; 2] {
        self.frame += 1;
        let joints = swing(self.frame as f32 * DT);
        self.world.character_mut(self.hero).unwrap().set_joints(&joints).unwrap();
        self.world.step(DT).unwrap();
        joints
    }

    fn travel(&mut self, pose: Pose) {
        self.world.character_mut(self.hero).unwrap().set_target(pose).unwrap();
        self.world.step(DT).unwrap();
    }

    fn points(&self) -> Vec<DVec3> {
        self.world.cloth(self.cape).unwrap().positions().collect()
    }

    /// In the character's frame.
    fn relative(&self) -> Vec<DVec3> {
        let pose = self.world.character(self.hero).unwrap().pose();
        self.points().into_iter().map(|point| pose.inverse_transform_point(point).as_dvec3()).collect()
    }
}

/// The greatest distance between like points, as far as both lists go.
fn gap(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
}

/// One with every feature in use.
fn busy() -> Dressed {
    let leg = BoneCollider::capsule(Mount::Bone(1), [[0.5, 0.7, -0.2], [0.5, 0.0, -0.2]], [0.15, 0.1]);
    let mut busy = Dressed::new(figure().colliders([leg]), |garment| {
        garment.weights(weights()).max_distance(0.2).backstop(0.1).drive(1.0).blend(0.9)
    });
    busy.world.worn_mut(busy.cape).unwrap().set_inertia(0.5, 0.5).unwrap();
    busy
}

#[test]
fn the_bits_are_the_same_at_any_width_and_thread_count() {
    let hashes = Simd::available().zip([1, 3].into_iter().cycle()).map(|(simd, threads)| {
        let mut busy = busy();
        busy.world.set_simd(simd);
        busy.world.set_threads(threads);
        (0..30).for_each(|_| _ = busy.dance());
        busy.world.hash()
    });
    let hashes: Vec<_> = hashes.collect();
    assert!(hashes.iter().all(|&hash| hash == hashes[0]));
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut busy = busy();
    (0..100).for_each(|_| _ = busy.dance());
    assert_eq!(allocations(|| (0..30).for_each(|_| _ = busy.dance())), 0);
}

#[test]
fn bad_calls_are_refused_by_name_and_change_nothing() -> Outcome {
    let Dressed { mut world, hero, cape: cloth, .. } = busy();
    let small = Fabric::cook(&SurfaceMesh::grid([1.0; 2], [2; 2])?, &CookOptions::new())?;
    let (hash, garment) = (world.hash(), || Garment::cloth(&cape()));
    for (result, words) in [
        (world.wear(cloth, hero, &Garment::cloth(&small).build()?), "4 particles"),
        (world.wear(cloth, hero, &garment().bone(2).build()?), "no bone 2"),
        (world.wear(cloth, cloth, &garment().build()?), "cannot be a parent"),
        (garment().max_distance(-1.0).build().map(drop), "max distance"),
        (garment().backstop(vec![0.0; 3]).build().map(drop), "3 values"),
        (world.character_mut(hero)?.set_joints(&[JointMatrix::IDENTITY]), "2 bones"),
        (world.character_mut(hero)?.set_joints(&[[f32::NAN; 16]; 2]), "finite"),
        (world.worn_mut(cloth)?.set_inertia(0.0, 2.0), "inertia"),
        (world.add(figure().colliders([BoneCollider::sphere(Mount::Bone(0), [0.0; 3], 0.0)])).map(drop), "radius"),
        (world.teleport(cloth, Pose::IDENTITY), "follows its parent"),
        (world.explain(hero, hero).map(drop), "is a character"),
    ] {
        let message = result.expect_err(words).to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(world.hash(), hash);
    Ok(())
}

#[test]
fn each_further_cape_takes_at_most_128_bytes_a_particle() -> Outcome {
    let options = CookOptions::new().pin(0..32).rotation(math::from_angles([90f32.to_radians(), 0.0, 0.0]));
    let fabric = Fabric::cook(&SurfaceMesh::grid([1.0; 2], [32; 2])?, &options)?;
    let garment = Garment::cloth(&fabric).bone(0).max_distance(0.5).build()?;
    let balls = (0..12).map(|ball| BoneCollider::sphere(Mount::Bone(1), [ball as f32 / 12.0, 0.5, -0.1], 0.1));
    let (figure, mut world) = (figure().colliders(balls), World::new());
    let mut heroes = Vec::new();
    let mut dress = |count| {
        for _ in 0..count {
            let hero = world.add(figure.clone().position([3.0 * heroes.len() as f64, 0.0, 0.0])).unwrap();
            let cape = world.add(Cloth::new(&fabric)).unwrap();
            world.wear(cape, hero, &garment).unwrap();
            heroes.push(hero);
        }
        for frame in 1..=20 {
            heroes
                .iter()
                .for_each(|&hero| world.character_mut(hero).unwrap().set_joints(&swing(frame as f32 * DT)).unwrap());
            world.step(DT).unwrap();
        }
    };
    dress(4);
    let each = bytes_kept(|| dress(12)) as f64 / (12.0 * 1024.0);
    assert!(each <= 128.0, "{each} bytes");
    Ok(())
}
