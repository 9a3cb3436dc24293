//! Colliders on bones.

use pliant::glam::{DVec3, Vec3};
use pliant::{
    BoneCollider, Cloth, CookOptions, Fabric, FilterData, JointMatrix, Mount, Pose, Shape, SurfaceMesh, World, math,
};

use super::{Dressed, figure};
use crate::support::{DT, Outcome, assert_small, run};

#[test]
fn a_scrap_rests_on_every_kind_of_collider_in_its_own_frame() -> Outcome {
    let corners: Vec<_> = (0..8).map(|k| [k & 1, k >> 1 & 1, k >> 2].map(|bit| 0.6 * bit as f32 - 0.3)).collect();
    let (lower, centred) = (Mount::Bone(1), Pose::IDENTITY);
    for (collider, top) in [
        (BoneCollider::sphere(lower, [0.0; 3], 0.3), -0.7),
        (BoneCollider::sphere(Mount::BindPose(1), [0.0; 3], 0.3), 0.3),
        (BoneCollider::shape(Mount::Character, Shape::cuboid([1.0, 0.4, 1.0])?, centred), 0.2),
        (BoneCollider::shape(lower, Shape::convex_hull(&corners)?, centred), -0.7),
        // The cone's side is its mean radius from the middle, and slopes by 0.1.
        (BoneCollider::capsule(lower, [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]], [0.2, 0.4]), -1.0 + 0.3 / 0.99f64.sqrt()),
    ] {
        let (mut world, scrap) =
            (World::new(), Fabric::cook(&SurfaceMesh::grid([0.02; 2], [3; 2])?, &CookOptions::new())?);
        world.add(figure().colliders([collider]))?;
        let [resting, masked] = [u32::MAX, 0].map(|mask| {
            world.add(Cloth::new(&scrap).position([-0.01, top + 0.01, -0.01]).filter(FilterData::new(1, mask)))
        });
        run(&mut world, 40);
        assert_small(world.cloth(resting?)?.position(4)?.y - top - 0.001, 5e-4);
        assert!(world.cloth(masked?)?.position(4)?.y < top - 0.3);
    }
    Ok(())
}

#[test]
fn a_fast_kick_does_not_pass_through() -> Outcome {
    let leg = BoneCollider::capsule(Mount::BindPose(1), [[0.5, -0.1, -0.3], [0.5, -0.6, -0.3]], [0.2, 0.15]);
    let mut dressed = Dressed::new(figure().colliders([leg]), |garment| garment);
    run(&mut dressed.world, 90);
    for frame in 1..8 {
        let linear = math::to_matrix(math::from_angles([-0.25 * frame as f32, 0.0, 0.0]));
        let joints = [JointMatrix::IDENTITY, JointMatrix { linear, translation: Vec3::ZERO }];
        dressed.world.character_mut(dressed.hero)?.set_joints(&joints)?;
        dressed.world.step(DT)?;
        let capsule = dressed.world.character(dressed.hero)?.capsules().next().unwrap();
        let nearest = |end: DVec3| dressed.points().iter().map(|point| point.distance(end)).fold(f64::MAX, f64::min);
        assert!(nearest(capsule.ends[0]) > 0.195 && nearest(capsule.ends[1]) > 0.145);
    }
    assert!(dressed.points()[58].z > 0.4);
    Ok(())
}

#[test]
fn a_coarse_face_rests_outside_a_round_collider() -> Outcome {
    let (mut world, quad) = (World::new(), Fabric::cook(&SurfaceMesh::grid([0.2; 2], [2; 2])?, &CookOptions::new())?);
    world.add(figure().colliders([BoneCollider::sphere(Mount::Character, [0.0; 3], 0.3)]))?;
    let cloth = world.add(Cloth::new(&quad).position([-0.1, 0.32, -0.1]))?;
    run(&mut world, 20);
    // With its corners on the sphere, its middle would be 35 mm deep in it.
    assert_small(world.cloth(cloth)?.position(0)?.y - 0.301, 3e-3);
    Ok(())
}

#[test]
fn cloth_slips_out_from_between_closing_limbs() -> Outcome {
    let (mut world, scrap) =
        (World::new(), Fabric::cook(&SurfaceMesh::grid([0.005; 2], [2; 2])?, &CookOptions::new())?);
    let balls = [(Mount::Character, -0.3), (Mount::BindPose(1), 0.32)];
    let hero =
        world.add(figure().colliders(balls.map(|(mount, x)| BoneCollider::sphere(mount, [x, 0.0, 0.0], 0.3))))?;
    let cloth = world.add(Cloth::new(&scrap).position([0.0, 0.06, 0.0]))?;
    for frame in 1..12 {
        let closing = JointMatrix { translation: Vec3::X * (-0.01 * frame as f32), ..JointMatrix::IDENTITY };
        world.character_mut(hero)?.set_joints(&[JointMatrix::IDENTITY, closing])?;
        world.step(DT)?;
        let point = world.cloth(cloth)?.position(0)?;
        for ball in world.character(hero)?.capsules() {
            assert!(point.distance(ball.ends[0]) > 0.295, "{point} in frame {frame}");
        }
    }
    Ok(())
}
