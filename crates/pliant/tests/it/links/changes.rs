//! Poses that move, attachments that break or are removed, and sleep.

use pliant::glam::{DVec3, Quat};
use pliant::{Anchor, Attachment, Error, EventKind, Pose, RigidBody, Shape, Side, World};

use super::{GHOST, curtain, force, gap, rail, row, vacuum};
use crate::support::{DT, G, Outcome, assert_near, assert_small, block, run};

#[test]
fn a_new_pose_is_reached_at_a_steady_speed() -> Outcome {
    // The longer frame is cut into several runs of the step.
    for dt in [DT, 0.1] {
        let mut world = vacuum();
        let cloth = world.add(curtain(6, []))?;
        let rail = world.add(rail(cloth, 6))?;
        for frame in 1..=5 {
            let time = frame as f32 * dt;
            let pose = Pose::new([0.0, 0.0, f64::from(3.0 * time)], Quat::from_rotation_y(2.0 * time));
            world.attachment_mut(rail)?.set_pose(Side::B, pose)?;
            world.step(dt)?;
            let (view, arm) = (world.deformable(cloth)?, pose.rotation * pliant::glam::Vec3::X);
            assert_small(view.position(5)?.distance(pose.translation + arm.as_dvec3()), 1e-4);
            let expected = pliant::glam::Vec3::Z * 3.0 + pliant::glam::Vec3::Y.cross(arm) * 2.0;
            assert_small(view.velocities().nth(5).unwrap().distance(expected), 0.03);
        }
    }
    Ok(())
}

#[test]
fn cloth_keeps_up_with_a_body_that_spins_fast() -> Outcome {
    let mut world = vacuum();
    let rotor = world.add(RigidBody::kinematic(Shape::sphere(0.1)?).angular_velocity([0.0, 15.0, 0.0]))?;
    let cloth = world.add(curtain(6, []))?;
    let tie = world.add(Attachment::new(Anchor::rigid(rotor, row(6, [0.0; 3])), Anchor::vertices(cloth, 0..6)))?;
    for _ in 0..30 {
        run(&mut world, 1);
        assert_small(gap(&world, tie), 5e-4);
    }
    Ok(())
}

#[test]
fn points_that_start_apart_meet_without_throwing_the_load() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(curtain(6, 0..6))?;
    let load = world.add(block([1.0, 0.2, 0.2], [0.5, -1.6, 0.0]).mass(20.0).filter(GHOST))?;
    let tie =
        world.add(Attachment::new(Anchor::rigid(load, row(6, [-0.5, 0.1, 0.0])), Anchor::vertices(cloth, 30..36)))?;
    for _ in 0..45 {
        run(&mut world, 1);
        assert!(world.body(load)?.position().y < -1.08);
    }
    assert_small(gap(&world, tie), 1e-4);
    Ok(())
}

#[test]
fn it_breaks_when_its_force_passes_the_limit_and_not_before() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(curtain(6, []))?;
    let rail = world.add(rail(cloth, 6).with_breaking_force(1.5 * 0.2 * G))?;
    let mut scale = 1.0;
    while world.attachment(rail).is_ok() && scale < 2.0 {
        assert_eq!(world.events(), []);
        scale += 0.01;
        world.deformable_mut(cloth)?.set_gravity_scale(scale)?;
        run(&mut world, 1);
    }
    assert_near(scale, 1.5, 0.02);
    let events: Vec<_> = world.events().iter().map(|event| (event.kind, event.actors)).collect();
    assert_eq!(events, [(EventKind::AttachmentBroken(rail), [cloth.into(); 2])]);
    assert_eq!(world.attachments_of(cloth)?, []);

    run(&mut world, 30);
    assert_eq!(world.events(), []);
    assert_near(world.deformable(cloth)?.velocity().y, -0.5 * scale * G, 0.02);
    Ok(())
}

/// A box on a curtain on a kinematic bar, all asleep.
fn sleepers() -> Result<(World, pliant::BodyId, pliant::BodyId, pliant::AttachmentId), Error> {
    let mut world = vacuum();
    world.set_allows_sleep(true);
    let bar = world.add(RigidBody::kinematic(Shape::sphere(0.01)?))?;
    let cloth = world.add(curtain(4, []).damping(5.0))?;
    let load = world.add(block([1.0, 0.2, 0.2], [0.5, -1.1, 0.0]).mass(5.0))?;
    let top = world.add(Attachment::new(Anchor::vertices(cloth, 0..4), Anchor::rigid(bar, row(4, [0.0; 3]))))?;
    world.add(Attachment::new(Anchor::vertices(cloth, 12..16), Anchor::rigid(load, row(4, [-0.5, 0.1, 0.0]))))?;
    run(&mut world, 60);
    assert!(world.is_sleeping(cloth)? && world.is_sleeping(load)?);
    assert_near(force(&world, top).y, 5.2 * G, 0.01);
    Ok((world, bar, load, top))
}

#[test]
fn every_change_wakes_all_that_hangs_from_it() -> Outcome {
    let raised = Pose::from_translation([0.0, 0.005, 0.0]);
    for change in 0..4 {
        let (mut world, bar, load, top) = sleepers()?;
        match change {
            0 => world.remove(top)?,
            1 => world.remove(bar)?,
            2 => world.body_mut(bar)?.set_target(raised)?,
            _ => world.attachment_mut(top)?.set_pose(Side::B, raised)?,
        }
        let height = world.body(load)?.position().y;
        run(&mut world, 1);
        if change < 2 {
            assert_near(world.body(load)?.velocity().y, -G * DT, 0.1);
        } else {
            assert_near(world.body(load)?.position().y - height, 0.005, 0.2);
        }
        assert_eq!(world.attachment(top).err(), (change < 2).then_some(Error::StaleAttachment(top)));
    }
    Ok(())
}

#[test]
fn a_pose_that_creeps_keeps_its_cloth_awake() -> Outcome {
    let (mut world, _, load, top) = sleepers()?;
    for frame in 1..=60 {
        world.attachment_mut(top)?.move_to(DVec3::Y * 1e-5 * f64::from(frame))?;
        run(&mut world, 1);
        assert!(!world.is_sleeping(load)?);
    }
    assert_small(gap(&world, top), 1e-5);
    Ok(())
}
