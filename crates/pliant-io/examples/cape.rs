//! A game that draws a runner at 144 Hz, simulates its cape at 60, and teleports it half way through.

use std::error::Error;

use pliant::glam::{DVec3, Quat};
use pliant::{Character, Clock, Cloth, CookOptions, Fabric, Garment, Pose, SurfaceMesh, Tween, World};
use pliant_mesh::Model;

/// Vertices across the cape. The first row is its collar.
const ACROSS: u32 = 20;
const FRAME_RATE: u32 = 144;
/// In m/s.
const SPEED: f64 = 3.5;

fn main() -> Result<(), Box<dyn Error>> {
    // A game has its own animation system, or takes `Model::read("hero.glb")?`.
    let model = Model::mannequin();
    let (skin, run) = (model.skin(|_, _| true)?, model.clip("run")?);
    let joints = |time| model.joints(Some(run), model.clips()[run].looped(time));
    let pose = |track: DVec3, time: f64| Pose::new(track + DVec3::Z * (SPEED * time), Quat::IDENTITY);

    let outline = [[0.14, 1.52], [0.3, 1.3], [0.45, 0.7]];
    let mesh = SurfaceMesh::open_tube(&outline, [ACROSS, 24], [125.0, 235.0].map(f32::to_radians))?;
    let fabric = Fabric::cook(&mesh, &CookOptions::new().pin(0..ACROSS))?;
    let garment = Garment::cloth(&fabric).bone(model.bone("chest")?).build()?;

    let mut world = World::new();
    let hero = world.add(Character::of(&skin).colliders(skin.fit_capsules()).joints(&joints(0.0)))?;
    let cape = world.add(Cloth::new(&fabric))?;
    world.wear(cape, hero, &garment)?;

    let (mut clock, mut tween) = (Clock::new(1.0 / 60.0)?, Tween::new(&world, cape)?);
    let (mut track, mut simulated) = (DVec3::ZERO, 0.0);
    for frame in 1..=4 * FRAME_RATE {
        if frame == 2 * FRAME_RATE {
            track.x += 10_000.0;
            world.teleport(hero, pose(track, simulated))?;
        }
        for _ in 0..clock.advance(1.0 / FRAME_RATE as f32)? {
            simulated += f64::from(clock.step());
            world.character_mut(hero)?.set_target(pose(track, simulated))?;
            world.character_mut(hero)?.set_joints(&joints(simulated))?;
            world.step(clock.step())?;
            tween.record(&world)?;
        }

        // The character is drawn ahead of the last step, and the cape is put on that pose.
        let now = simulated + f64::from(clock.share() * clock.step());
        tween.blend_onto(clock.share(), pose(track, now), &joints(now))?;
        if frame % (FRAME_RATE / 2) == 0 {
            let hem = tween.positions().last().ok_or("the cape has no vertices")? - pose(track, now).translation;
            println!("{now:.2} s: the hem is {:.2} m up and {:.2} m behind", hem.y, -hem.z);
        }
    }
    Ok(())
}
