//! Pins, inertia and teleports.

use pliant::glam::{DVec3, Vec3};
use pliant::{Cloth, FilterData, Garment, Pose, World, math};

use super::{Dressed, N, cape, figure, gap, skinned, weights};
use crate::support::{DT, Outcome, assert_small, ball, run};

const PINS: usize = N as usize;

#[test]
fn pins_stay_on_the_skin_even_through_a_long_frame() -> Outcome {
    let mut dressed = Dressed::new(figure(), |garment| garment.weights(weights()));
    for _ in 0..20 {
        let joints = dressed.dance();
        assert_small(gap(&dressed.points()[..PINS], &skinned(&joints)), 1e-6);
    }
    dressed.world.character_mut(dressed.hero)?.set_joints(&super::swing(1.0))?;
    dressed.world.step(0.1)?;
    assert_small(gap(&dressed.points()[..PINS], &skinned(&super::swing(1.0))), 1e-6);
    Ok(())
}

#[test]
fn pins_stay_on_a_tumbling_body() -> Outcome {
    let (mut world, fabric) = (World::new(), cape());
    let body = world.add(ball(0.1, [0.0; 3]).angular_velocity([1.0, 4.0, 0.0]))?;
    let cloth = world.add(Cloth::new(&fabric).filter(FilterData::new(1, 0)))?;
    world.wear(cloth, body, &Garment::cloth(&fabric).build()?)?;
    run(&mut world, 40);
    assert_small(
        world.cloth(cloth)?.position(N - 1)?.distance(world.body(body)?.pose().transform_point(Vec3::X)),
        1e-5,
    );
    Ok(())
}

/// How far the cape strays from where it hangs while its wearer follows a path.
fn swing_with(inertia: f32, path: impl Fn(f32) -> Pose) -> f64 {
    let mut dressed = Dressed::new(figure(), |garment| garment);
    dressed.world.worn_mut(dressed.cape).unwrap().set_inertia(inertia, inertia).unwrap();
    let rest = dressed.relative();
    let strays = (1..60).map(|frame| {
        dressed.travel(path(frame as f32 * DT));
        gap(&dressed.relative(), &rest)
    });
    strays.fold(0.0, f64::max)
}

#[test]
fn the_share_of_acceleration_that_is_felt_can_be_set() {
    let dash = |time: f32| Pose::from_translation([0.0, 0.0, f64::from(0.5 * time * time)]);
    // A gentle, steady acceleration swings it through twice the angle at which it would hang.
    let [full, half, none] = [1.0, 0.5, 0.0].map(|inertia| swing_with(inertia, dash));
    assert!((0.19..0.25).contains(&full) && (half / full - 0.5).abs() < 0.02 && none < 0.003, "{full} {half} {none}");

    let whirl = |time: f32| Pose::from_rotation(math::from_angles([0.0, 2.0 * time * time, 0.0]));
    let [full, none] = [1.0, 0.0].map(|inertia| swing_with(inertia, whirl));
    assert!(full > 0.5 && none < 0.05 * full, "{full} {none}");
}

#[test]
fn a_teleport_far_away_is_not_felt() -> Outcome {
    let far = Pose::new([1e4, 2e3, -1e4], math::from_angles([0.0, 2.0, 0.0]));
    let [mut stayed, mut moved] = [(); 2].map(|()| Dressed::new(figure(), |garment| garment.weights(weights())));
    for frame in 0..40 {
        if frame == 15 {
            moved.world.teleport(moved.hero, far)?;
        }
        stayed.dance();
        moved.dance();
    }
    assert!(moved.points()[0].distance(far.translation) < 1.0);
    assert_small(gap(&stayed.relative(), &moved.relative()), 2e-3);
    Ok(())
}

#[test]
fn a_reset_puts_cloth_on_its_skin() -> Outcome {
    let mut dressed = Dressed::new(figure(), |garment| garment.weights(weights()));
    let skin = skinned(&(0..25).map(|_| dressed.dance()).fold(super::swing(0.0), |_, last| last));
    assert!(gap(&dressed.points(), &skin) > 0.1);
    dressed.world.reset_to_skin(dressed.cape)?;
    assert_small(gap(&dressed.points(), &skin), 1e-6);
    Ok(())
}

#[test]
fn cloth_sleeps_on_a_still_parent_wakes_with_it_and_outlives_it() -> Outcome {
    let mut dressed = Dressed::new(figure(), |garment| garment);
    run(&mut dressed.world, 120);
    assert!(dressed.world.is_sleeping(dressed.cape)?);
    dressed.travel(Pose::from_translation([0.0, 0.0, 0.02]));
    dressed.world.remove(dressed.hero)?;
    run(&mut dressed.world, 5);
    assert_small(dressed.points()[0].distance(DVec3::Z * 0.02), 1e-6);
    assert_eq!(dressed.world.parent(dressed.cape)?, None);
    Ok(())
}
